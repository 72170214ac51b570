//! Keeps the sensitive values that a plugin was given out of its messages.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use diagnostic::secrets::MASK;
use terraform::value::{Text, Value};

/// A shorter text may be a word of the message, so it is masked only between quotes.
const SHORTEST_BARE_SECRET: usize = 8;

/// The longest first, since one may hold another.
#[derive(Default)]
pub(super) struct Secrets(BTreeSet<(Reverse<usize>, Text)>);

impl Secrets {
    pub(super) fn add(&mut self, value: &Value) {
        self.add_within(value, false);
    }

    fn add_within(&mut self, value: &Value, is_in_secret: bool) {
        if !is_in_secret && !value.is_secret() {
            return;
        }
        if let Some(text) = value.as_text().filter(|text| !text.is_empty()) {
            self.0.insert((Reverse(text.len()), text.clone()));
        }
        for (_, part) in value.pairs().into_iter().flatten() {
            self.add_within(part, is_in_secret || !value.marks().is_empty());
        }
    }

    pub(super) fn mask(&self, mut message: String) -> String {
        for (_, text) in &self.0 {
            let quoted = ['"', '\'', '`'].map(|quote| format!("{quote}{text}{quote}"));
            let bare = (text.len() >= SHORTEST_BARE_SECRET).then(|| text.to_string());
            for form in quoted.into_iter().chain([format!("{text:?}")]).chain(bare) {
                message = message.replace(&form, MASK);
            }
        }
        message
    }
}
