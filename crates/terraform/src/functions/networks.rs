//! IP address ranges.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::IpNet;
use num_bigint::BigInt;

use super::prelude::*;

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("cidrhost", &[STRING, NUMBER], Kind::String, cidrhost),
    Function::new("cidrnetmask", &[STRING], Kind::String, cidrnetmask),
    Function::new("cidrsubnet", &[STRING, NUMBER, NUMBER], Kind::String, cidrsubnet),
    Function::new("cidrsubnets", &[STRING, NUMBER], Kind::STRINGS, cidrsubnets)
        .requiring(1)
        .variadic(),
];

/// The first argument. Terraform reads numbers with leading zeros as if they had none.
fn network(call: &Call) -> Outcome<IpNet> {
    fn without_leading_zeros(group: &str) -> &str {
        let digits = group.trim_end_matches(['.', ':', '/']).len();
        let zeros = group.len() - group.trim_start_matches('0').len();
        &group[zeros.min(digits.saturating_sub(1))..]
    }
    let text: String =
        call.str(0).split_inclusive(['.', ':', '/']).map(without_leading_zeros).collect();
    let network: IpNet = text.parse().map_err(|_| {
        invalid(format!(
            "{} is not an address range such as \"10.0.0.0/16\"",
            call.quote(call.str(0))
        ))
    })?;
    plain(network.addr())?;
    Ok(network.trunc())
}

/// Terraform mixes up the two widths of an IPv4 address that is mapped into IPv6.
fn plain(address: IpAddr) -> Outcome<IpAddr> {
    if address.to_canonical() == address { Ok(address) } else { Err(Inexact) }
}

/// How many addresses a range of `network`'s family has, if its prefix is `length` bits long.
fn size(network: IpNet, length: u8) -> BigInt {
    BigInt::from(1) << (network.max_prefix_len() - length)
}

/// The address at `offset` from the start of `network`, if it has that many.
fn address(network: IpNet, offset: &BigInt) -> Option<IpAddr> {
    if *offset >= size(network, network.prefix_len()) {
        return None;
    }
    let offset = u128::try_from(offset).ok()?;
    Some(match network.addr() {
        IpAddr::V4(start) => Ipv4Addr::from_bits(start.to_bits() + offset as u32).into(),
        IpAddr::V6(start) => Ipv6Addr::from_bits(start.to_bits() + offset).into(),
    })
}

fn whole_number(call: &Call, index: usize) -> Outcome<BigInt> {
    call.number(index).to_bigint().ok_or_else(|| call.needs(index, "a whole number"))
}

/// The length of `network`'s prefix with `extra_bits` more.
fn extended_length(network: IpNet, extra_bits: i64) -> Outcome<u8> {
    let length = u8::try_from(extra_bits.saturating_add(network.prefix_len().into()));
    length
        .ok()
        .filter(|length| *length <= network.max_prefix_len())
        .ok_or_else(|| invalid("the extended prefix is longer than an address"))
}

fn cidrhost(call: &Call) -> Outcome {
    let (network, mut host) = (network(call)?, whole_number(call, 1)?);
    // Terraform checks only the lowest 64 bits of the number.
    if host.bits() > 64 {
        return Err(Inexact);
    }
    if call.number(1).is_negative() {
        host += size(network, network.prefix_len());
    }
    let address =
        address(network, &host).ok_or_else(|| invalid("the range has no host of that number"))?;
    Ok(plain(address)?.to_string().into())
}

fn cidrnetmask(call: &Call) -> Outcome {
    match network(call)? {
        IpNet::V4(network) => Ok(network.netmask().to_string().into()),
        IpNet::V6(_) => Err(invalid("only IPv4 ranges have a netmask")),
    }
}

fn cidrsubnet(call: &Call) -> Outcome {
    let (network, extra_bits, number) = (network(call)?, call.integer(1)?, whole_number(call, 2)?);
    // Terraform does not refuse these, but gives ranges outside the network.
    if extra_bits < 0 || u64::try_from(&number).is_err() {
        return Err(Inexact);
    }
    let length = extended_length(network, extra_bits)?;
    let start = address(network, &(number * size(network, length)));
    let start = start.ok_or_else(|| invalid("the subnet's number does not fit the added bits"))?;
    Ok(format!("{}/{length}", plain(start)?).into())
}

fn cidrsubnets(call: &Call) -> Outcome {
    let extra_bits = |index| match call.integer(index)? {
        bits @ 1..=32 => Ok(bits),
        _ => Err(call.needs(index, "from 1 to 32")),
    };
    let extensions = (1..call.args.len()).map(extra_bits).collect::<Outcome<Vec<_>>>()?;
    let network = network(call)?;
    if network.addr().is_unspecified() && call.args.len() > 1 {
        return Err(invalid("Terraform cannot divide a range that starts at address zero"));
    }
    let (mut free, mut subnets) = (BigInt::ZERO, Vec::new());
    for (index, extra_bits) in (1..).zip(extensions) {
        let length = extended_length(network, extra_bits)?;
        let size = size(network, length);
        let offset: BigInt = (free + &size - 1) / &size * &size;
        let start = address(network, &offset);
        let start = start
            .ok_or_else(|| invalid(format!("the range has no room left for subnet {index}")))?;
        subnets.push(format!("{}/{length}", plain(start)?).into());
        free = offset + size;
    }
    Ok(Value::list(Type::String, subnets))
}
