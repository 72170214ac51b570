//! `google_disabled_api`, against a stand-in written from the Service Usage discovery document.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;

use crate::lab::{Lab, SECRET};
use crate::server::{Handler, Reply, Request};

/// Needs the service on the second page of the project `shop`.
pub(crate) const TOPIC: &str = "resource \"google_pubsub_topic\" \"a\" {}\n";

/// With a token, and the project `shop`, in the environment.
pub(crate) fn lab(main: &str, cloud: impl Handler) -> Lab {
    let mut lab = Lab::new(main, cloud);
    lab.set("GOOGLE_OAUTH_ACCESS_TOKEN", SECRET).set("GOOGLE_PROJECT", "shop");
    lab
}

/// Any other project has nothing enabled. Paths outside the API grant a token named after them.
pub(crate) fn service_usage(request: &Request) -> Reply {
    let path = request.path.strip_prefix("/v1/projects/");
    let Some(path) = path.filter(|path| path.ends_with("/services")) else {
        let key =
            if request.path.ends_with(":generateAccessToken") || request.path == "/impersonate" {
                "accessToken"
            } else {
                "access_token"
            };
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

pub(crate) fn error(status: &'static str, code: &str) -> Reply {
    Reply(status, json!({"error": {"status": code, "message": SECRET}}).to_string())
}

#[test]
fn finds_a_disabled_api_and_passes_one_on_the_last_page() {
    let lab = lab(&format!("{TOPIC}resource \"google_redis_instance\" \"a\" {{}}"), service_usage);
    lab.repository.write("other/main.tf", TOPIC);
    assert_eq!(lab.lint_with(&["."]).findings(), ["main.tf:2 google_disabled_api"]);
    assert_eq!(lab.cloud.take_requests().len(), 2);
}

#[test]
fn each_refusal_has_its_remedy() {
    let cases = [
        ("401", "UNAUTHENTICATED", "application-default login"),
        ("403", "PERMISSION_DENIED", "roles/serviceusage.serviceUsageViewer"),
        ("403", "SERVICE_DISABLED", "gcloud services enable"),
        ("403", "USER_PROJECT_DENIED", "roles/serviceusage.serviceUsageConsumer"),
        ("200", "INTERNAL", "not one that the API gives"),
    ];
    for (status, code, remedy) in cases {
        let lab = lab(TOPIC, move |_: &Request| error(status, code));
        assert_eq!(lab.assert_fails(&["Google Cloud", remedy]).len(), 1);
    }
}

#[test]
fn throttling_is_tried_again() {
    let count = AtomicUsize::new(0);
    let lab = lab(TOPIC, move |request: &Request| match count.fetch_add(1, Ordering::Relaxed) {
        0 => error("429", "RESOURCE_EXHAUSTED"),
        1 => error("403", "RATE_LIMIT_EXCEEDED"),
        _ => service_usage(request),
    });
    assert_eq!(lab.assert_clean().len(), 4);
}
