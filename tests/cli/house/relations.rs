//! `referrers`, `instances` and `origin`.

use super::{check_rule, rule};

fn versioned() -> String {
    let condition = "length(referrers(\"resource.aws_s3_bucket_versioning\", \"bucket\")) > 0";
    rule("resource.aws_s3_bucket", condition, "${block.address}", "")
}

#[test]
fn a_referrer_has_the_origin_or_the_name() {
    check_rule(
        &versioned(),
        r#"
resource "aws_s3_bucket" "two" { count = 2 }
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ aws_s3_bucket.two[1]
resource "aws_s3_bucket_versioning" "first" { bucket = aws_s3_bucket.two[0].id }
resource "aws_s3_bucket" "named" { bucket = "logs" }
resource "aws_s3_bucket_versioning" "named" { bucket = "logs" }
resource "aws_s3_bucket" "computed" {}
resource "aws_s3_bucket_versioning" "computed" { bucket = lower(aws_s3_bucket.computed.id) }
"#,
    );
}

#[test]
fn what_cannot_be_seen_may_hold_a_referrer() {
    check_rule(
        &versioned(),
        r#"
# file: switched/main.tf
variable "on" { type = bool }
resource "aws_s3_bucket" "a" { count = var.on ? 1 : 0 }
resource "aws_s3_bucket_versioning" "a" {
  count  = var.on ? 1 : 0
  bucket = aws_s3_bucket.a[0].id
}
# file: unseen/main.tf
variable "name" { type = string }
resource "aws_s3_bucket" "a" { bucket = var.name }
resource "aws_s3_bucket_versioning" "a" { bucket = var.name }
# file: remote/main.tf
resource "aws_s3_bucket" "passed" {}
resource "aws_s3_bucket" "named" { bucket = "logs" }
resource "aws_s3_bucket" "other" { bucket = "other" }
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
locals { id = upper(aws_s3_bucket.passed.id) }
module "keep" {
  source  = "acme/keep/aws"
  buckets = [local.id, "logs"]
}
# file: library/main.tf
resource "aws_s3_bucket" "given" {}
resource "aws_s3_bucket" "kept" {}
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
output "id" { value = aws_s3_bucket.given.id }
"#,
    );
}

#[test]
fn a_called_module_is_judged_in_each_caller() {
    check_rule(
        &versioned(),
        r#"
provider "aws" {}
module "kept" { source = "./bucket" }
module "bare" { source = "./bucket" }
#^^^^^^^^^^^^ module.bare.aws_s3_bucket.this
resource "aws_s3_bucket_versioning" "a" { bucket = module.kept.id }
# file: bucket/main.tf
resource "aws_s3_bucket" "this" {}
output "id" { value = aws_s3_bucket.this.id }
"#,
    );
}

#[test]
fn instances_are_known_only_in_a_root_that_is_seen_whole() {
    let condition = "length(instances(\"resource.aws_flow_log\")) == 2";
    check_rule(
        &rule("resource.aws_vpc", condition, "no", ""),
        r#"
# file: logs/main.tf
resource "aws_flow_log" "a" {}
# file: twice/main.tf
provider "aws" {}
resource "aws_vpc" "a" {}
module "logs" {
  source = "../logs"
  count  = 2
}
# file: once/main.tf
provider "aws" {}
resource "aws_vpc" "a" {}
#^^^^^^^^^^^^^^^^^^^^^
module "logs" { source = "../logs" }
# file: unseen/main.tf
provider "aws" {}
variable "number" {}
resource "aws_vpc" "a" {}
resource "aws_flow_log" "a" { count = var.number }
# file: remote/main.tf
provider "aws" {}
resource "aws_vpc" "a" {}
module "logs" { source = "acme/logs/aws" }
# file: library/main.tf
resource "aws_vpc" "a" {}
"#,
    );
}

#[test]
fn an_origin_is_an_instance_or_null_or_unknown() {
    let message = "${block_of(origin(self.subnet_id)).address}!";
    check_rule(
        &rule(
            "resource.aws_instance",
            "try(origin(self.subnet_id).tags.Tier, 0) == \"1\"",
            message,
            "",
        ),
        r#"
variable "id" {}
resource "aws_subnet" "a" {
  count = 2
  tags  = { Tier = count.index }
}
resource "aws_instance" "good" { subnet_id = aws_subnet.a[1].id }
resource "aws_instance" "unseen" { subnet_id = var.id }
resource "aws_instance" "bad" {
  subnet_id = aws_subnet.a[0].id
#             ^^^^^^^^^^^^^^^^^^ aws_subnet.a[0]!
}
resource "aws_instance" "written" {
  subnet_id = "subnet-1"
#             ^^^^^^^^^^ null!
}
"#,
    );
}
