//! Lints modules: finds them, gives each its config, and checks them in parallel.
//!
//! [`Engine::plan`] does all that modules share, on one thread. [`Engine::lint`] then needs only a
//! shared reference, and each module's result depends on nothing but its [`Job`].

mod annotations;
mod catalogue;
mod check;
mod checkout;
mod discover;
mod filter;
mod findings;
mod git_ignore;
mod ignores;
mod plan;
mod profile;
mod rule_names;
mod schemas;
mod secrets;
mod spanning;
mod units;
mod workers;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use cloud::Cloud;
use terraform::eval::Environment;
use terraform::{Dialect, Module, Sources};

use crate::config::{Flags, Lookup};
use crate::paths::Start;
use crate::plugin::{CloudPolicy, Host};
use crate::report::{Error, Report};
pub use annotations::{FILE_MARKER, LINE_MARKER};
pub use catalogue::ListedRule;
use checkout::Checkout;
pub use discover::{Folder, Targets};
use filter::Filter;
pub use plan::{Assignment, Job, Plan};
pub use profile::Profile;
use profile::Profiles;
use schemas::Providers;
pub use spanning::Summary;
pub use workers::STACK_SIZE;
use workers::Workers;

#[derive(Clone, Default)]
pub struct Options {
    /// The folder to work in; empty for the one where rlint started.
    pub folder: PathBuf,
    /// `--config`.
    pub config: Option<PathBuf>,
    pub flags: Flags,
    pub filter: Vec<String>,
    pub max_workers: Option<NonZeroUsize>,
    /// Libraries that stand for the plugins of their names.
    pub native_plugins: Vec<PathBuf>,
}

pub struct Engine {
    /// Whether findings keep their source lines, which only the report for people shows.
    pub keeps_excerpts: bool,
    start: Start,
    /// The working folder, as reports name it.
    folder: PathBuf,
    environment: Environment,
    filter: Filter,
    workers: Workers,
    lookup: Lookup,
    profiles: Profiles,
    cloud: Arc<Cloud>,
    /// The paths that the run was given.
    tops: Vec<PathBuf>,
    /// Searched only once Terragrunt may matter.
    checkout: OnceLock<Checkout>,
    terraform_sources: Sources,
    opentofu_sources: Sources,
}

impl Engine {
    pub fn new(mut options: Options) -> Result<Self, Error> {
        let start = Start::current().map_err(|error| Error::io("read", Path::new("."), &error))?;
        let folder = start.relative(&options.folder);
        if folder != Path::new(".") {
            // The last `.` makes this fail for a file.
            let metadata = folder.join(".").metadata();
            metadata.map_err(|error| Error::io("work in", &options.folder, &error))?;
        }
        let cloud = Arc::<Cloud>::default();
        let mut host = Host::default();
        host.cloud_policy = (!options.flags.no_deep_check).then(|| CloudPolicy {
            cloud: cloud.clone(),
            allowed: options.flags.allow_cloud.clone(),
        });
        for library in &options.native_plugins {
            let plugin = host.load_native(&start.absolute(&folder.join(library)))?;
            options.flags.enable_plugins.push(plugin.name().into());
        }
        let providers = Providers::read(&options.flags.provider_schemas, &start.absolute(&folder))?;
        Ok(Self {
            keeps_excerpts: false,
            environment: Environment::new(start.path(), std::env::vars_os()),
            filter: Filter::new(&options.filter)?,
            workers: Workers::new(options.max_workers),
            lookup: Lookup::new(start.clone(), &folder, options.config),
            profiles: Profiles::new(options.flags, host, providers),
            terraform_sources: Sources::new("", Dialect::Terraform),
            opentofu_sources: Sources::new("", Dialect::OpenTofu),
            cloud,
            tops: Vec::new(),
            checkout: OnceLock::new(),
            start,
            folder,
        })
    }

    /// Forgets every file that was read or set, but keeps the loaded plugins.
    pub fn reload(&mut self) {
        self.lookup.forget();
        self.profiles.forget();
        self.checkout.take();
        self.terraform_sources = Sources::new("", Dialect::Terraform);
        self.opentofu_sources = Sources::new("", Dialect::OpenTofu);
    }

    /// Reads `text` in place of the file that reports call `path`, as for an editor's buffer.
    pub fn set_text(&mut self, path: &Path, text: &str) {
        self.terraform_sources.set_text(path, text);
        self.opentofu_sources.set_text(path, text);
    }

    /// One report for each job, in the same order. A whole run ends with [`Engine::conclude`].
    pub fn lint(&self, jobs: &[Job]) -> Vec<Report> {
        self.workers.map(jobs, |job| self.check(job, |_, report| report))
    }

    /// The same for a run that only reports. What the report has no need of is freed as each module
    /// is done, since it adds up over a large repository: the edits of fixes, and the job's lists.
    pub fn lint_once(&self, jobs: &mut [Job]) -> Vec<Report> {
        self.workers.map(jobs, |job| {
            let mut report = self.check(job, |_, report| report);
            for fix in report.findings.iter_mut().filter_map(|finding| finding.fix.as_mut()) {
                fix.edits = Vec::new();
            }
            report.findings.shrink_to_fit();
            // The run's own sort, on one thread, then has little left to do.
            report.sort();
            job.module.release();
            report
        })
    }

    /// As [`Engine::lint`], but hands each report to `then` with the module as it was read.
    pub fn lint_then<T: Send>(
        &self,
        jobs: &[&Job],
        then: impl Fn(&Job, &Module, Report) -> T + Sync,
    ) -> Vec<T> {
        self.workers.map(jobs, |job| self.check(job, |module, report| then(job, module, report)))
    }

    pub(crate) fn start(&self) -> &Start {
        &self.start
    }

    /// What `deep_check` could not ask so far. It is the run's, since modules share their requests.
    pub fn cloud_report(&self) -> Report {
        let cloud::Problems { errors, notes } = self.cloud.problems();
        Report { errors: errors.into_iter().map(Error::new).collect(), notes, ..Report::default() }
    }

    fn sources(&self, job: &Job) -> &Sources {
        let in_project = job.module.project.as_ref().is_some_and(|project| project.opentofu);
        match self.profiles.flags.opentofu || in_project {
            true => &self.opentofu_sources,
            false => &self.terraform_sources,
        }
    }
}
