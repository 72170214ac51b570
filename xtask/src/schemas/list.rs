//! Reads `xtask/catalogue/providers.txt`, which pins the source of every release.

use anyhow::{Context, Result, bail, ensure};
use terraform::version::Version;

pub(super) struct Provider {
    pub address: String,
    pub licence: String,
    /// The oldest comes first.
    pub releases: Vec<Release>,
}

pub(super) struct Release {
    pub version: String,
    pub major: u64,
    pub source: Source,
}

#[derive(PartialEq)]
pub(super) enum Source {
    Conda,
    Builtin,
    /// The package's own version.
    Npm(String),
    Pypi(String),
    /// Patterns for the dotted paths that the release took over from the next major.
    Backport(Vec<String>),
    /// The address of a provider whose every name the release has too.
    Includes(String),
    Missing,
}

impl Provider {
    pub(super) fn name(&self) -> &str {
        name_in(&self.address)
    }

    /// The releases of each major.
    pub(super) fn majors(&self) -> impl Iterator<Item = &[Release]> {
        self.releases.chunk_by(|one, next| one.major == next.major)
    }
}

impl Source {
    pub(super) fn is_program(&self) -> bool {
        matches!(self, Self::Conda | Self::Builtin)
    }

    pub(super) fn is_bindings(&self) -> bool {
        matches!(self, Self::Npm(_) | Self::Pypi(_))
    }
}

/// The providers, sorted by address.
pub(super) fn parse(text: &str) -> Result<Vec<Provider>> {
    let mut providers = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let words: Vec<_> = line.split_whitespace().collect();
        if words.first().is_some_and(|word| !word.starts_with('#')) {
            add(&mut providers, &words).with_context(|| format!("line {}", index + 1))?;
        }
    }
    for provider in &providers {
        let starts_well = |releases: &[Release]| {
            releases[0].source.is_program() || releases[0].source.is_bindings()
        };
        ensure!(
            !provider.releases.is_empty() && provider.majors().all(starts_well),
            "each major of {} must start with a release from conda, npm or pypi",
            provider.address
        );
    }
    providers.sort_by(|one, other| one.address.cmp(&other.address));
    Ok(providers)
}

fn add(providers: &mut Vec<Provider>, words: &[&str]) -> Result<()> {
    if let [address, licence] = *words
        && address.contains('/')
    {
        let address = address.to_lowercase();
        ensure!(providers.iter().all(|it| it.name() != name_in(&address)), "its name is taken");
        providers.push(Provider { address, licence: licence.into(), releases: Vec::new() });
        return Ok(());
    }
    let source = match words[1..] {
        ["conda"] => Source::Conda,
        ["builtin"] => Source::Builtin,
        ["npm", package] => Source::Npm(package.into()),
        ["pypi", package] => Source::Pypi(package.into()),
        ["backport", _, ..] => Source::Backport(words[2..].iter().map(|&it| it.into()).collect()),
        ["includes", address] => Source::Includes(address.into()),
        ["missing"] => Source::Missing,
        _ => bail!("expected an address and a licence, or a release and its source"),
    };
    let version = Version::parse(words[0]).context("the release is not a version")?;
    let releases = &mut providers.last_mut().context("no provider comes before it")?.releases;
    let previous = releases.last().and_then(|it| Version::parse(&it.version));
    ensure!(
        previous.is_none_or(|it| it.numbers <= version.numbers),
        "the releases are out of order"
    );
    releases.push(Release { version: words[0].into(), major: version.numbers[0], source });
    Ok(())
}

fn name_in(address: &str) -> &str {
    address.rsplit('/').next().unwrap_or(address)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn releases_are_grouped_by_major() {
        let list = parse("# Pins\nAcme/Pantry MIT\n 1.9.0 conda\n 1.10.0 npm 3.0\n 2.0.0 conda\n");
        let provider = &list.unwrap()[0];
        assert_eq!((provider.address.as_str(), provider.name()), ("acme/pantry", "pantry"));
        assert_eq!(provider.majors().map(<[_]>::len).collect::<Vec<_>>(), [2, 1]);
    }

    #[test]
    fn mistakes_are_named() {
        for (text, expected) in [
            ("1.0.0 conda", "line 1: no provider"),
            ("a/b MIT\n1.0.0 cargo", "line 2: expected"),
            ("a/b MIT\n1.1.0 conda\n1.0.0 conda", "line 3: the releases are out of order"),
            ("a/b MIT\n1.0.0 conda\nc/b MIT", "line 3: its name is taken"),
            ("a/b MIT\n1.0.0 missing", "each major of a/b"),
        ] {
            let message = format!("{:#}", parse(text).err().unwrap());
            assert!(message.starts_with(expected), "{message}");
        }
    }
}
