//! Retries, parallel requests, endpoints, proxies and certificates.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Barrier, Mutex};

use crate::aws_stand_in::{error, simple};
use crate::google::{self, TOPIC};
use crate::lab::{INSTANCE, Lab};
use crate::server::{Handler, Reply, Request, Server};

#[test]
fn throttling_and_server_errors_are_tried_again() {
    let count = AtomicUsize::new(0);
    let lab =
        Lab::aws(INSTANCE, move |request: &Request| match count.fetch_add(1, Ordering::Relaxed) {
            0 => error("400", "Throttling"),
            1 => error("503", "RequestLimitExceeded"),
            2 => error("500", "InternalError"),
            _ => simple(request),
        });
    assert_eq!(lab.assert_clean().len(), 4);
}

/// Answers each action with `Retry-After: 0` more often than a failing call is tried.
fn throttling(then: impl Handler) -> impl Handler {
    let counts = Mutex::new(HashMap::<String, u32>::new());
    move |request: &Request| {
        let mut counts = counts.lock().unwrap();
        let count = counts.entry(request.parameter("Action").into()).or_default();
        *count += 1;
        if *count > 7 { then(request) } else { Reply("429 \r\nretry-after: 0", String::new()) }
    }
}

#[test]
fn throttling_is_waited_out_on_both_clouds_and_while_signing_in() {
    let lab = Lab::aws(INSTANCE, throttling(simple));
    lab.configure_aws("assume_role { role_arn = \"arn:aws:iam::111111111111:role/A\" }");
    assert_eq!(lab.assert_clean().len(), 16);
    assert_eq!(google::lab(TOPIC, throttling(google::service_usage)).assert_clean().len(), 9);
}

#[test]
fn a_server_that_asks_for_too_long_a_wait_is_an_error_at_once() {
    let busy = |_: &Request| error("503 \r\nretry-after: 3600", "RequestLimitExceeded");
    assert_eq!(Lab::aws(INSTANCE, busy).assert_fails(&["RequestLimitExceeded"]).len(), 1);
    assert_eq!(google::lab(TOPIC, busy).assert_fails(&["HTTP 503"]).len(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn only_tls_needs_the_systems_certificates() {
    let secure = Server::start_tls(simple);
    let labs = [
        (Lab::aws(INSTANCE, simple), "AWS_ENDPOINT_URL"),
        (google::lab(TOPIC, google::service_usage), "CLOUDSDK_API_ENDPOINT_OVERRIDES_SERVICEUSAGE"),
    ];
    for (mut lab, endpoint) in labs {
        let empty_folder = tempfile::tempdir().unwrap();
        lab.unset("AWS_CA_BUNDLE").unset("CLOUDSDK_CORE_CUSTOM_CA_CERTS_FILE");
        lab.set("SSL_CERT_FILE", "/dev/null")
            .set("SSL_CERT_DIR", empty_folder.path().to_str().unwrap());
        assert!(!lab.assert_clean().is_empty());
        lab.set(endpoint, &secure.url).assert_refused("HTTPS needs CA certificates");
    }
}

#[test]
fn the_requests_of_one_module_are_in_flight_together() {
    let main = r#"
resource "aws_instance" "a" { ami = "present" }
resource "aws_instance" "b" { key_name = "present" }
resource "aws_db_instance" "c" { db_subnet_group_name = "present" }
"#;
    let all_have_come = Barrier::new(3);
    let lab = Lab::aws(main, move |request: &Request| {
        all_have_come.wait();
        simple(request)
    });
    assert_eq!(lab.assert_clean().len(), 3);
}

#[test]
fn a_service_may_have_its_own_endpoint() {
    let (mut lab, ec2) = (Lab::aws(INSTANCE, simple), Server::start(simple));
    assert_eq!(lab.set("AWS_ENDPOINT_URL_EC2", &ec2.url).assert_clean().len(), 0);
    assert_eq!(ec2.take_requests().len(), 1);
    lab.set("AWS_ENDPOINT_URL_EC2", "no url").assert_refused("AWS_ENDPOINT_URL_EC2 is not");
}

#[test]
fn a_redirect_is_not_followed() {
    let lab = Lab::aws(INSTANCE, |_: &Request| Reply("307 \r\nlocation: /moved", String::new()));
    assert_eq!(lab.assert_fails(&["HTTP 307"]).len(), 1);
}

#[test]
fn requests_for_credentials_use_the_proxy_too() {
    let (mut lab, proxy) = (Lab::aws(INSTANCE, simple), Server::start(simple));
    lab.configure_aws("assume_role { role_arn = \"arn:aws:iam::111111111111:role/A\" }");
    lab.set("HTTP_PROXY", &proxy.url).unset("NO_PROXY");
    assert_eq!(lab.assert_clean().len(), 0);
    let requests = proxy.take_requests();
    assert_eq!(requests.len(), 2);
    assert!(requests.iter().all(|r| r.path.starts_with(&lab.cloud.url)));
}

#[test]
fn a_private_certificate_is_trusted_only_through_the_bundle() {
    let (mut lab, secure) = (Lab::aws(INSTANCE, simple), Server::start_tls(simple));
    lab.configure_aws("assume_role { role_arn = \"arn:aws:iam::111111111111:role/A\" }");
    lab.set("AWS_ENDPOINT_URL", &secure.url).assert_clean();
    assert_eq!(secure.take_requests().len(), 2);

    lab.unset("AWS_CA_BUNDLE").assert_fails(&["could not be reached"]);
    let empty = lab.file("empty.pem", "");
    lab.set("AWS_CA_BUNDLE", &empty).assert_fails(&["AWS_CA_BUNDLE names no file"]);
    assert_eq!(secure.take_requests().len(), 0);
}
