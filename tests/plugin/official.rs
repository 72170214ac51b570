//! The embedded rulesets.

use rlint::plugin::{self, Host, Installed, Release, Spec};
use serde_json::json;

use crate::support::{Folder, lint, settings};

#[test]
fn any_version_is_the_embedded_one() {
    let (host, folder) = (Host::default(), Folder::new());
    for name in ["aws", "google", "azurerm"] {
        let release = Release {
            source: format!("github.com/terraform-linters/tflint-ruleset-{name}"),
            version: "0.0.1".into(),
        };
        let spec = Spec { release: Some(release), ..folder.spec(name) };
        assert!(spec.is_official());
        assert_eq!(plugin::install(&spec), Ok(Installed::BuiltIn));
        assert_eq!(host.load(&spec).unwrap().manifest().name, name);
    }
}

#[test]
fn the_host_keeps_deep_check_and_credentials_from_the_guest() {
    let aws = Host::default().load(&Folder::new().spec("aws")).unwrap();
    let options = json!({"deep_check": true, "secret_key": "s", "assume_role": {"role_arn": "r"}});
    let configured = aws.configure(settings(json!({"options": options}))).unwrap();
    assert_eq!(configured.problems, []);
    assert!(!configured.checks_deep());

    let module =
        "resource \"aws_instance\" \"a\" {\n  ami = \"ami-1\"\n  instance_type = \"t3.mirco\"\n}\n";
    let (findings, errors) = lint(&[configured], module);
    assert_eq!(errors, []);
    assert!(matches!(&findings[..], [only] if only.contains("\"t3.micro\"")), "{findings:?}");

    let configured = aws.configure(settings(json!({"options": {"deep_check": 3}})));
    assert_eq!(configured.unwrap().problems.len(), 1);
}

#[test]
fn a_provider_block_that_did_not_parse_may_hold_the_default_tags() {
    let aws = Host::default().load(&Folder::new().spec("aws")).unwrap();
    let rule = json!({"enabled": true, "options": {"tags": ["Team"]}});
    let settings = settings(json!({"rules": {"aws_resource_missing_tags": rule}}));
    let plugins = [aws.configure(settings).unwrap()];
    let queue = "resource \"aws_sqs_queue\" \"a\" {}\n";
    assert_eq!(lint(&plugins, queue).0.len(), 1);
    let broken = format!("{queue}provider \"aws\" {{\n  default_tags: 1\n}}\n");
    assert_eq!(lint(&plugins, &broken), (vec![], vec![]));
}

#[test]
fn nothing_is_called_missing_beside_text_that_did_not_parse() {
    let rule = json!({"enabled": true, "options": {"tags": ["Team"]}});
    let rules = json!({"rules": {
        "aws_provider_missing_default_tags": rule,
        "aws_resource_missing_tags": rule,
        "azurerm_resource_missing_tags": rule,
    }});
    let plugins = ["aws", "azurerm"].map(|name| {
        let plugin = Host::default().load(&Folder::new().spec(name)).unwrap();
        plugin.configure(settings(rules.clone())).unwrap()
    });
    let module = r#"
provider "aws" {}
resource "aws_acm_certificate" "a" {}
resource "aws_route" "a" {}
resource "aws_security_group_rule" "a" { protocol = "ssh" }
resource "azurerm_key_vault" "a" {}
resource "azurerm_linux_virtual_machine" "a" { name = "a_b" }
resource "azurerm_windows_virtual_machine" "a" { name = "a_b" }
resource "azurerm_linux_web_app" "a" {
  site_config { application_insights_key = "k" }
}
"#;
    assert_eq!(lint(&plugins, module).0.len(), 14);
    let (findings, _) = lint(&plugins, &format!("{module}locals {{ a: 1 }}\n"));
    assert!(matches!(&findings[..], [only] if only.contains("\"ssh\"")), "{findings:?}");
}
