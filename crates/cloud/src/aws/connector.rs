//! Leads aws-config's requests through rlint's transport, and remembers how the last one failed.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use aws_smithy_runtime_api::client::http::{
    HttpClient, HttpConnector, HttpConnectorFuture, HttpConnectorSettings, SharedHttpConnector,
};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::result::ConnectorError;
use aws_smithy_runtime_api::client::runtime_components::RuntimeComponents;

use super::response;
use crate::common::failure::Failure;
use crate::common::http::Transport;

#[derive(Clone)]
pub struct Connector {
    transport: Arc<Transport>,
    /// A shorter limit than the transport's, as for the instance metadata service.
    timeout: Option<Duration>,
    last_failure: Arc<Mutex<Option<Failure>>>,
}

impl Connector {
    pub fn new(transport: Arc<Transport>) -> Self {
        Self { transport, timeout: None, last_failure: Arc::default() }
    }

    /// It is safe to show, which aws-config's own errors are not.
    pub fn last_failure(&self) -> MutexGuard<'_, Option<Failure>> {
        (self.last_failure.lock()).expect("nothing panics with the lock")
    }

    async fn send(self, request: HttpRequest) -> Result<HttpResponse, ConnectorError> {
        let request = request.try_into_http1x().map_err(unusable)?;
        let request = request.map(|body| body.bytes().unwrap_or_default().to_vec());
        let mut request = reqwest::Request::try_from(request).map_err(unusable)?;
        *request.timeout_mut() = self.timeout;

        let path = request.url().path().to_owned();
        let outcome = self.transport.send_once(request).await;
        *self.last_failure() = match &outcome {
            Ok(response) if response.status().is_success() => None,
            Ok(response) => Some(while_signing_in(&path, response::failure(response))),
            Err(failure) => Some(while_signing_in(&path, failure.clone())),
        };
        let response = outcome.map_err(|failure| ConnectorError::io(failure.cause.into()))?;
        response.map(Into::into).try_into().map_err(unusable)
    }
}

impl HttpClient for Connector {
    fn http_connector(
        &self,
        settings: &HttpConnectorSettings,
        _: &RuntimeComponents,
    ) -> SharedHttpConnector {
        SharedHttpConnector::new(Self { timeout: settings.read_timeout(), ..self.clone() })
    }
}

impl HttpConnector for Connector {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        HttpConnectorFuture::new(self.clone().send(request))
    }
}

impl fmt::Debug for Connector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Connector")
    }
}

pub fn no_credentials() -> Failure {
    let remedy = "Set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY";
    Failure::new("no credentials were found", remedy)
}

/// Instance metadata is the last resort, and on a CI machine in another cloud something else
/// answers at its address.
fn while_signing_in(path: &str, mut failure: Failure) -> Failure {
    if path.starts_with("/latest/") {
        return no_credentials();
    }
    failure.cause += " while signing in or in sts:AssumeRole";
    failure
}

fn unusable(error: impl std::error::Error + Send + Sync + 'static) -> ConnectorError {
    ConnectorError::other(error.into(), None)
}

#[test]
fn a_refusal_of_instance_metadata_means_no_credentials() {
    let cause = |path| while_signing_in(path, Failure::garbled()).cause;
    assert_eq!(cause("/latest/api/token"), no_credentials().cause);
    assert!(cause("/").contains("signing in"));
}
