//! Versions and constraints as Terraform writes them, which is looser than semver.

use std::cmp::Ordering;

use smallvec::SmallVec;

/// `v?N(.N)*[-pre][+build]`. Missing numbers count as zero.
#[derive(Clone, Debug)]
pub struct Version {
    pub numbers: SmallVec<[u64; 3]>,
    pub prerelease: Option<String>,
}

impl Version {
    pub fn new(numbers: impl IntoIterator<Item = u64>) -> Self {
        Self { numbers: numbers.into_iter().collect(), prerelease: None }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let is_tag = |tag: &&str| {
            tag.split('.').all(|part| {
                !part.is_empty() && part.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-')
            })
        };
        let (text, build) =
            text.split_once('+').map_or((text, None), |(text, build)| (text, Some(build)));
        let text = text.strip_prefix('v').unwrap_or(text);
        let (numbers, rest) = text
            .split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
        let prerelease = (!rest.is_empty()).then(|| rest.strip_prefix('-').unwrap_or(rest));
        let numbers =
            numbers.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let version = Self { numbers, prerelease: prerelease.map(str::to_owned) };
        build.iter().chain(&prerelease).all(is_tag).then_some(version)
    }

    fn number(&self, at: usize) -> u64 {
        self.numbers.get(at).copied().unwrap_or(0)
    }

    fn compare(&self, other: &Self) -> Ordering {
        let places = 0..self.numbers.len().max(other.numbers.len());
        let numbers =
            places.clone().map(|at| self.number(at)).cmp(places.map(|at| other.number(at)));
        let release = |version: &Self| (version.prerelease.is_none(), version.prerelease.clone());
        numbers.then_with(|| release(self).cmp(&release(other)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Equal,
    NotEqual,
    Greater,
    GreaterOrEqual,
    Less,
    LessOrEqual,
    /// `~>`: only the last number written may grow.
    Pessimistic,
}

#[derive(Clone, Debug)]
pub struct Constraint {
    pub operator: Operator,
    pub version: Version,
}

impl Constraint {
    fn parse(text: &str) -> Option<Self> {
        const OPERATORS: [(&str, Operator); 8] = [
            ("!=", Operator::NotEqual),
            (">=", Operator::GreaterOrEqual),
            ("<=", Operator::LessOrEqual),
            ("~>", Operator::Pessimistic),
            (">", Operator::Greater),
            ("<", Operator::Less),
            ("=", Operator::Equal),
            ("", Operator::Equal),
        ];
        let (version, operator) = OPERATORS
            .into_iter()
            .find_map(|(symbol, operator)| Some((text.trim().strip_prefix(symbol)?, operator)))?;
        Some(Self { operator, version: Version::parse(version.trim_start())? })
    }

    pub fn allows(&self, version: &Version) -> bool {
        let order = version.compare(&self.version);
        match self.operator {
            Operator::Equal => order.is_eq(),
            Operator::NotEqual => order.is_ne(),
            Operator::Greater => order.is_gt(),
            Operator::GreaterOrEqual => order.is_ge(),
            Operator::Less => order.is_lt(),
            Operator::LessOrEqual => order.is_le(),
            Operator::Pessimistic => {
                let mut fixed = 0..self.version.numbers.len().saturating_sub(1);
                order.is_ge() && fixed.all(|at| version.number(at) == self.version.number(at))
            }
        }
    }
}

/// Constraints separated by commas, all of which must hold.
#[derive(Clone, Debug, Default)]
pub struct Constraints(pub Vec<Constraint>);

impl Constraints {
    pub fn parse(text: &str) -> Option<Self> {
        text.split(',').map(Constraint::parse).collect::<Option<_>>().map(Self)
    }

    pub fn allows(&self, version: &Version) -> bool {
        self.0.iter().all(|constraint| constraint.allows(version))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constraints_allow_versions() {
        for (constraints, version, allowed) in [
            ("1.2", "1.2.0", true),
            ("= v1.2.1", "1.2.0", false),
            (">=0.13, <2", "1.9.9", true),
            ("> 1.0.11", "1.0.11", false),
            ("!= 1.0", "1.0.0", false),
            ("~> 1.2", "1.10.0", true),
            ("~> 1.2", "2.0.0", false),
            ("~> 1.2.3", "1.3.0", false),
            ("~> 1", "2.0.0", true),
            (">= 1.1.0-beta1", "1.1.0", true),
        ] {
            let parsed = Constraints::parse(constraints).unwrap();
            assert_eq!(
                parsed.allows(&Version::parse(version).unwrap()),
                allowed,
                "{constraints}: {version}"
            );
        }
    }

    #[test]
    fn malformed_constraints_are_refused() {
        for text in ["", "latest", ">= 1.0 < 2.0", "=> 1", "1..2", "1.0,", "^1.0", "1.0-", "1.*"] {
            assert!(Constraints::parse(text).is_none(), "{text}");
        }
    }
}
