//! Finds which folders of a run are Terragrunt units, and what they write into which modules.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rules::Preset;
use rustc_hash::{FxHashMap, FxHashSet};
use terraform::Module;
use terraform::eval::Configuration;
use terraform::terragrunt::{Generation, Templates, UNIT_FILE, Unit, Workspace};

use super::{Checkout, Engine, Folder, Job};
use crate::report::{Error, Finding};

/// The rules that report what a generated file may declare.
const RULES_ON_DECLARATIONS: &[&str] = &[
    "terraform_invalid_function_call",
    "terraform_tfvars_undeclared",
    "terraform_undefined_provider",
    "terraform_undefined_reference",
];

/// What Terragrunt makes of a job's folder. It stays empty unless a strict rule runs.
#[derive(Default)]
pub struct Role {
    pub has_unit_file: bool,
    pub is_unit: bool,
    /// Whether a unit runs the module in this folder.
    pub is_source: bool,
    /// What is written into that module first.
    pub generation: Generation,
    /// Whether what any of its units writes may read its declarations.
    pub has_generated_readers: bool,
}

/// What one `terragrunt.hcl` means for other folders.
struct Survey {
    module: Option<PathBuf>,
    generation: Generation,
    included: Vec<PathBuf>,
}

impl Survey {
    fn add_to(self, by_module: &mut FxHashMap<PathBuf, Generation>) {
        if let Some(module) = self.module {
            // A module is checked once, as the first of its units completes it.
            let has_unknown_text = self.generation.has_unknown_text;
            let first = by_module.entry(module).or_insert(self.generation);
            first.has_unknown_text |= has_unknown_text;
        }
    }

    /// `None` if the file is unreadable, or only there for the units below to include.
    fn of(folder: &Path, workspace: Workspace) -> Option<Self> {
        let unit = Unit::open(folder, workspace).ok()?;
        (!is_included_below(&unit)).then(|| Self {
            module: unit.module_folder(),
            generation: unit.generation().clone(),
            included: unit.included_files().map(|it| it.name().into()).collect(),
        })
    }
}

impl Engine {
    /// Gives each job its [`Role`]. The jobs are those in and beneath `tops`.
    pub(super) fn survey_units(&mut self, jobs: &mut [Job], tops: Vec<PathBuf>) {
        self.tops = tops;
        let is_strict =
            |job: &Job| (job.profile.rules.iter()).any(|it| it.rule.preset == Preset::Strict);
        let candidates: Vec<_> = (0..jobs.len())
            .filter(|&at| jobs[at].module.folder.has_unit_file() && is_strict(&jobs[at]))
            .collect();
        let surveys = self.workers.map(&candidates, |&at| {
            Survey::of(&jobs[at].module.folder.path, self.workspace(&jobs[at]))
        });
        let included = surveys.iter().flatten().flat_map(|it| it.included.clone());
        let included: FxHashSet<_> = included.collect();

        let (mut by_module, mut with_readers) = (FxHashMap::default(), FxHashSet::default());
        for (at, survey) in candidates.into_iter().zip(surveys) {
            let job = &mut jobs[at];
            // Unless they are its whole module, the files beside a unit's are a part of one.
            job.role.generation = Generation::UNKNOWN;
            job.role.has_unit_file = true;
            let own_file = terraform::join(&job.module.folder.path, UNIT_FILE);
            let Some(survey) = survey.filter(|_| !included.contains(&own_file)) else {
                continue;
            };
            job.role.is_unit = true;
            with_readers.extend(survey.module.clone().filter(|_| has_readers(&survey.generation)));
            survey.add_to(&mut by_module);
        }
        for job in jobs {
            if let Some(generation) = by_module.remove(&job.module.folder.path) {
                (job.role.is_source, job.role.generation) = (true, generation);
                job.role.has_generated_readers = with_readers.contains(&job.module.folder.path);
            }
        }
    }

    /// The job's unit, if a rule wants it. The faults in its files go to `errors`.
    pub(super) fn unit(&self, job: &Job, errors: &mut Vec<Error>) -> Option<Unit<'_>> {
        let folder = &job.module.folder;
        if !job.role.has_unit_file || !job.profile.rules.iter().any(|it| it.rule.covers_units()) {
            return None;
        }
        let loaded = match job.role.is_unit {
            true => Unit::load(&folder.path, self.workspace(job)),
            false => Unit::open(&folder.path, self.workspace(job)),
        };
        let faults = loaded.as_ref().map_or_else(Clone::clone, Unit::errors);
        errors.extend(faults.iter().map(Error::from));
        loaded.ok().filter(|_| job.role.is_unit)
    }

    /// The module with what is generated into it, if there is any such thing.
    pub(super) fn complete(
        &self,
        job: &Job,
        module: &Module,
        generation: &Generation,
    ) -> Option<Configuration<'_>> {
        (!generation.is_empty() && !module.files().is_empty()).then(|| {
            let completed = Arc::new(generation.complete(module));
            Configuration::load(
                self.sources(job),
                completed,
                &job.profile.evaluation,
                &self.environment,
            )
        })
    }

    /// The same for a module that seems to lack something, and whose unit is not part of the run.
    pub(super) fn complete_from_outside(
        &self,
        job: &Job,
        module: &Module,
        found: &[rules::Finding],
    ) -> Option<Configuration<'_>> {
        let lacks = |finding: &rules::Finding| RULES_ON_DECLARATIONS.contains(&finding.rule.name);
        if job.role.is_source || job.role.has_unit_file || !found.iter().any(lacks) {
            return None;
        }
        let checkout = self.checkout();
        let generated = checkout.generated.get_or_init(|| {
            let mut by_module = FxHashMap::default();
            let surveys =
                checkout.units.iter().filter_map(|it| Survey::of(it, self.workspace(job)));
            surveys.for_each(|survey| survey.add_to(&mut by_module));
            by_module
        });
        self.complete(job, module, generated.get(&job.module.folder.path)?)
    }

    /// Takes the fixes that delete an unused declaration from a module that is not whole.
    pub(super) fn spare_what_generated_code_reads(&self, job: &Job, findings: &mut [Box<Finding>]) {
        let deletes =
            |finding: &Finding| finding.fix.as_ref().is_some_and(|it| it.is_module_specific);
        if findings.iter().any(|it| deletes(it)) && self.may_generate_readers(job) {
            for finding in findings.iter_mut().filter(|finding| deletes(finding)) {
                finding.fix = None;
            }
        }
    }

    fn may_generate_readers(&self, job: &Job) -> bool {
        let folder = &job.module.folder;
        // Stacks do not matter here, so a run without strict rules is spared the search for them.
        let templates = Templates::default();
        let workspace = Workspace {
            sources: self.sources(job),
            base: self.start.path(),
            templates: &templates,
        };
        let in_own_unit = || match Unit::open(&folder.path, workspace) {
            Ok(unit) => {
                unit.module_folder().as_ref() != Some(&folder.path)
                    || has_readers(unit.generation())
            }
            Err(_) => true,
        };
        job.role.has_generated_readers
            || has_readers(&job.role.generation)
            || (folder.has_unit_file() && in_own_unit())
    }

    fn workspace(&self, job: &Job) -> Workspace<'_> {
        Workspace {
            sources: self.sources(job),
            base: self.start.path(),
            templates: &self.checkout().templates,
        }
    }

    fn checkout(&self) -> &Checkout {
        let tops = self.tops.iter().map(|top| self.start.absolute(top));
        self.checkout.get_or_init(|| Checkout::around(tops))
    }
}

fn has_readers(generation: &Generation) -> bool {
    let reads = |text: &str| ["var.", "local.", "data."].iter().any(|it| text.contains(it));
    generation.has_unknown_text || generation.files.iter().any(|file| reads(&file.text))
}

/// The units below need not be part of the run.
fn is_included_below(unit: &Unit) -> bool {
    let top = unit.folder();
    let mut pending = vec![top.clone()];
    while let Some(path) = pending.pop() {
        let Ok(folder) = Folder::read(&path) else {
            continue;
        };
        if path != top && folder.has_unit_file() && unit.is_included_by(&path) {
            return true;
        }
        let visible =
            (folder.subfolders.iter()).filter(|it| !it.as_encoded_bytes().starts_with(b"."));
        pending.extend(visible.map(|name| terraform::join(&path, name)));
    }
    false
}
