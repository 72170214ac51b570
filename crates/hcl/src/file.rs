//! A parsed file: its text, tree, comments and errors.

use std::any::Any;
use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::derived::Derived;
use crate::position::LineIndex;
use crate::tree::Tree;
use crate::{Body, Expr, Position, Schema, Span, SyntaxError, encoding, json, native};

/// A larger file is refused.
pub const MAX_FILE_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Syntax {
    Native,
    Json,
}

pub struct File {
    name: Arc<str>,
    text: String,
    syntax: Syntax,
    has_replaced_bytes: bool,
    pub(crate) tree: Tree,
    lines: OnceLock<LineIndex>,
    derived: Derived,
}

impl File {
    /// Parses a body in native syntax. `name` is what reports call the file.
    pub fn parse(name: impl AsRef<str>, text: impl Into<String>) -> Self {
        Self::new(name.as_ref(), text.into(), Syntax::Native, native::parse_body)
    }

    /// Parses a body in JSON syntax, where only `schema` can tell blocks from arguments.
    pub fn parse_json(name: impl AsRef<str>, text: impl Into<String>, schema: Schema) -> Self {
        Self::new(name.as_ref(), text.into(), Syntax::Json, |text| json::parse(text, schema))
    }

    /// Like [`File::parse`], for the bytes of a file. As in Terraform, a comment may hold bytes
    /// that are not UTF-8; see [`File::has_replaced_bytes`]. Such a byte anywhere else is an
    /// error, and leaves the body empty.
    pub fn parse_bytes(name: impl AsRef<str>, bytes: Vec<u8>) -> Self {
        Self::decode(bytes, |text| Self::parse(name, text))
    }

    /// Like [`File::parse_bytes`], for JSON, which has no comments and so must be UTF-8 throughout.
    pub fn parse_json_bytes(name: impl AsRef<str>, bytes: Vec<u8>, schema: Schema) -> Self {
        Self::decode(bytes, |text| Self::parse_json(name, text, schema))
    }

    fn decode(bytes: Vec<u8>, parse: impl FnOnce(String) -> Self) -> Self {
        let bytes = match String::from_utf8(bytes) {
            Ok(text) => return parse(text),
            Err(error) => error.into_bytes(),
        };
        let mut file = parse(encoding::replace_invalid(&bytes));
        file.has_replaced_bytes = true;
        if let Some(errors) = encoding::errors_outside_comments(&file, &bytes) {
            // No rule may take a stand-in for part of a name or a value.
            file.tree = Tree::default();
            file.tree.errors = errors;
        }
        file
    }

    /// Parses one expression; see [`File::expression`].
    pub fn parse_expression(name: impl AsRef<str>, text: impl Into<String>) -> Self {
        Self::new(name.as_ref(), text.into(), Syntax::Native, native::parse_expression)
    }

    /// Parses a template without quotes, as `templatefile` reads; see [`File::expression`].
    pub fn parse_template(name: impl AsRef<str>, text: impl Into<String>) -> Self {
        Self::new(name.as_ref(), text.into(), Syntax::Native, native::parse_template)
    }

    fn new(name: &str, text: String, syntax: Syntax, parse: impl FnOnce(&str) -> Tree) -> Self {
        let mut tree = Tree::default();
        if text.len() > MAX_FILE_BYTES {
            let detail = format!("The limit is {} MiB; split the file.", MAX_FILE_BYTES >> 20);
            tree.error(Span::default(), "File too large", detail);
        } else {
            tree = parse(&text);
            tree.trim();
            tree.errors.sort_by_key(|error| error.span);
        }
        Self {
            name: name.into(),
            text,
            syntax,
            has_replaced_bytes: false,
            tree,
            lines: OnceLock::new(),
            derived: Derived::default(),
        }
    }

    #[inline]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name, for the many things that may outlive the file.
    pub fn shared_name(&self) -> Arc<str> {
        Arc::clone(&self.name)
    }

    /// The text as it was given, with its byte order mark if it has one.
    #[inline]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether [`File::text`] has stand-ins for bytes that are not UTF-8. They keep every offset
    /// and column, but writing the text back would damage the file, so it must get no fix.
    pub fn has_replaced_bytes(&self) -> bool {
        self.has_replaced_bytes
    }

    #[inline]
    pub fn is_json(&self) -> bool {
        self.syntax == Syntax::Json
    }

    pub fn errors(&self) -> &[SyntaxError] {
        &self.tree.errors
    }

    #[inline]
    pub fn body(&self) -> Body<'_> {
        Body::new(self, &self.tree.root)
    }

    /// What [`File::parse_expression`] or [`File::parse_template`] read.
    pub fn expression(&self) -> Result<Expr<'_>, &SyntaxError> {
        match self.errors().first() {
            Some(error) => Err(error),
            None => Ok(self.expressions().next_back().expect("the file holds an expression")),
        }
    }

    /// Every expression at any depth, each after those inside it.
    #[inline]
    pub fn expressions(&self) -> impl DoubleEndedIterator<Item = Expr<'_>> {
        (0..self.tree.next_expr()).map(|id| Expr::new(self, id))
    }

    /// The expression that has this [index](Expr::index).
    pub fn expression_at(&self, index: u32) -> Expr<'_> {
        Expr::new(self, index)
    }

    /// The result of `derive`, which is kept by its type for all who read this file.
    pub fn derived<T: Any + Send + Sync>(&self, derive: impl Fn(&Self) -> T) -> &T {
        self.derived.get_or_add(|| derive(self))
    }

    /// The comments in order. JSON has none: its `"//"` properties are in [`File::json_comment`].
    pub fn comments(&self) -> impl Iterator<Item = Comment<'_>> {
        self.comments_in(Span::new(0, self.text.len()))
    }

    /// The comments that start within `span`.
    pub fn comments_in(&self, span: Span) -> impl DoubleEndedIterator<Item = Comment<'_>> {
        let spans = if self.is_json() { &[][..] } else { &self.tree.comments };
        let [start, end] =
            [span.start, span.end].map(|at| spans.partition_point(|comment| comment.start < at));
        spans[start..end].iter().map(|&span| Comment { text: &self.text()[span], span })
    }

    /// The string of the root object's `"//"` property, as written between its quotes.
    pub fn json_comment(&self) -> Option<Comment<'_>> {
        if !self.is_json() {
            return None;
        }
        let span = *self.tree.comments.first()?;
        Some(Comment { text: &self.text[span.start as usize + 1..span.end as usize - 1], span })
    }

    #[inline]
    pub fn at(&self, span: Span) -> Location<'_> {
        Location { file: self, span }
    }

    /// The line and column of a byte offset. The first call indexes the file.
    pub fn position(&self, offset: u32) -> Position {
        self.position_and_code_point_column(offset).0
    }

    /// The same, and the column in Unicode code points, from 1.
    pub fn position_and_code_point_column(&self, offset: u32) -> (Position, u32) {
        self.lines.get_or_init(|| LineIndex::new(self)).position(self, offset)
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// A comment with its markers; a line comment includes its line end.
#[derive(Clone, Copy, Debug)]
pub struct Comment<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// A span with the file that it is in.
#[derive(Clone, Copy, Debug)]
pub struct Location<'a> {
    pub file: &'a File,
    pub span: Span,
}

impl Location<'_> {
    pub fn start(self) -> Position {
        self.file.position(self.span.start)
    }

    pub fn end(self) -> Position {
        self.file.position(self.span.end)
    }
}

impl PartialEq for Location<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.file, other.file) && self.span == other.span
    }
}

impl Eq for Location<'_> {}
