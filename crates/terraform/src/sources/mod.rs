//! Reads modules from folders. All file access for `.tf` files is here.

mod cache;
mod names;
mod read;

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hcl::File;
use rustc_hash::FxHashMap;

pub(crate) use names::is_named;
pub use names::{Dialect, is_module_file, is_override, join};
pub use read::read_text;

use crate::{LoadError, Module};

/// The modules of one run, shared by its threads.
///
/// Folders are named relative to `base` and cleaned, as [`join`] gives them; `.` is `base` itself.
#[derive(Default)]
pub struct Sources {
    base: PathBuf,
    dialect: Dialect,
    unsaved: FxHashMap<PathBuf, String>,
    cache: cache::Cache,
}

impl Sources {
    /// An empty `base` is the working folder.
    pub fn new(base: impl Into<PathBuf>, dialect: Dialect) -> Self {
        Self { base: base.into(), dialect, ..Self::default() }
    }

    /// Reads `text` in place of the file at `path`, which need not exist.
    pub fn set_text(&mut self, path: impl Into<PathBuf>, text: impl Into<String>) {
        let path = join(Path::new("."), path.into());
        self.cache.forget(&join(&path, ".."));
        self.unsaved.insert(path, text.into());
    }

    pub fn base(&self) -> &Path {
        &self.base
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

    /// A root module whose files are already listed. Most are called by nothing, so it is not kept.
    pub fn listed_module(&self, folder: &Path, names: &[OsString]) -> Arc<Module> {
        self.cache.get(folder).unwrap_or_else(|| Arc::new(self.load(folder, names)))
    }

    /// The text of any file, unsaved changes included.
    pub fn text(&self, path: &Path) -> Result<String, LoadError> {
        match self.unsaved.get(path) {
            Some(text) => Ok(text.clone()),
            None => read_text(&self.base.join(path), &path.to_string_lossy()),
        }
    }

    /// The names in `folder` that are not folders.
    pub fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        let unsaved = self.unsaved.keys().filter(|path| join(path, "..") == folder);
        let mut names: Vec<_> =
            unsaved.filter_map(|path| path.file_name()).map(OsStr::to_owned).collect();
        let entries = match self.base.join(folder).read_dir() {
            Err(_) if !names.is_empty() => return Ok(names),
            entries => entries?,
        };
        for entry in entries {
            let entry = entry?;
            if !entry.file_type()?.is_dir() {
                names.push(entry.file_name());
            }
        }
        Ok(names)
    }

    /// The module's test files, in its folder and in `tests`. One that cannot be read is left out.
    pub fn test_files(&self, module: &Module) -> Vec<Arc<File>> {
        let tests = join(module.folder(), "tests");
        let nested = self.list(&tests).unwrap_or_default();
        let beside = module.other_names().iter().map(|name| (module.folder(), name));
        let all = beside.chain(nested.iter().map(|name| (&*tests, name)));
        let all = all.filter(|(_, name)| names::is_test_file(name));
        all.filter_map(|(folder, name)| self.parse(&join(folder, name)).ok()).collect()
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
        Ok(parse(path, self.text(path)?))
    }
}

/// The nearest folder with `.git`, from the absolute `path` upward.
pub fn repository_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|above| above.join(".git").exists())
}

pub(crate) fn parse(path: &Path, text: String) -> Arc<File> {
    Arc::new(parse_file(&path.to_string_lossy(), text))
}

/// Parses a module's file in the syntax that its name calls for.
pub fn parse_file(name: &str, text: String) -> File {
    match name.ends_with(".json") {
        true => File::parse_json(name, text, crate::module::json_shape),
        false => File::parse(name, text),
    }
}
