//! Copies the parts of an instance that a guest asks for.

use diagnostic::secrets::is_withheld_from_plugins;
use hcl::{Attribute, Expr, ExprKind, Location};
use rlint_sdk::plan::{self as sdk, Data};
use terraform::eval::Evaluator;
use terraform::value::Value;
use terraform::{Block, Nested};

use super::wanted::Wanted;
use super::{sameness, values};

/// What a [`sdk::Place`] stands for.
#[derive(Clone)]
pub(super) struct Place<'a> {
    pub scope: Evaluator<'a>,
    pub location: Location<'a>,
    /// `None` for a header.
    pub expr: Option<Expr<'a>>,
    pub may_be_absent: bool,
}

impl Place<'_> {
    /// What the addresses start with in the root's call that leads here. Empty in the root.
    pub(super) fn outermost_call(&self) -> &str {
        let called = self.scope.lineage().take_while(|module| !module.is_root());
        called.last().map_or("", Evaluator::address_prefix)
    }
}

/// The rest follows from the text and the instance.
impl PartialEq for Place<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.location == other.location
            && self.scope.address_prefix() == other.scope.address_prefix()
    }
}

enum Item<'a> {
    Argument(Attribute<'a>),
    Nested(Nested<'a>),
}

/// Copies from one instance of a top-level block.
pub(super) struct Copier<'s, 'a> {
    pub places: &'s mut Vec<Place<'a>>,
    pub sent: &'s mut usize,
    /// The topmost module of the check.
    pub top: &'s Evaluator<'a>,
    pub block: &'a Block<'a>,
    pub may_be_absent: bool,
}

impl<'a> Copier<'_, 'a> {
    pub(super) fn copy(&mut self, wanted: &Wanted, scope: &Evaluator<'a>) -> sdk::Block {
        let block = self.block;
        let mut copy = self.empty(block.kind(), scope, block.header(), None);
        self.fill(&mut copy, block, wanted, scope);
        copy
    }

    fn empty(
        &mut self,
        keyword: &str,
        scope: &Evaluator<'a>,
        header: Location<'a>,
        cause: Option<Expr<'a>>,
    ) -> sdk::Block {
        let mut copy = sdk::Block::default();
        copy.keyword = keyword.into();
        copy.header = self.place(scope, header, cause);
        copy
    }

    /// Goes in the order of the text, so that later places have greater numbers.
    fn fill(
        &mut self,
        copy: &mut sdk::Block,
        block: &Block<'a>,
        wanted: &Wanted,
        scope: &Evaluator<'a>,
    ) {
        let arguments = block
            .attributes()
            .filter_map(|it| Some((it.location(), wanted.get(it.name())?, Item::Argument(it))));
        let nested = block
            .nested()
            .filter_map(|it| Some((it.0.header(), wanted.get(it.kind())?, Item::Nested(it))));
        let mut items: Vec<_> = arguments.chain(nested).collect();
        items.sort_by_key(|(at, ..)| (at.file.name(), at.span));
        for (_, wanted, item) in items {
            match item {
                Item::Argument(argument) => self.add_argument(copy, argument, wanted, scope),
                Item::Nested(nested) => self.add_nested(copy, &nested, wanted, scope),
            }
        }
        for escape in block.escapes() {
            self.fill(copy, &escape, wanted, scope);
        }
    }

    fn add_nested(
        &mut self,
        copy: &mut sdk::Block,
        nested: &Nested<'a>,
        wanted: &Wanted,
        scope: &Evaluator<'a>,
    ) {
        let Some((content, scopes)) = scope.expand(nested) else {
            return copy.unknown_blocks.push(nested.kind().into());
        };
        if nested.is_dynamic() && scope.count_of(nested) != Some(scopes.len()) {
            copy.unknown_blocks.push(nested.kind().into());
        }
        for scope in &scopes {
            let mut inner =
                self.empty(nested.kind(), scope, nested.0.header(), nested.collection());
            self.fill(&mut inner, &content, wanted, scope);
            copy.blocks.push(inner);
        }
    }

    fn add_argument(
        &mut self,
        copy: &mut sdk::Block,
        argument: Attribute<'a>,
        wanted: &Wanted,
        scope: &Evaluator<'a>,
    ) {
        let (name, expr) = (argument.name(), argument.value());
        if wanted.is_as_written {
            let value = as_written(crate::values::written(expr));
            return copy.arguments.push(self.argument(name, value, expr, scope));
        }
        let value = scope.value(expr);
        self.add_value(copy, name, &value, expr, wanted, scope);
        if let Some(last) = copy.arguments.last_mut()
            && last.name == name
            && matches!(last.value.data, Data::Unknown | Data::Present)
        {
            last.reference = sameness::reference(scope, expr, self.top).unwrap_or_default();
        }
    }

    /// `expr` is the smallest expression that is known to give `value`.
    fn add_value(
        &mut self,
        copy: &mut sdk::Block,
        name: &str,
        value: &Value,
        expr: Expr<'a>,
        wanted: &Wanted,
        scope: &Evaluator<'a>,
    ) {
        if wanted.is_end {
            let value = values::planned(value, self.sent);
            copy.arguments.push(self.argument(name, value, expr, scope));
        }
        if wanted.inner.is_empty() || value.is_null() {
            return;
        }
        // Some providers take `ingress = […]` for `ingress { … }`, and JSON cannot tell them apart.
        let is_public = value.marks().is_empty() && value.is_known();
        let elements = value.as_items().unwrap_or(std::slice::from_ref(value));
        for (index, element) in elements.iter().enumerate() {
            let entries = element.as_entries().filter(|_| is_public && element.marks().is_empty());
            let Some(entries) = entries else {
                copy.unknown_blocks.push(name.into());
                continue;
            };
            let expr = element_of(expr, index).unwrap_or(expr);
            let mut inner = self.empty(name, scope, expr.location(), Some(expr));
            let mut parts: Vec<_> = (wanted.inner.iter())
                .filter_map(|(key, wanted)| {
                    Some((entry_of(expr, key).unwrap_or(expr), key, entries.get(*key)?, wanted))
                })
                .collect();
            parts.sort_by_key(|(expr, ..)| expr.span());
            for (expr, key, part, wanted) in parts {
                self.add_value(&mut inner, key, part, expr, wanted, scope);
            }
            copy.blocks.push(inner);
        }
    }

    fn argument(
        &mut self,
        name: &str,
        value: sdk::Value,
        expr: Expr<'a>,
        scope: &Evaluator<'a>,
    ) -> sdk::Argument {
        let mut copy = sdk::Argument::default();
        let is_withheld = is_withheld_from_plugins(self.block, name) && !value.is_null();
        copy.name = name.into();
        copy.value = if is_withheld { Data::Sensitive.into() } else { value };
        copy.place = self.place(scope, expr.location(), Some(expr));
        copy
    }

    fn place(
        &mut self,
        scope: &Evaluator<'a>,
        location: Location<'a>,
        expr: Option<Expr<'a>>,
    ) -> sdk::Place {
        let (scope, may_be_absent) = (scope.clone(), self.may_be_absent);
        self.places.push(Place { scope, location, expr, may_be_absent });
        sdk::Place(self.places.len() as u32 - 1)
    }
}

fn element_of(list: Expr<'_>, index: usize) -> Option<Expr<'_>> {
    match list.without_parens().kind() {
        ExprKind::Tuple(items) => items.iter().nth(index),
        _ => None,
    }
}

fn entry_of<'a>(object: Expr<'a>, key: &str) -> Option<Expr<'a>> {
    match object.without_parens().kind() {
        ExprKind::Object(items) => items.get(key),
        _ => None,
    }
}

fn as_written(value: rlint_sdk::Value) -> sdk::Value {
    use rlint_sdk::Value as Written;
    sdk::Value::from(match value {
        Written::Null => Data::Null,
        Written::Bool(bool) => Data::Bool(bool),
        Written::Number(digits) => Data::Number(digits),
        Written::String(text) => Data::String(text),
        Written::List(items) => Data::List(items.into_iter().map(as_written).collect()),
        _ => Data::Unknown,
    })
}
