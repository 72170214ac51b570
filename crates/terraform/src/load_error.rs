//! Faults that stop Terraform from loading a module.

use std::sync::Arc;

use hcl::{File, Span, SyntaxError};

/// It owns its file, so that it can be reported after the module is gone.
#[derive(Clone, Debug)]
pub struct LoadError {
    pub summary: &'static str,
    pub detail: String,
    pub place: Option<(Arc<File>, Span)>,
}

impl LoadError {
    pub fn at(
        file: &Arc<File>,
        span: Span,
        summary: &'static str,
        detail: impl Into<String>,
    ) -> Self {
        Self { summary, detail: detail.into(), place: Some((Arc::clone(file), span)) }
    }

    pub fn unlocated(summary: &'static str, detail: impl Into<String>) -> Self {
        Self { summary, detail: detail.into(), place: None }
    }

    /// The syntax errors of a file.
    pub fn in_syntax(file: &Arc<File>) -> impl Iterator<Item = Self> {
        let errors = file.errors().iter();
        errors.map(|SyntaxError { span, summary, detail }| Self::at(file, *span, summary, detail))
    }
}
