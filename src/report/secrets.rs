//! Which source lines a report must not show.

use hcl::{Block, Location};

use super::location::Excerpt;

/// How far to look for a variable's `sensitive` where the tree cannot tell.
const NEARBY_BYTES: usize = 2048;
const SECRET_FLAGS: [&str; 2] = ["sensitive", "ephemeral"];

/// Whether the excerpt for `at` is from a file of values, holds a credential, or gives the
/// default of a sensitive variable.
pub(super) fn may_show_secret(excerpt: &Excerpt, at: Location) -> bool {
    let lines = &excerpt.text;
    at.file.name().contains(".tfvars")
        || rules::secrets::may_be_in(at.file.text(), excerpt.source.clone())
        || ["secret_key", "sshkey="].iter().any(|name| lines.contains(name))
        || has_url_with_login(lines)
        || shows_sensitive_default(lines, at)
}

pub(crate) fn is_sensitive(variable: Block) -> bool {
    variable.body().attributes().any(|setting| {
        SECRET_FLAGS.contains(&setting.name()) && setting.value().source() != "false"
    })
}

/// A token may stand in place of the user's name, so only SSH's `git@` is known to be harmless.
fn has_url_with_login(lines: &str) -> bool {
    lines.split("://").skip(1).any(|rest| {
        let authority = rest.split(['/', '"', ' ', '\n']).next().unwrap_or(rest);
        authority.contains('@') && !authority.starts_with("git@")
    })
}

fn shows_sensitive_default(lines: &str, at: Location) -> bool {
    let names_default = lines.contains("default");
    let Some(block) = at.file.body().block_at(at.span.start) else {
        // The parser drops a block with a syntax error.
        let is_dropped = !at.file.errors().is_empty();
        return (names_default || is_dropped) && is_near_secret_flag(at);
    };
    let is_in_default = || {
        let default = block.body().attribute("default");
        default.is_some_and(|default| default.span().contains(at.span))
    };
    (block.kind() == "variable" && (names_default || is_in_default()) && is_sensitive(block))
        // One line of JSON may hold other blocks too.
        || (at.file.is_json() && names_default && is_near_secret_flag(at))
}

fn is_near_secret_flag(Location { file, span }: Location) -> bool {
    let (text, offset) = (file.text(), span.start as usize);
    let [start, end] = [offset.saturating_sub(NEARBY_BYTES), offset + NEARBY_BYTES]
        .map(|offset| text.floor_char_boundary(offset));
    SECRET_FLAGS.iter().any(|flag| text[start..end].contains(flag))
}
