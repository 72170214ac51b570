//! The scope of one evaluation of a rule's expression, for one instance of a block.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use hcl::Expr;
use rustc_hash::FxHashMap;
use terraform::eval::{self, Scope, Work};
use terraform::functions::Folder;
use terraform::value::{self, Value};

use super::objects::Tagged;
use super::{Argument, Item, Survey, View};
use crate::house::rule::RuleFile;

/// An argument of `self` that was read, at any depth, with its name if it is at the top.
type Read<'a> = (Rc<Argument<'a>>, Option<Box<str>>);

pub(crate) struct Reader<'r, 'a> {
    pub(super) survey: &'r Survey<'r, 'a>,
    pub(super) source: &'a RuleFile,
    item: &'r Rc<Item<'a>>,
    pub(super) view: View,
    /// Whether what is being evaluated has read `self` or `block`.
    has_read_item: Cell<bool>,
    /// The locals that have.
    locals: RefCell<FxHashMap<Expr<'a>, eval::Result<Value>>>,
    pub reads: RefCell<Vec<Read<'a>>>,
    /// Whether `block.file` or `block.environment` was read.
    pub has_read_place: Cell<bool>,
}

impl<'r, 'a> Reader<'r, 'a> {
    pub(crate) fn new(
        survey: &'r Survey<'r, 'a>,
        source: &'a RuleFile,
        item: &'r Rc<Item<'a>>,
        view: View,
    ) -> Self {
        let (has_read_item, locals, reads, has_read_place) = Default::default();
        Self { survey, source, item, view, has_read_item, locals, reads, has_read_place }
    }

    /// It spends from the same budget as the plan.
    pub(crate) fn evaluate(&self, expr: Expr<'a>) -> eval::Result<Value> {
        self.once(expr, || self.survey.top.evaluate_in(expr, self))
    }

    /// What reads nothing of `self` is evaluated once for all blocks.
    fn once(
        &self,
        expr: Expr<'a>,
        evaluate: impl FnOnce() -> eval::Result<Value>,
    ) -> eval::Result<Value> {
        if let Some(known) = self.survey.shared.borrow().get(&(expr, self.view)) {
            return known.clone();
        }
        let has_outer_read = self.has_read_item.replace(false);
        let result = evaluate();
        if !self.has_read_item.get() {
            self.survey.shared.borrow_mut().insert((expr, self.view), result.clone());
            self.has_read_item.set(has_outer_read);
        }
        result
    }

    /// The instance that is `self`.
    pub(super) fn item(&self) -> &'r Rc<Item<'a>> {
        self.has_read_item.set(true);
        self.item
    }

    /// Takes note of an argument of `owner` that the rule reads.
    pub(super) fn note(&self, owner: &Item<'a>, name: Option<&str>, argument: &Rc<Argument<'a>>) {
        if owner.top.header() == self.item.top.header() {
            let name = name.filter(|_| owner.path.is_empty()).map(Box::from);
            self.reads.borrow_mut().push((Rc::clone(argument), name));
        }
    }

    fn local(&self, name: &str, work: &Work) -> eval::Result<Value> {
        let Some(&Some(index)) = self.source.locals.get(name) else {
            return Ok(Value::UNKNOWN);
        };
        let expr = self.source.file.expression_at(index);
        if let Some(known) = self.locals.borrow().get(&expr) {
            self.has_read_item.set(true);
            return known.clone();
        }
        let result = self.once(expr, || work.evaluate(expr, self));
        if !self.survey.shared.borrow().contains_key(&(expr, self.view)) {
            self.locals.borrow_mut().insert(expr, result.clone());
        }
        result
    }
}

fn placed(result: value::Result<Value>, at: Expr) -> eval::Result<Value> {
    result.map_err(|cause| eval::Error::new(at.location(), cause))
}

impl Scope for Reader<'_, '_> {
    /// Other names were refused when the file was read.
    fn name(&self, root: &str, at: Expr) -> eval::Result<Value> {
        let is_whole = self.source.usage.needs_whole_block(at);
        Ok(match root {
            "block" => self.description(self.item(), is_whole),
            _ => self.object(self.item(), is_whole),
        })
    }

    fn member(&self, root: &str, name: &str, at: Expr, work: &Work) -> Option<eval::Result<Value>> {
        let whole = match root {
            "self" => Tagged::Block(Rc::clone(self.item())),
            "block" => Tagged::Description(Rc::clone(self.item())),
            _ => return Some(self.local(name, work)),
        };
        Some(placed(self.pick(&whole, name, at, work), at))
    }

    fn part(
        &self,
        whole: &Value,
        name: &str,
        at: Expr,
        work: &Work,
    ) -> Option<eval::Result<Value>> {
        Some(placed(self.pick(&self.tagged(whole)?, name, at, work), at))
    }

    fn plans(&self) -> bool {
        true
    }

    /// A template could call `file`, so there are no files to read.
    fn folder(&self) -> Option<Folder<'_>> {
        Some(Folder { files: &self.survey.no_files, path: ".".as_ref() })
    }

    fn is_for_any_checkout(&self) -> bool {
        true
    }

    fn call_from(
        &self,
        at: Expr,
        name: &str,
        arguments: &[Value],
        work: &Work,
    ) -> Option<value::Result<Value>> {
        self.own_function(at, name, arguments, work)
    }
}
