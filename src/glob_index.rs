//! Finds the few globs of many that a path may match.
//!
//! One automaton for all the globs takes time with their number for each path. But a glob matches
//! only a path that holds its literal parts, so one search for those leaves few to compile and try.

use std::path::Path;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use rustc_hash::FxHashMap;

#[derive(Debug)]
pub(crate) struct GlobIndex {
    /// By glob.
    literals: Vec<Vec<Box<str>>>,
    /// Finds the rarest literal of each glob.
    finder: AhoCorasick,
    /// The globs that each of those stands for.
    globs_by_literal: Vec<Vec<usize>>,
    without_literal: Vec<usize>,
}

impl GlobIndex {
    pub(crate) fn new<'g>(globs: impl IntoIterator<Item = &'g str>) -> Self {
        let literals: Vec<Vec<Box<str>>> =
            globs.into_iter().map(|glob| literals(glob).map(Box::from).collect()).collect();
        let mut counts = FxHashMap::<&str, usize>::default();
        for literal in literals.iter().flatten() {
            *counts.entry(literal).or_default() += 1;
        }
        let mut by_rarest = FxHashMap::<&str, Vec<usize>>::default();
        let mut without_literal = Vec::new();
        for (glob, own) in literals.iter().enumerate() {
            match own.iter().min_by_key(|literal| counts[&***literal]) {
                Some(rarest) => by_rarest.entry(rarest).or_default().push(glob),
                None => without_literal.push(glob),
            }
        }
        let (rarest, globs_by_literal): (Vec<_>, Vec<_>) = by_rarest.into_iter().unzip();
        let finder =
            AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(rarest);
        let finder = finder.expect("files are smaller than its limits");
        Self { literals, finder, globs_by_literal, without_literal }
    }

    /// The positions of the globs that may match `path`, the last first.
    pub(crate) fn candidates(&self, path: &Path) -> impl Iterator<Item = usize> {
        let text = path.to_string_lossy();
        let hits = self.finder.find_overlapping_iter(text.as_bytes());
        let mut globs = self.without_literal.clone();
        globs.extend(hits.flat_map(|hit| &self.globs_by_literal[hit.pattern().as_usize()]));
        globs.sort_unstable();
        globs.dedup();
        let has_literals = move |&glob: &usize| {
            self.literals[glob].iter().all(|literal| text.contains(&**literal))
        };
        globs.into_iter().rev().filter(has_literals)
    }
}

/// Text that every match holds. All from the first class, alternative or escape to the last is skipped.
fn literals(glob: &str) -> impl Iterator<Item = &str> {
    const SYNTAX: [char; 5] = ['[', ']', '{', '}', '\\'];
    let mut pieces = glob.split(SYNTAX);
    let ends = pieces.next().into_iter().chain(pieces.next_back());
    ends.flat_map(|end| end.split(['*', '?', '/'])).filter(|literal| !literal.is_empty())
}

#[cfg(test)]
mod tests {
    use globset::GlobBuilder;
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_path_has_few_candidates_among_many_globs() {
        let globs: Vec<_> = (0..1000).map(|n| format!("{{a,b}}/m{n}/**/*.tf")).collect();
        let index = GlobIndex::new(globs.iter().map(String::as_str).chain(["*"]));
        let candidates = |path: &str| index.candidates(path.as_ref()).collect::<Vec<_>>();
        assert_eq!(candidates("a/m731/main.tf"), [1000, 731, 73, 7]);
        assert_eq!(candidates("a/m731/README.md"), [1000]);
    }

    fn joined(parts: &'static [&'static str]) -> impl Strategy<Value = String> {
        prop::collection::vec(select(parts), 1..4).prop_map(|parts| parts.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_match_is_missed(
            glob in joined(&["a", "é", "/", "*", "**/", "?", "[ab]", "[]a]", "{a,b/}", "\\*", "\\a"]),
            paths in prop::collection::vec(joined(&["a", "b", "é", "/", "*", "]"]), 50),
        ) {
            let matcher = GlobBuilder::new(&glob).build().unwrap().compile_matcher();
            let index = GlobIndex::new([&*glob]);
            for path in paths.iter().filter(|path| matcher.is_match(path)) {
                prop_assert_eq!(index.candidates(path.as_ref()).count(), 1, "{}", path);
            }
        }
    }
}
