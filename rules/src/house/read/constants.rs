//! The values of a rule's settings, such as `match`, which may read locals but no block.

use std::cell::RefCell;

use files::FileSystem;
use hcl::{Attribute, Expr, ExprKind, Span};
use rustc_hash::FxHashMap;
use terraform::eval::{self, Scope, Work};
use terraform::functions::Folder;
use terraform::value::{self, ErrorKind, Value};

use super::{FileFault, names};
use crate::house::rule::RuleFile;

pub(super) struct Constants<'f> {
    source: &'f RuleFile,
    no_files: FileSystem,
    /// One budget serves the whole file.
    work: Work,
    locals: RefCell<FxHashMap<u32, eval::Result<Value>>>,
}

impl<'f> Constants<'f> {
    pub(super) fn new(source: &'f RuleFile) -> Self {
        let (work, locals) = Default::default();
        Self { source, no_files: FileSystem::empty(), work, locals }
    }

    pub(super) fn text(&self, setting: Attribute) -> Result<String, FileFault> {
        let text = self.value(setting)?.as_str().map(str::to_owned);
        let message = || format!("`{}` must be a string", setting.name());
        text.ok_or_else(|| FileFault::new(setting.value().span(), message()))
    }

    /// Each string with its place.
    pub(super) fn texts(&self, setting: Attribute) -> Result<Vec<(String, Span)>, FileFault> {
        let (value, written) = (self.value(setting)?, setting.value());
        let place = |index| match written.kind() {
            ExprKind::Tuple(items) => items.get(index).unwrap_or(written).span(),
            _ => written.span(),
        };
        let texts = value.as_items().and_then(|items| {
            let placed = items.iter().enumerate();
            placed.map(|(index, it)| Some((it.as_str()?.to_owned(), place(index)))).collect()
        });
        let message = || format!("`{}` must be a list of strings, as in `[\"…\"]`", setting.name());
        texts.ok_or_else(|| FileFault::new(written.span(), message()))
    }

    fn value(&self, setting: Attribute) -> Result<Value, FileFault> {
        let expr = setting.value();
        names::check(expr, &self.source.locals)?;
        let value =
            self.work.evaluate(expr, self).map_err(|it| FileFault::new(it.span, it.message))?;
        if !value.is_wholly_known() && self.source.locals.values().any(Option::is_none) {
            return Err(FileFault::new(expr.span(), ""));
        }
        Ok(value)
    }
}

fn needs_a_block(name: &str) -> value::Error {
    let message = format!("`{name}` has a value only in `when` and `assert`");
    value::Error::new(ErrorKind::Reference, message)
}

impl Scope for Constants<'_> {
    fn name(&self, root: &str, at: Expr) -> eval::Result<Value> {
        Err(eval::Error::new(at.location(), needs_a_block(root)))
    }

    fn member(&self, root: &str, name: &str, _: Expr, work: &Work) -> Option<eval::Result<Value>> {
        let Some(index) = *self.source.locals.get(name).filter(|_| root == "local")? else {
            return Some(Ok(Value::UNKNOWN));
        };
        if let Some(known) = self.locals.borrow().get(&index) {
            return Some(known.clone());
        }
        let result = work.evaluate(self.source.file.expression_at(index), self);
        self.locals.borrow_mut().insert(index, result.clone());
        Some(result)
    }

    fn folder(&self) -> Option<Folder<'_>> {
        Some(Folder { files: &self.no_files, path: ".".as_ref() })
    }

    fn call_from(
        &self,
        _: Expr,
        name: &str,
        _: &[Value],
        _: &Work,
    ) -> Option<value::Result<Value>> {
        Some(Err(needs_a_block(name)))
    }
}
