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
use reqwest::RequestBuilder;

use super::response;
use crate::common::failure::Failure;
use crate::common::http::Transport;

#[derive(Clone)]
pub(super) struct Connector {
    transport: Arc<Transport>,
    /// A metadata service gets aws-config's short time-outs and none of the transport's retries.
    is_for_metadata: bool,
    read_timeout: Option<Duration>,
    last_failure: Arc<Mutex<Option<Failure>>>,
}

impl Connector {
    pub(super) fn new(transport: &Arc<Transport>) -> Self {
        Self {
            transport: transport.clone(),
            is_for_metadata: false,
            read_timeout: None,
            last_failure: Arc::default(),
        }
    }

    pub(super) fn for_metadata(transport: &Arc<Transport>) -> Self {
        Self { is_for_metadata: true, ..Self::new(transport) }
    }

    /// It is safe to show, which aws-config's own errors are not.
    pub(super) fn take_failure(&self) -> Option<Failure> {
        self.last_failure().take()
    }

    fn last_failure(&self) -> MutexGuard<'_, Option<Failure>> {
        self.last_failure.lock().expect("nothing panics with the lock")
    }

    async fn send(self, request: HttpRequest) -> Result<HttpResponse, ConnectorError> {
        let request = request.try_into_http1x().map_err(unusable)?;
        let request = request.map(|body| body.bytes().unwrap_or_default().to_vec());
        let mut request = reqwest::Request::try_from(request).map_err(unusable)?;
        let outcome = if self.is_for_metadata {
            *request.timeout_mut() = self.read_timeout;
            self.transport.send_once(request).await
        } else {
            let request = RequestBuilder::from_parts(self.transport.client.clone(), request);
            self.transport.send(request, response::is_throttled).await
        };
        *self.last_failure() = match &outcome {
            Ok(response) if response.status().is_success() => None,
            Ok(response) => Some(response::failure(response)),
            Err(failure) => Some(failure.clone()),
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
        SharedHttpConnector::new(Self { read_timeout: settings.read_timeout(), ..self.clone() })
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

fn unusable(error: impl std::error::Error + Send + Sync + 'static) -> ConnectorError {
    ConnectorError::other(error.into(), None)
}
