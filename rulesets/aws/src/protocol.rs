//! The protocols that a security group rule may name.

use rlint_sdk::values::nearest;

const NAMES: [&str; 5] = ["all", "tcp", "udp", "icmp", "icmpv6"];

/// A message if `protocol` is not one.
pub(crate) fn problem(protocol: &str) -> Option<String> {
    if protocol.parse::<i64>().is_ok()
        || NAMES.iter().any(|name| name.eq_ignore_ascii_case(protocol))
    {
        return None;
    }
    let advice = match nearest(protocol, NAMES) {
        Some(name) => format!("did you mean {name:?}?"),
        None => format!("use a protocol number or one of {}", NAMES.join(", ")),
    };
    Some(format!("{protocol:?} is not a valid `protocol`; {advice}"))
}
