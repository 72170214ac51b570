//! JSON syntax. The text is read as plain JSON, then lowered to the same tree as native syntax.

mod lower;
mod read;

use crate::tree::Tree;

/// Says what a property means, given the types of the blocks around it, outermost first.
pub type Schema = fn(enclosing: &[&str], name: &str) -> Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Blocks, beneath one level of objects for each label.
    Block { labels: usize },
    /// An argument whose strings are templates.
    Argument,
    /// The same, but its objects are also offered by [`Attribute::as_blocks`](crate::Attribute).
    ArgumentOrBlock,
    /// An argument whose strings are fixed text.
    Literal,
    /// An argument whose strings hold native expressions, such as a type or a reference.
    Expression,
}

pub(crate) fn parse(source: &str, schema: Schema) -> Tree {
    match read::document(source) {
        Ok(root) => lower::file(source, &root, schema),
        Err(error) => {
            let mut tree = Tree::default();
            tree.errors.push(error);
            tree
        }
    }
}
