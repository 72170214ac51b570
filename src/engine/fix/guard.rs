//! Which fixes must not be applied, for reasons that lie outside their module.

use std::env;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use diagnostic::{Diagnostic, Fix};
use files::AbsolutePath;
use rustc_hash::FxHashMap;
use terraform::Dialect;
use terragrunt::Generation;

use super::links::{CACHES, Links};
use super::write::has_hard_links;
use crate::engine::prepare::Workspace;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("it is part of a downloaded module")]
    Downloaded,
    #[error("modules share it through a symlink, so nothing is deleted from it")]
    Shared,
    #[error("it has another hard link, which would keep the old text")]
    HardLinked,
    #[error("code that Terragrunt adds to its module may read it, so nothing is deleted from it")]
    GeneratedReaders,
}

/// Remembers what it has sought, so it serves one run.
#[derive(Default)]
pub(crate) struct Guard {
    links: Links,
    has_generated_readers: Mutex<FxHashMap<AbsolutePath, bool>>,
}

impl Guard {
    /// Why the diagnostic's fix may not be applied to its files, which need not be saved.
    pub(crate) fn refusal(
        &self,
        workspace: &Workspace,
        diagnostic: &Diagnostic,
    ) -> Option<Refusal> {
        let fix = diagnostic.fix.as_ref()?;
        let mut names: Vec<_> = fix.followers.iter().map(|(name, _)| &**name).collect();
        names.push(&diagnostic.location.file);
        names.dedup();
        names.into_iter().find_map(|name| self.refusal_in(workspace, Path::new(name), fix))
    }

    fn refusal_in(&self, workspace: &Workspace, file: &Path, fix: &Fix) -> Option<Refusal> {
        let files = workspace.files();
        let named = files.absolute(file);
        let real = files.real_path(&named).unwrap_or_else(|_| named.clone());
        if is_downloaded(&named) || is_downloaded(&real) {
            Some(Refusal::Downloaded)
        } else if has_hard_links(&real) {
            Some(Refusal::HardLinked)
        } else if !fix.deletes_subject {
            None
        } else if files.is_link(&named) || self.links.lead_to(files, &real) {
            Some(Refusal::Shared)
        } else if self.has_generated_readers(workspace, named.folder()) {
            Some(Refusal::GeneratedReaders)
        } else {
            None
        }
    }

    fn has_generated_readers(&self, workspace: &Workspace, module: AbsolutePath) -> bool {
        let mut known = self.has_generated_readers.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry(module).or_insert_with_key(|module| {
            let generations = workspace.around(Dialect::default()).generations(module);
            generations.iter().any(Generation::may_read_declarations)
        })
    }
}

fn is_downloaded(path: &Path) -> bool {
    let data = env::var_os("TF_DATA_DIR").filter(|data| !data.is_empty());
    let installed = data.map(|data| files::join(Path::new(&data), "modules"));
    path.ancestors().any(|folder| {
        CACHES.iter().any(|cache| folder.ends_with(cache))
            || installed.as_ref().is_some_and(|installed| folder.ends_with(installed))
    })
}
