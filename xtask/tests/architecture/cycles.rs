//! Finds folders that import each other.
//!
//! An import is an edge between the two children of the deepest module that holds both its ends,
//! so a parent and its children make none. Files may use each other freely, but a cycle with two
//! folders in it counts even where it passes through files.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;

use crate::scope::{Scopes, Target};
use crate::source::{Crate, ModulePath};

/// For each module, the siblings that it imports, each with the first place that does.
pub(crate) type Graph = BTreeMap<ModulePath, BTreeMap<ModulePath, String>>;

/// Describes a shortest cycle for each pair of folders that has one.
pub(crate) fn find(source: &Crate) -> Vec<String> {
    let graph = imports(source);
    let folders: Vec<_> = graph.keys().filter(|path| is_folder(source, path)).collect();
    let mut cycles = Vec::new();
    for (index, one) in folders.iter().enumerate() {
        for other in &folders[index + 1..] {
            if let Some(there) = route(&graph, one, other)
                && let Some(back) = route(&graph, other, one)
            {
                let (one, other) = (one.join("/"), other.join("/"));
                cycles
                    .push(format!("{one} and {other}:\n  {}", [there, back].concat().join("\n  ")));
            }
        }
    }
    cycles
}

fn is_folder(source: &Crate, path: &ModulePath) -> bool {
    source.modules.get(path).is_none_or(|module| module.is_folder)
}

pub(crate) fn imports(source: &Crate) -> Graph {
    let scopes = Scopes::new(source);
    let mut graph = Graph::new();
    for (from, scope) in &scopes.0 {
        let file = files::path_text(&source.modules[from].file);
        for mention in &scope.mentions {
            let path = &mention.path;
            for length in 1..=path.len() {
                // A folder is imported even if it only passes on what another declares.
                let to = match scopes.resolve(from, &path[..length]) {
                    Some(Target::Module(to)) if is_folder(source, &to) => to,
                    Some(Target::Module(to) | Target::ItemOf(to)) if length == path.len() => to,
                    _ => continue,
                };
                if let Some(depth) = from.iter().zip(&to).position(|(one, other)| one != other) {
                    let edges = graph.entry(from[..=depth].into()).or_default();
                    edges.entry(to[..=depth].into()).or_insert_with(|| {
                        format!(
                            "{file}:{} uses {} from {}",
                            mention.line,
                            path.join("::"),
                            to.join("/")
                        )
                    });
                }
            }
        }
    }
    graph
}

/// The places of the imports that lead from one module to another.
fn route<'a>(graph: &'a Graph, from: &ModulePath, to: &ModulePath) -> Option<Vec<&'a str>> {
    let mut seen = vec![from];
    let mut queue = VecDeque::from([(from, Vec::new())]);
    while let Some((module, places)) = queue.pop_front() {
        if module == to {
            return Some(places);
        }
        for (next, place) in graph.get(module).into_iter().flatten() {
            if !seen.contains(&next) {
                seen.push(next);
                queue.push_back((next, [&places[..], &[place.as_str()]].concat()));
            }
        }
    }
    None
}

fn pairs(files: &[(&str, &str)]) -> Vec<String> {
    let cycles = find(&Crate::new(Path::new(""), files));
    cycles.iter().map(|cycle| cycle.split_once(':').unwrap().0.to_owned()).collect()
}

const ROOT: &str = "mod a; mod b; pub use b::{Thing, run as start};
    mod prelude { pub(crate) use crate::b::*; }";
const B: &str = "mod run; pub use run::run; use crate::a::Other; pub struct Thing;";

fn with_a(text: &str) -> Vec<String> {
    pairs(&[
        ("lib.rs", ROOT),
        ("a/mod.rs", "mod x; #[cfg(test)] mod testing; pub struct Other;"),
        ("a/x.rs", text),
        ("a/testing.rs", "use crate::b::Thing;"),
        ("b/mod.rs", B),
        ("b/run.rs", "pub fn run() {}"),
    ])
}

#[test]
fn a_cycle_is_found_however_the_import_is_written() {
    for text in [
        "use crate::b::Thing;",
        "use crate::{a::Other, b::{self}};",
        "use super::super::b as other;",
        "use crate::Thing;",
        "fn f() { crate::start() }",
        "fn f() { let _ = vec![Some(crate::b::Thing)]; }",
        "use crate::*; fn f() { start() }",
        "use crate::prelude::*; fn f(_: Thing) {}",
        "mod inner { fn f() { use crate::b; } }",
        "struct S { #[cfg(test)] a: u8, b: crate::Thing }",
        "#[cfg(not(test))] use crate::Thing;",
    ] {
        assert_eq!(with_a(text), ["a and b"], "{text}");
    }
}

#[test]
fn tests_comments_and_like_names_import_nothing() {
    for text in [
        "#[cfg(test)] mod tests { use crate::b::Thing; }",
        "#[test] fn f() { crate::start() }",
        "/// See [`crate::b`].\nfn f() { \"crate::b\"; } // crate::b",
        "use crate::*; struct Thing; fn f(b: Thing, start: u8) { b.start() }",
        "use other::b; fn f() { b::run() }",
    ] {
        assert_eq!(with_a(text), [""; 0], "{text}");
    }
}

#[test]
fn a_longer_cycle_is_found_at_any_depth_and_through_files() {
    let files = [
        ("top/mod.rs", "pub use c::C;"),
        ("top/a/mod.rs", "use super::b::B;"),
        ("top/b.rs", "pub struct B;"),
        ("top/b/x.rs", "use crate::top::file::F;"),
        ("top/file.rs", "pub struct F(super::C);"),
        ("top/c/mod.rs", "pub struct C(crate::top::a::A);"),
    ];
    assert_eq!(pairs(&files), ["top/a and top/b", "top/a and top/c", "top/b and top/c"]);
    assert_eq!(pairs(&files[..5]), [""; 0]);
}

#[test]
fn a_parent_and_its_children_make_no_cycle() {
    let files = [
        ("top/mod.rs", "use a::A; use b::B; pub struct Shared(A, B);"),
        ("top/a/mod.rs", "use super::Shared; pub struct A;"),
        ("top/b/mod.rs", "use super::{A, Shared}; pub struct B;"),
    ];
    assert_eq!(pairs(&files), [""; 0]);
}
