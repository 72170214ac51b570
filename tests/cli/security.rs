//! `--security`: when its rules run, where their findings are, and how they are skipped.

use crate::marked::{check, workspace};

const BROKER: &str = "resource \"aws_mq_broker\" \"a\" { publicly_accessible = true }\n";

fn count(files: &str, args: &[&str]) -> usize {
    let findings = workspace(&format!("{BROKER}{files}")).lint(args).findings();
    findings.iter().filter(|it| it.ends_with(" security_aws_public_broker")).count()
}

#[test]
fn they_run_by_flag_setting_or_name_unless_their_plugin_is_off() {
    assert_eq!(count("", &["--enable-plugin=aws", "--strict"]), 0);
    assert_eq!(count("", &["--security"]), 1);
    assert_eq!(count("", &["--security", "--strict", "--enable-plugin=aws"]), 1);
    assert_eq!(count("", &["--only=security_aws_public_broker"]), 1);
    assert_eq!(count("# file: rlint.toml\nsecurity = true\n", &[]), 1);
    assert_eq!(
        count("# file: .tflint.hcl\nplugin \"aws\" { enabled = false }\n", &["--security"]),
        0
    );
}

#[test]
fn a_finding_is_at_the_argument_that_opens_the_port() {
    check(
        &["--only=security_aws_open_admin_port", "."],
        r#"
module "web" {
  source = "./open"
  port   = 443
}
module "shell" {
  source = "./open"
  port   = 22
#          ^^ in open/main.tf, the whole internet can reach port 22 (SSH)
}
module "skipped" {
  #checkov:skip=CKV_AWS_24:a bastion
  source = "./open"
  port   = 22
}
# file: open/main.tf
variable "port" {}
resource "aws_vpc_security_group_ingress_rule" "this" {
  ip_protocol = "tcp"
  from_port   = var.port
  to_port     = var.port
  cidr_ipv4   = "0.0.0.0/0"
}
"#,
    );
}

#[test]
fn what_a_caller_may_close_is_judged_in_each_caller() {
    check(
        &["--only=security_aws_unencrypted_volume", "."],
        r#"
module "disk" { source = "./disk" }
#^^^^^^^^^^^^ in disk/main.tf, this volume is not encrypted
# file: guarded/main.tf
module "disk" { source = "../disk" }
resource "aws_ebs_encryption_by_default" "on" {}
# file: disk/main.tf
resource "aws_ebs_volume" "this" {}
"#,
    );
}

#[test]
fn a_skip_comment_counts_on_a_document() {
    let module = |comment| {
        let statement = "statement {\nactions = [\"*\"]\nresources = [\"*\"]\n}";
        format!(
            "{comment}\ndata \"aws_iam_policy_document\" \"all\" {{\n{statement}\n}}\n\n\
             resource \"aws_iam_policy\" \"all\" {{ policy = data.aws_iam_policy_document.all.json }}\n"
        )
    };
    let count =
        |it| workspace(&module(it)).lint(&["--only=security_aws_admin_policy"]).findings().len();
    assert_eq!(["#tfsec:ignore:AWS001", "#tfsec:ignore:AWS099"].map(count), [1, 0]);
}

#[test]
fn sarif_marks_them_as_security_alerts() {
    let log = workspace(BROKER).run(&["--security", "--format=sarif"]).json();
    let rules = log["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
    assert!(rules.len() > 1);
    for rule in rules {
        let expected = serde_json::json!({"tags": ["security"], "security-severity": "5.0"});
        assert_eq!(rule["properties"] == expected, rule["id"] == "security_aws_public_broker");
    }
}

#[test]
fn a_page_has_its_examples_and_aliases() {
    let page = workspace(BROKER).run(&["--explain", "security_aws_public_broker"]).stdout;
    for part in ["On with", "--security", "Not reported:", "CKV_AWS_69"] {
        assert!(page.contains(part), "{page}");
    }
}
