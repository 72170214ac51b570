//! Which providers a module uses.

use std::collections::BTreeMap;

use hcl::{ExprKind, Location};

use crate::module::{Kind, Module, is_override};

/// Each provider's local name, with the use that tflint points at: the last function call if there
/// is one, else the last block.
pub type ProviderUses<'a> = BTreeMap<&'a str, Location<'a>>;

pub fn provider_uses(module: &Module) -> ProviderUses<'_> {
    let resources =
        [Kind::Resource, Kind::Ephemeral].into_iter().flat_map(|kind| module.blocks(kind));
    let resources = resources.chain(module.data_sources());
    let resources = resources.filter_map(|block| Some((block.provider()?.name, block.header())));
    let configurations = module
        .blocks(Kind::Provider)
        .iter()
        // tflint drops an override that has no original.
        .filter(|block| !is_override(block.header().file.name()))
        .map(|block| (block.name(), block.header()));
    let calls = module.blocks(Kind::Module).iter();
    let passed =
        calls.flat_map(|call| call.passed_providers().map(|(_, ours)| (ours.name, call.header())));

    let expressions = module.files().iter().flat_map(|file| file.expressions());
    let functions = expressions.filter_map(|expr| {
        let ExprKind::Call(call) = expr.kind() else {
            return None;
        };
        let (provider, _) = call.name.strip_prefix("provider::")?.split_once("::")?;
        Some((provider, expr.location()))
    });

    let mut uses = last_of_each(resources.chain(configurations).chain(passed));
    uses.extend(last_of_each(functions));
    uses
}

fn last_of_each<'a>(all: impl Iterator<Item = (&'a str, Location<'a>)>) -> ProviderUses<'a> {
    let order = |at: Location<'a>| (at.file.name(), at.span.start);
    let mut uses = ProviderUses::new();
    all.for_each(|(name, at)| {
        let last = uses.entry(name).or_insert(at);
        *last = std::cmp::max_by_key(*last, at, |&at| order(at));
    });
    uses
}
