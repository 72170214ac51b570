//! Assumes roles, and asks whose credentials are.

use std::time::SystemTime;

use aws_config::BehaviorVersion;
use aws_config::retry::RetryConfig;
use aws_credential_types::Credentials;
use aws_runtime::env_config::file::{EnvConfigFileKind, EnvConfigFiles};
use aws_sdk_sts::types::{self, PolicyDescriptorType, Tag};
use aws_sdk_sts::{Client, config};

use super::connector::Connector;
use super::files;
use super::profiles::{Profiles, Section};
use super::region::Region;
use super::role::{Role, Token, WebIdentity};
use crate::common::failure::Failure;

const ENDPOINT_SWITCHES: [&str; 3] =
    ["ignore_configured_endpoint_urls", "use_dualstack_endpoint", "use_fips_endpoint"];

pub(super) struct Sts {
    connector: Connector,
    config: config::Builder,
}

impl Sts {
    pub(super) async fn new(
        connector: Connector,
        region: &Region,
        profile: &Section,
        profiles: &Profiles,
    ) -> Self {
        let settings = endpoint_settings(profile, profiles);
        let files = EnvConfigFiles::builder().with_contents(EnvConfigFileKind::Config, settings);
        let loader = aws_config::defaults(BehaviorVersion::latest())
            .http_client(connector.clone())
            .retry_config(RetryConfig::disabled())
            .profile_files(files.build())
            .profile_name("default")
            .region(region.for_sdk())
            .no_credentials();
        Self { connector, config: config::Builder::from(&loader.load().await) }
    }

    pub(super) async fn assume(
        &self,
        role: &Role,
        caller: Credentials,
    ) -> Result<Credentials, Failure> {
        let tags = role.tags.iter().map(|(key, value)| {
            Tag::builder().key(key).value(value).build().expect("every field is set")
        });
        let request = (self.client(caller).assume_role())
            .role_arn(&role.role_arn)
            .role_session_name(role.session_name())
            .set_external_id(role.external_id.clone())
            .set_policy(role.policy.clone())
            .set_policy_arns(policy_arns(role))
            .set_source_identity(role.source_identity.clone())
            .set_tags(unless_empty(tags.collect()))
            .set_transitive_tag_keys(unless_empty(role.transitive_tag_keys.clone()));
        let answer = request.send().await.map_err(|_| self.failure("sts:AssumeRole"))?;
        temporary_keys(answer.credentials)
    }

    pub(super) async fn assume_with_token(
        &self,
        identity: &WebIdentity,
    ) -> Result<Credentials, Failure> {
        let role = &identity.role;
        let token = match &identity.token {
            Token::Text(text) => text.clone(),
            Token::File(path) => files::read_token(path)?,
        };
        let client = Client::from_conf(self.config.clone().build());
        let request = (client.assume_role_with_web_identity())
            .role_arn(&role.role_arn)
            .role_session_name(role.session_name())
            .set_policy(role.policy.clone())
            .set_policy_arns(policy_arns(role))
            .web_identity_token(token);
        let answer = request.send().await;
        let answer = answer.map_err(|_| self.failure("sts:AssumeRoleWithWebIdentity"))?;
        temporary_keys(answer.credentials)
    }

    /// Twelve digits, so that a message may show it.
    pub(super) async fn account_id(&self, caller: Credentials) -> Result<String, Failure> {
        let answer = self.client(caller).get_caller_identity().send().await;
        let id = answer.map_err(|_| self.failure("sts:GetCallerIdentity"))?.account;
        id.filter(|id| id.len() == 12 && id.bytes().all(|byte| byte.is_ascii_digit()))
            .ok_or_else(Failure::garbled)
    }

    fn client(&self, caller: Credentials) -> Client {
        Client::from_conf(self.config.clone().credentials_provider(caller).build())
    }

    fn failure(&self, action: &str) -> Failure {
        let mut failure = self.connector.take_failure().unwrap_or_else(Failure::garbled);
        failure.cause = format!("{} in {action}", failure.cause).into();
        failure
    }
}

/// A config file for aws-config, with only what `profile` says about the endpoint.
fn endpoint_settings(profile: &Section, profiles: &Profiles) -> String {
    let services = profile.get("services").and_then(|name| profiles.section("services", name));
    let url = services.and_then(|services| services.get("sts.endpoint_url"));
    let url = ("endpoint_url", url.or(profile.get("endpoint_url")));
    let settings = ENDPOINT_SWITCHES.into_iter().map(|name| (name, profile.get(name))).chain([url]);
    let lines = settings.filter_map(|(name, value)| Some(format!("{name} = {}\n", value?)));
    format!("[default]\n{}", lines.collect::<String>())
}

fn policy_arns(role: &Role) -> Option<Vec<PolicyDescriptorType>> {
    let describe = |arn| PolicyDescriptorType::builder().arn(arn).build();
    unless_empty(role.policy_arns.iter().map(describe).collect())
}

/// The SDK would send an empty list as an empty parameter.
fn unless_empty<T>(items: Vec<T>) -> Option<Vec<T>> {
    if items.is_empty() { None } else { Some(items) }
}

fn temporary_keys(keys: Option<types::Credentials>) -> Result<Credentials, Failure> {
    let keys = keys.filter(|keys| !keys.access_key_id.is_empty()).ok_or_else(Failure::garbled)?;
    let expiry = SystemTime::try_from(keys.expiration).map_err(|_| Failure::garbled())?;
    let token = Some(keys.session_token);
    Ok(Credentials::new(keys.access_key_id, keys.secret_access_key, token, Some(expiry), "sts"))
}
