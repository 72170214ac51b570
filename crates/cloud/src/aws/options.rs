//! The keys of `plugin "aws"` that choose an account.

use rlint_sdk::protocol;
use serde_json::Value;

use super::role::Role;

/// No guest sees them.
#[derive(Default)]
pub struct AwsOptions {
    pub(super) access_key: Option<String>,
    pub(super) secret_key: Option<String>,
    pub(super) region: Option<String>,
    pub(super) profile: Option<String>,
    pub(super) shared_credentials_file: Option<String>,
    pub(super) assume_role: Option<Role>,
}

impl AwsOptions {
    /// Takes its keys out of a plugin block. The error quotes no value.
    pub fn take(block: &mut protocol::Options) -> Result<Self, String> {
        Ok(Self {
            access_key: take_string(block, "access_key")?,
            secret_key: take_string(block, "secret_key")?,
            region: take_string(block, "region")?,
            profile: take_string(block, "profile")?,
            shared_credentials_file: take_string(block, "shared_credentials_file")?,
            assume_role: block.remove("assume_role").map(take_role).transpose()?,
        })
    }
}

fn take_role(block: Value) -> Result<Role, String> {
    let Value::Object(mut block) = block else {
        return Err("`assume_role` must be one block".into());
    };
    let role = Role {
        role_arn: take_string(&mut block, "role_arn")?.unwrap_or_default(),
        external_id: take_string(&mut block, "external_id")?,
        policy: take_string(&mut block, "policy")?,
        session_name: take_string(&mut block, "session_name")?,
        ..Role::default()
    };
    match block.keys().next() {
        Some(key) => Err(format!("`assume_role` has no setting `{key}`")),
        None => Ok(role),
    }
}

fn take_string(block: &mut protocol::Options, key: &str) -> Result<Option<String>, String> {
    match block.remove(key).unwrap_or_default() {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text).filter(|text| !text.is_empty())),
        Value::Array(_) | Value::Object(_) => Err(format!("`{key}` must be a string")),
        scalar => Ok(Some(scalar.to_string())),
    }
}
