//! Retries, parallel requests, endpoints, proxies and certificates.

use std::sync::Barrier;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::aws_stand_in::{error, simple};
use crate::lab::{INSTANCE, Lab};
use crate::server::{Reply, Request, Server};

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

#[test]
fn throttling_that_lasts_is_an_error() {
    let lab = Lab::aws(INSTANCE, |_: &Request| error("503", "RequestLimitExceeded"));
    assert_eq!(lab.assert_fails(&["RequestLimitExceeded"]).len(), 6);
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
