use crate::faults::Failure;
use crate::prelude::*;
use crate::support::{plan, releases};

rule! {
    /// Finds a `count` or `for_each` that is known only after apply, so that the first plan fails.
    ///
    /// Terraform must know the instances of a resource, data source, module or import while it plans.
    /// The ID and the read-only attributes of a resource that it has yet to create are not known then.
    /// Only the keys of a map and the length of a list must be known, and a `dynamic` block may be unknown.
    ///
    /// ```hcl,bad
    /// resource "terraform_data" "disk" { count = 2 }
    /// resource "terraform_data" "backup" { for_each = toset(terraform_data.disk[*].id) }
    /// ```
    ///
    /// ```hcl,good
    /// resource "terraform_data" "disk" { count = 2 }
    /// resource "terraform_data" "backup" {
    ///   for_each = { for index, disk in terraform_data.disk : index => disk.id }
    /// }
    /// ```
    ///
    /// This is a warning, since the plan succeeds once the resource exists. Nothing is reported if
    /// the resource has an `import` block, or if a value that rlint
    /// [cannot see](../evaluation.md#two-kinds-of-unknown) could keep the attribute from being
    /// used.
    name: "terraform_instances_known_after_apply",
    severity: Warning,
    preset: Strict,
    needs: { view: View::Completed, inputs: Inputs::Outside, reads_plans: true },
}

fn check(ctx: &mut Context) {
    if releases::are_known(ctx) {
        plan::report(ctx, Failure::Instances);
    }
}

#[test]
fn expressions_that_wait_and_those_that_do_not() {
    let module = |argument: &str| {
        format!(
            "variable \"unseen\" {{ type = string }}\nresource \"x\" \"a\" {{}}\nresource \"x\" \"b\" {{}}\n\
             locals {{ id = x.a.id }}\nresource \"x\" \"c\" {{\n{argument}\n}}"
        )
    };
    let waiting = [
        ("count", r#"local.id == "" ? 0 : 1"#),
        ("count", "local.id != null ? 1 : 0"),
        ("count", "try(x.a.id, null) != null ? 1 : 0"),
        ("count", "one([local.id]) == null ? 0 : 1"),
        ("count", "length(local.id) > 0 ? 1 : 0"),
        ("count", r#"true && !(local.id == "") ? 1 : 0"#),
        ("count", r#"can(regex("a", local.id)) ? 1 : 0"#),
        ("count", "length(compact([local.id, var.unseen]))"),
        ("count", "length(toset([local.id, x.b.id]))"),
        ("count", "length(try([local.id], []))"),
        ("for_each", r#"toset(["a-${local.id}-${var.unseen}"])"#),
        ("for_each", "{ (local.id) = 1 }"),
        ("for_each", r#"{ for id in [local.id] : "a" => id if id != "" }"#),
        ("for_each", r#"local.id == "" ? {} : { a = 1 }"#),
        ("for_each", r#"toset([var.unseen == "" ? local.id : x.b.id])"#),
    ];
    for (name, value) in waiting {
        let carets = format!("#{} {}", " ".repeat(name.len() + 1), "^".repeat(value.len()));
        check_rule(&RULE, &module(&format!("{name} = {value}\n{carets} depends on `x.a.id`")));
    }
    for argument in [
        r#"count = "a${local.id}" != null ? 1 : 0"#,
        r#"count = "a${local.id}" != "" ? 1 : 0"#,
        "count = lower(local.id) != null ? 1 : 0",
        "count = length([local.id])",
        "count = length(local.id) >= 0 ? 1 : 0",
        "count = length(toset([local.id, x.b.id])) > 0 ? 1 : 0",
        "count = length(sort([local.id]))",
        r#"count = local.id == "" ? 1 : 1"#,
        r#"count = var.unseen == "" && local.id == "" ? 1 : 0"#,
        "count = local.id == var.unseen ? 1 : 0",
        "for_each = toset([coalesce(var.unseen, local.id)])",
        "for_each = toset([x.a.name])",
        "for_each = { a = local.id }",
    ] {
        check_rule(&RULE, &module(argument));
    }
}

#[test]
fn a_call_is_blamed_and_an_import_excuses() {
    check_rule(
        &RULE,
        r#"
resource "x" "new" {}
resource "x" "old" {}
import {
  to = x.old
  id = "a"
}
module "a" {
  source = "./app"
  name   = "a"
  key    = x.new.id
#          ^^^^^^^^ `count` depends on `x.new.id`, which is known only after apply
}
module "b" {
  source = "./app"
  name   = "b"
  key    = x.old.id
}
# file: app/main.tf
variable "name" {}
variable "key" {}
resource "x" "grant" { count = var.key == "" ? 0 : 1 }"#,
    );
}
