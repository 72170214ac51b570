//! Attributes and blocks, and recovery after an error.

use super::scan::{LONE_CARRIAGE_RETURN, identifier_length};
use super::{Parsed, Parser};
use crate::tree::{AttributeNode, BlockNode, BodyNode, Data, NameNode, Rows};

/// The heights of the parser's stacks when a body opened.
struct OpenBody {
    at: usize,
    attributes: usize,
    blocks: usize,
    exprs: usize,
}

impl Parser<'_> {
    pub(super) fn file(&mut self) {
        let file = self.open_body();
        while self.skip_trivia(true).is_some() {
            let item = self.open_body();
            if self.item().is_err() {
                self.recover(&item);
            }
        }
        self.tree.root = self.close_body(&file);
        self.refuse_file_in_a_comment();
    }

    /// Where lines end in CR alone, a comment on the first one would silently take the whole file.
    fn refuse_file_in_a_comment(&mut self) {
        if self.tree.errors.is_empty()
            && !self.source.contains('\n')
            && let Some(at) = self.source.trim_end().find('\r')
        {
            self.tree.error(self.span(at, at + 1), "Invalid character", LONE_CARRIAGE_RETURN);
        }
    }

    /// Drops the broken top-level item and moves to the next line that opens one. Guessing at
    /// anything finer turns one mistake into many errors. The cursor never goes back further than
    /// the start of its line, which keeps parsing linear.
    fn recover(&mut self, item: &OpenBody) {
        self.attributes.truncate(item.attributes);
        self.blocks.truncate(item.blocks);
        self.tree.exprs.truncate(item.exprs);
        self.children.clear();
        self.runs.clear();
        let read = &self.source[item.at..self.at];
        let line_end = item.at + read.rfind('\n').unwrap_or(read.len());
        let mut lines =
            self.source[line_end..].match_indices('\n').map(|(at, _)| line_end + at + 1);
        self.at =
            lines.find(|&line| opens_block(&self.source[line..])).unwrap_or(self.source.len());
        let kept = self.tree.comments.partition_point(|comment| (comment.start as usize) < self.at);
        self.tree.comments.truncate(kept);
    }

    fn open_body(&self) -> OpenBody {
        OpenBody {
            at: self.at,
            attributes: self.attributes.len(),
            blocks: self.blocks.len(),
            exprs: self.tree.exprs.len(),
        }
    }

    fn close_body(&mut self, open: &OpenBody) -> BodyNode {
        let attributes =
            Rows::flush(&mut self.attributes, open.attributes, &mut self.tree.attributes);
        self.tree.refuse_repeats(self.source, attributes);
        BodyNode {
            span: self.span(open.at, self.at),
            attributes,
            blocks: Rows::flush(&mut self.blocks, open.blocks, &mut self.tree.blocks),
            exprs: Rows::new(open.exprs, self.tree.exprs.len()),
        }
    }

    fn item(&mut self) -> Parsed<()> {
        let name = self.name("an argument or a block, whose name has no quotes")?;
        if self.eat_assignment() {
            self.attribute(name)?;
        } else {
            self.block(name)?;
        }
        match self.peek() {
            None | Some(b'\n') => Ok(()),
            Some(_) => self.expected("the end of the line"),
        }
    }

    pub(super) fn eat_assignment(&mut self) -> bool {
        self.peek() == Some(b'=')
            && !matches!(self.byte(self.at + 1), Some(b'=' | b'>'))
            && self.eat("=")
    }

    fn attribute(&mut self, name: NameNode) -> Parsed<()> {
        let value = self.expression()?;
        self.attributes.push(AttributeNode { name, value, as_blocks: Rows::default() });
        Ok(())
    }

    fn block(&mut self, kind: NameNode) -> Parsed<()> {
        let first_label = self.tree.labels.len();
        let mut header = kind.span;
        while self.peek() != Some(b'{') {
            let label = self.label(first_label == self.tree.labels.len())?;
            header.end = label.span.end;
            self.tree.labels.push(label);
        }
        let labels = Rows::new(first_label, self.tree.labels.len());
        let body = self.nested(false, Self::block_body)?;
        self.blocks.push(BlockNode { kind, labels, header, body });
        Ok(())
    }

    fn label(&mut self, is_first: bool) -> Parsed<NameNode> {
        if self.peek() != Some(b'"') {
            return self.name(if is_first { "`=`, a label or `{`" } else { "a label or `{`" });
        }
        let start = self.at;
        self.quoted_template()?;
        let label = self.tree.exprs.pop().expect("the template was just added");
        match label.data {
            Data::String(text) => Ok(NameNode { text, span: label.span }),
            _ => self.fail(
                start,
                self.at,
                "Invalid label",
                "A label is fixed text, without `${` or `%{`.",
            ),
        }
    }

    fn block_body(&mut self) -> Parsed<BodyNode> {
        let open = self.open_body();
        self.advance(1);
        if matches!(self.peek(), None | Some(b'\n' | b'}')) {
            while self.skip_trivia(true).is_some_and(|next| next != b'}') {
                self.item()?;
            }
            if !self.eat("}") {
                return self.fail(
                    open.at,
                    open.at + 1,
                    "Unclosed block",
                    "This `{` has no matching `}`.",
                );
            }
        } else {
            let name = self.name("an argument or a line end")?;
            if !self.eat_assignment() {
                return self.expected("`=` (a block on one line holds one argument and no block)");
            }
            self.attribute(name)?;
            self.expect(
                "}",
                "`}` (a block on one line holds one argument and closes on that line)",
            )?;
        }
        Ok(self.close_body(&open))
    }
}

/// Whether the text starts with something like `kind "label" {`.
fn opens_block(text: &str) -> bool {
    let line = text.lines().next().unwrap_or_default();
    let header = line.split_once('{').map(|(header, _)| header);
    header.is_some_and(|header| {
        identifier_length(header) > 0 && !header.contains(['=', '(', ':', '$', '%'])
    })
}
