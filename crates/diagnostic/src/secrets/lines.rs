//! Which source lines a report must not show.
//!
//! The tree says where the secrets are. Comments, and blocks with a syntax error, are not in the
//! tree, so the text is searched too, which errs towards hiding.

use std::ops::Range;

use hcl::{File, Span};

use super::names::{may_name_connection_credential, may_name_credential};
use super::values;

/// How far from some lines the text is searched for what they belong to, in bytes.
const NEARBY_BYTES: usize = 2048;
/// The same where the tree has every block, and only a name in a comment or a string is sought.
const NAME_BYTES: usize = 128;

/// The secrets in a part of one file, in order and without overlap.
pub(crate) struct HiddenLines(Vec<Span>);

impl HiddenLines {
    pub(crate) fn within(file: &File, part: Range<usize>) -> Self {
        let part = Span::new(part.start, part.end);
        let blocks = file.body().blocks_from(part.start);
        let blocks = blocks.take_while(|block| block.span().start <= part.end);
        let secrets = values::in_blocks(file, blocks);
        let written = secrets.iter().filter(|secret| secret.literals().next().is_some());
        let mut spans: Vec<_> = written.map(|secret| secret.value.span()).collect();
        spans.sort_unstable_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
        spans.dedup_by(|inner, outer| outer.contains(*inner));
        Self(spans)
    }

    /// Whether the `lines` of `file`, which are in that part, must be hidden.
    pub(crate) fn overlap(&self, file: &File, lines: &Range<usize>) -> bool {
        let next = self.0.partition_point(|secret| secret.range().end <= lines.start);
        let (name, text) = (file.name(), &file.text()[lines.clone()]);
        let is_module_file =
            std::path::Path::new(name).file_name().is_some_and(terraform::is_module_file);
        self.0.get(next).is_some_and(|secret| secret.range().start < lines.end)
            || name.contains(".tfvars")
            || text.contains("secret_key")
            || login_in_url(text)
            || may_be_in(file.text(), lines.clone(), NAME_BYTES, may_name_credential)
            || (!is_module_file && has_assignment(text))
            || (!file.errors().is_empty()
                && may_be_in_dropped_block(file.text(), lines, is_module_file))
    }
}

/// Whether a text such as a comment may set a credential.
pub(super) fn may_hold_secret(text: &str) -> bool {
    may_be_in(text, 0..text.len(), 0, may_name_credential)
}

/// A token may stand in place of the user's name, so only SSH's `git@` is known to be harmless.
pub fn login_in_url(text: &str) -> bool {
    let has_login = |rest: &str| {
        let authority = rest.split(['/', '"', ' ', '\n']).next().unwrap_or(rest);
        authority.contains('@') && !authority.starts_with("git@")
    };
    text.contains("sshkey=") || text.split("://").skip(1).any(has_login)
}

/// Whether a string starts as `name=value` does, under whatever key a config has it.
fn has_assignment(text: &str) -> bool {
    text.split(['"', '\'', '“']).skip(1).any(|after_quote| {
        after_quote.split_once('=').is_some_and(|(name, _)| hcl::is_identifier(name))
    })
}

fn may_be_in_dropped_block(text: &str, lines: &Range<usize>, is_module_file: bool) -> bool {
    let [start, end] = [lines.start.saturating_sub(NEARBY_BYTES), lines.end + NEARBY_BYTES]
        .map(|offset| text.floor_char_boundary(offset));
    let is_in_variables = || {
        let list = text[..lines.end].rfind("variables").map(|start| &text[start..lines.end]);
        list.is_some_and(|list| !list.contains("\n}"))
    };
    may_be_in(text, lines.clone(), NEARBY_BYTES, |name| {
        may_name_credential(name) || may_name_connection_credential(name)
    }) || ["sensitive", "ephemeral"].iter().any(|flag| text[start..end].contains(flag))
        || (!is_module_file && is_in_variables())
}

/// Whether the lines at `shown` may hold the text for a name that `is_secret`.
fn may_be_in(
    text: &str,
    shown: Range<usize>,
    look_back: usize,
    is_secret: fn(&str) -> bool,
) -> bool {
    let earliest = text.floor_char_boundary(shown.start.saturating_sub(look_back));
    let before = &text[earliest..shown.start];
    let from_last = |mark| &text[earliest + before.rfind(mark).unwrap_or(0)..shown.end];
    let lines = from_last("\n");
    // The name of a heredoc, or of a value in JSON, may stand on the line above.
    let above = before[..before.rfind('\n').unwrap_or(0)].lines().next_back();
    let opener = above.filter(|line| line.contains("<<") || line.trim_end().ends_with(':'));
    let is_default = || {
        text[shown.clone()].contains("default")
            && after_names(from_last("\nvariable "), is_secret).next().is_some()
    };
    (opener.into_iter().chain([lines])).any(|text| after_names(text, is_secret).any(starts_literal))
        || is_default()
}

/// What follows each name of a credential in `text`.
fn after_names(text: &str, is_secret: fn(&str) -> bool) -> impl Iterator<Item = &str> {
    let ends_name = |character: char| !character.is_alphanumeric() && !"_-".contains(character);
    let mut offset = 0;
    text.split_inclusive(ends_name).filter_map(move |piece| {
        let (start, name) = (offset, piece.trim_end_matches(ends_name));
        offset += piece.len();
        is_secret(name).then(|| &text[start + name.len()..])
    })
}

/// Whether a string follows a name, with an `=` between or, by mistake, none.
fn starts_literal(rest: &str) -> bool {
    let is_gap = |character: char| character.is_whitespace() || "=:(".contains(character);
    let value = match rest.strip_prefix('"').map(str::trim_start) {
        Some(after_key) if after_key.starts_with(['=', ':']) => after_key,
        Some(_) => return false,
        None => rest,
    };
    let literal = value.trim_start_matches(is_gap);
    literal.starts_with(['"', '\'', '<', '“']) || (literal.is_empty() && value.contains(':'))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the last line is hidden.
    fn hides(text: &str) -> bool {
        may_be_in(
            text,
            text.rfind('\n').map_or(0, |at| at + 1)..text.len(),
            NEARBY_BYTES,
            may_name_credential,
        )
    }

    #[test]
    fn lines_with_a_credential_are_hidden_even_if_they_do_not_parse() {
        for text in [
            r#"db = { adminPassword = "p" }"#,
            r#"  password == "p"#,
            r#"  password "p""#,
            r#"{"api_key":"p"}"#,
            "\"password\":\n \"p\"",
            "passphrase = <<EOT\np${",
            "variable \"db_password\" {\n  type = string\n  default = \"p\" x",
        ] {
            assert!(hides(text), "{text}");
        }
    }

    #[test]
    fn lines_that_only_name_one_are_shown() {
        for text in [
            r#"resource "random_password" "db" {"#,
            r#"variable "db_password" {"#,
            "password = var.password",
            "password = \"p\"\nname = \"n\"",
            "variable \"password\" {}\nvariable \"zone\" {\n  default = \"b\"",
        ] {
            assert!(!hides(text), "{text}");
        }
    }
}
