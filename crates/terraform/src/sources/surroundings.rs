//! What the rest of its repository does with a module.

use std::path::Path;
use std::sync::Arc;

use files::RelativePath;

use crate::module::{Block, Module};

/// The first question about a repository searches it, so ask only when the answer matters.
pub trait Surroundings {
    /// The folders of the modules with a [local call](Module::local_calls) of the one in `folder`.
    fn callers(&self, folder: &Path) -> Arc<[RelativePath]>;

    /// Those calls in one of the callers.
    fn calls<'m>(&self, caller: &'m Module, folder: &Path) -> Vec<&'m Block<'m>>;

    /// `module` as each tool that runs it, such as a Terragrunt unit, hands it to Terraform.
    fn completions(&self, module: &Module) -> Vec<Module>;
}

/// A module that stands alone.
impl Surroundings for () {
    fn callers(&self, _: &Path) -> Arc<[RelativePath]> {
        Arc::default()
    }

    fn calls<'m>(&self, _: &'m Module, _: &Path) -> Vec<&'m Block<'m>> {
        Vec::new()
    }

    fn completions(&self, _: &Module) -> Vec<Module> {
        Vec::new()
    }
}
