//! What the providers' own validators refuse, which their schemas do not say.

use rlint_sdk::schema::TypeKind;

use crate::model::Shape;

/// The release of a provider that a shape stands for.
#[derive(Clone, Copy)]
pub struct Release<'a> {
    /// In lower case and without a host, such as `hashicorp/aws`.
    pub address: &'a str,
    /// `None` stands for the newest, as for a `--provider-schema` file of an unknown version.
    pub major: Option<u64>,
    /// Whether it is later than the embedded release of its major. It then gets no groups, and no
    /// limits but lists, outside which a value is reported only if it is one slip from a member.
    pub is_later: bool,
}

/// Gives the members of a type's `shape` their limits, and its blocks their groups.
///
/// # Errors
/// A message for the user, if the embedded data is damaged.
pub fn attach(
    _shape: &mut Shape,
    _release: Release,
    _kind: TypeKind,
    _type_name: &str,
) -> Result<(), String> {
    Ok(())
}
