//! Source text in, findings or fixed text out.
//!
//! The text is written as [`diagnostic::carets`] describes.

use std::path::Path;
use std::sync::Arc;

use diagnostic::carets::{Fixture, LineRange, Mark};
use diagnostic::{Error, Finding, Place, Ruleset, Safety, Subject};
use files::FileSystem;
use hcl::{File, Patch};
use schema::{Schemas, Typing};
use terraform::eval::{Configuration, Environment, EvalOptions};
use terraform::{Dialect, Sources};

use crate::rule::Rule;
use crate::ruleset::BuiltIn;

pub struct Checked {
    rule: BuiltIn,
    declared_fix: Option<Safety>,
    fixture: Fixture,
}

#[track_caller]
pub fn check_rule(rule: &Rule, marked: &str) -> Checked {
    check_rule_with(rule, serde_json::json!({}), marked)
}

/// Asserts that the findings in the files are exactly those marked.
#[track_caller]
pub fn check_rule_with(rule: &Rule, options: serde_json::Value, marked: &str) -> Checked {
    let checked = Checked::new(rule, &options, marked);
    let found = checked.findings(|finding| {
        let range = LineRange::from(finding.location.in_file()?);
        if range.start == range.end {
            return None;
        }
        Some(Mark { range, rule: finding.rule.name.to_string(), message: finding.text().into() })
    });
    checked.fixture.assert_findings(&found);
    checked
}

impl Checked {
    fn new(rule: &Rule, options: &serde_json::Value, marked: &str) -> Self {
        let fixture = Fixture::parse(marked.trim_start_matches('\n'));
        let configured = rule.configure(options.as_object().unwrap()).unwrap();
        let ruleset = BuiltIn::new(Vec::new(), vec![configured], Arc::default());
        Self { rule: ruleset, declared_fix: rule.fix, fixture }
    }

    #[track_caller]
    fn findings<T>(&self, describe: impl FnMut(Finding) -> Option<T>) -> Vec<T> {
        let mut sources = Sources::new(FileSystem::at("absent").unwrap(), Dialect::Terraform);
        for (name, text) in &self.fixture.files {
            sources.set_text(name, &**text);
        }
        let module = sources.module(Path::new(".")).unwrap();
        let environment = Environment::default();
        let configuration =
            Configuration::load(&sources, module.clone(), &EvalOptions::default(), &environment);
        let errors = module.errors().iter().chain(configuration.errors());
        self.fixture.assert_load_errors(&errors.map(Error::from).collect::<Vec<_>>());
        let schemas = Schemas::default();
        let typing = Typing::new(schemas.chooser(&module, &sources, &()));
        let checked =
            self.rule.check(&Subject::alone(configuration.root(), &sources).strict(&typing));
        checked.findings.into_iter().filter_map(describe).collect()
    }

    /// Asserts the findings that no caret can mark, each as `file:line:column`, which the message
    /// may follow after a space.
    #[track_caller]
    pub fn and_unmarked(&self, expected: &[&str]) {
        let found = self.findings(|finding| {
            let (name, start) = match finding.location {
                Place::At(at) if at.span.start < at.span.end => return None,
                Place::At(at) => (at.file.name(), at.start()),
                Place::Absent { name, start, .. } => (name, start),
            };
            let place = format!("{name}:{}:{}", start.line, start.column);
            let with_message = format!("{place} {}", finding.text());
            Some(if expected.contains(&&*with_message) { with_message } else { place })
        });
        assert_eq!(found, expected);
    }

    #[track_caller]
    pub fn never_says(&self, phrase: &str) {
        let messages = self.findings(|finding| Some(finding.text().into_owned())).join("\n");
        assert!(!messages.contains(phrase), "{messages}");
    }

    /// Fixes the first file until nothing is left to fix, and asserts its text.
    #[track_caller]
    pub fn fixes_to(mut self, expected: &str) {
        let name = self.fixture.files.keys().next().unwrap().clone();
        for _ in 0..10 {
            let mut patch = Patch::default();
            for fix in self.findings(|finding| finding.fix) {
                assert!(self.declared_fix.is_some_and(|declared| declared <= fix.safety));
                patch.add(&fix.edits);
            }
            if patch.is_empty() {
                return assert_eq!(
                    self.fixture.files[&name].trim_end(),
                    expected.trim_start_matches('\n').trim_end()
                );
            }
            let fixed = patch.apply(&self.fixture.files[&name]);
            assert!(
                name.ends_with(".json") || File::parse("", &*fixed).errors().is_empty(),
                "{fixed}"
            );
            self.fixture.files.insert(name.clone(), fixed);
        }
        panic!("the fixes do not settle");
    }

    #[track_caller]
    pub fn has_no_fix(&self) {
        assert_eq!(self.findings(|finding| finding.fix).len(), 0);
    }
}

/// Asserts that the rule reports the `bad` examples on its page, and not the `good` ones.
#[track_caller]
pub fn check_examples(rule: &Rule) {
    for (heading, is_bad) in [("Reported:\n\n```", true), ("Accepted:\n\n```", false)] {
        let blocks = rule.info.page.split(heading).skip(1);
        let examples: Vec<_> =
            blocks.filter_map(|it| it.split_once("```")?.0.split_once('\n')).collect();
        assert!(!examples.is_empty(), "{} lacks an example", rule.name());
        for (language, example) in examples {
            let header = if language == "json" { "# file: main.tf.json\n" } else { "" };
            let checked = Checked::new(rule, &serde_json::json!({}), &format!("{header}{example}"));
            let messages = checked.findings(|finding| Some(finding.message));
            assert_eq!(!messages.is_empty(), is_bad, "{}: {example}{messages:?}", rule.name());
        }
    }
}
