//! Reads modules from folders.

mod blank;
mod cache;
mod read;
mod surroundings;

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::sync::Arc;

use files::{FileSystem, Kind, join, path_text};
use hcl::File;

pub use blank::blank;
pub use read::{decode, read_bytes, read_text};
pub use surroundings::Surroundings;

use crate::LoadError;
use crate::module::{Companion, Dialect, Module, is_module_file, parse_companion, parse_file};

/// The modules of one run, shared by its threads. Folders are named as reports name them.
pub struct Sources {
    files: FileSystem,
    dialect: Dialect,
    cache: cache::Cache,
}

impl Sources {
    pub fn new(files: FileSystem, dialect: Dialect) -> Self {
        Self { files, dialect, cache: cache::Cache::default() }
    }

    /// Reads `text` in place of the file at `path`, which need not exist.
    pub fn set_text(&mut self, path: impl AsRef<Path>, text: impl Into<Arc<str>>) {
        self.cache.forget(&join(path.as_ref(), ".."));
        self.files.set_text(path.as_ref(), text);
    }

    pub fn files(&self) -> &FileSystem {
        &self.files
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// The module in `folder`, kept for its other callers. It fails only if the folder cannot be
    /// listed; every other fault is in [`Module::errors`].
    pub fn module(&self, folder: &Path) -> io::Result<Arc<Module>> {
        if let Some(module) = self.cache.get(folder) {
            return Ok(module);
        }
        let names = self.list(folder)?;
        Ok(self.cache.get_or_load(folder, || self.load(folder, &names)))
    }

    /// A root module whose files are already listed. Most are called by nothing, so it is not kept:
    /// it would push out modules that are.
    pub fn listed_module(&self, folder: &Path, names: &[OsString]) -> Arc<Module> {
        self.cache.get(folder).unwrap_or_else(|| Arc::new(self.load(folder, names)))
    }

    /// The text of any file, unsaved changes included.
    pub fn text(&self, path: &Path) -> Result<String, LoadError> {
        read_text(&self.files, path)
    }

    /// The bytes of an HCL file, in whose comments they need not be UTF-8.
    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>, LoadError> {
        read_bytes(&self.files, path)
    }

    /// The names in `folder` that are not folders.
    pub fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        let entries = self.files.list(folder)?.into_iter();
        Ok(entries.filter(|entry| entry.kind != Kind::Folder).map(|entry| entry.name).collect())
    }

    /// The test and query files of a module, in either dialect.
    pub fn companions(&self, module: &Module) -> Vec<Result<Arc<File>, LoadError>> {
        self.companions_where(module, |_, _| true)
    }

    /// The test files that this dialect runs. One that cannot be read is left out.
    pub fn test_files(&self, module: &Module) -> Vec<Arc<File>> {
        // Its tests for OpenTofu may need the files that were left out.
        let is_terraform_only = self.dialect == Dialect::Terraform && !module.twins().is_empty();
        let is_run = |file: Companion, beside: &[Companion]| {
            let gives_way = || is_terraform_only || beside.iter().any(|it| it.is_twin_of(file));
            file.is_test && (file.dialect == self.dialect || !gives_way())
        };
        self.companions_where(module, is_run).into_iter().flatten().collect()
    }

    /// The test or query file at `path`.
    pub fn companion(&self, path: &Path) -> Result<Arc<File>, LoadError> {
        Ok(Arc::new(parse_companion(&path_text(path), self.text(path)?)))
    }

    /// Queries are in the module's folder, and tests there or in `tests`.
    fn companions_where(
        &self,
        module: &Module,
        is_wanted: impl Fn(Companion, &[Companion]) -> bool,
    ) -> Vec<Result<Arc<File>, LoadError>> {
        let tests = join(module.folder(), "tests");
        let nested = self.list(&tests).unwrap_or_default();
        let mut files = Vec::new();
        for (folder, names) in [(module.folder(), module.other_names()), (&tests, &nested)] {
            let beside: Vec<_> = names.iter().filter_map(|name| Companion::named(name)).collect();
            for name in names {
                if let Some(file) = Companion::named(name)
                    && (file.is_test || folder == module.folder())
                    && is_wanted(file, &beside)
                {
                    files.push(self.companion(&join(folder, name)));
                }
            }
        }
        files
    }

    fn load(&self, folder: &Path, names: &[OsString]) -> Module {
        let (mut files, mut errors) = (Vec::new(), Vec::new());
        let (read, twins) = self.dialect.select(names);
        for name in read {
            match self.parse(&join(folder, name)) {
                Ok(file) => files.push(file),
                Err(error) => errors.push(error),
            }
        }
        let twins = twins.into_iter().filter_map(|name| self.parse(&join(folder, name)).ok());
        let others = names.iter().filter(|name| !is_module_file(name)).cloned();
        Module::new(folder.to_owned(), files, twins.collect(), others.collect(), errors)
    }

    fn parse(&self, path: &Path) -> Result<Arc<File>, LoadError> {
        Ok(Arc::new(parse_file(&path_text(path), self.bytes(path)?)))
    }
}
