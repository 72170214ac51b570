//! Tests of the generated data, through the rules that use it.

use query::testing::Test;
use rlint_sdk::schema::{BlockSchema, TypeKind};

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
fn the_schema_has_limits_in_nested_blocks() {
    let json = PACKED_SCHEMA.json(TypeKind::Resource, "aws_instance").unwrap();
    let instance: BlockSchema = serde_json::from_str(&json).unwrap();
    let limit =
        |name| instance.blocks["metadata_options"].attributes[name].constraint.clone().unwrap();
    assert_eq!(limit("http_tokens").values, ["optional", "required"]);
    assert_eq!(limit("http_put_response_hop_limit").max, Some(64.0));
}

#[test]
fn each_kind_has_its_own_types() {
    assert_eq!(PACKED_SCHEMA.types(TypeKind::Provider), ["aws"]);
    assert!(PACKED_SCHEMA.json(TypeKind::Data, "aws_region").is_some());
    assert_eq!(PACKED_SCHEMA.json(TypeKind::Resource, "aws_region"), None);
}

#[test]
fn every_listed_type_is_found() {
    for kind in [TypeKind::Provider, TypeKind::Data, TypeKind::Ephemeral, TypeKind::Resource] {
        let names = PACKED_SCHEMA.types(kind);
        assert!(names.is_sorted());
        for name in names.iter().step_by(40).chain(names.last()) {
            assert!(PACKED_SCHEMA.json(kind, name).is_some(), "{name}");
        }
    }
}

#[test]
fn every_row_is_usable() {
    common::testing::check_every_row(&VALUES, |module| {
        let findings = Test::new(&RULESET).run(module).findings;
        findings.into_iter().map(|finding| finding.rule).collect()
    });
}
