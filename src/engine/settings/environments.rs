//! Finds the globs of environments that match nothing, which are likely misspelt.

use diagnostic::Error;
use files::{FileSystem, RelativePath, path_text};
use terraform::eval::EnvironmentGlob;

use super::job::Job;
use crate::engine::discover::{Content, walk_tracked};
use crate::engine::workers::Workers;

/// A flag's glob must match for a module of the run. One of `rlint.toml` is for its whole project,
/// of which the run may be any part.
pub(super) fn unmatched(jobs: &[Job], files: &FileSystem, workers: &Workers) -> Vec<Error> {
    let matches =
        |glob: &EnvironmentGlob, folder: &RelativePath| !glob.files(files, folder).is_empty();
    let (mut errors, mut seen) = (Vec::new(), Vec::new());
    for Job { module, profile } in jobs {
        for glob in profile.evaluation.environment_globs.iter() {
            let project = module.project.as_ref().filter(|_| !glob.is_trusted);
            let key = (&glob.text, project.map(|project| &project.path));
            if seen.contains(&key) {
                continue;
            }
            seen.push(key);
            if jobs.iter().any(|job| matches(glob, &job.module.folder.path)) {
                continue;
            }
            let message = format!("No module has a file that `{}` matches", glob.text);
            let Some(project) = project else {
                errors.push(Error::new(format!("{message}; the glob is relative to each module")));
                continue;
            };
            let folders =
                walk_tracked(files, &files.relative(&project.path).folder(), workers).folders;
            if !folders
                .iter()
                .any(|(it, content)| *content == Content::Module && matches(glob, &it.path))
            {
                let path = path_text(&project.path);
                let message = if project.is_outside { "A glob matches no file" } else { &message };
                errors.push(Error::new(format!("{message}; see `environments` in {path}")));
            }
        }
    }
    errors
}
