//! `--upgrade PROVIDER=MAJOR`.

use std::str::FromStr;

use crate::provider::{BUILT_IN_ADDRESS, normal_address};
use crate::ruleset::Ruleset;
use crate::store;

/// Takes a provider to be at a major version, whatever the modules say.
#[derive(Clone, Copy, Debug)]
pub struct Upgrade {
    pub address: &'static str,
    pub major: u64,
}

impl Upgrade {
    /// The upgrades that it brings along.
    pub fn companions(self, ruleset: &Ruleset) -> impl Iterator<Item = Self> {
        let companions = match ruleset.providers {
            [first, others @ ..] if *first == self.address => others,
            _ => &[],
        };
        companions.iter().map(move |&address| Self { address, ..self })
    }
}

impl FromStr for Upgrade {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, major) = text.split_once('=').ok_or("expected PROVIDER=MAJOR, such as aws=6")?;
        let providers = || store::providers().iter().filter(|it| it.address != BUILT_IN_ADDRESS);
        let address = normal_address(name);
        let found =
            providers().find(|it| it.address == address || it.name().eq_ignore_ascii_case(name));
        let Some(provider) = found else {
            let mut names: Vec<_> = providers().map(store::StoredProvider::name).collect();
            names.sort_unstable();
            return Err(format!("there is no schema for `{name}`, only for {}", names.join(", ")));
        };
        let Some(major) = major.parse().ok().and_then(|number| provider.major(number)) else {
            let majors: Vec<_> = provider.majors.iter().map(|it| it.number.to_string()).collect();
            return Err(format!("the major versions of {name} are {}", majors.join(", ")));
        };
        Ok(Self { address: provider.address, major: major.number })
    }
}
