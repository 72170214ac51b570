//! Which release of a provider some constraints lead to.

use terraform::version::{Constraint, Constraints, Operator, Version};

/// Major, minor and patch.
pub(crate) type Release = [u64; 3];

/// What rlint knows of one major version.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    /// The last release that its schema covers.
    pub embedded: Release,
    /// The last release that is known to exist.
    pub latest: Release,
}

/// How the release that a module gets compares with the embedded one of its major version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// It may not have deprecated yet what the embedded one has.
    Earlier,
    Same,
    /// It may take names and values that rlint does not know, and need fewer.
    Later,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Pick {
    /// With the index of its span.
    Embedded(usize, Standing),
    OtherMajor(u64),
    /// The constraints contradict each other.
    Nothing,
}

pub(crate) fn release(version: &Version) -> Release {
    [0, 1, 2].map(|at| version.numbers.get(at).copied().unwrap_or(0))
}

/// The newest release that `constraints` allow. One that is known to exist comes before one that
/// only the constraints name, and a major version with a schema before one without.
pub(crate) fn newest(constraints: &Constraints, spans: &[Span]) -> Pick {
    let of_spans = spans.iter().flat_map(|&Span { embedded, latest }| {
        let next = [embedded[0], embedded[1] + 1, 0];
        [[embedded[0], 0, 0], embedded, next.min(latest), latest]
    });
    let candidates = of_spans.chain(constraints.0.iter().flat_map(near)).map(Version::new);
    // Only these can be pre-releases.
    let named = constraints.0.iter().map(|constraint| constraint.version.clone());
    let rank = |release: Release| match spans.iter().position(|it| it.embedded[0] == release[0]) {
        Some(at) => {
            let standing = match release.cmp(&spans[at].embedded) {
                std::cmp::Ordering::Less => Standing::Earlier,
                std::cmp::Ordering::Equal => Standing::Same,
                std::cmp::Ordering::Greater => Standing::Later,
            };
            (release <= spans[at].latest, true, release, Pick::Embedded(at, standing))
        }
        None => (false, false, release, Pick::OtherMajor(release[0])),
    };
    let allowed = candidates.chain(named).filter(|version| constraints.allows(version));
    allowed.map(|version| rank(release(&version))).max().map_or(Pick::Nothing, |(.., pick)| pick)
}

/// Whether `constraints`, which allow a release of `major`, allow no other major version.
pub(crate) fn stays_in(constraints: &Constraints, major: u64) -> bool {
    use Operator::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, Pessimistic};
    let all = || constraints.0.iter().map(|it| (it.operator, release(&it.version)));
    let has_floor = all().any(|(operator, named)| {
        matches!(operator, Equal | Greater | GreaterOrEqual | Pessimistic) && named[0] == major
    });
    let has_ceiling = all().any(|(operator, named)| match operator {
        Equal | LessOrEqual | Pessimistic => named[0] == major,
        Less => named <= [major + 1, 0, 0],
        _ => false,
    });
    has_floor && has_ceiling
}

/// The releases at the edge of what a constraint allows, other than the one that it names.
fn near(constraint: &Constraint) -> Vec<Release> {
    let [major, minor, patch] = release(&constraint.version);
    match constraint.operator {
        Operator::Greater | Operator::NotEqual => vec![[major, minor, patch.saturating_add(1)]],
        Operator::Less => vec![[major, 0, 0], [major.saturating_sub(1), 0, 0]],
        _ => Vec::new(),
    }
}

#[test]
fn the_newest_release_that_is_allowed_is_picked() {
    use Pick::{Embedded, Nothing, OtherMajor};
    use Standing::{Earlier, Later, Same};

    let spans = [
        Span { embedded: [3, 62, 1], latest: [3, 117, 1] },
        Span { embedded: [4, 74, 0], latest: [4, 74, 0] },
    ];
    for (constraints, expected) in [
        (">= 2.0", Embedded(1, Same)),
        ("~> 4.10", Embedded(1, Same)),
        ("> 4.73", Embedded(1, Same)),
        ("~> 4.74.0", Embedded(1, Same)),
        ("~> 4.2.1", Embedded(1, Earlier)),
        ("> 4.3, < 4.4", Embedded(1, Earlier)),
        (">= 3.0, <= 4", Embedded(1, Earlier)),
        ("4.0.0-beta1", Embedded(1, Earlier)),
        ("!= 4.74.0", Embedded(1, Earlier)),
        ("> 4.74.0", Embedded(1, Later)),
        (">= 4.999", Embedded(1, Later)),
        ("< 4", Embedded(0, Later)),
        ("< 3.100", Embedded(0, Later)),
        ("<= 3.62.1", Embedded(0, Same)),
        ("< 3.50", Embedded(0, Earlier)),
        ("< 3", OtherMajor(2)),
        ("> 1.2, < 2.5", OtherMajor(2)),
        ("~> 1.44", OtherMajor(1)),
        (">= 5", OtherMajor(5)),
        (">= 4.10, < 4.5", Nothing),
    ] {
        let parsed = Constraints::parse(constraints).unwrap();
        assert_eq!(newest(&parsed, &spans), expected, "{constraints}");
    }
}

#[test]
fn a_major_version_needs_a_floor_and_a_ceiling() {
    for (constraints, expected) in [
        ("~> 5.10", true),
        ("5.1.0", true),
        (">= 5.0, < 6", true),
        ("> 5.2, <= 5.9", true),
        (">= 5.0", false),
        (">= 4.9, < 6", false),
        (">= 5.0, < 6.1", false),
    ] {
        assert_eq!(
            stays_in(&Constraints::parse(constraints).unwrap(), 5),
            expected,
            "{constraints}"
        );
    }
}
