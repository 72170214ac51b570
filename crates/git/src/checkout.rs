//! One work tree with its objects and its index.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use files::{GIT_FOLDER, Kind, canonical, path_text};
use gix::bstr::{BStr, ByteSlice};
use gix::{ObjectId, Repository, ThreadSafeRepository};

use crate::Failure;
use crate::tree::{self, TreeEntry};

/// gix allows less in another user's repository, which is what a CI container sees.
const ALLOCATION_LIMIT: &str = "gitoxide.objects.allocLimit=1073741824";

pub struct Checkout {
    pub(crate) root: PathBuf,
    pub(crate) index: gix::index::File,
    repository: ThreadSafeRepository,
    /// A handle serves one thread at a time.
    idle: Mutex<Vec<Repository>>,
}

impl Checkout {
    /// `root` is absolute, holds no link, and has a `.git`.
    pub fn open(root: &Path) -> Result<Self, Failure> {
        let unreadable = |cause: &dyn std::fmt::Display| {
            format!("The Git repository in {} cannot be read: {cause}.", path_text(root))
        };
        // Only the repository's own config is read, and none that it includes.
        let options = gix::open::Options::isolated().config_overrides([ALLOCATION_LIMIT]);
        let repository = ThreadSafeRepository::open_opts(root.join(GIT_FOLDER), options)
            .map_err(|cause| unreadable(&cause))?;
        let handle = repository.to_thread_local();
        if handle.common_dir().join("reftable").is_dir() {
            return Err(unreadable(&"it keeps its references in a reftable, not in files"));
        }
        let options = gix::index::decode::Options { thread_limit: Some(1), ..Default::default() };
        let index = gix::index::File::at_or_default(
            index_path(&handle),
            handle.object_hash(),
            true,
            options,
        )
        .map_err(|cause| unreadable(&cause))?;
        Ok(Self { root: root.to_owned(), index, repository, idle: Mutex::new(vec![handle]) })
    }

    pub(crate) fn with<T>(&self, work: impl FnOnce(&Repository) -> T) -> T {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let handle = spare.unwrap_or_else(|| self.repository.to_thread_local());
        let result = work(&handle);
        idle().push(handle);
        result
    }

    /// The commit at which `HEAD` and `revision` part.
    pub(crate) fn merge_base(&self, revision: &str) -> Result<ObjectId, Failure> {
        const DEEPEN: &str = "This clone is shallow; run `git fetch --unshallow`.";
        if revision.contains("..") {
            return Err("It is a range; name one branch, tag or commit.".into());
        }
        self.with(|repository| {
            let is_shallow = repository.is_shallow().unwrap_or(false);
            let head = repository.head_id().map_err(|_| {
                "The repository has no commit on this branch, so nothing in it is old.".to_owned()
            })?;
            let commit = (repository.rev_parse_single(revision))
                .and_then(|id| Ok(id.object()?.peel_to_commit()?.id))
                .map_err(|_| {
                    let deepen = if is_shallow { format!(" {DEEPEN}") } else { String::new() };
                    let fetch = fetch_command(repository, revision);
                    format!("The repository has no such commit; get it with `{fetch}`.{deepen}")
                })?;
            match repository.merge_base(head, commit) {
                Ok(Some(base)) => Ok(base.detach()),
                _ if is_shallow => Err(format!("Its merge base with HEAD is missing. {DEEPEN}")),
                Ok(None) => Err("It has no commit in common with HEAD; fetch and name the branch \
                                 that this one started from."
                    .into()),
                Err(cause) => Err(format!("Its history cannot be read: {cause}.")),
            }
        })
    }

    /// What the index, or else `HEAD`, has at the absolute `path`. A link counts as a file.
    pub fn kind_of(&self, path: &Path) -> Option<Kind> {
        let inside = path.strip_prefix(&self.root).ok()?;
        let name = gix::path::to_unix_separators_on_windows(gix::path::into_bstr(inside).ok()?);
        if self.is_staged(&name) {
            return Some(Kind::File);
        }
        if self.index.path_is_directory(&name) {
            return Some(Kind::Folder);
        }
        self.with(|repository| {
            let entry = repository.head_tree().ok()?.lookup_entry_by_path(inside).ok()??;
            Some(if entry.mode().is_blob_or_symlink() { Kind::File } else { Kind::Folder })
        })
    }

    /// The files that the merge base with `revision` has and the index lacks.
    pub fn deleted_since(&self, revision: &str) -> Result<Vec<PathBuf>, Failure> {
        if self.with(|repository| repository.head_id().is_err()) {
            return Ok(Vec::new());
        }
        let entries = tree::entries(self, self.merge_base(revision)?)?;
        let is_deleted = |it: &&TreeEntry| it.is_file() && !self.is_staged(it.name.as_bstr());
        Ok(entries.iter().filter(is_deleted).map(|it| self.path_of(it.name.as_bstr())).collect())
    }

    /// A sparse index has one entry for a whole folder.
    pub(crate) fn is_staged(&self, name: &BStr) -> bool {
        let has = |name: &BStr| self.index.entry_index_by_path(name).is_ok();
        has(name) || (self.index.is_sparse() && name.find_iter("/").any(|end| has(&name[..=end])))
    }

    /// The absolute path of what Git calls `name`.
    pub(crate) fn path_of(&self, name: &BStr) -> PathBuf {
        let name = gix::path::to_native_separators(name);
        self.root.join(name.to_path_lossy())
    }

    pub(crate) fn blob(&self, id: ObjectId) -> Result<Vec<u8>, Failure> {
        let object = self.with(|repository| repository.find_object(id).map(gix::Object::detach));
        Ok(object.map_err(|_| self.lacks(id))?.data)
    }

    pub(crate) fn size(&self, id: ObjectId) -> Result<u64, Failure> {
        Ok(self.with(|repository| repository.find_header(id)).map_err(|_| self.lacks(id))?.size())
    }

    pub(crate) fn lacks(&self, id: ObjectId) -> Failure {
        format!(
            "The repository in {} lacks the object {id}, or cannot read it. In a partial clone, \
             run `git fetch --refetch --no-filter`.",
            path_text(&self.root)
        )
    }
}

/// While `git commit -a` runs its hooks, what is to be committed is in an index of its own.
fn index_path(repository: &Repository) -> PathBuf {
    let named = env::var_os("GIT_INDEX_FILE").and_then(|path| canonical(path.as_ref()).ok());
    let own_folder = canonical(repository.git_dir()).ok();
    let named = named.filter(|path| path.parent() == own_folder.as_deref());
    named.unwrap_or_else(|| repository.index_path())
}

/// A clone of one branch gets another only if the command says where to keep it.
fn fetch_command(repository: &Repository, revision: &str) -> String {
    let name = revision.split(['~', '^', '@', ':']).next().unwrap_or(revision);
    let is_remote = |remote: &str| {
        remote == "origin"
            || repository.remote_names().iter().any(|it| it.as_bytes() == remote.as_bytes())
    };
    match name.split_once('/') {
        Some((remote, branch)) if is_remote(remote) => {
            format!("git fetch {remote} {branch}:refs/remotes/{name}")
        }
        _ if name.is_empty() || name == "HEAD" => "git fetch".into(),
        _ if name.len() >= 7 && name.bytes().all(|it| it.is_ascii_hexdigit()) => {
            format!("git fetch origin {name}")
        }
        _ => format!("git fetch origin {name}:{name}"),
    }
}
