//! Quoted strings, heredocs and template files: where their text, interpolations and directives are.

use super::scan::identifier_length;
use super::template_text::Run;
use super::{Parsed, Parser, Start};
use crate::tree::{Data, ExprId, Rows, Text};

#[derive(Clone, Copy)]
pub(super) enum Form<'a> {
    Quoted,
    Heredoc { marker: &'a str, indented: bool },
    Bare,
}

struct Template<'a> {
    form: Form<'a>,
    opened_at: usize,
    /// Whether the last sequence ended in `~}`.
    strips_next: bool,
}

/// What ended a list of parts.
#[derive(Clone, Copy, PartialEq)]
enum Closer {
    Else,
    EndIf,
    EndFor,
    End,
}

struct Parts {
    start: Start,
    children: Rows,
    closer: Closer,
    closer_at: usize,
}

/// Bytes that may end or change the text of a quoted string.
#[expect(clippy::trivially_copy_pass_by_ref, reason = "it is given to iterators over bytes")]
fn is_special(byte: &u8) -> bool {
    matches!(byte, b'"' | b'\\' | b'$' | b'%' | b'\n' | b'\r')
}

impl<'a> Parser<'a> {
    pub(super) fn quoted_template(&mut self) -> Parsed<ExprId> {
        let start = self.start();
        self.advance(1);
        // Most strings are plain text.
        if let Some(length) = self.rest().iter().position(is_special)
            && self.rest()[length] == b'"'
        {
            let text = self.text(self.at, self.at + length);
            self.advance(length + 1);
            return Ok(self.finish(start, Data::String(text)));
        }
        self.template(start, Form::Quoted)
    }

    pub(super) fn heredoc(&mut self) -> Parsed<ExprId> {
        let start = self.start();
        let indented = self.rest().starts_with(b"<<-");
        let opener = &self.source[self.at + 2 + usize::from(indented)..];
        let (marker, after) = opener.split_at(identifier_length(opener));
        match after.strip_prefix('\n').or_else(|| after.strip_prefix("\r\n")) {
            Some(text) if !marker.is_empty() => self.at = self.source.len() - text.len(),
            _ => {
                let detail = "Open it with `<<` or `<<-`, a name without quotes, and then the end of the line.";
                return self.fail(start.at, start.at + 2, "Invalid heredoc", detail);
            }
        }
        self.template(start, Form::Heredoc { marker, indented })
    }

    pub(super) fn bare_template(&mut self) -> Parsed<ExprId> {
        self.template(self.start(), Form::Bare)
    }

    fn template(&mut self, start: Start, form: Form<'a>) -> Parsed<ExprId> {
        let mark = self.runs.len();
        let mut template = Template { form, opened_at: start.at, strips_next: false };
        let parts = self.parts(&mut template)?;
        self.require(&parts, Closer::End, start)?;
        let only_text = self.runs.len() == mark + 1;
        let no_text =
            self.runs.len() == mark + 2 && self.runs[mark..].iter().all(|run| run.node.is_none());
        self.resolve_runs(mark, form)?;
        let data = match self.tree.children[parts.children.range()] {
            [] => Data::String(Text::default()),
            [_] if only_text => self.tree.exprs.pop().expect("the text was just added").data,
            [inner] if no_text => Data::Wrapped(inner),
            _ => Data::Template(parts.children),
        };
        Ok(self.finish(start, data))
    }

    fn parts(&mut self, template: &mut Template<'a>) -> Parsed<Parts> {
        let (start, mark) = (self.start(), self.children.len());
        loop {
            let has_sequence = self.text_run(template)?;
            let sequence = self.start();
            let closer = if has_sequence {
                self.nested(true, |parser| parser.sequence(template))?
            } else {
                Some(Closer::End)
            };
            if let Some(closer) = closer {
                let children = Rows::flush(&mut self.children, mark, &mut self.tree.children);
                return Ok(Parts { start, children, closer, closer_at: sequence.at });
            }
        }
    }

    /// Adds the text up to the next sequence (true), or consumes the template's end too (false).
    fn text_run(&mut self, template: &Template<'a>) -> Parsed<bool> {
        let start = self.at;
        let closer_length = match template.form {
            Form::Quoted => self.skip_quoted_text(template.opened_at)?,
            _ => self.skip_lines(template)?,
        };
        let node =
            (start < self.at).then(|| self.tree.leaf(self.span(start, self.at), Data::Invalid));
        self.children.extend(node);
        let strips_end = closer_length.is_none() && self.byte(self.at + 2) == Some(b'~');
        self.runs.push(Run {
            node,
            start,
            end: self.at,
            strips_start: template.strips_next,
            strips_end,
        });
        self.advance(closer_length.unwrap_or(0));
        Ok(closer_length.is_none())
    }

    /// Stops at a sequence, or at the closing quote and gives its length.
    fn skip_quoted_text(&mut self, opened_at: usize) -> Parsed<Option<usize>> {
        loop {
            self.at += self.rest().iter().position(is_special).unwrap_or(self.rest().len());
            match self.rest() {
                [b'"', ..] => return Ok(Some(1)),
                [b'$' | b'%', b'{', ..] => return Ok(None),
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => self.at += 3,
                [b'\\', b'"' | b'\\', ..] => self.at += 2,
                [b'\\' | b'$' | b'%', ..] => self.at += 1,
                _ => {
                    let detail =
                        "End it with `\"` on the same line; for several lines, use a heredoc.";
                    return self.fail(opened_at, self.at, "Unclosed string", detail);
                }
            }
        }
    }

    /// Stops at a sequence, or at the template's end and gives the length of the closing line.
    fn skip_lines(&mut self, template: &Template<'a>) -> Parsed<Option<usize>> {
        loop {
            if let Form::Heredoc { marker, .. } = template.form
                && self.byte(self.at - 1) == Some(b'\n')
                && let Some(line) = self.source[self.at..].lines().next()
                && line.trim() == marker
            {
                return Ok(Some(line.len()));
            }
            self.at += memchr::memchr3(b'$', b'%', b'\n', self.rest()).unwrap_or(self.rest().len());
            match (self.rest(), template.form) {
                ([b'$' | b'%', b'{', ..], _) => return Ok(None),
                ([b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..], _) => self.at += 3,
                ([_, ..], _) => self.at += 1,
                ([], Form::Heredoc { marker, .. }) => {
                    let detail = format!("End it with `{marker}` on a line of its own.");
                    return self.fail(
                        template.opened_at,
                        template.opened_at + 2,
                        "Unclosed heredoc",
                        detail,
                    );
                }
                ([], _) => return Ok(Some(0)),
            }
        }
    }

    /// Adds the interpolation or directive at the cursor, unless it closes an outer directive.
    fn sequence(&mut self, template: &mut Template<'a>) -> Parsed<Option<Closer>> {
        let start = self.start();
        let is_directive = self.byte(self.at) == Some(b'%');
        self.advance(2 + usize::from(self.byte(self.at + 2) == Some(b'~')));
        let part = if !is_directive {
            let value = self.expression()?;
            self.close_sequence(template, "`}` (to write `${` as text, double the `$`)")?;
            value
        } else if self.eat_keyword("if") {
            self.if_directive(start, template)?
        } else if self.eat_keyword("for") {
            self.for_directive(start, template)?
        } else {
            let closers =
                [("else", Closer::Else), ("endif", Closer::EndIf), ("endfor", Closer::EndFor)];
            let Some((_, closer)) = closers.into_iter().find(|(word, _)| self.eat_keyword(word))
            else {
                return self.expected("`if`, `else`, `endif`, `for` or `endfor` (to write `%{` as text, double the `%`)");
            };
            self.close_sequence(template, "`}`")?;
            return Ok(Some(closer));
        };
        self.children.push(part);
        Ok(None)
    }

    fn close_sequence(&mut self, template: &mut Template<'a>, wanted: &str) -> Parsed<()> {
        template.strips_next = self.eat("~}");
        if template.strips_next { Ok(()) } else { self.expect("}", wanted) }
    }

    fn if_directive(&mut self, start: Start, template: &mut Template<'a>) -> Parsed<ExprId> {
        let condition = self.expression()?;
        self.close_sequence(template, "`}`")?;
        let mut parts = self.parts(template)?;
        let then = self.branch(&parts);
        let otherwise = if parts.closer == Closer::Else {
            parts = self.parts(template)?;
            self.branch(&parts)
        } else {
            self.tree
                .leaf(self.span(parts.closer_at, parts.closer_at), Data::Template(Rows::default()))
        };
        self.require(&parts, Closer::EndIf, start)?;
        Ok(self.finish(start, Data::TemplateIf([condition, then, otherwise])))
    }

    fn for_directive(&mut self, start: Start, template: &mut Template<'a>) -> Parsed<ExprId> {
        let head = self.for_head()?;
        self.close_sequence(template, "`}`")?;
        let parts = self.parts(template)?;
        self.require(&parts, Closer::EndFor, start)?;
        let body = self.branch(&parts);
        let index = self.add_for(head.yielding(body));
        Ok(self.finish(start, Data::TemplateFor(index)))
    }

    fn branch(&mut self, parts: &Parts) -> ExprId {
        let span = self.span(parts.start.at, parts.closer_at);
        self.tree.push(parts.start.first, span, Data::Template(parts.children))
    }

    fn require(&mut self, parts: &Parts, wanted: Closer, opener: Start) -> Parsed<()> {
        let detail = match wanted {
            _ if parts.closer == wanted => return Ok(()),
            Closer::EndIf => "Close the `%{ if }` with `%{ endif }`.",
            Closer::EndFor => "Close the `%{ for }` with `%{ endfor }`.",
            Closer::Else | Closer::End => "No `%{ if }` or `%{ for }` is open here.",
        };
        match parts.closer {
            Closer::End => self.fail(opener.at, opener.at + 2, "Unclosed directive", detail),
            _ => self.fail(parts.closer_at, self.at, "Misplaced directive", detail),
        }
    }
}
