//! What a module's `terraform` blocks say together.

use hcl::{Attribute, Block};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Settings<'a> {
    /// The `terraform` blocks as written, those of override files last.
    pub blocks: Vec<Block<'a>>,
    /// All of them apply at once.
    pub required_versions: Vec<Attribute<'a>>,
    /// What `language` blocks say of the releases of OpenTofu.
    pub opentofu_versions: Vec<Attribute<'a>>,
    /// The entries of `required_providers`.
    pub required_providers: Vec<Attribute<'a>>,
    /// Where the last entry of each name is.
    provider_index: FxHashMap<&'a str, usize>,
    /// The `backend` or `cloud` block.
    pub backend: Option<Block<'a>>,
}

impl<'a> Settings<'a> {
    pub(super) fn add(&mut self, block: Block<'a>, is_override: bool) {
        self.blocks.push(block);
        if let Some(version) = block.body().attribute("required_version") {
            if is_override {
                self.required_versions.clear();
            }
            self.required_versions.push(version);
        }
        for nested in block.body().blocks() {
            match nested.kind() {
                "backend" | "cloud" => self.backend = Some(nested),
                "required_providers" => {
                    for entry in nested.body().attributes() {
                        self.require_provider(entry, is_override);
                    }
                }
                _ => {}
            }
        }
    }

    pub(super) fn add_language(&mut self, block: Block<'a>) {
        let compatible = block.body().blocks_named("compatible_with");
        self.opentofu_versions.extend(compatible.filter_map(|it| it.body().attribute("opentofu")));
    }

    fn require_provider(&mut self, entry: Attribute<'a>, is_override: bool) {
        match self.provider_index.get(entry.name()) {
            Some(&at) if is_override => self.required_providers[at] = entry,
            _ => {
                self.provider_index.insert(entry.name(), self.required_providers.len());
                self.required_providers.push(entry);
            }
        }
    }

    pub fn required_provider(&self, name: &str) -> Option<Attribute<'a>> {
        let at = self.provider_index.get(name)?;
        Some(self.required_providers[*at])
    }
}
