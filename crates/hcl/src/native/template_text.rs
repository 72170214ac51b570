//! The value of a template's fixed text: escapes, strip markers and heredoc indentation.

use std::borrow::Cow;

use super::template::Form;
use super::{Parsed, Parser};
use crate::tree::{Data, ExprId};

/// The text before, between or after a template's sequences. An empty one has no node.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub node: Option<ExprId>,
    pub start: usize,
    pub end: usize,
    pub strips_start: bool,
    pub strips_end: bool,
}

impl Run {
    fn strip(self, mut text: &str, is_first: bool, is_last: bool) -> &str {
        if self.strips_start && is_first {
            text = text.trim_start();
        }
        if self.strips_end && is_last {
            text = text.trim_end();
        }
        text
    }

    /// The lines, each with whether it starts a line of the result. A strip marker reaches only
    /// the line next to it, and a line whose start it joined to the last is not indented.
    fn lines(self, source: &str, opens_template: bool) -> impl Iterator<Item = (&str, bool)> {
        let (mut at, mut starts_line) = (self.start, opens_template);
        source[self.start..self.end].split_inclusive('\n').map(move |line| {
            let stripped = self.strip(line, at == self.start, at + line.len() == self.end);
            at += line.len();
            (stripped, std::mem::replace(&mut starts_line, stripped.ends_with('\n')))
        })
    }
}

impl<'a> Parser<'a> {
    /// Gives the text of the template whose runs start at `mark` its value. That waits until the
    /// template's end, because the least indented line may be the last.
    pub(super) fn resolve_runs(&mut self, mark: usize, form: Form<'a>) -> Parsed<()> {
        let indent = match form {
            Form::Heredoc { indented: true, .. } => least_indent(self.source, &self.runs[mark..]),
            _ => 0,
        };
        for index in mark..self.runs.len() {
            let run = self.runs[index];
            let Some(node) = run.node else { continue };
            let value = match form {
                Form::Quoted => self.quoted_value(run)?,
                _ => unescape_openers(dedent(self.source, run, index == mark, indent)),
            };
            let text = match value {
                Cow::Borrowed(_) => self.text(run.start, run.end),
                Cow::Owned(value) => self.tree.store(&value),
            };
            self.tree.exprs[node as usize].data = Data::String(text);
        }
        self.runs.truncate(mark);
        Ok(())
    }

    fn quoted_value(&mut self, run: Run) -> Parsed<Cow<'a, str>> {
        let mut rest = &self.source[run.start..run.end];
        if !run.strips_start && !run.strips_end && !rest.contains('\\') {
            return Ok(unescape_openers(rest.into()));
        }
        let mut value = String::with_capacity(rest.len());
        while let Some((plain, escape)) = rest.split_once('\\') {
            value.push_str(&unescape_openers(plain.into()));
            let Some((decoded, length)) = decode_escape(escape) else {
                let at = run.end - escape.len() - 1;
                let detail = r#"The escapes are \n, \r, \t, \", \\, \uNNNN and \UNNNNNNNN; write a backslash as \\."#;
                return self.fail(
                    at,
                    at + 1 + escape.ceil_char_boundary(1),
                    "Invalid escape",
                    detail,
                );
            };
            value.push(decoded);
            rest = &escape[length..];
        }
        value.push_str(&unescape_openers(rest.into()));
        Ok(run.strip(&value, true, true).to_owned().into())
    }
}

/// The character that the text after a backslash stands for, and how many bytes that took.
fn decode_escape(text: &str) -> Option<(char, usize)> {
    let code_point = |length: usize| {
        let digits =
            text.get(1..=length).filter(|hex| hex.bytes().all(|b| b.is_ascii_hexdigit()))?;
        Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, length + 1))
    };
    match text.bytes().next()? {
        b'n' => Some(('\n', 1)),
        b'r' => Some(('\r', 1)),
        b't' => Some(('\t', 1)),
        byte @ (b'"' | b'\\') => Some((byte.into(), 1)),
        b'u' => code_point(4),
        b'U' => code_point(8),
        _ => None,
    }
}

fn unescape_openers(text: Cow<'_, str>) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    let mut braces = memchr::memchr_iter(b'{', bytes);
    if braces.any(|at| matches!(bytes[..at], [.., b'$' | b'%'])) {
        text.replace("$${", "${").replace("%%{", "%{").into()
    } else {
        text
    }
}

/// The leading white space of a line, or nothing for a blank line, which keeps its own.
fn indent_of(line: &str) -> Option<&str> {
    let content = line.trim_start();
    if content.is_empty() && line.ends_with('\n') {
        return None;
    }
    Some(&line[..line.len() - content.len()])
}

fn least_indent(source: &str, runs: &[Run]) -> usize {
    let mut least = usize::MAX;
    for (index, run) in runs.iter().enumerate() {
        let mut at_line_start = index == 0;
        for (line, starts_line) in run.lines(source, index == 0) {
            if starts_line && let Some(indent) = indent_of(line) {
                least = least.min(indent.chars().count());
            }
            at_line_start = line.ends_with('\n');
        }
        if at_line_start && index + 1 < runs.len() {
            // A sequence starts a line.
            return 0;
        }
    }
    least
}

fn dedent(source: &str, run: Run, opens_template: bool, indent: usize) -> Cow<'_, str> {
    if indent == 0 && !run.strips_start && !run.strips_end {
        return source[run.start..run.end].into();
    }
    let mut value = String::with_capacity(run.end - run.start);
    for (line, starts_line) in run.lines(source, opens_template) {
        let removable = if starts_line { indent_of(line).unwrap_or_default() } else { "" };
        let removed: usize = removable.chars().take(indent).map(char::len_utf8).sum();
        value.push_str(&line[removed..]);
    }
    value.into()
}
