use super::{check, check_main};

#[test]
fn a_type_is_looked_up_by_its_kind() {
    check_main(
        r#"
resource "aws_sns_topik" "a" { anything = 1 }
#^^^^^^^^^^^^^^^^^^^^^^^^^^^ [aws_unknown_type] there is no resource type `aws_sns_topik`; did you mean `aws_sns_topic`?
resource "aws_partition" "b" {}
#^^^^^^^^^^^^^^^^^^^^^^^^^^^ [aws_unknown_type] there is no resource type `aws_partition`, only a data source of that name
output "c" { value = aws_sns_topik.a.anything }
check "d" {
  data "aws_partitions" "e" {}
# ^^^^^^^^^^^^^^^^^^^^^^^^^ [aws_unknown_type] there is no data source `aws_partitions`; did you mean `aws_partition`?
}
"#,
    );
}

#[test]
fn id_is_never_the_argument_that_was_meant() {
    let run = check_main(
        r#"
resource "aws_vpc" "a" { cidr = 1 }
#                        ^^^^ [aws_unknown_argument] `aws_vpc` has no argument `cidr`
"#,
    );
    assert!(!run.stdout.contains("`id`"), "{}", run.stdout);
}

#[test]
fn a_misspelt_argument_is_not_also_missing() {
    check_main(
        r#"
resource "aws_route_table" "a" {
  vpc_idd = "vpc-1"
# ^^^^^^^ [aws_unknown_argument] `aws_route_table` has no argument `vpc_idd`; did you mean `vpc_id`?
}
resource "aws_route_table" "b" {
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ [aws_missing_argument] `aws_route_table` needs a value for `vpc_id`
  network = "vpc-1"
# ^^^^^^^ [aws_unknown_argument] `aws_route_table` has no argument `network`
}
resource "aws_s3_bucket_versioning" "c" {
  bucket                   = "c"
  versioning_configuration = { status = "Enabled" }
# ^^^^^^^^^^^^^^^^^^^^^^^^ [aws_unknown_argument] `versioning_configuration` is a block, not an argument; write `versioning_configuration { … }`
}
resource "aws_route_table" "d" { vpc_id = null }
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ [aws_missing_argument] `aws_route_table` needs a value for `vpc_id`
"#,
    );
}

#[test]
fn meta_arguments_are_names_like_any_other_in_nested_blocks() {
    check_main(
        r#"
resource "aws_backup_plan" "a" {
  name = "a"
  rule {
    count             = 1
#   ^^^^^ [aws_unknown_argument] `rule` has no argument `count`
    rule_name         = "daily"
    target_vault_name = "vault"
    lifecycle {
      delete_after    = 30
      prevent_destroy = true
#     ^^^^^^^^^^^^^^^ [aws_unknown_argument] `lifecycle` has no argument `prevent_destroy`
    }
  }
  lifecycle { prevent_destroy = true }
}
"#,
    );
}

#[test]
fn a_dynamic_block_is_checked_unless_it_generates_nothing() {
    check_main(
        r#"
variable "rules" {}
resource "google_compute_firewall" "a" {
  name    = "a"
  network = "default"
  dynamic "allow" {
    for_each = var.rules
    content {
#   ^^^^^^^ [google_missing_argument] `allow` needs a value for `protocol`
      range = ["8080"]
#     ^^^^^ [google_unknown_argument] `allow` has no argument `range`
    }
  }
  dynamic "deny" {
    for_each = []
    content { range = ["8080"] }
  }
}
"#,
    );
}

#[test]
fn passing_on_null_sets_nothing() {
    check_main(
        r#"
variable "optional" { default = null }
variable "needed" {}
resource "aws_eks_cluster" "a" {
  name     = "a"
  role_arn = "arn:aws:iam::111122223333:role/a"
  vpc_config {
    subnet_ids                = ["a"]
    vpc_id                    = var.optional
    cluster_security_group_id = "sg-${var.optional}"
#   ^^^^^^^^^^^^^^^^^^^^^^^^^ [aws_unknown_argument] `cluster_security_group_id` of `vpc_config` is read-only: the provider sets it
  }
}
resource "aws_s3_bucket" "b" {
  acl           = var.optional
  request_payer = try(var.needed.payer, null)
  policy        = var.needed
# ^^^^^^ [aws_deprecated_argument] `policy` of `aws_s3_bucket` is deprecated
  arn           = aws_eks_cluster.a.arn
# ^^^ [aws_unknown_argument] `arn` of `aws_s3_bucket` is read-only: the provider sets it
}
"#,
    );
}

#[test]
fn json_blocks_are_told_apart_by_the_schema() {
    let json = r#"{"resource": {"aws_launch_template": {"a": {
  "tags": {"monitoring": "on"},
  "placement": null,
  "monitoring": [{"enabled": true}],
  "metadata_options": {"tokens": "required"}
}}}}"#;
    let repository = crate::repository::Repository::new(&[("main.tf.json", json)]);
    let run = repository.lint(&[super::CLOUDS[0], "--only=aws_unknown_argument"]);
    assert_eq!(run.places(), ["main.tf.json:5"]);
}

#[test]
fn an_override_replaces_blocks_in_either_syntax() {
    let json = r#"{"resource": {"aws_launch_template": {"a": {"monitoring": {"on": true}}}}}"#;
    let native = "resource \"aws_launch_template\" \"a\" {\n  monitoring { enabled = true }\n}\n";
    check(&[("main.tf.json", json), ("override.tf", native)], &[]);
}

#[test]
fn nothing_is_missing_beside_a_broken_file() {
    let main = r#"
resource "aws_route_table" "a" {
  labels = {}
# ^^^^^^ [aws_unknown_argument] `aws_route_table` has no argument `labels`
}
"#;
    let broken = "# broken\nresource \"aws_route_table\" \"a\" {\n  vpc_id =\n}\n";
    check(&[("main.tf", main), ("override.tf", broken)], &[]);
}

#[test]
fn a_block_is_no_argument_and_may_have_a_limit() {
    check_main(
        r#"
resource "aws_s3_bucket_versioning" "a" {
  bucket {}
# ^^^^^^ [aws_unknown_argument] `bucket` is an argument, not a block; write `bucket = …`
  versioning_configuration { status = "Enabled" }
  versioning_configuration { status = "Enabled" }
# ^^^^^^^^^^^^^^^^^^^^^^^^ [aws_invalid_value] takes at most
}
ephemeral "aws_lake" "b" {}
#^^^^^^^^^^^^^^^^^^^^^^^ [aws_unknown_type] there is no type of ephemeral resource `aws_lake`
"#,
    );
}
