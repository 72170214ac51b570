//! Reads a rule file. A fault costs only the rule or the local value that it is in.

mod constants;
mod locals;
mod names;
mod rule_block;

use std::sync::Arc;

use diagnostic::Error;
use hcl::{File, Span};

use super::rule::{HouseRule, RuleFile, SUMMARY};
use super::usage::Usage;
use crate::support::advice::nearest_or;
use constants::Constants;

/// In one file. Each quotes its lines, which may take a search of the whole file for secrets.
const MOST_ERRORS: usize = 100;

/// What is wrong at one place of a rule file.
struct FileFault {
    span: Span,
    /// A phrase. It is empty if a fault that is reported elsewhere is the cause.
    message: String,
}

impl FileFault {
    fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }

    fn unknown(span: Span, what: &str, name: &str, known: &[&str]) -> Self {
        let all = format!("expected one of `{}`", known.join("`, `"));
        let advice = nearest_or(name, known.iter().copied(), &all);
        Self::new(span, format!("there is no {what} `{name}` here; {advice}"))
    }

    fn into_error(self, file: &File) -> Option<Error> {
        let mut characters = self.message.chars();
        let first = characters.next()?.to_uppercase();
        let stop = if self.message.ends_with('?') { "" } else { "." };
        let sentence = format!("{first}{}{stop}", characters.as_str());
        Some(Error::at(file.at(self.span).into(), SUMMARY, sentence))
    }
}

/// The rules of `file` that have no fault, and an error for each fault.
pub fn read(file: File) -> (Vec<HouseRule>, Vec<Error>) {
    let mut faults = Vec::new();
    let locals = locals::read(&file, &mut faults);
    let source = Arc::new(RuleFile { usage: Usage::of(&file), locals, file });
    let (file, constants) = (&source.file, Constants::new(&source));
    let mut rules = Vec::new();
    for attribute in file.body().attributes() {
        let message = "a rule file holds only `rule` and `locals` blocks; move this into one";
        faults.push(FileFault::new(attribute.name_span(), message));
    }
    for block in file.body().blocks().filter(|block| block.kind() != "locals") {
        let rule = match block.kind() {
            "rule" => rule_block::read(block, &source, &constants),
            other => {
                Err(FileFault::unknown(block.kind_span(), "block", other, &["rule", "locals"]))
            }
        };
        match rule {
            Ok(rule) => rules.push(rule),
            Err(fault) => faults.push(fault),
        }
    }
    let syntax = file.errors().iter();
    let syntax = syntax.map(|it| Error::at(file.at(it.span).into(), it.summary, &*it.detail));
    let errors = syntax
        .chain(faults.into_iter().filter_map(|fault| fault.into_error(file)))
        .take(MOST_ERRORS);
    (rules, errors.collect())
}
