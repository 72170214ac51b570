//! Reads the answers of Google's APIs.

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::settings::Project;
use crate::common::failure::Failure;
use crate::common::http::{Page, Response};

pub(super) const LOG_IN: &str =
    "Run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS";

/// The API leaves out what is empty.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Listing {
    services: Vec<Service>,
    next_page_token: Option<String>,
    error: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Service {
    /// `projects/NUMBER/services/NAME`.
    name: String,
}

/// Some quotas answer with 403 in place of 429.
pub(super) fn is_throttled(response: &Response) -> bool {
    response.status() == 403 && error_code(response) == "RATE_LIMIT_EXCEEDED"
}

pub(super) fn page(project: &Project, response: &Response) -> Result<Page, Failure> {
    if !response.status().is_success() {
        return Err(listing_failure(project, response));
    }
    let listing: Listing = json(response)?;
    if listing.error.is_some() {
        return Err(Failure::garbled());
    }
    let names = listing.services.iter().filter_map(|service| service.name.rsplit('/').next());
    Ok(Page { names: names.map(String::from).collect(), token: listing.next_page_token })
}

pub(super) fn access_token(response: &Response) -> Result<String, Failure> {
    #[derive(Deserialize)]
    struct Granted {
        #[serde(alias = "accessToken")]
        access_token: String,
    }
    let (status, code) = (response.status(), error_code(response));
    match status.as_u16() {
        200 => Ok(json::<Granted>(response)?.access_token),
        400 | 401 | 403 => Err(rejected().answered(status, &code)),
        _ => Err(Failure::refused(status, &code)),
    }
}

pub(super) fn impersonated_token(response: &Response) -> Result<String, Failure> {
    if matches!(response.status().as_u16(), 403 | 404) {
        let remedy = "Check its address, and grant roles/iam.serviceAccountTokenCreator on it";
        let failure = Failure::new("the service account could not be impersonated", remedy);
        return Err(failure.answered(response.status(), &error_code(response)));
    }
    access_token(response)
}

fn rejected() -> Failure {
    Failure::new("the credentials have expired or are not valid", LOG_IN)
}

fn listing_failure(project: &Project, response: &Response) -> Failure {
    let (status, code) = (response.status(), error_code(response));
    let failure = match (status.as_u16(), code.as_str()) {
        (401, _) => rejected(),
        (403, "SERVICE_DISABLED") => Failure::new(
            "the Service Usage API is off in the credentials' quota project",
            "Run `gcloud services enable serviceusage.googleapis.com` there",
        ),
        (403, "USER_PROJECT_DENIED") => Failure::new(
            "the credentials may not use the quota or billing project",
            "Grant roles/serviceusage.serviceUsageConsumer on it",
        ),
        (400 | 403 | 404, _) if !is_throttled(response) => Failure::new(
            format!("the call was denied for the project {}", project.as_str()),
            "Check the project's ID, and grant roles/serviceusage.serviceUsageViewer on it",
        ),
        _ => Failure::refused(status, &code),
    };
    failure.answered(status, &code)
}

/// The most exact code of an API error or an OAuth error; empty if there is none.
fn error_code(response: &Response) -> String {
    let body: serde_json::Value = json(response).unwrap_or_default();
    let error = &body["error"];
    let details = error["details"].as_array().into_iter().flatten();
    let mut codes = (details.map(|detail| &detail["reason"])).chain([&error["status"], error]);
    codes.find_map(|code| code.as_str()).unwrap_or("").into()
}

fn json<T: DeserializeOwned>(response: &Response) -> Result<T, Failure> {
    serde_json::from_slice(response.body()).map_err(|_| Failure::garbled())
}
