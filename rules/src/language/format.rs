use crate::prelude::*;

rule! {
    /// Finds files that `terraform fmt` would change.
    ///
    /// With `--fix` it formats them, so a Git hook does not need Terraform. Each file gets one
    /// finding, at the first line that would change. To ignore it, use `tflint-ignore-file`.
    ///
    /// ```hcl,bad
    /// locals {
    ///     zone = "b"
    ///     ports = [80,443]
    /// }
    /// ```
    ///
    /// ```hcl,good
    /// locals {
    ///   zone  = "b"
    ///   ports = [80, 443]
    /// }
    /// ```
    ///
    /// It checks only a module's own files, not `.tfvars` or test files.
    name: "terraform_format",
    severity: Notice,
    preset: Named,
    fix: Safe,
}

fn check(ctx: &mut Context) {
    for file in ctx.files() {
        let edits = hcl::format::edits(file);
        let Some(first) = edits.first() else {
            continue;
        };
        let (before, after) = file.text().split_at(first.span.start as usize);
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let end = before.len() + after.lines().next().map_or(0, str::len);
        let message = "this file is not formatted as `terraform fmt` would, from this line on";
        ctx.report(file.at(Span::new(start, end)), message)
            .anchored(Anchor::File)
            .fix(Safety::Safe, Some(edits));
    }
}

#[test]
fn one_finding_formats_the_file() {
    check_rule(
        &RULE,
        r#"
locals {
a="${b}"
#^^^^^^^ this file is not formatted as `terraform fmt` would, from this line on
    cde = 1
}
# file: other.tf.json
{   "locals":{}}
# file: unfinished.tf
# broken
locals   {"#,
    )
    .fixes_to("locals {\n  a   = b\n  cde = 1\n}");
}
