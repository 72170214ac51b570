//! What the names of the Terraform language mean in a module instance.

use std::cell::RefCell;
use std::path::Path;

use hcl::{Attribute, Expr};
use rustc_hash::FxHashMap;

use super::error::At;
use super::scope::bad_reference;
use super::{Evaluator, Result, Scope, Variable, Work};
use crate::Kind;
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
        let known = match (root, name) {
            ("var", _) => self.variable(name, at, work),
            ("local", _) => self.local(name, at, work),
            ("count", _) => Some(Err(bad_reference(
                at,
                "`count` has a value only in a block that sets `count`",
            ))),
            ("each", _) => Some(Err(bad_reference(
                at,
                "`each` has a value only in a block that sets `for_each`",
            ))),
            _ => self.ambient(root, name, at).map(Ok),
        };
        Some(known.unwrap_or_else(|| match self.module().is_broken() {
            true => Ok(Value::UNKNOWN),
            false => Err(bad_reference(at, format!("`{root}.{name}` is not declared"))),
        }))
    }

    fn folder(&self) -> Option<&Path> {
        Some(&self.configuration().folder)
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
            Some((caller, call)) => match call.attribute(name) {
                Some(argument) => work.evaluate(argument.value(), caller).map(Some),
                // The argument may be among what could not be parsed.
                None => Ok(caller.module().is_broken().then_some(Value::UNKNOWN)),
            },
            None if self.instance.for_any_input || inputs.is_incomplete => Ok(Some(Value::UNKNOWN)),
            None => Ok(inputs.values.get(name).cloned()),
        }
    }

    /// Paths, the workspace, and all that is known only once Terraform runs.
    fn ambient(&self, root: &str, name: &str, at: Expr) -> Option<Value> {
        let path =
            |path: &Path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/").into();
        // To tflint an undeclared resource or module is unknown too, and what is beside it in a
        // collection stays known. Only the strict rules and `--eval` are told of the mistake.
        let declared = |kind, labels: &[&str]| {
            let module = self.module();
            let is_forgiven = || !self.instance.for_any_input && module.shared(at.file()).is_some();
            (module.block(kind, labels).is_some() || is_forgiven()).then_some(Value::UNKNOWN)
        };
        let configuration = self.configuration();
        match (root, name) {
            ("path", "module") => Some(path(&self.callee().path)),
            ("path", "root") => Some(".".into()),
            ("path", "cwd") | ("terraform" | "tofu", "workspace")
                if self.instance.for_any_input =>
            {
                Some(Value::unknown(Type::String))
            }
            ("path", "cwd") => Some(path(&configuration.environment.working_folder)),
            ("terraform" | "tofu", "workspace") => Some(configuration.workspace().clone()),
            ("terraform" | "tofu", "applying") => Some(Value::from(false).marked(Marks::EPHEMERAL)),
            ("data" | "resource" | "action", _) => Some(Value::UNKNOWN),
            ("ephemeral", _) => Some(Value::UNKNOWN.marked(Marks::EPHEMERAL)),
            ("module", _) => declared(Kind::Module, &[name]),
            _ => declared(Kind::Resource, &[root, name]),
        }
    }
}
