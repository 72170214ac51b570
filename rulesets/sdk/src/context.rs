//! What a rule can do while it checks a module.

use serde::de::DeserializeOwned;

use crate::options;
use crate::protocol::{self, CloudLookup, Options, Outcome, Question, Report, Settings};
use crate::{Block, Edit, Finding, Provider, Query, Range, Rule, Ruleset, Select, Severity};

/// Answers a guest's questions: an encoded [`Question`] in, an encoded outcome out.
pub trait Host {
    fn ask(&mut self, question: &[u8]) -> Vec<u8>;
}

pub(crate) fn ask<T: DeserializeOwned>(host: &mut dyn Host, question: &Question) -> Outcome<T> {
    protocol::decode(&host.ask(&protocol::encode(question)))
}

/// One module, as a rule sees it.
///
/// No method fails. If the host refuses a question, the rule gets an empty answer, its findings
/// are dropped, and the user sees the reason.
pub struct Context<'a> {
    host: &'a mut dyn Host,
    ruleset: &'a Ruleset,
    pub(crate) settings: &'a Settings,
    addresses: &'a [String],
    /// Whether some text did not load.
    pub(crate) incomplete: bool,
    rule: &'static str,
    severity: Severity,
    failure: Option<String>,
    /// Whether the rule went on without an answer that it needed.
    lacks_an_answer: bool,
    pub(crate) report: Report,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        host: &'a mut dyn Host,
        ruleset: &'a Ruleset,
        settings: &'a Settings,
        addresses: &'a [String],
        incomplete: bool,
    ) -> Self {
        Self {
            host,
            ruleset,
            settings,
            addresses,
            incomplete,
            rule: "",
            severity: Severity::Error,
            failure: None,
            lacks_an_answer: false,
            report: Report::default(),
        }
    }

    /// Runs `check` in the name of a rule.
    pub(crate) fn run(
        &mut self,
        rule: &'static str,
        severity: Severity,
        about: &dyn Fn() -> String,
        check: &dyn Fn(&mut Self),
    ) {
        let earlier = self.report.findings.len();
        self.begin(rule, severity);
        check(self);
        if !self.end() {
            self.report.findings.truncate(earlier);
        }
        for finding in &mut self.report.findings[earlier..] {
            let about = about();
            let lines = about.trim().lines().take_while(|line| !line.is_empty());
            finding.summary = Vec::from_iter(lines).join(" ");
        }
    }

    pub(crate) fn begin(&mut self, rule: &'static str, severity: Severity) {
        (self.rule, self.severity) = (rule, severity);
    }

    /// Says whether the rule had every answer that it needed, so that its findings count.
    pub(crate) fn end(&mut self) -> bool {
        if let Some(failure) = self.failure.take() {
            self.report.errors.push(format!("{}: {failure}", self.rule));
        }
        !std::mem::take(&mut self.lacks_an_answer)
    }

    /// The name of the rule that is running, for a function that serves several.
    pub fn rule(&self) -> &'static str {
        self.rule
    }

    /// Whether another rule of the ruleset runs too, so that this one need not repeat it.
    pub fn runs(&self, rule: &Rule) -> bool {
        self.settings.runs(rule)
    }

    /// Whether the user turned `rule` on by its name.
    pub fn is_named(&self, rule: &Rule) -> bool {
        self.settings.enables(rule.name, false)
    }

    /// Gives up on this rule for this module, and tells the user why.
    pub fn fail(&mut self, reason: impl Into<String>) {
        self.lacks_an_answer = true;
        self.failure.get_or_insert_with(|| reason.into());
    }

    pub(crate) fn try_ask<T: DeserializeOwned>(&mut self, question: &Question) -> Outcome<T> {
        ask(self.host, question)
    }

    pub(crate) fn ask<T: DeserializeOwned + Default>(&mut self, question: Question) -> T {
        self.try_ask(&question).unwrap_or_else(|reason| {
            self.fail(reason);
            T::default()
        })
    }

    /// The first labels of the module's blocks with `keyword`, such as its resource types, once
    /// each. It covers at least the addresses in [`crate::Rule::on`], and costs no call.
    pub fn types(&self, keyword: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let addresses = self.addresses.iter();
        addresses.filter_map(move |address| address.strip_prefix(keyword)?.strip_prefix('.'))
    }

    /// The blocks that `query` asks for.
    pub fn blocks(&mut self, query: Query) -> Vec<Block> {
        if query.addresses.is_empty() {
            return Vec::new();
        }
        self.batch(vec![query]).pop().unwrap_or_default()
    }

    /// The blocks for each of `queries`, in one call.
    pub fn batch(&mut self, queries: Vec<Query>) -> Vec<Vec<Block>> {
        self.ask(Question::Blocks { queries })
    }

    /// The configuration at `address`, a resource's [`Block::provider`]. Credentials in it are
    /// [`crate::Value::Sensitive`].
    pub fn provider(&mut self, address: &str, select: Select) -> Provider {
        let address = address.into();
        self.ask(Question::Provider { address, select })
    }

    /// Whether `pattern`, a regular expression in Go's syntax, is found anywhere in `text`.
    /// If it takes too much work to tell, the rule stays silent on this module.
    pub fn matches(&mut self, pattern: &str, text: &str) -> bool {
        let (pattern, text) = (pattern.into(), text.into());
        let found: Option<bool> = self.ask(Question::Matches { pattern, text });
        self.lacks_an_answer |= found.is_none();
        found.unwrap_or_default()
    }

    /// The date in UTC as `YYYY-MM-DD`, which compares as text.
    pub fn today(&mut self) -> String {
        self.ask(Question::Today {})
    }

    /// An edit that adds the line `text` below the argument at `range`, with the same indentation
    /// and line end. There is none in JSON, or inside a block that is written on one line.
    pub fn line_after(&mut self, range: Range, text: impl Into<String>) -> Option<Edit> {
        let text = text.into();
        self.ask(Question::LineAfter { range, text })
    }

    /// For each lookup, those of its names that exist. `None` means that the cloud gave no answer:
    /// rlint reports why, and the rule must stay silent.
    pub fn cloud(&mut self, lookups: Vec<CloudLookup>) -> Vec<Option<Vec<String>>> {
        self.ask(Question::Cloud { lookups })
    }

    /// The keys of the rule's block.
    ///
    /// # Panics
    /// If `T` is not the type given to [`crate::Rule::options`], and they do not fit it.
    pub fn options<T: DeserializeOwned>(&self) -> T {
        let none = Options::new();
        let settings = self.settings.rules.get(self.rule);
        options::parse(settings.map_or(&none, |rule| &rule.options))
            .expect("the rule declares these options")
    }

    /// The keys of the plugin's block.
    ///
    /// # Panics
    /// If `T` is not the type given to [`Ruleset::options`], and they do not fit it.
    pub fn plugin_options<T: DeserializeOwned>(&self) -> T {
        options::parse(&self.settings.options).expect("the ruleset declares these options")
    }

    /// Reports a problem. The message should say how to mend it.
    pub fn report(&mut self, range: Range, message: impl Into<String>) -> &mut Finding {
        self.report.findings.push_mut(Finding {
            rule: self.rule.into(),
            severity: self.severity,
            link: self.ruleset.link_to(self.rule),
            summary: String::new(),
            message: message.into(),
            range,
            fix: None,
            secret: false,
        })
    }
}
