//! A body that holds arguments, and the names that it binds for them.

use std::iter;
use std::rc::Rc;

use crate::module::{Block, Module};

pub struct Site<'a> {
    /// Its number among the sites of its [`Model`](super::Model).
    pub index: usize,
    pub module: &'a Module,
    /// `None` for local values. A `dynamic` block and its `content` are a site each.
    pub block: Option<Block<'a>>,
    pub outer: Option<Rc<Site<'a>>>,
    /// What it binds besides what the outer sites do.
    pub bindings: Vec<Binding<'a>>,
}

#[derive(Clone, Copy)]
pub enum Binding<'a> {
    Count,
    /// `each`, or the iterator of a `dynamic` block: a key and a value.
    Iterator(&'a str),
    /// A name such as `self`, whose attributes only a provider knows.
    Object(&'a str),
}

impl<'a> Binding<'a> {
    /// What `count` or `for_each` binds in a block.
    pub fn of_instances(block: &Block) -> Option<Self> {
        if block.has("count") {
            Some(Self::Count)
        } else if block.has("for_each") {
            Some(Self::Iterator("each"))
        } else {
            None
        }
    }

    pub fn name(self) -> &'a str {
        match self {
            Self::Count => "count",
            Self::Iterator(name) | Self::Object(name) => name,
        }
    }
}

impl<'a> Site<'a> {
    fn outward(&self) -> impl Iterator<Item = &Self> {
        iter::successors(Some(self), |site| site.outer.as_deref())
    }

    /// The blocks around an argument, innermost first.
    pub fn blocks(&self) -> impl Iterator<Item = &Block<'a>> {
        self.outward().filter_map(|site| site.block.as_ref())
    }

    /// The outermost block; in a `check`, that is its `data` block. `None` for local values.
    pub fn top(&self) -> Option<&Block<'a>> {
        self.blocks().last()
    }

    pub fn binds(&self, name: &str) -> bool {
        self.outward().flat_map(|site| &site.bindings).any(|binding| binding.name() == name)
    }
}
