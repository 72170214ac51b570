//! Which text is a credential, for the rule that reports one and the reports that must not show it.

use std::ops::Range;

use hcl::{Block, Body, Expr, ExprKind, File};

/// A name that ends in one of these holds a credential anywhere.
const WORDS: &[&str] = &["password", "passphrase", "client_secret", "shared_secret"];
/// These do where a connection is configured. Elsewhere they are often names or identifiers.
const CONNECTION_WORDS: &[&str] = &["token", "secret_key", "api_key"];
/// AWS gives this name to the public half of a key pair.
const AZURERM_WORD: &str = "access_key";

/// How a pointer to a secret, or a gap for one, starts.
const POINTER_STARTS: &[&str] = &["/", "arn:", "projects/", "@", "<", "{{", "${", "$(", "#{", "__"];
const PLACEHOLDER_PARTS: &[&str] =
    &["mock", "dummy", "fake", "test", "example", "change", "replace"];

/// How far before an excerpt the name of its value is sought, in bytes.
const LOOK_BACK: usize = 2048;

/// A literal string that is a credential.
pub struct Secret<'a> {
    pub name: &'a str,
    pub value: Expr<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Setting {
    Plain,
    Connection,
    Azurerm,
}

impl Setting {
    fn holds_secret_in(self, name: &str) -> bool {
        let any_of = |words: &[&str]| words.iter().any(|word| ends_in(name, word));
        any_of(WORDS)
            || (self != Self::Plain && any_of(CONNECTION_WORDS))
            || (self == Self::Azurerm && ends_in(name, AZURERM_WORD))
    }

    fn inside(self, block: Block, parent: Option<&str>) -> Self {
        let service = match (parent, block.kind()) {
            (None, "provider") | (Some("terraform"), "backend" | "cloud") => block.label(0),
            (None, "remote_state") => {
                (block.body().attribute("backend")).and_then(|it| it.value().as_str())
            }
            _ => return self,
        };
        match service {
            Some("azurerm") => Self::Azurerm,
            _ => Self::Connection,
        }
    }
}

/// The credentials written in a module's file, a file of values or a Terragrunt file.
pub fn literals(file: &File) -> Vec<Secret<'_>> {
    let mut found = Vec::new();
    collect(file.body(), None, Setting::Plain, &mut found);
    found
}

fn collect<'a>(body: Body<'a>, kind: Option<&str>, setting: Setting, found: &mut Vec<Secret<'a>>) {
    for attribute in body.attributes().filter(|it| it.name() != "mock_outputs") {
        found.extend(secret(attribute.name(), attribute.value(), setting));
        for expr in attribute.value().descendants() {
            if let ExprKind::Object(items) = expr.kind() {
                let items = items.iter();
                found.extend(items.filter_map(|it| secret(it.key.as_str()?, it.value, setting)));
            }
        }
    }
    for block in body.blocks() {
        if let (None, "variable", Some(name)) = (kind, block.kind(), block.label(0))
            && let Some(default) = block.body().attribute("default")
        {
            found.extend(secret(name, default.value(), setting));
        }
        collect(block.body(), Some(block.kind()), setting.inside(block, kind), found);
    }
}

fn secret<'a>(name: &'a str, value: Expr<'a>, setting: Setting) -> Option<Secret<'a>> {
    let value = value.without_parens();
    let text = value.as_str()?;
    (setting.holds_secret_in(name) && is_credential(text.trim())).then_some(Secret { name, value })
}

fn is_credential(text: &str) -> bool {
    let lower = text.to_lowercase();
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    !(matches!(&*lower, "" | "true" | "false")
        || is_number
        || POINTER_STARTS.iter().any(|start| text.starts_with(start))
        || PLACEHOLDER_PARTS.iter().any(|part| lower.contains(part)))
}

/// Whether `name` ends in the words of `ending`, as `DB_PASSWORD` and `appClientSecret` do.
fn ends_in(name: &str, ending: &str) -> bool {
    // Every word near every finding comes here, and its last letters rule out nearly all.
    let tails = name.as_bytes().last_chunk::<3>().zip(ending.as_bytes().last_chunk::<3>());
    if tails.is_none_or(|(own, wanted)| !own.eq_ignore_ascii_case(wanted)) {
        return false;
    }
    let mut rest = name;
    for word in ending.rsplit('_') {
        let start = rest.len().checked_sub(word.len());
        let Some((before, last)) = start.and_then(|start| rest.split_at_checked(start)) else {
            return false;
        };
        let is_hump = last.starts_with(char::is_uppercase) && !before.ends_with(char::is_uppercase);
        if !last.eq_ignore_ascii_case(word) || (before.ends_with(char::is_alphanumeric) && !is_hump)
        {
            return false;
        }
        rest = before.strip_suffix(['_', '-', '.']).unwrap_or(before);
    }
    true
}

/// Whether the lines at `shown` may hold a credential. It reads the text and errs towards yes,
/// since a block with a syntax error is not in the tree.
pub fn may_be_in(text: &str, shown: Range<usize>) -> bool {
    let earliest = text.floor_char_boundary(shown.start.saturating_sub(LOOK_BACK));
    let before = &text[earliest..shown.start];
    let from_last = |mark| &text[earliest + before.rfind(mark).unwrap_or(0)..shown.end];
    let lines = from_last("\n");
    // The name of a heredoc, or of a value in JSON, may stand on the line above.
    let above = before[..before.rfind('\n').unwrap_or(0)].lines().next_back();
    let opener = above.filter(|line| line.contains("<<") || line.trim_end().ends_with(':'));
    let is_default = || {
        text[shown.clone()].contains("default")
            && after_names(from_last("\nvariable ")).next().is_some()
    };
    (opener.into_iter().chain([lines])).any(|text| after_names(text).any(starts_literal))
        || is_default()
}

/// What follows each name of a credential in `text`.
fn after_names(text: &str) -> impl Iterator<Item = &str> {
    let ends_name = |character: char| !character.is_alphanumeric() && !"_-".contains(character);
    let mut offset = 0;
    text.split_inclusive(ends_name).filter_map(move |piece| {
        let (start, name) = (offset, piece.trim_end_matches(ends_name));
        offset += piece.len();
        (Setting::Azurerm.holds_secret_in(name)).then(|| &text[start + name.len()..])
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
        may_be_in(text, text.rfind('\n').map_or(0, |at| at + 1)..text.len())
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
