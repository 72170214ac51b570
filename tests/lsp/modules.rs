use std::fs;

use crate::editor::{Editor, NONE, TYPED, UNTYPED, UNUSED};

const READER: &str = "output \"zone\" { value = var.zone }\n";
const AWS: [&str; 2] = ["--enable-plugin=aws", "--only=aws_instance_invalid_type"];
const INSTANCE: &str =
    "variable \"size\" {}\nresource \"aws_instance\" \"web\" {\n  instance_type = var.size\n}\n";
const CALLER: &str = "module \"web\" {\n  source = \"../web\"\n  size = \"t2.huge\"\n}\n";

#[test]
fn an_edit_moves_findings_in_a_closed_file() {
    let mut editor = Editor::new(&[("variables.tf", UNTYPED), ("outputs.tf", READER)], &[UNUSED]);
    editor.open("outputs.tf");
    assert_eq!(editor.problems(), NONE);
    editor.edit("outputs.tf", "");
    assert_eq!(editor.problems(), ["variables.tf:0 unused_declarations"]);
    editor.edit("outputs.tf", READER);
    assert_eq!(editor.problems(), NONE);
}

#[test]
fn closing_drops_the_unsaved_text_and_at_last_the_module() {
    let files = [("a/variables.tf", UNTYPED), ("b/main.tf", UNTYPED)];
    let both = ["a/variables.tf:0 unused_declarations", "b/main.tf:0 unused_declarations"];
    let mut editor = Editor::new(&files, &[UNUSED]);
    for (name, _) in files {
        editor.open(name);
    }
    editor.open_with("a/unsaved.tf", READER);
    assert_eq!(editor.problems(), both[1..]);
    editor.close("a/unsaved.tf");
    assert_eq!(editor.problems(), both);
    editor.close("b/main.tf");
    assert_eq!(editor.problems(), both[..1]);
}

#[test]
fn files_that_change_on_disk_are_read_again() {
    let mut editor = Editor::new(&[("main.tf", "")], &[TYPED]);
    editor.open("main.tf");
    assert_eq!(editor.problems(), NONE);
    editor.write("pulled.tf", UNTYPED);
    editor.report_change_on_disk("pulled.tf");
    assert_eq!(editor.problems(), ["pulled.tf:0 typed_variables"]);

    // Not every editor reports such changes.
    fs::remove_file(editor.path("pulled.tf")).unwrap();
    editor.edit("main.tf", "\n");
    assert_eq!(editor.problems(), NONE);
}

#[test]
fn an_edit_of_a_called_module_reaches_its_caller_unasked() {
    let mut editor = Editor::new(&[("dev/main.tf", CALLER), ("web/main.tf", INSTANCE)], &AWS);
    editor.open("dev/main.tf");
    editor.open("web/main.tf");
    assert_eq!(editor.problems(), ["dev/main.tf:2 aws_instance_invalid_type"]);
    let related = editor.diagnostics("dev/main.tf")[0]["relatedInformation"].take();
    assert_eq!(related[1]["location"]["uri"], editor.uri("web/main.tf"));

    editor.edit("web/main.tf", &INSTANCE.replace("var.size", "\"t3.micro\""));
    while !editor.problems_so_far().is_empty() {
        editor.receive();
    }
}

#[test]
fn an_error_in_a_called_module_is_shown_once() {
    let files =
        [("dev/main.tf", CALLER), ("prd/main.tf", CALLER), ("web/main.tf", "locals { a = }\n")];
    let mut editor = Editor::new(&files, &["--only=terraform_comment_syntax"]);
    for (name, _) in files {
        editor.open(name);
        assert_eq!(editor.problems(), ["web/main.tf:0 error"]);
    }
}

#[test]
fn unsaved_values_count() {
    for (name, flag) in [
        ("terraform.tfvars", "--force"),
        ("dev.values", "--var-file=dev.values"),
        ("envs/dev.tfvars", "--var-file=envs/dev.tfvars"),
    ] {
        let files = [("main.tf", INSTANCE), (name, "size = \"t3.micro\"\n")];
        let mut editor = Editor::new(&files, &[AWS[0], AWS[1], flag]);
        for (name, _) in files {
            editor.open(name);
        }
        assert_eq!(editor.problems(), NONE);
        editor.edit(name, "size = \"t2.huge\"\n");
        assert_eq!(editor.problems(), ["main.tf:2 aws_instance_invalid_type"]);
        editor.edit(name, "\nsize = ]\n");
        assert_eq!(editor.problems(), [format!("{name}:1 error")]);
    }
}

#[test]
fn unsaved_units_and_environments_reach_their_module() {
    let unit =
        |zones| format!("terraform {{ source = \"../app\" }}\ninputs = {{ zones = {zones} }}\n");
    let module = "variable \"zones\" { type = list(string) }\nlocals { first = var.zones[0] }\n";
    let (good, values) = (unit("[\"a\"]"), "app/envs/dev.tfvars");
    let files =
        [("live/terragrunt.hcl", &*good), ("app/main.tf", module), (values, "zones = [1]\n")];
    let rules = ["--only=terraform_invalid_expression", "--only=terraform_variable_validation"];
    let mut editor =
        Editor::new(&files, &[&rules[..], &["--strict", "--environments=envs/*"]].concat());
    editor.open("live/terragrunt.hcl");
    editor.edit("live/terragrunt.hcl", &unit("1"));
    assert_eq!(editor.problems(), ["live/terragrunt.hcl:1 variable_validation"]);

    editor.open("app/main.tf");
    editor.edit("live/terragrunt.hcl", &unit("[]"));
    assert_eq!(editor.problems(), ["app/main.tf:1 invalid_expression"]);
    editor.edit("live/terragrunt.hcl", &good);
    assert_eq!(editor.problems(), NONE);
    editor.open_with(values, "zones = []\n");
    assert_eq!(editor.problems(), ["app/main.tf:1 invalid_expression"]);
}
