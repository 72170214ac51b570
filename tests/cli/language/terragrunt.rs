//! Terragrunt's own blocks, its stack files, and the order of its units.

use super::places;
use crate::repository::Repository;

#[test]
fn a_mistake_in_an_included_file_is_one_finding() {
    let unit = "include { path = \"../root.hcl\" }\nskip = false\ninputs = { a = try(novel(), 1) }";
    let root =
        "terraform {\n  before_hok \"a\" {}\n}\ninputs = { a = get_evn(\"A\") }\nremote_state = {}";
    let files = [("root.hcl", root), ("a/terragrunt.hcl", unit), ("b/terragrunt.hcl", unit)];
    assert_eq!(places("terragrunt_invalid_block", &files), ["root.hcl:2", "root.hcl:4"]);
}

#[test]
fn the_paths_of_a_stack_count_unless_it_is_copied_first() {
    let stack =
        |kind: &str, source: &str| format!("{kind} \"a\" {{\n  source = \"{source}\"\n}}\n");
    let live = stack("stack", "../catalog") + &stack("unit", "../gone") + &stack("unit", "a.io/b");
    let copied = stack("unit", "../../gone");
    let files = [("live/terragrunt.stack.hcl", &*live), ("catalog/terragrunt.stack.hcl", &copied)];
    assert_eq!(places("terragrunt_missing_path", &files), ["live/terragrunt.stack.hcl:5"]);
}

#[test]
fn a_cycle_is_found_from_its_first_unit_alone() {
    let repository = Repository::new(&[
        ("a/terragrunt.hcl", "dependencies { paths = [\"../c\"] }"),
        ("b/terragrunt.hcl", "dependency \"d\" { config_path = \"../d\" }"),
        ("c/terragrunt.hcl", "dependencies { paths = [\"../b\"] }"),
        ("d/terragrunt.hcl", "dependency \"c\" { config_path = \"../c/terragrunt.hcl\" }"),
        (
            "e/terragrunt.hcl",
            "dependency \"e\" {\n  config_path = \".\"\n  enabled = get_env(\"A\")\n}",
        ),
    ]);
    for path in [".", "b"] {
        let run = repository.lint(&["--only=terragrunt_dependency_cycle", path]);
        assert_eq!(run.places(), ["b/terragrunt.hcl:1"]);
        assert!(run.stdout.contains("depends on itself through `d`, `c`"), "{}", run.stdout);
    }
}

#[test]
fn a_module_is_checked_as_each_unit_completes_it() {
    let unit = |contents: &str| {
        format!(
            "terraform {{ source = \"../m\" }}\ngenerate \"g\" {{\n  path = \"g.tf\"\n  \
             if_exists = \"overwrite\"\n  contents = \"{contents}\"\n}}"
        )
    };
    let module = "output \"a\" { value = local.a }\noutput \"b\" { value = local.b }\n\
                  output \"c\" { value = local.c }";
    let files = [
        ("m/main.tf", module),
        ("a/terragrunt.hcl", &unit("locals { a = 1 }")),
        ("b/terragrunt.hcl", &unit("locals { b = 1 }")),
    ];
    assert_eq!(
        places("terraform_undefined_reference", &files),
        ["m/main.tf:1", "m/main.tf:2", "m/main.tf:3"]
    );
}
