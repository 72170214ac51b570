//! Tokens, white space and comments, and what to say when the next token is the wrong one.

use super::{Parsed, Parser};
use crate::advice::{PLAIN_QUOTES, stray_text_advice};
use crate::tree::NameNode;

/// Whether `text` can stand without quotes as a name.
pub fn is_identifier(text: &str) -> bool {
    !text.is_empty() && identifier_length(text) == text.len()
}

pub(super) const LONE_CARRIAGE_RETURN: &str =
    "A carriage return stands alone here; save the file with LF or CRLF line ends.";

const CONTINUES_NAME: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
        byte += 1;
    }
    table
};

/// The length of the name that `text` starts with, or 0.
#[inline]
pub(crate) fn identifier_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    if matches!(bytes.first(), Some(b'0'..=b'9' | b'-')) {
        return 0;
    }
    match bytes.iter().position(|&byte| !CONTINUES_NAME[byte as usize]) {
        Some(end) if bytes[end].is_ascii() => end,
        Some(_) => unicode_identifier_length(text),
        None => bytes.len(),
    }
}

#[cold]
fn unicode_identifier_length(text: &str) -> usize {
    if !text.starts_with(|c| c == '_' || unicode_ident::is_xid_start(c)) {
        return 0;
    }
    text.find(|c| c != '-' && !unicode_ident::is_xid_continue(c)).unwrap_or(text.len())
}

/// The length of the number that `text` starts with. Like Terraform it takes every dot that a digit
/// or an exponent follows, so that `1.2.3` is one bad number and not an index.
#[inline]
pub(crate) fn number_length(text: &[u8]) -> usize {
    let (mut scanned, mut length) = (0, 0);
    loop {
        match text[scanned..] {
            [b'.', ..] => {
                scanned += 1;
                continue;
            }
            [b'0'..=b'9', ..] => scanned += 1,
            [b'e' | b'E', b'0'..=b'9', ..] => scanned += 2,
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => scanned += 3,
            _ => return length,
        }
        length = scanned;
    }
}

/// How many of the first 16 bytes are spaces before any other; none if there are fewer. It takes no
/// loop, whose end the processor would guess wrong at each change of indentation.
#[inline]
fn leading_spaces(text: &[u8]) -> usize {
    const SPACES: u128 = u128::from_le_bytes([b' '; 16]);
    let count = |start: &[u8; 16]| (u128::from_le_bytes(*start) ^ SPACES).trailing_zeros() / 8;
    text.first_chunk().map_or(0, count) as usize
}

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn byte(&self, at: usize) -> Option<u8> {
        self.source.as_bytes().get(at).copied()
    }

    #[inline]
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.source.as_bytes()[self.at..]
    }

    /// Consumes a token of `length` bytes.
    #[inline]
    pub(super) fn advance(&mut self, length: usize) {
        self.at += length;
        self.token_end = self.at;
    }

    /// Moves to the next token and gives its first byte; `\n` stands for any line end.
    #[inline]
    pub(super) fn peek(&mut self) -> Option<u8> {
        match self.byte(self.at) {
            Some(b'\n') if !self.skips_newlines => Some(b'\n'),
            Some(b' ' | b'\t' | b'\n' | b'\r' | b'#' | b'/') => {
                self.skip_trivia(self.skips_newlines)
            }
            other => other,
        }
    }

    pub(super) fn skip_trivia(&mut self, newlines_too: bool) -> Option<u8> {
        loop {
            let rest = self.rest();
            let spaces = leading_spaces(rest);
            self.at += spaces;
            match &rest[spaces..] {
                [b' ' | b'\t', ..] => self.at += 1,
                [b'\n', ..] | [b'\r', b'\n', ..] if !newlines_too => return Some(b'\n'),
                [b'\n', ..] => self.at += 1,
                [b'\r', b'\n', ..] => self.at += 2,
                // A line comment holds its line end, so it is one.
                [b'#', ..] | [b'/', b'/', ..] if !newlines_too => return Some(b'\n'),
                comment @ ([b'#', ..] | [b'/', b'/', ..]) => {
                    self.comment(
                        memchr::memchr(b'\n', comment).map_or(comment.len(), |end| end + 1),
                    );
                }
                [b'/', b'*', inside @ ..] => match memchr::memmem::find(inside, b"*/") {
                    Some(length) => self.comment(length + 4),
                    None => {
                        let opener = self.span(self.at, self.at + 2);
                        self.tree.error(opener, "Unclosed comment", "End it with `*/`.");
                        self.at = self.source.len();
                    }
                },
                other => return other.first().copied(),
            }
        }
    }

    fn comment(&mut self, length: usize) {
        let span = self.span(self.at, self.at + length);
        self.tree.comments.push(span);
        self.at += length;
    }

    #[inline]
    pub(super) fn eat(&mut self, token: &str) -> bool {
        self.peek();
        let found = self.rest().starts_with(token.as_bytes());
        if found {
            self.advance(token.len());
        }
        found
    }

    #[inline]
    pub(super) fn expect(&mut self, token: &str, wanted: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { self.expected(wanted) }
    }

    /// The name at the next token, or `""`.
    #[inline]
    pub(super) fn peek_word(&mut self) -> &'a str {
        self.peek();
        let rest = &self.source[self.at..];
        &rest[..identifier_length(rest)]
    }

    pub(super) fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.peek();
        self.rest().starts_with(keyword.as_bytes())
            && self.peek_word() == keyword
            && self.eat(keyword)
    }

    #[inline]
    pub(super) fn name(&mut self, wanted: &str) -> Parsed<NameNode> {
        let length = self.peek_word().len();
        if length == 0 {
            return self.expected(wanted);
        }
        let start = self.at;
        self.advance(length);
        Ok(NameNode { text: self.text(start, self.at), span: self.span(start, self.at) })
    }

    pub(super) fn number_token(&mut self) -> &'a str {
        let length = number_length(self.rest());
        self.advance(length);
        &self.source[self.at - length..self.at]
    }

    /// Fails at the next token, which is not `wanted`.
    #[cold]
    pub(super) fn expected<T>(&mut self, wanted: &str) -> Parsed<T> {
        let next = self.peek();
        let rest = &self.source[self.at..];
        let first = rest.chars().next().unwrap_or_default();
        let end = self.at + identifier_length(rest).max(rest.ceil_char_boundary(1));
        if let Some(advice) = next.filter(|&byte| byte != b'\n').and_then(|_| advice(rest, first)) {
            return self.fail(self.at, end, "Invalid character", advice);
        }
        let found = match next {
            None => "the end of the text".to_owned(),
            Some(b'\n') => "the end of the line".to_owned(),
            Some(b'"') => "a string".to_owned(),
            Some(b'0'..=b'9') => "a number".to_owned(),
            _ if identifier_length(rest) > 0 => "a name".to_owned(),
            _ => format!("`{first}`"),
        };
        self.fail(self.at, end, "Invalid syntax", format!("Expected {wanted}, but found {found}."))
    }
}

/// What to do about a character that can stand nowhere outside a string or comment.
fn advice(rest: &str, first: char) -> Option<String> {
    let advice = match first {
        '\'' | '`' => PLAIN_QUOTES,
        ';' => "Put each argument on its own line, without a semicolon.",
        '&' | '|' if !rest.starts_with("&&") && !rest.starts_with("||") => {
            "The logical operators are `&&` and `||`; there are no bitwise ones."
        }
        '\r' => LONE_CARRIAGE_RETURN,
        _ => return stray_text_advice(rest),
    };
    Some(advice.to_owned())
}
