//! One instance of a block, or of a nested block.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use hcl::{Attribute, Location};
use rustc_hash::FxHashMap;
use terraform::eval::{Evaluator, Member};
use terraform::grammar::{self, Grammar};
use terraform::value::{Origin, Value};
use terraform::{Block, Nested, is_override};

use super::{Argument, View};
use crate::house::pattern::SETTINGS;

pub(crate) struct Item<'a> {
    pub scope: Evaluator<'a>,
    /// The top-level block that it is, or is in.
    pub top: Block<'a>,
    /// As it is written, which may be as a `dynamic` block.
    pub(super) written: Nested<'a>,
    /// The blocks that hold its arguments. Only `terraform` has more than one.
    bodies: Vec<Block<'a>>,
    /// The type and index of each nested block from `top` down to it.
    pub(super) path: Vec<(&'a str, usize)>,
    pub(super) grammar: &'static Grammar,
    arguments: RefCell<FxHashMap<Box<str>, Rc<Argument<'a>>>>,
    /// The tags of its value, and of what `block` says of it.
    pub(super) tags: [OnceCell<Arc<Origin>>; 2],
    pub(super) wholes: RefCell<FxHashMap<View, Value>>,
}

fn grammar_in(outer: &Grammar, block: &Nested) -> &'static Grammar {
    let listed = outer.block(block.kind());
    listed.map_or_else(|| outer.of_other_blocks(), |it| it.body_for(block.0.written().label(0)))
}

impl<'a> Item<'a> {
    /// The instance of a top-level block that `scope` is in.
    pub(crate) fn new(scope: Evaluator<'a>, block: &Block<'a>) -> Rc<Self> {
        let bodies = match block.kind() {
            SETTINGS => scope.module().settings().blocks.iter().map(|&it| it.into()).collect(),
            _ => vec![block.clone()],
        };
        let written = Nested(block.clone());
        let (grammar, top) = (grammar_in(&grammar::FILE, &written), block.clone());
        let (path, arguments, tags, wholes) = Default::default();
        Rc::new(Self { scope, top, written, bodies, path, grammar, arguments, tags, wholes })
    }

    /// The `index`th block of its type in this one.
    pub(super) fn inner(
        &self,
        written: &Nested<'a>,
        (content, scope): (Block<'a>, Evaluator<'a>),
        index: usize,
    ) -> Rc<Self> {
        let (arguments, tags, wholes) = Default::default();
        Rc::new(Self {
            scope,
            top: self.top.clone(),
            written: written.clone(),
            bodies: vec![content],
            path: [&self.path[..], &[(written.kind(), index)]].concat(),
            grammar: grammar_in(self.grammar, written),
            arguments,
            tags,
            wholes,
        })
    }

    pub(crate) fn header(&self) -> Location<'a> {
        self.written.0.header()
    }

    /// Such as `module.net["eu"].aws_security_group.web.ingress[0]`.
    pub(crate) fn address(&self) -> String {
        let steps = self.path.iter().map(|(kind, index)| format!(".{kind}[{index}]"));
        self.scope.address(&self.top).to_string() + &steps.collect::<String>()
    }

    /// It is evaluated once, for all rules.
    pub(crate) fn argument(&self, name: &str) -> Rc<Argument<'a>> {
        if let Some(known) = self.arguments.borrow().get(name) {
            return Rc::clone(known);
        }
        let argument = Rc::new(Argument::of(self, name));
        self.arguments.borrow_mut().insert(name.into(), Rc::clone(&argument));
        argument
    }

    /// The names of the arguments and nested blocks that are written in it.
    pub(super) fn names(&self) -> Vec<&'a str> {
        let mut names = Vec::new();
        for body in self.bodies.iter().flat_map(|it| it.escapes().chain([it.clone()])) {
            names.extend(body.attributes().map(Attribute::name));
            names.extend(body.nested().map(|it| it.kind()).filter(|kind| *kind != "_"));
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    pub(super) fn attribute(&self, name: &str) -> Option<Attribute<'a>> {
        self.bodies.iter().rev().find_map(|body| {
            body.attribute(name).or_else(|| body.escapes().find_map(|it| it.attribute(name)))
        })
    }

    /// In the order in which they are written.
    pub(super) fn nested(&self, kind: &str) -> Vec<Nested<'a>> {
        let mut all = Vec::new();
        for body in &self.bodies {
            let mut own: Vec<_> = body.nested_named(kind).collect();
            own.sort_by_key(|nested| nested.0.header().span);
            let replaces =
                || kind != "required_providers" && is_override(body.header().file.name());
            if !own.is_empty() && replaces() {
                all.clear();
            }
            all.append(&mut own);
        }
        all
    }

    /// Whether the language itself gives it an argument or nested block of this name.
    pub(crate) fn is_meta_argument(&self, name: &str) -> bool {
        self.grammar.names().any(|own| own == name)
    }

    /// What its provider's schema says of an argument or nested block.
    pub(crate) fn schema(&self, name: &str) -> Member {
        let path: Vec<_> = self.path.iter().map(|(kind, _)| *kind).chain([name]).collect();
        self.scope.schemas().member(self.scope.module(), &self.top, &path)
    }
}
