//! The files as they were at a merge base, beside those of today that Git does not track.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use files::{Entry, FileSystem, GIT_FOLDER, Kind, Store, path_text};
use gix::ObjectId;
use gix::bstr::{BStr, ByteSlice};
use gix::index::entry::{Flags, Stat, stat};
use gix::objs::tree::EntryKind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::renames::{self, Candidate};
use crate::tree::{self, TreeEntry};
use crate::{Checkout, Failure};

pub(crate) const IGNORE_FILE: &str = ".gitignore";
pub(crate) const EXACT_STAT: stat::Options =
    stat::Options { trust_ctime: true, check_stat: true, use_nsec: true, use_stdev: false };

/// What the linter says about paths. Each is absolute.
pub struct Selection {
    /// Whether a file can have findings. Only the renames of those are sought.
    pub is_code: fn(&Path) -> bool,
    /// Whether an untracked file, or folder if the flag is set, is taken as it is today.
    pub is_ignored: Box<IsIgnored>,
}

type IsIgnored = dyn Fn(&Path, bool) -> bool + Send + Sync;

/// Beyond the checkouts that were added, it is today's files.
pub struct Snapshot {
    pub(crate) today: Arc<dyn Store>,
    pub(crate) start: PathBuf,
    pub(crate) selection: Selection,
    /// By absolute path without links, as are the sets.
    pub(crate) nodes: FxHashMap<OsString, Node>,
    /// The files that only the index has. They are new even if a pattern ignores them.
    pub(crate) added: FxHashSet<OsString>,
    pub(crate) kept: FxHashSet<OsString>,
    /// Where the untracked files are of a folder that is no longer on disk.
    pub(crate) moved_folders: FxHashMap<OsString, PathBuf>,
    /// Whether a folder that the commit lacks holds anything that is taken as it is today.
    pub(crate) remnants: Mutex<FxHashMap<OsString, bool>>,
    pub(crate) failure: OnceLock<Failure>,
    submodules: Vec<PathBuf>,
    /// Today's path of each file that has been renamed, by its old one.
    pub renames: FxHashMap<PathBuf, PathBuf>,
    /// Whether there were too many changed files to compare each with each.
    pub may_lack_renames: bool,
}

pub(crate) enum Node {
    Folder(Vec<Entry>),
    File(Blob),
    Link(Blob),
    /// A submodule with nothing to lint.
    Today,
}

pub(crate) struct Blob {
    pub checkout: Arc<Checkout>,
    pub id: ObjectId,
    /// What the file on disk looked like when the index took the same contents from it.
    pub stat: Option<Stat>,
    /// The size of the file on disk, if it still looks like that.
    pub unchanged_size: OnceLock<Option<u64>>,
}

impl Snapshot {
    pub fn new(today: &FileSystem, selection: Selection) -> Self {
        Self {
            today: today.store(),
            start: today.start().to_path_buf(),
            selection,
            nodes: FxHashMap::default(),
            added: FxHashSet::default(),
            kept: FxHashSet::default(),
            moved_folders: FxHashMap::default(),
            remnants: Mutex::default(),
            failure: OnceLock::new(),
            submodules: Vec::new(),
            renames: FxHashMap::default(),
            may_lack_renames: false,
        }
    }

    /// Shows the checkout at `root` as of the merge base of `revision` and its `HEAD`. A submodule
    /// of one that was added before is left as that one had it.
    pub fn add_checkout(&mut self, root: &Path, revision: &str) -> Result<(), Failure> {
        if self.submodules.iter().any(|submodule| root.starts_with(submodule)) {
            return Ok(());
        }
        let checkout = Checkout::open(root)?;
        let base = checkout.merge_base(revision)?;
        self.add_commit(&Arc::new(checkout), base)
    }

    /// Takes the file at an absolute path as it is today, unless the commit has it.
    pub fn keep(&mut self, path: &Path) {
        self.kept.insert(path.into());
    }

    /// Why a file could not be read so far. What was found without it is not to be trusted.
    pub fn failure(&self) -> Option<&Failure> {
        self.failure.get()
    }

    fn add_commit(&mut self, checkout: &Arc<Checkout>, commit: ObjectId) -> Result<(), Failure> {
        let entries = tree::entries(checkout, commit)?;
        self.nodes.reserve(entries.len());
        self.nodes.insert(checkout.root.clone().into(), Node::Folder(Vec::new()));
        let mut deleted = Vec::new();
        for entry in &entries {
            let (name, path) = (entry.name.as_bstr(), checkout.path_of(entry.name.as_bstr()));
            if entry.is_file() && (self.selection.is_code)(&path) && !checkout.is_staged(name) {
                deleted.push(Candidate { path: path.clone(), id: entry.id });
            }
            self.add_entry(checkout, entry, path);
        }
        let (mut added, mut added_submodules) = (Vec::new(), Vec::new());
        for entry in checkout.index.entries() {
            let path = checkout.path_of(entry.path(&checkout.index));
            let is_new = !self.nodes.contains_key(path.as_os_str());
            if entry.mode.is_submodule() {
                added_submodules
                    .extend(is_new.then(|| Candidate { path: path.clone(), id: entry.id }));
                self.submodules.push(path);
            } else if is_new
                && self.added.insert(path.clone().into())
                && (self.selection.is_code)(&path)
                && !entry.flags.contains(Flags::INTENT_TO_ADD)
            {
                added.push(Candidate { path, id: entry.id });
            }
        }
        let found = renames::find(deleted, added, &|id| checkout.blob(id))?;
        found.pairs.into_iter().for_each(|(from, to)| self.add_rename(from, to));
        self.may_lack_renames |= found.is_incomplete;

        for entry in entries.iter().filter(|entry| entry.kind == EntryKind::Commit) {
            let (name, root) = (entry.name.as_bstr(), checkout.path_of(entry.name.as_bstr()));
            let moved =
                added_submodules.iter().find(|it| it.id == entry.id && !checkout.is_staged(name));
            self.add_submodule(&root, moved.map_or(&root, |it| &it.path), entry.id)?;
        }
        Ok(())
    }

    fn add_rename(&mut self, from: PathBuf, to: PathBuf) {
        if let Some((old, new)) = from.parent().zip(to.parent())
            && !self.moved_folders.contains_key(old.as_os_str())
            && self.today.kind(old).is_err()
        {
            self.moved_folders.insert(old.into(), new.to_owned());
        }
        self.renames.insert(from, to);
    }

    fn add_entry(&mut self, checkout: &Arc<Checkout>, entry: &TreeEntry, path: PathBuf) {
        // Today's patterns say what is ignored in both trees.
        if path.ends_with(IGNORE_FILE) {
            return;
        }
        let blob = || Blob {
            checkout: Arc::clone(checkout),
            id: entry.id,
            stat: stat_if_unchanged(checkout, entry.name.as_bstr(), entry.id),
            unchanged_size: OnceLock::new(),
        };
        let (kind, node) = match entry.kind {
            EntryKind::Tree | EntryKind::Commit => (Kind::Folder, Node::Folder(Vec::new())),
            EntryKind::Blob | EntryKind::BlobExecutable => (Kind::File, Node::File(blob())),
            EntryKind::Link => (Kind::Link, Node::Link(blob())),
        };
        if let (Some(folder), Some(name)) = (path.parent(), path.file_name())
            && let Some(Node::Folder(entries)) = self.nodes.get_mut(folder.as_os_str())
        {
            entries.push(Entry { name: name.to_owned(), kind });
        }
        self.nodes.insert(path.into(), node);
    }

    /// It was at `root`, and is checked out at `today`. If it is not, it is an empty folder.
    fn add_submodule(
        &mut self,
        root: &Path,
        today: &Path,
        commit: ObjectId,
    ) -> Result<(), Failure> {
        // Through a link, it could be the checkout itself.
        let is_checked_out = self.today.kind(&today.join(GIT_FOLDER)).is_ok()
            && self.today.real_path(today).is_ok_and(|real| real == today);
        if !is_checked_out {
            return Ok(());
        }
        let mut checkout = Checkout::open(today)?;
        let names = checkout.index.entries().iter().map(|it| (it.path(&checkout.index), it.mode));
        let code: Vec<_> = (names.map(|(name, mode)| (name.to_path_lossy().into_owned(), mode)))
            .filter(|(path, mode)| mode.is_submodule() || (self.selection.is_code)(path))
            .collect();
        if code.is_empty() {
            self.nodes.insert(root.into(), Node::Today);
            return Ok(());
        }
        if !checkout.with(|repository| repository.has_object(commit)) {
            let today = path_text(today);
            return Err(format!(
                "The submodule in {today} lacks the commit that it was at; run \
                 `git -C {today} fetch origin {commit}`."
            ));
        }
        if root != today {
            root.clone_into(&mut checkout.root);
            for (path, _) in code {
                self.add_rename(root.join(&path), today.join(&path));
            }
        }
        self.add_commit(&Arc::new(checkout), commit)
    }
}

/// A file that was written as late as the index may have changed since without a trace.
fn stat_if_unchanged(checkout: &Checkout, name: &BStr, id: ObjectId) -> Option<Stat> {
    let entry = checkout.index.entry_by_path(name).filter(|entry| entry.id == id)?;
    (!entry.stat.is_racy(checkout.index.timestamp(), EXACT_STAT)).then_some(entry.stat)
}
