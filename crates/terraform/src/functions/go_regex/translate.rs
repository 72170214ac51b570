//! Rewriting a pattern from Go's syntax to that of the `regex` crate.

use std::str::Chars;

use super::PatternError::{self, Invalid};
use super::cost::ClassWork;

const MAX_REPEAT: u32 = 1000;
/// About as many ranges as the largest Unicode classes have.
const UNICODE_CLASS_RANGES: usize = 800;

pub(super) struct Translation {
    /// The rewritten pattern, whose groups have no names.
    pub text: String,
    /// The name that each group had.
    pub names: Vec<Option<String>>,
    pub classes: ClassWork,
}

pub(super) fn translate(pattern: &str) -> Result<Translation, PatternError> {
    let mut translator = Translator {
        rest: pattern.chars(),
        out: String::new(),
        names: Vec::new(),
        classes: ClassWork::default(),
    };
    translator.pattern()?;
    let Translator { out: text, names, classes, .. } = translator;
    Ok(Translation { text, names, classes })
}

struct Translator<'a> {
    rest: Chars<'a>,
    out: String,
    names: Vec<Option<String>>,
    classes: ClassWork,
}

/// What a repetition operator would apply to.
#[derive(Clone, Copy, PartialEq)]
enum Previous {
    Nothing,
    Item,
    Repetition,
}

impl<'a> Translator<'a> {
    fn pattern(&mut self) -> Result<(), PatternError> {
        let mut previous = Previous::Nothing;
        let mut open_groups = 0_usize;
        loop {
            if let Some(operator) = self.repetition()? {
                match previous {
                    Previous::Nothing => return Err(Invalid("a repetition has nothing to repeat")),
                    Previous::Repetition => {
                        return Err(Invalid("two repetitions follow each other"));
                    }
                    Previous::Item => self.out.push_str(operator),
                }
                if self.eat("?") {
                    self.out.push('?');
                }
                previous = Previous::Repetition;
                continue;
            }
            let Some(next) = self.rest.next() else { break };
            previous = if matches!(next, '(' | '|') { Previous::Nothing } else { Previous::Item };
            match next {
                '(' => open_groups += usize::from(self.group()?),
                ')' => {
                    open_groups =
                        open_groups.checked_sub(1).ok_or(Invalid("a `)` closes nothing"))?;
                    self.out.push(')');
                }
                '[' => self.class()?,
                '\\' => self.escape()?,
                '|' | '^' | '$' | '.' => self.out.push(next),
                _ => self.literal(next),
            }
        }
        if open_groups > 0 {
            return Err(Invalid("a `(` is never closed"));
        }
        Ok(())
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let rest = self.rest.as_str().strip_prefix(prefix);
        rest.inspect(|rest| self.rest = rest.chars()).is_some()
    }

    /// Consumes the text before `end`, and `end` too.
    fn until(&mut self, end: &str) -> Option<&'a str> {
        let (text, rest) = self.rest.as_str().split_once(end)?;
        self.rest = rest.chars();
        Some(text)
    }

    fn literal(&mut self, character: char) {
        if regex_syntax::is_meta_character(character) {
            self.out.push('\\');
        }
        self.out.push(character);
    }

    /// Consumes a repetition operator. A `{` that starts none is an ordinary character.
    fn repetition(&mut self) -> Result<Option<&'a str>, PatternError> {
        let text = self.rest.as_str();
        let length = match text.as_bytes().first() {
            Some(b'*' | b'+' | b'?') => 1,
            Some(b'{') => {
                let Some((min, max, rest)) = bounds(&text[1..]) else {
                    return Ok(None);
                };
                if min > max || max > MAX_REPEAT {
                    return Err(Invalid("a repetition count is out of order or above 1000"));
                }
                text.len() - rest.len()
            }
            _ => return Ok(None),
        };
        self.rest = text[length..].chars();
        Ok(Some(&text[..length]))
    }

    /// Translates what follows a `(`, and tells whether that opened a group: `(?i)` does not.
    fn group(&mut self) -> Result<bool, PatternError> {
        let name = if self.eat("?P<") || self.eat("?<") {
            let is_word = |name: &&str| {
                !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
            };
            let name = self.until(">").filter(is_word);
            Some(name.ok_or(Invalid(
                "a group's name must be letters, digits and `_`; there is no look-behind",
            ))?)
        } else if self.eat("?") {
            return self.flags();
        } else {
            None
        };
        self.names.push(name.map(str::to_owned));
        self.out.push('(');
        Ok(true)
    }

    fn flags(&mut self) -> Result<bool, PatternError> {
        let (mut on, mut off, mut negated) = (String::new(), String::new(), false);
        loop {
            match self.rest.next() {
                Some(flag @ ('i' | 'm' | 's' | 'U')) => {
                    on.retain(|other| other != flag);
                    off.retain(|other| other != flag);
                    if negated { &mut off } else { &mut on }.push(flag);
                }
                Some('-') if !negated => negated = true,
                Some(end @ (':' | ')')) if !negated || !off.is_empty() => {
                    self.classes.folds_case |= on.contains('i');
                    // `u` is on already; it keeps the list from being empty.
                    let minus = if negated { "-" } else { "" };
                    self.out.push_str(&format!("(?u{on}{minus}{off}{end}"));
                    return Ok(end == ':');
                }
                _ => {
                    return Err(Invalid(
                        "`(?` takes the flags i, m, s and U; there is no look-ahead",
                    ));
                }
            }
        }
    }

    fn escape(&mut self) -> Result<(), PatternError> {
        for (letter, anchor) in [("A", r"\A"), ("z", r"\z"), ("b", r"(?-u:\b)"), ("B", r"(?-u:\B)")]
        {
            if self.eat(letter) {
                self.out.push_str(anchor);
                return Ok(());
            }
        }
        if self.eat("Q") {
            let text = self.until(r"\E");
            let text =
                text.unwrap_or_else(|| std::mem::replace(&mut self.rest, "".chars()).as_str());
            self.out.push_str(&regex_syntax::escape(text));
        } else if !self.escaped_class()? {
            let character = self.escaped_character()?;
            self.literal(character);
        }
        Ok(())
    }

    /// Translates `\d`, `\pL` and their kin, if one follows the backslash.
    fn escaped_class(&mut self) -> Result<bool, PatternError> {
        let mut ahead = self.rest.clone();
        let class = match ahead.next() {
            Some('d') => "[0-9]",
            Some('D') => "[^0-9]",
            Some('s') => r"[\t\n\f\r ]",
            Some('S') => r"[^\t\n\f\r ]",
            Some('w') => "[0-9A-Za-z_]",
            Some('W') => "[^0-9A-Za-z_]",
            Some(letter @ ('p' | 'P')) => {
                self.rest = ahead;
                return self.unicode_class(letter == 'P').map(|()| true);
            }
            _ => return Ok(false),
        };
        self.rest = ahead;
        self.classes.add(4);
        self.out.push_str(class);
        Ok(true)
    }

    fn unicode_class(&mut self, negated: bool) -> Result<(), PatternError> {
        const UNKNOWN: PatternError = Invalid("`\\p` names no Unicode category or script");
        let name = match self.rest.next().ok_or(UNKNOWN)? {
            '{' => self.until("}").ok_or(UNKNOWN)?.to_owned(),
            letter => letter.to_string(),
        };
        let (name, negated) =
            name.strip_prefix('^').map_or((&*name, negated), |name| (name, !negated));
        let letter = if negated { 'P' } else { 'p' };
        let class = ["gc", "sc"]
            .into_iter()
            .map(|property| format!("\\{letter}{{{property}={name}}}"))
            .find(|class| regex_syntax::parse(class).is_ok());
        self.out.push_str(&class.ok_or(UNKNOWN)?);
        self.classes.add(UNICODE_CLASS_RANGES);
        self.classes.fold_everything();
        Ok(())
    }

    fn escaped_character(&mut self) -> Result<char, PatternError> {
        const UNKNOWN: PatternError =
            Invalid("a backslash starts no known escape; there are no back-references");
        let text = self.rest.as_str();
        let octal = text.bytes().take(3).take_while(|b| matches!(b, b'0'..=b'7')).count();
        let (digits, radix) = if octal > 1 || text.starts_with('0') {
            self.rest = text[octal..].chars();
            (&text[..octal], 8)
        } else if self.eat("x{") {
            (self.until("}").ok_or(UNKNOWN)?, 16)
        } else if self.eat("x") {
            let (digits, rest) = text[1..].split_at_checked(2).ok_or(UNKNOWN)?;
            self.rest = rest.chars();
            (digits, 16)
        } else {
            return match self.rest.next().ok_or(UNKNOWN)? {
                'a' => Ok('\x07'),
                'f' => Ok('\x0c'),
                'n' => Ok('\n'),
                'r' => Ok('\r'),
                't' => Ok('\t'),
                'v' => Ok('\x0b'),
                other if other.is_ascii() && !other.is_ascii_alphanumeric() => Ok(other),
                _ => Err(UNKNOWN),
            };
        };
        match u32::from_str_radix(digits, radix) {
            // A surrogate occurs in no text, and Go reads it as the replacement character.
            Ok(code @ ..=0x10_FFFF) if !digits.starts_with('+') => {
                Ok(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
            }
            _ => Err(UNKNOWN),
        }
    }

    fn class(&mut self) -> Result<(), PatternError> {
        let opening = if self.eat("^") { "[^" } else { "[" };
        self.out.push_str(opening);
        let mut is_wide = false;
        // The first member may be a `]`.
        loop {
            let starts = |start: &&str| self.rest.as_str().starts_with(start);
            is_wide |= [r"\D", r"\S", r"\W", r"\p", r"\P", "[:^"].iter().any(starts);
            self.class_member()?;
            if self.eat("]") {
                if is_wide {
                    self.classes.fold_everything();
                }
                self.out.push(']');
                return Ok(());
            }
        }
    }

    fn class_member(&mut self) -> Result<(), PatternError> {
        let start = self.rest.clone();
        if self.eat("[:")
            && let Some(name) = self.until(":]")
        {
            regex_syntax::ast::ClassAsciiKind::from_name(name.strip_prefix('^').unwrap_or(name))
                .ok_or(Invalid("`[:` names no ASCII class"))?;
            self.classes.add(4);
            self.out.push_str(&format!("[:{name}:]"));
            return Ok(());
        }
        self.rest = start.clone();
        if self.eat("\\") && self.escaped_class()? {
            return Ok(());
        }
        self.rest = start;
        let low = self.class_character()?;
        let is_range = !self.rest.as_str().starts_with("-]") && self.eat("-");
        let high = if is_range { self.class_character()? } else { low };
        if high < low {
            return Err(Invalid("a range of characters runs backwards"));
        }
        self.classes.add(1);
        self.classes.fold(high as usize - low as usize + 1);
        self.out.push_str(&format!(r"\x{{{:x}}}-\x{{{:x}}}", u32::from(low), u32::from(high)));
        Ok(())
    }

    fn class_character(&mut self) -> Result<char, PatternError> {
        match self.rest.next() {
            Some('\\') => self.escaped_character(),
            Some(character) => Ok(character),
            None => Err(Invalid("a `[` is never closed")),
        }
    }
}

/// Reads `N}`, `N,}` or `N,M}`, and gives the lowest and highest count written and the text that follows.
fn bounds(text: &str) -> Option<(u32, u32, &str)> {
    fn count(text: &str) -> Option<(u32, &str)> {
        let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let is_count = digits == "0" || digits.starts_with(|first| first != '0');
        is_count.then(|| (digits.parse().unwrap_or(u32::MAX), rest))
    }
    let (min, rest) = count(text)?;
    let (max, rest) = match rest.strip_prefix(',') {
        Some(rest) => count(rest).unwrap_or((min, rest)),
        None => (min, rest),
    };
    Some((min, max, rest.strip_prefix('}')?))
}
