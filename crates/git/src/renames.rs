//! Pairs deleted files with added ones.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use gix::ObjectId;
use gix::bstr::ByteSlice;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::Failure;

/// As in Git, a renamed file shares half of its text with the old one.
const LEAST_PERCENT: usize = 50;
/// Git's own limit is 1,000 files on each side.
const MAX_COMPARISONS: usize = 1_000_000;

pub(crate) struct Candidate {
    pub path: PathBuf,
    pub id: ObjectId,
}

#[derive(Default)]
pub(crate) struct Renames {
    /// Each old path with its new one.
    pub pairs: Vec<(PathBuf, PathBuf)>,
    pub is_incomplete: bool,
}

type Read<'r> = &'r dyn Fn(ObjectId) -> Result<Vec<u8>, Failure>;

/// The candidates that have no partner yet.
struct Search {
    deleted: Vec<Candidate>,
    added: Vec<Candidate>,
    found: Renames,
}

pub(crate) fn find(
    deleted: Vec<Candidate>,
    added: Vec<Candidate>,
    read: Read,
) -> Result<Renames, Failure> {
    let mut search = Search { deleted, added, found: Renames::default() };
    search.pair_unique(|old| Some(old.id), |new| new.id);
    // Many modules have the same `versions.tf`, which then goes where its neighbours went.
    search.follow_folders();
    search.pair_similar(read)?;
    search.follow_folders();
    Ok(search.found)
}

impl Search {
    /// Pairs the candidates whose key occurs once on each side.
    fn pair_unique<Key: Ord>(
        &mut self,
        of_old: impl Fn(&Candidate) -> Option<Key>,
        of_new: impl Fn(&Candidate) -> Key,
    ) {
        let mut groups = BTreeMap::<Key, (Vec<usize>, Vec<usize>)>::new();
        for (index, old) in self.deleted.iter().enumerate() {
            if let Some(key) = of_old(old) {
                groups.entry(key).or_default().0.push(index);
            }
        }
        for (index, new) in self.added.iter().enumerate() {
            groups.entry(of_new(new)).or_default().1.push(index);
        }
        let unique = groups.into_values().filter(|(old, new)| old.len() == 1 && new.len() == 1);
        self.take(unique.map(|(old, new)| (old[0], new[0])));
    }

    /// A file that moved with its folder is the same file, however much it changed.
    fn follow_folders(&mut self) {
        let moves = self.found.pairs.iter().filter(|(old, new)| old.file_name() == new.file_name());
        let folders: FxHashMap<_, _> = moves
            .filter_map(|(old, new)| Some((old.parent()?.to_owned(), new.parent()?.to_owned())))
            .collect();
        let moved =
            |old: &Candidate| Some(folders.get(old.path.parent()?)?.join(old.path.file_name()?));
        self.pair_unique(moved, |new| new.path.clone());
    }

    fn pair_similar(&mut self, read: Read) -> Result<(), Failure> {
        let comparisons = self.deleted.len().saturating_mul(self.added.len());
        self.found.is_incomplete = comparisons > MAX_COMPARISONS;
        if comparisons == 0 || self.found.is_incomplete {
            return Ok(());
        }
        let lines = |side: &[Candidate]| -> Result<Vec<_>, Failure> {
            side.iter().map(|it| Ok(Lines::of(&read(it.id)?))).collect()
        };
        let (deleted, added) = (lines(&self.deleted)?, lines(&self.added)?);
        let mut ranked = Vec::new();
        for (old, old_lines) in deleted.iter().enumerate() {
            for (new, new_lines) in added.iter().enumerate() {
                let percent = old_lines.shared_percent(new_lines);
                if percent >= LEAST_PERCENT {
                    let names = shared_names(&self.deleted[old].path, &self.added[new].path);
                    ranked.push((Reverse((percent, names)), old, new));
                }
            }
        }
        ranked.sort_unstable();
        self.take(ranked.into_iter().map(|(_, old, new)| (old, new)));
        Ok(())
    }

    /// Takes each pair of indexes in turn, unless one of its two is taken.
    fn take(&mut self, pairs: impl Iterator<Item = (usize, usize)>) {
        let (mut old_paths, mut new_paths) = (FxHashSet::default(), FxHashSet::default());
        for (old, new) in pairs {
            let (old, new) = (&self.deleted[old].path, &self.added[new].path);
            if !old_paths.contains(old) && new_paths.insert(new.clone()) {
                old_paths.insert(old.clone());
                self.found.pairs.push((old.clone(), new.clone()));
            }
        }
        self.deleted.retain(|it| !old_paths.contains(&it.path));
        self.added.retain(|it| !new_paths.contains(&it.path));
    }
}

/// How many of their last steps two paths share, and then how many of their first.
fn shared_names(old: &Path, new: &Path) -> (usize, usize) {
    let last = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new);
    (last.count(), old.iter().zip(new).take_while(|(old, new)| old == new).count())
}

/// The lines of a text without their blanks, which formatting changes.
struct Lines {
    /// The hash and the length of each, sorted.
    sorted: Vec<(u64, usize)>,
    bytes: usize,
}

impl Lines {
    fn of(text: &[u8]) -> Self {
        let summary = |line: &[u8]| {
            let kept: Vec<_> =
                line.iter().copied().filter(|it| !it.is_ascii_whitespace()).collect();
            (FxBuildHasher.hash_one(&kept), kept.len())
        };
        let mut sorted: Vec<_> = text.lines().map(summary).collect();
        sorted.sort_unstable();
        Self { bytes: sorted.iter().map(|(_, length)| length).sum(), sorted }
    }

    fn shared_percent(&self, other: &Self) -> usize {
        let larger = self.bytes.max(other.bytes);
        if larger == 0 {
            return 100;
        }
        if self.bytes.min(other.bytes) * 100 < larger * LEAST_PERCENT {
            return 0;
        }
        let (mut shared, mut others) = (0, other.sorted.iter().peekable());
        for line in &self.sorted {
            while others.next_if(|&it| it < line).is_some() {}
            shared += others.next_if_eq(&line).map_or(0, |(_, length)| *length);
        }
        shared * 100 / larger
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each rename as `old>new`, given the deleted and the added files with their texts.
    fn renames(deleted: &[(&str, &str)], added: &[(&str, &str)]) -> Vec<String> {
        let id = |text: &str| {
            gix::objs::compute_hash(gix::hash::Kind::Sha1, gix::objs::Kind::Blob, text.as_bytes())
                .unwrap()
        };
        let candidates = |files: &[(&str, &str)]| {
            files
                .iter()
                .map(|&(path, text)| Candidate { path: path.into(), id: id(text) })
                .collect()
        };
        let read = |wanted| {
            Ok(deleted.iter().chain(added).find(|it| id(it.1) == wanted).unwrap().1.into())
        };
        let pairs = find(candidates(deleted), candidates(added), &read).unwrap().pairs;
        let mut pairs: Vec<_> = pairs
            .iter()
            .map(|(old, new)| format!("{}>{}", files::path_text(old), files::path_text(new)))
            .collect();
        pairs.sort();
        pairs
    }

    #[test]
    fn a_file_that_keeps_half_of_its_text_is_renamed() {
        let old = [("a", "a=1\nb=2\nc=3\nd=4\n")];
        assert_eq!(renames(&old, &[("b", "b = 2\r\na = 1\r\nx = 0\r\n")]), ["a>b"]);
        assert_eq!(renames(&old, &[("b", "a=1\nx=0\ny=0\nz=0\n")]), [""; 0]);
    }

    #[test]
    fn of_two_copies_only_the_nearer_is_the_old_file() {
        assert_eq!(renames(&[("m/a", "x")], &[("n/b", "x"), ("n/a", "x")]), ["m/a>n/a"]);
    }

    #[test]
    fn identical_files_follow_their_folders() {
        let old = [("a/main", "1"), ("a/same", "x"), ("b/main", "2"), ("b/same", "x")];
        let new = [("p/main", "2"), ("p/same", "x"), ("q/main", "1"), ("q/same", "x")];
        assert_eq!(
            renames(&old, &new),
            ["a/main>q/main", "a/same>q/same", "b/main>p/main", "b/same>p/same"]
        );
    }
}
