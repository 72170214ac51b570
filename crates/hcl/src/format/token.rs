//! Valid text as a list of tokens, which only the formatter needs.

use crate::Span;
use crate::native::{identifier_length, number_length};
use crate::syntax::after_bom;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Newline,
    /// With its line end, if it has one.
    LineComment,
    BlockComment,
    Name,
    Number,
    OpenQuote,
    CloseQuote,
    /// `<<NAME` and the line end after it.
    OpenHeredoc,
    /// The closing line without its end.
    CloseHeredoc,
    /// The fixed text of a template.
    Text,
    /// `${` or `%{`, with any `~`.
    OpenSequence,
    CloseSequence,
    OpenBrace,
    CloseBrace,
    OpenBracket,
    CloseBracket,
    OpenParen,
    CloseParen,
    Assign,
    Arrow,
    Comma,
    Dot,
    Ellipsis,
    Namespace,
    Minus,
    Not,
    /// Any other binary operator, `?` or `:`.
    Operator,
}

impl Kind {
    /// 1 for what opens a level of nesting, and -1 for what closes one.
    pub(super) fn nesting(self) -> isize {
        match self {
            Self::OpenBrace | Self::OpenBracket | Self::OpenParen | Self::OpenSequence => 1,
            Self::CloseBrace | Self::CloseBracket | Self::CloseParen | Self::CloseSequence => -1,
            _ => 0,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Span,
}

/// What the cursor is directly inside.
#[derive(Clone, Copy)]
enum Inside<'a> {
    Braces,
    Sequence,
    Quotes,
    Heredoc { marker: &'a str },
}

/// Only spaces and tabs stand between the tokens.
pub(super) fn tokens(text: &str) -> Vec<Token> {
    let (mut tokens, mut open) = (Vec::with_capacity(text.len() / 6), Vec::new());
    let mut at = after_bom(text);
    loop {
        let inside = open.last().copied();
        if !matches!(inside, Some(Inside::Quotes | Inside::Heredoc { .. })) {
            at += text[at..].bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        }
        let rest = &text[at..];
        let (kind, length) = match inside {
            _ if rest.is_empty() => return tokens,
            Some(Inside::Quotes) => sequence_opener(rest).unwrap_or_else(|| in_quotes(rest)),
            Some(Inside::Heredoc { marker }) => sequence_opener(rest)
                .unwrap_or_else(|| in_heredoc(rest, marker, text[..at].ends_with('\n'))),
            Some(Inside::Sequence) if rest.starts_with('}') => (Kind::CloseSequence, 1),
            _ => in_code(rest),
        };
        match kind {
            Kind::OpenBrace => open.push(Inside::Braces),
            Kind::OpenSequence => open.push(Inside::Sequence),
            Kind::OpenQuote => open.push(Inside::Quotes),
            Kind::OpenHeredoc => {
                let marker = rest[..length].trim_start_matches(['<', '-']).trim_end();
                open.push(Inside::Heredoc { marker });
            }
            Kind::CloseBrace | Kind::CloseSequence | Kind::CloseQuote | Kind::CloseHeredoc => {
                open.pop();
            }
            _ => {}
        }
        tokens.push(Token { kind, span: Span::new(at, at + length) });
        at += length;
    }
}

fn in_code(rest: &str) -> (Kind, usize) {
    let through = |end: &str| rest[1..].find(end).map_or(rest.len(), |at| 1 + at + end.len());
    match rest.as_bytes() {
        [b'\n', ..] => (Kind::Newline, 1),
        [b'\r', b'\n', ..] => (Kind::Newline, 2),
        [b'#', ..] | [b'/', b'/', ..] => (Kind::LineComment, through("\n")),
        [b'/', b'*', ..] => {
            (Kind::BlockComment, rest[2..].find("*/").map_or(rest.len(), |at| at + 4))
        }
        [b'<', b'<', ..] => (Kind::OpenHeredoc, through("\n")),
        [b'"', ..] => (Kind::OpenQuote, 1),
        [b'0'..=b'9', ..] => (Kind::Number, number_length(rest.as_bytes())),
        [b'~', b'}', ..] => (Kind::CloseSequence, 2),
        [b'{', ..] => (Kind::OpenBrace, 1),
        [b'}', ..] => (Kind::CloseBrace, 1),
        [b'[', ..] => (Kind::OpenBracket, 1),
        [b']', ..] => (Kind::CloseBracket, 1),
        [b'(', ..] => (Kind::OpenParen, 1),
        [b')', ..] => (Kind::CloseParen, 1),
        [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => {
            (Kind::Operator, 2)
        }
        [b'=', b'>', ..] => (Kind::Arrow, 2),
        [b'=', ..] => (Kind::Assign, 1),
        [b',', ..] => (Kind::Comma, 1),
        [b'.', b'.', b'.', ..] => (Kind::Ellipsis, 3),
        [b'.', ..] => (Kind::Dot, 1),
        [b':', b':', ..] => (Kind::Namespace, 2),
        [b'-', ..] => (Kind::Minus, 1),
        [b'!', ..] => (Kind::Not, 1),
        _ => match identifier_length(rest) {
            0 => (Kind::Operator, rest.ceil_char_boundary(1)),
            length => (Kind::Name, length),
        },
    }
}

fn sequence_opener(rest: &str) -> Option<(Kind, usize)> {
    match rest.as_bytes() {
        [b'$' | b'%', b'{', b'~', ..] => Some((Kind::OpenSequence, 3)),
        [b'$' | b'%', b'{', ..] => Some((Kind::OpenSequence, 2)),
        _ => None,
    }
}

fn in_quotes(rest: &str) -> (Kind, usize) {
    let mut length = 0;
    loop {
        length += match rest.as_bytes()[length..] {
            [b'"', ..] if length == 0 => return (Kind::CloseQuote, 1),
            [] | [b'"', ..] | [b'$' | b'%', b'{', ..] => return (Kind::Text, length),
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => 3,
            [b'\\', b'"' | b'\\', ..] => 2,
            _ => 1,
        };
    }
}

/// A token of text ends with its line.
fn in_heredoc(rest: &str, marker: &str, starts_line: bool) -> (Kind, usize) {
    if starts_line
        && let Some(line) = rest.lines().next()
        && line.trim() == marker
    {
        return (Kind::CloseHeredoc, line.len());
    }
    let mut length = 0;
    loop {
        length += match rest.as_bytes()[length..] {
            [] | [b'$' | b'%', b'{', ..] => return (Kind::Text, length),
            [b'\n', ..] => return (Kind::Text, length + 1),
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => 3,
            _ => 1,
        };
    }
}
