//! The syntax of a verb: `%`, flags, a width, `.` and a precision, `[N]`, and a letter.

pub(super) struct Verb<'a> {
    flags: &'a str,
    pub width: usize,
    pub precision: Option<usize>,
    /// The value that `[N]` chooses, from 0.
    pub index: Option<usize>,
    pub letter: char,
}

impl<'a> Verb<'a> {
    /// Reads the verb that starts `text`, which follows a `%`, and gives the rest too.
    pub(super) fn parse(text: &'a str) -> Option<(Self, &'a str)> {
        let rest = text.trim_start_matches(['0', '#', '-', '+', ' ']);
        let flags = &text[..text.len() - rest.len()];
        let (width, rest) = number(rest);
        let (precision, rest) = match rest.strip_prefix('.').map(number) {
            Some((precision, rest)) => (Some(precision), rest),
            None => (None, rest),
        };
        let (index, rest) =
            match rest.strip_prefix('[').filter(|rest| !rest.starts_with('0')).map(number) {
                Some((position, rest)) => (Some(position.checked_sub(1)?), rest.strip_prefix(']')?),
                None => (None, rest),
            };
        let letter = rest.chars().next().filter(char::is_ascii_alphabetic)?;
        Some((Self { flags, width, precision, index, letter }, &rest[1..]))
    }

    pub(super) fn has_flag(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }
}

/// The leading digits as a number, which is 0 if there are none, and the rest.
fn number(text: &str) -> (usize, &str) {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    (if digits.is_empty() { 0 } else { digits.parse().unwrap_or(usize::MAX) }, rest)
}
