//! Whether a space separates two tokens on one line.

#![allow(clippy::enum_glob_use, reason = "the tables name most kinds of token")]

use super::token::{Kind, Token};
use crate::native::number_length;

/// `earlier` is the token before `left` on that line.
pub(super) fn has_space(text: &str, earlier: Option<Kind>, left: Token, right: Token) -> bool {
    use Kind::*;
    match (left.kind, right.kind) {
        (_, Newline) => false,
        // `a.0.1` would hold the number `0.1`.
        (Number, Dot) => {
            let step = text[right.span.end as usize..].trim_start_matches([' ', '\t']);
            number_length(step.as_bytes()) > 0
        }
        (Name, OpenParen | Namespace) | (Namespace, Name) => false,
        (Dot, _) | (_, Dot | Comma | Ellipsis) => false,
        (Comma, _) => true,
        (OpenQuote | OpenHeredoc | Text, _) | (_, CloseQuote | CloseHeredoc | Text) => false,
        (Name, _) if earlier == Some(Name) && &text[left.span] == "in" => true,
        (Name | Number, OpenBracket) => false,
        (closer, OpenBracket) if closer.nesting() < 0 => false,
        (Not, _) => false,
        (Minus, _) => !earlier.is_none_or(precedes_sign),
        (OpenBrace, CloseBrace) | (CloseSequence, OpenSequence) => false,
        (OpenBrace, _) | (_, CloseBrace) => true,
        (OpenSequence, OpenBrace) | (CloseBrace, CloseSequence) => true,
        (left, right) => left.nesting() <= 0 && right.nesting() >= 0,
    }
}

/// Whether a `-` after this counts as a sign. After `=>`, `if` and `${` it does not.
fn precedes_sign(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, OpenParen | OpenBrace | OpenBracket | Assign | Comma | Operator | Minus | Not)
}
