//! Keeps a bug that one module meets from costing the others their report.

use std::panic::{self, AssertUnwindSafe};

use diagnostic::Error;

use crate::engine::settings::Job;

/// Modules share only caches, whose entries are whole or absent, so a panic damages no other.
pub(crate) fn isolate<T>(job: &Job, work: impl FnOnce() -> T) -> Result<T, Error> {
    // The panic's message is left out, since it may quote a file and its secrets.
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|_| {
        let folder = files::folder_in_words(&job.module.folder.path);
        Error::new(format!(
            "The module in {folder} was not checked: rlint panicked, which is a bug; please report it"
        ))
    })
}
