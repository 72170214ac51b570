//! What a fix must know to move an expression without changing its meaning.

use hcl::File;
use terraform::Module;

use crate::prelude::*;

/// The role of an expression in the one around it, as far as that decides on parentheses.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// A step such as `.name` or `[0]` follows.
    Base,
    Operand,
    ObjectKey,
    Free,
}

pub(crate) fn role(expr: Expr) -> Role {
    match expr.parent().map(Expr::kind) {
        Some(
            ExprKind::GetAttr { base, .. }
            | ExprKind::Index { base, .. }
            | ExprKind::Splat { source: base, .. },
        ) if base == expr => Role::Base,
        Some(ExprKind::Binary { .. } | ExprKind::Unary { .. }) => Role::Operand,
        Some(ExprKind::Conditional { condition, .. }) if condition == expr => Role::Operand,
        Some(ExprKind::Object(items)) if items.has_key(expr) => Role::ObjectKey,
        _ => Role::Free,
    }
}

/// Whether `moved`, taken out of the brackets that hold it, needs parentheses in this role.
pub(crate) fn needs_parens(moved: Expr, role: Role) -> bool {
    let by_precedence = match moved.kind() {
        ExprKind::Parens(_) => return false,
        ExprKind::Binary { .. } | ExprKind::Conditional { .. } => role != Role::Free,
        ExprKind::Unary { .. } | ExprKind::Splat { .. } | ExprKind::Number(_) => {
            matches!(role, Role::Base | Role::ObjectKey)
        }
        _ => role == Role::ObjectKey,
    };
    let text = moved.source();
    let needs_brackets =
        text.contains('\n') && !File::parse("", format!("x = {text}\n")).errors().is_empty();
    // At the start of a tuple or object it would open a loop.
    let starts_with_for =
        moved.descendants().next().is_some_and(|first| first.as_variable() == Some("for"));
    by_precedence || needs_brackets || starts_with_for
}

/// Whether `expr` names a whole resource or data source that has no instances. Terraform takes an
/// index directly after that for an instance key, and refuses it.
pub(crate) fn is_single_resource(module: &Module, expr: Expr) -> bool {
    let address = Address::named_by(expr).filter(|it| matches!(it, Address::Resource(..)));
    let block = address.and_then(|address| address.find_block(module));
    block.is_some_and(|block| !block.has("for_each") && !block.has("count"))
}

/// Whether `moved`, put in the place of `outer`, would run into the text beside it, as in
/// `"${a}"-1` and `"${a.0}".1`.
pub(crate) fn runs_together(moved: Expr, outer: Expr) -> bool {
    let (text, span) = (outer.file().text(), outer.span().range());
    let ends_in_number = matches!(moved.kind(), ExprKind::Index { legacy: Some(_), .. });
    let joins = |c: char| c.is_alphanumeric() || c == '_';
    text[..span.start].ends_with(joins)
        || text[span.end..].starts_with(|c| joins(c) || c == '-' || (c == '.' && ends_in_number))
}

/// Edits that replace the text of `outer` around the expressions in `kept` by `pieces`, one more
/// than those. Nothing if that would drop a comment or the line end that closes a heredoc.
pub(crate) fn around(outer: Expr, kept: &[Expr], pieces: &[&str]) -> Option<Vec<Edit>> {
    let starts = [outer.span().start].into_iter().chain(kept.iter().map(|expr| expr.span().end));
    let ends = kept.iter().map(|expr| expr.span().start).chain([outer.span().end]);
    let gaps = starts.zip(ends).map(|(start, end)| Span { start, end });
    let ends_in_heredoc = |kept: &Expr| {
        let mut last =
            kept.descendants().rev().take_while(|inner| inner.span().end == kept.span().end);
        last.any(|inner| inner.source().starts_with("<<"))
    };
    if kept.iter().any(ends_in_heredoc) {
        return None;
    }
    gaps.zip(pieces).map(|(gap, piece)| replace(outer.file(), gap, *piece)).collect()
}

/// An edit, unless it would drop a comment.
pub(crate) fn replace(file: &File, span: Span, text: impl Into<String>) -> Option<Edit> {
    file.comments_in(span).next().is_none().then(|| Edit::replace(span, text))
}

/// The white space that starts the line of `offset`.
pub(crate) fn indent_at(file: &File, offset: u32) -> &str {
    let line = file.text()[..offset as usize].rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
