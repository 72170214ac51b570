//! Buckets, datasets and other resources that everyone may use.

use common::condition::Condition;
use common::security::target::Candidates;
use rlint_sdk::plan::Plan;

use super::grants;

const BUCKET_ACLS: [&str; 4] = [
    "google_storage_bucket_access_control",
    "google_storage_default_object_access_control",
    "google_storage_bucket_acl",
    "google_storage_default_object_acl",
];
const READING: [&str; 4] =
    ["roles/storage.objectViewer", "roles/storage.legacyObjectReader", "READER", "publicRead"];

const OTHERS: [&str; 13] = [
    "google_project",
    "google_folder",
    "google_organization",
    "google_service_account",
    "google_kms_crypto_key",
    "google_kms_key_ring",
    "google_secret_manager_secret",
    "google_pubsub_topic",
    "google_pubsub_subscription",
    "google_compute_snapshot",
    "google_dataproc_cluster",
    "google_spanner_database",
    "google_artifact_registry_repository",
];
/// The roles with which images and public keys are published, by the start of a type.
const PUBLISHING: [(&str, &[&str]); 2] = [
    ("google_artifact_registry_", &["roles/artifactregistry.reader"]),
    ("google_kms_", &["roles/cloudkms.publicKeyViewer", "roles/cloudkms.verifier"]),
];

pub(super) fn buckets(plan: &mut Plan) {
    let grants = grants::find(plan, &["google_storage_bucket"], &BUCKET_ACLS);
    if grants.is_empty() {
        return;
    }
    let buckets = common::resources(
        plan,
        &["google_storage_bucket"],
        ["name", "website", "public_access_prevention"],
    );
    let backends = common::resources(plan, &["google_compute_backend_bucket"], ["bucket_name"]);
    let candidates = Candidates { instances: &buckets, name: "name" };
    let served = Vec::from_iter(
        backends.iter().map(|it| candidates.referred_to_by(it.body.argument("bucket_name"))),
    );
    let [allows_it, has_no_site] =
        ["public_access_prevention?!=enforced", "!website"].map(Condition::parse);
    for grant in grants {
        let bucket = candidates.referred_to_by(grant.instance.body.argument("bucket"));
        let all_are =
            |condition: &Condition| candidates.matching(bucket).all(|it| condition.holds(&it.body));
        let may_be_a_site = grant.may_have_role(&READING)
            && (!all_are(&has_no_site)
                || served.iter().any(|it| it.may_be(bucket))
                || bucket.may_have_unseen_referrers(plan));
        if all_are(&allows_it) && !may_be_a_site && !bucket.is_left_to_callers(plan) {
            grant.report(plan, "bucket");
        }
    }
}

pub(super) fn datasets(plan: &mut Plan) {
    let stems = ["google_bigquery_dataset", "google_bigquery_table"];
    for grant in grants::find(plan, &stems, &[stems[0], "google_bigquery_dataset_access"]) {
        grant.report(plan, "data");
    }
}

pub(super) fn other_resources(plan: &mut Plan) {
    for grant in grants::find(plan, &OTHERS, &[]) {
        let publishes = |(start, roles): &(&str, &[&str])| {
            grant.instance.type_name.starts_with(start) && grant.may_have_role(roles)
        };
        if !PUBLISHING.iter().any(publishes) {
            grant.report(plan, "resource");
        }
    }
}
