//! Asks Google's Service Usage API which services a project has enabled.

mod credentials;
mod grants;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokio::sync::OnceCell;

use crate::common::environment::variable;
use crate::common::failure::{Failure, Stop};
use crate::common::http::{self, Answer, Page, Response, Transport};
use crate::common::memo::Memo;
use crate::common::provider::Provider;
use credentials::Token;

/// What guests call the operation.
pub const OPERATION: &str = "ListEnabledServices";
pub const PERMISSION: &str = "serviceusage.services.list";

const ENDPOINT: &str = "https://serviceusage.googleapis.com/";
const ENDPOINT_VARIABLE: &str = "CLOUDSDK_API_ENDPOINT_OVERRIDES_SERVICEUSAGE";

const PROJECT_VARIABLES: [&str; 4] =
    ["GOOGLE_PROJECT", "GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT", "CLOUDSDK_CORE_PROJECT"];

/// An ID or number that is safe to put in a URL's path.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Project(String);

#[derive(Default)]
pub struct Client {
    session: OnceCell<Result<Session, Failure>>,
    enabled: Memo<Project, Answer>,
}

struct Session {
    transport: Transport,
    token: Token,
}

/// The API leaves out what is empty.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Listing {
    services: Vec<Service>,
    next_page_token: Option<String>,
    error: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
struct Service {
    /// `projects/NUMBER/services/NAME`.
    name: String,
}

impl Project {
    /// `own` is the resource's.
    pub fn new(provider: &Provider, own: Option<&str>) -> Result<Self, Stop> {
        let written = match own {
            Some(own) => Some(own.into()),
            None => provider.arguments()?.text("project")?,
        };
        let name = written.or_else(|| PROJECT_VARIABLES.into_iter().find_map(variable));
        let name = name.ok_or(Stop::Nowhere)?;
        let id = name.strip_prefix("projects/").unwrap_or(&name);
        // Old IDs start with a domain, as in `example.com:shop`.
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
        if id.starts_with(is_plain) && id.chars().all(|c| is_plain(c) || "-.:".contains(c)) {
            Ok(Self(id.into()))
        } else {
            Err(Failure::invalid(&name, "a Google Cloud project ID").into())
        }
    }
}

impl Client {
    pub async fn enabled(&self, project: &Project) -> Answer {
        let list = async || {
            let session = self.session.get_or_init(Session::start).await;
            let session = session.as_ref().map_err(Failure::clone)?;
            http::every_page(async |token| session.page(project, token).await).await
        };
        self.enabled.get(project.clone(), list).await
    }
}

impl Session {
    async fn start() -> Result<Self, Failure> {
        let transport = Transport::new("CLOUDSDK_CORE_CUSTOM_CA_CERTS_FILE")?;
        let token = Token::obtain(&transport).await?;
        Ok(Self { transport, token })
    }

    async fn page(&self, project: &Project, token: Option<&str>) -> Result<Page, Failure> {
        let mut url = http::endpoint(&[ENDPOINT_VARIABLE], ENDPOINT)?;
        (url.path_segments_mut().expect("an HTTP URL has a path"))
            .pop_if_empty()
            .extend(["v1", "projects", &project.0, "services"]);
        url.query_pairs_mut()
            .append_pair("filter", "state:ENABLED")
            .append_pair("pageSize", "200")
            .append_pair("fields", "services/name,nextPageToken")
            .extend_pairs(token.map(|token| ("pageToken", token)));
        let request = self.token.authorize(self.transport.client.get(url));
        let response = self.transport.send(request, |_| false).await?;
        if !response.status().is_success() {
            return Err(failure(project, &response));
        }
        let listing: Listing = json(&response)?;
        if listing.error.is_some() {
            return Err(Failure::garbled());
        }
        let names = listing.services.iter();
        let names = names.filter_map(|service| service.name.rsplit('/').next());
        Ok(Page { names: names.map(String::from).collect(), token: listing.next_page_token })
    }
}

fn failure(Project(project): &Project, response: &Response) -> Failure {
    let (status, code) = (response.status(), error_code(response));
    let failure = match status.as_u16() {
        401 => credentials::rejected(),
        403 if code == "SERVICE_DISABLED" => Failure::new(
            "the Service Usage API is off in the credentials' quota project",
            "Run `gcloud services enable serviceusage.googleapis.com` there",
        ),
        400 | 403 | 404 => Failure::new(
            format!("the call was denied for the project {project}"),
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
