//! The tags that a provider configuration adds to its resources.

use rlint_sdk::Block;

pub(crate) const PATH: &str = "default_tags.tags";

/// Their keys, or `None` if those are not known.
pub(crate) fn keys(provider: &Block) -> Option<Vec<&str>> {
    if provider.may_have_more("default_tags") {
        return None;
    }
    common::tags::keys(provider.attributes_at(PATH).pop())
}
