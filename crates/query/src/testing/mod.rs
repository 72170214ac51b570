//! Runs a ruleset on text, for its tests. No WASM is involved, but the messages are the same.
//!
//! ```
//! # use rlint_query::testing::Test;
//! # use rlint_sdk::{Ruleset, ValueTable};
//! # const ROWS: &str = "acme_queue\ttier\tacme_queue_invalid_tier\t{\"enum\":[\"basic\",\"premium\"]}";
//! # static RULESET: Ruleset = Ruleset::new("acme", "1").tables(&[ValueTable::new(ROWS)]);
//! let source = r#"
//! resource "acme_queue" "jobs" {
//!   tier = "premum"
//!   ##      ^^^^^^^^ did you mean "premium"?
//! }
//! "#;
//! Test::new(&RULESET).check(source);
//! ```

mod checked;
mod local;

use std::ffi::OsString;
use std::path::Path;

use ::files::FileSystem;
use diagnostic::Subject;
use diagnostic::carets::{Fixture, LineRange, Mark};
use rlint_sdk::Ruleset;
use rlint_sdk::protocol::{Options, RuleSettings, Settings};
use terraform::eval::{self, Configuration, Environment, Mode};
use terraform::{Dialect, Sources};

pub use checked::{Checked, Found};
use local::{Account, Local, NoSchema};

const MAIN: &str = "main.tf";

/// Nothing is there, so a test sees only its own files.
const FOLDER: &str = "rlint-test-module";

/// A ruleset with a config. Whatever goes wrong is a panic, which fails the test.
#[derive(Clone)]
pub struct Test {
    ruleset: &'static Ruleset,
    settings: Settings,
    files: Vec<(String, String)>,
    today: Option<String>,
    account: Account,
}

impl Test {
    /// Runs the rules that are on by default.
    pub fn new(ruleset: &'static Ruleset) -> Self {
        Self {
            ruleset,
            settings: Settings::default(),
            files: Vec::new(),
            today: None,
            account: Account::default(),
        }
    }

    /// Runs `rule`, and no rule that the test does not name.
    #[track_caller]
    pub fn only(mut self, rule: &str) -> Self {
        self.settings.disabled_by_default = true;
        self.enable(rule);
        self
    }

    /// Runs `rule` with the options in a JSON object.
    #[track_caller]
    pub fn options(mut self, rule: &str, json: &str) -> Self {
        self.enable(rule).options = parse_options(json);
        self
    }

    /// Sets the plugin's own options from a JSON object.
    #[track_caller]
    pub fn plugin_options(mut self, json: &str) -> Self {
        self.settings.options = parse_options(json);
        self
    }

    /// Adds a file, such as `terraform.tfvars` or `child/main.tf`. It may have carets too.
    pub fn file(mut self, path: &str, text: &str) -> Self {
        self.files.push((path.into(), text.into()));
        self
    }

    /// Sets the date, as `YYYY-MM-DD`.
    pub fn today(mut self, date: &str) -> Self {
        self.today = Some(date.into());
        self
    }

    /// Turns `deep_check` on, in an account where `operation` finds these names. An operation
    /// that the test does not name gets no answer.
    pub fn cloud(mut self, operation: &str, names: &[&str]) -> Self {
        self.settings.deep_check = true;
        let names = names.iter().map(|&name| name.into()).collect();
        self.account.0.insert(operation.into(), names);
        self
    }

    #[track_caller]
    fn enable(&mut self, rule: &str) -> &mut RuleSettings {
        let known = self.ruleset.describe(&|name| name == rule);
        assert!(known.iter().any(|rule| !rule.retired), "there is no rule {rule}");
        let settings = self.settings.rules.entry(rule.into()).or_default();
        settings.enabled = true;
        settings
    }

    /// What is wrong with the options.
    pub fn problems(&self) -> Vec<String> {
        Local::start(self).err().unwrap_or_default()
    }

    /// Checks `source` as `main.tf`, and requires findings at exactly the ranges that lines of
    /// carets mark. A range over several lines is marked on its first. Text after the carets must
    /// be part of the message, and may start with the rule's name in brackets. Carets without text
    /// stand for all the findings in their range.
    #[track_caller]
    pub fn check(&self, source: &str) -> Checked {
        let checked = self.run(source);
        let mut fixture = self.fixture(source);
        let is_bare = |mark: &Mark| mark.rule.is_empty() && mark.message.is_empty();
        fixture.marks.sort_by(|a, b| a.range.cmp(&b.range));
        fixture.marks.dedup_by(|a, b| a == b && is_bare(a));
        let has_only_bare_marks =
            |range: &LineRange| fixture.marks.iter().filter(|it| it.range == *range).all(is_bare);
        let mut found: Vec<_> = checked.findings.iter().map(Found::mark).collect();
        found.dedup_by(|a, b| a.range == b.range && has_only_bare_marks(&a.range));
        fixture.assert_findings(&found);
        checked
    }

    /// Checks `source` as `main.tf`, whatever the findings. The module must load, unless a line
    /// says `# broken`.
    #[track_caller]
    pub fn run(&self, source: &str) -> Checked {
        let plugin = Local::start(self).expect("the options are valid");
        let mut sources = Sources::new(
            FileSystem::at(FOLDER).expect("there is a working folder"),
            Dialect::default(),
        );
        let mut fixture = self.fixture(source);
        for (path, text) in &fixture.files {
            sources.set_text(path, text.as_str());
        }
        let module = sources.module(Path::new(".")).expect("the module has a file");
        let environment = Environment::new::<OsString>(FOLDER, []);
        let options = eval::EvalOptions::default();
        let configuration = Configuration::load(&sources, module.clone(), &options, &environment);
        let errors = module.errors().iter().chain(configuration.errors());
        fixture.assert_load_errors(&errors.map(diagnostic::Error::from).collect::<Vec<_>>());
        let mut subject = Subject::alone(configuration.root(), &sources);
        subject.plans = [configuration.root_in(Mode::Plan, &NoSchema)].into();
        let outcome = crate::check(&plugin, &subject);
        assert!(outcome.errors.is_empty(), "{:?}", outcome.errors);
        let text = fixture.files.remove(MAIN).unwrap_or_default();
        Checked::new(self.clone(), text, outcome.findings)
    }

    fn fixture(&self, main: &str) -> Fixture {
        let files = self.files.iter().map(|(path, text)| (path.as_str(), text.as_str()));
        Fixture::from_files(files.chain([(MAIN, main)]))
    }
}

#[track_caller]
fn parse_options(json: &str) -> Options {
    serde_json::from_str(json).expect("options are a JSON object")
}
