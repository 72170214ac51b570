//! `--upgrade`, and the fix for a plain rename.

use super::{locking, requiring};
use crate::repository::Repository;

const FIX: [&str; 3] = ["--fix", "--unsafe-fixes", "--config=quiet.hcl"];
const QUIET: (&str, &str) = ("quiet.hcl", "plugin \"terraform\" { enabled = false }\n");

/// In the files, `<old|new>` marks what the fix must change.
#[track_caller]
fn assert_fixes(upgrade: &str, files: &[(&str, &str)]) {
    let side = |text: &str, side: usize| -> String {
        let parts = text.split(['<', '>']).enumerate();
        parts
            .map(|(at, it)| if at % 2 == 1 { it.split('|').nth(side).unwrap() } else { it })
            .collect()
    };
    let repository = Repository::new(&[QUIET]);
    for (name, text) in files {
        repository.write(name, side(text, 0));
    }
    let run = repository.run(&[&FIX[..], &[upgrade]].concat());
    assert_ne!(run.status, 1, "{}{}", run.stdout, run.stderr);
    for (name, text) in files {
        assert_eq!(repository.read(name), side(text, 1), "{}", run.stdout);
    }
}

#[test]
fn an_upgrade_beats_the_module_and_checks_nothing_else() {
    let main = "resource \"aws_eip\" \"a\" {\n  vpc = true\n}\nresource \"google_lake\" \"b\" {}\n\
                resource \"google_lake\" \"c\" {\n  provider = google-beta\n}\n\
                resource \"random_lake\" \"d\" {}\nresource \"tls_lake\" \"e\" {}\n";
    let repository = Repository::new(&[
        (".tflint.hcl", QUIET.1),
        ("main.tf", main),
        ("versions.tf", &requiring(r#""~> 5.0""#)),
        (".terraform.lock.hcl", &locking("5.100.0")),
    ]);
    let places = |args: &[&str]| repository.lint(args).places();
    assert_eq!(places(&["--upgrade=aws=4", "--upgrade", "aws=6"]), ["main.tf:2"]);
    assert_eq!(places(&["--upgrade=google=7"]), ["main.tf:4", "main.tf:5"]);
    assert_eq!(places(&["--upgrade=google-beta=7"]), ["main.tf:5"]);
    assert_eq!(places(&["--upgrade=hashicorp/random=3"]), ["main.tf:8"]);
}

#[test]
fn a_wrong_upgrade_lists_the_right_ones() {
    for (flag, text) in [("awz=6", "azurerm, "), ("aws=99", "3, 4, 5"), ("aws", "PROVIDER=MAJOR")] {
        let run = Repository::new(&[]).run(&["--upgrade", flag]);
        assert_eq!(run.status, 1);
        assert!(run.stderr.contains(text), "{}", run.stderr);
    }
}

#[test]
fn a_rename_takes_the_reads_along() {
    let main = r#"
resource "aws_db_instance" "a" {
  for_each       = var.names
  instance_class = "db.t3.micro"

  <name|db_name> = each.value.name

  lifecycle {
    ignore_changes = [<name|db_name>]
    postcondition {
      condition     = self.<name|db_name> != ""
      error_message = "It has no name."
    }
  }
}
resource "aws_sqs_queue" "a" {
  for_each = aws_db_instance.a
  name     = each.value.<name|db_name>
}
"#;
    let reads = r#"
locals {
  all = values(aws_db_instance.a)
  reads = [
    try(aws_db_instance.a["x"].<name|db_name>, null),
    aws_db_instance.a.name.<name|db_name>,
    aws_db_instance.a[var.key]["<name|db_name>"],
    lookup(aws_db_instance.a.x, "<name|db_name>", null),
    local.all[*].<name|db_name>,
    [for db in local.all : [db.<name|db_name>, [for db in var.others : db.name]]],
    [for queue in aws_sqs_queue.a : queue.name],
    concat(local.all, var.others)[*].name,
  ]
}
"#;
    assert_fixes("--upgrade=aws=5", &[("main.tf", main), ("reads.tf", reads)]);
}

#[test]
fn blocks_and_what_they_hold_are_renamed() {
    let main = r#"
resource "azurerm_sentinel_alert_rule_scheduled" "a" {
  dynamic "<incident_configuration|incident>" {
    <|iterator = incident_configuration
    >for_each = var.incidents
    content {
      <create_incident|create_incident_enabled> = incident_configuration.value
    }
  }
}
data "azurerm_kubernetes_cluster" "b" {}
output "c" {
  value = [
    data.azurerm_kubernetes_cluster.b.agent_pool_profile[0].<enable_auto_scaling|auto_scaling_enabled>,
    data.azurerm_kubernetes_cluster.b.agent_pool_profile[*].<enable_auto_scaling|auto_scaling_enabled>,
  ]
}
"#;
    assert_fixes("--upgrade=azurerm=4", &[("main.tf", main)]);
}

#[test]
fn a_rename_is_whole_or_not_at_all() {
    let main = "resource \"aws_db_instance\" \"a\" {\n  name = \"a\"\n}\n";
    let json = r#"{"output": {"a": {"value": "${aws_db_instance.a.name}"}}}"#;
    assert_fixes("--upgrade=aws=5", &[("main.tf", main), ("read.tf.json", json)]);
    let both = main.replace("  name", "  db_name = \"b\"\n  name   ");
    assert_fixes("--upgrade=aws=5", &[("main.tf", &both)]);

    let read = "output \"a\" { value = aws_db_instance.a.name }\n";
    let repository = Repository::new(&[QUIET, ("main.tf", main), ("read.tf", read)]);
    let run = repository.run(&[&FIX[..], &["--upgrade=aws=5", "main.tf"]].concat());
    assert!(run.stderr.contains("the fix also changes read.tf"), "{}", run.stderr);
    repository.run(&["--fix", "--upgrade=aws=5"]);
    assert_eq!([repository.read("main.tf"), repository.read("read.tf")], [main, read]);
}

#[test]
fn a_rename_must_suit_every_caller() {
    let main = "resource \"aws_batch_compute_environment\" \"a\" {\n  compute_environment_name = \"a\"\n}\n";
    let caller = |version| requiring(version) + "module \"a\" { source = \"../shared\" }\n";
    let repository = Repository::new(&[
        ("shared/main.tf", main),
        ("new/main.tf", &caller(r#""~> 6.0""#)),
        ("old/main.tf", &caller(r#""~> 5.0""#)),
    ]);
    let fixed = || {
        repository.run(&["--fix", "--unsafe-fixes", "--only=aws_unknown_argument", "shared"]);
        repository.read("shared/main.tf")
    };
    assert_eq!(fixed(), main);
    repository.write("old/main.tf", "");
    assert_eq!(fixed(), main.replace("compute_environment_name", "name"));
}

#[test]
fn a_replacement_that_has_gone_too_is_not_named() {
    let main = "resource \"azurerm_subnet\" \"a\" {\n  enforce_private_link_endpoint_network_policies = true\n}\n";
    let run = Repository::new(&[("main.tf", main)]).lint(&["--upgrade=azurerm=4"]);
    assert!(run.stdout.contains("it was removed after azurerm 3"), "{}", run.stdout);
    assert!(!run.stdout.contains("policies_enabled"), "{}", run.stdout);
}
