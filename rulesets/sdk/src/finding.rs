//! What a rule reports.

use serde::{Deserialize, Serialize};

/// How much a finding matters, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Notice,
    Warning,
    Error,
}

/// Whether a fix keeps the meaning of the code, safest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Safety {
    /// Applied by `--fix`.
    Safe,
    /// Applied only with `--unsafe-fixes`.
    Unsafe,
}

/// The bytes `start..end` of a file. The host numbers the files anew for each check.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(from = "[u32; 3]", into = "[u32; 3]")]
pub struct Range {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl From<[u32; 3]> for Range {
    fn from([file, start, end]: [u32; 3]) -> Self {
        Self { file, start, end }
    }
}

impl From<Range> for [u32; 3] {
    fn from(range: Range) -> Self {
        [range.file, range.start, range.end]
    }
}

/// Replaces `range` by `text`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub range: Range,
    pub text: String,
}

impl Edit {
    pub fn replace(range: Range, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { range, text }
    }
}

/// Edits to the file of a finding, applied all together or not at all.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    pub safety: Safety,
    pub edits: Vec<Edit>,
}

/// One problem. It repeats what reports say of its rule, so the host need not list the rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    pub rule: String,
    pub severity: Severity,
    #[serde(default)]
    pub link: String,
    /// The first paragraph of [`crate::RuleInfo::about`].
    #[serde(default)]
    pub summary: String,
    pub message: String,
    pub range: Range,
    #[serde(default)]
    pub fix: Option<Fix>,
    /// Whether the code at `range` may hold a secret, so that no report quotes it.
    #[serde(default)]
    pub secret: bool,
}

impl Finding {
    /// Attaches a fix.
    pub fn fix(&mut self, safety: Safety, edits: impl IntoIterator<Item = Edit>) {
        let edits = edits.into_iter().collect();
        self.fix = Some(Fix { safety, edits });
    }
}
