//! A repository in memory, and a run of the engine on it.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use files::{Entry, FileSystem, Kind, Store};
use rlint::engine::{Engine, EngineOptions, Outcome, Purpose, Request, Targets};

/// What `rlint .` gives in a repository that has these paths and texts.
pub fn lint(files: &[(&str, &str)], options: EngineOptions) -> Outcome {
    let options = EngineOptions { max_workers: Some(NonZeroUsize::MIN), ..options };
    let engine = Engine::with(options, holding(files), hosted_rules::all_rules()).unwrap();
    engine.run(&Request {
        targets: Targets::Paths(vec![".".into()]),
        unsaved: &[],
        purpose: Purpose::Report,
        wants_excerpts: &|_| true,
        explains_configs: true,
    })
}

pub(super) fn holding(files: &[(&str, &str)]) -> FileSystem {
    let root = std::path::absolute("/repository").unwrap();
    let mut entries = BTreeMap::from([(root.join(".git"), None)]);
    for &(name, text) in files {
        let path = files::join(&root, name);
        entries.extend(path.ancestors().skip(1).map(|folder| (folder.to_owned(), None)));
        entries.insert(path, Some(text.to_owned()));
    }
    FileSystem::new(root.clone(), Arc::new(Memory { root, entries }))
}

struct Memory {
    root: PathBuf,
    /// A folder has no text.
    entries: BTreeMap<PathBuf, Option<String>>,
}

impl Memory {
    fn text(&self, path: &Path) -> io::Result<Option<&str>> {
        let entry = self.entries.get(&files::join(&self.root, path));
        Ok(entry.ok_or(ErrorKind::NotFound)?.as_deref())
    }
}

impl Store for Memory {
    fn target(&self, path: &Path) -> io::Result<(Kind, u64)> {
        Ok(self.text(path)?.map_or((Kind::Folder, 0), |text| (Kind::File, text.len() as u64)))
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        Ok(self.target(path)?.0)
    }

    fn read(&self, path: &Path, _: u64, limit: u64) -> io::Result<Vec<u8>> {
        let text = self.text(path)?.ok_or(ErrorKind::IsADirectory)?;
        Ok(text.as_bytes()[..text.len().min(limit as usize)].to_vec())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        if self.text(folder)?.is_some() {
            return Err(ErrorKind::NotADirectory.into());
        }
        let folder = files::join(&self.root, folder);
        let inside = self.entries.iter().filter(|(path, _)| path.parent() == Some(&folder));
        let entries = inside.map(|(path, text)| Entry {
            name: path.file_name().unwrap_or_default().into(),
            kind: if text.is_some() { Kind::File } else { Kind::Folder },
        });
        Ok(entries.collect())
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.text(path).map(|_| files::join(&self.root, path))
    }
}
