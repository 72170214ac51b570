//! How many spaces go before each token: indentation, and the columns of `=` and comments.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::spacing::has_space;
use super::token::{Kind, Token, tokens};
use crate::syntax::after_bom;
use crate::{Edit, MAX_FILE_BYTES, Span};

const INDENT: usize = 2;

/// The blanks before a token, or before the end of the text.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub span: Span,
    /// The line that it is on, with its end. A heredoc is part of the line that opens it.
    pub line: Span,
    pub wanted_spaces: usize,
}

impl Gap {
    pub(super) fn is_indent(&self) -> bool {
        self.span.start == self.line.start
    }

    pub(super) fn edit(self) -> Edit {
        Edit::replace(self.span, " ".repeat(self.wanted_spaces))
    }
}

/// The gaps of a valid text that are out of style, in order. There are none if the style would
/// make the text too large to read, as aligning many lines with one very long line does.
pub(super) fn wrong_gaps(text: &str) -> Vec<Gap> {
    let tokens = tokens(text);
    let mut layout = Layout { text, spaces: vec![0; tokens.len()], tokens: &tokens };
    let lines = lines(&tokens);
    layout.indent(&lines);
    for line in &lines {
        layout.separate(line.tokens.clone());
    }
    layout.align(&lines, |line| line.assign);
    layout.align(&lines, |line| line.comment);

    if layout.spaces.iter().sum::<usize>() > MAX_FILE_BYTES {
        return Vec::new();
    }

    let (mut gaps, mut start) = (Vec::new(), after_bom(text) as u32);
    let mut check = |span: Span, line, wanted_spaces| {
        if text[span].len() != wanted_spaces || text[span].contains('\t') {
            gaps.push(Gap { span, line, wanted_spaces });
        }
    };
    for Line { tokens: indexes, .. } in lines {
        let line = Span { start, end: tokens[indexes.end - 1].span.end };
        for index in indexes {
            let token = tokens[index].span;
            check(Span { start, end: token.start }, line, layout.spaces[index]);
            start = token.end;
        }
    }
    // Blanks at the very end stay, each as a space.
    let end = Span::new(start as usize, text.len());
    check(end, end, text[end].len());
    gaps
}

/// Indexes of tokens.
struct Line {
    tokens: Range<usize>,
    /// The first `=`, if the value after it ends on this line.
    assign: Option<usize>,
    /// A comment that ends the line after something else.
    comment: Option<usize>,
}

fn lines(tokens: &[Token]) -> Vec<Line> {
    let mut start = 0;
    let ends_line = |token: &Token| matches!(token.kind, Kind::Newline | Kind::LineComment);
    let line = |line: &[Token]| {
        let assign = (1..line.len()).find(|&index| line[index].kind == Kind::Assign);
        let ends_in_comment = matches!(line, [_, .., last] if matches!(last.kind, Kind::LineComment | Kind::BlockComment));
        let end = start + line.len();
        Line {
            assign: assign.filter(|&index| nesting(&line[index..]) == 0).map(|index| start + index),
            comment: ends_in_comment.then_some(end - 1),
            tokens: std::mem::replace(&mut start, end)..end,
        }
    };
    tokens.split_inclusive(ends_line).map(line).collect()
}

/// How many more brackets open than close.
fn nesting(tokens: &[Token]) -> isize {
    tokens.iter().map(|token| token.kind.nesting()).sum()
}

struct Layout<'a> {
    text: &'a str,
    tokens: &'a [Token],
    /// How many go before each token.
    spaces: Vec<usize>,
}

impl Layout<'_> {
    /// A line that opens brackets adds one level, which lasts until all of them are closed.
    fn indent(&mut self, lines: &[Line]) {
        // For each open bracket, the level of the lines inside it.
        let mut levels = Vec::new();
        for line in lines {
            // Brackets after the start of a heredoc do not count, unless they balance a value.
            let counted = &self.tokens[line.tokens.start..line.assign.unwrap_or(line.tokens.end)];
            let heredoc = counted.iter().position(|token| token.kind == Kind::OpenHeredoc);
            let change = nesting(&counted[..heredoc.unwrap_or(counted.len())]);
            levels.truncate(levels.len().saturating_add_signed(change));
            let level = levels.last().copied().unwrap_or(0);
            levels.extend((0..change).map(|_| level + 1));
            if counted[0].kind != Kind::Newline {
                self.spaces[line.tokens.start] = level * INDENT;
            }
        }
    }

    fn separate(&mut self, line: Range<usize>) {
        let mut earlier = None;
        for index in line.skip(1) {
            let (left, right) = (self.tokens[index - 1], self.tokens[index]);
            self.spaces[index] = has_space(self.text, earlier, left, right).into();
            earlier = Some(left.kind);
        }
    }

    /// Puts the chosen tokens of adjacent lines in one column.
    fn align(&mut self, lines: &[Line], chosen: fn(&Line) -> Option<usize>) {
        for run in lines.split(|line| chosen(line).is_none()) {
            let leads = run.iter().filter_map(|line| Some(line.tokens.start..chosen(line)?));
            let widths: Vec<_> = leads.map(|lead| (lead.end, self.width(lead))).collect();
            let widest = widths.iter().map(|&(_, width)| width).max().unwrap_or(0);
            for (index, width) in widths {
                self.spaces[index] = widest - width + 1;
            }
        }
    }

    fn width(&self, tokens: Range<usize>) -> usize {
        let width = |index: usize| {
            let token = &self.text[self.tokens[index].span];
            self.spaces[index] + token.graphemes(true).count()
        };
        tokens.map(width).sum()
    }
}
