//! What the names of the Terraform language mean in a module instance.

use std::path::Path;

use hcl::{Attribute, Expr, ExprKind};

use super::scope::bad_reference;
use super::{Evaluator, Result, Scope, Variable, Work};
use crate::functions::Folder;
use crate::semantic::{Address, Reference, Referent};
use crate::value::{Marks, Type, Value};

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
                self.declared(address, at, work).map(Ok)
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
            Referent::Run("workspace") if self.mode().is_cautious() => {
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

    fn typed_member(&self, root: Expr, at: Expr, work: &Work) -> Option<Value> {
        let reference = Reference::starting_at(root).filter(|it| !self.binds(it.root))?;
        self.instance.schemas?;
        Some(self.object(reference.address()?.find_block(self.module())?, at, work))
    }

    fn plans(&self) -> bool {
        self.mode().plans()
    }

    fn folder(&self) -> Option<Folder<'_>> {
        let configuration = self.configuration();
        Some(Folder { files: &configuration.files, path: configuration.root.module.folder() })
    }

    fn is_for_any_checkout(&self) -> bool {
        self.mode().is_cautious()
    }
}

impl Evaluator<'_> {
    /// The value of a definition that [`Module::local`](crate::Module::local) gave, shared with
    /// all that read it. Its error is marked as inherited even if it is the local's own.
    pub fn evaluate_local(&self, local: Attribute) -> Result<Value> {
        let value = self.meter().run(|work| self.local(local.name(), local.value(), work));
        value.unwrap_or(Ok(Value::UNKNOWN))
    }

    fn local(&self, name: &str, at: Expr, work: &Work) -> Option<Result<Value>> {
        let local = self.module().local(name)?;
        let evaluate = |work: &Work| work.evaluate(local.value(), &self.top_level());
        Some(self.instance.state.value(local.value(), at, || self.apart(at, work, evaluate)))
    }

    fn variable(&self, name: &str, at: Expr, work: &Work) -> Option<Result<Value>> {
        let variable = Variable(self.module().variable(name)?);
        let evaluate = |work: &Work| variable.value(self.input(name, work)?, work.budget());
        Some(self.instance.state.value(variable.0, at, || self.apart(at, work, evaluate)))
    }

    /// The value of one of this module's variables, in its type.
    pub fn variable_value(&self, variable: Variable) -> Result<Value> {
        let Some(at) = variable.0.attributes().next().map(Attribute::value) else {
            return Ok(self.given(variable.0.name())?.unwrap_or(Value::UNKNOWN));
        };
        let value = self.meter().run(|work| self.variable(variable.0.name(), at, work));
        value.unwrap_or(Ok(Value::UNKNOWN))
    }

    /// What the caller, or for the root the user, gives a variable. `None` leaves it its default.
    pub fn given(&self, variable: &str) -> Result<Option<Value>> {
        self.meter().run(|work| self.input(variable, work))
    }

    fn input(&self, name: &str, work: &Work) -> Result<Option<Value>> {
        if self.instance.is_alone {
            return Ok(Some(Value::UNKNOWN));
        }
        let Some((caller, call)) = self.caller() else {
            return Ok(self.configuration().inputs.get(name, self.mode().plans()));
        };
        let Some(argument) = call.input(name).map(Attribute::value) else {
            // The argument may be among what could not be parsed.
            return Ok(caller.module().is_broken().then_some(Value::UNKNOWN));
        };
        let evaluate = || work.evaluate(argument, caller);
        if !self.mode().plans() {
            return evaluate().map(Some);
        }
        // A failure is the caller's own, and leaves the rest of the module to be checked.
        let given = self.instance.state.value(argument, argument, evaluate);
        Ok(Some(given.unwrap_or(Value::UNKNOWN)))
    }

    /// A resource or a call.
    fn declared(&self, address: Address, at: Expr, work: &Work) -> Option<Value> {
        if self.treats_undeclared_as_unknown(at) {
            return Some(Value::UNKNOWN);
        }
        Some(self.object(address.find_block(self.module())?, at, work))
    }

    /// To tflint an undeclared resource or module is unknown too, and what is beside it in a
    /// collection stays known. Only the strict rules and `--eval` are told of the mistake.
    fn treats_undeclared_as_unknown(&self, at: Expr) -> bool {
        !self.mode().is_cautious() && self.module().shared(at.file()).is_some()
    }

    fn path(&self, name: &str) -> Value {
        let text = |path: &Path| files::path_text(path).into_owned().into();
        match name {
            "module" => text(&self.callee().path),
            "root" => ".".into(),
            _ if self.mode().is_cautious() => Value::unknown(Type::String),
            _ => text(&self.configuration().environment.working_folder),
        }
    }
}
