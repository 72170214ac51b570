//! A frame's payload as a message.

use std::sync::LazyLock;

use lsp_server::Message;
use regex::{Captures, Regex};

/// Captures the escape of a lone surrogate. Escaped backslashes and pairs match too, so that the
/// search steps over them.
static SURROGATE: LazyLock<Regex> = LazyLock::new(|| {
    let (high, low) = (r"\\u[dD][89abAB][[:xdigit:]]{2}", r"\\u[dD][c-fC-F][[:xdigit:]]{2}");
    Regex::new(&format!(r"\\\\|{high}{low}|({high}|{low})")).expect("the pattern is valid")
});

/// A buffer may hold half of a surrogate pair or bytes that are not UTF-8. They become U+FFFD.
pub(super) fn parse(payload: &[u8]) -> serde_json::Result<Message> {
    serde_json::from_slice(payload).or_else(|error| {
        let text = String::from_utf8_lossy(payload);
        let repaired = SURROGATE.replace_all(&text, |found: &Captures| {
            if found.get(1).is_some() { r"\ufffd".to_owned() } else { found[0].to_owned() }
        });
        serde_json::from_str(&repaired).map_err(|_| error)
    })
}
