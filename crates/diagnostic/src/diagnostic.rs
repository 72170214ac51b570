//! Something that a rule objects to.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::Arc;

use hcl::Edit;
use rlint_sdk::{Safety, Severity};
use terraform::Address;
use terraform::semantic::AddressOf;

use crate::identity::{Anchor, Identity};
use crate::location::Location;
use crate::rule::RuleInfo;

/// A diagnostic as a rule gives it, while the module's trees are alive.
pub type Finding<'a> = Diagnostic<Place<'a>>;

/// A run holds all its diagnostics at once, so this is kept small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic<At = Location> {
    pub rule: Arc<RuleInfo>,
    /// The rule's severity, unless `rlint.toml` changes it.
    pub severity: Severity,
    /// What is wrong.
    pub message: Box<str>,
    /// What to do about it, if the message does not say.
    pub help: Option<Box<str>>,
    pub location: At,
    /// The declaration that it is about, which stays the same when lines move.
    pub subject: Option<Box<AddressOf<Box<str>>>>,
    /// A rule may give a part of it. The redactor completes it if the run has use for it.
    pub identity: Option<Box<Identity>>,
    pub labels: Box<[Label<At>]>,
    pub fix: Option<Box<Fix>>,
    /// Whether this run wrote the fix.
    pub fixed: bool,
    /// Whether a baseline or an earlier revision has it, so that it is neither reported nor fixed.
    pub is_known: bool,
    /// Whether the rule knows of a secret on its lines that their text does not betray.
    pub is_secret: bool,
    /// It is known to repeat no other ruleset, so it stays even if its rule [gives way](crate::Needs::gives_way).
    pub is_distinct: bool,
}

/// Another place that helps to understand a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label<At = Location> {
    /// For a finding in a called module: an argument that passed the value down, or at last its use.
    Passed(At),
    /// What the diagnostic's own place repeats.
    Earlier(At),
}

#[derive(Clone, Copy, Debug)]
pub enum Place<'a> {
    At(hcl::Location<'a>),
    /// A file that the module's folder should have, or one that only a plugin has read. The
    /// positions are those that tflint gives. Without a name, it is the module as a whole.
    Absent {
        name: &'static str,
        start: hcl::Position,
        end: hcl::Position,
    },
}

/// Edits of the file that the diagnostic is in. New lines end in `\n` whatever the file uses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub safety: Safety,
    pub edits: Vec<Edit>,
    /// Whether it deletes the diagnostic's subject, which other modules must then not need.
    pub deletes_subject: bool,
    /// Edits that must go along, each with the name of one of the module's files. None depends on
    /// the text around it.
    pub followers: Vec<(Box<str>, Edit)>,
}

impl Fix {
    pub fn new(safety: Safety, edits: Vec<Edit>) -> Self {
        Self { safety, edits, deletes_subject: false, followers: Vec::new() }
    }
}

impl<At> Diagnostic<At> {
    pub fn new(rule: &Arc<RuleInfo>, location: At, message: &str) -> Self {
        Self {
            rule: Arc::clone(rule),
            severity: rule.severity,
            message: message.into(),
            help: None,
            location,
            subject: None,
            identity: None,
            labels: Box::default(),
            fix: None,
            fixed: false,
            is_known: false,
            is_secret: false,
            is_distinct: false,
        }
    }

    /// The message and the help, as every report gives them.
    pub fn text(&self) -> Cow<'_, str> {
        match &self.help {
            Some(help) => [&self.message, "; ", help].concat().into(),
            None => (*self.message).into(),
        }
    }

    /// The places that a value [passed](Label::Passed) through.
    pub fn callers(&self) -> impl Iterator<Item = &At> {
        self.labels.iter().filter_map(|label| match label {
            Label::Passed(location) => Some(location),
            Label::Earlier(_) => None,
        })
    }
}

impl<'a> Finding<'a> {
    pub fn help(&mut self, help: Option<impl AsRef<str>>) -> &mut Self {
        self.help = help.map(|help| help.as_ref().into());
        self
    }

    pub fn about(&mut self, subject: Address) -> &mut Self {
        self.subject = Some(Box::new(subject.into_owned()));
        self
    }

    /// Adds a name to its identity, such as that of the argument which its block lacks. Baselines
    /// store the name, so it must be no value.
    pub fn naming(&mut self, name: impl Into<String>) -> &mut Self {
        self.identity.get_or_insert_default().name = name.into();
        self
    }

    /// For a finding whose place is one of several that the rule could have picked.
    pub fn anchored(&mut self, anchor: Anchor) -> &mut Self {
        self.identity.get_or_insert_default().anchor = anchor;
        self
    }

    /// Attaches a fix, if there are edits that make one.
    pub fn fix(&mut self, safety: Safety, edits: Option<Vec<Edit>>) {
        self.fix = edits.map(|edits| Box::new(Fix::new(safety, edits)));
    }

    /// Takes a trail that [`trace`](terraform::eval::Evaluator::trace) gave.
    pub fn passed_through(&mut self, trail: &[hcl::Location<'a>]) {
        self.labels = trail.iter().map(|&step| Label::Passed(step.into())).collect();
    }
}

impl Diagnostic {
    /// What tells it from the others of its module while fixes move its lines.
    pub fn signature(&self) -> (&str, &str, Option<Address<'_>>, &str) {
        let subject = self.subject.as_deref().map(AddressOf::borrowed);
        (&self.location.file, &self.rule.name, subject, &self.message)
    }

    pub fn report_order(&self, other: &Self) -> Ordering {
        (self.location.cmp(&other.location))
            .then_with(|| (&self.message, &self.help).cmp(&(&other.message, &other.help)))
            .then_with(|| self.rule.name.cmp(&other.rule.name))
            .then_with(|| self.labels.cmp(&other.labels))
    }
}

impl<At> Label<At> {
    pub fn location(&self) -> &At {
        let (Self::Passed(location) | Self::Earlier(location)) = self;
        location
    }

    pub fn message(&self) -> &'static str {
        match self {
            Self::Passed(_) => "the value passes here",
            Self::Earlier(_) => "the earlier one is here",
        }
    }

    pub(crate) fn map<Other>(self, convert: impl FnOnce(At) -> Other) -> Label<Other> {
        match self {
            Self::Passed(location) => Label::Passed(convert(location)),
            Self::Earlier(location) => Label::Earlier(convert(location)),
        }
    }
}

impl<'a> Place<'a> {
    /// The place, unless its file is absent.
    pub fn in_file(self) -> Option<hcl::Location<'a>> {
        match self {
            Self::At(location) => Some(location),
            Self::Absent { .. } => None,
        }
    }
}

impl<'a> From<hcl::Location<'a>> for Place<'a> {
    fn from(location: hcl::Location<'a>) -> Self {
        Self::At(location)
    }
}
