//! Finds application default credentials. Only the environment says where they are.
//!
//! The `gcp_auth` crate would do this with a client of its own, which knows no proxy, no CA bundle
//! of gcloud's and no workload identity federation.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use reqwest::RequestBuilder;
use serde::Deserialize;

use super::grants::{self, FULL_ACCESS, Grant, READ_ONLY};
use super::response::{self, LOG_IN};
use super::settings::{Impersonation, Project};
use crate::common::environment::{expand_home, variable};
use crate::common::failure::Failure;
use crate::common::http::{self, Transport};

/// The last is Google's own, and the others are the Terraform provider's. Each holds a path, or the
/// JSON itself.
const FILE_VARIABLES: [&str; 4] = [
    "GOOGLE_CREDENTIALS",
    "GOOGLE_CLOUD_KEYFILE_JSON",
    "GCLOUD_KEYFILE_JSON",
    "GOOGLE_APPLICATION_CREDENTIALS",
];

const IMPERSONATION_ENDPOINT: &str = "https://iamcredentials.googleapis.com/";
const IMPERSONATION_VARIABLE: &str = "CLOUDSDK_API_ENDPOINT_OVERRIDES_IAMCREDENTIALS";

const METADATA_HOST: &str = "metadata.google.internal";
const METADATA_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub(super) struct Token {
    bearer: String,
    /// The project that is billed for a user's calls.
    quota_project: Option<String>,
}

#[derive(Deserialize)]
struct File {
    #[serde(flatten)]
    grant: Grant,
    quota_project_id: Option<String>,
}

impl Token {
    pub(super) async fn obtain(
        transport: &Transport,
        impersonation: Option<&Impersonation>,
    ) -> Result<Self, Failure> {
        let Some(Impersonation { account, delegates }) = impersonation else {
            return Self::of_environment(transport, READ_ONLY).await;
        };
        let mut url = http::endpoint(&[IMPERSONATION_VARIABLE], IMPERSONATION_ENDPOINT)?;
        http::append_path(&mut url, &format!("v1/{account}:generateAccessToken"));
        let caller = Self::of_environment(transport, FULL_ACCESS).await?.bearer;
        let bearer = grants::impersonate(transport, url.as_str(), &caller, delegates, READ_ONLY);
        // The caller's quota project is not the service account's.
        Ok(Self { bearer: bearer.await?, quota_project: None })
    }

    async fn of_environment(transport: &Transport, scope: &str) -> Result<Self, Failure> {
        let (bearer, quota_project) = if let Some(token) = variable("GOOGLE_OAUTH_ACCESS_TOKEN") {
            // The provider takes a path here too.
            (fs::read_to_string(expand_home(&token)).unwrap_or(token).trim().into(), None)
        } else if let Some(file) = File::find()? {
            (file.grant.token(transport, scope).await?, file.quota_project_id)
        } else {
            let missing = || Failure::new("no credentials were found", LOG_IN);
            (machine_token(transport).await.ok_or_else(missing)?, None)
        };
        Ok(Self { bearer, quota_project })
    }

    pub(super) fn authorize(
        &self,
        request: RequestBuilder,
        billing: Option<&Project>,
    ) -> RequestBuilder {
        let request = request.bearer_auth(&self.bearer);
        let project = (billing.map(|project| project.as_str().to_owned()))
            .or_else(|| variable("GOOGLE_CLOUD_QUOTA_PROJECT"))
            .or_else(|| self.quota_project.clone());
        match project {
            Some(project) => request.header("x-goog-user-project", project),
            None => request,
        }
    }
}

impl File {
    fn find() -> Result<Option<Self>, Failure> {
        let set = (FILE_VARIABLES.into_iter()).find_map(|name| Some((name, variable(name)?)));
        let (origin, text) = match set {
            Some((name, json)) if json.trim_start().starts_with('{') => (name, Ok(json)),
            Some((name, path)) => (name, fs::read_to_string(expand_home(&path))),
            None => match gcloud_file().filter(|path| path.exists()) {
                Some(path) => ("gcloud's file", fs::read_to_string(path)),
                None => return Ok(None),
            },
        };
        // Neither the variable nor the parser's message is quoted: both may hold a key.
        let unusable =
            |why: &str| Failure::new(format!("the credentials in {origin} {why}"), LOG_IN);
        let text = text.map_err(|_| unusable("cannot be read"))?;
        let file = serde_json::from_str(text.trim_start_matches('\u{feff}'));
        file.map_err(|_| unusable("are malformed, or of a kind that rlint cannot use"))
    }
}

fn gcloud_file() -> Option<PathBuf> {
    let folder = match variable("CLOUDSDK_CONFIG") {
        Some(folder) => folder.into(),
        None if cfg!(windows) => PathBuf::from(variable("APPDATA")?).join("gcloud"),
        None => env::home_dir()?.join(".config/gcloud"),
    };
    Some(folder.join("application_default_credentials.json"))
}

/// The token of the service account that a machine in Google Cloud runs as.
async fn machine_token(transport: &Transport) -> Option<String> {
    if variable("NO_GCE_CHECK").is_some_and(|value| value.eq_ignore_ascii_case("true")) {
        return None;
    }
    let host = variable("GCE_METADATA_HOST").unwrap_or(METADATA_HOST.into());
    let url = format!("http://{host}/computeMetadata/v1/instance/service-accounts/default/token");
    let request =
        (transport.client.get(url)).header("metadata-flavor", "Google").timeout(METADATA_TIMEOUT);
    let response = transport.send_once(request.build().ok()?).await.ok()?;
    response::access_token(&response).ok()
}
