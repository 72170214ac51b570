use std::collections::BTreeMap;
use std::path::PathBuf;

use hcl::Attribute;
use rustc_hash::FxHashSet;
use terraform::Module;

use crate::prelude::*;
use crate::support::providers;

rule! {
    /// Finds entries of `required_providers` that nothing uses.
    ///
    /// `terraform init` still downloads them. A provider that a called local module uses counts as
    /// used, since the entry constrains its version. Remote modules are not looked into.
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
}

fn check(ctx: &mut Context) {
    let module = ctx.module;
    if module.is_broken() {
        return;
    }
    let (uses, settings) = (ctx.provider_uses(), module.settings());
    let mut unused: BTreeMap<_, _> = settings
        .required_providers
        .iter()
        .map(|entry| (entry.name(), *entry))
        .collect();
    unused.retain(|name, _| !uses.contains_key(name));
    for provider in module
        .blocks(Kind::Action)
        .iter()
        .filter_map(Block::provider)
    {
        unused.remove(provider.name);
    }

    let mut seen = FxHashSet::default();
    let mut pending: Vec<_> = local_children(module).collect();
    while !unused.is_empty()
        && let Some(folder) = pending.pop()
    {
        if !seen.insert(folder.clone()) {
            continue;
        }
        let Some(child) = ctx
            .sources
            .module(&folder)
            .ok()
            .filter(|child| !child.is_broken())
        else {
            return;
        };
        for name in providers::uses(&child).into_keys() {
            let used = source(name, child.settings().required_provider(name));
            unused.retain(|name, entry| source(name, Some(*entry)) != used);
        }
        pending.extend(local_children(&child));
    }
    for entry in unused.into_values() {
        ctx.report(
            entry.location(),
            format!(
                "provider `{}` is required but never used; delete its entry",
                entry.name()
            ),
        );
    }
}

fn local_children(module: &Module) -> impl Iterator<Item = PathBuf> {
    let sources = module
        .blocks(Kind::Module)
        .iter()
        .filter_map(|call| call.attribute("source")?.value().as_str());
    let local = sources.filter(|source| source.starts_with("./") || source.starts_with("../"));
    local.map(|source| terraform::join(module.folder(), source))
}

/// A provider's `namespace/type`. Modules share providers by that, whatever they call them.
fn source(name: &str, entry: Option<Attribute>) -> String {
    let written = entry.and_then(|entry| match entry.value().kind() {
        ExprKind::Object(items) => items.get("source")?.as_str(),
        _ => None,
    });
    let mut parts = written.unwrap_or(name).rsplit('/');
    let (kind, namespace) = (
        parts.next().unwrap_or(name),
        parts.next().unwrap_or("hashicorp"),
    );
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
#   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  }
}
data "other_thing" "a" { provider = own }
module "a" { source = "./a" }
# file: a/main.tf
module "b" { source = "../b" }
# file: b/main.tf
module "cycle" { source = "../a" }
resource "aws_vpc" "a" {}
resource "tls_private_key" "a" {}"#,
    );
}
