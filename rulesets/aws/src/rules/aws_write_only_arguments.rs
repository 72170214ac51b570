use rlint_sdk::{Context, Edit, Query, Rule, Safety, Severity};

pub(super) const RULE: Rule = Rule::new("aws_write_only_arguments", Severity::Warning, check)
    .about(
        "Finds secrets in arguments that have a write-only twin, which keeps them out of the \
         state. The fix is unsafe: the twin needs Terraform 1.11, and is sent again only when \
         its version changes.",
    )
    .on(&["resource.aws_*"])
    .off_by_default()
    .fixable(Safety::Unsafe);

/// Type, argument, and how to move to its twin: `rename`, `rename+version` or `manual`.
const ARGUMENTS: &str = include_str!("../../data/write_only.txt");

fn check(ctx: &mut Context) {
    for row in ARGUMENTS.lines() {
        if let [resource_type, name, step] = Vec::from_iter(row.split('\t'))[..]
            && ctx.types("resource").any(|present| present == resource_type)
        {
            check_argument(ctx, resource_type, name, step);
        }
    }
}

fn check_argument(ctx: &mut Context, resource_type: &str, name: &str, step: &str) {
    let (twin, version) = (format!("{name}_wo"), format!("{name}_wo_version"));
    for resource in ctx.blocks(Query::resource(resource_type).attributes([name, &twin, &version])) {
        let Some(secret) = resource.attribute(name).filter(|secret| !secret.value.is_null()) else {
            continue;
        };
        let rename = Edit::replace(secret.name_range, &twin);
        let edits = match step {
            // The fix would set the twin or its version twice.
            _ if resource.attributes.len() > 1 => None,
            "rename" => Some(vec![rename]),
            "rename+version" => ctx
                .line_after(secret.range(), format!("{version} = 1"))
                .map(|line| vec![rename, line]),
            _ => None,
        };
        let finding = ctx.report(
            secret.value_range,
            format!("`{name}` is kept in the state; use the write-only `{twin}`"),
        );
        finding.secret = true;
        if let Some(edits) = edits {
            finding.fix(Safety::Unsafe, edits);
        }
    }
}

#[test]
fn the_fix_renames_and_adds_a_version() {
    crate::test(&RULE)
        .check(
            r#"
variable "unknown" {}
resource "aws_rds_cluster" "a" {
  master_password = var.unknown
#                   ^^^^^^^^^^^
}
"#,
        )
        .fixes_to(
            r#"
variable "unknown" {}
resource "aws_rds_cluster" "a" {
  master_password_wo = var.unknown
  master_password_wo_version = 1
}
"#,
        );
}

#[test]
fn null_is_no_secret() {
    crate::test(&RULE).check(
        r#"
resource "aws_rds_cluster" "a" {
  master_password = null
}
"#,
    );
}

#[test]
fn no_fix_where_a_rename_would_break_the_resource() {
    let source = r#"
resource "aws_elasticache_user" "list" {
  passwords = ["a"]
}
resource "aws_ssm_parameter" "both" {
  value    = "a"
  value_wo = null
}
"#;
    crate::test(&RULE).run(source).says("passwords_wo").says("value_wo").fixes_to(source);
}
