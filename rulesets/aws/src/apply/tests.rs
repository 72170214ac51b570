//! What pairs of examples cannot show: places, messages, and what is not known.

use query::testing::Test;

use super::{RULES, TABLES};

fn test() -> Test {
    crate::test_all(RULES)
}

#[test]
fn the_tables_are_well_formed() {
    TABLES.assert_well_formed();
    crate::iam::ARGUMENTS.assert_well_formed(5);
}

#[test]
fn each_bad_example_gives_one_finding_and_each_good_one_none() {
    common::examples::assert_all(include_str!("../../tests/apply.txt"), |module| {
        test().run(module).findings.into_iter().map(|found| found.rule).collect()
    });
}

#[test]
fn a_name_is_scoped_by_its_provider_and_region() {
    test().check(
        r#"
variable "on" {}
provider "aws" { region = "eu-west-1" }
provider "aws" { alias = "us" }
resource "aws_sqs_queue" "a" { name = "jobs" }
resource "aws_sqs_queue" "other_provider" {
  provider = aws.us
  name     = "jobs"
}
resource "aws_sqs_queue" "maybe" {
  count = var.on ? 1 : 0
  name  = "jobs"
}
resource "aws_sqs_queue" "regions" {
  for_each = toset(["eu-west-1", "eu-west-2"])
  region   = each.key
  name     = "jobs"
#            ^^^^^^ "jobs" is also the `name` of aws_sqs_queue.a; it must be unique for one `region`
}
"#,
    );
}

#[test]
fn a_network_that_may_have_further_ranges_has_no_outside() {
    let network = r#"
resource "aws_vpc" "a" { cidr_block = "10.0.0.0/16" }
resource "aws_subnet" "a" {
  vpc_id     = aws_vpc.a.id
  cidr_block = "10.1.0.0/24"
}
"#;
    let count = |more: &str| test().run(&format!("{network}{more}")).findings.len();
    let added = |id| {
        format!("resource \"aws_vpc_ipv4_cidr_block_association\" \"a\" {{ vpc_id = {id} }}\n")
    };
    assert_eq!(count(""), 1);
    assert_eq!(count(&added(r#""vpc-0123""#)), 1);
    assert_eq!(count(&added("aws_vpc.a.id")), 0);
    assert_eq!(count(&added("lower(aws_vpc.a.id)")), 0);
    assert_eq!(count("import {\n  to = aws_vpc.a\n  id = \"vpc-0123\"\n}\n"), 0);
    assert_eq!(count("module \"a\" {\n  source = \"acme/a/aws\"\n  vpc = aws_vpc.a.id\n}\n"), 0);
    assert_eq!(count("module \"a\" { source = \"acme/a/aws\" }\n"), 1);
}

#[test]
fn networks_whose_keys_are_unknown_may_differ() {
    test().check(
        r#"
variable "networks" {}
resource "aws_vpc" "a" { count = var.networks }
resource "aws_subnet" "a" {
  count      = 2
  vpc_id     = aws_vpc.a[count.index].id
  cidr_block = "10.0.0.0/24"
}
resource "aws_route_table" "a" { vpc_id = aws_vpc.a[0].arn }
#                                         ^^^^^^^^^^^^^^^^ `vpc_id` takes the vpc's ID, and aws_vpc.a[*].arn is the vpc's ARN
"#,
    );
}

#[test]
fn a_wrong_identifier_is_reported_only_where_it_enters() {
    test().check(
        r#"
resource "aws_vpc" "a" {}
resource "aws_subnet" "a" { vpc_id = aws_vpc.a.arn }
#                                    ^^^^^^^^^^^^^
resource "aws_route_table" "a" { vpc_id = aws_subnet.a.vpc_id }
resource "aws_iam_role" "a" { name = "web" }
resource "aws_iam_instance_profile" "a" { name = aws_iam_role.a.name }
resource "aws_instance" "by_profile" { iam_instance_profile = aws_iam_instance_profile.a.name }
resource "aws_instance" "by_role" { iam_instance_profile = aws_iam_role.a.name }
"#,
    );
}

#[test]
fn the_known_parts_of_a_template_are_checked() {
    test().check(
        r#"
variable "part" {}
locals {
  start = "{\"Statement\": [{\"Action\": \"s3:*\", \"Resource\": \"${var.part}\", \"Effect\": "
}
resource "aws_iam_policy" "a" { policy = "${local.start}\"Permit\"}]}" }
#                                        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ in statement 1, the effect must be "Allow" or "Deny", not "Permit"
resource "aws_iam_policy" "b" { policy = "${local.start}\"Deny\"},]}" }
#                                        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ this policy is not JSON: trailing comma at line 1
resource "aws_iam_policy" "c" { policy = "${local.start}\"Deny\"}${var.part}]}" }
resource "aws_iam_policy" "d" { policy = "${local.start}${var.part}}]}" }
resource "aws_iam_policy" "e" { policy = "${local.start}\"Deny\", \"${var.part}\": 1}]}" }
"#,
    );
}

#[test]
fn a_statement_that_is_or_may_be_overridden_is_not_judged() {
    test().check(
        r#"
variable "more" {}
data "aws_iam_policy_document" "base" {
  statement {
    sid     = "Read"
    actions = ["s3:GetObject"]
  }
}
data "aws_iam_policy_document" "merged" {
  for_each = {
    kept     = []
    unknown  = var.more
    replaced = [jsonencode({ Statement = { Sid = "Read", Effect = "Deny", Action = "*", Resource = "*" } })]
  }
  source_policy_documents   = [data.aws_iam_policy_document.base.json]
  override_policy_documents = each.value
}
locals { all = { for name, it in data.aws_iam_policy_document.merged : name => it } }
resource "aws_iam_policy" "a" { policy = data.aws_iam_policy_document.merged["kept"].json }
#                                        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ an identity policy needs `Resource`
resource "aws_iam_policy" "b" { policy = data.aws_iam_policy_document.merged["unknown"].json }
resource "aws_iam_policy" "c" { policy = data.aws_iam_policy_document.merged["replaced"].json }
"#,
    );
}

#[test]
fn documents_that_merge_each_other_end() {
    test().check(
        r#"
data "aws_iam_policy_document" "a" { source_policy_documents = [data.aws_iam_policy_document.b.json] }
data "aws_iam_policy_document" "b" { source_policy_documents = [data.aws_iam_policy_document.a.json] }
resource "aws_iam_policy" "a" { policy = data.aws_iam_policy_document.a.json }
"#,
    );
}

#[test]
fn only_some_policies_of_an_organization_are_iam_policies() {
    let module = |kind| {
        format!(
            "resource \"aws_organizations_policy\" \"a\" {{\n  type = {kind}\n  content = jsonencode({{ tags = {{}} }})\n}}\n"
        )
    };
    assert_eq!(["null", "\"TAG_POLICY\""].map(|it| test().run(&module(it)).findings.len()), [1, 0]);
}

#[test]
fn a_rule_from_tflint_is_not_repeated() {
    let module = r#"
resource "aws_iam_policy" "a" {
  policy = jsonencode({ Statement = { Sid = "a b", Effect = "Deny", Action = "*", Resource = "*" } })
}
"#;
    let rules =
        |test: Test| Vec::from_iter(test.run(module).findings.into_iter().map(|it| it.rule));
    let released = crate::rules::SID_INVALID_CHARACTERS.name();
    assert_eq!(rules(test()), ["aws_invalid_policy"]);
    assert_eq!(rules(test().only(released)), [released]);
}

#[test]
fn each_unknown_action_is_reported_once_where_it_is_written() {
    test().check(
        r#"
data "aws_iam_policy_document" "a" {
  statement {
    resources = ["*"]
    actions   = ["s3:GetObjcet", "ec2:Descirbe*", "S3:*object", "iam:PassRole", "new:Thing"]
#               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ is no action of s3; did you mean "s3:GetObject"?
#               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ matches no action of ec2; did you mean "ec2:Describe*"?
  }
}
resource "aws_iam_policy" "a" { policy = data.aws_iam_policy_document.a.json }
"#,
    );
}

#[test]
fn fargate_takes_sizes_in_words() {
    let count = |cpu, memory| {
        let size = format!("cpu = {cpu:?}\nmemory = {memory:?}\nnetwork_mode = \"awsvpc\"");
        let task = format!(
            "resource \"aws_ecs_task_definition\" \"a\" {{\nrequires_compatibilities = [\"FARGATE\"]\n{size}\n}}\n"
        );
        test().run(&task).findings.len()
    };
    assert_eq!(
        [count(".25 vCPU", "0.5GB"), count("1 vcpu", "2048"), count("1 vCPU", "1 GB")],
        [0, 0, 1]
    );
}
