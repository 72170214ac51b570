//! What has been worked out about one instance of a module.

use std::cell::{OnceCell, RefCell};
use std::hash::Hash;
use std::rc::Rc;

use hcl::{Expr, Location};
use rustc_hash::{FxHashMap, FxHashSet};

use super::error::At;
use super::{Key, Result};
use crate::Block;
use crate::value::{self, ErrorKind, Text, Value};

/// It borrows nothing, so a caller can own the states of its calls while they read its own.
#[derive(Default)]
pub(super) struct State {
    /// Variables by their blocks. Locals, outputs, `count`, `for_each` and the arguments of the
    /// instance's call by their expressions.
    values: Memo<Place>,
    /// A resource or call, whole or with one attribute only.
    pub objects: Memo<(Place, Option<Text>)>,
    pub calls: RefCell<FxHashMap<(Place, Key), Rc<State>>>,
    /// An instance of the same module with identical inputs.
    pub twin: OnceCell<Rc<State>>,
    /// What the addresses of its resources start with.
    pub prefix: OnceCell<Text>,
    /// The resources that its `import` blocks lead to, each as `type.name`.
    pub imported: OnceCell<FxHashSet<String>>,
}

impl State {
    /// One of its `values`, which a twin may have worked out already.
    pub(super) fn value(
        &self,
        place: impl Into<Place>,
        at: Expr,
        evaluate: impl FnOnce() -> Result<Value>,
    ) -> Result<Value> {
        let place = place.into();
        match self.twin.get().and_then(|twin| twin.values.peek(&place)) {
            // An origin names the instance, so it is not the twin's.
            Some(value) if !value.has_history() => Ok(value),
            _ => self.values.get_or(place, at, evaluate),
        }
    }
}

/// Where a block or an expression starts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place(usize, u32);

impl From<Location<'_>> for Place {
    fn from(Location { file, span }: Location) -> Self {
        Self(std::ptr::from_ref(file).addr(), span.start)
    }
}

impl From<&Block<'_>> for Place {
    fn from(block: &Block) -> Self {
        block.header().into()
    }
}

impl From<Expr<'_>> for Place {
    fn from(expr: Expr) -> Self {
        expr.location().into()
    }
}

/// `None` is a value that is being evaluated.
pub(super) struct Memo<Name>(RefCell<FxHashMap<Name, Option<Result<Value>>>>);

impl<Name> Default for Memo<Name> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<Name: Clone + Eq + Hash> Memo<Name> {
    /// `at` reads the value. A failure counts as inherited.
    pub(super) fn get_or(
        &self,
        name: Name,
        at: Expr,
        evaluate: impl FnOnce() -> Result<Value>,
    ) -> Result<Value> {
        if let Some(entry) = self.0.borrow().get(&name) {
            let cycle = || {
                value::Error::new(ErrorKind::Cycle, format!("`{}` depends on itself", at.source()))
            };
            return entry.clone().unwrap_or_else(|| Err(cycle()).at(at));
        }
        self.0.borrow_mut().insert(name.clone(), None);
        let result = evaluate().map_err(super::Error::inherit);
        self.0.borrow_mut().insert(name, Some(result.clone()));
        result
    }

    /// The value, if it has been evaluated and did not fail.
    fn peek(&self, name: &Name) -> Option<Value> {
        self.0.borrow().get(name)?.clone()?.ok()
    }
}
