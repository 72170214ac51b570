use std::cell::LazyCell;

use diagnostic::Fix;
use hcl::Location;
use rustc_hash::FxHashMap;
use terraform::semantic::Uses;

use crate::prelude::*;
use crate::support::deletion::delete_item;

rule! {
    /// Finds variables, locals, data sources and provider aliases that nothing refers to.
    ///
    /// They mislead readers, and Terraform still reads each data source on every plan. A variable's
    /// own validation is no use of it.
    ///
    /// ```hcl,bad
    /// variable "zone" {}
    /// ```
    ///
    /// ```hcl,good
    /// variable "zone" {}
    ///
    /// output "zone" { value = var.zone }
    /// ```
    ///
    /// The fix deletes the declaration with its comments. It is unsafe for a variable, which callers
    /// may set; for an alias, which the state may need; for a local that fails on purpose, as in
    /// `ok ? null : file("why")`; and for data sources that do something when read, such as
    /// `external`, `http` and `archive_file`. There is none for what a test file or the other
    /// dialect's file reads, or for a data source with a condition.
    name: "terraform_unused_declarations",
    severity: Warning,
    preset: Recommended,
    needs: { finds_omissions: true },
    fix: Safe,
}

/// Data sources that run something, write a file or create an account.
const ACTS_WHEN_READ: [&str; 6] = [
    "archive_file",
    "aws_lambda_invocation",
    "external",
    "google_bigquery_default_service_account",
    "google_storage_project_service_account",
    "http",
];

struct Declaration<'a> {
    at: Location<'a>,
    whole: Span,
    /// How safe it is to delete. One that is overridden stays, or its override would be an error.
    safety: Option<Safety>,
}

fn check(ctx: &mut Context) {
    let (module, sources) = (ctx.module, ctx.subject.sources);
    let uses = Uses::of(ctx.files());
    // A repeated declaration is reported once.
    let unused: FxHashMap<_, _> =
        declarations(module).filter(|(address, _)| !uses.contains(*address)).collect();

    let outside_files =
        LazyCell::new(|| [sources.test_files(module), module.twins().to_vec()].concat());
    let outside_uses = LazyCell::new(|| Uses::of(outside_files.iter().map(|file| &**file)));
    for (address, Declaration { at, whole, safety }) in unused {
        let is_needed_outside = || {
            outside_files.iter().any(|file| !file.errors().is_empty())
                || outside_uses.contains(address)
        };
        let finding = ctx.report(at, format!("{} is never used", describe(address)));
        finding.help(Some("delete it"));
        if let Some(safety) = safety
            && !at.file.is_json()
            && !is_needed_outside()
        {
            let edits = vec![delete_item(at.file.at(whole))];
            finding.fix = Some(Box::new(Fix { deletes_subject: true, ..Fix::new(safety, edits) }));
        }
    }
}

fn describe(address: Address) -> String {
    match address {
        Address::Variable(name) => format!("variable `{name}`"),
        Address::Provider(name, Some(alias)) => format!("the provider alias `{name}.{alias}`"),
        _ => format!("`{address}`"),
    }
}

fn declarations(
    module: &terraform::Module,
) -> impl Iterator<Item = (Address<'_>, Declaration<'_>)> {
    let variables = module.blocks(Kind::Variable).iter();
    let variables = variables
        .map(|block| (Address::Variable(block.name()), declared(block, Some(Safety::Unsafe))));
    let locals = module.locals().into_iter().map(|local| {
        let is_overridden =
            module.local(local.name()).is_some_and(|last| last.value() != local.value());
        let safety = if is_overridden {
            None
        } else if is_assertion(local.value()) {
            Some(Safety::Unsafe)
        } else {
            Some(Safety::Safe)
        };
        (
            Address::Local(local.name()),
            Declaration { at: local.location(), whole: local.span(), safety },
        )
    });
    let data = module.data_sources().map(|block| {
        let safety = match block.type_name() {
            _ if block.blocks_named("lifecycle").next().is_some() => None,
            kind if ACTS_WHEN_READ.contains(&kind) => Some(Safety::Unsafe),
            _ => Some(Safety::Safe),
        };
        (Address::Resource(Kind::Data, block.type_name(), block.name()), declared(block, safety))
    });
    let aliases = module.blocks(Kind::Provider).iter().filter_map(|block| {
        let provider = block.defined_provider();
        Some((
            Address::Provider(provider.name, Some(provider.alias?)),
            declared(block, Some(Safety::Unsafe)),
        ))
    });
    variables.chain(locals).chain(data).chain(aliases)
}

/// Before Terraform had conditions, people stopped a plan with a call that fails, in one branch.
fn is_assertion(value: Expr) -> bool {
    let fails = |branch: Expr| match branch.without_parens().kind() {
        ExprKind::Call(call)
            if matches!(call.name, "file" | "tobool" | "tonumber" | "parseint") =>
        {
            let message = call.arguments.get(0).map(Expr::kind);
            matches!(message, Some(ExprKind::String(_) | ExprKind::Template(_)))
        }
        _ => false,
    };
    value.descendants().any(|expr| {
        matches!(expr.kind(), ExprKind::Conditional { then, otherwise, .. } if fails(then) || fails(otherwise))
    })
}

fn declared<'a>(block: &Block<'a>, safety: Option<Safety>) -> Declaration<'a> {
    let is_overridden = block.layers().nth(1).is_some();
    Declaration {
        at: block.header(),
        whole: block.written().span(),
        safety: if is_overridden { None } else { safety },
    }
}

#[test]
fn what_counts_as_a_use() {
    check_rule(
        &RULE,
        r#"
variable "a" {
#^^^^^^^^^^^
  validation { condition = var.a > var.b }
}
variable "b" {}
variable "shadowed" {}
#^^^^^^^^^^^^^^^^^^
data "x" "y" {}
data "x" "z" {}
provider "p" { alias = "quoted" }
provider "p" { alias = "keyed" }
provider "p" { alias = "expected" }
terraform {
  required_providers { p = { configuration_aliases = [p.expected] } }
}
resource "p_r" "one" { provider = "p.quoted" }
resource "p_r" "two" { provider = p.keyed[each.key] }
output "o" { value = [for var in data.x.y[*].id : var.shadowed] }
# file: more.tf.json
{"module": {"m": {"depends_on": ["data.x.z"]}}}"#,
    );
}

#[test]
fn deletion_takes_comments_and_spare_blank_lines() {
    check_rule(
        &RULE,
        r#"
# Licence
data "x" "first" {}
#^^^^^^^^^^^^^^^

locals {
  used = 1 # stays
  # About a
  a = local.b /* a */ # a
# ^^^^^^^^^^^

  b = 2
}

#############
# Outputs
#############
# About w
data "x" "w" {}
#^^^^^^^^^^^
locals { c = local.used }

output "o" { value = local.c }

/* About last */
variable "last" {}
#^^^^^^^^^^^^^^
"#,
    )
    .fixes_to(
        r#"
# Licence

locals {
  used = 1 # stays
}

#############
# Outputs
#############
locals { c = local.used }

output "o" { value = local.c }
"#,
    );
}

#[test]
fn what_others_still_need_is_not_deleted() {
    check_rule(
        &RULE,
        r#"
locals {
  tested = 1
# ^^^^^^^^^^
  tofu = 2
# ^^^^^^^^
  overridden = 3
# ^^^^^^^^^^^^^^
}
data "x" "guard" {
#^^^^^^^^^^^^^^^
  lifecycle {}
}
# file: override.tf
locals { overridden = 4 }
# file: out.tf
# file: out.tofu
output "o" { value = local.tofu }
# file: tests/a.tftest.hcl
run "r" {
  assert { condition = local.tested }
}"#,
    )
    .has_no_fix();
}

#[test]
fn a_broken_file_may_hold_the_use() {
    check_rule(&RULE, "variable \"a\" {}\n# file: b.tf\nlocals { b = = var.a }");
}
