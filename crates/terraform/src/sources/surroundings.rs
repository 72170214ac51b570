//! What the rest of its repository does with a module.

use std::path::Path;
use std::sync::Arc;

use files::RelativePath;

use crate::module::{Block, Module};

/// The first question about a repository searches it, so ask only when the answer matters.
pub trait Surroundings {
    /// The folders of the modules with a [local call](Module::local_calls) of the one in `folder`.
    fn callers(&self, folder: &Path) -> Arc<[RelativePath]>;

    /// The folders of all the modules that a search from `folder` finds.
    fn modules(&self, folder: &Path) -> Vec<RelativePath>;

    /// The calls of the module in `folder` in one of its callers.
    fn calls<'m>(&self, caller: &'m Module, folder: &Path) -> Vec<&'m Block<'m>>;

    /// `module` as each tool that runs it, such as a Terragrunt unit, hands it to Terraform.
    fn completions(&self, module: &Module) -> Vec<Module>;

    /// The folders of the units that run the module in `folder`.
    fn units(&self, folder: &Path) -> Vec<RelativePath>;

    /// `module` as one of those hands it to Terraform, if the unit adds to it.
    fn completion(&self, unit: &Path, module: &Module) -> Option<Module>;
}

/// A module that stands alone.
impl Surroundings for () {
    fn callers(&self, _: &Path) -> Arc<[RelativePath]> {
        Arc::default()
    }

    fn modules(&self, _: &Path) -> Vec<RelativePath> {
        Vec::new()
    }

    fn calls<'m>(&self, _: &'m Module, _: &Path) -> Vec<&'m Block<'m>> {
        Vec::new()
    }

    fn completions(&self, _: &Module) -> Vec<Module> {
        Vec::new()
    }

    fn units(&self, _: &Path) -> Vec<RelativePath> {
        Vec::new()
    }

    fn completion(&self, _: &Path, _: &Module) -> Option<Module> {
        None
    }
}
