//! A place in one instance of a module, where expressions have values.

use std::rc::Rc;

use hcl::{Expr, File};

use super::calls::Callee;
use super::error::At;
use super::meter::Meter;
use super::state::State;
use super::{Configuration, Error, Mode, Result, Schemas, Scope, Work};
use crate::semantic::ModuleInstance;
use crate::value::{self, Value};
use crate::{Block, Kind, Module, ProviderRef};

/// Evaluates expressions in one instance of a module, and perhaps in one instance of a block.
/// It is cheap to clone, and clones share what was evaluated.
#[derive(Clone)]
pub struct Evaluator<'a> {
    pub(super) instance: Rc<Instance<'a>>,
    pub(super) innermost: Option<Rc<Binding<'a>>>,
    /// Whether it stands for any instance of a block in this module, of which there may be none.
    pub(super) may_be_absent: bool,
}

pub(super) struct Instance<'a> {
    configuration: &'a Configuration<'a>,
    callee: &'a Callee,
    /// The instance of the call that made this one, and its block.
    caller: Option<(Evaluator<'a>, &'a Block<'a>)>,
    mode: Mode,
    /// Without them, resources and calls are wholly unknown.
    pub schemas: Option<&'a dyn Schemas>,
    /// Whether every variable is unseen, whatever it is given.
    pub is_alone: bool,
    pub state: Rc<State>,
}

/// `count`, `each`, or the iterator of a `dynamic` block.
pub(super) struct Binding<'a> {
    name: &'a str,
    value: Value,
    outer: Option<Rc<Binding<'a>>>,
}

impl<'a> From<Instance<'a>> for Evaluator<'a> {
    fn from(instance: Instance<'a>) -> Self {
        Self { instance: Rc::new(instance), innermost: None, may_be_absent: false }
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn root(
        configuration: &'a Configuration<'a>,
        mode: Mode,
        schemas: Option<&'a dyn Schemas>,
    ) -> Self {
        let (callee, is_alone) = (&configuration.root, mode == Mode::AnyInput);
        let state = Rc::default();
        Instance { configuration, callee, caller: None, mode, schemas, is_alone, state }.into()
    }

    /// The module instance that `call` makes, where `self` is an instance of that block.
    pub(super) fn enter(self, call: &'a Block<'a>, callee: &'a Callee) -> Self {
        let Instance { configuration, mode, schemas, .. } = *self.instance;
        let state = if mode.plans() {
            let mut calls = self.instance.state.calls.borrow_mut();
            Rc::clone(calls.entry((call.into(), self.key(call))).or_default())
        } else {
            Rc::default()
        };
        let caller = Some((self, call));
        Instance { configuration, callee, caller, mode, schemas, is_alone: false, state }.into()
    }

    /// The same module with every variable unseen. What fails there is the module's own mistake.
    #[must_use]
    pub fn alone(&self, mode: Mode) -> Self {
        let Instance { configuration, callee, schemas, .. } = *self.instance;
        let (caller, state) = (self.instance.caller.clone(), Rc::default());
        Instance { configuration, callee, caller, mode, schemas, is_alone: true, state }.into()
    }

    pub fn mode(&self) -> Mode {
        self.instance.mode
    }

    pub(super) fn meter(&self) -> &'a Meter {
        self.configuration().meter(self.mode())
    }

    /// The value of an expression of this module.
    pub fn evaluate(&self, expr: Expr) -> Result<Value> {
        self.meter().run(|work| work.evaluate(expr, self))
    }

    /// The value of an expression in another scope, on this configuration's budget.
    pub fn evaluate_in(&self, expr: Expr, scope: &dyn Scope) -> Result<Value> {
        self.meter().run(|work| work.evaluate(expr, scope))
    }

    /// Tries a quick way to a result. If it gives none, it takes nothing from the limit on work.
    pub fn try_shortcut<T>(&self, shortcut: impl FnOnce() -> Option<T>) -> Option<T> {
        self.meter().refunding(shortcut)
    }

    pub fn schemas(&self) -> &'a dyn Schemas {
        self.instance.schemas.unwrap_or(&())
    }

    /// Evaluates a named value that `at` reads. In a plan, chains of those are long.
    pub(super) fn apart(
        &self,
        at: Expr,
        work: &Work,
        evaluate: impl FnOnce(&Work) -> Result<Value>,
    ) -> Result<Value> {
        if !self.mode().plans() {
            return evaluate(work);
        }
        let too_long = || Err(value::Error::limit("too many values wait for each other")).at(at);
        self.meter().run_apart(work, evaluate).unwrap_or_else(too_long)
    }

    /// The same, but what fails is unknown.
    pub fn value(&self, expr: Expr) -> Value {
        self.evaluate(expr).unwrap_or(Value::UNKNOWN)
    }

    /// Parses and evaluates an expression as if it stood in this module.
    pub fn evaluate_text(&self, text: &str) -> Result<Value> {
        let file = File::parse_expression("", text);
        let expr = file.expression().map_err(|error| {
            let message =
                format!("{}: {}", error.summary.to_lowercase(), error.detail.trim_end_matches('.'));
            Error::new(file.at(error.span), value::Error::invalid(message))
        })?;
        self.evaluate(expr)
    }

    /// The same place with one more name, which hides any other of its spelling.
    #[must_use]
    pub fn with(&self, name: &'a str, value: Value) -> Self {
        let binding = Binding { name, value, outer: self.innermost.clone() };
        Self { innermost: Some(Rc::new(binding)), ..self.clone() }
    }

    /// The module instance itself, outside any block.
    #[must_use]
    pub fn top_level(&self) -> Self {
        Self { instance: Rc::clone(&self.instance), innermost: None, may_be_absent: false }
    }

    /// Whether [`Self::with`] or an instance gave `name` a value.
    pub fn binds(&self, name: &str) -> bool {
        self.bound(name).is_some()
    }

    pub(super) fn bound(&self, name: &str) -> Option<&Value> {
        let mut bindings =
            std::iter::successors(self.innermost.as_deref(), |binding| binding.outer.as_deref());
        bindings.find(|binding| binding.name == name).map(|binding| &binding.value)
    }

    pub fn configuration(&self) -> &'a Configuration<'a> {
        self.instance.configuration
    }

    pub(super) fn callee(&self) -> &'a Callee {
        self.instance.callee
    }

    pub fn module(&self) -> &'a Module {
        &self.callee().module
    }

    pub fn is_root(&self) -> bool {
        self.instance.caller.is_none()
    }

    /// The `module` block that made this instance, and where its arguments have their values.
    pub fn caller(&self) -> Option<(&Evaluator<'a>, &'a Block<'a>)> {
        self.instance.caller.as_ref().map(|(evaluator, call)| (evaluator, *call))
    }

    /// The module instance that `call` makes, where `self` is an instance of that block, if it is
    /// the one that Terraform would run. An empty folder is likely a submodule that is not checked out.
    pub fn called(&self, call: &'a Block<'a>) -> Option<Self> {
        let callee = self.callee().reached_by(call)?;
        (callee.is_current && !callee.module.files().is_empty())
            .then(|| self.clone().enter(call, callee))
    }

    /// Any one instance of the module that the call `name` makes.
    pub fn any_called(&self, name: &str) -> Option<Self> {
        let call = self.module().block(Kind::Module, &[name])?;
        self.top_level().unexpanded(call).called(call)
    }

    /// The same by the call's block. Of blocks that share a name, only the last has one.
    pub fn any_called_by(&self, call: &Block) -> Option<Self> {
        let callee = self.any_called(call.name())?;
        (callee.caller()?.1.header() == call.header()).then_some(callee)
    }

    /// Whether a value here can come from a file outside the repository.
    pub fn takes_outside_values(&self) -> bool {
        self.configuration().takes_outside_values(self.lineage().map(Self::module))
    }

    /// Whether the files outside the repository are [blanked](crate::blank), so that values here
    /// are not the real ones.
    pub fn is_blanked(&self) -> bool {
        self.configuration().files.is_blanking()
    }

    /// The root module's instance.
    pub fn root_instance(&self) -> &Self {
        self.lineage().last().unwrap_or(self)
    }

    /// This module instance, its caller, and so on up to the root.
    pub fn lineage(&self) -> impl Iterator<Item = &Evaluator<'a>> {
        std::iter::successors(Some(self), |evaluator| Some(evaluator.caller()?.0))
    }

    /// The `provider` block that configures what this module calls `wanted`, and where to evaluate
    /// it: one that the call passes, the module's own, or a default one that it inherits.
    pub fn provider(&self, wanted: ProviderRef) -> Option<(&'a Block<'a>, Evaluator<'a>)> {
        let own = self.module().provider(wanted);
        let own = own.map(|block| (block, self.top_level()));
        let Some((caller, call)) = self.caller() else {
            return own;
        };
        if let Some((_, passed)) = call.passed_providers().find(|(name, _)| *name == wanted) {
            return caller.provider(passed);
        }
        match own {
            Some((block, _)) if block.configures() => own,
            _ if wanted.alias.is_some() => own,
            _ => caller.provider(wanted).or(own),
        }
    }
}

impl<'a> ModuleInstance<'a> for Evaluator<'a> {
    fn module(&self) -> &'a Module {
        self.module()
    }

    fn any_called(&self, name: &str) -> Option<Self> {
        self.any_called(name)
    }
}
