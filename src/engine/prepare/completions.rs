//! The forms that its Terragrunt units give one module.

use rustc_hash::FxHashSet;
use terraform::{Address, Kind, Module};
use terragrunt::Generation;

/// The module as each generation completes it, but only once for those that differ in nothing but
/// values, as the keys of backends do. Otherwise each unit would cost a check of the whole module.
pub(super) fn distinct(module: &Module, generations: &[Generation]) -> Vec<Module> {
    let mut seen = FxHashSet::default();
    let bare = module.emptied();
    let is_new = |generation: &&Generation| {
        let generated = generation.complete(&bare);
        let blocks =
            Kind::ALL.iter().flat_map(|&kind| generated.blocks(kind)).filter_map(Address::of);
        let locals = generated.written_locals().map(|local| Address::Local(local.name()));
        let declared: Vec<_> = blocks.chain(locals).map(Address::into_owned).collect();
        let required = generated.settings().required_providers.iter();
        let required: Vec<_> = required.map(|it| it.file().text()[it.span()].to_owned()).collect();
        let names: Vec<_> =
            generation.files.iter().map(|it| (it.name.clone(), it.replaces)).collect();
        seen.insert((declared, required, names, generation.left_out.clone(), generated.is_broken()))
    };
    generations.iter().filter(is_new).map(|generation| generation.complete(module)).collect()
}
