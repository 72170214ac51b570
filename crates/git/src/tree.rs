//! The files of one commit.

use files::GIT_FOLDER;
use gix::ObjectId;
use gix::bstr::{BStr, BString, ByteSlice};
use gix::objs::tree::EntryKind;

use crate::{Checkout, Failure};

/// A few objects can describe more paths than memory holds.
const MAX_ENTRIES: usize = 5_000_000;
/// No system opens a longer path.
const MAX_NAME_BYTES: usize = 4096;

pub(crate) struct TreeEntry {
    /// From the top of the checkout.
    pub name: BString,
    pub kind: EntryKind,
    pub id: ObjectId,
}

impl TreeEntry {
    /// A link counts.
    pub(crate) fn is_file(&self) -> bool {
        !matches!(self.kind, EntryKind::Tree | EntryKind::Commit)
    }
}

/// Every entry at any depth, each after its folder.
pub(crate) fn entries(checkout: &Checkout, commit: ObjectId) -> Result<Vec<TreeEntry>, Failure> {
    checkout.with(|repository| {
        let top = repository.find_commit(commit).and_then(|commit| commit.tree_id());
        let mut pending =
            vec![(BString::default(), top.map_err(|_| checkout.lacks(commit))?.detach())];
        let mut entries = Vec::new();
        while let Some((prefix, id)) = pending.pop() {
            let tree = repository.find_tree(id).map_err(|_| checkout.lacks(id))?;
            for entry in tree.decode().map_err(|_| checkout.lacks(id))?.entries {
                let name = BString::from([prefix.as_bytes(), entry.filename.as_bytes()].concat());
                if !can_be_checked_out(entry.filename) || name.len() > MAX_NAME_BYTES {
                    continue;
                }
                let (kind, id) = (entry.mode.kind(), entry.oid.to_owned());
                if kind == EntryKind::Tree {
                    pending.push(([name.as_bytes(), b"/"].concat().into(), id));
                }
                entries.push(TreeEntry { name, kind, id });
            }
            if entries.len() > MAX_ENTRIES {
                return Err(format!("The commit {commit} has over {MAX_ENTRIES} files."));
            }
        }
        Ok(entries)
    })
}

fn can_be_checked_out(name: &BStr) -> bool {
    !matches!(name.as_bytes(), b"" | b"." | b"..")
        && !name.contains(&b'/')
        && !name.eq_ignore_ascii_case(GIT_FOLDER.as_bytes())
}
