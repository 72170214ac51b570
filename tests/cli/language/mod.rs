//! What the language refuses in its own blocks.
//!
//! Each line of the two tables is a module, with `;` for a line end and `@NAME` for the start of
//! another file. Terraform 1.15.5 or OpenTofu 1.11.5 takes each accepted one, and neither takes a
//! refused one, unless its finding is the warning on a dropped attribute.

mod terragrunt;

use std::collections::BTreeMap;

use crate::repository::Repository;

const DECLARED: &str = "variable \"v\" { default = \"a\" }\nlocals { l = \"a\" }\nresource \"terraform_data\" \"r\" {}";
const RULES: [&str; 4] = [
    "--only=terraform_invalid_block",
    "--only=terraform_invalid_refactoring",
    "--only=terraform_version_conflict",
    "--only=terraform_dropped_attribute",
];

/// The messages for each of the modules that has any.
fn messages<'m>(modules: &[&'m str]) -> BTreeMap<&'m str, String> {
    let repository = Repository::new(&[]);
    for (folder, line) in modules.iter().enumerate() {
        repository.write(&format!("{folder}/declared.tf"), DECLARED);
        repository.write(&format!("{folder}/m/main.tf"), "output \"o\" { value = 1 }");
        for file in format!("main.tf {line}").replace("main.tf @", "").split(" @") {
            let (name, text) = file.split_once(' ').unwrap();
            let text = text.replace("; ", "\n").replace("{ ", "{\n").replace(" }", "\n}");
            repository.write(&format!("{folder}/{name}"), text);
        }
    }
    let report = repository.lint(&[&RULES[..], &["."]].concat()).json();
    let mut found = BTreeMap::<_, String>::new();
    for issue in report["issues"].as_array().unwrap() {
        let (folder, _) = issue["range"]["filename"].as_str().unwrap().split_once('/').unwrap();
        let module = modules[folder.parse::<usize>().unwrap()];
        found.entry(module).or_default().push_str(issue["message"].as_str().unwrap());
    }
    found
}

#[test]
fn each_mistake_has_one_finding() {
    let lines: Vec<_> = include_str!("refused.txt").lines().collect();
    let modules: Vec<_> = lines.iter().copied().step_by(2).collect();
    let found = messages(&modules);
    for case in lines.chunks(2) {
        assert_eq!(found.get(case[0]).map(String::as_str), Some(case[1].trim()), "{}", case[0]);
    }
}

#[test]
fn what_either_tool_accepts_has_none() {
    let modules: Vec<_> = include_str!("accepted.txt").lines().collect();
    assert_eq!(messages(&modules), BTreeMap::new());
}

fn places(rule: &str, files: &[(&str, &str)]) -> Vec<String> {
    Repository::new(files).lint(&[&format!("--only={rule}"), "."]).places()
}

#[test]
fn json_shares_the_grammar() {
    let text = r#"{
  "variable": {"a": {"//": "comment", "defualt": 1, "description": "${no template}"}},
  "resource": {"a_b": {"c": {
    "depends_on": ["var.a"],
    "rule": {"dynamic": {"d": {"for_each": []}}},
    "lifecycle": {"ignore_changes": "all", "prevent_destory": true},
    "provisioner": {"local-exec": {"command": "a", "environment": {"a": 1}, "when": "destroy"}}
  }}},
  "terraform": {
    "backend": {"remote": {"workspaces": {"name": "${a.b}"}}},
    "required_providers": {"a": {"source": "a/a", "configuration_aliases": ["a.b"]}}
  }
}"#;
    assert_eq!(
        places("terraform_invalid_block", &[("a.tf.json", text), ("b.tf.json", "\u{feff}{}")]),
        ["a.tf.json:2", "a.tf.json:5", "a.tf.json:6", "b.tf.json:1"]
    );
}

#[test]
fn a_provider_anywhere_beneath_a_call_rules_out_its_repetition() {
    let files = [
        ("main.tf", "module \"a\" {\n  source = \"./a\"\n  count = 1\n}"),
        ("a/main.tf", "module \"b\" { source = \"./b\" }"),
        ("a/b/main.tf", "provider \"aws\" { region = \"a\" }"),
    ];
    assert_eq!(places("terraform_invalid_block", &files), ["main.tf:3"]);
}

#[test]
fn a_conflict_is_reported_where_the_constraints_meet() {
    let requires = |version: &str| {
        format!(
            "terraform {{\n  required_providers {{ aws = {{ version = \"{version}\" }} }}\n}}\n"
        )
    };
    let call = |name: &str| format!("module \"{name}\" {{ source = \"../{name}\" }}\n");
    let lock = "provider \"registry.terraform.io/hashicorp/aws\" { version = \"5.1.0\" }";
    let configured = requires(">= 5.2") + "provider \"aws\" { region = \"a\" }";
    let files = [
        ("old/main.tf", &*requires("~> 5.0")),
        ("new/main.tf", &requires(">= 6")),
        ("new/.terraform.lock.hcl", lock),
        ("both/main.tf", &(call("old") + &call("new"))),
        ("above/main.tf", &call("both")),
        ("root/main.tf", &configured),
        ("root/.terraform.lock.hcl", lock),
    ];
    assert_eq!(places("terraform_version_conflict", &files), ["both/main.tf:2", "root/main.tf:2"]);
}

#[test]
fn dropped_keys_are_sought_in_all_that_is_written_out() {
    let call = r#"module "m" {
  source = "./m"
  a = [for name in [] : { size = 1, sise = 2 }]
  b = true ? { x = { size = 1, more = 2 } } : merge({ x = { size = 1, more = 2 } })
  c = { sise = 1 }
}"#;
    let called = r#"variable "a" { type = list(object({ size = number })) }
variable "b" { type = map(object({ size = number })) }
variable "c" { type = object({ size = number }) }"#;
    let files = [("main.tf", call), ("m/main.tf", called)];
    assert_eq!(places("terraform_dropped_attribute", &files), ["main.tf:3", "main.tf:4"]);
}
