//! Obtains an account's credentials, in the order of precedence of Terraform's provider.

use std::sync::Arc;

use aws_config::profile::ProfileFileCredentialsProvider;
use aws_config::provider_config::ProviderConfig;
use aws_config::sts::AssumeRoleProvider;
use aws_config::web_identity_token::{StaticConfiguration, WebIdentityTokenCredentialsProvider};
use aws_config::{BehaviorVersion, SdkConfig};
use aws_credential_types::Credentials;
use aws_credential_types::provider::error::CredentialsError;
use aws_credential_types::provider::{self, ProvideCredentials};
use aws_runtime::env_config::file::{EnvConfigFileKind, EnvConfigFiles};

use super::account::{Account, Keys, Role, WebIdentity};
use super::connector::{Connector, no_credentials};
use super::region::Region;
use crate::common::failure::Failure;
use crate::common::http::Transport;

/// Signing in may take several requests, or a program that never ends.
const TIMEOUTS_TO_SIGN_IN: u32 = 4;

pub struct Session {
    pub credentials: Credentials,
    pub region: Region,
    pub principal: Principal,
}

/// Who asks. Sessions that agree in this get the same answers.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Principal {
    AccessKey(String),
    /// Temporary keys differ at each sign-in, so the way to them stands for them.
    Source(Arc<Account>),
}

struct SignIn<'a> {
    account: &'a Account,
    connector: Connector,
    config: SdkConfig,
}

impl Session {
    pub async fn start(account: &Account, transport: &Arc<Transport>) -> Result<Self, Failure> {
        let sign_in = async { SignIn::new(account, transport).await.finish().await };
        let limit = transport.timeout * TIMEOUTS_TO_SIGN_IN;
        let outcome = tokio::time::timeout(limit, sign_in).await;
        outcome.unwrap_or_else(|_| Err(not_obtained("getting credentials timed out")))
    }
}

impl<'a> SignIn<'a> {
    /// Settles the region, and asks for no credentials yet.
    async fn new(account: &'a Account, transport: &Arc<Transport>) -> Self {
        let connector = Connector::new(transport.clone());
        let mut loader = aws_config::defaults(BehaviorVersion::latest())
            .http_client(connector.clone())
            .profile_files(profile_files(account));
        if let Some(profile) = &account.profile {
            loader = loader.profile_name(profile);
        }
        if let Some(region) = &account.region {
            loader = loader.region(aws_config::Region::new(region.as_str().to_owned()));
        }
        Self { account, connector, config: loader.load().await }
    }

    async fn finish(self) -> Result<Session, Failure> {
        let region = self.config.region().ok_or_else(|| {
            let remedy = "Set `region` in the provider or plugin block, or set AWS_REGION";
            Failure::new("no region is set", remedy)
        })?;
        let region = Region::parse(region.as_ref())?;
        self.connector.last_failure().take();

        let first = self.first_credentials().await;
        let mut credentials = first.map_err(|error| self.explain(&error))?;
        for role in &self.account.roles {
            let assumed = self.assume(role, credentials).await;
            credentials = assumed.map_err(|error| self.explain(&error))?;
        }
        let principal = match credentials.expiry() {
            None => Principal::AccessKey(credentials.access_key_id().into()),
            Some(_) => Principal::Source(self.account.for_any_session().into()),
        };
        Ok(Session { credentials, region, principal })
    }

    async fn first_credentials(&self) -> provider::Result {
        let account = self.account;
        let surroundings = ProviderConfig::without_region()
            .with_region(self.config.region().cloned())
            .with_http_client(self.connector.clone())
            .with_behavior_version(self.config.behavior_version());
        if let Some(WebIdentity { role, token_file }) = &account.web_identity {
            let identity = StaticConfiguration {
                web_identity_token_file: token_file.clone(),
                role_arn: role.role_arn.clone(),
                session_name: role.session_name().into(),
            };
            let builder = WebIdentityTokenCredentialsProvider::builder().configure(&surroundings);
            let provider = builder.static_configuration(identity).build();
            provider.provide_credentials().await
        } else if let Some(Keys { access_key, secret_key, token }) = account.keys.clone() {
            Ok(Credentials::new(access_key, secret_key, token, None, "rlint"))
        } else if let Some(profile) = &account.profile {
            // In the default chain, keys in the environment would win over the named profile.
            let provider = ProfileFileCredentialsProvider::builder()
                .configure(&surroundings)
                .profile_files(profile_files(account))
                .profile_name(profile)
                .build();
            provider.provide_credentials().await
        } else {
            let chain = self.config.credentials_provider();
            let chain = chain.ok_or_else(CredentialsError::not_loaded_no_source)?;
            chain.provide_credentials().await
        }
    }

    async fn assume(&self, role: &Role, credentials: Credentials) -> provider::Result {
        let mut builder = AssumeRoleProvider::builder(&role.role_arn)
            .configure(&self.config)
            .session_name(role.session_name());
        if let Some(id) = &role.external_id {
            builder = builder.external_id(id);
        }
        if let Some(policy) = &role.policy {
            builder = builder.policy(policy);
        }
        let provider = builder.build_from_provider(credentials).await;
        provider.provide_credentials().await
    }

    /// The error's own text may quote a server or a credential program.
    fn explain(&self, error: &CredentialsError) -> Failure {
        let last_failure = self.connector.last_failure().take();
        match (error, &self.account.profile, last_failure) {
            (CredentialsError::CredentialsNotLoaded(_), None, _) => no_credentials(),
            (CredentialsError::CredentialsNotLoaded(_), Some(profile), _) => Failure::new(
                format!("no credentials were found for the profile {profile:?}"),
                "Add it to ~/.aws, or set another `profile` in the plugin block",
            ),
            (.., Some(failure)) => failure,
            (CredentialsError::InvalidConfiguration(_), ..) => {
                not_obtained("the profile or the environment sets up credentials wrongly")
            }
            _ => {
                not_obtained("the SSO session has expired, or another source of credentials failed")
            }
        }
    }
}

fn not_obtained(cause: &str) -> Failure {
    let remedy = "Run `aws sso login`, or see what `aws sts get-caller-identity` says";
    Failure::new(cause, remedy)
}

fn profile_files(account: &Account) -> EnvConfigFiles {
    // The builder wants at least one file.
    let mut files = EnvConfigFiles::builder().with_contents(EnvConfigFileKind::Config, "");
    for text in &account.config_files {
        files = files.with_contents(EnvConfigFileKind::Config, text);
    }
    for text in &account.credentials_files {
        files = files.with_contents(EnvConfigFileKind::Credentials, text);
    }
    files.build()
}
