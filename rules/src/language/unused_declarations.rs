use std::cell::LazyCell;

use diagnostic::Fix;
use hcl::Location;
use rustc_hash::{FxHashMap, FxHashSet};
use terraform::Module;
use terraform::semantic::Uses;

use crate::prelude::*;
use crate::support::deletion::delete_item;
use crate::support::may_fail::may_fail;

rule! {
    /// Finds variables, locals, data sources and provider aliases that nothing refers to.
    ///
    /// They mislead readers, and Terraform still reads each data source on every plan. A reference
    /// in a variable's own `validation` does not count as a use. If several modules share a file
    /// through symbolic links, `--strict` reports a declaration in it only if none of them uses it.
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
    /// The fix deletes the declaration with its comments. It needs `--unsafe-fixes` for:
    ///
    /// - a variable, which callers may set, and an alias, which the state may need;
    /// - a local that may be there to fail a plan, such as `lookup(var.tags, "owner")`;
    /// - a data source that does something when read, such as `external`, `http` or `archive_file`;
    /// - a declaration that a misspelt reference in the module may have meant.
    ///
    /// There is no fix for:
    ///
    /// - a declaration that a test file or query file uses, or a file that only the other of
    ///   Terraform and OpenTofu reads;
    /// - a variable that is set by a call in the repository, by `--var` or by the config;
    /// - a data source with a precondition or postcondition.
    name: "terraform_unused_declarations",
    severity: Warning,
    preset: Recommended,
    needs: { finds_omissions: true, quotes_only_names: true },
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
    let mut unused: FxHashMap<_, _> =
        declarations(module).filter(|(address, _)| !uses.contains(*address)).collect();
    let mut shared = FxHashMap::default();
    unused.retain(|&address, Declaration { at, .. }| {
        let uses = shared.entry(at.file.name()).or_insert_with(|| ctx.subject.shared_uses(at.file));
        !uses.as_ref().is_some_and(|uses| uses.has(address))
    });

    let readers = LazyCell::new(|| {
        let companions: Result<Vec<_>, _> = sources.companions(module).into_iter().collect();
        let files = [companions.ok()?, module.twins().to_vec()].concat();
        files.iter().all(|file| file.errors().is_empty()).then_some(files)
    });
    let outside_uses =
        LazyCell::new(|| readers.as_ref().map(|files| Uses::of(files.iter().map(|it| &**it))));
    let stray = LazyCell::new(|| StrayReferences::of(module, &uses));
    for (address, Declaration { at, whole, safety }) in unused {
        let is_needed = || {
            outside_uses.as_ref().is_none_or(|uses| uses.contains(address))
                || matches!(address, Address::Variable(name) if ctx.evaluator.configuration().assigns(name))
        };
        let fix = match safety {
            Some(safety) if !at.file.is_json() && !is_needed() => {
                let is_safe = safety == Safety::Safe
                    && !stray.may_mean(address)
                    && !may_stop_plan(ctx, address);
                let safety = if is_safe { Safety::Safe } else { Safety::Unsafe };
                let edits = vec![delete_item(at.file.at(whole))];
                Some(Box::new(Fix { deletes_subject: true, ..Fix::new(safety, edits) }))
            }
            _ => None,
        };
        let finding = ctx.report(at, format!("{} is never used", describe(address)));
        finding.about(address).help(Some("delete it")).fix = fix;
    }
}

/// Terraform evaluates an unused local, and people rely on that to check their inputs.
fn may_stop_plan(ctx: &Context, address: Address) -> bool {
    let Address::Local(name) = address else {
        return false;
    };
    ctx.module.local(name).is_some_and(|local| may_fail(local.value(), &ctx.any_input()))
}

/// The references that lead to no declaration.
#[derive(Default)]
struct StrayReferences<'a> {
    to_local: bool,
    to_data: bool,
    /// Their names, since it may be the word before the name that is wrong.
    names: FxHashSet<&'a str>,
}

impl<'a> StrayReferences<'a> {
    fn of(module: &'a Module, uses: &Uses<'a>) -> Self {
        let mut stray = Self::default();
        for address in uses.iter().filter(|address| address.find(module).is_none()) {
            stray.to_local |= matches!(address, Address::Local(_));
            stray.to_data |= matches!(address, Address::Resource(Kind::Data, ..));
            stray.names.insert(address.name());
        }
        stray.to_local |= uses.has_malformed("local");
        stray.to_data |= uses.has_malformed("data");
        stray
    }

    fn may_mean(&self, address: Address) -> bool {
        let has_its_kind =
            if let Address::Local(_) = address { self.to_local } else { self.to_data };
        has_its_kind || self.names.contains(address.name())
    }
}

fn describe(address: Address) -> String {
    match address {
        Address::Variable(name) => format!("variable `{name}`"),
        Address::Provider(name, Some(alias)) => format!("the provider alias `{name}.{alias}`"),
        _ => format!("`{address}`"),
    }
}

fn declarations(module: &Module) -> impl Iterator<Item = (Address<'_>, Declaration<'_>)> {
    let variables = module.blocks(Kind::Variable).iter();
    let variables = variables
        .map(|block| (Address::Variable(block.name()), declared(block, Some(Safety::Unsafe))));
    let locals = module.locals().into_iter().map(|local| {
        let is_overridden =
            module.local(local.name()).is_some_and(|last| last.value() != local.value());
        let safety = if is_overridden { None } else { Some(Safety::Safe) };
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
#^^^^^^^^^^^ variable `a` is never used; delete it
  validation { condition = var.a > var.b }
}
variable "b" {}
variable "shadowed" {}
#^^^^^^^^^^^^^^^^^^ variable `shadowed` is never used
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
#^^^^^^^^^^^^^^^ `data.x.first` is never used; delete it

locals {
  used = 1 # stays
  # About a
  a = local.b /* a */ # a
# ^^^^^^^^^^^ `local.a` is never used

  b = 2
}

#############
# Outputs
#############
# About w
data "x" "w" {}
#^^^^^^^^^^^ `data.x.w` is never used
locals { c = local.used }

output "o" { value = local.c }

/* About last */
variable "last" {}
#^^^^^^^^^^^^^^ variable `last` is never used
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
# ^^^^^^^^^^ `local.tested` is never used
  tofu = 2
# ^^^^^^^^ `local.tofu` is never used
  overridden = 3
# ^^^^^^^^^^^^^^ `local.overridden` is never used
}
data "x" "guard" {
#^^^^^^^^^^^^^^^ `data.x.guard` is never used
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
    check_rule(&RULE, "variable \"a\" {}\n# file: b.tf\n# broken\nlocals { b = = var.a }");
}

#[test]
fn an_alias_that_nothing_selects() {
    check_rule(
        &RULE,
        r#"
provider "x" { alias = "west" }
#^^^^^^^^^^^ the provider alias `x.west` is never used
"#,
    );
}
