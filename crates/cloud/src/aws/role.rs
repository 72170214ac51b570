//! A role to assume, as a provider block, the plugin block or a profile describes it.

use std::path::PathBuf;
use std::sync::LazyLock;

use regex::Regex;

use crate::common::failure::{Failure, Stop};
use crate::common::provider::Arguments;

static ROLE_ARN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("^arn:aws[a-z-]*:iam::[0-9]{12}:role/[!-~]+$").expect("the pattern is valid")
});

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Role {
    pub role_arn: String,
    pub external_id: Option<String>,
    pub policy: Option<String>,
    pub policy_arns: Vec<String>,
    pub session_name: Option<String>,
    pub source_identity: Option<String>,
    pub tags: Vec<(String, String)>,
    pub transitive_tag_keys: Vec<String>,
    /// Why a setting that the role may demand is left out.
    pub omission: Option<String>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct WebIdentity {
    pub role: Role,
    pub token: Token,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Token {
    Text(String),
    File(PathBuf),
}

impl Role {
    pub(crate) fn read(block: &Arguments) -> Result<Self, Stop> {
        let mut omission = None;
        let tags = if_known(block.secret_entries("tags"), &mut omission);
        let mut transitive_tag_keys = if_known(block.secrets("transitive_tag_keys"), &mut omission);
        if omission.is_some() {
            // STS refuses a transitive key that is no tag.
            transitive_tag_keys.clear();
        }
        Ok(Self {
            role_arn: block.secret("role_arn")?.unwrap_or_default(),
            external_id: block.secret("external_id")?,
            policy: block.secret("policy")?,
            policy_arns: if_known(block.secrets("policy_arns"), &mut omission),
            // It is often made from the time.
            session_name: block.text("session_name").unwrap_or_default(),
            source_identity: if_known(block.secret("source_identity"), &mut omission),
            tags,
            transitive_tag_keys,
            omission,
        })
    }

    pub(crate) fn validated(self) -> Result<Self, Stop> {
        if !ROLE_ARN.is_match(&self.role_arn) {
            return Err(Failure::new("`role_arn` is not an IAM role's ARN", "Correct it").into());
        }
        Ok(self)
    }

    pub(crate) fn session_name(&self) -> &str {
        self.session_name.as_deref().unwrap_or("rlint")
    }
}

/// For a setting that does not decide the account, so that the role is worth trying without it.
fn if_known<T: Default>(setting: Result<T, Stop>, omission: &mut Option<String>) -> T {
    if let Err(Stop::Skipped(reason)) = &setting {
        omission.get_or_insert_with(|| reason.clone());
    }
    setting.unwrap_or_default()
}
