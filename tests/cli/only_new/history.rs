//! Makes Git's objects and index, so that the tests need no `git`.

use std::fs;
use std::path::{Path, PathBuf};

use gix::ObjectId;
use gix::index::entry::Stat;
use gix::objs::tree::{Entry, EntryKind};

use crate::repository::Repository;

/// A checkout on the branch `main`.
pub(super) struct History {
    root: PathBuf,
    /// The names that are never staged.
    pub untracked: Vec<&'static str>,
}

impl History {
    /// Commits all that is in a folder of the repository.
    pub(super) fn start(repository: &Repository, folder: &str) -> Self {
        let history = Self::empty(repository, folder);
        history.commit();
        history
    }

    pub(super) fn empty(repository: &Repository, folder: &str) -> Self {
        let root = repository.path(folder);
        for folder in [".git/objects/pack", ".git/refs/heads"] {
            fs::create_dir_all(root.join(folder)).unwrap();
        }
        fs::write(root.join(".git/HEAD"), "ref: refs/heads/main\n").unwrap();
        Self { root, untracked: Vec::new() }
    }

    /// Makes the index hold what is on disk, and gives its tree.
    pub(super) fn stage(&self) -> ObjectId {
        let git = open(&self.root);
        let tree = self.write_tree(&git, &self.root);
        write_index(&git, &git.index_from_tree(&tree).unwrap());
        tree
    }

    /// Has the index say that the files on disk are what its objects were made from.
    pub(super) fn vouch_for_the_disk(&self) {
        let git = open(&self.root);
        let mut index = git.open_index().unwrap();
        for (entry, name) in index.entries_mut_with_paths() {
            let path = self.root.join(name.to_string());
            fs::File::open(&path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
            let metadata = gix::index::fs::Metadata::from_path_no_follow(&path).unwrap();
            entry.stat = Stat::from_fs(&metadata).unwrap();
        }
        write_index(&git, &index);
    }

    pub(super) fn commit(&self) -> ObjectId {
        let (tree, git) = (self.stage(), open(&self.root));
        let person =
            gix::actor::Signature { name: "A".into(), email: "a@b".into(), ..Default::default() };
        let commit = gix::objs::Commit {
            tree,
            parents: git.head_id().map(gix::Id::detach).into_iter().collect(),
            author: person.clone(),
            committer: person,
            encoding: None,
            message: "Change".into(),
            extra_headers: Vec::new(),
        };
        let id = git.write_object(commit).unwrap().detach();
        self.point("main", id);
        id
    }

    pub(super) fn head(&self) -> ObjectId {
        open(&self.root).head_id().unwrap().detach()
    }

    pub(super) fn point(&self, branch: &str, commit: ObjectId) {
        fs::write(self.root.join(".git/refs/heads").join(branch), format!("{commit}\n")).unwrap();
    }

    /// As a shallow or a partial clone lacks it.
    pub(super) fn lose(&self, id: ObjectId) {
        let name = id.to_string();
        fs::remove_file(self.root.join(".git/objects").join(&name[..2]).join(&name[2..])).unwrap();
    }

    pub(super) fn blob(&self, text: &str) -> ObjectId {
        open(&self.root).write_blob(text).unwrap().detach()
    }

    fn write_tree(&self, git: &gix::Repository, folder: &Path) -> ObjectId {
        let mut entries = Vec::new();
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let (name, path) = (entry.file_name().into_string().unwrap(), entry.path());
            let blob = |bytes: &[u8]| git.write_blob(bytes).unwrap().detach();
            let (kind, oid) = if name == ".git" || self.untracked.contains(&&*name) {
                continue;
            } else if let Ok(target) = path.read_link() {
                (EntryKind::Link, blob(target.as_os_str().as_encoded_bytes()))
            } else if path.join(".git").exists() {
                (EntryKind::Commit, open(&path).head_id().unwrap().detach())
            } else if path.is_dir() {
                (EntryKind::Tree, self.write_tree(git, &path))
            } else {
                (EntryKind::Blob, blob(&fs::read(path).unwrap()))
            };
            if !oid.is_empty_tree() {
                entries.push(Entry { mode: kind.into(), filename: name.into(), oid });
            }
        }
        entries.sort();
        git.write_object(gix::objs::Tree { entries }).unwrap().detach()
    }
}

fn open(root: &Path) -> gix::Repository {
    gix::open_opts(root, gix::open::Options::isolated()).unwrap()
}

fn write_index(git: &gix::Repository, index: &gix::index::File) {
    let file = fs::File::create(git.index_path()).unwrap();
    index.write_to(file, gix::index::write::Options::default()).unwrap();
}
