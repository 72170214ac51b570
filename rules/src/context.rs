//! What a rule sees, and how it reports.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::Arc;

use diagnostic::{Checked, Error, Finding, IdleIgnore, Place, Quota, RuleInfo, Subject};
use hcl::{Expr, File};
use rlint_sdk::values::nearest;
use schema::Schemas;
use terraform::eval::{AnyInput, Evaluator, Mode};
use terraform::semantic::{ProviderUses, provider_uses};
use terraform::value::Type;
use terraform::{Block, Module};

use crate::faults::{Failure, Found};
use crate::rule::Configured;

pub struct Context<'a> {
    /// In the rule's [view](diagnostic::View).
    pub module: &'a Module,
    /// That module with its inputs.
    pub evaluator: Evaluator<'a>,
    pub subject: Subject<'a>,
    pub schemas: &'a Schemas,
    /// The built-in rules that the config could turn on.
    pub available_rules: &'a [Arc<RuleInfo>],
    /// For the phase after the ignore comments.
    pub idle_ignores: Vec<IdleIgnore<'a>>,
    rule: &'a Arc<RuleInfo>,
    quota: Quota<'a>,
    checked: Checked<'a>,
    /// The last finding that was not kept, for the rule to fill in like any other.
    discarded: Option<Finding<'a>>,
    hints_given: Cell<usize>,
    provider_uses: OnceCell<Rc<ProviderUses<'a>>>,
    any_input: OnceCell<Evaluator<'a>>,
    model: OnceCell<Rc<AnyInput<'a>>>,
    /// What the first schema rule found for the others.
    pub(crate) schema_mistakes: Option<crate::mistakes::Mistakes<'a>>,
    /// The same for the rules about what fails in a plan.
    pub(crate) plan_faults: Option<Vec<Found<'a, Failure>>>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        subject: &Subject<'a>,
        rule: &'a Arc<RuleInfo>,
        schemas: &'a Schemas,
        available_rules: &'a [Arc<RuleInfo>],
        idle_ignores: Vec<IdleIgnore<'a>>,
    ) -> Self {
        let evaluator = subject.view(rule.needs.view).clone();
        Self {
            module: evaluator.module(),
            evaluator,
            subject: subject.clone(),
            schemas,
            available_rules,
            idle_ignores,
            rule,
            quota: Quota::new(subject.screen),
            checked: Checked::default(),
            discarded: None,
            hints_given: Cell::new(0),
            provider_uses: OnceCell::new(),
            any_input: OnceCell::new(),
            model: OnceCell::new(),
            schema_mistakes: None,
            plan_faults: None,
        }
    }

    pub(crate) fn run(&mut self, configured: &'a Configured) {
        self.rule = &configured.info;
        self.quota = Quota::new(self.subject.screen);
        self.hints_given.set(0);
        (configured.check)(self);
        if self.quota.is_exceeded() {
            self.checked.stopped.push(self.rule.name.to_string());
        }
    }

    pub(crate) fn finish(mut self) -> Checked<'a> {
        if let Some(mistakes) = self.schema_mistakes {
            self.checked.coverage.add(mistakes.coverage);
            self.checked.errors.extend(mistakes.faults.into_iter().map(Error::new));
        }
        self.checked
    }

    pub fn report(
        &mut self,
        place: impl Into<Place<'a>>,
        message: impl AsRef<str>,
    ) -> &mut Finding<'a> {
        let finding = Finding::new(self.rule, place.into(), message.as_ref());
        if self.keeps(&finding) {
            self.checked.findings.push_mut(finding)
        } else {
            self.discarded.insert(finding)
        }
    }

    /// Reports what holds only if the module was read in full, such as that it lacks something.
    pub fn report_omission(
        &mut self,
        place: impl Into<Place<'a>>,
        message: impl AsRef<str>,
    ) -> &mut Finding<'a> {
        if self.module.is_broken() {
            return self.discarded.insert(Finding::new(self.rule, place.into(), message.as_ref()));
        }
        self.report(place, message)
    }

    /// Hands a finding to the rule's function [across modules](diagnostic::Phase::AcrossModules).
    pub fn claim(
        &mut self,
        key: String,
        place: impl Into<Place<'a>>,
        message: impl AsRef<str>,
    ) -> &mut Finding<'a> {
        let finding = Finding::new(self.rule, place.into(), message.as_ref());
        if self.keeps(&finding) {
            &mut self.checked.claims.push_mut((key, finding)).1
        } else {
            self.discarded.insert(finding)
        }
    }

    /// Whether more findings at `place` would be thrown away. A rule whose findings can outnumber
    /// the lines of its input asks this, and stops.
    pub fn discards_at(&self, place: impl Into<Place<'a>>) -> bool {
        let place = place.into();
        self.is_generated(place) || self.quota.refuses(self.rule, place)
    }

    fn keeps(&mut self, finding: &Finding<'a>) -> bool {
        !self.is_generated(finding.location) && self.quota.takes(self.rule, finding.location)
    }

    fn is_generated(&self, place: Place) -> bool {
        place.in_file().is_some_and(|at| self.module.is_generated(at.file))
    }

    /// Says on standard error what was not checked.
    pub fn note(&mut self, note: String) {
        self.checked.notes.push(note);
    }

    pub fn files(&self) -> impl Iterator<Item = &'a File> + use<'a> {
        self.module.files().iter().map(|file| &**file)
    }

    /// Every expression in the files that use native syntax.
    pub fn native_expressions(&self) -> impl Iterator<Item = Expr<'a>> + use<'a> {
        self.files().filter(|file| !file.is_json()).flat_map(File::expressions)
    }

    /// The value as a string, if it is known and may be shown.
    pub fn text(&self, expr: Expr<'a>) -> Option<Cow<'a, str>> {
        text(&self.evaluator, expr)
    }

    /// The module with every variable unknown, so that a finding holds for any input.
    pub fn any_input(&self) -> Evaluator<'a> {
        let configuration = self.evaluator.configuration();
        let root = || match self.subject.schemas {
            Some(schemas) => configuration.root_in(Mode::AnyInput, schemas),
            None => configuration.root_for_any_input(),
        };
        self.any_input.get_or_init(root).clone()
    }

    /// Every argument at any depth, with what it refers to and its value for any input.
    pub fn model(&self) -> Rc<AnyInput<'a>> {
        Rc::clone(self.model.get_or_init(|| Rc::new(AnyInput::new(self.any_input()))))
    }

    /// The module of a call for any input, if it was read in full.
    pub fn whole_callee(&self, call: &Block) -> Option<Evaluator<'a>> {
        self.any_input().any_called_by(call).filter(|callee| !callee.module().is_broken())
    }

    /// "did you mean …?" for a mistyped name.
    pub fn hint<'n, Known>(&self, name: &str, known: impl FnOnce() -> Known) -> Option<String>
    where
        Known: IntoIterator<Item = &'n str>,
    {
        self.nearest(name, known).map(did_you_mean)
    }

    /// The known name that `name` is a typo of.
    pub fn nearest<'n, Known>(&self, name: &str, known: impl FnOnce() -> Known) -> Option<&'n str>
    where
        Known: IntoIterator<Item = &'n str>,
    {
        // Each hint compares with every known name, and a flood of findings has another cause.
        const MOST_HINTS: usize = 200;
        if self.hints_given.replace(self.hints_given.get() + 1) >= MOST_HINTS {
            return None;
        }
        nearest(name, known())
    }

    pub fn provider_uses(&self) -> Rc<ProviderUses<'a>> {
        Rc::clone(self.provider_uses.get_or_init(|| Rc::new(provider_uses(self.module))))
    }
}

pub(crate) fn did_you_mean(name: &str) -> String {
    format!("did you mean `{name}`?")
}

/// [`Context::text`] in any module instance.
pub(crate) fn text<'a>(scope: &Evaluator, expr: Expr<'a>) -> Option<Cow<'a, str>> {
    // Only other scripts can need Terraform's normalisation.
    if let Some(literal) = expr.as_str().filter(|literal| literal.is_ascii()) {
        return Some(literal.into());
    }
    let value = scope.value(expr).convert(&Type::String).ok()?;
    value.as_public_str().map(|text| text.to_owned().into())
}
