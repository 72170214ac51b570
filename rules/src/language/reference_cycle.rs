use hcl::Location;
use terraform::Module;

use crate::prelude::*;
use terraform::semantic::{Graph, Node, Part};

rule! {
    /// Finds values, resources and module calls that wait for each other.
    ///
    /// The finding is reported at the first member of the cycle, and names the others. An output of
    /// a local module depends only on the inputs that it uses. But `depends_on = [module.app]`,
    /// `module.app[*].id` and `module.app[each.key].id` depend on the whole call.
    ///
    /// ```hcl,bad
    /// locals {
    ///   name   = "${local.prefix}-web"
    ///   prefix = substr(local.name, 0, 3)
    /// }
    /// ```
    ///
    /// ```hcl,good
    /// locals {
    ///   name   = "${local.prefix}-web"
    ///   prefix = "shop"
    /// }
    /// ```
    name: "terraform_reference_cycle",
    severity: Error,
    preset: Strict,
    needs: { view: View::Completed },
}

const MOST_NAMED: usize = 12;

fn check(ctx: &mut Context) {
    let module = ctx.module;
    for cycle in Graph::of(ctx.any_input(), &ctx.model().model).cycles() {
        let mut members: Vec<_> = (cycle.into_iter())
            .filter_map(|node| Some((declaration(module, node)?, address(node))))
            .collect();
        members.sort_by_cached_key(|(at, address)| {
            let is_generated = module.is_generated(at.file);
            (is_generated, at.file.name(), at.span, address.clone())
        });
        members.dedup();
        let names: Vec<_> = members.iter().map(|(_, name)| name.as_str()).collect();
        if let (Some((first, _)), Some(&least)) = (members.first(), names.iter().min()) {
            ctx.report(*first, message(&names)).anchored(Anchor::Module).naming(least);
        }
    }
}

fn message(names: &[&str]) -> String {
    let (listed, last) = match names {
        [only] => return format!("`{only}` depends on itself"),
        [listed @ .., last] if names.len() <= MOST_NAMED => (listed, format!("`{last}`")),
        _ => {
            let (listed, rest) = names.split_at(names.len().min(MOST_NAMED));
            (listed, format!("{} more", rest.len()))
        }
    };
    let listed = listed.join("`, `");
    format!("`{listed}` and {last} depend on each other in a cycle; remove one of the references")
}

fn declaration<'a>(module: &'a Module, node: Node) -> Option<Location<'a>> {
    let address = match node {
        Node::Declaration(address) => address,
        Node::Call(name, _) => Address::Call(name),
    };
    Some(address.find(module)?.location())
}

fn address(node: Node) -> String {
    match node {
        Node::Declaration(address) => address.to_string(),
        Node::Call(call, Part::Output(output)) => format!("{}.{output}", Address::Call(call)),
        Node::Call(call, _) => Address::Call(call).to_string(),
    }
}

#[test]
fn one_finding_for_each_cycle() {
    check_rule(
        &RULE,
        r#"
locals {
  reader = local.a
  a      = [local.b, local.b]
# ^^^^^^^^^^^^^^^^^^^^^^^^^^^ `local.a` and `local.b` depend on each other in a cycle; remove one of the references
  b      = try(local.a, 0)
  own    = { x = 1, y = local.own.x }
# ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `local.own` depends on itself
  hidden = [for local in [] : local.hidden]
}
provider "cloud" { tags = data.cloud_account.me.id }
#^^^^^^^^^^^^^^^ `provider.cloud` and `data.cloud_account.me` depend on each other in a cycle
data "cloud_account" "me" {}"#,
    );
}

#[test]
fn a_block_may_name_itself_in_what_runs_after_it() {
    check_rule(
        &RULE,
        r#"
variable "a" {
  validation { condition = var.a > 0 }
}
resource "x" "a" {
  depends_on = [x.a]
  provisioner "local-exec" { command = x.a.id }
  lifecycle {
    action_trigger { actions = [action.x.a] }
  }
}
action "x" "a" {
  config { id = x.a.id }
}
resource "x" "b" { peer = x.b.id }
#^^^^^^^^^^^^^^^ `x.b` depends on itself"#,
    );
}

#[test]
fn an_output_waits_only_for_the_inputs_that_it_uses() {
    check_rule(
        &RULE,
        r#"
module "apart" {
  source = "./outer"
  unused = module.apart.id
}
module "looped" {
#^^^^^^^^^^^^^^ `module.looped` and `module.looped.id` depend on each other in a cycle
  source = "./outer"
  used   = module.looped.id
}
module "remote" {
  source = "a/b/c"
  used   = module.remote.id
}
module "whole" {
#^^^^^^^^^^^^^ `module.whole` depends on itself
  source = "a/b/c"
  used   = module.whole[*].id
}
# file: outer/main.tf
variable "used" {}
variable "unused" {}
module "inner" {
  source = "../inner"
  a      = var.used
  b      = var.unused
}
output "id" { value = module.inner.id }
# file: inner/main.tf
variable "a" {}
variable "b" {}
output "id" { value = var.a }"#,
    );
}

#[test]
fn a_long_cycle_names_its_first_members() {
    const LENGTH: usize = 5_000;
    let link = |at| format!("  a{at} = local.a{}\n", (at + 1) % LENGTH);
    let rest: String = (1..LENGTH).map(link).collect();
    let marked =
        format!("locals {{\n{}# ^^^^^^^^^^^^^ `local.a11` and 4988 more\n{rest}}}", link(0));
    check_rule(&RULE, &marked);
}
