//! What has been worked out about one instance of a module.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use hcl::Expr;
use rustc_hash::{FxHashMap, FxHashSet};

use super::error::At;
use super::{Key, Result};
use crate::Block;
use crate::value::{self, ErrorKind, Text, Value};

/// It borrows nothing, so a caller can own the states of its calls while they read its own.
#[derive(Default)]
pub(super) struct State {
    pub variables: Memo,
    pub locals: Memo,
    /// The rest is for plans and typed resources. These are the arguments of its call, by name.
    pub inputs: Memo,
    pub outputs: Memo,
    /// The value of `count` or `for_each`.
    pub repetitions: Memo<BlockId>,
    /// A resource or call, whole or with one attribute only.
    pub objects: Memo<(BlockId, Option<Box<str>>)>,
    pub calls: RefCell<FxHashMap<(BlockId, Key), Rc<State>>>,
    /// An instance of the same module with identical inputs.
    pub twin: OnceCell<Rc<State>>,
    /// What the addresses of its resources start with.
    pub prefix: OnceCell<Text>,
    /// The resources that its `import` blocks lead to, each as `type.name`.
    pub imported: OnceCell<FxHashSet<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BlockId(usize, u32);

impl From<&Block<'_>> for BlockId {
    fn from(block: &Block) -> Self {
        let header = block.header();
        Self(std::ptr::from_ref(header.file).addr(), header.span.start)
    }
}

/// Values by name. `None` is one that is being evaluated.
pub(super) struct Memo<Name = Box<str>>(RefCell<FxHashMap<Name, Option<Result<Value>>>>);

impl<Name> Default for Memo<Name> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<Name: Eq + std::hash::Hash> Memo<Name> {
    /// `at` reads the value. A failure counts as inherited.
    pub(super) fn get_or<Borrowed>(
        &self,
        name: &Borrowed,
        at: Expr,
        evaluate: impl FnOnce() -> Result<Value>,
    ) -> Result<Value>
    where
        Borrowed: ?Sized + Eq + std::hash::Hash + ToOwned<Owned: Into<Name>>,
        Name: std::borrow::Borrow<Borrowed>,
    {
        if let Some(entry) = self.0.borrow().get(name) {
            let cycle = || {
                value::Error::new(ErrorKind::Cycle, format!("`{}` depends on itself", at.source()))
            };
            return entry.clone().unwrap_or_else(|| Err(cycle()).at(at));
        }
        self.0.borrow_mut().insert(name.to_owned().into(), None);
        let result = evaluate().map_err(super::Error::inherit);
        if let Some(entry) = self.0.borrow_mut().get_mut(name) {
            *entry = Some(result.clone());
        }
        result
    }
}

impl Memo {
    /// The value, if it has been evaluated and did not fail.
    pub(super) fn peek(&self, name: &str) -> Option<Value> {
        self.0.borrow().get(name)?.clone()?.ok()
    }
}
