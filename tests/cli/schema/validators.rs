use super::{check, check_main, requiring};
use crate::repository::Repository;

#[test]
fn formats_patterns_lengths_and_counts_are_checked() {
    check_main(
        r#"
resource "aws_lb" "a" {
  name    = "web_public"
#           ^^^^^^^^^^^^ [aws_invalid_value]
  subnets = ["a", "b"]
}
resource "aws_security_group" "b" {
  ingress {
    cidr_blocks = [
      "10.0.0.0/16",
      "10.0.300.0/24",
#     ^^^^^^^^^^^^^^^ [aws_invalid_value]
    ]
  }
}
resource "aws_iam_role_policy_attachment" "c" {
  role       = "reports"
  policy_arn = "ReadOnlyAccess"
#              ^^^^^^^^^^^^^^^^ [aws_invalid_value]
}
resource "google_service_account" "d" { account_id = "ci" }
#                                                    ^^^^ [google_invalid_value] it must have at least 6 characters
resource "google_service_account" "e" { account_id = "ci-bot" }
resource "azurerm_subnet_route_table_association" "f" {
  subnet_id      = "/subscriptions/s/resourceGroups/g/providers/Microsoft.Network/virtualNetworks/n"
#                  ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ [azurerm_invalid_value] /virtualNetworks/…/subnets/…
  route_table_id = "/subscriptions/s/resourceGroups/g/providers/Microsoft.Network/routeTables/t"
}
resource "azurerm_virtual_network" "g" {
  name                = "g"
  location            = "westeurope"
  resource_group_name = "g"
  address_space       = []
#                       ^^ [azurerm_invalid_value] `address_space` takes at least 1 element, not 0
}
resource "tls_cert_request" "h" {
  private_key_pem = "key"
  subject {}
  subject {}
# ^^^^^^^ [provider_invalid_value]
}
resource "aws_vpc" "i" { id = "vpc-1" }
#                        ^^ [aws_unknown_argument]
"#,
    );
}

#[test]
fn instances_and_given_values_are_checked_but_not_mere_defaults() {
    let main = r#"
variable "block" { default = "none" }
resource "aws_vpc" "a" {
  for_each   = toset(["10.0.0.0/16", "10.1", "10.2"])
  cidr_block = each.key
#              ^^^^^^^^ [aws_invalid_value]
}
resource "aws_vpc" "b" { cidr_block = var.block }
"#;
    check_main(main);
    let marked = format!(
        "{main}#                                     ^^^^^^^^^ [aws_invalid_value] \"10.3\"\n"
    );
    check(&[("main.tf", &marked), ("terraform.tfvars", "block = \"10.3\"\n")], &[]);
}

#[test]
fn a_secret_is_not_shown() {
    let run = check_main(
        r#"
resource "aws_vpc" "a" { cidr_block = sensitive("hunter2") }
#                                     ^^^^^^^^^^^^^^^^^^^^ [aws_invalid_value] this value is not a valid `cidr_block`
"#,
    );
    assert!(!run.stdout.contains("hunter2"));
}

#[test]
fn the_later_of_two_that_conflict_is_reported() {
    check_main(
        r#"
variable "maybe" {}
resource "aws_security_group" "a" {
  name_prefix = "a-${var.maybe}"
  name        = "a"
# ^^^^ [aws_conflicting_arguments] `aws_security_group` takes `name_prefix` or `name`, but not both
}
resource "aws_security_group" "b" {
  name_prefix = var.maybe
  name        = "b"
}
resource "aws_security_group" "c" {
  name_prefix = null
  name        = "c"
}
resource "aws_autoscaling_group" "d" {
  min_size = 1
  max_size = 1
  launch_template {
    name = "web"
    id   = aws_security_group.a.id
#   ^^ [aws_conflicting_arguments]
  }
}
"#,
    );
}

#[test]
fn what_is_needed_must_certainly_be_absent() {
    let firewall = |name: &str, mark: &str, rest: &str| {
        format!(
            "resource \"google_compute_firewall\" \"{name}\" {{\n{mark} name = \"a\"\n network = \"a\"\n {rest}\n}}\n"
        )
    };
    let allow = |collection| {
        format!(
            "dynamic \"allow\" {{\n for_each = {collection}\n content {{ protocol = \"tcp\" }}\n }}"
        )
    };
    let lacks = "#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ needs `allow` or `deny`\n";
    let text = [
        "variable \"rules\" {}\n".into(),
        firewall("a", lacks, ""),
        firewall("b", lacks, &allow("[]")),
        firewall("c", "", &allow("var.rules")),
        firewall("d", "", " alow {}\n# ^^^^ [google_unknown_argument]"),
    ];
    check_main(&text.concat());
}

#[test]
fn json_gets_the_same_checks() {
    let text = r#"{"resource": {"google_compute_firewall": {
  "a": {"name": "a", "network": "a", "allow": {"protocol": "tcp"}},
  "b": {"name": "b", "network": "a", "allow": [{"protocol": "tcp"}],
        "deny": {"protocol": "tcp"}}
}}}"#;
    let repository = Repository::new(&[("main.tf.json", text)]);
    let run = repository.lint(&["--only=google_conflicting_arguments"]);
    assert_eq!(run.findings(), ["main.tf.json:4 google_conflicting_arguments"]);
}

#[test]
fn a_later_release_gets_only_the_slips() {
    let main = r#"
resource "aws_launch_template" "a" {
  name        = "a"
  name_prefix = "a-"
  metadata_options {
    http_tokens   = "requird"
#                   ^^^^^^^^^ [aws_invalid_value]
    http_endpoint = "sometimes"
  }
}
"#;
    check(&[("main.tf", main), ("versions.tf", &requiring("{ version = \"6.999.0\" }"))], &[]);
}

#[test]
fn a_plugins_limit_is_not_repeated_but_a_form_that_it_lacks_is_told() {
    let text = "resource \"aws_iam_role_policy_attachment\" \"a\" {\n  role = \"a\"\n  policy_arn = \"a\"\n}\n\
                resource \"aws_iam_role\" \"b\" {\n  name = \"b b\"\n  assume_role_policy = \"{}\"\n}\n";
    let mut found =
        Repository::new(&[("main.tf", text)]).lint(&["--strict", "--enable-plugin=aws"]).findings();
    found.retain(|it| it.contains("_invalid_") && !it.ends_with(" aws_invalid_policy"));
    found.sort();
    let length = "main.tf:3 aws_iam_role_policy_attachment_invalid_policy_arn";
    assert_eq!(
        found,
        [length, "main.tf:3 aws_invalid_value", "main.tf:6 aws_iam_role_invalid_name"]
    );
}
