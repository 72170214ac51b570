//! The parser for native syntax: recursive descent straight over the bytes, with no token list.

mod body;
mod collection;
mod expression;
mod scan;
mod template;
mod template_text;

pub use scan::is_identifier;
pub(crate) use scan::{identifier_length, number_length};

use crate::syntax::after_bom;
use crate::tree::{AttributeNode, BlockNode, Data, ExprId, Text, Tree};
use crate::{MAX_DEPTH, Span};

pub(crate) fn parse_body(source: &str) -> Tree {
    let mut tree = Tree::sized_for(source.len());
    let mut parser = Parser::new(source, &mut tree, None);
    parser.at = after_bom(source);
    parser.reserve_stacks();
    parser.file();
    tree
}

pub(crate) fn parse_expression(source: &str) -> Tree {
    parse_alone(source, Fragment::Expression)
}

pub(crate) fn parse_template(source: &str) -> Tree {
    parse_alone(source, Fragment::Template)
}

fn parse_alone(source: &str, fragment: Fragment) -> Tree {
    let mut tree = Tree::default();
    let mut parser = Parser::new(source, &mut tree, None);
    parser.at = after_bom(source);
    // A failure is in the tree's errors, and the root is its last expression.
    let _ = parser.fragment(fragment);
    tree
}

#[derive(Clone, Copy)]
pub(crate) enum Fragment {
    Expression,
    Template,
}

/// Adds to `tree` what a JSON string holds, or nothing if that is invalid. `origins` has the
/// offset in the file of each byte of `decoded`, and of its end.
pub(crate) fn parse_embedded(
    tree: &mut Tree,
    decoded: &str,
    origins: &[u32],
    fragment: Fragment,
) -> Option<ExprId> {
    let (exprs, errors, comments) = (tree.exprs.len(), tree.errors.len(), tree.comments.len());
    let parsed = Parser::new(decoded, tree, Some(origins)).fragment(fragment).ok();
    tree.errors.truncate(errors);
    tree.comments.truncate(comments);
    if parsed.is_none() {
        tree.exprs.truncate(exprs);
    }
    parsed
}

/// Parsing stopped, and the reason is in the tree's errors.
struct Failed;

type Parsed<T> = Result<T, Failed>;

struct Parser<'a> {
    source: &'a str,
    tree: &'a mut Tree,
    origins: Option<&'a [u32]>,
    at: usize,
    /// The end of the last token; `at` may be past the white space after it.
    token_end: usize,
    /// True inside brackets, parentheses and template sequences.
    skips_newlines: bool,
    depth: usize,
    // Rows of the lists that are still open. They move to the tree when their list closes.
    children: Vec<ExprId>,
    attributes: Vec<AttributeNode>,
    blocks: Vec<BlockNode>,
    runs: Vec<template_text::Run>,
}

/// Where an expression began, in the text and in the tree.
#[derive(Clone, Copy)]
struct Start {
    at: usize,
    first: ExprId,
}

impl<'a> Parser<'a> {
    fn new(source: &'a str, tree: &'a mut Tree, origins: Option<&'a [u32]>) -> Self {
        Self {
            source,
            tree,
            origins,
            at: 0,
            token_end: 0,
            skips_newlines: false,
            depth: 0,
            children: Vec::new(),
            attributes: Vec::new(),
            blocks: Vec::new(),
            runs: Vec::new(),
        }
    }

    /// Room for the open lists of a typical file, so that they rarely grow.
    fn reserve_stacks(&mut self) {
        const ROWS: usize = 16;
        self.children.reserve(4 * ROWS);
        self.attributes.reserve(ROWS);
        self.blocks.reserve(ROWS);
    }

    fn fragment(&mut self, fragment: Fragment) -> Parsed<ExprId> {
        self.skips_newlines = true;
        let root = match fragment {
            Fragment::Expression => self.expression()?,
            Fragment::Template => self.bare_template()?,
        };
        match self.peek() {
            None => Ok(root),
            Some(_) => self.expected("the end of the expression"),
        }
    }

    fn span(&self, start: usize, end: usize) -> Span {
        match self.origins {
            None => Span::new(start, end),
            Some(origins) => Span { start: origins[start], end: origins[end] },
        }
    }

    fn text(&mut self, start: usize, end: usize) -> Text {
        match self.origins {
            None => Text::in_source(start, end),
            Some(_) => self.tree.store(&self.source[start..end]),
        }
    }

    fn start(&self) -> Start {
        Start { at: self.at, first: self.tree.next_expr() }
    }

    /// Adds the expression that runs from `start` to the last token.
    fn finish(&mut self, start: Start, data: Data) -> ExprId {
        let span = self.span(start.at, self.token_end);
        self.tree.push(start.first, span, data)
    }

    /// Runs `parse` one level deeper, with its own treatment of line ends.
    fn nested<T>(
        &mut self,
        skips_newlines: bool,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            let detail = format!("The limit is {MAX_DEPTH} levels.");
            return self.fail(self.at, self.at, "Nested too deeply", detail);
        }
        let outer = std::mem::replace(&mut self.skips_newlines, skips_newlines);
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        self.skips_newlines = outer;
        parsed
    }

    #[cold]
    fn fail<T>(
        &mut self,
        start: usize,
        end: usize,
        summary: &'static str,
        detail: impl Into<String>,
    ) -> Parsed<T> {
        self.tree.error(self.span(start, end), summary, detail);
        Err(Failed)
    }
}
