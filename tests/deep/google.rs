//! `google_disabled_api`, against a stand-in written from the Service Usage discovery document.

use std::sync::atomic::{AtomicBool, Ordering};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ring::signature::{RSA_PKCS1_2048_8192_SHA256, RsaKeyPair, UnparsedPublicKey};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::pki_types::pem::PemObject;
use serde_json::{Value, json};

use crate::lab::{Lab, SECRET};
use crate::server::{Handler, KEY, Reply, Request, Server};

/// Needs the service on the second page of the project `shop`.
pub const TOPIC: &str = "resource \"google_pubsub_topic\" \"a\" {}\n";

/// With a token, and the project `shop`, in the environment.
pub fn lab(main: &str, cloud: impl Handler) -> Lab {
    let mut lab = Lab::new(main, cloud);
    lab.set("GOOGLE_OAUTH_ACCESS_TOKEN", SECRET).set("GOOGLE_PROJECT", "shop");
    lab
}

/// Any other project has nothing enabled. Paths outside the API grant a token named after them.
pub fn service_usage(request: &Request) -> Reply {
    let Some(path) = request.path.strip_prefix("/v1/projects/") else {
        let key = if request.path == "/impersonate" { "accessToken" } else { "access_token" };
        return Reply("200", json!({key: format!("{SECRET}{}", request.path)}).to_string());
    };
    assert!(request.header("authorization").starts_with("Bearer hunter2"));
    assert_eq!(request.parameter("filter"), "state:ENABLED");
    assert!(request.parameter("pageSize").parse::<u32>().unwrap() <= 200);
    let service = |name| json!([{"name": format!("projects/123/services/{name}.googleapis.com")}]);
    let page = match (path, request.parameter("pageToken")) {
        ("shop/services", "") => json!({"services": service("compute"), "nextPageToken": "a+b="}),
        ("shop/services", "a+b=") => json!({"services": service("pubsub")}),
        _ => json!({}),
    };
    Reply("200", page.to_string())
}

fn error(status: &'static str, code: &str) -> Reply {
    Reply(status, json!({"error": {"status": code, "message": SECRET}}).to_string())
}

/// Has credentials in a file, in which `URL` stands for the stand-in's.
fn with_credentials(credentials: Value) -> Lab {
    let mut lab = lab(TOPIC, service_usage);
    let path = lab
        .file("key.json", &credentials.to_string().replace("URL/", &format!("{}/", lab.cloud.url)));
    lab.unset("GOOGLE_OAUTH_ACCESS_TOKEN").set("GOOGLE_APPLICATION_CREDENTIALS", &path);
    lab
}

fn user(token_uri: &str) -> Value {
    json!({
        "type": "authorized_user", "client_id": "id", "client_secret": SECRET,
        "refresh_token": SECRET, "token_uri": token_uri, "quota_project_id": "billing",
    })
}

#[test]
fn finds_a_disabled_api_and_passes_one_on_the_last_page() {
    let lab = lab(&format!("{TOPIC}resource \"google_redis_instance\" \"a\" {{}}"), service_usage);
    lab.repository.write("other/main.tf", TOPIC);
    assert_eq!(lab.lint_with(&["."]).findings(), ["main.tf:2 google_disabled_api"]);
    assert_eq!(lab.cloud.take_requests().len(), 2);
}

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

#[test]
fn the_providers_credentials_and_endpoints_are_ignored() {
    let other = Server::start(service_usage);
    let main = format!(
        "provider \"google\" {{\n credentials = \"key.json\"\n \
         service_usage_custom_endpoint = {:?}\n}}\n{TOPIC}",
        other.url
    );
    let mut lab = lab(&main, service_usage);
    lab.repository.write("key.json", user(&other.url).to_string());
    lab.assert_clean();
    lab.unset("GOOGLE_OAUTH_ACCESS_TOKEN").assert_refused("no credentials");
    assert_eq!(other.take_requests().len(), 0);
}

#[test]
fn a_service_account_signs_an_assertion() {
    let requests = with_credentials(json!({
        "type": "service_account", "client_email": "lint@shop.invalid", "private_key": KEY,
        "token_uri": "URL/token",
    }))
    .assert_clean();
    let (message, signature) = requests[0].parameter("assertion").rsplit_once('.').unwrap();
    let decode = |part| URL_SAFE_NO_PAD.decode(part).unwrap();
    let key = PrivatePkcs8KeyDer::from_pem_slice(KEY.as_bytes()).unwrap();
    let key = RsaKeyPair::from_pkcs8(key.secret_pkcs8_der()).unwrap();
    let public = UnparsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, key.public());
    public.verify(message.as_bytes(), &decode(signature)).unwrap();
    let claims: Value =
        serde_json::from_slice(&decode(message.split_once('.').unwrap().1)).unwrap();
    assert_eq!(claims["iss"], "lint@shop.invalid");
    assert_eq!(claims["scope"], "https://www.googleapis.com/auth/cloud-platform.read-only");
    assert_eq!(requests[1].header("authorization"), "Bearer hunter2/token");
}

#[test]
fn gclouds_login_works_over_tls_with_its_quota_project() {
    let (mut lab, secure) = (lab(TOPIC, service_usage), Server::start_tls(service_usage));
    let login = user(&format!("{}/token", secure.url)).to_string();
    lab.file("home/.config/gcloud/application_default_credentials.json", &login);
    let requests = lab.unset("GOOGLE_OAUTH_ACCESS_TOKEN").assert_clean();
    assert_eq!(secure.take_requests()[0].parameter("refresh_token"), SECRET);
    assert_eq!(requests[0].header("x-goog-user-project"), "billing");
}

#[test]
fn federation_and_impersonation_end_in_the_service_accounts_token() {
    let federated = with_credentials(json!({
        "type": "external_account", "audience": "pool", "subject_token_type": "jwt",
        "token_url": "URL/exchange", "service_account_impersonation_url": "URL/impersonate",
        "credential_source": {
            "url": "URL/oidc", "format": {"type": "json", "subject_token_field_name": "access_token"},
        },
    }));
    let requests = federated.assert_clean();
    assert_eq!(requests[1].parameter("subject_token"), "hunter2/oidc");
    assert_eq!(requests[2].header("authorization"), "Bearer hunter2/exchange");
    assert_eq!(requests[3].header("authorization"), "Bearer hunter2/impersonate");

    let impersonated = with_credentials(json!({
        "type": "impersonated_service_account", "source_credentials": user("URL/token"),
        "service_account_impersonation_url": "URL/impersonate",
    }));
    let requests = impersonated.assert_clean();
    assert_eq!(requests[2].header("authorization"), "Bearer hunter2/impersonate");
}

#[test]
fn the_metadata_server_is_the_last_resort() {
    let (mut lab, metadata) = (lab(TOPIC, service_usage), Server::start(service_usage));
    lab.unset("GOOGLE_OAUTH_ACCESS_TOKEN");
    lab.set("GCE_METADATA_HOST", metadata.url.trim_start_matches("http://"));
    let missing = ["Google Cloud (serviceusage.services.list)", "application-default login"];
    assert_eq!(lab.assert_fails(&missing).len() + metadata.take_requests().len(), 0);
    lab.unset("NO_GCE_CHECK").assert_clean();
    assert_eq!(metadata.take_requests()[0].header("metadata-flavor"), "Google");
}

#[test]
fn malformed_credentials_are_not_quoted() {
    with_credentials(json!({"type": SECRET})).assert_refused("are malformed");
}

#[test]
fn each_refusal_has_its_remedy() {
    let cases = [
        ("401", "UNAUTHENTICATED", "application-default login"),
        ("403", "PERMISSION_DENIED", "roles/serviceusage.serviceUsageViewer"),
        ("403", "SERVICE_DISABLED", "gcloud services enable"),
        ("200", "INTERNAL", "not one that the API gives"),
    ];
    for (status, code, remedy) in cases {
        let lab = lab(TOPIC, move |_: &Request| error(status, code));
        assert_eq!(lab.assert_fails(&["Google Cloud", remedy]).len(), 1);
    }
}

#[test]
fn throttling_is_tried_again() {
    let was_asked = AtomicBool::new(false);
    let lab = lab(TOPIC, move |request: &Request| match was_asked.swap(true, Ordering::Relaxed) {
        false => error("429", "RESOURCE_EXHAUSTED"),
        true => service_usage(request),
    });
    assert_eq!(lab.assert_clean().len(), 3);
}
