//! Plain JSON with spans and repeated keys, which serde's readers do not keep.

use std::borrow::Cow;
use std::cell::Cell;

use crate::syntax::after_bom;
use crate::tree::ExprId;
use crate::{MAX_DEPTH, Span, SyntaxError, stray_text_advice};

pub(super) struct Json<'a> {
    pub span: Span,
    pub kind: Kind<'a>,
    /// Set once it is an expression, so that reading it as a block too shares the nodes.
    pub lowered: Cell<Option<ExprId>>,
}

pub(super) enum Kind<'a> {
    Null,
    Bool(bool),
    Number,
    String(Cow<'a, str>),
    Array(Vec<Json<'a>>),
    Object(Vec<Property<'a>>),
}

pub(super) struct Property<'a> {
    pub name: Cow<'a, str>,
    pub name_span: Span,
    pub value: Json<'a>,
}

pub(super) fn document(source: &str) -> Result<Json<'_>, SyntaxError> {
    let mut reader = Reader { source, at: after_bom(source) };
    let root = reader.value(0)?;
    match reader.peek() {
        None => Ok(root),
        Some(_) => Err(reader.expected("nothing after the first value")),
    }
}

struct Reader<'a> {
    source: &'a str,
    at: usize,
}

impl<'a> Reader<'a> {
    fn peek(&mut self) -> Option<u8> {
        let rest = self.source[self.at..].trim_start_matches([' ', '\t', '\n', '\r']);
        self.at = self.source.len() - rest.len();
        rest.bytes().next()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn error(&self, detail: String) -> SyntaxError {
        let span = Span::new(self.at, self.source.ceil_char_boundary(self.at + 1));
        SyntaxError { span, summary: "Invalid JSON", detail }
    }

    fn expected(&self, wanted: &str) -> SyntaxError {
        if let Some(advice) = stray_text_advice(&self.source[self.at..]) {
            return self.error(format!("Expected {wanted}. {advice}"));
        }
        let note = match self.source.as_bytes().get(self.at) {
            Some(b'/' | b'#') => "; JSON has no comments",
            _ => "",
        };
        self.error(format!("Expected {wanted}{note}."))
    }

    fn value(&mut self, depth: usize) -> Result<Json<'a>, SyntaxError> {
        if depth > MAX_DEPTH {
            return Err(self.error(format!("It is nested more than {MAX_DEPTH} levels deep.")));
        }
        let next = self.peek();
        let start = self.at;
        let kind = match next {
            Some(b'{') => Kind::Object(self.list(b'}', |reader| reader.property(depth + 1))?),
            Some(b'[') => Kind::Array(self.list(b']', |reader| reader.value(depth + 1))?),
            Some(b'"') => Kind::String(self.string()?),
            _ => self.scalar()?,
        };
        Ok(Json { span: Span::new(start, self.at), kind, lowered: Cell::new(None) })
    }

    fn list<T>(
        &mut self,
        closer: u8,
        mut item: impl FnMut(&mut Self) -> Result<T, SyntaxError>,
    ) -> Result<Vec<T>, SyntaxError> {
        self.at += 1;
        let mut items = Vec::new();
        while !self.eat(closer) {
            if !items.is_empty() {
                let comma = self.at;
                if !self.eat(b',') {
                    return Err(self.expected(&format!("`,` or `{}`", char::from(closer))));
                }
                if self.peek() == Some(closer) {
                    self.at = comma;
                    return Err(self.error("Delete the comma after the last item.".to_owned()));
                }
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn property(&mut self, depth: usize) -> Result<Property<'a>, SyntaxError> {
        if self.peek() != Some(b'"') {
            return Err(self.expected("a property name in double quotes"));
        }
        let start = self.at;
        let name = self.string()?;
        let name_span = Span::new(start, self.at);
        if !self.eat(b':') {
            return Err(self.expected("`:` after the property name"));
        }
        Ok(Property { name, name_span, value: self.value(depth)? })
    }

    fn scalar(&mut self) -> Result<Kind<'a>, SyntaxError> {
        let rest = &self.source[self.at..];
        let after =
            rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "+-.".contains(c));
        let word = &rest[..rest.len() - after.len()];
        let kind = match word {
            "null" => Kind::Null,
            "true" => Kind::Bool(true),
            "false" => Kind::Bool(false),
            _ if is_number(word) => Kind::Number,
            _ => return Err(self.expected("a value")),
        };
        self.at += word.len();
        Ok(kind)
    }

    fn string(&mut self) -> Result<Cow<'a, str>, SyntaxError> {
        let start = self.at + 1;
        self.at = start;
        let mut has_escapes = false;
        loop {
            match self.source.as_bytes().get(self.at) {
                Some(b'"') => break,
                Some(b'\\') => {
                    let escape = next_char(&self.source[self.at..]);
                    self.at += escape.ok_or_else(|| self.expected("a valid escape"))?.1;
                    has_escapes = true;
                }
                Some(b' '..) => self.at += 1,
                _ => {
                    let detail = "Expected `\"`; write a line end or tab in a string as an escape.";
                    return Err(self.error(detail.to_owned()));
                }
            }
        }
        let written = &self.source[start..self.at];
        self.at += 1;
        Ok(if has_escapes { decode(written).map(|(_, c)| c).collect() } else { written.into() })
    }
}

/// Rust's float syntax, less the forms that JSON lacks: `+1`, `01`, `.5`, `1.`, `inf`.
fn is_number(word: &str) -> bool {
    let unsigned = word.strip_prefix('-').unwrap_or(word);
    let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    starts_with_digit(unsigned)
        && !unsigned.strip_prefix('0').is_some_and(starts_with_digit)
        && unsigned.split('.').all(starts_with_digit)
        && word.parse::<f64>().is_ok()
}

/// The characters of a valid string's inside, each with the offset at which it is written.
pub(super) fn decode(written: &str) -> impl Iterator<Item = (usize, char)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (decoded, length) = next_char(&written[at..])?;
        at += length;
        Some((at - length, decoded))
    })
}

/// The first character, which may be written as an escape, and its length in bytes.
fn next_char(text: &str) -> Option<(char, usize)> {
    let Some(escape) = text.strip_prefix('\\') else {
        return text.chars().next().map(|plain| (plain, plain.len_utf8()));
    };
    let unit = |at: usize| {
        let digits =
            text.get(at..at + 6)?.strip_prefix("\\u").filter(|hex| !hex.starts_with('+'))?;
        u16::from_str_radix(digits, 16).ok()
    };
    let decoded = match escape.bytes().next()? {
        byte @ (b'"' | b'\\' | b'/') => byte.into(),
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        _ => {
            let units = [unit(0)?].into_iter().chain(unit(6));
            let decoded = char::decode_utf16(units).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some((decoded, 6 * decoded.len_utf16()));
        }
    };
    Some((decoded, 2))
}
