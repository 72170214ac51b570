//! A rule that has been read. It names its expressions by their indexes in its file.

use std::sync::Arc;

use diagnostic::{Error, RuleInfo};
use hcl::{Expr, File, Span};
use rustc_hash::FxHashMap;

use super::pattern::Patterns;
use super::usage::Usage;

/// The kind of error that a fault in a rule file is.
pub(super) const SUMMARY: &str = "Invalid house rule";

pub struct HouseRule {
    pub info: Arc<RuleInfo>,
    pub(super) source: Arc<RuleFile>,
    pub(super) header: Span,
    pub(super) patterns: Patterns,
    pub(super) when: Option<u32>,
    pub(super) asserts: Vec<Assert>,
    pub(super) examples: Vec<Example>,
}

pub(super) struct RuleFile {
    pub file: File,
    /// One that has a fault has no expression, and is unknown.
    pub locals: FxHashMap<Box<str>, Option<u32>>,
    pub usage: Usage,
}

pub(super) struct Assert {
    pub condition: u32,
    pub message: u32,
    /// The argument of `self` that `at` names.
    pub at: Option<Box<str>>,
    /// The arguments of `self` that the condition names, as written.
    pub arguments: Vec<Box<str>>,
}

pub(super) struct Example {
    pub is_bad: bool,
    pub text: String,
    pub span: Span,
}

impl HouseRule {
    pub(super) fn expr(&self, index: u32) -> Expr<'_> {
        self.source.file.expression_at(index)
    }

    /// The error for a rule whose name another has.
    pub fn name_is_taken(&self) -> Error {
        let message = format!("There is a rule `{}` already; choose another name.", self.info.name);
        Error::at(self.source.file.at(self.header).into(), SUMMARY, message)
    }
}

/// What `--explain` shows.
pub(super) fn page(
    info: &RuleInfo,
    description: &str,
    file: &File,
    examples: &[Example],
) -> String {
    let severity = format!("{:?}", info.severity).to_lowercase();
    let mut paragraphs = vec![
        format!("# {}", info.name),
        format!("Severity: {severity}. A house rule, from `{}`.", file.name()),
        description.trim().to_owned(),
        info.link.clone(),
    ];
    if !info.aliases.is_empty() {
        paragraphs.push(format!("Skip comments call it `{}`.", info.aliases.join("`, `")));
    }
    for Example { is_bad, text, .. } in examples {
        let heading = if *is_bad { "Reported" } else { "Accepted" };
        paragraphs.push(format!("{heading}:\n\n```hcl\n{}\n```", text.trim_end()));
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    (paragraphs.join("\n\n") + "\n").replace("\r\n", "\n")
}
