//! The kinds of credentials file, and how each is exchanged for an access token.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use reqwest::RequestBuilder;
use ring::rand::SystemRandom;
use ring::signature::{RSA_PKCS1_SHA256, RsaKeyPair};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::pki_types::pem::PemObject;
use serde::Deserialize;
use serde_json::{Value, json};

use super::response::{access_token, impersonated_token, is_throttled};
use crate::common::failure::Failure;
use crate::common::http::{self, FORM, Transport};

const TOKEN_URI: &str = "https://oauth2.googleapis.com/token";
const WORKFORCE_TOKEN_URL: &str = "https://sts.googleapis.com/v1/oauthtoken";
pub(super) const READ_ONLY: &str = "https://www.googleapis.com/auth/cloud-platform.read-only";
/// What a token needs in order to impersonate a service account.
pub(super) const FULL_ACCESS: &str = "https://www.googleapis.com/auth/cloud-platform";

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Grant {
    ServiceAccount(Key),
    AuthorizedUser(User),
    ExternalAccount(Federation),
    ExternalAccountAuthorizedUser(WorkforceUser),
    ImpersonatedServiceAccount {
        source_credentials: Box<Grant>,
        service_account_impersonation_url: String,
        delegates: Option<Vec<String>>,
    },
}

#[derive(Deserialize)]
pub(super) struct Key {
    client_email: String,
    private_key: String,
    token_uri: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct User {
    client_id: String,
    client_secret: String,
    refresh_token: String,
    token_uri: Option<String>,
}

/// A user who signed in through workforce identity federation.
#[derive(Deserialize)]
pub(super) struct WorkforceUser {
    client_id: String,
    client_secret: String,
    refresh_token: String,
    token_url: Option<String>,
}

/// Workload identity federation, as CI systems use it.
#[derive(Deserialize)]
pub(super) struct Federation {
    audience: String,
    subject_token_type: String,
    token_url: String,
    service_account_impersonation_url: Option<String>,
    credential_source: Source,
}

#[derive(Deserialize)]
struct Source {
    file: Option<PathBuf>,
    url: Option<String>,
    #[serde(default)]
    headers: BTreeMap<String, String>,
    #[serde(default)]
    format: Value,
    /// Set for an AWS identity, whose `url` gives no token.
    environment_id: Option<String>,
}

impl Grant {
    pub(super) async fn token(
        &self,
        transport: &Transport,
        scope: &str,
    ) -> Result<String, Failure> {
        match self {
            Self::ServiceAccount(key) => key.token(transport, scope).await,
            Self::AuthorizedUser(user) => user.token(transport).await,
            Self::ExternalAccount(federation) => federation.token(transport, scope).await,
            Self::ExternalAccountAuthorizedUser(user) => user.token(transport).await,
            Self::ImpersonatedServiceAccount {
                source_credentials,
                service_account_impersonation_url: url,
                delegates,
            } => {
                let source = Box::pin(source_credentials.token(transport, FULL_ACCESS)).await?;
                impersonate(
                    transport,
                    url,
                    &source,
                    delegates.as_deref().unwrap_or_default(),
                    scope,
                )
                .await
            }
        }
    }
}

impl Key {
    async fn token(&self, transport: &Transport, scope: &str) -> Result<String, Failure> {
        let url = self.token_uri.as_deref().unwrap_or(TOKEN_URI);
        let now = jiff::Timestamp::now().as_second();
        let claims = json!({
            "iss": self.client_email, "aud": url, "scope": scope, "iat": now, "exp": now + 3600,
        });
        let assertion = self.sign(&claims).ok_or_else(|| {
            Failure::new("the service account's key is malformed", "Download it again")
        })?;
        let fields = [
            ("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"),
            ("assertion", &assertion),
        ];
        post_form(transport, url, &fields).await
    }

    /// A JSON Web Token.
    fn sign(&self, claims: &Value) -> Option<String> {
        let der = PrivatePkcs8KeyDer::from_pem_slice(self.private_key.as_bytes()).ok()?;
        let key = RsaKeyPair::from_pkcs8(der.secret_pkcs8_der()).ok()?;
        let parts = [&json!({"alg": "RS256", "typ": "JWT"}), claims];
        let message = (parts.map(|part| URL_SAFE_NO_PAD.encode(part.to_string()))).join(".");
        let mut signature = vec![0; key.public().modulus_len()];
        let random = SystemRandom::new();
        (key.sign(&RSA_PKCS1_SHA256, &random, message.as_bytes(), &mut signature)).ok()?;
        Some(format!("{message}.{}", URL_SAFE_NO_PAD.encode(signature)))
    }
}

impl User {
    async fn token(&self, transport: &Transport) -> Result<String, Failure> {
        let fields = [
            ("grant_type", "refresh_token"),
            ("client_id", &self.client_id),
            ("client_secret", &self.client_secret),
            ("refresh_token", &self.refresh_token),
        ];
        let url = self.token_uri.as_deref().unwrap_or(TOKEN_URI);
        post_form(transport, url, &fields).await
    }
}

impl WorkforceUser {
    async fn token(&self, transport: &Transport) -> Result<String, Failure> {
        let fields = [("grant_type", "refresh_token"), ("refresh_token", &self.refresh_token)];
        let url = self.token_url.as_deref().unwrap_or(WORKFORCE_TOKEN_URL);
        let request = form_request(transport, url, &fields)
            .basic_auth(&self.client_id, Some(&self.client_secret));
        access_token(&transport.send(request, is_throttled).await?)
    }
}

impl Federation {
    async fn token(&self, transport: &Transport, scope: &str) -> Result<String, Failure> {
        let impersonation = self.service_account_impersonation_url.as_ref();
        let subject = self.credential_source.token(transport).await?;
        let fields = [
            ("grant_type", "urn:ietf:params:oauth:grant-type:token-exchange"),
            ("requested_token_type", "urn:ietf:params:oauth:token-type:access_token"),
            ("audience", &self.audience),
            ("scope", impersonation.map_or(scope, |_| FULL_ACCESS)),
            ("subject_token_type", &self.subject_token_type),
            ("subject_token", subject.trim()),
        ];
        let token = post_form(transport, &self.token_url, &fields).await?;
        match impersonation {
            Some(url) => impersonate(transport, url, &token, &[], scope).await,
            None => Ok(token),
        }
    }
}

impl Source {
    async fn token(&self, transport: &Transport) -> Result<String, Failure> {
        let text = match (&self.file, &self.url) {
            (Some(path), _) => fs::read_to_string(path).ok(),
            (_, Some(url)) if self.environment_id.is_none() => {
                let add = |request: RequestBuilder, (name, value)| request.header(name, value);
                let request = self.headers.iter().fold(transport.client.get(url), add);
                let response = transport.send(request, |_| false).await?;
                if response.status().is_success() {
                    String::from_utf8(response.into_body()).ok()
                } else {
                    None
                }
            }
            _ => None,
        };
        let token = match self.format["subject_token_field_name"].as_str() {
            Some(field) => text.and_then(|text| {
                let object: Value = serde_json::from_str(&text).ok()?;
                object[field].as_str().map(String::from)
            }),
            None => text,
        };
        token.ok_or_else(|| {
            Failure::new(
                "`credential_source` in the credentials is no file or URL that gives a token",
                "Correct it, or set GOOGLE_OAUTH_ACCESS_TOKEN",
            )
        })
    }
}

pub(super) async fn impersonate(
    transport: &Transport,
    url: &str,
    token: &str,
    delegates: &[String],
    scope: &str,
) -> Result<String, Failure> {
    let request = (transport.client.post(url).bearer_auth(token))
        .header("content-type", "application/json")
        .body(json!({"delegates": delegates, "scope": [scope]}).to_string());
    impersonated_token(&transport.send(request, is_throttled).await?)
}

async fn post_form(
    transport: &Transport,
    url: &str,
    fields: &[(&str, &str)],
) -> Result<String, Failure> {
    access_token(&transport.send(form_request(transport, url, fields), is_throttled).await?)
}

fn form_request(transport: &Transport, url: &str, fields: &[(&str, &str)]) -> RequestBuilder {
    transport.client.post(url).header(FORM.0, FORM.1).body(http::form(fields.iter().copied()))
}
