//! Bodies, and the blocks and attributes in them.

use std::fmt;

use crate::tree::{AttributeNode, BlockNode, BodyNode, NameNode, Rows};
use crate::{Expr, File, Location, Span};

#[derive(Clone, Copy)]
pub struct Body<'a> {
    file: &'a File,
    node: &'a BodyNode,
}

impl<'a> Body<'a> {
    #[inline]
    pub(crate) fn new(file: &'a File, node: &'a BodyNode) -> Self {
        Self { file, node }
    }

    #[inline]
    pub fn file(self) -> &'a File {
        self.file
    }

    /// With the braces, in a block. For a JSON file, its root value.
    pub fn span(self) -> Span {
        self.node.span
    }

    #[inline]
    pub fn attributes(self) -> impl DoubleEndedIterator<Item = Attribute<'a>> + Clone {
        let nodes = &self.file.tree.attributes[self.node.attributes.range()];
        nodes.iter().map(move |node| Attribute { file: self.file, node })
    }

    #[inline]
    pub fn attribute(self, name: &str) -> Option<Attribute<'a>> {
        /// Beyond this, looking up each attribute of a body by a scan would be too slow.
        const SCANNED: usize = 128;
        let (rows, tree) = (self.node.attributes.range(), &self.file.tree);
        if rows.len() <= SCANNED {
            return self.attributes().find(|it| tree.is(self.file.text(), it.node.name.text, name));
        }
        let node = tree.find_attribute(self.file.text(), rows, name)?;
        Some(Attribute { file: self.file, node })
    }

    /// What is certainly a block; see [`Attribute::as_blocks`] for the rest.
    #[inline]
    pub fn blocks(self) -> impl DoubleEndedIterator<Item = Block<'a>> + Clone {
        blocks(self.file, self.node.blocks)
    }

    /// The one of [`Self::attributes`] that holds a byte offset.
    pub fn attribute_at(self, offset: u32) -> Option<Attribute<'a>> {
        let nodes = &self.file.tree.attributes[self.node.attributes.range()];
        let attribute = |node| Attribute { file: self.file, node };
        let before =
            nodes.partition_point(|node| Attribute { file: self.file, node }.span().end <= offset);
        nodes.get(before).map(attribute).filter(|attribute| attribute.span().start <= offset)
    }

    /// Those of [`Self::blocks`] that end after a byte offset.
    pub fn blocks_from(self, offset: u32) -> impl Iterator<Item = Block<'a>> {
        let rows = self.node.blocks;
        let nodes = &self.file.tree.blocks[rows.range()];
        let before = nodes.partition_point(|node| node.body.span.end <= offset);
        blocks(self.file, Rows { start: rows.start + before as u32, ..rows })
    }

    /// The one of [`Self::blocks`] that holds a byte offset.
    pub fn block_at(self, offset: u32) -> Option<Block<'a>> {
        self.blocks_from(offset).next().filter(|block| block.node.header.start <= offset)
    }

    /// The blocks of one type, including a JSON property of that name that can be read as blocks.
    pub fn blocks_named<'k>(self, kind: &'k str) -> impl Iterator<Item = Block<'a>> + use<'a, 'k> {
        let file = self.file;
        let certain =
            self.blocks().filter(move |it| file.tree.is(file.text(), it.node.kind.text, kind));
        let in_json = self.attributes().take(if file.is_json() { usize::MAX } else { 0 });
        let ambiguous = in_json.filter(move |attribute| attribute.name() == kind);
        certain.chain(ambiguous.flat_map(Attribute::as_blocks))
    }

    /// Every expression at any depth, nested blocks included, each after those inside it.
    #[inline]
    pub fn expressions(self) -> impl DoubleEndedIterator<Item = Expr<'a>> {
        (self.node.exprs.start..self.node.exprs.end).map(move |id| Expr::new(self.file, id))
    }
}

#[inline]
fn blocks(file: &File, rows: Rows) -> impl DoubleEndedIterator<Item = Block<'_>> + Clone {
    file.tree.blocks[rows.range()].iter().map(move |node| Block { file, node })
}

/// `name = value`.
#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    file: &'a File,
    node: &'a AttributeNode,
}

impl<'a> Attribute<'a> {
    #[inline]
    pub fn file(self) -> &'a File {
        self.file
    }

    #[inline]
    pub fn name(self) -> &'a str {
        self.file.tree.text(self.file.text(), self.node.name.text)
    }

    pub fn name_span(self) -> Span {
        self.node.name.span
    }

    #[inline]
    pub fn value(self) -> Expr<'a> {
        Expr::new(self.file, self.node.value)
    }

    pub fn span(self) -> Span {
        self.name_span().to(self.value().span())
    }

    pub fn location(self) -> Location<'a> {
        self.file.at(self.span())
    }

    /// A JSON property of [`Shape::ArgumentOrBlock`](crate::Shape) read as blocks; else nothing.
    pub fn as_blocks(self) -> impl Iterator<Item = Block<'a>> {
        blocks(self.file, self.node.as_blocks)
    }
}

/// `kind "label" { … }`.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    file: &'a File,
    node: &'a BlockNode,
}

#[derive(Clone, Copy, Debug)]
pub struct Label<'a> {
    pub text: &'a str,
    /// With the quotes, if it has any.
    pub span: Span,
}

impl<'a> Block<'a> {
    #[inline]
    pub fn file(self) -> &'a File {
        self.file
    }

    /// The block's type, such as `resource`.
    #[inline]
    pub fn kind(self) -> &'a str {
        self.file.tree.text(self.file.text(), self.node.kind.text)
    }

    pub fn kind_span(self) -> Span {
        self.node.kind.span
    }

    #[inline]
    pub fn labels(self) -> impl ExactSizeIterator<Item = Label<'a>> + DoubleEndedIterator {
        let File { tree, .. } = self.file;
        tree.labels[self.node.labels.range()].iter().map(move |&NameNode { text, span }| Label {
            text: tree.text(self.file.text(), text),
            span,
        })
    }

    #[inline]
    pub fn label(self, index: usize) -> Option<&'a str> {
        self.labels().nth(index).map(|label| label.text)
    }

    /// From the type to the last label. In JSON, the body's `{`, or the `[` around it.
    pub fn header(self) -> Location<'a> {
        self.file.at(self.node.header)
    }

    /// From the header to the closing brace.
    pub fn span(self) -> Span {
        self.node.header.to(self.node.body.span)
    }

    #[inline]
    pub fn body(self) -> Body<'a> {
        Body::new(self.file, &self.node.body)
    }
}

impl fmt::Debug for Body<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.attributes()).entries(self.blocks()).finish()
    }
}

impl fmt::Debug for Attribute<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {:?}", self.name(), self.value())
    }
}

impl fmt::Debug for Block<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.kind())?;
        self.labels().try_for_each(|label| write!(f, "{:?} ", label.text))?;
        self.body().fmt(f)
    }
}
