//! A place in one instance of a module, where expressions have values.

use std::rc::Rc;

use hcl::{Expr, File};

use super::calls::Callee;
use super::names::Memo;
use super::{Configuration, Error, Result};
use crate::semantic::ModuleInstance;
use crate::value::{self, Value};
use crate::{Block, Kind, Module, ProviderRef};

/// Evaluates expressions in one instance of a module, and perhaps in one instance of a block.
/// It is cheap to clone, and clones share the locals and variables that were evaluated.
#[derive(Clone)]
pub struct Evaluator<'a> {
    pub(super) instance: Rc<Instance<'a>>,
    innermost: Option<Rc<Binding<'a>>>,
}

pub(super) struct Instance<'a> {
    configuration: &'a Configuration<'a>,
    callee: &'a Callee,
    /// The instance of the call that made this one, and its block.
    caller: Option<(Evaluator<'a>, &'a Block<'a>)>,
    pub for_any_input: bool,
    pub variables: Memo,
    pub locals: Memo,
}

/// `count`, `each`, or the iterator of a `dynamic` block.
struct Binding<'a> {
    name: &'a str,
    value: Value,
    outer: Option<Rc<Binding<'a>>>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn root(configuration: &'a Configuration<'a>, for_any_input: bool) -> Self {
        let (variables, locals) = Default::default();
        let instance = Instance {
            configuration,
            callee: &configuration.root,
            caller: None,
            for_any_input,
            variables,
            locals,
        };
        Self { instance: Rc::new(instance), innermost: None }
    }

    /// The module instance that `call` makes, where `self` is an instance of that block.
    pub(super) fn enter(self, call: &'a Block<'a>, callee: &'a Callee) -> Self {
        let (variables, locals) = Default::default();
        let Instance { configuration, for_any_input, .. } = *self.instance;
        let instance = Instance {
            configuration,
            callee,
            caller: Some((self, call)),
            for_any_input,
            variables,
            locals,
        };
        Self { instance: Rc::new(instance), innermost: None }
    }

    /// The value of an expression of this module.
    pub fn evaluate(&self, expr: Expr) -> Result<Value> {
        self.configuration().metered(|work| work.evaluate(expr, self))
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
        Self { instance: Rc::clone(&self.instance), innermost: Some(Rc::new(binding)) }
    }

    /// The module instance itself, outside any block.
    #[must_use]
    pub fn top_level(&self) -> Self {
        Self { instance: Rc::clone(&self.instance), innermost: None }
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

    /// Any one instance of the local module that the call `name` makes, if it is followed and has
    /// files. An empty folder is likely a submodule that is not checked out.
    pub fn local_callee(&self, name: &str) -> Option<Self> {
        let call = self.module().block(Kind::Module, &[name])?;
        let callee = self.callee().followed_by(call)?;
        (callee.is_local && !callee.module.files().is_empty())
            .then(|| self.top_level().unexpanded(call).enter(call, callee))
    }

    /// The same by the call's block. Of blocks that share a name, only the last has one.
    pub fn local_callee_of(&self, call: &Block) -> Option<Self> {
        let callee = self.local_callee(call.name())?;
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

    /// This module instance, its caller, and so on up to the root.
    pub(super) fn lineage(&self) -> impl Iterator<Item = &Evaluator<'a>> {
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

    fn local_callee(&self, name: &str) -> Option<Self> {
        self.local_callee(name)
    }
}
