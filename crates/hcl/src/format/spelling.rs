//! The old spellings that formatting replaces: bare labels, quoted types and `"${value}"`.

use super::token::{Kind, Token, tokens};
use crate::{Body, Edit, Expr, ExprKind, File, Span};

pub(super) fn edits(file: &File) -> Vec<Edit> {
    let mut edits = Vec::new();
    add_edits(file.body(), None, &mut edits);
    edits
}

/// `kind` is the type of the block whose body this is; `None` for the file's.
fn add_edits(body: Body, kind: Option<&str>, edits: &mut Vec<Edit>) {
    let text = body.file().text();
    for attribute in body.attributes() {
        match (kind, attribute.name()) {
            (Some("variable"), "type") => edits.extend(modern_type(attribute.value())),
            _ => edits.extend(unwrapped(attribute.value()).into_iter().flatten()),
        }
    }
    for block in body.blocks() {
        let bare = block.labels().filter(|label| !text[label.span].starts_with('"'));
        edits.extend(bare.map(|label| Edit::replace(label.span, format!("\"{}\"", label.text))));
        // Only a top-level `variable` declares one.
        let nested = if kind.is_none() { block.kind() } else { "" };
        add_edits(block.body(), Some(nested), edits);
    }
}

fn modern_type(written: Expr) -> Option<Edit> {
    let modern = match written.source() {
        "\"string\"" => "string",
        "\"list\"" => "list(string)",
        "\"map\"" => "map(string)",
        "list" => "list(any)",
        "map" => "map(any)",
        "set" => "set(any)",
        _ => return None,
    };
    Some(Edit::replace(written.span(), modern))
}

/// Drops the `"${` and `}"` of an argument's whole value.
fn unwrapped(value: Expr) -> Option<[Edit; 2]> {
    let source = value.source();
    if !matches!(value.kind(), ExprKind::Wrapped(_)) || !source.starts_with("\"${") {
        return None;
    }
    let tokens = tokens(source);
    let inside = &tokens[2..tokens.len() - 2];
    let is_content = |token: &Token| token.kind != Kind::Newline;
    let inside =
        &inside[inside.iter().position(is_content)?..=inside.iter().rposition(is_content)?];
    let (first, last) = (inside.first()?, inside.last()?);
    if has_sequence_outside_quotes(inside) {
        return None;
    }

    let has_parens = first.kind == Kind::OpenParen && last.kind == Kind::CloseParen;
    let (open, close) =
        if has_parens || inside.iter().all(is_content) { ("", "") } else { ("(", ")") };
    let (kept, whole) = (first.span.to(last.span), value.span());
    if source.contains('\n') {
        let rest_of_line = value.file().text()[whole.end as usize..].lines().next();
        let in_place = match rest_of_line.unwrap_or_default().trim() {
            "}" => format!("b {{ a = {open}{}{close} }}\n", &source[kept]),
            rest => format!("a = {open}{}{close} {rest}\n", &source[kept]),
        };
        if !File::parse("", in_place).errors().is_empty() {
            return None;
        }
    }
    Some([
        Edit::replace(Span { end: whole.start + kept.start, ..whole }, open),
        Edit::replace(Span { start: whole.start + kept.end, ..whole }, close),
    ])
}

/// True of a heredoc with an interpolation, around which `terraform fmt` keeps the quotes.
fn has_sequence_outside_quotes(tokens: &[Token]) -> bool {
    let mut quotes = 0;
    tokens.iter().any(|token| {
        quotes +=
            i32::from(token.kind == Kind::OpenQuote) - i32::from(token.kind == Kind::CloseQuote);
        quotes == 0 && token.kind == Kind::OpenSequence
    })
}
