//! The project in which a resource's API is looked up. Only `shop` has any enabled.

use crate::google::{TOPIC, error, lab, service_usage};
use crate::lab::Lab;
use crate::server::Request;

#[test]
fn the_project_is_the_resources_the_providers_or_the_environments() {
    let main = r#"provider "google" { project = "empty" }
resource "google_pubsub_topic" "a" {}
resource "google_pubsub_topic" "b" { project = "shop" }
resource "google_pubsub_topic" "c" { provider = google-beta }
"#;
    let mut lab = lab(main, service_usage);
    assert_eq!(lab.lint().places(), ["main.tf:2"]);
    lab.cloud.take_requests();
    lab.repository.write("main.tf", TOPIC);
    assert_eq!(lab.unset("GOOGLE_PROJECT").assert_clean().len(), 0);
    assert_eq!(lab.set("CLOUDSDK_CORE_PROJECT", "empty").lint().places(), ["main.tf:1"]);
}

#[test]
fn a_project_must_be_one() {
    for project in ["..", "shop/../other", "shop?x=", "@localhost"] {
        let main = format!("provider \"google\" {{ project = {project:?} }}\n{TOPIC}");
        lab(&main, service_usage).assert_refused("is not a Google Cloud project ID");
    }
}

/// The projects that a run asks about, and the places of its findings.
#[track_caller]
fn asked(lab: &Lab) -> (Vec<String>, Vec<String>) {
    let places = lab.lint().places();
    let requests = lab.cloud.take_requests();
    let project = |request: &Request| request.path.split('/').nth(3).unwrap().to_owned();
    let mut projects = Vec::from_iter(requests.iter().map(project));
    projects.sort();
    projects.dedup();
    (projects, places)
}

const WITHOUT_PROJECT: &str = r#"resource "google_kms_crypto_key" "a" { key_ring = "projects/keys/locations/eu/keyRings/a" }
resource "google_kms_crypto_key" "b" { key_ring = data.google_kms_key_ring.b.id }
resource "google_billing_budget" "c" { billing_account = "000000-000000-000000" }
resource "google_org_policy_policy" "d" { parent = "organizations/1" }
resource "google_org_policy_policy" "e" { parent = "projects/governed" }
resource "google_project_iam_member" "f" { project = "managed" }
"#;

#[test]
fn a_type_without_a_project_is_checked_in_its_parents_or_not_at_all() {
    let (projects, places) = asked(&lab(WITHOUT_PROJECT, service_usage));
    assert_eq!(projects, ["governed", "keys"]);
    assert_eq!(places, ["main.tf:1", "main.tf:5"]);
}

#[test]
fn under_the_override_such_a_type_is_checked_in_the_billing_project() {
    let mut lab = lab(WITHOUT_PROJECT, service_usage);
    assert_eq!(asked(lab.set("GOOGLE_BILLING_PROJECT", "paying")).0, ["governed", "keys"]);
    let provider = "provider \"google\" { user_project_override = true }\n";
    lab.repository.write("main.tf", [WITHOUT_PROJECT, provider, TOPIC].concat());
    let (projects, places) = asked(&lab);
    assert_eq!(projects, ["paying", "shop"]);
    assert_eq!(places, Vec::from_iter((1..=6).map(|line| format!("main.tf:{line}"))));
}

#[test]
fn the_full_name_of_an_iam_resources_object_decides_its_project() {
    let main = r#"resource "google_pubsub_topic_iam_member" "a" { topic = "projects/shop/topics/a" }
resource "google_pubsub_topic_iam_member" "b" { topic = data.google_pubsub_topic.b.id }
resource "google_pubsub_topic_iam_member" "c" { topic = "short" }
"#;
    let (projects, places) = asked(lab(main, service_usage).set("GOOGLE_PROJECT", "empty"));
    assert_eq!(projects, ["empty", "shop"]);
    assert_eq!(places, ["main.tf:3"]);
}

#[test]
fn a_project_that_the_module_creates_is_not_asked_about() {
    let main = r#"
provider "google" { project = "new" }
variable "unknown" {}
resource "google_project" "a" { project_id = "new" }
resource "google_project" "b" {
  count      = var.unknown
  project_id = "perhaps"
}
module "child" { source = "./child" }
resource "google_pubsub_topic" "a" {}
resource "google_pubsub_topic" "b" { project = "perhaps" }
resource "google_pubsub_topic" "c" { project = "childs" }
resource "google_kms_crypto_key" "d" { key_ring = "projects/new/locations/eu/keyRings/a" }
"#;
    let lab = lab(main, |_: &Request| error("403", "PERMISSION_DENIED"));
    lab.repository
        .write("child/main.tf", r#"resource "google_project" "a" { project_id = "childs" }"#);
    let run = lab.lint();
    assert_eq!((run.status, lab.cloud.take_requests().len()), (0, 0));
    assert!(run.stderr.contains("the module creates their project"), "{}", run.stderr);

    lab.repository.write("child/main.tf", "");
    lab.assert_fails(&["denied for the project childs"]);
}
