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
  name            = var.zones
#                   ^^^^^^^^^ [aws_invalid_value] this value does not fit `name`: a string is needed, not a list
  subnets         = [data.aws_subnets.all.ids]
#                   ^^^^^^^^^^^^^^^^^^^^^^^^^^ [aws_invalid_value] this value does not fit `subnets`: in an element: a string is needed, not a list
  security_groups = aws_vpc.main.id
#                   ^^^^^^^^^^^^^^^ [aws_invalid_value] this value does not fit `security_groups`: a set is needed, not a string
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
    access   = "Alloww"
#              ^^^^^^^^ [azurerm_invalid_value] "Alloww" is not a valid `access`
    priority = "100"
  }
}
resource "aws_vpn_connection" "b" {
  customer_gateway_id = "cgw-1"
  type                = "ipsec.1"
  tunnel1_ike_versions = [
    "ikev2",
    "ikev3",
#   ^^^^^^^ [aws_invalid_value] "ikev3" is not a valid `tunnel1_ike_versions`; did you mean "ikev1"? Use one of "ikev1", "ikev2"
  ]
}
"#,
    );
}

#[test]
fn a_length_is_not_held_against_other_scripts() {
    check_main(
        r#"
locals {
  short = replace(format("%1000s", ""), " ", "あ")
  long  = replace(format("%1025s", ""), " ", "a")
}
resource "aws_athena_workgroup" "a" {
  name        = "a"
  description = local.short
}
resource "aws_athena_workgroup" "b" {
  name        = "b"
  description = local.long
#               ^^^^^^^^^^ [aws_invalid_value] its length must be at most 1024, not 1025
}
"#,
    );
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
  ami           = data.aws_ami.far.image_id
#                 ^^^^^^^^^^^^^^^^^^^^^^^^^ [aws_invalid_value] this image is looked up in sa-east-1 and used in ap-south-1
}
resource "aws_instance" "b" {
  instance_type = "t3.micro"
  ami           = data.aws_ami.anywhere.id
}
"#,
    );
}
