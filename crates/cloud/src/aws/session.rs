//! Signs in to an account: settles the region, follows the chain of credentials, and makes sure
//! that the provider would accept where it leads.

use std::sync::Arc;

use aws_credential_types::Credentials;
use reqwest::StatusCode;

use super::account::Account;
use super::chain::{self, Chain};
use super::connector::Connector;
use super::profiles::{Profiles, Section};
use super::region::Region;
use super::role::Role;
use super::sources::Sources;
use super::sts::Sts;
use crate::common::environment::first_variable;
use crate::common::failure::{Failure, Stop};
use crate::common::http::Transport;

pub(super) struct Session {
    pub credentials: Credentials,
    pub region: Region,
    pub principal: Principal,
}

/// Who asks. Sessions that agree in this get the same answers.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Principal {
    AccessKey(String),
    /// Temporary keys differ at each sign-in, so the way to them stands for them.
    Source(Arc<Account>),
}

impl Session {
    pub(super) async fn start(account: &Account, transport: &Arc<Transport>) -> Result<Self, Stop> {
        let profiles = Profiles::parse(&account.config_files, &account.credentials_files);
        let no_profile = Section::default();
        let profile = profiles.profile(&chain::profile_name(account)).unwrap_or(&no_profile);
        let chain = Chain::of(account, &profiles)?;
        let sources = Sources { transport, profile };
        let region = region(account, &sources).await?;
        let sts = Sts::new(Connector::new(transport), &region, profile, &profiles).await;

        let mut credentials = sources.credentials(chain.source, &region, &sts).await?;
        for role in &chain.roles {
            let assumed = sts.assume(role, credentials).await;
            credentials = assumed.map_err(|failure| not_assumed(role, failure))?;
        }
        if account.limits_ids() {
            account.verify_id(&sts.account_id(credentials.clone()).await?)?;
        }
        let principal = match credentials.expiry() {
            None => Principal::AccessKey(credentials.access_key_id().into()),
            Some(_) => Principal::Source(account.for_any_session().into()),
        };
        Ok(Self { credentials, region, principal })
    }
}

async fn region(account: &Account, sources: &Sources<'_>) -> Result<Region, Failure> {
    if let Some(region) = &account.region {
        Ok(region.clone())
    } else if let Some(name) = first_variable(&["AWS_REGION", "AWS_DEFAULT_REGION"]) {
        Region::parse(&name)
    } else if let Some(name) = sources.profile.get("region") {
        Region::parse_unquoted(name, "the profile's `region`")
    } else if let Some(name) = sources.instance_region().await {
        Region::parse_unquoted(&name, "what instance metadata gives")
    } else {
        let remedy = "Set `region` in the provider or plugin block, or set AWS_REGION";
        Err(Failure::new("no region is set", remedy))
    }
}

/// A denial is no fault of the user's if rlint left out something that the role may demand.
fn not_assumed(role: &Role, failure: Failure) -> Stop {
    match &role.omission {
        Some(omission) if failure.status == Some(StatusCode::FORBIDDEN) => {
            Stop::Skipped(format!("{omission}, and the role was refused without it"))
        }
        _ => failure.into(),
    }
}
