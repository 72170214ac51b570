//! A file with those that it includes, and what the configurations of one unit share.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use files::join;
use hcl::{Block, File};
use rustc_hash::FxHashMap;

use crate::disk::{Disk, Presence, Workspace};
use crate::shared::SharedFile;
use crate::{AUTO_INCLUDE_FILE, FileScope, STACK_FILE, VALUES_FILE};
use terraform::LoadError;
use terraform::eval::Work;
use terraform::value::Value;

/// Any further file that one unit includes or reads is unknown.
const MAX_FILES: usize = 256;

pub(crate) struct Config {
    /// Where all its files are evaluated from.
    pub folder: PathBuf,
    /// Its own file, then the included ones as written.
    pub parts: Vec<Part>,
    /// Whether some text is missing from `parts`, which may declare or set anything.
    pub is_partial: bool,
    /// Whether it is read outside `locals`, when the features of its reader are known.
    pub is_read_late: Cell<bool>,
}

impl Config {
    /// A file whose includes are not known.
    pub(crate) fn alone(part: Part) -> Self {
        let (folder, is_read_late) = (part.folder.clone(), Cell::new(false));
        Self { folder, parts: vec![part], is_partial: true, is_read_late }
    }
}

#[derive(Clone)]
pub(crate) struct Part {
    pub file: Arc<File>,
    /// For a file outside the unit's folder.
    pub shared: Option<Arc<SharedFile>>,
    /// Where the file itself is.
    pub folder: PathBuf,
    /// The label of its `include` block; empty for a bare one and for the own file.
    pub label: String,
    pub merge: Merge,
    /// A local is unknown while it is being evaluated, which ends a cycle.
    pub locals: RefCell<FxHashMap<Box<str>, Value>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Merge {
    None,
    Shallow,
    Deep,
}

impl Part {
    pub(crate) fn new(file: Arc<File>, path: &Path) -> Self {
        Self {
            file,
            shared: None,
            folder: join(path, ".."),
            label: String::new(),
            merge: Merge::Shallow,
            locals: RefCell::default(),
        }
    }
}

/// Reads the configurations of one unit, once each and on one budget.
pub(crate) struct Reader<'a> {
    pub disk: Disk<'a>,
    pub unit_folder: PathBuf,
    pub work: Work,
    /// Faults in the files that were read.
    pub errors: RefCell<Vec<LoadError>>,
    /// `None` is one that is unreadable, or still finding its includes.
    configs: RefCell<FxHashMap<PathBuf, Option<Rc<Config>>>>,
    files_read: Cell<usize>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(unit_folder: PathBuf, workspace: Workspace<'a>) -> Self {
        Self {
            disk: Disk::around(&unit_folder, workspace),
            unit_folder,
            work: Work::default(),
            errors: RefCell::default(),
            configs: RefCell::default(),
            files_read: Cell::new(0),
        }
    }

    /// The configuration in the file at `path`, which exists.
    pub(crate) fn config(&self, path: &Path) -> Option<Rc<Config>> {
        if let Some(known) = self.configs.borrow().get(path) {
            return known.clone();
        }
        self.configs.borrow_mut().insert(path.to_owned(), None);
        let config = Rc::new(self.with_includes(self.parse(path)?));
        (self.configs.borrow_mut()).insert(path.to_owned(), Some(Rc::clone(&config)));
        Some(config)
    }

    fn parse(&self, path: &Path) -> Option<Part> {
        let has_other_syntax = path.ends_with(STACK_FILE)
            || path.ends_with(VALUES_FILE)
            || path.extension().is_some_and(|it| it == "json");
        self.files_read.set(self.files_read.get() + 1);
        if has_other_syntax || self.files_read.get() > MAX_FILES {
            return None;
        }
        let mut errors = self.errors.borrow_mut();
        let part = self.load(path).map_err(|it| errors.push(it)).ok()?;
        errors.extend(LoadError::in_syntax(&part.file));
        Some(part)
    }

    fn load(&self, path: &Path) -> Result<Part, LoadError> {
        // A check with blanked files must neither see the real ones nor leave its own for others.
        let files = self.disk.workspace.files();
        if join(path, "..") == self.unit_folder || files.is_blanking() || files.is_tracing() {
            return Ok(Part::new(self.disk.parse(path)?, path));
        }
        let shared =
            self.disk.workspace.shared_files.get_or_parse(path, || self.disk.parse(path))?;
        let part = Part::new(Arc::clone(&shared.file), path);
        Ok(Part { shared: Some(shared), ..part })
    }

    fn with_includes(&self, own: Part) -> Config {
        // What is evaluated before the includes are known must not be kept.
        let (early, mut config) = (Config::alone(own.clone()), Config::alone(own));
        let mut is_partial =
            self.disk.workspace.files().exists(&config.folder.join(AUTO_INCLUDE_FILE));
        for block in early.parts[0].file.body().blocks_named("include") {
            match self.include(FileScope::own(self, &early), block) {
                Some(part) => config.parts.push(part),
                None => is_partial = true,
            }
        }
        let is_broken = |part: &Part| !part.file.errors().is_empty();
        config.is_partial = is_partial || config.parts.iter().any(is_broken);
        config
    }

    fn include(&self, scope: FileScope, block: Block) -> Option<Part> {
        let path = scope.path(block.body().attribute("path")?.value())?;
        let merge = match scope.setting(block, "merge_strategy") {
            None => Merge::Shallow,
            Some(strategy) => match strategy.as_str()? {
                "no_merge" => Merge::None,
                "shallow" => Merge::Shallow,
                _ => Merge::Deep,
            },
        };
        if self.disk.look(&path) != Presence::File {
            return None;
        }
        let part = self.parse(&path)?;
        Some(Part { label: block.label(0).unwrap_or_default().to_owned(), merge, ..part })
    }
}
