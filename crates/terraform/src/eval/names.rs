//! What the names of the Terraform language mean in a module instance.

use std::cell::RefCell;
use std::path::Path;

use hcl::{Attribute, Expr, ExprKind};
use rustc_hash::FxHashMap;

use super::error::At;
use super::scope::bad_reference;
use super::{Evaluator, Result, Scope, Variable, Work};
use crate::functions::Folder;
use crate::semantic::{Address, Reference, Referent};
use crate::value::{self, ErrorKind, Marks, Type, Value};

/// The values of variables or locals by name. `None` is one that is being evaluated.
#[derive(Default)]
pub(super) struct Memo(RefCell<FxHashMap<Box<str>, Option<Result<Value>>>>);

impl Memo {
    fn get_or(
        &self,
        name: &str,
        at: Expr,
        evaluate: impl FnOnce() -> Result<Value>,
    ) -> Result<Value> {
        if let Some(entry) = self.0.borrow().get(name) {
            let cycle = || {
                value::Error::new(ErrorKind::Cycle, format!("`{}` depends on itself", at.source()))
            };
            return entry.clone().unwrap_or_else(|| Err(cycle()).at(at));
        }
        self.0.borrow_mut().insert(name.into(), None);
        let result = evaluate().map_err(super::Error::inherit);
        if let Some(entry) = self.0.borrow_mut().get_mut(name) {
            *entry = Some(result.clone());
        }
        result
    }
}

impl Scope for Evaluator<'_> {
    fn name(&self, root: &str, at: Expr) -> Result<Value> {
        match self.bound(root) {
            Some(value) => Ok(value.clone()),
            None if root == "self" => Ok(Value::UNKNOWN),
            None => Err(bad_reference(
                at,
                format!(
                    "`{root}` is no value by itself; a reference has a dot, and text has quotes"
                ),
            )),
        }
    }

    fn member(&self, root: &str, name: &str, at: Expr, work: &Work) -> Option<Result<Value>> {
        if root == "self" || self.bound(root).is_some() {
            return None;
        }
        let ExprKind::GetAttr { base, .. } = at.kind() else {
            return None;
        };
        let known = match Reference::starting_at(base)?.referent() {
            Referent::Declaration(Address::Variable(name), _) => self.variable(name, at, work),
            Referent::Declaration(Address::Local(name), _) => self.local(name, at, work),
            Referent::Declaration(address, named) if named == at => {
                self.object(address, at).map(Ok)
            }
            // What is evaluated here is only the start of the address.
            _ if root == "ephemeral" => Some(Ok(Value::UNKNOWN.marked(Marks::EPHEMERAL))),
            Referent::Declaration(..) => Some(Ok(Value::UNKNOWN)),
            Referent::Instance => {
                let argument = if root == "count" { "count" } else { "for_each" };
                let message =
                    format!("`{root}` has a value only in a block that sets `{argument}`");
                Some(Err(bad_reference(at, message)))
            }
            Referent::Path(name) => Some(Ok(self.path(name))),
            Referent::Run("applying") => Some(Ok(Value::from(false).marked(Marks::EPHEMERAL))),
            Referent::Run("workspace") if self.instance.for_any_input => {
                Some(Ok(Value::unknown(Type::String)))
            }
            Referent::Run("workspace") => Some(Ok(self.configuration().workspace().clone())),
            Referent::Run(_) | Referent::Word | Referent::Malformed(_) => {
                self.treats_undeclared_as_unknown(at).then_some(Ok(Value::UNKNOWN))
            }
        };
        Some(known.unwrap_or_else(|| {
            if self.module().is_broken() {
                return Ok(Value::UNKNOWN);
            }
            Err(bad_reference(at, format!("`{root}.{name}` is not declared")))
        }))
    }

    fn folder(&self) -> Option<Folder<'_>> {
        let configuration = self.configuration();
        Some(Folder { files: &configuration.files, path: configuration.root.module.folder() })
    }

    fn is_for_any_checkout(&self) -> bool {
        self.instance.for_any_input
    }
}

impl Evaluator<'_> {
    /// The value of a definition that [`Module::local`](crate::Module::local) gave, shared with
    /// all that read it. Its error is marked as inherited even if it is the local's own.
    pub fn evaluate_local(&self, local: Attribute) -> Result<Value> {
        let value =
            self.configuration().metered(|work| self.local(local.name(), local.value(), work));
        value.unwrap_or(Ok(Value::UNKNOWN))
    }

    fn local(&self, name: &str, at: Expr, work: &Work) -> Option<Result<Value>> {
        let local = self.module().local(name)?;
        Some(
            self.instance
                .locals
                .get_or(name, at, || work.evaluate(local.value(), &self.top_level())),
        )
    }

    fn variable(&self, name: &str, at: Expr, work: &Work) -> Option<Result<Value>> {
        let variable = Variable(self.module().variable(name)?);
        Some(
            self.instance
                .variables
                .get_or(name, at, || variable.value(self.input(name, work)?, work.budget())),
        )
    }

    /// What the caller, or for the root the user, gives a variable.
    fn input(&self, name: &str, work: &Work) -> Result<Option<Value>> {
        let inputs = &self.configuration().inputs;
        match self.caller() {
            Some((caller, call)) => match call.input(name) {
                Some(argument) => work.evaluate(argument.value(), caller).map(Some),
                // The argument may be among what could not be parsed.
                None => Ok(caller.module().is_broken().then_some(Value::UNKNOWN)),
            },
            None if self.instance.for_any_input || inputs.is_incomplete => Ok(Some(Value::UNKNOWN)),
            None => Ok(inputs.values.get(name).cloned()),
        }
    }

    /// A resource or a call, whose attributes are known only once Terraform runs.
    fn object(&self, address: Address, at: Expr) -> Option<Value> {
        (self.treats_undeclared_as_unknown(at) || address.find(self.module()).is_some())
            .then_some(Value::UNKNOWN)
    }

    /// To tflint an undeclared resource or module is unknown too, and what is beside it in a
    /// collection stays known. Only the strict rules and `--eval` are told of the mistake.
    fn treats_undeclared_as_unknown(&self, at: Expr) -> bool {
        !self.instance.for_any_input && self.module().shared(at.file()).is_some()
    }

    fn path(&self, name: &str) -> Value {
        let text =
            |path: &Path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/").into();
        match name {
            "module" => text(&self.callee().path),
            "root" => ".".into(),
            _ if self.instance.for_any_input => Value::unknown(Type::String),
            _ => text(&self.configuration().environment.working_folder),
        }
    }
}
