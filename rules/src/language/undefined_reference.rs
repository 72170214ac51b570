use files::join;
use hcl::File;
use terraform::is_module_file;

use crate::prelude::*;
use terraform::semantic::Role;
use terraform::semantic::guard::is_caught;
use terraform::semantic::{Declaration, Mention, Target, attribute_name, mentions, step_after};

rule! {
    /// Finds references to what is not declared.
    ///
    /// That includes `count`, `each` and `self` where they do not exist, and an output that a local
    /// or installed module does not have. A missing output is not reported inside `try` or `can`.
    /// The others are, since Terraform resolves names before it evaluates anything. In test files,
    /// the rule checks the assertions of runs that have no `module` block.
    ///
    /// The content of a `dynamic` block is checked too. `terraform validate` may pass a mistake there,
    /// and the plan then fails once the block is generated.
    ///
    /// ```hcl,bad
    /// variable "region" {}
    /// output "zone" { value = "${var.regoin}a" }
    /// ```
    ///
    /// ```hcl,good
    /// variable "region" {}
    /// output "zone" { value = "${var.region}a" }
    /// ```
    name: "terraform_undefined_reference",
    severity: Error,
    preset: Strict,
    needs: { view: View::Completed },
}

fn check(ctx: &mut Context) {
    for argument in ctx.model().arguments() {
        for mention in argument.mentions() {
            check_mention(ctx, mention, argument.role == Role::Value);
        }
    }
    for file in ctx.evaluator.configuration().test_files(ctx.subject.sources) {
        if !may_test_another_module(ctx, file) {
            check_test_file(ctx, file);
        }
    }
}

fn check_mention<'a>(ctx: &mut Context<'a>, mention: &Mention<'a>, is_evaluated: bool) {
    let root = mention.reference.root;
    let message = match mention.target {
        Target::Declared(Address::Call(_), Declaration::Block(call)) if is_evaluated => {
            return check_output(ctx, mention.name, call);
        }
        Target::Declared(..) => return,
        Target::Undeclared(address) => {
            let hint = ctx.hint(address.name(), || address.siblings(ctx.module));
            let message = format!("`{}` is not declared", mention.name.source());
            let at = mention.reference.expr().location();
            ctx.report_omission(at, message).naming(address.to_string()).help(hint);
            return;
        }
        Target::OutOfPlace => match root {
            "count" => "`count` exists only in a block that sets `count`",
            "each" => "`each` exists only in a block that sets `for_each`",
            _ => "`self` exists only in a provisioner, connection or postcondition",
        }
        .to_owned(),
        // The word is not quoted: it may be a password that lacks its quotes.
        Target::Word => "this name means nothing here; text needs quotes, and a reference a \
                         prefix such as `var.`"
            .to_owned(),
        Target::Malformed(form) => format!("`{root}` must be followed by {form}"),
    };
    ctx.report(mention.reference.expr().location(), message);
}

fn check_output<'a>(ctx: &mut Context<'a>, address: Expr<'a>, call: &Block) {
    let Some(callee) = ctx.whole_callee(call) else {
        return;
    };
    let callee = callee.module();
    if let Some((at, name)) = output_read(address, call)
        && Address::Output(name).find(callee).is_none()
        && !is_caught(at)
    {
        let hint = ctx.hint(name, || Address::Output(name).siblings(callee));
        let message = format!("module `{}` has no output `{name}`", call.name());
        ctx.report(at.file().at(address.span().to(at.span())), message)
            .naming(format!("{}.{name}", Address::Call(call.name())))
            .help(hint);
    }
}

/// The step after `module.name` and its instance key that selects an output, and the output's name.
fn output_read<'a>(address: Expr<'a>, call: &Block) -> Option<(Expr<'a>, &'a str)> {
    let (is_list, is_map) = (call.has("count"), call.has("for_each"));
    let first = step_after(address)?;
    let step = match first.kind() {
        ExprKind::Splat { each, .. } if !is_map => each.descendants().next()?.next_step()?,
        ExprKind::Index { .. } if is_list || is_map => first.next_step()?,
        ExprKind::GetAttr { .. } if is_map => first.next_step()?,
        _ if is_list || is_map => return None,
        _ => first,
    };
    match step.kind() {
        ExprKind::Index { key, .. } => Some((step, key.as_str()?)),
        _ => Some((step, attribute_name(step)?)),
    }
}

/// A `tests` folder with Terraform files of its own may be where its tests are run.
fn may_test_another_module(ctx: &Context, file: &File) -> bool {
    let folder = join(file.name().as_ref(), "..");
    folder != ctx.module.folder()
        && (ctx.subject.sources.list(&folder).unwrap_or_default().iter())
            .any(|name| is_module_file(name))
}

fn check_test_file<'a>(ctx: &mut Context<'a>, file: &'a File) {
    let module = ctx.module;
    let runs = (file.body().blocks_named("run"))
        .filter(|run| run.body().blocks_named("module").next().is_none());
    let arguments = runs
        .flat_map(|run| run.body().blocks_named("assert"))
        .flat_map(|assert| assert.body().attributes());
    for mention in arguments.flat_map(|argument| mentions(argument.value(), module, |_| false)) {
        match (mention.reference.root, mention.reference.name()) {
            ("output", Some(name)) if Address::Output(name).find(module).is_none() => {
                let hint = ctx.hint(name, || Address::Output(name).siblings(module));
                let message = format!("the module has no output `{name}`");
                ctx.report_omission(mention.reference.expr().location(), message).help(hint);
            }
            ("output" | "var" | "run" | "check", _) => {}
            _ => check_mention(ctx, &mention, true),
        }
    }
}

#[test]
fn each_kind_of_name_needs_its_declaration() {
    check_rule(
        &RULE,
        r#"
variable "region" { type = list(string) }
resource "x" "web" {
  a = [var.regoin, try(local.a[0], 1), data.x.web.id, x.wbe.id]
#      ^^^^^^^^^^ `var.regoin` is not declared; did you mean `region`?
#                      ^^^^^^^^^^ `local.a` is not declared
#                                      ^^^^^^^^^^^^^ `data.x.web` is not declared
#                                                     ^^^^^^^^ `x.wbe` is not declared
  b = [word, var["region"], path.home, data.x]
#      ^^^^ this name means nothing here; text needs quotes, and a reference a prefix such as `var.`
#            ^^^^^^^^^^^^^ `var` must be followed by a dot and a name
#                           ^^^^^^^^^ `path` must be followed by `.module`, `.root` or `.cwd`
#                                      ^^^^^^ `data` must be followed by a type and a name, each after a dot
  c = [path.root, tofu.workspace, resource.x.web, convert(1, list(string)), data.x.checked]
  depends_on = [module.gone]
#               ^^^^^^^^^^^ `module.gone` is not declared
  provider = x.west
  lifecycle { ignore_changes = [tags.name] }
}
check "c" {
  data "x" "checked" {}
}
moved {
  from = x.old
  to   = x.older
}"#,
    );
}

#[test]
fn bound_names_end_with_their_block() {
    check_rule(
        &RULE,
        r#"
resource "x" "a" {
  count = count.index
#         ^^^^^^^^^^^ `count` exists only in a block that sets `count`
  a     = [count.index, each.key, self.id]
#                       ^^^^^^^^ `each` exists only in a block that sets `for_each`
#                                 ^^^^^^^ `self` exists only in a provisioner, connection or postcondition
  dynamic "rule" {
    for_each = rule.value
#              ^^^^^^^^^^ `rule.value` is not declared
    content {
      dynamic "step" {
        for_each = rule.value
        iterator = it
        content { a = [it.key, rule.key, step.key] }
#                                        ^^^^^^^^ `step.key` is not declared
      }
    }
  }
  provisioner "remote-exec" {
    when = destroy
    connection { host = self.ip }
  }
}"#,
    );
}

#[test]
fn json_iterators_at_any_depth() {
    check_rule(
        &RULE,
        r#"
# file: main.tf.json
{ "resource": { "x": { "a": { "outer": {
  "//": "${comment}",
  "dynamic": { "rule": { "for_each": [], "iterator": "it", "content": {
    "a": "${it.key}-${rule.key}"
#                     ^^^^^^^^ `rule.key` is not declared
  } } } } } } } }"#,
    );
}

#[test]
fn overridden_text_and_broken_modules_are_left_alone() {
    check_rule(
        &RULE,
        r#"
locals { a = var.gone }
output "a" { value = var.gone }
# file: override.tf
locals { a = 1 }
output "a" { value = local.a }"#,
    );
    check_rule(&RULE, "# broken\nlocals { a = var.a }\nvariable \"a\" { = }");
}

#[test]
fn outputs_of_local_modules() {
    check_rule(
        &RULE,
        r#"
module "one" { source = "./net" }
module "list" {
  source = "./net"
  count  = 1
}
module "map" {
  source   = "./net"
  for_each = {}
}
locals {
  a = [module.one.id, module.map.key.id, module.map[*].key, try(module.one.gone, 1)]
  b = module.one["gone"]
#     ^^^^^^^^^^^^^^^^^^ module `one` has no output `gone`
  c = module.list[*].gone
#     ^^^^^^^^^^^^^^^^^^^ module `list` has no output `gone`
  d = module.map[local.a].gone
#     ^^^^^^^^^^^^^^^^^^^^^^^^ module `map` has no output `gone`
}
# file: net/main.tf
output "id" { value = 1 }"#,
    );
}

#[test]
fn assertions_of_tests() {
    let test = r#"
output "id" { value = 1 }
# file: tests/a.tftest.hcl
run "other" {
  module { source = "./other" }
  assert { condition = output.gone }
}
run "own" {
  assert { condition = [output.id, var.any, run.other.gone, output.gone, x.gone.id] }"#;
    let marks = "
#                                                           ^^^^^^^^^^^ the module has no output `gone`
#                                                                        ^^^^^^^^^ `x.gone`";
    check_rule(&RULE, &format!("{test}{marks}\n}}"));
    check_rule(&RULE, &format!("{test}\n}}\n# file: tests/main.tf\n"));
}
