//! The first line that a plugin prints, which says where it listens.

use super::output::shortened;
use crate::Fault;
use crate::wire::VERSION;
use crate::wire::socket::Address;

pub(super) fn address(line: &str) -> Result<Address, Fault> {
    let parts: Vec<_> = line.trim().split('|').collect();
    let reason = match parts[..] {
        ["1", VERSION, network, address, "grpc", ..] => match Address::parse(network, address) {
            Some(address) => return Ok(address),
            None => "it does not listen on a socket of this machine".into(),
        },
        ["1", version, _, _, ..] if version != VERSION => {
            format!("it speaks protocol {}, and rlint speaks {VERSION}", shortened(version))
        }
        _ => format!("it printed \"{}\" in place of a handshake", shortened(line)),
    };
    Err(Fault::Incompatible(reason))
}

#[test]
fn says_what_is_wrong_with_a_line() {
    assert!(address("1|11|tcp|127.0.0.1:10000|grpc|\r\n").is_ok());
    for (line, expected) in [
        ("1|10|tcp|127.0.0.1:10000|grpc|", "speaks protocol 10"),
        ("1|11|tcp|192.0.2.1:10000|grpc|", "this machine"),
        ("1|11|tcp|127.0.0.1:10000|netrpc|", "in place of a handshake"),
        ("Hello\n", "printed \"Hello\""),
    ] {
        let message = address(line).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
