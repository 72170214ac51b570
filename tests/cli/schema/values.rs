use super::{CLOUDS, check_main};
use crate::repository::Repository;

#[test]
fn variables_and_attributes_are_judged_by_their_types() {
    check_main(
        r#"
variable "zones" { type = list(string) }
variable "text" { type = string }
data "aws_subnets" "all" {}
resource "aws_vpc" "main" {}
resource "aws_lb" "a" {
  name            = var.zones                  #! aws_invalid_value
  subnets         = [data.aws_subnets.all.ids] #! aws_invalid_value
  security_groups = aws_vpc.main.id            #! aws_invalid_value
}
resource "aws_lb" "b" {
  idle_timeout    = var.text
  subnets         = data.aws_subnets.all.ids
  security_groups = aws_vpc.main[*].id
  internal        = length(1)
}
"#,
    );
}

#[test]
fn limits_hold_for_elements_and_fields() {
    check_main(
        r#"
resource "azurerm_network_security_group" "a" {
  name                = "a"
  location            = "westeurope"
  resource_group_name = "a"
  security_rule {
    access   = "Alloww" #! azurerm_invalid_value
    priority = "100"
  }
}
resource "aws_vpn_connection" "b" {
  customer_gateway_id = "cgw-1"
  type                = "ipsec.1"
  tunnel1_ike_versions = [
    "ikev2",
    "ikev3", #! aws_invalid_value
  ]
}
"#,
    );
}

#[test]
fn a_length_is_not_held_against_other_scripts() {
    let rule = |name: String, mark| {
        check_main(&format!(
            "resource \"aws_athena_workgroup\" \"b\" {{\n  name = \"b\"\n  description = \"{name}\" {mark}\n}}\n"
        ))
    };
    rule("あ".repeat(1000), "");
    rule("a".repeat(1025), "#! aws_invalid_value");
}

#[test]
fn a_value_is_reported_by_one_rule_only() {
    let main = "resource \"aws_vpc\" \"a\" {\n  instance_tenancy = \"shared\"\n}\n";
    let repository = Repository::new(&[("main.tf", main)]);
    let (general, specific) = ("aws_invalid_value", "aws_vpc_invalid_instance_tenancy");
    let only = [general, specific].map(|rule| format!("--only={rule}"));
    let found = |args: &[&str]| repository.lint(&[&CLOUDS[..1], args].concat()).findings();
    assert_eq!(found(&[&only[0]]), [format!("main.tf:2 {general}")]);
    assert_eq!(found(&[&only[0], &only[1]]), [format!("main.tf:2 {specific}")]);
}

#[test]
fn a_sensitive_value_is_not_shown() {
    let main = "resource \"aws_vpc\" \"a\" {\n  instance_tenancy = sensitive(\"hunter2\")\n}\n";
    let run = Repository::new(&[("main.tf", main)]).run(&[CLOUDS[0], "--only=aws_invalid_value"]);
    assert!(run.stdout.contains("aws_invalid_value"), "{}", run.stdout);
    assert!(!run.stdout.contains("hunter2"), "{}", run.stdout);
}

#[test]
fn an_image_needs_two_known_regions_to_be_misplaced() {
    check_main(
        r#"
variable "region" { default = "us-east-1" }
provider "aws" { region = "ap-south-1" }
data "aws_ami" "far" { region = "sa-east-1" }
data "aws_ami" "anywhere" { region = var.region }
resource "aws_instance" "a" {
  instance_type = "t3.micro"
  ami           = data.aws_ami.far.image_id #! aws_invalid_value
}
resource "aws_instance" "b" {
  instance_type = "t3.micro"
  ami           = data.aws_ami.anywhere.id
}
"#,
    );
}
