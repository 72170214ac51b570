//! Obtains the first credentials of a chain.
//!
//! aws-config's errors may quote a server or a credential program, so none is shown.

use std::sync::Arc;

use aws_config::credential_process::CredentialProcessProvider;
use aws_config::ecs::EcsCredentialsProvider;
use aws_config::imds;
use aws_config::imds::credentials::ImdsCredentialsProvider;
use aws_config::imds::region::ImdsRegionProvider;
use aws_config::provider_config::ProviderConfig;
use aws_config::retry::RetryConfig;
use aws_config::sso::SsoCredentialsProvider;
use aws_credential_types::Credentials;
use aws_credential_types::provider::ProvideCredentials;

use super::account::Keys;
use super::chain::{Source, Sso};
use super::connector::Connector;
use super::login;
use super::profiles::Section;
use super::region::Region;
use super::sts::Sts;
use crate::common::environment::variable;
use crate::common::failure::Failure;
use crate::common::http::Transport;

/// A program may wait for its user, or never end.
const TIMEOUTS_FOR_A_PROGRAM: u32 = 4;

const INSTANCE_METADATA_IPV4: &str = "http://169.254.169.254";
const INSTANCE_METADATA_IPV6: &str = "http://[fd00:ec2::254]";

pub(super) struct Sources<'a> {
    pub transport: &'a Arc<Transport>,
    pub profile: &'a Section,
}

impl Sources<'_> {
    pub(super) async fn credentials(
        &self,
        source: Source,
        region: &Region,
        sts: &Sts,
    ) -> Result<Credentials, Failure> {
        match source {
            Source::Keys(Keys { access_key, secret_key, token }) => {
                Ok(Credentials::new(access_key, secret_key, token, None, "rlint"))
            }
            Source::WebIdentity(identity) => sts.assume_with_token(&identity).await,
            Source::Sso(sso) => self.sso(sso).await,
            Source::Login(session) => login::credentials(self.transport, &session, region).await,
            Source::Process(command) => self.process(command).await,
            Source::Container => self.container().await,
            Source::Instance => self.instance().await.ok_or_else(|| {
                let remedy = "Set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY";
                Failure::new("no credentials were found", remedy)
            }),
        }
    }

    /// The region of the EC2 instance that rlint runs on.
    pub(super) async fn instance_region(&self) -> Option<String> {
        let provider = ImdsRegionProvider::builder().imds_client(self.instance_metadata()?);
        provider.build().region().await.map(|region| region.to_string())
    }

    async fn sso(&self, sso: Sso) -> Result<Credentials, Failure> {
        let connector = Connector::new(self.transport);
        let region = Region::parse_unquoted(&sso.region, "a profile's `sso_region`")?;
        let mut builder = SsoCredentialsProvider::builder()
            .configure(&sdk_config(&connector))
            .start_url(sso.start_url)
            .region(region.for_sdk())
            .account_id(sso.account_id)
            .role_name(sso.role_name);
        builder.set_session_name(sso.session);
        let expired =
            Failure::new("the SSO session is missing or has expired", "Run `aws sso login`");
        obtain(builder.build(), &connector, expired).await
    }

    async fn process(&self, command: String) -> Result<Credentials, Failure> {
        let provider = CredentialProcessProvider::new(command);
        let limit = self.transport.timeout * TIMEOUTS_FOR_A_PROGRAM;
        let cause = match tokio::time::timeout(limit, provider.provide_credentials()).await {
            Ok(Ok(credentials)) => return Ok(credentials),
            Ok(Err(_)) => "a profile's `credential_process` failed",
            Err(_) => "a profile's `credential_process` timed out",
        };
        Err(Failure::new(cause, "See what `aws sts get-caller-identity` says"))
    }

    async fn container(&self) -> Result<Credentials, Failure> {
        let connector = Connector::for_metadata(self.transport);
        let provider = EcsCredentialsProvider::builder().configure(&sdk_config(&connector)).build();
        let remedy = "Check the AWS_CONTAINER_ variables";
        obtain(provider, &connector, Failure::new("the container gave no credentials", remedy))
            .await
    }

    /// Any failure only means that there are none: on a CI machine in another cloud, something else
    /// answers at this address.
    async fn instance(&self) -> Option<Credentials> {
        let provider = ImdsCredentialsProvider::builder().imds_client(self.instance_metadata()?);
        provider.build().provide_credentials().await.ok()
    }

    /// The endpoint is always given, or aws-config would seek it in a file that was not vetted.
    fn instance_metadata(&self) -> Option<imds::Client> {
        let setting = |name: &str| {
            variable(&format!("AWS_{}", name.to_uppercase())).or_else(|| self.profile.owned(name))
        };
        let mode = setting("ec2_metadata_service_endpoint_mode").unwrap_or_default();
        let is_ipv6 = mode.eq_ignore_ascii_case("ipv6");
        let default = if is_ipv6 { INSTANCE_METADATA_IPV6 } else { INSTANCE_METADATA_IPV4 };
        let endpoint = setting("ec2_metadata_service_endpoint").unwrap_or_else(|| default.into());
        let config = sdk_config(&Connector::for_metadata(self.transport));
        Some(imds::Client::builder().configure(&config).endpoint(endpoint).ok()?.build())
    }
}

fn sdk_config(connector: &Connector) -> ProviderConfig {
    ProviderConfig::without_region()
        .with_http_client(connector.clone())
        .with_retry_config(RetryConfig::disabled())
}

/// The remedy of `failure` fits a refusal too, but not a server that cannot be reached.
async fn obtain(
    provider: impl ProvideCredentials,
    connector: &Connector,
    failure: Failure,
) -> Result<Credentials, Failure> {
    provider.provide_credentials().await.map_err(|_| match connector.take_failure() {
        Some(last) if last.status.is_some_and(|status| matches!(status.as_u16(), 400..=404)) => {
            Failure { detail: last.detail, ..failure }
        }
        Some(last) => Failure { cause: format!("{} while signing in", last.cause).into(), ..last },
        None => failure,
    })
}
