use hcl::Position;

use crate::prelude::*;
use diagnostic::Place;

rule! {
    /// Finds modules that do not say which versions of Terraform they need.
    ///
    /// With `required_version`, a Terraform that is too old says so, instead of failing on syntax
    /// that it does not know. OpenTofu's `language` block counts too, if it names a version.
    ///
    /// ```hcl,bad
    /// terraform {}
    /// ```
    ///
    /// ```hcl,good
    /// terraform { required_version = ">= 1.9" }
    /// ```
    name: "terraform_required_version",
    severity: Warning,
    preset: Recommended,
    needs: { finds_omissions: true, quotes_only_names: true },
}

fn check(ctx: &mut Context) {
    let module = ctx.module;
    let settings = module.settings();
    if !settings.required_versions.is_empty() || !settings.opentofu_versions.is_empty() {
        return;
    }
    let only_file = if module.files().len() == 1 { ctx.files().next() } else { None };
    let file =
        || only_file.or_else(|| module.file("terraform.tf")).or_else(|| module.file("main.tf"));
    let place = match module.settings().blocks.first() {
        Some(block) => block.header().into(),
        None => file().map_or(ABSENT, |file| file.at(Span::default()).into()),
    };
    ctx.report(place, "this module has no `required_version`; set one in a `terraform` block")
        .anchored(Anchor::Module);
}

const NOWHERE: Position = Position { line: 0, column: 0 };
const ABSENT: Place = Place::Absent { name: "terraform.tf", start: NOWHERE, end: NOWHERE };

#[test]
fn where_the_finding_sits() {
    check_rule(&RULE, "locals {}\nterraform {}\n#^^^^^^^^ has no `required_version`\nterraform {}")
        .and_unmarked(&[]);
    check_rule(&RULE, "# file: a.tf").and_unmarked(&["a.tf:1:1"]);
    check_rule(&RULE, "# file: a.tf\n# file: main.tf").and_unmarked(&["main.tf:1:1"]);
    check_rule(&RULE, "# file: main.tf\n# file: terraform.tf").and_unmarked(&["terraform.tf:1:1"]);
    check_rule(&RULE, "# file: a.tf\n# file: b.tf").and_unmarked(&["terraform.tf:0:0"]);
}

#[test]
fn an_override_file_can_supply_it() {
    check_rule(&RULE, "locals {}\n# file: override.tf\nterraform { required_version = \"1.9\" }")
        .and_unmarked(&[]);
}
