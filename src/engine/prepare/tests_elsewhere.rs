//! The test files of an area that run a module from outside its own folder and its `tests`.

use std::sync::Arc;

use files::RelativePath;
use hcl::File;
use rustc_hash::FxHashMap;
use terraform::{Sources, local_folder};

/// By the folder of the module that each may run, without links.
pub(super) struct TestsElsewhere(FxHashMap<RelativePath, Vec<Arc<File>>>);

impl TestsElsewhere {
    pub(super) fn scan(sources: &Sources, paths: &[RelativePath]) -> Self {
        let files = sources.files();
        let mut by_module = FxHashMap::<_, Vec<_>>::default();
        for path in paths {
            let Ok(test) = sources.companion(path) else {
                continue;
            };
            // `-test-directory` may name any folder, and a `source` starts where the tests are run.
            let Some((folder, repository)) = files.locate(&path.folder()) else {
                continue;
            };
            let roots: Vec<_> =
                folder.upward().take_while(|it| it.starts_with(&repository.root)).collect();
            let runs =
                test.body().blocks_named("run").flat_map(|run| run.body().blocks_named("module"));
            let written =
                runs.filter_map(|module| module.body().attribute("source")?.value().as_str());
            let mut modules: Vec<_> = (written.chain(["./"]))
                .flat_map(|source| roots.iter().filter_map(move |root| local_folder(root, source)))
                .filter_map(|folder| Some(files.relative(&files.locate(&folder)?.0)))
                .collect();
            modules.sort_unstable();
            modules.dedup();
            for module in modules {
                by_module.entry(module).or_default().push(Arc::clone(&test));
            }
        }
        Self(by_module)
    }

    pub(super) fn of(&self, module: &RelativePath) -> &[Arc<File>] {
        self.0.get(module).map_or(&[], Vec::as_slice)
    }
}
