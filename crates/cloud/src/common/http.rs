//! The way out for every request to one cloud, those for credentials too: proxies, CA bundles,
//! time-outs, retries and paging.

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};
use std::{fs, iter};

use reqwest::redirect::Policy;
use reqwest::{Certificate, Client, Request, RequestBuilder, Url};
use tokio::sync::Semaphore;

use super::environment::variable;
use super::failure::Failure;
use super::retry::{Retries, RetryReason};

const TIMEOUT_VARIABLE: &str = "RLINT_DEEP_CHECK_TIMEOUT";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(20);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

const MAX_IN_FLIGHT: usize = 16;
const MAX_BODY_BYTES: usize = 64 << 20;
const MAX_PAGES: usize = 10_000;

/// The header of a body that [`form`] made.
pub(crate) const FORM: (&str, &str) = ("content-type", "application/x-www-form-urlencoded");

pub(crate) type Response = http::Response<Vec<u8>>;

/// The names in every page of an answer.
pub(crate) type Names = Arc<HashSet<String>>;

pub(crate) type Answer = Result<Names, Failure>;

pub(crate) struct Page {
    pub names: Vec<String>,
    /// What asks for the next page, if there is one.
    pub token: Option<String>,
}

pub(crate) struct Transport {
    pub client: Client,
    /// For one attempt at one request.
    pub timeout: Duration,
    has_certificates: bool,
    in_flight: Semaphore,
    timed_out: Mutex<TimedOutOrigins>,
}

/// The origins that a request has waited for in vain, so that no other does.
#[derive(Default)]
struct TimedOutOrigins {
    unreachable: HashMap<String, Failure>,
    throttling: HashSet<String>,
}

impl Transport {
    /// `bundle_variable` may name a PEM file whose certificates replace the system's.
    pub(crate) fn new(bundle_variable: &str) -> Result<Self, Failure> {
        super::tls::install_provider();
        let timeout = timeout()?;
        let builder = || {
            Client::builder()
                .user_agent(concat!("rlint/", env!("CARGO_PKG_VERSION")))
                .redirect(Policy::none())
                .connect_timeout(CONNECT_TIMEOUT)
                .timeout(timeout)
        };
        let (client, has_certificates) = if let Some(path) = variable(bundle_variable) {
            let certificates = read_bundle(&path).ok_or_else(|| {
                let cause = format!("{bundle_variable} names no file of PEM certificates");
                Failure::new(cause, "Correct it")
            })?;
            (builder().tls_certs_only(certificates).build(), true)
        } else if let Ok(client) = builder().build() {
            (Ok(client), true)
        } else {
            // The system has no certificates, which plain HTTP can do without.
            (builder().tls_certs_only([]).build(), false)
        };
        Ok(Self {
            client: client.map_err(unreachable)?,
            timeout,
            has_certificates,
            in_flight: Semaphore::new(MAX_IN_FLIGHT),
            timed_out: Mutex::default(),
        })
    }

    /// Sends a request until the server is no longer busy, by its status or by `is_throttled`.
    /// The last response is returned whatever its status.
    pub(crate) async fn send(
        &self,
        request: RequestBuilder,
        is_throttled: impl Fn(&Response) -> bool,
    ) -> Result<Response, Failure> {
        let request = request.build().map_err(unreachable)?;
        if request.url().scheme() == "https" && !self.has_certificates {
            return Err(Failure::new(
                "HTTPS needs CA certificates, and the system has none",
                "Install them (the package ca-certificates), or set SSL_CERT_FILE",
            ));
        }
        let origin = request.url().origin().ascii_serialization();
        let _turn = self.in_flight.acquire().await;
        let (start, mut retries) = (Instant::now(), Retries::default());
        loop {
            if let Some(failure) = self.timed_out().unreachable.get(&origin) {
                return Err(failure.clone());
            }
            let outcome = self.send_once(request.try_clone().expect("no body is a stream")).await;
            let reason = match &outcome {
                Ok(response) => RetryReason::of(response, is_throttled(response)),
                Err(_) => Some(RetryReason::Unreachable),
            };
            let Some(reason) = reason else {
                return outcome;
            };
            let was_throttled = matches!(reason, RetryReason::Throttled { .. });
            if was_throttled && self.timed_out().throttling.contains(&origin) {
                return outcome;
            }
            let Some(pause) = retries.pause_after(reason, start.elapsed()) else {
                let mut timed_out = self.timed_out();
                if was_throttled {
                    timed_out.throttling.insert(origin.clone());
                }
                let first =
                    |failure| timed_out.unreachable.entry(origin).or_insert(failure).clone();
                return outcome.map_err(first);
            };
            tokio::time::sleep(pause).await;
        }
    }

    pub(crate) async fn send_once(&self, request: Request) -> Result<Response, Failure> {
        let mut source = self.client.execute(request).await.map_err(unreachable)?;
        let mut response = Response::default();
        *response.status_mut() = source.status();
        *response.headers_mut() = source.headers().clone();
        while let Some(chunk) = source.chunk().await.map_err(unreachable)? {
            response.body_mut().extend_from_slice(&chunk);
            if response.body().len() > MAX_BODY_BYTES {
                return Err(Failure::garbled());
            }
        }
        Ok(response)
    }

    fn timed_out(&self) -> MutexGuard<'_, TimedOutOrigins> {
        self.timed_out.lock().expect("nothing panics with the lock")
    }
}

/// Asks for pages, each by the token of the last, until one has no token.
pub(crate) async fn every_page(
    page: impl AsyncFn(Option<&str>) -> Result<Page, Failure>,
) -> Result<Names, Failure> {
    let (mut names, mut tokens) = (HashSet::new(), HashSet::new());
    let mut token = None;
    while tokens.len() < MAX_PAGES && tokens.insert(token.clone()) {
        let page = page(token.as_deref()).await?;
        names.extend(page.names);
        token = page.token.filter(|token| !token.is_empty());
        if token.is_none() {
            return Ok(Arc::new(names));
        }
    }
    Err(Failure::garbled())
}

/// The URL in the first of `variables` that is set, or else `default`.
pub(crate) fn endpoint(variables: &[&str], default: &str) -> Result<Url, Failure> {
    let set = (variables.iter()).find_map(|&name| Some((name, variable(name)?)));
    let (name, text) = set.unwrap_or(("the endpoint", default.into()));
    let url = Url::parse(&text).ok();
    url.filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| Failure::new(format!("{name} is not an HTTP or HTTPS URL"), "Correct it"))
}

/// Adds to the path of a URL from [`endpoint`], with or without its final slash.
pub(crate) fn append_path(url: &mut Url, path: &str) {
    let mut segments = url.path_segments_mut().expect("an HTTP URL has a path");
    segments.pop_if_empty().extend(path.split('/'));
}

pub(crate) fn form<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let mut form = form_urlencoded::Serializer::new(String::new());
    form.extend_pairs(pairs).finish()
}

fn timeout() -> Result<Duration, Failure> {
    let Some(seconds) = variable(TIMEOUT_VARIABLE) else {
        return Ok(DEFAULT_TIMEOUT);
    };
    match seconds.parse::<f64>() {
        Ok(seconds) if seconds > 0.0 && seconds <= 3600.0 => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(Failure::new(
            format!("{TIMEOUT_VARIABLE} is not a number of seconds up to 3600"),
            "Correct it",
        )),
    }
}

fn read_bundle(path: &str) -> Option<Vec<Certificate>> {
    let certificates = Certificate::from_pem_bundle(&fs::read(path).ok()?).ok()?;
    (!certificates.is_empty()).then_some(certificates)
}

/// Only the innermost cause is told, since the outer ones quote URLs, which may hold passwords.
fn unreachable(error: reqwest::Error) -> Failure {
    if error.is_timeout() {
        return Failure::unreachable("timed out");
    }
    let error: &dyn Error = &error.without_url();
    let causes = iter::successors(Some(error), |&error| error.source());
    Failure::unreachable(causes.last().unwrap_or(error))
}
