//! The forms of text that no pattern describes well.

use std::net::IpAddr;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Json,
    Ip,
    Cidr,
    /// A CIDR block without host bits.
    Network,
    /// A CIDR block whose prefix length is within these bounds.
    Prefix(u8, u8),
}

impl Format {
    pub(super) fn fits(self, text: &str) -> bool {
        match self {
            Self::Json => serde_json::from_str::<IgnoredAny>(text).is_ok(),
            Self::Ip => address(text).is_some(),
            Self::Cidr => block(text).is_some(),
            Self::Network => block(text).is_some_and(|(address, length)| {
                let bits = match address {
                    IpAddr::V4(address) => u128::from(address.to_bits()) << 96,
                    IpAddr::V6(address) => address.to_bits(),
                };
                bits.checked_shl(length.into()).unwrap_or(0) == 0
            }),
            Self::Prefix(least, most) => {
                block(text).is_some_and(|(_, length)| (least..=most).contains(&length))
            }
        }
    }

    /// Completes "it must be".
    pub(super) fn noun(self) -> String {
        match self {
            Self::Json => "valid JSON".into(),
            Self::Ip => "an IP address".into(),
            Self::Cidr => "a CIDR block, such as 10.0.0.0/16".into(),
            Self::Network => "a CIDR block whose host bits are zero, such as 10.0.0.0/16".into(),
            Self::Prefix(least, most) => format!("a CIDR block from /{least} to /{most}"),
        }
    }
}

/// Providers that were built with an older Go allow leading zeros.
fn address(text: &str) -> Option<IpAddr> {
    text.parse().ok().or_else(|| {
        let octets: Vec<u8> = text.split('.').map(decimal).collect::<Option<_>>()?;
        <[u8; 4]>::try_from(octets).ok().map(IpAddr::from)
    })
}

fn block(text: &str) -> Option<(IpAddr, u8)> {
    let (start, length) = text.split_once('/')?;
    let (start, length) = (address(start)?, decimal(length)?);
    (length <= if start.is_ipv4() { 32 } else { 128 }).then_some((start, length))
}

fn decimal(text: &str) -> Option<u8> {
    if text.starts_with('+') { None } else { text.parse().ok() }
}

#[test]
fn each_format_has_its_near_misses() {
    for (format, good, bad) in [
        (Format::Json, "[1e999] \"\\ud800\" null", "{a:1} [1,] {}{}"),
        (Format::Ip, "10.0.0.1 010.0.0.1 ::1", "10.0.0 10.0.0.256 10.0.0.1/32 +1.0.0.1"),
        (Format::Cidr, "10.0.0.1/8 ::/0 ::1/128", "10.0.0.0 10.0.0.0/33 10.0.0/8 10.0.0.0/"),
        (Format::Network, "10.0.0.0/8 0.0.0.0/0 10.0.0.1/32 ::1/128", "10.0.0.1/31 ::1/64"),
        (Format::Prefix(16, 28), "10.0.0.0/16 10.0.0.0/28", "10.0.0.0/15 10.0.0.0/29"),
    ] {
        assert!(good.split(' ').all(|text| format.fits(text)), "{good}");
        assert!(!bad.split(' ').any(|text| format.fits(text)), "{bad}");
    }
}
