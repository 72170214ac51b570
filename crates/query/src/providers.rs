//! Finds the provider configuration that a resource uses.

use terraform::eval::Evaluator;
use terraform::{Block, ProviderRef};

pub enum ProviderBlock<'a> {
    /// The block, and where its arguments have their values.
    Written(&'a Block<'a>, Evaluator<'a>),
    /// Terraform's empty default, with the root module's name for the provider.
    Implied(String),
    Unknown,
}

impl<'a> ProviderBlock<'a> {
    /// What `module` calls `address`, such as `aws` or `aws.west`.
    pub fn find(module: &Evaluator<'a>, address: &str) -> Self {
        let wanted = ProviderRef::from_text(address);
        match module.provider(wanted) {
            Some((block, scope)) => Self::Written(block, scope.unexpanded(block)),
            None => implied_name(module, wanted).map_or(Self::Unknown, Self::Implied),
        }
    }
}

/// What the root calls a configuration that has no block, if it is Terraform's empty default. An
/// alias is not, and the block may be in a file that did not load.
fn implied_name(module: &Evaluator, wanted: ProviderRef) -> Option<String> {
    if wanted.name.is_empty() || wanted.alias.is_some() || module.module().is_broken() {
        return None;
    }
    match module.caller() {
        Some((caller, call)) => implied_name(caller, call.provider_for(wanted)),
        None => Some(wanted.name.to_owned()),
    }
}
