//! Builds and signs the request for one page.

use std::time::SystemTime;

use aws_sigv4::http_request::{SignableBody, SignableRequest, SigningSettings, sign};
use aws_sigv4::sign::v4::SigningParams;
use reqwest::RequestBuilder;

use super::operations::Operation;
use super::region::Region;
use super::session::Session;
use crate::common::failure::Failure;
use crate::common::http::{self, FORM, Transport};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Question {
    pub action: &'static str,
    pub region: Region,
    /// For an operation that is asked about one object at a time.
    pub name: Option<String>,
}

pub(super) fn signed(
    transport: &Transport,
    session: &Session,
    operation: &Operation,
    question: &Question,
    token: Option<&str>,
) -> Result<RequestBuilder, Failure> {
    let (service, region) = (operation.service, &question.region);
    let variables = [service.endpoint_variable, "AWS_ENDPOINT_URL"];
    let url = http::endpoint(&variables, &region.endpoint(service))?;
    let body = parameters(operation, question.name.as_deref(), token);

    let identity = session.credentials.clone().into();
    let signing = SigningParams::builder()
        .identity(&identity)
        .region(region.as_str())
        .name(service.name)
        .time(SystemTime::now())
        .settings(SigningSettings::default())
        .build()
        .expect("every field is set");
    let bytes = SignableBody::Bytes(body.as_bytes());
    let signature = SignableRequest::new("POST", url.as_str(), [FORM].into_iter(), bytes)
        .and_then(|request| sign(request, &signing.into()))
        .map_err(|_| Failure::new("the credentials cannot sign a request", "Correct them"))?;

    let headers = signature.output().headers().chain([FORM]);
    let request = transport.client.post(url).body(body);
    Ok(headers.fold(request, |request, (name, value)| request.header(name, value)))
}

fn parameters(operation: &Operation, name: Option<&str>, token: Option<&str>) -> String {
    let service = operation.service;
    let size = operation.page_size.map(|size| size.to_string());
    let optional = [
        (operation.by_name.as_ref().map(|by| by.parameter)).zip(name),
        Some(service.size_parameter).zip(size.as_deref()),
        Some(service.token_parameter).zip(token),
        operation.may_hide_managed.then_some(("IncludeManagedResources", "true")),
    ];
    let always = [("Action", operation.action), ("Version", service.version)];
    http::form(always.into_iter().chain(optional.into_iter().flatten()))
}
