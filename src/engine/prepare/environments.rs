//! The sets of inputs that one module is checked with.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use files::{join, path_text};
use terraform::Module;
use terraform::eval::{Configuration, EvalOptions};

use super::surroundings::RepositorySearch;

/// One for each file that `--environments` matches. `base` has the inputs that they share.
pub(super) fn of_files<'w>(
    base: &Configuration<'w>,
    module: &Arc<Module>,
    search: RepositorySearch<'w>,
) -> Vec<Configuration<'w>> {
    let (shared, files, folder) = (base.options(), search.sources.files(), module.folder());
    let mut matches = BTreeMap::new();
    for glob in shared.environment_globs.iter() {
        for path in glob.files(files, folder) {
            let entry = matches.entry(join(folder, &path)).or_insert((path, false));
            entry.1 |= glob.is_trusted;
        }
    }
    let load = |(name, (path, is_trusted)): (PathBuf, (PathBuf, bool))| {
        let environment = Some(path_text(&name).into());
        let mut options = EvalOptions { environment, ..shared.clone() };
        options.trusted_files.extend(is_trusted.then(|| path.clone()));
        options.var_files.insert(0, path);
        base.load_with(search.sources, Arc::clone(module), &options)
    };
    matches.into_iter().map(load).collect()
}

/// One for each Terragrunt unit that runs the `written` module.
pub(super) fn of_units<'w>(
    base: &Configuration<'w>,
    written: &Arc<Module>,
    search: RepositorySearch<'w>,
) -> Vec<Configuration<'w>> {
    let units = search.opened_units(written.folder());
    let runs = units.filter_map(|unit| unit.environment(written, base.options()));
    runs.map(|(module, options)| base.load_with(search.sources, module, &options)).collect()
}
