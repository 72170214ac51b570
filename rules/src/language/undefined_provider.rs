use terraform::{Module, ProviderRef};

use crate::prelude::*;

rule! {
    /// Finds uses of provider configurations that do not exist.
    ///
    /// It reports an undeclared alias in `provider` or `providers`, and a call that does not pass one
    /// of a local module's `configuration_aliases`. A module that declares no configuration of a
    /// provider may get any from its caller, and is left alone.
    ///
    /// It also reports a resource or data source without `provider` where every configuration has an
    /// alias, if two of them set something or the module has a backend. Terraform gives such a block an
    /// empty configuration, so it lands in whichever account and region the environment names.
    ///
    /// ```hcl,bad
    /// provider "aws" { alias = "tokyo" }
    /// resource "aws_sns_topic" "alerts" { provider = aws.tokio }
    /// ```
    ///
    /// ```hcl,good
    /// provider "aws" { alias = "tokyo" }
    /// resource "aws_sns_topic" "alerts" { provider = aws.tokyo }
    /// ```
    name: "terraform_undefined_provider",
    severity: Error,
    preset: Strict,
}

fn check(ctx: &mut Context) {
    let module = ctx.module;
    if module.is_broken() {
        return;
    }
    let defined = module.blocks(Kind::Provider).iter();
    let declared: Vec<_> = (defined.map(Block::defined_provider))
        .chain(configuration_aliases(module))
        .collect();
    let users = [Kind::Resource, Kind::Ephemeral, Kind::Action, Kind::Import];
    let users = users.into_iter().flat_map(|kind| module.blocks(kind));
    for block in users.chain(module.data_sources()) {
        match block.attribute("provider") {
            Some(provider) => check_alias(ctx, provider.value(), &declared),
            None if matches!(block.kind(), "resource" | "data") => check_default(ctx, block),
            None => {}
        }
    }
    for call in module.blocks(Kind::Module) {
        match call.attribute("providers").map(|it| it.value().kind()) {
            Some(ExprKind::Object(items)) => {
                (items.iter()).for_each(|item| check_alias(ctx, item.value, &declared));
            }
            Some(_) => continue,
            None => {}
        }
        check_passed(ctx, call);
    }
}

fn configuration_aliases(module: &Module) -> impl Iterator<Item = ProviderRef<'_>> {
    let lists = module
        .settings()
        .required_providers
        .iter()
        .filter_map(|entry| {
            if let ExprKind::Object(items) = entry.value().kind()
                && let ExprKind::Tuple(aliases) = items.get("configuration_aliases")?.kind()
            {
                return Some(aliases.iter());
            }
            None
        });
    lists.flatten().filter_map(ProviderRef::parse)
}

fn check_alias<'a>(ctx: &mut Context<'a>, expr: Expr<'a>, declared: &[ProviderRef]) {
    if let Some(used) = ProviderRef::parse(expr)
        && let Some(alias) = used.alias
        && !declared.contains(&used)
        && declared.iter().any(|other| other.name == used.name)
    {
        let others = declared.iter().filter(|other| other.name == used.name);
        let hint = ctx.hint(alias, others.filter_map(|other| other.alias));
        let message = format!("the provider configuration `{used}` is not declared{hint}");
        ctx.report(expr.location(), message);
    }
}

fn check_default<'a>(ctx: &mut Context<'a>, block: &Block<'a>) {
    // The built-in provider has no settings to miss.
    let Some(ProviderRef { name, .. }) = block.provider().filter(|it| it.name != "terraform")
    else {
        return;
    };
    let all = (ctx.module.blocks(Kind::Provider).iter()).filter(|provider| provider.name() == name);
    if all.clone().next().is_none() || !all.clone().all(|provider| provider.has("alias")) {
        return;
    }
    // Otherwise this may be a called module, which inherits the default configuration.
    let is_root = ctx.module.settings().backend.is_some()
        || all.filter(|provider| provider.configures()).count() >= 2;
    if is_root {
        let message = format!(
            "every configuration of `{name}` has an alias, so this gets an empty one; set `provider`"
        );
        ctx.report(block.header(), message);
    }
}

fn check_passed<'a>(ctx: &mut Context<'a>, call: &'a Block<'a>) {
    let Some(callee) = ctx.any_input().local_callee_of(call) else {
        return;
    };
    let callee = callee.module();
    for needed in configuration_aliases(callee).filter(|needed| needed.alias.is_some()) {
        let is_passed = call.passed_providers().any(|(name, _)| name == needed);
        if !is_passed && !callee.is_broken() && callee.provider(needed).is_none() {
            let message = format!("module `{}` needs `{needed}` in `providers`", call.name());
            ctx.report(call.header(), message);
        }
    }
}

#[test]
fn aliases_that_are_used_or_passed() {
    check_rule(
        &RULE,
        r#"
provider "x" { alias = "west" }
data "x_a" "a" { provider = "x.wset" }
#                           ^^^^^^^^
data "y_a" "a" { provider = y.from_the_caller }
resource "x_a" "inherits" {}
module "a" {
#^^^^^^^^^
  source    = "./copy"
  providers = { x = x, x.from = x.east }
#                               ^^^^^^
}
# file: copy/main.tf.json
{ "terraform": { "required_providers": { "x": { "configuration_aliases": ["x.from", "x.to"] } } } }"#,
    )
    .says(&["needs `x.to`"]);
}

#[test]
fn a_root_module_without_a_default() {
    check_rule(
        &RULE,
        r#"
terraform {
  backend "local" {}
}
provider "x" { alias = "west" }
provider "y" { alias = "west" }
resource "x_a" "a" {}
#^^^^^^^^^^^^^^^^^
resource "x_a" "b" { provider = x }
resource "y_a" "a" {}
resource "z_a" "a" {}
# file: override.tf
provider "y" {}"#,
    );
}
