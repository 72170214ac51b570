//! Terraform's and OpenTofu's files, JSON, and the corners of the grammar that they share.

use crate::repository::Repository;

const REFERENCES: &str = "--only=terraform_undefined_reference";

fn places(args: &[&str], files: &[(&str, &str)]) -> Vec<String> {
    Repository::new(files).lint(args).places()
}

#[test]
fn a_module_with_twins_is_judged_on_one_tools_files() {
    let files = [
        ("main.tf", "variable \"a\" {}"),
        ("main.tofu", "variable \"b\" {}"),
        ("more.tofu", "locals {\n  a = var.a\n  b = var.b\n}"),
        ("a.tofutest.hcl", "run \"r\" {\n  assert { condition = local.b }\n}"),
    ];
    let run = Repository::new(&files).lint(&[REFERENCES]);
    assert!(
        run.places().is_empty() && run.stderr.contains("more.tofu is not checked"),
        "{}",
        run.stderr
    );
    assert_eq!(places(&[REFERENCES, "--opentofu"], &files), ["more.tofu:2"]);
}

#[test]
fn a_test_file_gives_way_to_its_twin() {
    let test = "run \"r\" {\n  assert { condition = output.gone }\n}";
    let files =
        [("main.tf", ""), ("a.tftest.hcl", test), ("a.tofutest.hcl", test), ("b.tftest.hcl", test)];
    assert_eq!(places(&[REFERENCES], &files), ["a.tftest.hcl:2", "b.tftest.hcl:2"]);
    assert_eq!(places(&[REFERENCES, "--opentofu"], &files), ["a.tofutest.hcl:2", "b.tftest.hcl:2"]);
}

#[test]
fn tests_and_queries_declare_variables_too() {
    let files = [
        ("main.tf", ""),
        ("terraform.tfvars", "a = 1\nb = 1\nc = 1\nd = 1\n"),
        ("tests/a.tftest.hcl", "variable \"a\" {}"),
        ("a.tftest.json", r#"{"variable": {"b": {}}}"#),
        ("a.tfquery.hcl", "variable \"c\" {}"),
    ];
    assert_eq!(places(&["--only=terraform_tfvars_undeclared"], &files), ["terraform.tfvars:4"]);
}

#[test]
fn json_has_the_blocks_and_plain_text_of_native_syntax() {
    let root = r#"{
  "language": {"compatible_with": {"opentofu": ">= 1.12"}},
  "module": {"m": {"source": "./m", "lifecycle": {"enabled": false}, "_": {"count": {"a": 1}}}}
}"#;
    let called =
        r#"{"variable": {"count": {}}, "output": {"o": {"value": 1, "deprecated": "${a}"}}}"#;
    let files = [("main.tofu.json", root), ("m/main.tf.json", called)];
    let rules =
        [REFERENCES, "--only=terraform_module_arguments", "--only=terraform_required_version", "."];
    assert_eq!(
        Repository::new(&files).lint(&rules).findings(),
        ["m/main.tf.json:1 required_version"]
    );
}

#[test]
fn what_stands_in_an_escaping_block_has_its_value() {
    let root = r#"module "m" {
  source = "./m"
  _ { size = "t9.vast" }
}
resource "aws_instance" "a" {
  _ { instance_type = "t9.vast" }
}"#;
    let called =
        "variable \"size\" {}\nresource \"aws_instance\" \"a\" { instance_type = var.size }";
    let args = ["--enable-plugin=aws", "--only=aws_instance_invalid_type"];
    assert_eq!(
        places(&args, &[("main.tf", root), ("m/main.tf", called)]),
        ["main.tf:3", "main.tf:6"]
    );
}

#[test]
fn expressions_are_judged_only_for_releases_that_rlint_knows() {
    let required = |version| format!("terraform {{ required_version = \"{version}\" }}");
    let language = "language {\n  compatible_with { opentofu = \"~> 1.13\" }\n}".to_owned();
    for (name, settings, is_known) in [
        ("main.tf", required(">= 1.16.3"), true),
        ("main.tf", required("> 1.16, < 3, != 2.0"), true),
        ("main.tf", required(">= 1.17"), false),
        ("main.tf", required("~> 2"), false),
        ("main.tf", required("~> 0.12.0"), false),
        ("main.tofu", required(">= 1.12"), true),
        ("main.tofu", required(">= 1.13"), false),
        ("main.tofu", language, false),
    ] {
        let text = format!("{settings}\nlocals {{\n  a = novel()\n  b = 1 + []\n}}\n");
        let rules =
            ["--only=terraform_invalid_function_call", "--only=terraform_invalid_expression"];
        let run = Repository::new(&[(name, &text)]).lint(&rules);
        assert_eq!(run.places().len(), if is_known { 2 } else { 0 }, "{name}: {settings}");
        assert_eq!(run.stderr.matches("are not checked").count(), usize::from(!is_known));
    }
}
