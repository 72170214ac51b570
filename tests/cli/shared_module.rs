//! One module that several Terragrunt units run.

use crate::repository::Repository;

const PLAIN_UNIT: &str = "terraform { source = \"../mod\" }\n";

fn unit_generating(text: &str) -> String {
    format!("{PLAIN_UNIT}generate \"g\" {{\n path = \"g.tf\"\n contents = \"{text}\"\n}}\n")
}

#[test]
fn nothing_is_deleted_that_any_unit_of_a_module_reads() {
    let reader = unit_generating("locals { region = var.region }");
    let repository = Repository::new(&[
        ("a/terragrunt.hcl", PLAIN_UNIT),
        ("z/terragrunt.hcl", &reader),
        ("mod/main.tf", "variable \"region\" {}\n"),
    ]);
    let diff = |path| repository.run(&["--diff", "--unsafe-fixes", path]).stdout;
    assert!(!diff("mod").contains("-variable") && !diff(".").contains("-variable"));
    repository.write("z/terragrunt.hcl", PLAIN_UNIT);
    assert!(diff("mod").contains("-variable"));
}

#[test]
fn units_outside_the_run_are_those_that_git_does_not_ignore() {
    let writer = unit_generating("locals { made = 1 }");
    for (ignored, findings) in [("/a/terragrunt.hcl", 0), ("/z/", 1)] {
        let repository = Repository::new(&[
            (".git/HEAD", ""),
            (".gitignore", ignored),
            ("a/terragrunt.hcl", PLAIN_UNIT),
            ("z/terragrunt.hcl", &writer),
            ("mod/main.tf", "output \"a\" { value = local.made }"),
        ]);
        let run = repository.lint(&["--only=terraform_undefined_reference", "mod"]);
        assert_eq!(run.places().len(), findings, "{ignored}");
    }
}
