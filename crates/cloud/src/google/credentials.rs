//! Finds application default credentials. Only the environment says where they are.
//!
//! The gcp_auth crate would do this with a client of its own, which knows no proxy, no CA bundle
//! of gcloud's and no workload identity federation.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use reqwest::RequestBuilder;
use serde::Deserialize;

use super::grants::{self, Grant};
use crate::common::environment::variable;
use crate::common::failure::Failure;
use crate::common::http::Transport;

const LOG_IN: &str =
    "Run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS";

/// The first is the Terraform provider's own. Each holds a path, or the JSON itself.
const FILE_VARIABLES: [&str; 2] = ["GOOGLE_CREDENTIALS", "GOOGLE_APPLICATION_CREDENTIALS"];

const METADATA_HOST: &str = "metadata.google.internal";
const METADATA_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Token {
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
    pub async fn obtain(transport: &Transport) -> Result<Self, Failure> {
        let (bearer, quota_project) = if let Some(bearer) = variable("GOOGLE_OAUTH_ACCESS_TOKEN") {
            (bearer.trim().into(), None)
        } else if let Some(file) = File::find()? {
            (file.grant.redeem(transport).await?, file.quota_project_id)
        } else {
            let missing = || Failure::new("no credentials were found", LOG_IN);
            (machine_token(transport).await.ok_or_else(missing)?, None)
        };
        Ok(Self { bearer, quota_project: variable("GOOGLE_CLOUD_QUOTA_PROJECT").or(quota_project) })
    }

    pub fn authorize(&self, request: RequestBuilder) -> RequestBuilder {
        let request = request.bearer_auth(&self.bearer);
        match &self.quota_project {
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
            Some((name, path)) => (name, fs::read_to_string(path)),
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

pub fn rejected() -> Failure {
    Failure::new("the credentials have expired or are not valid", LOG_IN)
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
    grants::access_token(&response).ok()
}
