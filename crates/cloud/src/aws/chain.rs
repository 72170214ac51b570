//! Chooses where an account's credentials come from, in the order of Terraform's provider.
//!
//! That is the order of the AWS SDK for Go, from which aws-config's differs: there `[default]` wins
//! over web identity, and a profile's SSO settings over its keys.

use super::account::{Account, Keys};
use super::profiles::{Profiles, Section};
use super::role::{Role, Token, WebIdentity};
use crate::common::environment::{first_variable, variable};
use crate::common::failure::Failure;

const PROFILE_VARIABLES: [&str; 2] = ["AWS_PROFILE", "AWS_DEFAULT_PROFILE"];
const CONTAINER_VARIABLES: [&str; 2] =
    ["AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "AWS_CONTAINER_CREDENTIALS_FULL_URI"];
const SSO_SETTINGS: [&str; 5] =
    ["sso_session", "sso_start_url", "sso_region", "sso_account_id", "sso_role_name"];

/// The first credentials, and the roles that are then assumed in turn.
pub(super) struct Chain {
    pub source: Source,
    pub roles: Vec<Role>,
}

pub(super) enum Source {
    Keys(Keys),
    WebIdentity(Box<WebIdentity>),
    Sso(Sso),
    /// The session of `aws login`.
    Login(String),
    Process(String),
    Container,
    Instance,
}

pub(super) struct Sso {
    pub session: Option<String>,
    pub start_url: String,
    pub region: String,
    pub account_id: String,
    pub role_name: String,
}

/// The profile that gives the region, and the credentials unless something wins over it.
pub(super) fn profile_name(account: &Account) -> String {
    let named = account.profile.clone().or_else(|| first_variable(&PROFILE_VARIABLES));
    named.unwrap_or_else(|| "default".into())
}

impl Chain {
    pub(super) fn of(account: &Account, profiles: &Profiles) -> Result<Self, Failure> {
        let mut chain = match source_before_profiles(account)? {
            Some(source) => Self { source, roles: Vec::new() },
            None => Self::of_profile(account, profiles)?,
        };
        chain.roles.extend(account.roles.iter().cloned());
        Ok(chain)
    }

    fn of_profile(account: &Account, profiles: &Profiles) -> Result<Self, Failure> {
        let name = profile_name(account);
        let Some(mut profile) = profiles.profile(&name) else {
            if account.profile.is_none() && variable("AWS_PROFILE").is_none() {
                return Ok(Self { source: machine(), roles: Vec::new() });
            }
            return Err(Failure::new(
                format!("no credentials were found for the profile {name:?}"),
                "Add it to ~/.aws, or set another `profile` in the plugin block",
            ));
        };
        let (mut roles, mut visited) = (Vec::new(), vec![name.as_str()]);
        let source = loop {
            let is_first = visited.len() == 1;
            let mut role = profile_role(profile)?;
            // Only in the first profile does `source_profile` win over keys.
            let ends_here = !is_first && profile_keys(profile).is_some();
            let next = if ends_here { None } else { profile.get("source_profile") };
            let Some(next) = next else {
                let source = own_source(profile, profiles, &mut role)?;
                roles.extend(role);
                break if is_first { source.or_else(|| Some(machine())) } else { source };
            };
            roles.extend(role);
            profile = (profiles.profile(next))
                .ok_or_else(|| misconfigured("a `source_profile` names no profile"))?;
            // A profile may be its own source. Its role then counts only once.
            if visited.contains(&next) {
                break own_source(profile, profiles, &mut None)?;
            }
            visited.push(next);
        };
        roles.reverse();
        let source =
            source.ok_or_else(|| misconfigured("a `source_profile` has no credentials"))?;
        Ok(Self { source, roles })
    }
}

fn source_before_profiles(account: &Account) -> Result<Option<Source>, Failure> {
    if let Some(identity) = &account.web_identity {
        return Ok(Some(Source::WebIdentity(identity.clone().into())));
    }
    if let Some(keys) = &account.keys {
        return Ok(Some(Source::Keys(keys.clone())));
    }
    if account.profile.is_some() {
        return Ok(None);
    }
    if let Some(keys) = environment_keys() {
        return Ok(Some(Source::Keys(keys)));
    }
    let Some(token_file) = variable("AWS_WEB_IDENTITY_TOKEN_FILE") else {
        return Ok(None);
    };
    let role_arn = variable("AWS_ROLE_ARN")
        .ok_or_else(|| misconfigured("AWS_WEB_IDENTITY_TOKEN_FILE is set without AWS_ROLE_ARN"))?;
    let session_name = variable("AWS_ROLE_SESSION_NAME");
    Ok(Some(web_identity(Role { role_arn, session_name, ..Role::default() }, &token_file)))
}

/// What a profile gives without another one. Web identity uses up its `role`.
fn own_source(
    profile: &Section,
    profiles: &Profiles,
    role: &mut Option<Role>,
) -> Result<Option<Source>, Failure> {
    Ok(Some(if let Some(keys) = profile_keys(profile) {
        Source::Keys(keys)
    } else if let Some(name) = profile.get("credential_source") {
        named_source(name)?
    } else if let Some(token_file) = profile.get("web_identity_token_file")
        && let Some(role) = role.take()
    {
        web_identity(role, token_file)
    } else if SSO_SETTINGS.iter().any(|name| profile.get(name).is_some()) {
        Source::Sso(sso(profile, profiles)?)
    } else if let Some(session) = profile.owned("login_session") {
        Source::Login(session)
    } else if let Some(command) = profile.owned("credential_process") {
        Source::Process(command)
    } else {
        return Ok(None);
    }))
}

fn profile_role(profile: &Section) -> Result<Option<Role>, Failure> {
    let Some(role_arn) = profile.owned("role_arn") else {
        let need_a_role = ["source_profile", "credential_source", "web_identity_token_file"];
        return match need_a_role.iter().find(|name| profile.get(name).is_some()) {
            Some(name) => Err(misconfigured(format!("a profile has `{name}` but no `role_arn`"))),
            None => Ok(None),
        };
    };
    if profile.get("mfa_serial").is_some() {
        return Err(Failure::new(
            "a profile has `mfa_serial`, and rlint, like the provider, asks for no code",
            "Export the keys of a session, as with `aws configure export-credentials`",
        ));
    }
    Ok(Some(Role {
        role_arn,
        external_id: profile.owned("external_id"),
        session_name: profile.owned("role_session_name"),
        ..Role::default()
    }))
}

fn named_source(name: &str) -> Result<Source, Failure> {
    match name {
        "Ec2InstanceMetadata" => Ok(Source::Instance),
        "EcsContainer" => Ok(Source::Container),
        "Environment" => environment_keys().map(Source::Keys).ok_or_else(|| {
            misconfigured("a profile's `credential_source` is the environment, which has no keys")
        }),
        _ => Err(misconfigured("a profile's `credential_source` is not one that AWS defines")),
    }
}

fn sso(profile: &Section, profiles: &Profiles) -> Result<Sso, Failure> {
    let session = match profile.get("sso_session") {
        Some(name) => (profiles.section("sso-session", name))
            .ok_or_else(|| misconfigured("a profile's `sso_session` names no section"))?,
        None => profile,
    };
    let setting = |name| match (profile.get(name), session.get(name)) {
        (Some(own), Some(shared)) if own != shared => {
            Err(misconfigured(format!("a profile and its SSO session differ in `{name}`")))
        }
        (Some(value), _) | (_, Some(value)) => Ok(value.to_owned()),
        (None, None) => Err(misconfigured(format!("a profile for SSO lacks `{name}`"))),
    };
    Ok(Sso {
        session: profile.owned("sso_session"),
        start_url: setting("sso_start_url")?,
        region: setting("sso_region")?,
        account_id: setting("sso_account_id")?,
        role_name: setting("sso_role_name")?,
    })
}

fn web_identity(role: Role, token_file: &str) -> Source {
    Source::WebIdentity(WebIdentity { role, token: Token::File(token_file.into()) }.into())
}

/// The last resort.
fn machine() -> Source {
    if first_variable(&CONTAINER_VARIABLES).is_some() {
        Source::Container
    } else {
        Source::Instance
    }
}

fn environment_keys() -> Option<Keys> {
    Some(Keys {
        access_key: first_variable(&["AWS_ACCESS_KEY_ID", "AWS_ACCESS_KEY"])?,
        secret_key: first_variable(&["AWS_SECRET_ACCESS_KEY", "AWS_SECRET_KEY"])?,
        token: variable("AWS_SESSION_TOKEN"),
    })
}

fn profile_keys(profile: &Section) -> Option<Keys> {
    Some(Keys {
        access_key: profile.owned("aws_access_key_id")?,
        secret_key: profile.owned("aws_secret_access_key")?,
        token: profile.owned("aws_session_token"),
    })
}

/// `cause` quotes nothing of the files.
fn misconfigured(cause: impl Into<String>) -> Failure {
    Failure::new(cause.into(), "Correct that; `aws sts get-caller-identity` shows whether it works")
}
