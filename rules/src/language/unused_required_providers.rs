use std::collections::BTreeMap;

use hcl::Attribute;
use rustc_hash::FxHashSet;
use terraform::semantic::provider_uses;

use crate::prelude::*;

rule! {
    /// Finds entries of `required_providers` that nothing uses.
    ///
    /// `terraform init` still downloads them. A provider that a called module uses counts as
    /// used, since the entry constrains its version. A remote module counts only if its call is
    /// followed.
    ///
    /// ```hcl,bad
    /// terraform {
    ///   required_providers {
    ///     random = { source = "hashicorp/random" }
    ///   }
    /// }
    /// ```
    ///
    /// ```hcl,good
    /// terraform {
    ///   required_providers {
    ///     random = { source = "hashicorp/random" }
    ///   }
    /// }
    ///
    /// resource "random_id" "suffix" {}
    /// ```
    name: "terraform_unused_required_providers",
    severity: Warning,
    preset: All,
    needs: { finds_omissions: true, quotes_only_names: true },
}

fn check(ctx: &mut Context) {
    let module = ctx.module;
    let (uses, settings) = (ctx.provider_uses(), module.settings());
    let mut unused: BTreeMap<_, _> =
        settings.required_providers.iter().map(|entry| (entry.name(), *entry)).collect();
    unused.retain(|name, _| !uses.contains_key(name));
    for provider in module.blocks(Kind::Action).iter().filter_map(Block::provider) {
        unused.remove(provider.name);
    }
    unused.retain(|name, entry| {
        !ctx.subject.shared_uses(entry.file()).is_some_and(|uses| uses.has_provider(name))
    });

    if unused.is_empty() {
        return;
    }
    let Some(inherited) = sources_used_beneath(ctx) else {
        return;
    };
    unused.retain(|name, entry| !inherited.contains(&source(name, Some(*entry))));
    for entry in unused.into_values() {
        ctx.report(
            entry.location(),
            format!("provider `{}` is required but never used; delete its entry", entry.name()),
        );
    }
}

/// The providers that the called modules use: the local ones, and the installed ones whose calls
/// are followed. None if one of them cannot be read in full.
fn sources_used_beneath(ctx: &Context) -> Option<FxHashSet<String>> {
    let (mut used, mut seen) = (FxHashSet::default(), FxHashSet::default());
    let followed = ctx.evaluator.configuration().called_modules().into_iter();
    let mut pending: Vec<_> = followed.map(|module| module.folder().to_owned()).collect();
    pending.extend(ctx.module.local_calls().map(|(_, folder)| folder));
    while let Some(folder) = pending.pop() {
        if !seen.insert(folder.clone()) {
            continue;
        }
        let child = ctx.subject.sources.module(&folder).ok();
        let child = child.filter(|child| !child.is_broken())?;
        let names = provider_uses(&child).into_keys();
        used.extend(names.map(|name| source(name, child.settings().required_provider(name))));
        pending.extend(child.local_calls().map(|(_, folder)| folder));
    }
    Some(used)
}

/// A provider's `namespace/type`. Modules share providers by that, whatever they call them.
fn source(name: &str, entry: Option<Attribute>) -> String {
    let written = entry.and_then(|entry| match entry.value().kind() {
        ExprKind::Object(items) => items.get("source")?.as_str(),
        _ => None,
    });
    let mut parts = written.unwrap_or(name).rsplit('/');
    let (kind, namespace) = (parts.next().unwrap_or(name), parts.next().unwrap_or("hashicorp"));
    format!("{namespace}/{kind}").to_lowercase()
}

#[test]
fn called_modules_use_providers_by_source() {
    check_rule(
        &RULE,
        r#"
terraform {
  required_providers {
    own    = {}
    amazon = { source = "hashicorp/aws" }
    tls    = { source = "fork/tls" }
#   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ provider `tls` is required but never used; delete its entry
  }
}
data "other_thing" "a" { provider = own }
module "a" { source = "./a" }
# file: a/main.tf
module "b" { source = "../b" }
# file: b/main.tf
# broken
module "cycle" { source = "../a" }
resource "aws_vpc" "a" {}
resource "tls_private_key" "a" {}"#,
    );
}

#[test]
fn a_source_with_backslashes_is_local() {
    check_rule(
        &RULE,
        r#"
terraform {
  required_providers {
    aws = {}
    tls = {}
#   ^^^^^^^^ provider `tls` is required but never used
  }
}
module "a" { source = ".\\a" }
# file: a/main.tf
resource "aws_vpc" "a" {}"#,
    );
}
