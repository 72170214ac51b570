//! The values that flow through resources and calls under `--strict`.

use crate::marked::{check, workspace};

const FAILURES: [&str; 4] = [
    "--strict",
    "--only=terraform_invalid_expression",
    "--only=terraform_invalid_function_call",
    "--only=terraform_variable_validation",
];

#[test]
fn instances_and_arguments_are_known_only_under_strict() {
    let module = r#"
resource "terraform_data" "net" {
  count = 2
  input = "10.${count.index}.0.0/28"
}
locals {
  third  = terraform_data.net[2].id
#          ^^^^^^^^^^^^^^^^^^^^^ there is no index 2 in a tuple of length 2
  subnet = cidrsubnet(terraform_data.net[1].input, 8, 0)
#          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ [terraform_invalid_function_call]
  typo   = [for net in terraform_data.net : net.inptu]
#                                           ^^^^^^^^^ there is no attribute or key "inptu"
  fine   = [try(terraform_data.net[2].id, ""), element(terraform_data.net[*].id, 2)]
}
"#;
    check(&FAILURES, module);
    let unmarked: Vec<_> = module.lines().filter(|line| !line.starts_with('#')).collect();
    check(&FAILURES[1..], &unmarked.join("\n"));
}

#[test]
fn a_block_that_may_have_no_instance_fails_only_for_any_input() {
    check(
        &FAILURES,
        r#"
variable "on" { default = true }
resource "terraform_data" "none" { count = 0 }
resource "terraform_data" "maybe" {
  count = var.on ? 1 : 0
  input = terraform_data.none[0].id
  triggers_replace = terraform_data.none[0].id[0]
#                    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ a string has no elements
}
"#,
    );
}

#[test]
fn a_call_is_blamed_for_what_it_causes_and_for_nothing_else() {
    let run = check(
        &[&FAILURES[..], &["."]].concat(),
        r#"
# file: main.tf
module "a" {
  source = "./app"
  name   = "a"
  size   = "huge"
#          ^^^^^^ in app/main.tf, there is no attribute or key "huge"
}
module "same" {
  source = "./app"
  name   = "a"
  size   = "huge"
#          ^^^^^^ in app/main.tf, there is no attribute or key "huge"
}
module "b" {
#^^^^^^^^^ it rests on the default of `name`
  source = "./app"
  size   = "small"
}
module "refused" {
  source = "./app"
  name   = "a"
  size   = ""
#          ^^ the value for `size` fails its validation
}
# file: app/main.tf
variable "name" { default = null }
variable "size" {
  validation { condition = var.size != "" }
}
locals { cores = { small = 1 } }
resource "terraform_data" "node" {
  for_each = { only = var.size }
  input    = local.cores[each.value]
}
output "label" { value = "app-${var.name}" }
output "own" { value = terraform_data.pair[2].id }
#                      ^^^^^^^^^^^^^^^^^^^^^^ there is no index 2
resource "terraform_data" "pair" { count = 2 }
"#,
    );
    let issues = run.json()["issues"].take();
    let blamed = issues.as_array().unwrap().iter().find(|it| it["range"]["start"]["line"] == 4);
    assert_eq!(blamed.unwrap()["callers"][1]["filename"], "app/main.tf");
}

#[test]
fn calls_may_feed_each_other() {
    let repository = workspace(
        r#"
# file: main.tf
module "a" {
  source = "./group"
  name   = "a"
  peer   = module.b.name
}
module "b" {
  source = "./group"
  name   = "b"
  peer   = module.a.name
}
# file: group/main.tf
variable "name" {}
variable "peer" {}
resource "terraform_data" "this" { input = "${var.name}-${var.peer}" }
output "name" { value = var.name }
output "pair" { value = terraform_data.this.input }
output "id" { value = terraform_data.this.id }
"#,
    );
    let expressions = ["[module.a.pair, module.b.pair]", "module.a.id", "terraform.workspace"];
    let flags = expressions.map(|expression| format!("--eval={expression}"));
    let flags = flags.each_ref().map(String::as_str);
    let strict = repository.run(&[&flags[..], &["--strict"]].concat());
    assert_eq!(strict.stdout, "[\"a-b\",\"b-a\"]\n(known after apply)\n(unknown)\n");
    assert_eq!(repository.run(&flags).stdout, "(unknown)\n(unknown)\n\"default\"\n");
}

#[test]
fn an_installed_module_counts_while_its_source_and_version_fit() {
    let repository = workspace(
        r#"
# file: .terraform/modules/modules.json
{"Modules": [{"Key": "net", "Source": "registry.terraform.io/acme/net/aws", "Version": "2.3.0", "Dir": ".terraform/modules/net"}]}
# file: .terraform/modules/net/main.tf
output "zones" { value = ["a"] }
"#,
    );
    for (source, version, count) in [
        ("acme/net/aws", "~> 2.1", 1),
        ("acme/net/aws", "~> 3.0", 0),
        ("other/net/aws", "2.3.0", 0),
    ] {
        let call =
            format!("module \"net\" {{\n  source = \"{source}\"\n  version = \"{version}\"\n}}\n");
        repository.write("main.tf", call + "output \"o\" { value = module.net.zones[1] }\n");
        assert_eq!(repository.lint(&FAILURES).findings().len(), count, "{source} {version}");
    }
}

#[test]
fn a_provider_judges_what_a_call_passes() {
    check(
        &["--strict", "--only=aws_invalid_value", "--only=aws_missing_argument", "."],
        r#"
# file: main.tf
module "net" {
  source = "./net"
  range  = "10.0.0.0"
#          ^^^^^^^^^^ [aws_invalid_value] "10.0.0.0" is not a valid `cidr_block`
  vpc    = null
#          ^^^^ [aws_missing_argument] needs a value for `vpc_id`, and this is null
}
# file: net/main.tf
variable "range" {}
variable "vpc" {}
resource "aws_subnet" "this" {
  cidr_block = var.range
  vpc_id     = var.vpc
}
"#,
    );
}

#[test]
fn a_secret_that_a_module_outputs_is_not_quoted() {
    let run = check(
        &FAILURES,
        r#"
# file: main.tf
module "db" { source = "./db" }
locals {
  a = { x = 1 }[module.db.marked]
#     ^^^^^^^^^^^^^^^^^^^^^^^^^^^
  b = { x = 1 }[module.db.login.password]
#     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
}
# file: db/main.tf
output "marked" {
  value     = "q7Lm2xVr9T"
  sensitive = true
}
output "login" { value = { password = "zK4bWn8pRs" } }
"#,
    );
    assert!(
        !run.stdout.contains("q7Lm2xVr9T") && !run.stdout.contains("zK4bWn8pRs"),
        "{}",
        run.stdout
    );
}

#[test]
fn a_long_chain_of_resources_is_followed_or_given_up_on() {
    for (length, count) in [(1_000, 1), (6_000, 0)] {
        let link = |n| {
            format!(
                "resource \"terraform_data\" \"t{n}\" {{ input = terraform_data.t{}.input }}\n",
                n + 1
            )
        };
        let chain: String = (0..length).map(link).collect();
        let end = format!("resource \"terraform_data\" \"t{length}\" {{ input = [] }}\n");
        let repository =
            workspace(&format!("locals {{ first = terraform_data.t0.input[0] }}\n{chain}{end}"));
        assert_eq!(repository.lint(&FAILURES).findings().len(), count);
    }
}

#[test]
fn nested_blocks_are_counted_and_each_misreading_is_one_finding() {
    let rules = ["--only=google_unknown_attribute", "--only=google_unknown_argument"];
    check(
        &[&FAILURES[..], &rules].concat(),
        r#"
resource "google_compute_instance" "vm" {
  network_interface {}
  boot_disk "main" {}
#           ^^^^^^ a `boot_disk` block takes no label
}
locals {
  a = google_compute_instance.vm.network_interface[1].network
#     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ there is no index 1
  b = google_compute_instance.vm.network_interface[0].network[0]
#     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ has no elements
  c = google_compute_instance.vm.network_interface[0][0]
#     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ has no indexes
  d = google_compute_instance.vm.network_interface[0].netwrok
#     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ [google_unknown_attribute]
  e = google_compute_instance.vm.network_interface.network
#     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ [google_unknown_attribute]
  f = google_compute_instance.vm.scheduling[0].preemptible
}
"#,
    );
}

#[test]
fn equal_calls_are_no_twins_if_other_modules_are_installed_beneath_them() {
    let repository = workspace(
        r#"
# file: outer/main.tf
variable "name" {}
module "inner" {
  source = "acme/queue/aws"
  name   = var.name
}
# file: .terraform/modules/old/main.tf
variable "name" {}
resource "aws_sqs_queue" "q" { name = var.name }
output "o" { value = tonumber(var.name) }
# file: .terraform/modules/new/main.tf
variable "name" {}
"#,
    );
    let call = |n| format!("module \"m{n}\" {{\n  source = \"./outer\"\n  name = \"jobs\"\n}}\n");
    repository.write("main.tf", (0..10).map(call).collect::<String>());
    let installed = (0..10).map(|n| {
        serde_json::json!({
            "Key": format!("m{n}.inner"),
            "Source": "registry.terraform.io/acme/queue/aws",
            "Dir": if n == 5 { ".terraform/modules/new" } else { ".terraform/modules/old" },
        })
    });
    let manifest = serde_json::json!({ "Modules": Vec::from_iter(installed) });
    repository.write(".terraform/modules/modules.json", manifest.to_string());
    for (rule, count) in [("terraform_invalid_function_call", 9), ("aws_duplicate_name", 8)] {
        let found = repository.lint(&["--strict", &format!("--only={rule}")]).findings();
        assert_eq!(found.len(), count, "{rule}");
    }
}

#[test]
fn the_same_text_in_json_is_another_argument() {
    check(
        &FAILURES,
        r#"
module "a" {
  source = "./child"
  size   = "\u0024{1}"
#          ^^^^^^^^^^^ the value for `size`
}
module "b" {
  source = "./child"
  size   = "\u0024{1}"
#          ^^^^^^^^^^^ the value for `size`
}
# file: more.tf.json
{"module": {"c": {"source": "./child", "size": "\u0024{1}"}}}
# file: child/main.tf
variable "size" { type = number }
"#,
    );
}
