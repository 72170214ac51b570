//! Which folders of an area are Terragrunt units, and which module each runs.

use files::{AbsolutePath, RelativePath};
use rustc_hash::{FxHashMap, FxHashSet};
use terragrunt::{STACK_FILE, Templates, UNIT_FILE, Unit, Workspace};

use crate::engine::discover::{Content, Folder};
use crate::engine::workers::Workers;

#[derive(Default)]
pub(super) struct Units {
    /// Those of this area and of the areas around it.
    pub templates: Templates,
    /// The folders whose `terragrunt.hcl` is run, and not only there to be included.
    folders: FxHashSet<RelativePath>,
    /// Sorted.
    by_module: FxHashMap<RelativePath, Vec<RelativePath>>,
}

/// What one `terragrunt.hcl` means for other folders.
#[derive(Default)]
struct UnitSummary {
    is_readable: bool,
    module: Option<RelativePath>,
    /// `None` if it may include any file above it.
    included: Option<Vec<AbsolutePath>>,
}

impl UnitSummary {
    fn of(folder: &RelativePath, workspace: &Workspace) -> Self {
        let Ok(unit) = Unit::open(folder, workspace.clone()) else {
            return Self::default();
        };
        let files = workspace.sources.files();
        let module = unit.module_folder().and_then(|module| files.locate(&module));
        let module = module.map(|(real, _)| files.relative(&real));
        Self { is_readable: true, module, included: unit.included_paths() }
    }
}

impl Units {
    pub(super) fn survey<'f>(
        mut workspace: Workspace,
        folders: impl Iterator<Item = &'f (Folder, Content)> + Clone,
        workers: &Workers,
    ) -> Self {
        for (folder, _) in folders.clone().filter(|(folder, _)| folder.has(STACK_FILE.as_ref())) {
            workspace.add_stack(&folder.path);
        }
        let candidates = folders
            .filter(|(folder, content)| *content != Content::Nothing && folder.has_unit_file());
        let mut candidates: Vec<_> = candidates.map(|(folder, _)| &folder.path).collect();
        candidates.sort_unstable_by_key(|path| path.as_os_str());
        let summaries = workers.map(&candidates, |folder| UnitSummary::of(folder, &workspace));

        let files = workspace.sources.files();
        let mut included = FxHashSet::default();
        for (folder, summary) in candidates.iter().zip(&summaries) {
            match &summary.included {
                Some(paths) => included.extend(paths.iter().cloned()),
                None => included
                    .extend(files.absolute(folder).upward().skip(1).map(|it| it.join(UNIT_FILE))),
            }
        }
        let mut units = Self { templates: workspace.templates, ..Self::default() };
        for (folder, summary) in candidates.into_iter().zip(summaries) {
            if summary.is_readable && !included.contains(&files.absolute(&folder.join(UNIT_FILE))) {
                units.folders.insert(folder.clone());
                if let Some(module) = summary.module {
                    units.by_module.entry(module).or_default().push(folder.clone());
                }
            }
        }
        units
    }

    pub(super) fn has(&self, folder: &RelativePath) -> bool {
        self.folders.contains(folder)
    }

    /// The units that run the module in `folder`.
    pub(super) fn running(&self, folder: &RelativePath) -> &[RelativePath] {
        self.by_module.get(folder).map_or(&[], Vec::as_slice)
    }
}
