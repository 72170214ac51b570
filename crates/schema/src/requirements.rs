//! Which provider a name means, and which of its versions a module allows.

use std::collections::BTreeMap;
use std::path::Path;

use files::join;
use hcl::{Attribute, Expr, ExprKind, File};
use terraform::version::{Constraint, Constraints, Operator, Version};
use terraform::{Kind, LOCK_FILE, Module, Sources};

use crate::provider::{BUILT_IN_ADDRESS, normal_address};

const BUILT_IN_NAME: &str = "terraform";

/// The address of the provider that `module` calls `name`, unless its entry cannot be read.
pub fn address(module: &Module, name: &str) -> Option<String> {
    if may_have_lost_requirements(module) {
        return None;
    }
    let entry = module.settings().required_provider(name);
    match entry.and_then(|entry| field(entry, "source")) {
        Some(source) => source.as_str().map(normal_address),
        None if name == BUILT_IN_NAME => Some(BUILT_IN_ADDRESS.into()),
        None => Some(normal_address(name)),
    }
}

/// A block that did not parse may be the one that names another source or version.
fn may_have_lost_requirements(module: &Module) -> bool {
    let mut files = module.files().iter();
    files.any(|file| !file.errors().is_empty() && file.text().contains("required_providers"))
        && module.settings().required_providers.is_empty()
}

fn field<'a>(entry: Attribute<'a>, name: &str) -> Option<Expr<'a>> {
    match entry.value().kind() {
        ExprKind::Object(items) => items.get(name),
        _ => (name == "version").then(|| entry.value()),
    }
}

/// What some modules ask of their providers' versions.
#[derive(Clone, Default)]
pub(crate) struct Requirements {
    /// The constraints as written, by address. `None` stands for one that is no string.
    written: BTreeMap<String, Vec<Option<Box<str>>>>,
    /// Whether a syntax error hides some.
    is_incomplete: bool,
    locked: BTreeMap<String, Version>,
}

impl Requirements {
    /// Those in the module's `required_providers` and `provider` blocks.
    pub(crate) fn of(module: &Module) -> Self {
        let mut all = Self { is_incomplete: may_have_lost_requirements(module), ..Self::default() };
        let entries = module.settings().required_providers.iter();
        let entries = entries.map(|entry| (entry.name(), field(*entry, "version")));
        let blocks = module.blocks(Kind::Provider).iter();
        let blocks = blocks.map(|it| (it.name(), it.attribute("version").map(Attribute::value)));
        for (name, version) in entries.chain(blocks) {
            if let Some(version) = version
                && let Some(address) = address(module, name)
            {
                all.written.entry(address).or_default().push(version.as_str().map(Box::from));
            }
        }
        all
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.is_incomplete |= other.is_incomplete;
        for (address, constraints) in &other.written {
            let own = self.written.entry(address.clone()).or_default();
            for constraint in constraints {
                if !own.contains(constraint) {
                    own.push(constraint.clone());
                }
            }
        }
    }

    /// Takes the versions of the lock file in `folder`, and says whether there is one.
    pub(crate) fn lock(&mut self, folder: &Path, sources: &Sources) -> bool {
        let Ok(bytes) = sources.bytes(&join(folder, LOCK_FILE)) else {
            return false;
        };
        let file = File::parse_bytes(LOCK_FILE, bytes);
        for entry in file.body().blocks_named("provider") {
            let version = entry.body().attribute("version").and_then(|it| it.value().as_str());
            if let (Some(source), Some(version)) =
                (entry.label(0), version.and_then(Version::parse))
            {
                self.locked.entry(normal_address(source)).or_insert(version);
            }
        }
        true
    }

    /// What the provider's version must meet, unless that cannot be read. A locked version that the
    /// constraints no longer allow does not count, since Terraform refuses to run with it.
    pub(crate) fn constraints(&self, address: &str) -> Option<Constraints> {
        let written = self.written_constraints(address);
        match self.locked.get(address) {
            Some(locked) if written.as_ref().is_none_or(|it| it.allows(locked)) => {
                let exact = Constraint { operator: Operator::Equal, version: locked.clone() };
                Some(Constraints(vec![exact]))
            }
            _ => written,
        }
    }

    fn written_constraints(&self, address: &str) -> Option<Constraints> {
        if self.is_incomplete {
            return None;
        }
        let mut all = Constraints::default();
        for text in self.written.get(address).into_iter().flatten() {
            let text = text.as_ref()?;
            if !text.trim().is_empty() {
                all.0.extend(Constraints::parse(text)?.0);
            }
        }
        // For a provider, unlike a module or Terraform itself, `~> 5` means `~> 5.0`.
        for Constraint { operator, version } in &mut all.0 {
            if *operator == Operator::Pessimistic && version.numbers.len() == 1 {
                version.numbers.push(0);
            }
        }
        Some(all)
    }
}
