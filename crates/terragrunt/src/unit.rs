//! A folder that Terragrunt runs in.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use files::AbsolutePath;

use crate::config::{Config, Part, Reader};
use crate::{FileScope, Generation, Presence, STACK_FILE, UNIT_FILE, VALUES_FILE, Workspace};
use terraform::{LoadError, Module};

pub struct Unit<'a> {
    pub(crate) reader: Reader<'a>,
    /// Its own configuration, then those that it cannot do without reading.
    configs: Vec<Rc<Config>>,
    pub(crate) generation: OnceCell<Generation>,
    pub(crate) module: OnceCell<Option<Module>>,
}

impl<'a> Unit<'a> {
    /// Reads the `terragrunt.hcl` in `folder`, which is named as in reports, and what that includes
    /// and reads. It fails only if that one file is unreadable.
    pub fn load(folder: &Path, workspace: Workspace<'a>) -> Result<Self, Vec<LoadError>> {
        let mut unit = Self::open(folder, workspace)?;
        let mut pending = VecDeque::from([Rc::clone(&unit.configs[0])]);
        while let Some(config) = pending.pop_front() {
            for scope in FileScope::own(&unit.reader, &config).family() {
                for call in scope.searches() {
                    let Some(read) = scope.config_read_by(call) else {
                        continue;
                    };
                    let mut locals = scope.file().body().blocks_named("locals");
                    let is_late = config.is_read_late.get()
                        || !locals.any(|block| block.span().contains(call.span()));
                    let has_become_late = is_late && !read.is_read_late.replace(true);
                    let is_new = !unit.configs.iter().any(|known| Rc::ptr_eq(known, &read));
                    if is_new {
                        unit.configs.push(Rc::clone(&read));
                    }
                    if is_new || has_become_late {
                        pending.push_back(read);
                    }
                }
            }
        }
        Ok(unit)
    }

    /// The same, but what it reads is opened only for a value, and is not among its scopes.
    pub fn open(folder: &Path, workspace: Workspace<'a>) -> Result<Self, Vec<LoadError>> {
        let folder = PathBuf::from(workspace.files().absolute(folder));
        let path = folder.join(UNIT_FILE);
        let reader = Reader::new(folder, workspace);
        match reader.config(&path) {
            Some(config) => Ok(Self::with(reader, config)),
            None => Err(reader.errors.into_inner()),
        }
    }

    /// The `terragrunt.stack.hcl` in `folder`, in place of a unit's file. It has no module.
    pub fn open_stack(folder: &Path, workspace: Workspace<'a>) -> Result<Self, Vec<LoadError>> {
        let reader = Reader::new(workspace.files().absolute(folder).into(), workspace);
        let path = reader.unit_folder.join(STACK_FILE);
        let file = reader.disk.parse(&path).map_err(|error| vec![error])?;
        reader.errors.borrow_mut().extend(LoadError::in_syntax(&file));
        Ok(Self::with(reader, Rc::new(Config::alone(Part::new(file, &path)))))
    }

    fn with(reader: Reader<'a>, own: Rc<Config>) -> Self {
        Self { reader, configs: vec![own], generation: OnceCell::new(), module: OnceCell::new() }
    }

    /// As reports name it.
    pub fn folder(&self) -> PathBuf {
        self.name(&self.reader.unit_folder)
    }

    /// What reports call the absolute `path`.
    pub fn name(&self, path: &Path) -> PathBuf {
        self.reader.disk.workspace.name(path)
    }

    pub fn look(&self, path: &Path) -> Presence {
        self.reader.disk.look(path)
    }

    /// Whether the absolute `path` is a configuration file, or a folder that has one.
    pub fn look_for_config(&self, path: &Path) -> Presence {
        self.reader.disk.look_for_config(path).0
    }

    /// Its `terragrunt.hcl`.
    pub fn own(&self) -> FileScope<'_> {
        FileScope::own(&self.reader, &self.configs[0])
    }

    /// Its own file, and those that it includes or reads.
    pub fn scopes(&self) -> impl Iterator<Item = FileScope<'_>> {
        (self.configs.iter()).flat_map(|config| FileScope::own(&self.reader, config).family())
    }

    /// The files whose features one of its [scopes](Self::scopes) may see besides its own.
    pub fn feature_lenders(&self, scope: FileScope) -> Vec<FileScope<'_>> {
        if scope.config.is_read_late.get() { self.scopes().collect() } else { Vec::new() }
    }

    /// Unreadable files and syntax errors among [`Self::scopes`].
    pub fn errors(&self) -> Vec<LoadError> {
        let is_needed = |error: &&LoadError| match &error.place {
            // A file that parsed in part is among the scopes, unless `try` allows it to fail.
            Some((file, _)) if !file.errors().is_empty() => {
                self.scopes().any(|it| it.file().name() == file.name())
            }
            _ => true,
        };
        let errors = self.reader.errors.borrow();
        errors.iter().filter(is_needed).cloned().collect()
    }

    /// Whether a stack copies it elsewhere before it runs, so that its paths mean nothing here.
    pub fn is_template(&self) -> bool {
        let mut all = (self.own().family()).flat_map(FileScope::outer_references);
        let folder = &self.reader.unit_folder;
        (self.reader.disk.workspace.templates.may_hold(folder)
            || all.any(|reference| reference.root == "values"))
            && !self.reader.disk.workspace.files().exists(&folder.join(VALUES_FILE))
    }

    /// The files that it includes, which are then no units. `None` if they may be any.
    pub fn included_paths(&self) -> Option<Vec<AbsolutePath>> {
        let (scope, files) = (self.own(), self.reader.disk.workspace.files());
        if !scope.file().errors().is_empty() {
            return None;
        }
        let includes = scope.file().body().blocks_named("include");
        includes
            .map(|include| {
                Some(files.absolute(&scope.path(include.body().attribute("path")?.value())?))
            })
            .collect()
    }
}
