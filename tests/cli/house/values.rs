//! What a rule sees of a block, and where its findings sit.

use super::{ONLY, RULE_FILE, check_rule, lint, rule, small_machines};
use crate::repository::Repository;

/// The message of a rule that always fails, for the one block of `pattern`.
#[track_caller]
fn message(pattern: &str, template: &str, module: &str) -> String {
    let run = lint(&rule(pattern, "false", template, ""), module);
    assert_eq!(run.findings().len(), 1, "{}", run.stdout);
    run.json()["issues"][0]["message"].as_str().unwrap().to_owned()
}

#[test]
fn only_what_is_known_and_not_null_is_judged() {
    check_rule(
        &small_machines(""),
        r#"
variable "usual" { default = "m5.large" }
variable "number" { type = number }
resource "aws_instance" "unseen" { instance_type = var.usual }
resource "aws_instance" "absent" {}
resource "aws_instance" "none" {
  count         = 0
  instance_type = "m5.large"
}
resource "aws_instance" "some" {
  count         = var.number
  instance_type = "m5.large"
#                 ^^^^^^^^^^ m5.large is large
}
resource "aws_instance" "alike" {
  for_each      = { a = "t3.nano", b = "c5.large", c = "c5.large" }
  instance_type = each.value
#                 ^^^^^^^^^^ c5.large is large
}
"#,
    );
}

#[test]
fn a_call_is_blamed_only_for_what_it_causes() {
    check_rule(
        &small_machines(""),
        r#"
module "large" {
  source = "./vm"
  size   = "m5.large"
#          ^^^^^^^^^^ in aws_instance.sized of vm/main.tf, m5.large is large
}
module "usual" { source = "./vm" }
#^^^^^^^^^^^^^ the default of `size`
# file: vm/main.tf
variable "size" { default = "c5.large" }
resource "aws_instance" "sized" { instance_type = var.size }
resource "aws_instance" "fixed" {
  instance_type = "r5.large"
#                 ^^^^^^^^^^ r5.large
}
"#,
    );
}

#[test]
fn a_rule_for_one_environment_blames_the_call() {
    let rule = small_machines("when = block.environment == \"dev.tfvars\"");
    let repository = Repository::new(&[
        (RULE_FILE, &rule),
        ("main.tf", "module \"vm\" { source = \"./vm\" }"),
        ("vm/main.tf", super::LARGE),
        ("dev.tfvars", ""),
        ("prod.tfvars", ""),
    ]);
    let run = repository.lint(&[".", ONLY, "--environments=*.tfvars"]);
    assert_eq!(run.places(), ["main.tf:1"]);
    assert!(run.stdout.contains("this holds in dev.tfvars"), "{}", run.stdout);
}

#[test]
fn nested_blocks_are_lists_in_any_use() {
    let module = r#"
resource "aws_security_group" "web" {
  ingress { from_port = "80" }
  dynamic "ingress" {
    for_each = [22]
    content {
      from_port   = ingress.value
      cidr_blocks = ["0.0.0.0/0"]
    }
  }
  dynamic "egress" {
    for_each = []
    content {}
  }
}"#;
    for (expression, expected) in [
        ("self.ingress[*].from_port", "[80,22]"),
        ("[for it in coalesce(self.ingress, []) : it.to_port]", "[null,null]"),
        ("[for it in flatten([tolist(self.ingress)]) : it.protocol]", "[null,null]"),
        ("self.ingress[0]", r#"{"cidr_blocks":null,"from_port":80}"#),
        ("[self.egress, self.egress[*]]", "[null,[]]"),
        ("block_of(self.ingress[1]).address", "aws_security_group.web.ingress[1]"),
        ("[accepts(\"tags\"), accepts(\"arn\"), accepts(\"size\")]", "[true,false,false]"),
        ("self.tags.Owner", "null"),
        ("format(\"<%s>\", self.name)", "<null>"),
        ("self.id", "(unknown)"),
    ] {
        assert_eq!(message("resource.*", &format!("${{{expression}}}"), module), expected);
    }
}

#[test]
fn json_gives_the_same_values() {
    let module = r#"{"resource": {"aws_security_group": {"web": {
  "tags": {"Owner": "core"}, "depends_on": ["aws_vpc.main"], "ingress": {"from_port": 22}
}}}}"#;
    let template = "${self.tags.Owner} ${self.depends_on} ${self.ingress[0].from_port}";
    let rule = rule("resource.*", "false", template, "");
    let run = Repository::new(&[(RULE_FILE, &rule), ("main.tf.json", module)]).lint(&[ONLY]);
    assert_eq!(run.json()["issues"][0]["message"], "core [aws_vpc.main] 22");
}

#[test]
fn what_is_not_a_value_is_its_text() {
    let module =
        "resource \"a_b\" \"c\" {\n provider = a.west\n lifecycle { ignore_changes = [tags] }\n}";
    let template = "${self.provider} ${self.lifecycle[0].ignore_changes} ${block.labels}";
    assert_eq!(message("resource.a_b", template, module), r#"a.west [tags] ["a_b","c"]"#);
    assert_eq!(
        message("variable", "${self.type}", "variable \"a\" { type = set(any) }"),
        "set(any)"
    );
}

#[test]
fn terraform_blocks_count_as_one() {
    let module = "terraform {\n backend \"s3\" {}\n}\nterraform { required_version = \">= 1\" }";
    let template = "${block_of(self.backend[0]).type} ${self.required_version}";
    assert_eq!(message("terraform", template, module), "s3 >= 1");
}

#[test]
fn a_provider_is_known_only_where_the_root_is() {
    let condition = "self.tags != null || block.provider.default_tags != null";
    check_rule(
        &rule("resource.aws_*", condition, "no tags", ""),
        r#"
# file: tagged/main.tf
provider "aws" {
  default_tags { tags = { Owner = "core" } }
}
module "queue" { source = "../queue" }
# file: bare/main.tf
provider "aws" {}
module "queue" { source = "../queue" }
#^^^^^^^^^^^^^ no tags
# file: queue/main.tf
resource "aws_sqs_queue" "jobs" {}
# file: library/main.tf
resource "aws_sqs_queue" "jobs" {}
"#,
    );
}

#[test]
fn a_finding_sits_at_the_first_argument_that_is_set_or_at_the_chosen_one() {
    let module = "resource \"a_b\" \"c\" {\n  y = 1\n  x = 1\n  inner {}\n}";
    for (condition, place) in [
        ("self.w == 0 || self.x == 0 || self.y == 0", "main.tf:3"),
        ("self.x == 0\n at = self.y", "main.tf:2"),
        ("self.inner == null", "main.tf:4"),
        ("self.w != null", "main.tf:1"),
    ] {
        assert_eq!(lint(&rule("resource.a_b", condition, "no", ""), module).places(), [place]);
    }
}

#[test]
fn no_message_or_excerpt_shows_a_secret() {
    let module = r#"
variable "word" { sensitive = true }
resource "aws_secretsmanager_secret_version" "a" {
  secret_string = "walnut"
  secret_id     = var.word
  settings      = { DB_PASSWORD = "walnut", url = "https://me:walnut@example.com" }
}"#;
    let template = "${self.secret_string} ${nonsensitive(self.secret_id)} ${self.settings.url} \
                    ${self.settings.DB_PASSWORD} ${nonsensitive(jsonencode(self))}";
    for (condition, status) in [
        ("self.secret_string != \"wal\\u006eut\"", 2),
        ("parseint(nonsensitive(self.secret_id), 2) > 0", 1),
    ] {
        let rule = rule("resource.*", condition, template, "");
        let values = ("terraform.tfvars", "word = \"walnut\"");
        let run = Repository::new(&[(RULE_FILE, &rule), ("main.tf", module), values]).run(&[ONLY]);
        let output = run.stdout + &run.stderr;
        assert!(run.status == status && !output.contains("walnut"), "{output}");
    }
}

#[test]
fn each_terragrunt_unit_is_an_environment() {
    let unit =
        |size| format!("terraform {{ source = \"../vm\" }}\ninputs = {{ size = \"{size}\" }}");
    let module =
        "variable \"size\" {}\nresource \"aws_instance\" \"a\" { instance_type = var.size }";
    let repository = Repository::new(&[
        (RULE_FILE, &small_machines("when = block.environment != \"prod\"")),
        ("vm/main.tf", module),
        ("dev/terragrunt.hcl", &unit("t3.nano")),
        ("test/terragrunt.hcl", &unit("m5.large")),
        ("prod/terragrunt.hcl", &unit("m5.metal")),
    ]);
    let run = repository.lint(&[".", ONLY]);
    assert_eq!(run.places(), ["vm/main.tf:2"]);
    assert_eq!(run.json()["issues"][0]["message"], "m5.large is large; this holds in test");
}
