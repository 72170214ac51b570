//! What one module's check covered, for statistics and for updating a baseline.

use std::path::Path;
use std::sync::Arc;

use terraform::Kind;
use terraform::eval::Configuration;

use crate::engine::filter::{Filter, RealNames};
use crate::engine::prepare::Prepared;
use crate::engine::settings::Job;

#[derive(Default)]
pub(crate) struct Inventory {
    /// The files of the module and of its unit that may have findings.
    pub code: Vec<Arc<str>>,
    /// Its files of values, its settings files, and the real names of its links.
    pub others: Vec<Arc<str>>,
    /// Resource, data and ephemeral blocks.
    pub resources: usize,
}

impl Inventory {
    pub(super) fn of(prepared: &Prepared, job: &Job, filter: &Filter, real: &RealNames) -> Self {
        let is_reported = |name: &Arc<str>| filter.reports_on(Path::new(&**name));
        let code = prepared.own_files().map(hcl::File::shared_name).filter(is_reported).collect();
        let values = prepared
            .configurations()
            .flat_map(Configuration::var_files)
            .map(|file| file.shared_name());
        let project = job.module.project.as_ref().map(|project| &project.path);
        let settings = job.module.config.path.iter().chain(project);
        let others = (values.filter(is_reported))
            .chain(settings.map(|path| files::path_text(path).into()))
            .chain(real.all().cloned());
        let module = &prepared.module;
        let resources = module.blocks(Kind::Resource).len()
            + module.blocks(Kind::Ephemeral).len()
            + module.data_sources().count();
        Self { code, others: others.collect(), resources }
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &Arc<str>> {
        self.code.iter().chain(&self.others)
    }
}
