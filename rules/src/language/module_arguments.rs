use terraform::eval::Variable;
use terraform::{Module, is_override, local_folder};

use crate::context::did_you_mean;
use crate::prelude::*;

rule! {
    /// Finds arguments that a module does not take, and variables that its call leaves unset.
    ///
    /// It checks calls of local modules, and under `--strict` also calls of
    /// [installed modules](../evaluation.md#module-calls).
    ///
    /// A misspelt argument of a local module gives one finding. For an installed module, the name may be right in
    /// another version, so the variable that seems to be meant is also reported if it needs a value.
    ///
    /// ```hcl,bad
    /// module "app" {
    ///   source  = "./app"
    ///   replica = 2
    /// }
    ///
    /// # file: app/main.tf
    /// variable "replicas" {}
    /// ```
    ///
    /// ```hcl,good
    /// module "app" {
    ///   source   = "./app"
    ///   replicas = 2
    /// }
    ///
    /// # file: app/main.tf
    /// variable "replicas" {}
    /// ```
    name: "terraform_module_arguments",
    severity: Error,
    preset: Strict,
    needs: { view: View::Completed },
}

fn check(ctx: &mut Context) {
    for call in ctx.module.blocks(Kind::Module) {
        if let Some(callee) = ctx.whole_callee(call) {
            check_call(ctx, call, callee.module());
        }
    }
}

/// The names of those without a default. A module keeps them, to spare each call a search.
struct RequiredVariables(Vec<Box<str>>);

impl RequiredVariables {
    fn of(module: &Module) -> Self {
        let required = module.blocks(Kind::Variable).iter().filter(|it| !it.has("default"));
        Self(required.map(|variable| variable.name().into()).collect())
    }
}

fn check_call<'a>(ctx: &mut Context<'a>, call: &Block<'a>, callee: &Module) {
    let (inputs, module) = (call.inputs(), call.name());
    let reports_unset = !ctx.module.is_broken() && !ctx.discards_at(call.header());
    let is_plain =
        call.nested().next().is_none() && inputs.keys().all(|name| callee.variable(name).is_some());
    let is_complete = || {
        let RequiredVariables(names) = callee.derived(RequiredVariables::of);
        names.iter().all(|name| inputs.contains_key(&**name))
    };
    if is_plain && (!reports_unset || is_complete()) {
        return;
    }
    let source = call.attribute("source").and_then(|source| ctx.text(source.value()));
    let is_local =
        source.is_some_and(|source| local_folder(ctx.module.folder(), &source).is_some());
    let mut unset: Vec<_> = (callee.blocks(Kind::Variable).iter())
        .filter(|variable| !inputs.contains_key(variable.name()))
        .collect();
    for nested in call.nested().filter(|it| !matches!(it.0.kind(), "lifecycle" | "_")) {
        unset.retain(|variable| variable.name() != nested.kind());
        let message = format!("module `{module}` takes no blocks; a variable is set with `=`");
        ctx.report(nested.0.header(), message);
    }
    for (name, input) in inputs {
        // Terraform drops a surplus argument of an override without a word.
        if callee.variable(name).is_some() || is_override(input.file().name()) {
            continue;
        }
        let meant = ctx.nearest(name, || unset.iter().map(|variable| variable.name()));
        let meant = unset.iter().copied().find(|it| Some(it.name()) == meant);
        // A misspelt name is one mistake, so the variable that was meant does not count as unset.
        // In a remote module, the near name may as well be another version's.
        if is_local {
            unset.retain(|it| meant.is_none_or(|meant| meant.name() != it.name()));
        }
        let message = format!("module `{module}` has no variable `{name}`");
        ctx.report(input.location(), message)
            .help(meant.map(Block::name).map(did_you_mean))
            .is_secret = meant.is_some_and(|variable| !Variable(variable).marks().is_empty());
    }
    if !reports_unset {
        return;
    }
    for variable in unset.iter().filter(|variable| !variable.has("default")) {
        let message = format!("module `{module}` needs a value for `{}`", variable.name());
        ctx.report_omission(call.header(), message).naming(variable.name());
    }
}

#[test]
fn surplus_and_missing() {
    check_rule(
        &RULE,
        r#"
module "a" {
#^^^^^^^^^ module `a` needs a value for `port`
  source     = "./app"
  count      = 1
  depends_on = []
  imgae      = "x"
# ^^^^^^^^^^^^^^^^ module `a` has no variable `imgae`; did you mean `image`?
  tags {}
# ^^^^ module `a` takes no blocks; a variable is set with `=`
  _ { owner = null }
}
module "remote" {
  source = "a/b/c"
  any    = 1
}
module "empty" {
  source = "./submodule"
  any    = 1
}
# file: override.tf
module "a" { surplus = 1 }
# file: submodule/README.md
# file: app/main.tf
variable "image" {}
variable "tags" {}
variable "owner" {}
variable "port" {}
variable "size" {}
# file: app/override.tf
variable "size" { default = 1 }"#,
    );
}
