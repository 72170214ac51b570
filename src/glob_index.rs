//! Finds the few globs of many that a path may match.
//!
//! One automaton for all the globs takes time with their number for each path. But a glob matches
//! only a path that holds its literal parts, so one search for those leaves few to compile and try.

use std::path::Path;

use rustc_hash::FxHashMap;

const ROOT: usize = 0;

#[derive(Debug)]
pub(crate) struct GlobIndex {
    /// By glob.
    literals: Vec<Vec<Box<str>>>,
    /// A trie of each glob's rarest literal: from a node and a byte to the next node. The
    /// `aho-corasick` crate takes more than linear time to build its own.
    edges: FxHashMap<(usize, u8), usize>,
    /// By the node where that literal ends. At the root are the globs that have none.
    globs: FxHashMap<usize, Vec<usize>>,
}

impl GlobIndex {
    pub(crate) fn new<'g>(globs: impl IntoIterator<Item = &'g str>) -> Self {
        let literals: Vec<Vec<Box<str>>> =
            globs.into_iter().map(|glob| literals(glob).map(Box::from).collect()).collect();
        let mut counts = FxHashMap::<&str, usize>::default();
        for literal in literals.iter().flatten() {
            *counts.entry(literal).or_default() += 1;
        }
        let (mut edges, mut globs) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for (glob, own) in literals.iter().enumerate() {
            let rarest = own.iter().min_by_key(|literal| counts[&***literal]);
            let mut node = ROOT;
            for byte in rarest.into_iter().flat_map(|literal| literal.bytes()) {
                let unused = edges.len() + 1;
                node = *edges.entry((node, byte)).or_insert(unused);
            }
            globs.entry(node).or_default().push(glob);
        }
        Self { literals, edges, globs }
    }

    /// The positions of the globs that may match `path`, the last first.
    pub(crate) fn candidates(&self, path: &Path) -> impl Iterator<Item = usize> {
        let text = files::path_text(path);
        let nodes_from = |start| {
            text.as_bytes()[start..].iter().scan(ROOT, |node, &byte| {
                *node = *self.edges.get(&(*node, byte))?;
                Some(*node)
            })
        };
        let nodes = (0..text.len()).flat_map(nodes_from).chain([ROOT]);
        let mut globs: Vec<_> =
            nodes.filter_map(|node| self.globs.get(&node)).flatten().copied().collect();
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
