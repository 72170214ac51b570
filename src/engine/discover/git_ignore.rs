//! What Git ignores. Paths here hold no link.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use files::{AbsolutePath, FileSystem, GIT_FOLDER};
use ignore::gitignore::gitconfig_excludes_path;
use rustc_hash::FxHashMap;

use super::ignore_file::IgnoreFile;

const FILE_NAME: &str = ".gitignore";
/// Jujutsu reads the same files, and may have no `.git`.
const JUJUTSU_FOLDER: &str = ".jj";

/// The patterns that hold for the entries of one folder.
#[derive(Clone, Default)]
pub(super) struct IgnoreRules {
    is_in_checkout: bool,
    strongest: Option<Arc<Layer>>,
}

struct Layer {
    /// Where the patterns start.
    folder: AbsolutePath,
    file: IgnoreFile,
    weaker: Option<Arc<Layer>>,
}

impl IgnoreRules {
    /// Those of the folder that holds `folder`.
    pub(super) fn above(files: &FileSystem, folder: &AbsolutePath) -> Self {
        let folders: Vec<_> = folder.upward().skip(1).collect();
        folders.iter().rfold(Self::default(), |rules, above| rules.enter_unlisted(files, above))
    }

    /// Those of `folder`, given those of the folder that holds it.
    pub(super) fn enter(
        &self,
        files: &FileSystem,
        folder: &AbsolutePath,
        has_entry: impl Fn(&str) -> bool,
    ) -> Self {
        let mut rules = self.clone();
        let mut paths = Vec::new();
        if has_entry(GIT_FOLDER) || has_entry(JUJUTSU_FOLDER) {
            rules = Self { is_in_checkout: true, strongest: None };
            paths.extend(gitconfig_excludes_path());
            paths.push(common_git_folder(files, folder).join("info/exclude"));
        }
        if rules.is_in_checkout && has_entry(FILE_NAME) {
            paths.push(folder.join(FILE_NAME).into());
        }
        for file in paths.iter().filter_map(|path| IgnoreFile::read(files, path)) {
            let weaker = rules.strongest.take();
            rules.strongest = Some(Arc::new(Layer { folder: folder.clone(), file, weaker }));
        }
        rules
    }

    fn enter_unlisted(&self, files: &FileSystem, folder: &AbsolutePath) -> Self {
        self.enter(files, folder, |name| files.exists(&folder.join(name)))
    }

    /// Whether an entry of the folder is ignored.
    pub(super) fn ignores(&self, entry: &Path, is_folder: bool) -> bool {
        let mut layers =
            std::iter::successors(self.strongest.as_deref(), |it| it.weaker.as_deref());
        let verdict = |it: &Layer| it.file.ignores(entry.strip_prefix(&it.folder).ok()?, is_folder);
        layers.find_map(verdict).unwrap_or(false)
    }
}

/// Git's own folder for the checkout at `top`. That of a submodule or worktree is elsewhere.
fn common_git_folder(files: &FileSystem, top: &AbsolutePath) -> PathBuf {
    const POINTER_BYTES: usize = 1 << 20;
    let follow = |folder: &Path, pointer: &str, prefix: &str| {
        let text =
            String::from_utf8(files.read(&folder.join(pointer), POINTER_BYTES).ok()?).ok()?;
        Some(folder.join(text.lines().next()?.strip_prefix(prefix)?))
    };
    match follow(top, GIT_FOLDER, "gitdir: ") {
        Some(own) => follow(&own, "commondir", "").unwrap_or(own),
        None => top.join(GIT_FOLDER).into(),
    }
}

/// The rules of each folder that one run asks about; `None` for one that is itself ignored.
#[derive(Default)]
pub(crate) struct GitIgnores(Mutex<FxHashMap<AbsolutePath, Option<IgnoreRules>>>);

impl GitIgnores {
    pub(crate) fn cover(&self, files: &FileSystem, file: &AbsolutePath) -> bool {
        self.cover_entry(files, file, false)
    }

    pub(crate) fn cover_entry(
        &self,
        files: &FileSystem,
        file: &AbsolutePath,
        is_folder: bool,
    ) -> bool {
        let (Some((folder, repository)), Some(name)) =
            (files.locate(&file.folder()), file.file_name())
        else {
            return false;
        };
        repository.is_checkout
            && (self.rules_in(files, &folder, &repository.root))
                .is_none_or(|rules| rules.ignores(&folder.join(name), is_folder))
    }

    fn rules_in(
        &self,
        files: &FileSystem,
        folder: &AbsolutePath,
        top: &AbsolutePath,
    ) -> Option<IgnoreRules> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(rules) = known().get(folder) {
            return rules.clone();
        }
        let outer = if folder == top || folder.parent().is_none() {
            Some(IgnoreRules::default())
        } else {
            self.rules_in(files, &folder.folder(), top).filter(|it| !it.ignores(folder, true))
        };
        let rules = outer.map(|outer| outer.enter_unlisted(files, folder));
        known().entry(folder.clone()).or_insert(rules).clone()
    }
}
