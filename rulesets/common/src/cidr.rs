//! Ranges of addresses, such as `10.0.0.0/16`.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cidr {
    pub is_v6: bool,
    address: u128,
    pub prefix: u32,
}

impl Cidr {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (address, prefix) = text.split_once('/')?;
        let (is_v6, address) = match address.parse().ok()? {
            IpAddr::V4(address) => (false, address.to_bits().into()),
            IpAddr::V6(address) => (true, address.to_bits()),
        };
        let range = Self { is_v6, address, prefix: prefix.parse().ok()? };
        (range.prefix <= range.bits()).then_some(range)
    }

    fn bits(self) -> u32 {
        if self.is_v6 { 128 } else { 32 }
    }

    fn host_mask(self) -> u128 {
        1_u128.checked_shl(self.bits() - self.prefix).map_or(u128::MAX, |size| size - 1)
    }

    pub(crate) fn without_host_bits(self) -> Self {
        Self { address: self.address & !self.host_mask(), ..self }
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.is_v6 == other.is_v6
            && self.prefix <= other.prefix
            && (self.address ^ other.address) & !self.host_mask() == 0
    }
}

impl fmt::Display for Cidr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_v6 {
            write!(f, "{}/{}", Ipv6Addr::from_bits(self.address), self.prefix)
        } else {
            write!(f, "{}/{}", Ipv4Addr::from_bits(self.address as u32), self.prefix)
        }
    }
}

#[test]
fn ranges_of_both_families() {
    let range = |text| Cidr::parse(text).unwrap();
    assert_eq!(range("10.0.1.0/20").without_host_bits().to_string(), "10.0.0.0/20");
    assert_eq!(range("fd00::1/0").without_host_bits().to_string(), "::/0");
    assert!(range("0.0.0.0/0").contains(range("10.0.0.1/32")));
    assert!(!range("::/0").contains(range("10.0.0.0/8")));
    assert!(!range("10.0.0.0/24").contains(range("10.0.0.0/16")));
    assert_eq!(["10.0.0.0", "10.0.0.0/33", "10.0.0/8"].map(Cidr::parse), [None; 3]);
}
