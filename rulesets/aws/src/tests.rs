//! Tests of the generated data, through the rules that use it.

use query::testing::Test;
use rlint_sdk::Host;

use super::*;

#[test]
fn a_misspelt_instance_type_gets_the_nearest() {
    Test::new(&RULESET)
        .check(
            r#"
resource "aws_instance" "a" { instance_type = "m6i.lagre" }
#                                             ^^^^^^^^^^^
resource "aws_instance" "b" { instance_type = "m6i.large" }
"#,
        )
        .says(r#"did you mean "m6i.large""#);
}

#[test]
fn only_the_first_hundred_findings_get_a_suggestion() {
    let instance =
        |n| format!("resource \"aws_instance\" \"a{n}\" {{ instance_type = \"m6i.lagre\" }}\n");
    let findings = Test::new(&RULESET).run(&String::from_iter((0..101).map(instance))).findings;
    let suggesting = findings.iter().filter(|found| found.message.contains("did you mean"));
    assert_eq!((findings.len(), suggesting.count()), (101, 100));
}

#[test]
fn what_the_provider_accepts_is_valid() {
    Test::new(&RULESET).check(
        r#"
resource "aws_lb_listener" "any_case" { protocol = "https" }
resource "aws_instance" "not_set" { instance_type = "" }
resource "aws_networkfirewall_resource_policy" "lines" { policy = "{\n}\n" }
"#,
    );
}

#[test]
fn lengths_are_in_characters_unless_the_provider_counts_bytes() {
    Test::new(&RULESET)
        .check(
            r#"
resource "aws_lambda_function" "a" { description = replace(format("%256s", ""), " ", "語") }
resource "aws_lambda_function" "b" {
  description = replace(format("%257s", ""), " ", "語")
#               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
}
resource "aws_config_config_rule" "c" {
  description = replace(format("%86s", ""), " ", "語")
#               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
}
"#,
        )
        .says("its length in bytes must be at most 256, not 258");
}

#[test]
fn a_policy_is_measured_as_the_provider_sends_it() {
    Test::new(&RULESET)
        .check(
            r#"
resource "aws_transfer_user" "a" { policy = format("{%3000s}", "") }
resource "aws_transfer_user" "b" { policy = jsonencode([format("%2045s", "")]) }
#                                           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
resource "aws_config_config_rule" "c" { input_parameters = format("{%3000s}", "") }
#                                                          ^^^^^^^^^^^^^^^^^^^^^^
"#,
        )
        .says("its length when minified must be at most 2048, not 2049");
}

#[test]
fn an_arn_may_have_any_partition_in_which_its_service_runs() {
    Test::new(&RULESET).check(
        r#"
resource "aws_lakeformation_resource" "a" { role_arn = "arn:aws-us-gov:iam::123456789012:role/a" }
resource "aws_glue_dev_endpoint" "b" { role_arn = "arn:aws-cn:iam::123456789012:role/a" }
resource "aws_datasync_location_s3" "c" { s3_bucket_arn = "arn:aws-iso-f:s3:::logs" }
resource "aws_cloud9_environment_ec2" "d" { owner_arn = "arn:aws-eusc:iam::123456789012:root" }
resource "aws_glue_dev_endpoint" "e" { role_arn = "arn:asw:iam::123456789012:role/a" }
#                                                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
resource "aws_devicefarm_upload" "f" { project_arn = "arn:aws-cn:devicefarm:r:1:project:a" }
#                                                    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
"#,
    );
}

#[test]
fn a_database_engine_may_be_in_any_case() {
    Test::new(&RULESET).check(
        r#"
resource "aws_db_instance" "a" { engine = "MySQL" }
resource "aws_db_instance" "b" { engine = "MySLQ" }
#                                         ^^^^^^^
"#,
    );
}

#[test]
fn every_pattern_is_within_the_limits_on_work() {
    for row in VALUES.rows() {
        let limits: rlint_sdk::Constraint = serde_json::from_str(row.constraint).unwrap();
        let Some(pattern) = limits.pattern else { continue };
        let text = "a".repeat(limits.max_length.unwrap_or(0).min(2000));
        let question = rlint_sdk::protocol::Question::Matches { pattern, text };
        let answer = query::NoModule.ask(&rlint_sdk::protocol::encode(&question));
        assert!(rlint_sdk::protocol::decode::<bool>(&answer).is_ok(), "{row:?}");
    }
}

#[test]
fn a_beanstalk_name_has_only_inner_hyphens() {
    Test::new(&RULESET).check(
        r#"
resource "aws_elastic_beanstalk_environment" "a" { name = "-api" }
#                                                         ^^^^^^
resource "aws_elastic_beanstalk_environment" "b" { name = "api-1" }
"#,
    );
}

#[test]
fn a_secret_stays_out_of_the_message() {
    let checked = Test::new(&RULESET).run(
        r#"
resource "aws_fsx_ontap_file_system" "a" { fsx_admin_password = "otter" }
"#,
    );
    assert!(!checked.findings.is_empty());
    assert!(checked.findings.iter().all(|finding| !finding.message.contains("otter")));
}

#[test]
fn a_route_may_use_the_local_gateway() {
    Test::new(&RULESET)
        .cloud("DescribeInternetGateways", &["igw-1"])
        .only("aws_route_invalid_gateway")
        .check(
            r#"
resource "aws_route" "a" { gateway_id = "igw-2" }
#                                       ^^^^^^^
resource "aws_route" "b" { gateway_id = "igw-1" }
resource "aws_route" "c" { gateway_id = "local" }
resource "aws_route" "d" { gateway_id = "vgw-1" }
"#,
        );
}

#[test]
fn every_row_is_usable() {
    common::testing::check_every_row(&VALUES, |module| {
        let findings = Test::new(&RULESET).run(module).findings;
        findings.into_iter().map(|finding| finding.rule).collect()
    });
}
