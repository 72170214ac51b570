//! Finds the provider configuration that a resource uses.

use terraform::eval::Evaluator;
use terraform::{Block, ProviderRef};

pub enum ProviderBlock<'a> {
    /// The block, and where its arguments have their values.
    Written(&'a Block<'a>, Evaluator<'a>),
    /// Terraform's empty default.
    Implied,
    Unknown,
}

impl<'a> ProviderBlock<'a> {
    /// What `module` calls `address`, such as `aws` or `aws.west`.
    pub fn find(module: &Evaluator<'a>, address: &str) -> Self {
        let (name, alias) = match address.split_once('.') {
            Some((name, alias)) => (name, Some(alias)),
            None => (address, None),
        };
        let wanted = ProviderRef { name, alias };
        match module.provider(wanted) {
            Some((block, scope)) => Self::Written(block, scope.unexpanded(block)),
            None if is_implied(module, wanted) => Self::Implied,
            None => Self::Unknown,
        }
    }
}

/// Whether a configuration that has no block is Terraform's empty default. An alias is not, and
/// the block may be in a file that did not load.
fn is_implied(module: &Evaluator, wanted: ProviderRef) -> bool {
    if wanted.name.is_empty() || wanted.alias.is_some() || module.module().is_broken() {
        return false;
    }
    module.caller().is_none_or(|(caller, call)| {
        let passed = call.passed_providers().find(|(name, _)| *name == wanted);
        is_implied(caller, passed.map_or(wanted, |(_, passed)| passed))
    })
}
