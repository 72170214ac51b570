//! Each AWS deep rule, over HTTP.

use std::collections::BTreeSet;

use crate::aws_stand_in::{answer, simple};
use crate::lab::Lab;
use crate::server::Request;

/// The resource type, its argument (`[]` marks a list), the operation, and the rule.
const CASES: &str = "\
alb security_groups[] DescribeSecurityGroups alb_invalid_security_group
alb subnets[] DescribeSubnets alb_invalid_subnet
lb security_groups[] DescribeSecurityGroups alb_invalid_security_group
lb subnets[] DescribeSubnets alb_invalid_subnet
db_instance db_subnet_group_name DescribeDBSubnetGroups db_instance_invalid_db_subnet_group
db_instance option_group_name DescribeOptionGroups db_instance_invalid_option_group
db_instance parameter_group_name DescribeDBParameterGroups db_instance_invalid_parameter_group
db_instance vpc_security_group_ids[] DescribeSecurityGroups db_instance_invalid_vpc_security_group
elasticache_cluster parameter_group_name DescribeCacheParameterGroups elasticache_cluster_invalid_parameter_group
elasticache_cluster security_group_ids[] DescribeSecurityGroups elasticache_cluster_invalid_security_group
elasticache_cluster subnet_group_name DescribeCacheSubnetGroups elasticache_cluster_invalid_subnet_group
elasticache_replication_group parameter_group_name DescribeCacheParameterGroups elasticache_replication_group_invalid_parameter_group
elasticache_replication_group security_group_ids[] DescribeSecurityGroups elasticache_replication_group_invalid_security_group
elasticache_replication_group subnet_group_name DescribeCacheSubnetGroups elasticache_replication_group_invalid_subnet_group
elb instances[] DescribeInstances elb_invalid_instance
elb security_groups[] DescribeSecurityGroups elb_invalid_security_group
elb subnets[] DescribeSubnets elb_invalid_subnet
instance ami DescribeImages instance_invalid_ami
instance iam_instance_profile ListInstanceProfiles instance_invalid_iam_profile
instance key_name DescribeKeyPairs instance_invalid_key_name
instance subnet_id DescribeSubnets instance_invalid_subnet
instance vpc_security_group_ids[] DescribeSecurityGroups instance_invalid_vpc_security_group
launch_configuration iam_instance_profile ListInstanceProfiles launch_configuration_invalid_iam_profile
launch_configuration image_id DescribeImages launch_configuration_invalid_image_id
route egress_only_gateway_id DescribeEgressOnlyInternetGateways route_invalid_egress_only_gateway
route gateway_id DescribeInternetGateways route_invalid_gateway
route instance_id DescribeInstances route_invalid_instance
route nat_gateway_id DescribeNatGateways route_invalid_nat_gateway
route network_interface_id DescribeNetworkInterfaces route_invalid_network_interface
route route_table_id DescribeRouteTables route_invalid_route_table
route vpc_peering_connection_id DescribeVpcPeeringConnections route_invalid_vpc_peering_connection";

/// Requires that each rule passes the object that `present` gives for its operation, and finds a
/// near miss of it. A rule is left out if there is no such object. Returns how many rules ran.
pub(crate) fn assert_each_rule(lab: &Lab, present: impl Fn(&str) -> Option<String>) -> usize {
    let (mut main, mut expected, mut only) = (String::new(), Vec::new(), BTreeSet::new());
    for case in CASES.lines() {
        let [resource, argument, operation, rule] = Vec::from_iter(case.split(' '))[..] else {
            panic!("{case}")
        };
        let Some(present) = present(operation) else {
            continue;
        };
        for name in [present.clone(), format!("{present}0")] {
            let argument = match argument.strip_suffix("[]") {
                Some(list) => format!("{list} = [{present:?}, {name:?}]"),
                None => format!("{argument} = {name:?}"),
            };
            let label = main.lines().count();
            main += &format!("resource \"aws_{resource}\" \"r{label}\" {{ {argument} }}\n");
        }
        expected.push(format!("main.tf:{} aws_{rule}", main.lines().count()));
        only.insert(format!("--only=aws_{rule}"));
    }
    lab.repository.write("main.tf", main);
    let run = lab.lint_with(&Vec::from_iter(only.iter().map(String::as_str)));
    assert_eq!((run.findings(), run.status), (expected, 2), "{}", run.stdout);
    only.len()
}

#[test]
fn each_rule_finds_a_missing_object_and_passes_one_on_the_last_page() {
    let name = |operation: &str| format!("{}&co", operation.to_lowercase());
    let lab = Lab::aws("", move |request: &Request| {
        answer(request, &["first", "second", &name(request.parameter("Action"))])
    });
    assert_eq!(assert_each_rule(&lab, |operation| Some(name(operation))), 29);
}

#[test]
fn a_list_is_reported_at_its_missing_element() {
    let main = "resource \"aws_lb\" \"a\" {\n subnets = [\n \"present\",\n \"absent\",\n ]\n}";
    assert_eq!(Lab::aws(main, simple).lint().places(), ["main.tf:4"]);
}

#[test]
fn what_aws_resolves_or_creates_on_demand_is_not_looked_up() {
    let main = r#"
resource "aws_instance" "a" { ami = "resolve:ssm:/aws/service/image" }
resource "aws_db_instance" "a" {
  db_subnet_group_name = "default"
  option_group_name    = "default:mysql-8-0"
}
"#;
    assert_eq!(Lab::aws(main, simple).assert_clean().len(), 0);
}

#[test]
fn what_the_configuration_creates_need_not_exist() {
    let main = r#"
resource "aws_key_pair" "a" { key_name = "deployer" }
resource "aws_instance" "a" { key_name = "deployer" }
resource "aws_instance" "b" { key_name = "deplyoer" }
"#;
    assert_eq!(Lab::aws(main, simple).lint().places(), ["main.tf:4"]);
}

#[test]
fn case_matters_only_where_it_does_to_aws() {
    let main = r#"
resource "aws_db_instance" "a" { db_subnet_group_name = "Present" }
resource "aws_instance" "a" { key_name = "Present" }
"#;
    assert_eq!(Lab::aws(main, simple).lint().places(), ["main.tf:3"]);
}
