//! A regular expression of a provider, compiled on its first use.

use std::fmt;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use terraform::functions::go_regex;

/// In Go's syntax. Clones share the compiled form.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Pattern(Arc<(String, OnceLock<Option<go_regex::Pattern>>)>);

impl Pattern {
    pub fn source(&self) -> &str {
        &self.0.0
    }

    /// `None` if the pattern is faulty, or the search takes too much work.
    pub fn is_found_in(&self, text: &str) -> Option<bool> {
        let (source, compiled) = &*self.0;
        compiled.get_or_init(|| go_regex::compile(source).ok()).as_ref()?.is_match(text)
    }
}

impl From<String> for Pattern {
    fn from(source: String) -> Self {
        Self(Arc::new((source, OnceLock::new())))
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        pattern.source().into()
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.source() == other.source()
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.source().fmt(formatter)
    }
}
