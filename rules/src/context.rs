//! What a rule sees, and the loop that runs the rules.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use hcl::{Expr, File};
use rlint_sdk::values::nearest;
use terraform::eval::{Configuration, Evaluator};
use terraform::terragrunt::Unit;
use terraform::value::Type;
use terraform::{Module, Sources};

use crate::schema::{Mistake, Schemas};
use crate::support::advice::suggestion;
use crate::support::arguments::{self, Argument};
use crate::support::providers::{self, ProviderUses};
use crate::{Configured, Finding, IdleIgnore, Place, Preset, Rule};

/// The module to check.
#[derive(Clone)]
pub struct Subject<'a> {
    /// The root module with its inputs.
    pub evaluator: Evaluator<'a>,
    pub sources: &'a Sources,
    pub supplied: Supplied<'a>,
}

/// What the engine knows about a module beyond its own files.
#[derive(Clone, Default)]
pub struct Supplied<'a> {
    /// The module [with the files](Module::with_generated) that Terragrunt writes into it. The
    /// strict rules check this one instead, and report nothing in those files.
    pub completed: Option<&'a Configuration<'a>>,
    pub schemas: Option<&'a Schemas>,
    /// The Terragrunt unit in the module's folder.
    pub unit: Option<&'a Unit<'a>>,
    /// Whether a unit runs the module, and so decides where its state is.
    pub is_source_of_unit: bool,
    /// Known once all other rules have run.
    pub idle_ignores: &'a [IdleIgnore<'a>],
}

/// The findings of `rules` in one module, in no order.
pub fn check<'a, 'r>(
    rules: impl IntoIterator<Item = &'r Configured>,
    subject: Subject<'a>,
) -> Vec<Finding<'a>> {
    if subject.evaluator.module().files().is_empty() {
        let has_unit = subject.supplied.unit.is_some();
        let rules = rules.into_iter();
        return run(rules.filter(|it| has_unit && it.rule.covers_units()), subject);
    }
    let Some(completed) = subject.supplied.completed else {
        return run(rules, subject);
    };
    let (strict, others): (Vec<_>, Vec<_>) =
        rules.into_iter().partition(|configured| configured.rule.preset == Preset::Strict);
    let evaluator = completed.root();
    let module = evaluator.module();
    let mut findings = run(strict, Subject { evaluator, ..subject.clone() });
    findings.retain(|found| !matches!(found.place, Place::At(at) if module.is_generated(at.file)));
    findings.extend(run(others, subject));
    findings
}

fn run<'a, 'r>(
    rules: impl IntoIterator<Item = &'r Configured>,
    subject: Subject<'a>,
) -> Vec<Finding<'a>> {
    let mut rules = rules.into_iter().peekable();
    let Some(first) = rules.peek() else {
        return Vec::new();
    };
    let mut ctx = Context {
        module: subject.evaluator.module(),
        evaluator: subject.evaluator,
        sources: subject.sources,
        supplied: subject.supplied,
        rule: first.rule,
        findings: Vec::new(),
        provider_uses: OnceCell::new(),
        hints_given: Cell::new(0),
        any_input: OnceCell::new(),
        arguments: OnceCell::new(),
        schema_mistakes: None,
    };
    for configured in rules {
        ctx.rule = configured.rule;
        (configured.check)(&mut ctx);
    }
    ctx.findings
}

pub(crate) struct Context<'a> {
    pub module: &'a Module,
    pub evaluator: Evaluator<'a>,
    pub sources: &'a Sources,
    pub supplied: Supplied<'a>,
    rule: &'static Rule,
    findings: Vec<Finding<'a>>,
    provider_uses: OnceCell<Rc<ProviderUses<'a>>>,
    hints_given: Cell<usize>,
    any_input: OnceCell<Evaluator<'a>>,
    arguments: OnceCell<Rc<[Argument<'a>]>>,
    /// What the first schema rule found for the others.
    pub schema_mistakes: Option<Vec<Mistake<'a>>>,
}

impl<'a> Context<'a> {
    pub fn report(
        &mut self,
        place: impl Into<Place<'a>>,
        message: impl Into<String>,
    ) -> &mut Finding<'a> {
        self.findings.push_mut(Finding {
            rule: self.rule,
            message: message.into(),
            place: place.into(),
            fix: None,
            callers: Vec::new(),
            is_secret: false,
            claim: None,
        })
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
        let root = || self.evaluator.configuration().root_for_any_input();
        self.any_input.get_or_init(root).clone()
    }

    /// Every argument at any depth, and every local value.
    pub fn arguments(&self) -> Rc<[Argument<'a>]> {
        let all = || arguments::all(&self.any_input()).into();
        Rc::clone(self.arguments.get_or_init(all))
    }

    /// "; did you mean …?" for a mistyped name, or nothing.
    pub fn hint<'n>(&self, name: &str, known: impl Iterator<Item = &'n str>) -> String {
        suggestion(self.nearest(name, known))
    }

    /// The known name that `name` is a typo of.
    pub fn nearest<'n>(&self, name: &str, known: impl Iterator<Item = &'n str>) -> Option<&'n str> {
        // Each hint compares with every known name, and a flood of findings has another cause.
        const MOST_HINTS: usize = 200;
        let given = self.hints_given.replace(self.hints_given.get() + 1);
        (given < MOST_HINTS).then(|| nearest(name, known))?
    }

    pub fn provider_uses(&self) -> Rc<ProviderUses<'a>> {
        Rc::clone(self.provider_uses.get_or_init(|| Rc::new(providers::uses(self.module))))
    }
}

/// [`Context::text`] in any module instance.
pub(crate) fn text<'a>(scope: &Evaluator, expr: Expr<'a>) -> Option<Cow<'a, str>> {
    // Only other scripts can need Terraform's normalisation.
    if let Some(literal) = expr.as_str().filter(|literal| literal.is_ascii()) {
        return Some(literal.into());
    }
    let value = scope.value(expr).convert(&Type::String).ok()?;
    value.as_str().filter(|_| !value.is_secret()).map(|text| text.to_owned().into())
}
