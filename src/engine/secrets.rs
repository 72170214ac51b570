//! Keeps the secrets that one rule finds out of what the others say.

use std::path::Path;

use rules::{HARDCODED_SECRET, Place};

use super::checkout::repository_of;
use super::discover::git_ignore;
use crate::report::Report;

/// The quoted forms of the secrets in one module.
pub struct Secrets(Vec<String>);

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
        Self(texts.flat_map(quoted).collect())
    }

    pub fn mask(&self, report: &mut Report) {
        let others = (report.findings.iter_mut()).filter(|it| it.rule.name != HARDCODED_SECRET);
        let errors = report.errors.iter_mut().map(|error| &mut error.message);
        for message in others.map(|finding| &mut finding.message).chain(errors) {
            for secret in &self.0 {
                if message.contains(secret) {
                    *message = message.replace(secret, "(sensitive)");
                }
            }
        }
    }
}

/// Whether Git ignores the file at the absolute `path`, which makes it the place for secrets.
pub fn is_git_ignored(path: &Path) -> bool {
    let ignored = repository_of(path).and_then(|root| {
        let within = path.strip_prefix(root).ok()?;
        Some(git_ignore(root)?.matched(within, false).is_ignore())
    });
    ignored == Some(true)
}
