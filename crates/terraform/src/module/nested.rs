//! Nested blocks, whether they are written out or `dynamic`. Nothing else knows that syntax.

use hcl::{Attribute, Expr, Location};

use super::Block;

const DYNAMIC: &str = "dynamic";

/// A nested block, or the `dynamic` block that generates any number of them.
#[derive(Clone, Debug)]
pub struct Nested<'a>(pub Block<'a>);

impl<'a> Nested<'a> {
    pub fn is_dynamic(&self) -> bool {
        self.0.kind() == DYNAMIC
    }

    /// The type of the blocks that it stands for.
    pub fn kind(&self) -> &'a str {
        generated_kind(self.0.written())
    }

    /// Where that type is written.
    pub fn kind_location(&self) -> Location<'a> {
        let written = self.0.written();
        written.file().at(match written.labels().next() {
            Some(label) if self.is_dynamic() => label.span,
            _ => written.kind_span(),
        })
    }

    /// The collection that a `dynamic` block goes through.
    pub fn collection(&self) -> Option<Expr<'a>> {
        if !self.is_dynamic() {
            return None;
        }
        self.0.attribute("for_each").map(Attribute::value)
    }

    /// What the content of a `dynamic` block calls the element.
    pub fn iterator(&self) -> &'a str {
        let renamed = self.0.attribute("iterator").map(Attribute::value);
        // In JSON that may be an argument as well as a block, the name is read as text.
        renamed.and_then(|name| name.as_variable().or(name.as_str())).unwrap_or(self.kind())
    }

    /// The block that holds the arguments: the `content` of a `dynamic` one.
    pub fn content(&self) -> Option<Block<'a>> {
        if self.is_dynamic() { self.0.blocks_named("content").next() } else { Some(self.0.clone()) }
    }
}

impl<'a> Block<'a> {
    /// What is certainly nested in it; JSON may hold more, which [`Self::nested_named`] finds.
    pub fn nested(&self) -> impl Iterator<Item = Nested<'a>> + '_ {
        self.blocks().map(Nested)
    }

    /// What stands for blocks of one type: the written ones, then the `dynamic` ones.
    pub fn nested_named<'s>(&'s self, kind: &'s str) -> impl Iterator<Item = Nested<'a>> + 's {
        let dynamic = self.blocks_named(DYNAMIC).filter(move |block| block.name() == kind);
        self.blocks_named(kind).chain(dynamic).map(Nested)
    }
}

pub(super) fn generated_kind(block: hcl::Block<'_>) -> &str {
    match block.label(0) {
        Some(label) if block.kind() == DYNAMIC => label,
        _ => block.kind(),
    }
}
