use std::collections::{BTreeMap, BTreeSet};

use terraform::{Module, ProviderRef};

use crate::prelude::*;

rule! {
    /// Finds uses of provider configurations that do not exist.
    ///
    /// It reports an undeclared alias in `provider` or `providers`, and a call that does not pass
    /// one of a local module's `configuration_aliases`. A module that declares no configuration of
    /// a provider is skipped, since its caller may pass any.
    ///
    /// It also reports a resource or data source without a `provider` argument if every
    /// configuration of its provider has an alias. Terraform gives such a block an empty
    /// configuration, so it ends up in whichever account and region the environment variables name.
    /// This is reported only if the module has a backend, or if at least two of the configurations
    /// have settings.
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
    needs: { view: View::Completed, finds_omissions: true },
}

/// By the provider's local name.
type Declarations<'a> = BTreeMap<&'a str, Declared<'a>>;

#[derive(Default)]
struct Declared<'a> {
    aliases: BTreeSet<&'a str>,
    has_block: bool,
    has_default: bool,
    /// How many of its blocks set something.
    configured: usize,
}

fn check(ctx: &mut Context) {
    let module = ctx.module;
    let declared = declarations(module);
    let users = [Kind::Resource, Kind::Ephemeral, Kind::Action, Kind::Import];
    let users = users.into_iter().flat_map(|kind| module.blocks(kind));
    for block in users.chain(module.data_sources()) {
        match block.attribute("provider") {
            Some(provider) => check_alias(ctx, provider.value(), &declared),
            None if matches!(block.kind(), "resource" | "data") => {
                check_default(ctx, block, &declared);
            }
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

fn declarations(module: &Module) -> Declarations<'_> {
    let mut all = Declarations::default();
    for block in module.blocks(Kind::Provider) {
        let declared = all.entry(block.name()).or_default();
        declared.aliases.extend(block.defined_provider().alias);
        declared.has_block = true;
        declared.has_default |= !block.has("alias");
        declared.configured += usize::from(block.configures());
    }
    for ProviderRef { name, alias } in configuration_aliases(module) {
        all.entry(name).or_default().aliases.extend(alias);
    }
    all
}

fn configuration_aliases(module: &Module) -> impl Iterator<Item = ProviderRef<'_>> {
    let lists = module.settings().required_providers.iter().filter_map(|entry| {
        if let ExprKind::Object(items) = entry.value().kind()
            && let ExprKind::Tuple(aliases) = items.get("configuration_aliases")?.kind()
        {
            return Some(aliases.iter());
        }
        None
    });
    lists.flatten().filter_map(ProviderRef::parse)
}

fn check_alias<'a>(ctx: &mut Context<'a>, expr: Expr<'a>, declared: &Declarations) {
    if let Some(used) = ProviderRef::parse(expr)
        && let Some((alias, Declared { aliases, .. })) = used.alias.zip(declared.get(used.name))
        && !aliases.contains(alias)
    {
        let hint = ctx.hint(alias, || aliases.iter().copied());
        let message = format!("the provider configuration `{used}` is not declared");
        ctx.report(expr.location(), message).naming(used.to_string()).help(hint);
    }
}

fn check_default<'a>(ctx: &mut Context<'a>, block: &Block<'a>, declared: &Declarations) {
    // Otherwise this may be a called module, which inherits the default configuration.
    let is_root = |it: &Declared| it.configured >= 2 || ctx.module.settings().backend.is_some();
    if let Some(ProviderRef { name, .. }) = block.provider()
        // The built-in provider has no settings to miss.
        && name != "terraform"
        && declared.get(name).is_some_and(|it| it.has_block && !it.has_default && is_root(it))
    {
        let message = format!(
            "every configuration of `{name}` has an alias, so this gets an empty one; set `provider`"
        );
        ctx.report(block.header(), message);
    }
}

fn check_passed<'a>(ctx: &mut Context<'a>, call: &'a Block<'a>) {
    let Some(callee) = ctx.whole_callee(call) else {
        return;
    };
    if ctx.discards_at(call.header()) {
        return;
    }
    let callee = callee.module();
    for needed in configuration_aliases(callee).filter(|needed| needed.alias.is_some()) {
        let is_passed = call.passed_providers().any(|(name, _)| name == needed);
        if !is_passed && callee.provider(needed).is_none() {
            let message = format!("module `{}` needs `{needed}` in `providers`", call.name());
            ctx.report(call.header(), message).naming(needed.to_string());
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
#                           ^^^^^^^^ the provider configuration `x.wset` is not declared; did you mean `west`?
data "y_a" "a" { provider = y.from_the_caller }
resource "x_a" "inherits" {}
module "a" {
#^^^^^^^^^ module `a` needs `x.to` in `providers`
  source    = "./copy"
  providers = { x = x, x.from = x.east }
#                               ^^^^^^ the provider configuration `x.east` is not declared
}
# file: copy/main.tf.json
{ "terraform": { "required_providers": { "x": { "configuration_aliases": ["x.from", "x.to"] } } } }"#,
    );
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
#^^^^^^^^^^^^^^^^^ every configuration of `x` has an alias, so this gets an empty one; set `provider`
resource "x_a" "b" { provider = x }
resource "y_a" "a" {}
resource "z_a" "a" {}
# file: override.tf
provider "y" {}"#,
    );
}
