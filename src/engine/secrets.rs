//! Keeps the secrets that one rule finds out of what the others say.

use aho_corasick::{AhoCorasick, MatchKind};
use rules::{HARDCODED_SECRET, Place};

use crate::report::Report;

/// Finds the quoted forms of the secrets in one module.
pub struct Secrets(Option<AhoCorasick>);

impl Secrets {
    pub fn among(findings: &[rules::Finding]) -> Self {
        let files = findings.iter().filter_map(|found| match found.place {
            Place::At(at) if found.rule.name == HARDCODED_SECRET => Some(at.file),
            _ => None,
        });
        let mut files: Vec<_> = files.collect();
        files.dedup_by_key(|file| file.name());
        let secrets = files.into_iter().flat_map(rules::secrets::literals);
        let texts = secrets.filter_map(|secret| secret.value.as_str());
        // Bare, a secret such as `admin` would match ordinary words.
        let quoted = |text: &str| [format!("{text:?}"), format!("\"{text}\""), format!("`{text}`")];
        let forms: Vec<_> = texts.flat_map(quoted).collect();
        let build = || AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(&forms);
        Self((!forms.is_empty()).then(|| build().expect("files are smaller than its limits")))
    }

    pub fn mask(&self, report: &mut Report) {
        let Some(secrets) = &self.0 else {
            return;
        };
        let masked = |message: &str| {
            let mut masked = String::new();
            secrets.replace_all_with(message, &mut masked, |_, _, masked| {
                masked.push_str("(sensitive)");
                true
            });
            masked
        };
        for finding in (report.findings.iter_mut()).filter(|it| it.rule.name != HARDCODED_SECRET) {
            finding.message = masked(&finding.message).into();
        }
        for error in &mut report.errors {
            error.message = masked(&error.message);
        }
    }
}
