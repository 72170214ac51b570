//! What gives names their meaning, and what bounds one evaluation.

use std::cell::Cell;

use hcl::Expr;

use super::error::At;
use super::expression::Interpreter;
use super::{Error, Result};
use crate::functions::Folder;
use crate::value::{self, Budget, ErrorKind, Value};

/// How deep evaluation may recurse, through expressions and the locals that they read.
const MAX_DEPTH: usize = 256;
/// Most expressions are shallower, and so never look at the stack.
const LEVELS_PER_CHECK: usize = 32;

/// Runs `step` with stack enough for the levels until the next check.
pub(super) fn with_room<T>(step: impl FnOnce() -> T) -> T {
    const ROOM: usize = 1 << 20;
    stacker::maybe_grow(ROOM, 16 * ROOM, step)
}

/// The names and functions that an expression sees.
pub trait Scope {
    /// The value of the bare name `root`, which `at` spells.
    fn name(&self, root: &str, at: Expr) -> Result<Value>;

    /// The value of `root.name`, for a `root` that is no value of its own, such as `local`.
    /// Pass `work` on to whatever this evaluates.
    fn member(&self, _root: &str, _name: &str, _at: Expr, _work: &Work) -> Option<Result<Value>> {
        None
    }

    /// The value of `at`, which is `root.type.name`, for a `root` such as `data`.
    fn typed_member(&self, _root: Expr, _at: Expr, _work: &Work) -> Option<Value> {
        None
    }

    /// The attribute `name` of `whole`, which has an origin, if the scope supplies it on demand.
    fn part(&self, _whole: &Value, _name: &str, _at: Expr, _work: &Work) -> Option<Result<Value>> {
        None
    }

    /// Whether unknown values are to have what a plan knows of them.
    fn plans(&self) -> bool {
        false
    }

    /// The folder that functions read files from. Without one, no function may be called.
    fn folder(&self) -> Option<Folder<'_>>;

    /// Whether a value has to hold wherever the module lies and whichever files a build adds.
    fn is_for_any_checkout(&self) -> bool {
        false
    }

    /// The result of a function that Terraform does not have, or `None` if there is no such one.
    fn call(&self, _name: &str, _arguments: &[Value]) -> Option<value::Result<Value>> {
        None
    }

    /// The same, for a function that needs the place of its call or the budget.
    fn call_from(
        &self,
        _at: Expr,
        name: &str,
        arguments: &[Value],
        _work: &Work,
    ) -> Option<value::Result<Value>> {
        self.call(name, arguments)
    }
}

/// The budget and the depth of one evaluation.
#[derive(Debug, Default)]
pub struct Work {
    budget: Budget,
    depth: Cell<usize>,
    /// What was left of the budget when it was last settled.
    settled: Cell<usize>,
}

impl Work {
    pub fn new(budget: Budget) -> Self {
        Self { settled: Cell::new(budget.remaining()), budget, depth: Cell::new(0) }
    }

    /// Gives what was spent since the last time, and cuts what is left to `most`.
    pub(super) fn settle(&self, most: usize) -> usize {
        let spent = self.settled.get().saturating_sub(self.budget.remaining());
        self.budget.cut_to(most);
        self.settled.set(self.budget.remaining());
        spent
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    pub fn evaluate(&self, expr: Expr, scope: &dyn Scope) -> Result<Value> {
        Interpreter::new(scope, self).run(expr)
    }

    /// Runs one step of recursion for `expr`.
    pub(super) fn nested<T>(&self, expr: Expr, step: impl FnOnce() -> Result<T>) -> Result<T> {
        let depth = self.depth.get();
        if depth == MAX_DEPTH {
            return Err(value::Error::limit("this is nested too deeply to evaluate")).at(expr);
        }
        self.budget.charge(Budget::ELEMENT).at(expr)?;
        self.depth.set(depth + 1);
        let result =
            if depth % LEVELS_PER_CHECK == LEVELS_PER_CHECK - 1 { with_room(step) } else { step() };
        self.depth.set(depth);
        result
    }
}

/// The value of an expression that may use no names and no functions, as in a `.tfvars` file.
pub fn constant(expr: Expr) -> Result<Value> {
    // Constants share no budget, so each one's follows its length: a file of them stays linear.
    const BUDGET_PER_BYTE: usize = 256;
    const LEAST_BUDGET: usize = 16 << 10;
    let share = expr.source().len().saturating_mul(BUDGET_PER_BYTE);
    Work::new(Budget::new(share.clamp(LEAST_BUDGET, Budget::DEFAULT))).evaluate(expr, &Constant)
}

pub(super) struct Constant;

impl Scope for Constant {
    fn name(&self, _: &str, at: Expr) -> Result<Value> {
        // The name is not quoted: it may be a password that lacks its quotes.
        Err(bad_reference(at, "only a constant may stand here, not a name; text needs quotes"))
    }

    fn folder(&self) -> Option<Folder<'_>> {
        None
    }
}

pub(super) fn bad_reference(at: Expr, message: impl Into<String>) -> Error {
    Error::new(at.location(), value::Error::new(ErrorKind::Reference, message))
}
