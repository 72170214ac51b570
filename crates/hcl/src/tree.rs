//! How a tree is stored: flat tables that refer to each other by index.
//!
//! Expressions are in post-order, so the descendants of one are the run of nodes just before it.
//! Searching a file is a scan of one table, and dropping it needs no recursion.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::OnceLock;

use crate::{BinaryOp, Span, SyntaxError, UnaryOp};

pub(crate) type ExprId = u32;

/// A run of rows in one of the tables.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rows {
    pub start: u32,
    pub end: u32,
}

impl Rows {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// Moves the rows from `mark` on out of a parser's stack, to the end of `table`.
    pub(crate) fn flush<T: Copy>(stack: &mut Vec<T>, mark: usize, table: &mut Vec<T>) -> Self {
        let start = table.len();
        table.extend_from_slice(&stack[mark..]);
        stack.truncate(mark);
        Self::new(start, table.len())
    }

    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A string of the tree: a slice of the source where it stands there as is, else of `decoded`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Text {
    start: u32,
    end: u32,
}

impl Text {
    const DECODED: u32 = 1 << 31;

    #[inline]
    pub(crate) fn in_source(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    #[inline]
    fn len(self) -> usize {
        (self.end - (self.start & !Self::DECODED)) as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ExprNode {
    pub span: Span,
    /// The first descendant, or the node itself.
    pub first: ExprId,
    pub data: Data,
}

/// The stored form of [`ExprKind`](crate::ExprKind). `Rows` are in `Tree::children`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Data {
    Invalid,
    Null,
    Bool(bool),
    Number(Text),
    String(Text),
    Template(Rows),
    Wrapped(ExprId),
    TemplateIf([ExprId; 3]),
    TemplateFor(u32),
    Variable(Text),
    GetAttr { base: ExprId, name: Text },
    Index { base: ExprId, key: ExprId, dot: Option<u32> },
    Splat { source: ExprId, each: ExprId, legacy: bool },
    SplatItem,
    Call { name: Text, arguments: Rows, expands: bool },
    Tuple(Rows),
    Object(Rows),
    For(u32),
    Conditional([ExprId; 3]),
    Binary(BinaryOp, [ExprId; 2]),
    Unary(UnaryOp, ExprId),
    Parens(ExprId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ForNode {
    pub key_name: Option<Text>,
    pub value_name: Text,
    pub collection: ExprId,
    pub key: Option<ExprId>,
    pub value: ExprId,
    pub condition: Option<ExprId>,
    pub groups: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct NameNode {
    pub text: Text,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct AttributeNode {
    pub name: NameNode,
    pub value: ExprId,
    /// The same JSON value read as blocks, where the schema cannot tell which it is.
    pub as_blocks: Rows,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BlockNode {
    pub kind: NameNode,
    pub labels: Rows,
    pub header: Span,
    pub body: BodyNode,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BodyNode {
    pub span: Span,
    pub attributes: Rows,
    pub blocks: Rows,
    pub exprs: Rows,
}

#[derive(Debug, Default)]
pub(crate) struct Tree {
    pub root: BodyNode,
    pub exprs: Vec<ExprNode>,
    pub children: Vec<ExprId>,
    pub fors: Vec<ForNode>,
    pub attributes: Vec<AttributeNode>,
    pub blocks: Vec<BlockNode>,
    pub labels: Vec<NameNode>,
    pub comments: Vec<Span>,
    pub errors: Vec<SyntaxError>,
    decoded: String,
    parents: OnceLock<Vec<Option<ExprId>>>,
    attributes_by_name: OnceLock<Vec<usize>>,
}

impl Tree {
    /// Room for typical Terraform code of this length, so that the tables rarely grow.
    pub(crate) fn sized_for(bytes: usize) -> Self {
        Self {
            exprs: Vec::with_capacity(bytes / 16),
            attributes: Vec::with_capacity(bytes / 48),
            children: Vec::with_capacity(bytes / 48),
            blocks: Vec::with_capacity(bytes / 160),
            labels: Vec::with_capacity(bytes / 160),
            ..Self::default()
        }
    }

    /// Gives back the spare room of the large tables, since a called module's tree is kept.
    pub(crate) fn trim(&mut self) {
        self.exprs.shrink_to_fit();
        self.attributes.shrink_to_fit();
        self.blocks.shrink_to_fit();
    }

    #[inline]
    pub(crate) fn next_expr(&self) -> ExprId {
        self.exprs.len() as ExprId
    }

    #[inline]
    pub(crate) fn push(&mut self, first: ExprId, span: Span, data: Data) -> ExprId {
        let id = self.next_expr();
        self.exprs.push(ExprNode { span, first, data });
        id
    }

    #[inline]
    pub(crate) fn leaf(&mut self, span: Span, data: Data) -> ExprId {
        self.push(self.next_expr(), span, data)
    }

    /// Few rules look upward, so the table is built on the first call.
    pub(crate) fn parent(&self, id: ExprId) -> Option<ExprId> {
        let parents = self.parents.get_or_init(|| {
            let mut parents = vec![None; self.exprs.len()];
            for (parent, node) in (0..).zip(&self.exprs) {
                let mut after_child = parent;
                while after_child > node.first {
                    parents[after_child as usize - 1] = Some(parent);
                    after_child = self.exprs[after_child as usize - 1].first;
                }
            }
            parents
        });
        parents[id as usize]
    }

    /// The first of these rows with a name. The first call indexes the file's attributes.
    pub(crate) fn find_attribute(
        &self,
        source: &str,
        rows: Range<usize>,
        name: &str,
    ) -> Option<&AttributeNode> {
        let key = |row: usize| (self.text(source, self.attributes[row].name.text), row);
        let sorted = self.attributes_by_name.get_or_init(|| {
            let mut sorted = Vec::from_iter(0..self.attributes.len());
            sorted.sort_unstable_by_key(|&row| key(row));
            sorted
        });
        let &row = sorted.get(sorted.partition_point(|&row| key(row) < (name, rows.start)))?;
        (rows.contains(&row) && key(row).0 == name).then(|| &self.attributes[row])
    }

    pub(crate) fn store(&mut self, text: &str) -> Text {
        let start = self.decoded.len() as u32;
        self.decoded.push_str(text);
        Text { start: start | Text::DECODED, end: self.decoded.len() as u32 }
    }

    /// It cannot panic, so that the compiler may leave out a text that nothing reads.
    #[inline]
    pub(crate) fn text<'a>(&'a self, source: &'a str, text: Text) -> &'a str {
        let store = if text.start & Text::DECODED == 0 { source } else { &self.decoded };
        store.get((text.start & !Text::DECODED) as usize..text.end as usize).unwrap_or_default()
    }

    /// Most names differ in length, which shows without reading the source.
    #[inline]
    pub(crate) fn is(&self, source: &str, text: Text, wanted: &str) -> bool {
        text.len() == wanted.len() && self.text(source, text) == wanted
    }

    pub(crate) fn error(&mut self, span: Span, summary: &'static str, detail: impl Into<String>) {
        self.errors.push(SyntaxError { span, summary, detail: detail.into() });
    }

    /// Records an error for each attribute of a body that has the name of an earlier one.
    pub(crate) fn refuse_repeats(&mut self, source: &str, attributes: Rows) {
        // Comparing pairs beats hashing for the small bodies that are nearly all there is.
        const SMALL: usize = 16;
        let attributes = &self.attributes[attributes.range()];
        let name = |attribute: &AttributeNode| self.text(source, attribute.name.text);
        let mut names = [""; SMALL];
        let mut seen = (attributes.len() > SMALL).then(HashSet::new);
        let mut errors = Vec::new();
        for (index, attribute) in attributes.iter().enumerate() {
            let name = name(attribute);
            let repeated = match &mut seen {
                Some(seen) => !seen.insert(name),
                None => {
                    names[index] = name;
                    names[..index].contains(&name)
                }
            };
            if repeated {
                errors.push(SyntaxError {
                    span: attribute.name.span,
                    summary: "Repeated argument",
                    detail: format!("`{name}` is already set here; keep one of the two."),
                });
            }
        }
        self.errors.append(&mut errors);
    }
}
