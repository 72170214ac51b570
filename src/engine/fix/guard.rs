//! Which fixes must not be applied, for reasons that lie outside their module.

use std::env;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use diagnostic::Diagnostic;
use files::AbsolutePath;
use rustc_hash::FxHashMap;
use terraform::Dialect;
use terraform::semantic::AddressOf;
use terragrunt::Generation;

use super::dependants::Needed;
use super::links::Links;
use super::write::has_hard_links;
use crate::engine::discover::CACHES;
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
    #[error("a call of its module may set what the fix would delete")]
    SetByCaller,
    #[error("a test may read what the fix would delete")]
    ReadByTest,
}

/// Remembers what it has sought, so it serves one run.
#[derive(Default)]
pub(crate) struct Guard {
    links: Links,
    has_generated_readers: ByModule<bool>,
    needed_by_callers: ByModule<Needed>,
    needed_by_tests: ByModule<Needed>,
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
        names.into_iter().find_map(|name| self.refusal_in(workspace, Path::new(name), diagnostic))
    }

    fn refusal_in(
        &self,
        workspace: &Workspace,
        file: &Path,
        diagnostic: &Diagnostic,
    ) -> Option<Refusal> {
        let (files, fix) = (workspace.files(), diagnostic.fix.as_ref()?);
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
        } else {
            self.dependant(workspace, &named.folder(), diagnostic.subject.as_deref()?)
        }
    }

    /// What outside the module in `folder` would break if `subject` were deleted.
    fn dependant(
        &self,
        workspace: &Workspace,
        folder: &AbsolutePath,
        subject: &AddressOf<Box<str>>,
    ) -> Option<Refusal> {
        let has_generated_readers = self.has_generated_readers.get(folder, || {
            let generations = workspace.search(Dialect::default()).generations(folder);
            generations.iter().any(Generation::may_read_declarations)
        });
        let by_callers =
            || self.needed_by_callers.get(folder, || Needed::by_callers(workspace, folder));
        let by_tests = || self.needed_by_tests.get(folder, || Needed::by_tests(workspace, folder));
        let can_be_set = matches!(subject, AddressOf::Variable(_) | AddressOf::Provider(..));
        if *has_generated_readers {
            Some(Refusal::GeneratedReaders)
        } else if can_be_set && by_callers().includes(subject) {
            Some(Refusal::SetByCaller)
        } else if by_tests().includes(subject) {
            Some(Refusal::ReadByTest)
        } else {
            None
        }
    }
}

#[derive(Default)]
struct ByModule<T>(Mutex<FxHashMap<AbsolutePath, Arc<T>>>);

impl<T> ByModule<T> {
    fn get(&self, folder: &AbsolutePath, seek: impl FnOnce() -> T) -> Arc<T> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(known.entry(folder.clone()).or_insert_with(|| Arc::new(seek())))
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
