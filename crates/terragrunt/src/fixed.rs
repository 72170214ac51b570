//! The locals and inputs of a shared file that are the same for every unit.

use std::cell::{Cell, RefCell};

use hcl::{Expr, File};
use rustc_hash::FxHashMap;
use terraform::eval::{self, Scope, Work};
use terraform::functions::Folder;
use terraform::value::{self, Budget, ErrorKind, Value, text};

use crate::functions::PLACE_FUNCTIONS;
use crate::outline::Outline;

/// They are paid for by the file's length and by no unit, so it does not matter which asks first.
const BUDGET_PER_BYTE: usize = 256;

#[derive(Default)]
pub(crate) struct FixedValues {
    /// By the index of the expression. `None` is one that each unit must evaluate itself.
    by_definition: FxHashMap<u32, Option<Value>>,
    /// All the locals as one object, if each is fixed.
    pub locals: Option<Value>,
}

impl FixedValues {
    pub(crate) fn of(file: &File, folder: Folder) -> Self {
        if !file.errors().is_empty() {
            return Self::default();
        }
        let budget = file.text().len().saturating_mul(BUDGET_PER_BYTE).min(Budget::DEFAULT);
        let work = Work::new(Budget::new(budget));
        let scope = AnyUnit { file, folder, values: RefCell::default(), varies: Cell::new(false) };
        let locals = Outline::of(file).locals.iter().map(|(name, &definition)| {
            Some((text(name), scope.define(file.expression_at(definition), &work)?))
        });
        let locals: Vec<_> = locals.collect();
        if let Some(inputs) = file.body().attribute("inputs") {
            scope.define(inputs.value(), &work);
        }
        let locals = locals.into_iter().collect::<Option<Vec<_>>>().map(Value::object);
        Self { by_definition: scope.values.into_inner(), locals }
    }

    pub(crate) fn get(&self, definition: Expr) -> Option<Value> {
        self.by_definition.get(&definition.index())?.clone()
    }
}

/// Evaluates as [`FileScope`](crate::FileScope) does, and notes where that would need a unit.
struct AnyUnit<'a> {
    file: &'a File,
    folder: Folder<'a>,
    values: RefCell<FxHashMap<u32, Option<Value>>>,
    /// Whether the definition at hand has needed one so far.
    varies: Cell<bool>,
}

impl AnyUnit<'_> {
    fn define(&self, definition: Expr, work: &Work) -> Option<Value> {
        if let Some(known) = self.values.borrow().get(&definition.index()) {
            return known.clone();
        }
        // This ends a cycle.
        self.values.borrow_mut().insert(definition.index(), None);
        let outer_varies = self.varies.replace(false);
        let result = work.evaluate(definition, self);
        let is_too_much = result.as_ref().is_err_and(|error| error.kind == ErrorKind::Limit);
        if self.varies.replace(outer_varies) || is_too_much {
            return None;
        }
        let value = result.unwrap_or(Value::UNKNOWN);
        self.values.borrow_mut().insert(definition.index(), Some(value.clone()));
        Some(value)
    }

    fn varying(&self) -> Value {
        self.varies.set(true);
        Value::UNKNOWN
    }
}

impl Scope for AnyUnit<'_> {
    fn name(&self, root: &str, _: Expr) -> eval::Result<Value> {
        Ok(if root == "include" { self.varying() } else { Value::UNKNOWN })
    }

    fn member(&self, root: &str, name: &str, _: Expr, work: &Work) -> Option<eval::Result<Value>> {
        if root != "local" {
            return None;
        }
        let definition = Outline::of(self.file).locals.get(name);
        let value = definition.and_then(|&it| self.define(self.file.expression_at(it), work));
        Some(Ok(value.unwrap_or_else(|| self.varying())))
    }

    fn folder(&self) -> Option<Folder<'_>> {
        Some(self.folder)
    }

    fn is_for_any_checkout(&self) -> bool {
        true
    }

    fn call(&self, name: &str, _: &[Value]) -> Option<value::Result<Value>> {
        Some(Ok(if PLACE_FUNCTIONS.contains(&name) { self.varying() } else { Value::UNKNOWN }))
    }
}
