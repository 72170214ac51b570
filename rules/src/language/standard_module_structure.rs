use hcl::{File, Position};

use crate::prelude::*;
use diagnostic::Place;

rule! {
    /// Finds departures from the usual files: `main.tf`, `variables.tf` and `outputs.tf`.
    ///
    /// Readers look there first. Each file should exist, even if it is empty. Variables belong in
    /// `variables.tf`, and outputs in `outputs.tf`. Files in JSON syntax are exempt, and a `.tofu`
    /// file counts as the `.tf` file of the same name.
    ///
    /// ```hcl,bad
    /// # file: main.tf
    /// variable "zone" {}
    /// ```
    ///
    /// ```hcl,good
    /// # file: main.tf
    /// # file: outputs.tf
    /// # file: variables.tf
    /// variable "zone" {}
    /// ```
    name: "terraform_standard_module_structure",
    severity: Warning,
    preset: All,
    needs: { quotes_only_names: true },
}

fn check(ctx: &mut Context) {
    let module = ctx.module;
    let can_be_missing = !ctx.files().all(File::is_json);
    for (name, kind) in [
        ("main.tf", None),
        ("variables.tf", Some(Kind::Variable)),
        ("outputs.tf", Some(Kind::Output)),
    ] {
        let home = module.file(name);
        let blocks = kind.map_or(&[][..], |kind| module.blocks(kind));
        if home.is_none() && blocks.is_empty() && can_be_missing {
            let (start, end) = (Position { line: 1, column: 1 }, Position { line: 0, column: 0 });
            ctx.report_omission(
                Place::Absent { name, start, end },
                format!("this module has no {name}; add one, even if empty"),
            );
        }
        for block in blocks {
            let file = block.header().file;
            if !file.is_json() && home.is_none_or(|home| !std::ptr::eq(home, file)) {
                ctx.report(
                    block.header(),
                    format!("move {} `{}` to {name}", block.kind(), block.name()),
                );
            }
        }
    }
}

#[test]
fn a_misplaced_block_stands_for_its_missing_file() {
    check_rule(&RULE, "# file: vpc.tf\noutput \"a\" {}\n#^^^^^^^^^ move output `a` to outputs.tf")
        .and_unmarked(&[
            "main.tf:1:1 this module has no main.tf; add one, even if empty",
            "variables.tf:1:1",
        ]);
}

#[test]
fn json_and_opentofu_files() {
    check_rule(&RULE, "# file: a.tf.json\n{\"variable\": {\"a\": {}}}").and_unmarked(&[]);
    check_rule(
        &RULE,
        "# file: main.tofu\n# file: variables.tf\n# file: outputs.tofu\noutput \"a\" {}",
    )
    .and_unmarked(&[]);
}
