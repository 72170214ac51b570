//! The rulesets' rules about plans: when they run, and where their findings are.

use crate::marked::{check, workspace};

const TWO_USERS: &str = r#"
resource "aws_iam_user" "a" { name = "robot" }
resource "aws_iam_user" "b" { name = "Robot" }
resource "aws_instance" "c" {
  ami           = "ami-0123"
  instance_type = "t3.mirco"
}
"#;

fn rules_of_aws(config: &str, args: &[&str]) -> Vec<String> {
    let run = workspace(&format!("{TWO_USERS}# file: .tflint.hcl\n{config}\n")).lint(args);
    let issues = run.json()["issues"].as_array().unwrap().clone();
    let names = issues.iter().map(|issue| issue["rule"]["name"].as_str().unwrap().to_owned());
    names.filter(|name| name.starts_with("aws_")).collect()
}

#[test]
fn they_run_under_strict_or_by_name_unless_their_plugin_is_off() {
    const DUPLICATE: &str = "aws_duplicate_name";
    const RELEASED: &str = "aws_instance_invalid_type";
    let (on, off) = (r#"plugin "aws" { enabled = true }"#, r#"plugin "aws" { enabled = false }"#);
    assert_eq!(rules_of_aws(on, &[]), [RELEASED]);
    assert_eq!(rules_of_aws(on, &["--strict"]), [DUPLICATE, RELEASED]);
    assert_eq!(rules_of_aws(on, &["--strict", "--disable-rule", DUPLICATE]), [RELEASED]);
    assert_eq!(rules_of_aws("", &["--strict"]), [DUPLICATE]);
    assert_eq!(rules_of_aws("", &["--only", DUPLICATE]), [DUPLICATE]);
    assert_eq!(rules_of_aws(r#"rule "aws_duplicate_name" { enabled = true }"#, &[]), [DUPLICATE]);
    assert_eq!(rules_of_aws(off, &["--strict"]), [""; 0]);
}

#[test]
fn strict_does_not_bring_the_other_rules_of_a_plugin() {
    let run = workspace(TWO_USERS).lint(&["--strict", "--enable-rule=aws_instance_invalid_type"]);
    assert!(run.json()["errors"].to_string().contains("Its plugin is off"));
}

#[test]
fn a_finding_is_where_the_mistake_is_made() {
    check(
        &["--only=aws_duplicate_name", "--only=aws_invalid_network", "."],
        r#"
module "a" {
  source = "./app"
  name   = "shop"
}
module "b" {
#^^^^^^^^^ in app/main.tf, "fixed" is also the `name` of module.a.aws_iam_group.this
  source = "./app"
  name   = "shop"
#          ^^^^^^ in app/main.tf, "shop" is also the `name` of module.a.aws_iam_user.this
}
# file: app/main.tf
variable "name" {}
resource "aws_iam_user" "this" { name = var.name }
resource "aws_iam_group" "this" { name = "fixed" }
resource "aws_vpc" "this" { cidr_block = "10.0.0.0/8" }
#                                        ^^^^^^^^^^^^ 10.0.0.0/8 is too large; use a /16 to a /28
"#,
    );
}

#[test]
fn a_value_in_a_document_is_traced_to_the_call() {
    check(
        &["--only=aws_invalid_policy", "."],
        r#"
module "reader" {
  source  = "./policy"
  name    = "reader"
  buckets = ["assets"]
#           ^^^^^^^^^^ the resource "assets" must be an ARN
}
# file: policy/main.tf
variable "name" {}
variable "buckets" {}
data "aws_iam_policy_document" "this" {
  statement {
    actions   = ["s3:ListBucket"]
    resources = var.buckets
  }
}
resource "aws_iam_policy" "this" {
  name   = var.name
  policy = data.aws_iam_policy_document.this.json
}
"#,
    );
}

#[test]
fn a_block_that_may_be_absent_fails_only_for_every_input() {
    check(
        &["--only=aws_invalid_network", "--environments=*.tfvars"],
        r#"
variable "range" {}
data "aws_vpcs" "all" {}
resource "aws_vpc" "by_input" {
  count      = length(data.aws_vpcs.all.ids)
  cidr_block = var.range
}
resource "aws_vpc" "always" {
  count      = length(data.aws_vpcs.all.ids)
  cidr_block = "10.0.0.0/8"
#              ^^^^^^^^^^^^
}
resource "aws_vpc" "certain" { cidr_block = var.range }
#                                           ^^^^^^^^^ this holds in prod.tfvars
# file: dev.tfvars
range = "10.0.0.0/16"
# file: prod.tfvars
range = "10.0.0.0/12"
"#,
    );
}

#[test]
fn one_input_is_one_network_in_all_the_modules_that_get_it() {
    check(
        &["--only=aws_invalid_network", "."],
        r#"
variable "vpc" {}
variable "other" {}
module "a" {
  source = "./subnet"
  vpc    = var.vpc
  range  = "10.0.0.0/20"
}
module "elsewhere" {
  source = "./subnet"
  vpc    = var.other
  range  = "10.0.0.0/20"
}
module "b" {
  source = "./subnet"
  vpc    = var.vpc
  range  = "10.0.1.0/24"
#          ^^^^^^^^^^^^^ 10.0.1.0/24 overlaps 10.0.0.0/20 of module.a.aws_subnet.this
}
# file: subnet/main.tf
variable "vpc" {}
variable "range" {}
resource "aws_subnet" "this" {
  vpc_id     = var.vpc
  cidr_block = var.range
}
"#,
    );
}

#[test]
fn a_template_file_keeps_its_known_parts() {
    check(
        &["--only=aws_invalid_policy"],
        r#"
resource "aws_sqs_queue" "jobs" {}
resource "aws_iam_policy" "send" {
  policy = templatefile("send.json", { queue = aws_sqs_queue.jobs.url })
#          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ a resource must be an ARN, and aws_sqs_queue.jobs.url is none
}
# file: send.json
{ "Statement": { "Effect": "Allow", "Action": "sqs:SendMessage", "Resource": "${queue}" } }
"#,
    );
}

#[test]
fn a_sensitive_name_is_never_judged() {
    check(
        &["--only=aws_duplicate_name"],
        r#"
resource "aws_iam_user" "a" {
  count = 2
  name  = sensitive("robot")
}
"#,
    );
}

#[test]
fn an_invalid_value_gives_way() {
    check(
        &["--only=aws_mismatched_reference", "--only=aws_invalid_value"],
        r#"
resource "aws_iam_policy" "a" { name = "billing" }
resource "aws_iam_group_policy_attachment" "a" { policy_arn = aws_iam_policy.a.name }
#                                                             ^^^^^^^^^^^^^^^^^^^^^ [aws_mismatched_reference]
"#,
    );
}
