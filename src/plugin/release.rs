//! Downloads the files of a GitHub release.

use std::cell::Cell;
use std::net::SocketAddr;
use std::time::Duration;
use std::{env, fmt, thread};

use reqwest::StatusCode;
use reqwest::blocking::{Client, Response};
use reqwest::header::{ACCEPT, RETRY_AFTER};
use serde::Deserialize;

use super::locate::{MAX_BYTES, read_limited};
use super::{Fault, Release};

const TIMEOUT: Duration = Duration::from_mins(1);
/// The pause before each further attempt, unless the server names one.
const PAUSES: [Duration; 3] =
    [Duration::from_millis(500), Duration::from_secs(2), Duration::from_secs(5)];
/// A server that asks for a longer pause gets no further attempt.
const LONGEST_PAUSE: Duration = Duration::from_mins(1);

/// The files of one release.
pub(super) struct Assets<'a> {
    client: Client,
    host: &'a str,
    origin: String,
    repository: &'a str,
    version: &'a str,
    token: Option<Token>,
}

impl<'a> Assets<'a> {
    pub(super) fn new(release: &'a Release) -> Result<Self, Fault> {
        let (host, repository) = release.source.split_once('/').unwrap_or_default();
        let is_local = (host.parse::<SocketAddr>()).is_ok_and(|address| address.ip().is_loopback());
        crate::tls::install_provider();
        let builder = Client::builder()
            .user_agent(concat!("rlint/", env!("CARGO_PKG_VERSION")))
            .timeout(TIMEOUT);
        let (scheme, builder) = if is_local {
            ("http", builder.no_proxy().tls_certs_only([]))
        } else {
            ("https", builder.https_only(true))
        };
        Ok(Self {
            client: builder.build().map_err(|error| failed(host, error))?,
            host,
            origin: format!("{scheme}://{host}"),
            repository,
            version: &release.version,
            token: token_variables(host).into_iter().find_map(Token::read),
        })
    }

    /// A private repository needs the API. Without a token its rate limit is too low for CI.
    pub(super) fn get(&self, name: &str, limit: u64) -> Result<Option<Vec<u8>>, Fault> {
        #[derive(Deserialize)]
        struct Listing {
            assets: Vec<Asset>,
        }
        #[derive(Deserialize)]
        struct Asset {
            id: u64,
            name: String,
        }
        const BYTES: &str = "application/octet-stream";

        let (origin, repository, version) = (&self.origin, self.repository, self.version);
        if self.token.is_none() {
            let url = format!("{origin}/{repository}/releases/download/v{version}/{name}");
            return self.fetch(&url, BYTES, limit);
        }
        let releases = match origin.as_str() {
            "https://github.com" => format!("https://api.github.com/repos/{repository}/releases"),
            enterprise => format!("{enterprise}/api/v3/repos/{repository}/releases"),
        };
        let url = format!("{releases}/tags/v{version}");
        let Some(listing) = self.fetch(&url, "application/vnd.github+json", MAX_BYTES)? else {
            return Ok(None);
        };
        let listing: Listing = serde_json::from_slice(&listing).map_err(|e| failed(&url, e))?;
        match listing.assets.iter().find(|asset| asset.name == name) {
            Some(asset) => self.fetch(&format!("{releases}/assets/{}", asset.id), BYTES, limit),
            None => Ok(None),
        }
    }

    /// What to do if the host does not let rlint in.
    pub(super) fn token_advice(&self) -> String {
        match (&self.token, token_variables(self.host).pop()) {
            (Some(Token { variable, .. }), _) => format!("check the token in {variable}"),
            (None, Some(variable)) => format!("set {variable} to a token that can read it"),
            (None, None) => "rlint sends no token to a host with `_` in its name".into(),
        }
    }

    fn fetch(&self, url: &str, accept: &str, limit: u64) -> Result<Option<Vec<u8>>, Fault> {
        let mut pauses = PAUSES.into_iter();
        loop {
            let Failure { fault, retry } = match self.fetch_once(url, accept, limit) {
                Ok(bytes) => return Ok(bytes),
                Err(failure) => failure,
            };
            match (retry, pauses.next()) {
                (Retry::Soon, Some(pause)) => thread::sleep(pause),
                (Retry::After(pause), Some(_)) if pause <= LONGEST_PAUSE => thread::sleep(pause),
                _ => return Err(fault),
            }
        }
    }

    fn fetch_once(&self, url: &str, accept: &str, limit: u64) -> Result<Option<Vec<u8>>, Failure> {
        let mut request = self.client.get(url).header(ACCEPT, accept);
        if let Some(token) = &self.token {
            request = request.bearer_auth(&token.value);
        }
        let response = request.send().map_err(|error| Failure {
            retry: if error.is_request() { Retry::Soon } else { Retry::Never },
            // The address after a redirect can hold a signature.
            fault: failed(url, error.without_url()),
        })?;
        if response.status() == StatusCode::NOT_FOUND {
            return Ok(None);
        }
        if !response.status().is_success() {
            return Err(self.refusal(url, &response));
        }
        let retry = Cell::new(Retry::Never);
        let bytes = read_limited(response, limit, |error| {
            retry.set(Retry::Soon);
            failed(url, error)
        });
        bytes.map(Some).map_err(|fault| Failure { fault, retry: retry.get() })
    }

    fn refusal(&self, url: &str, response: &Response) -> Failure {
        let status = response.status();
        let header = |name: &str| response.headers().get(name)?.to_str().ok()?.parse::<u64>().ok();
        let pause = header(RETRY_AFTER.as_str()).map(Duration::from_secs);
        let is_spent = header("x-ratelimit-remaining") == Some(0);
        let is_limited = status == StatusCode::TOO_MANY_REQUESTS
            || (status == StatusCode::FORBIDDEN && (is_spent || pause.is_some()));
        let cause = if is_limited {
            format!("the rate limit is reached ({status}); wait, or {}", self.token_advice())
        } else if matches!(status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) {
            format!("access is denied ({status}); {}", self.token_advice())
        } else {
            format!("the server answered {status}")
        };
        let is_passing = status.is_server_error() || status == StatusCode::REQUEST_TIMEOUT;
        let retry = match pause {
            Some(pause) => Retry::After(pause),
            None if is_passing => Retry::Soon,
            None => Retry::Never,
        };
        Failure { fault: Fault::Install(format!("{url}: {cause}")), retry }
    }
}

struct Failure {
    fault: Fault,
    retry: Retry,
}

#[derive(Clone, Copy)]
enum Retry {
    Never,
    Soon,
    After(Duration),
}

struct Token {
    variable: String,
    value: String,
}

impl Token {
    fn read(variable: String) -> Option<Self> {
        let value = env::var(&variable).ok().filter(|value| !value.is_empty())?;
        Some(Self { variable, value })
    }
}

/// The first that is set counts. A config chooses the host, so `GITHUB_TOKEN` goes to github.com
/// alone.
fn token_variables(host: &str) -> Vec<String> {
    if host.contains('_') {
        return Vec::new();
    }
    // Hyphens double, so that `a-b.com` cannot claim the token of `a.b.com`.
    let own = format!("GITHUB_TOKEN_{}", host.replace('-', "__").replace(['.', ':'], "_"));
    if host == "github.com" { vec![own, "GITHUB_TOKEN".into()] } else { vec![own] }
}

pub(super) fn failed(place: impl fmt::Display, error: impl Into<anyhow::Error>) -> Fault {
    Fault::Install(format!("{place}: {:#}", error.into()))
}
