//! Files that several modules share through links.

use std::sync::Arc;

use hcl::File;
use rustc_hash::FxHashSet;
use terraform::semantic::{AddressOf, Uses, provider_uses};
use terraform::{Address, Kind, Module};

pub trait LinkedFiles {
    /// What the modules that have `file` use, if a link shares it.
    fn uses(&self, file: &File) -> Option<Arc<SharedUses>>;
}

/// What any of the modules that share one file use of its declarations.
#[derive(Default)]
pub struct SharedUses {
    addresses: FxHashSet<AddressOf<Box<str>>>,
    providers: FxHashSet<Box<str>>,
    /// Whether a module that did not load may use anything.
    is_open: bool,
}

impl SharedUses {
    /// Takes in one of the modules that share the file.
    pub fn add_module(&mut self, module: &Module) {
        let uses = Uses::of(module.files().iter().map(|file| &**file));
        let aliases = module.blocks(Kind::Provider).iter().filter_map(Address::of);
        let used = uses.iter().chain(aliases.filter(|&alias| uses.contains(alias)));
        self.addresses.extend(used.map(Address::into_owned));
        self.is_open |= module.is_broken();
    }

    /// Takes in one of those, or a module that inherits its providers.
    pub fn add_providers(&mut self, module: &Module) {
        self.providers.extend(provider_uses(module).into_keys().map(Box::from));
    }

    pub fn has(&self, address: Address) -> bool {
        self.is_open || self.addresses.contains(&address.into_owned())
    }

    /// Whether the provider of this local name is used.
    pub fn has_provider(&self, name: &str) -> bool {
        self.is_open || self.providers.contains(name)
    }
}
