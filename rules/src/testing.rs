//! Source text in, findings or fixed text out.
//!
//! A line `# file: NAME` starts a file; the first is `main.tf`. A line of `#` and carets marks a
//! finding in the line above, up to that line's end.

use std::collections::BTreeMap;
use std::path::Path;

use diagnostic::{Finding, Place, Ruleset, Safety, Subject};
use files::FileSystem;
use hcl::{File, Patch};
use schema::Schemas;
use terraform::eval::{Configuration, Environment, EvalOptions};
use terraform::{Dialect, Sources};

use crate::rule::Rule;
use crate::ruleset::BuiltIn;

pub struct Checked {
    rule: BuiltIn,
    declared_fix: Option<Safety>,
    files: BTreeMap<String, String>,
}

#[track_caller]
pub fn check_rule(rule: &Rule, marked: &str) -> Checked {
    check_rule_with(rule, serde_json::json!({}), marked)
}

/// Asserts that the findings in the files are exactly those marked.
#[track_caller]
pub fn check_rule_with(rule: &Rule, options: serde_json::Value, marked: &str) -> Checked {
    let (checked, mut expected) = Checked::new(rule, &options, marked);
    let mut found = checked.findings(|finding| {
        let Place::At(at) = finding.location else {
            return None;
        };
        let first_line = at.file.text()[at.span].lines().next()?;
        Some((
            at.file.name().to_owned(),
            at.start().line,
            at.start().column,
            first_line.chars().count(),
        ))
    });
    found.sort();
    expected.sort();
    assert_eq!(found, expected, "(file, line, column, length)");
    checked
}

type Mark = (String, u32, u32, usize);

impl Checked {
    fn new(rule: &Rule, options: &serde_json::Value, marked: &str) -> (Self, Vec<Mark>) {
        let (mut files, mut marks) = (BTreeMap::<String, String>::new(), Vec::new());
        let mut name = "main.tf";
        for line in marked.trim_start_matches('\n').split_inclusive('\n') {
            if let Some(next) = line.strip_prefix("# file: ") {
                name = next.trim();
                files.entry(name.to_owned()).or_default();
                continue;
            }
            let text = files.entry(name.to_owned()).or_default();
            let carets = line.strip_prefix('#').map(str::trim);
            match carets
                .filter(|carets| !carets.is_empty() && carets.bytes().all(|byte| byte == b'^'))
            {
                Some(carets) => {
                    // The `#` takes the place of a caret in the first column.
                    let indent = if line.starts_with("#^") { 0 } else { line.find('^').unwrap() };
                    let length = carets.len() + usize::from(indent == 0);
                    marks.push((
                        name.to_owned(),
                        text.lines().count() as u32,
                        indent as u32 + 1,
                        length,
                    ));
                }
                None => text.push_str(line),
            }
        }
        let configured = rule.configure(options.as_object().unwrap()).unwrap();
        let ruleset = BuiltIn::new(Vec::new(), vec![configured], Schemas::default());
        (Self { rule: ruleset, declared_fix: rule.fix, files }, marks)
    }

    fn findings<T>(&self, describe: impl FnMut(Finding) -> Option<T>) -> Vec<T> {
        let mut sources = Sources::new(FileSystem::at("absent").unwrap(), Dialect::Terraform);
        for (name, text) in &self.files {
            sources.set_text(name, &**text);
        }
        let module = sources.module(Path::new(".")).unwrap();
        let environment = Environment::default();
        let configuration =
            Configuration::load(&sources, module, &EvalOptions::default(), &environment);
        let checked = self.rule.check(&Subject::alone(configuration.root(), &sources));
        checked.findings.into_iter().filter_map(describe).collect()
    }

    /// Asserts the findings that no caret can mark, each as `file:line:column`.
    #[track_caller]
    pub fn and_unmarked(&self, expected: &[&str]) {
        let found = self.findings(|finding| match finding.location {
            Place::At(at) if at.span.start < at.span.end => None,
            Place::At(at) => {
                Some(format!("{}:{}:{}", at.file.name(), at.start().line, at.start().column))
            }
            Place::Absent { name, start, .. } => {
                Some(format!("{name}:{}:{}", start.line, start.column))
            }
        });
        assert_eq!(found, expected);
    }

    /// Asserts that each of `phrases` is part of a message.
    #[track_caller]
    pub fn says(&self, phrases: &[&str]) -> &Self {
        let messages = self.findings(|finding| Some(finding.text().into_owned())).join("\n");
        for phrase in phrases {
            assert!(messages.contains(phrase), "{phrase} is not in: {messages}");
        }
        self
    }

    #[track_caller]
    pub fn never_says(&self, phrase: &str) {
        let messages = self.findings(|finding| Some(finding.text().into_owned())).join("\n");
        assert!(!messages.contains(phrase), "{messages}");
    }

    /// Fixes the first file until nothing is left to fix, and asserts its text.
    #[track_caller]
    pub fn fixes_to(mut self, expected: &str) {
        let name = self.files.keys().next().unwrap().clone();
        for _ in 0..10 {
            let mut patch = Patch::default();
            for fix in self.findings(|finding| finding.fix) {
                assert!(self.declared_fix.is_some_and(|declared| declared <= fix.safety));
                patch.add(&fix.edits);
            }
            if patch.is_empty() {
                return assert_eq!(
                    self.files[&name].trim_end(),
                    expected.trim_start_matches('\n').trim_end()
                );
            }
            let fixed = patch.apply(&self.files[&name]);
            assert!(
                name.ends_with(".json") || File::parse("", &*fixed).errors().is_empty(),
                "{fixed}"
            );
            self.files.insert(name.clone(), fixed);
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
            let (checked, _) =
                Checked::new(rule, &serde_json::json!({}), &format!("{header}{example}"));
            let messages = checked.findings(|finding| Some(finding.message));
            assert_eq!(!messages.is_empty(), is_bad, "{}: {example}{messages:?}", rule.name());
        }
    }
}
