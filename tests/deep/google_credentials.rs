//! Each source of Google credentials.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ring::signature::{RSA_PKCS1_2048_8192_SHA256, RsaKeyPair, UnparsedPublicKey};
use serde_json::{Value, json};

use crate::google::{TOPIC, error, lab, service_usage};
use crate::lab::{Lab, SECRET};
use crate::rsa_key;
use crate::server::{Request, Server};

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
        "type": "service_account", "client_email": "lint@shop.invalid", "private_key": rsa_key::pem(),
        "token_uri": "URL/token",
    }))
    .assert_clean();
    let (message, signature) = requests[0].parameter("assertion").rsplit_once('.').unwrap();
    let decode = |part| URL_SAFE_NO_PAD.decode(part).unwrap();
    let key = RsaKeyPair::from_pkcs8(&rsa_key::der()).unwrap();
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
fn each_of_the_providers_variables_in_its_order() {
    let mut lab = with_credentials(user("URL/default"));
    for name in ["GCLOUD_KEYFILE_JSON", "GOOGLE_CLOUD_KEYFILE_JSON", "GOOGLE_CREDENTIALS"] {
        let credentials = user(&format!("{}/{name}", lab.cloud.url)).to_string();
        let path = lab.file(&format!("home/{name}.json"), &credentials);
        for value in [credentials, path, format!("~/{name}.json")] {
            assert_eq!(lab.set(name, &value).assert_clean()[0].path, format!("/{name}"));
        }
    }
    lab.file("home/token", "hunter2-file\n");
    let requests = lab.set("GOOGLE_OAUTH_ACCESS_TOKEN", "~/token").assert_clean();
    assert_eq!(requests[0].header("authorization"), "Bearer hunter2-file");
}

#[test]
fn a_workforce_user_refreshes_a_token() {
    let requests = with_credentials(json!({
        "type": "external_account_authorized_user", "audience": "pool", "client_id": "id",
        "client_secret": SECRET, "refresh_token": "refresh", "token_url": "URL/token",
    }))
    .assert_clean();
    assert_eq!(requests[0].header("authorization"), "Basic aWQ6aHVudGVyMg==");
    let sent = ["grant_type", "refresh_token"].map(|name| requests[0].parameter(name));
    assert_eq!(sent, ["refresh_token", "refresh"]);
    assert_eq!(requests[1].header("authorization"), "Bearer hunter2/token");
}

fn delegates(request: &Request) -> Value {
    serde_json::from_slice::<Value>(&request.body).unwrap()["delegates"].take()
}

#[test]
fn a_files_delegates_are_sent() {
    let chain = json!(["projects/-/serviceAccounts/between@shop.invalid"]);
    let requests = with_credentials(json!({
        "type": "impersonated_service_account", "source_credentials": user("URL/token"),
        "service_account_impersonation_url": "URL/impersonate", "delegates": chain,
    }))
    .assert_clean();
    assert_eq!(delegates(&requests[1]), chain);
}

#[test]
fn the_environment_or_the_provider_names_an_account_to_impersonate() {
    let mut lab = lab(TOPIC, |request: &Request| {
        if request.path.contains("denied@") {
            error("403", "PERMISSION_DENIED")
        } else {
            service_usage(request)
        }
    });
    let url = lab.cloud.url.clone();
    lab.set("CLOUDSDK_API_ENDPOINT_OVERRIDES_IAMCREDENTIALS", &url);
    let path =
        |name| format!("/v1/projects/-/serviceAccounts/{name}@shop.invalid:generateAccessToken");
    let requests = lab.set("GOOGLE_IMPERSONATE_SERVICE_ACCOUNT", "ci@shop.invalid").assert_clean();
    assert_eq!(requests[0].header("authorization"), "Bearer hunter2");
    assert_eq!(requests[1].header("authorization"), format!("Bearer hunter2{}", path("ci")));

    let impersonate = |account: &str| {
        let main = format!(
            "provider \"google\" {{\n impersonate_service_account = \"{account}\"\n \
             impersonate_service_account_delegates = [\"between@shop.invalid\"]\n}}\n{TOPIC}"
        );
        lab.repository.write("main.tf", main);
    };
    impersonate("block@shop.invalid");
    let request = &lab.assert_clean()[0];
    assert_eq!(request.path, path("block"));
    assert_eq!(delegates(request), json!(["projects/-/serviceAccounts/between@shop.invalid"]));
    impersonate("denied@shop.invalid");
    lab.assert_fails(&["roles/iam.serviceAccountTokenCreator"]);
    impersonate("../hunter2");
    lab.assert_refused("is not a service account's address");
}

#[test]
fn a_billing_project_is_charged_only_under_the_override() {
    let charged = |lab: &Lab| lab.assert_clean()[1].header("x-goog-user-project").to_owned();
    let mut lab = with_credentials(user("URL/token"));
    assert_eq!(charged(lab.set("GOOGLE_BILLING_PROJECT", "paying")), "billing");
    assert_eq!(charged(lab.set("USER_PROJECT_OVERRIDE", "true")), "paying");
    for (setting, project) in
        [("billing_project = \"block\"", "block"), ("user_project_override = false", "billing")]
    {
        lab.repository.write("main.tf", format!("provider \"google\" {{ {setting} }}\n{TOPIC}"));
        assert_eq!(charged(&lab), project);
    }
}
