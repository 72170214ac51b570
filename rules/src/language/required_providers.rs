use hcl::{Attribute, ObjectItems};
use serde::Deserialize;

use crate::prelude::*;
use crate::rule::Switch;
use crate::support::rewrite::indent_at;

rule! {
    /// Finds providers that are used without a source and version in `required_providers`.
    ///
    /// Without them Terraform guesses the publisher and installs the newest release. A `version` in
    /// a `provider` block is deprecated, and is reported too.
    ///
    /// ```hcl,bad
    /// resource "aws_sqs_queue" "jobs" {}
    /// ```
    ///
    /// ```hcl,good
    /// terraform {
    ///   required_providers {
    ///     aws = { source = "hashicorp/aws", version = "~> 6.0" }
    ///   }
    /// }
    ///
    /// resource "aws_sqs_queue" "jobs" {}
    /// ```
    ///
    /// | option | default | meaning |
    /// |---|---|---|
    /// | `source` | `true` | report an entry without `source` |
    /// | `version` | `true` | report an entry without `version` |
    ///
    /// The fix writes out the source that Terraform already assumes.
    name: "terraform_required_providers",
    severity: Warning,
    preset: Recommended,
    needs: { quotes_only_names: true },
    fix: Safe,
    options: Options,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    source: Option<Switch>,
    version: Option<Switch>,
}

fn check(ctx: &mut Context, options: &Options) {
    let module = ctx.module;
    for provider in
        module.blocks(Kind::Provider).iter().filter(|block| block.attribute("version").is_some())
    {
        let message =
            format!("move the `version` of provider `{}` to `required_providers`", provider.name());
        ctx.report(provider.header(), message);
    }
    for (&name, &used_at) in ctx.provider_uses().iter().filter(|(name, _)| **name != "terraform") {
        match module.settings().required_provider(name) {
            Some(entry) => check_entry(ctx, entry, options),
            None => {
                ctx.report_omission(used_at, format!("provider `{name}` is not in `required_providers`; add its source and version"))
                    .anchored(Anchor::Module)
                    .naming(name);
            }
        }
    }
}

fn check_entry<'a>(ctx: &mut Context<'a>, entry: Attribute<'a>, options: &Options) {
    let (name, value) = (entry.name(), entry.value());
    let can_fix = !value.file().is_json();
    match value.kind() {
        ExprKind::String(_) => {
            let message = format!(
                "provider `{name}` has a bare constraint; write `{{ source = …, version = … }}`"
            );
            let can_fix = can_fix && value.source().starts_with('"');
            ctx.report(value.location(), message)
                .fix(Safety::Safe, can_fix.then(|| vec![to_object(entry)]));
        }
        ExprKind::Object(items) => {
            let source = items.get("source");
            if source.is_none() && options.source != Some(Switch(false)) {
                ctx.report(value.location(), format!("provider `{name}` has no `source`; add one"))
                    .naming("source")
                    .fix(Safety::Safe, can_fix.then(|| vec![add_source(entry, items)]));
            }
            let is_built_in = source
                .and_then(Expr::as_str)
                .is_some_and(|source| source.starts_with("terraform.io/builtin/"));
            if items.get("version").is_none()
                && options.version != Some(Switch(false))
                && !is_built_in
            {
                ctx.report(
                    value.location(),
                    format!("provider `{name}` has no `version`; add a constraint"),
                )
                .naming("version");
            }
        }
        _ => {}
    }
}

fn to_object(entry: Attribute) -> Edit {
    let (name, version) = (entry.name(), entry.value().source());
    let indent = indent_at(entry.file(), entry.span().start);
    let object = format!(
        "{{\n{indent}  source  = \"hashicorp/{name}\"\n{indent}  version = {version}\n{indent}}}"
    );
    Edit::replace(entry.value().span(), object)
}

fn add_source(entry: Attribute, items: ObjectItems) -> Edit {
    let (file, object) = (entry.file(), entry.value().span());
    let source = format!("source = \"hashicorp/{}\"", entry.name());
    let first_item = items.iter().next().map_or(object.end - 1, |item| item.key.span().start);
    let opening = &file.text()[Span { start: object.start, end: first_item }];
    let first_line_end =
        opening.lines().next().filter(|line| line.len() < opening.len() && !line.contains("/*"));
    match first_line_end {
        Some(line) => {
            let indent = indent_at(file, entry.span().start);
            Edit::insert(object.start + line.len() as u32, format!("\n{indent}  {source}"))
        }
        None if items.is_empty() => Edit::insert(object.start + 1, format!(" {source} ")),
        None => Edit::insert(object.start + 1, format!(" {source},")),
    }
}

#[test]
fn the_last_use_of_an_undeclared_provider() {
    check_rule(
        &RULE,
        r#"
provider "a" {}
data "a_x" "y" {}
#^^^^^^^^^^^^^ provider `a` is not in `required_providers`; add its source and version
locals { x = provider::b::f() }
#            ^^^^^^^^^^^^^^^^ provider `b` is not in `required_providers`
resource "b_x" "y" {}
resource "c_x" "y" { provider = terraform }"#,
    );
}

#[test]
fn incomplete_entries_get_a_source() {
    check_rule(
        &RULE,
        r#"
terraform {
  required_providers {
    a = "1.0"
#       ^^^^^ provider `a` has a bare constraint; write `{ source = …, version = … }`
    b = { version = "1.0" }
#       ^^^^^^^^^^^^^^^^^^^ provider `b` has no `source`; add one
    c = { # none yet
#       ^^^^^^^^^^^^ provider `c` has no `source`
#       ^^^^^^^^^^^^ provider `c` has no `version`; add a constraint
    }
    unused = {}
  }
}
module "m" { providers = { x = a, y = b.west, z = c } }"#,
    )
    .fixes_to(
        r#"
terraform {
  required_providers {
    a = {
      source  = "hashicorp/a"
      version = "1.0"
    }
    b = { source = "hashicorp/b", version = "1.0" }
    c = { # none yet
      source = "hashicorp/c"
    }
    unused = {}
  }
}
module "m" { providers = { x = a, y = b.west, z = c } }"#,
    );
}

#[test]
fn a_broken_file_may_hold_the_entry() {
    check_rule(&RULE, "provider \"a\" {}\n# file: versions.tf\n# broken\nterraform {");
}

#[test]
fn a_version_in_a_provider_block() {
    check_rule(
        &RULE,
        r#"
terraform {
  required_providers {
    a = { source = "acme/a", version = "1.0" }
  }
}
provider "a" { version = "1.0" }
#^^^^^^^^^^^ move the `version` of provider `a` to `required_providers`
"#,
    );
}
