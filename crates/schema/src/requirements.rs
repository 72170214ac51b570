//! Which provider a name means, and which of its versions a module allows.

use std::sync::Arc;

use files::join;
use hcl::{Attribute, Expr, ExprKind, File};
use rustc_hash::FxHashSet;
use terraform::version::{Constraints, Version};
use terraform::{Kind, Module, Sources};

use crate::provider::{Provider, normal_address};

const LOCK_FILE: &str = ".terraform.lock.hcl";

/// The address of the provider that `module` calls `name`, unless its entry cannot be read.
pub fn address(module: &Module, name: &str) -> Option<String> {
    let entry = module.settings().required_provider(name);
    match entry.and_then(|entry| field(entry, "source")) {
        Some(source) => source.as_str().map(normal_address),
        None => Some(normal_address(name)),
    }
}

fn field<'a>(entry: Attribute<'a>, name: &str) -> Option<Expr<'a>> {
    match entry.value().kind() {
        ExprKind::Object(items) => items.get(name),
        _ => (name == "version").then(|| entry.value()),
    }
}

/// Whether the version that `root` gets may be of the schema's major version, and no later than it.
pub(crate) fn allows(root: &Module, provider: &Provider, sources: &Sources) -> bool {
    let Some(version) = &provider.version else {
        return true;
    };
    let constraints = match locked(root, provider, sources) {
        Some(locked) => Constraints::parse(&locked),
        None => constraints(root, provider, sources),
    };
    constraints.is_some_and(|constraints| allow_up_to(&constraints, version))
}

/// Those of `root` and the local modules beneath it, for which Terraform picks one version. `None`
/// if one of them cannot be read.
fn constraints(root: &Module, provider: &Provider, sources: &Sources) -> Option<Constraints> {
    let mut all = Constraints::default();
    for module in modules_beneath(root, sources).iter().map(Arc::as_ref).chain([root]) {
        let entries = module.settings().required_providers.iter();
        let entries = entries.map(|entry| (entry.name(), field(*entry, "version")));
        let blocks = module.blocks(Kind::Provider).iter();
        let blocks = blocks.map(|it| (it.name(), it.attribute("version").map(Attribute::value)));
        for (name, version) in entries.chain(blocks) {
            if let Some(version) = version
                && address(module, name).as_ref() == Some(&provider.address)
            {
                all.0.extend(Constraints::parse(version.as_str()?)?.0);
            }
        }
    }
    Some(all)
}

fn modules_beneath(root: &Module, sources: &Sources) -> Vec<Arc<Module>> {
    let mut seen = FxHashSet::from_iter([root.folder().to_owned()]);
    let mut waiting: Vec<_> = root.local_calls().map(|(_, folder)| folder).collect();
    let mut called = Vec::new();
    while let Some(folder) = waiting.pop() {
        if seen.insert(folder.clone())
            && let Ok(module) = sources.module(&folder)
        {
            waiting.extend(module.local_calls().map(|(_, folder)| folder));
            called.push(module);
        }
    }
    called
}

/// The provider's version in the module's lock file.
pub(crate) fn locked(module: &Module, provider: &Provider, sources: &Sources) -> Option<String> {
    module.other_names().iter().find(|name| *name == LOCK_FILE)?;
    let bytes = sources.bytes(&join(module.folder(), LOCK_FILE)).ok()?;
    let file = File::parse_bytes(LOCK_FILE, bytes);
    let mut entries = file.body().blocks_named("provider");
    let entry =
        entries.find(|it| it.label(0).map(normal_address).as_ref() == Some(&provider.address))?;
    Some(entry.body().attribute("version")?.value().as_str()?.into())
}

/// Whether the constraints allow a release from the start of `last`'s major version up to `last`.
fn allow_up_to(constraints: &Constraints, last: &Version) -> bool {
    let first = Version::new(&last.numbers[..1]);
    // The lowest release that they allow is the first, one that they name, or the one after that.
    let named = constraints.0.iter().flat_map(|constraint| {
        let number = |at| constraint.version.numbers.get(at).copied().unwrap_or(0);
        [0, 1].map(|step| Version::new([number(0), number(1), number(2).saturating_add(step)]))
    });
    let mut candidates = named.chain([first.clone()]);
    candidates.any(|version| {
        (&first.numbers..=&last.numbers).contains(&&version.numbers) && constraints.allows(&version)
    })
}

#[test]
fn a_schema_speaks_for_its_major_version_up_to_its_release() {
    let schema = Version::new([6, 46, 0]);
    for (constraints, expected) in [
        (">= 3.0", true),
        ("~> 6.0", true),
        ("~> 6.2.1", true),
        ("6.46.0", true),
        ("> 6.45", true),
        ("> 6.3, < 6.4", true),
        ("!= 6.0.0", true),
        (">= 5.0, <= 6", true),
        ("> 6.46.0", false),
        ("6.46.1", false),
        ("~> 5.100", false),
        ("< 6.0", false),
        (">= 7", false),
        (">= 6.10, < 6.5", false),
    ] {
        let parsed = Constraints::parse(constraints).unwrap();
        assert_eq!(allow_up_to(&parsed, &schema), expected, "{constraints}");
    }
}
