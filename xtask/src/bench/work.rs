//! A command that the benchmark measures.

use anyhow::{Result, ensure};

use super::editor::Session;
use super::inputs::Input;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Program {
    Rlint,
    /// A session of edits with rlint's language server.
    LanguageServer(Session),
    /// Another tool, from `PATH`.
    Peer(&'static str),
}

/// A command that is run in each folder of an input.
#[derive(Clone, PartialEq)]
pub(super) struct Work {
    pub(super) name: String,
    pub(super) program: Program,
    pub(super) arguments: Vec<String>,
    pub(super) input: Input,
    /// It takes so long that it gets no turns with the others.
    pub(super) runs_alone: bool,
    /// It has more findings than rlint reports by default.
    pub(super) needs_all_findings: bool,
    /// What the start of its report, or each edit's diagnostics, must hold to show that it did the work.
    pub(super) expected_texts: Vec<String>,
}

impl Work {
    pub(super) fn new(name: &str, program: Program, arguments: &[&str], input: Input) -> Self {
        Self {
            name: name.into(),
            program,
            arguments: arguments.iter().map(ToString::to_string).collect(),
            input,
            runs_alone: false,
            needs_all_findings: false,
            expected_texts: Vec::new(),
        }
    }

    /// Whether it takes the same run, whatever a row calls it.
    pub(super) fn is_same_run(&self, other: &Self) -> bool {
        *self == other.named(&self.name)
    }

    pub(super) fn named(&self, name: &str) -> Self {
        Self { name: name.into(), ..self.clone() }
    }

    pub(super) fn alone(self) -> Self {
        Self { runs_alone: true, ..self }
    }

    pub(super) fn with_all_findings(self) -> Self {
        Self { needs_all_findings: true, ..self }
    }

    pub(super) fn expecting(mut self, text: &str) -> Self {
        self.expected_texts.push(text.into());
        self
    }

    pub(super) fn check_report(&self, report: &str) -> Result<()> {
        for text in &self.expected_texts {
            ensure!(report.contains(text), "the report lacks `{text}`");
        }
        Ok(())
    }
}
