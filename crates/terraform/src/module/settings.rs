//! What a module's `terraform` blocks say together.

use hcl::{Attribute, Block};

#[derive(Default)]
pub struct Settings<'a> {
    /// The `terraform` blocks as written, those of override files last.
    pub blocks: Vec<Block<'a>>,
    /// All of them apply at once.
    pub required_versions: Vec<Attribute<'a>>,
    /// The entries of `required_providers`.
    pub required_providers: Vec<Attribute<'a>>,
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
                    if is_override {
                        self.required_providers
                            .retain(|entry| nested.body().attribute(entry.name()).is_none());
                    }
                    self.required_providers.extend(nested.body().attributes());
                }
                _ => {}
            }
        }
    }

    pub fn required_provider(&self, name: &str) -> Option<Attribute<'a>> {
        self.required_providers
            .iter()
            .rfind(|entry| entry.name() == name)
            .copied()
    }
}
