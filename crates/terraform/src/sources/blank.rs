//! A file without its values.

use std::cmp::Reverse;
use std::path::Path;

use hcl::{Expr, ExprKind, File, Span};

use crate::module::{is_module_file, parse_file};

/// The roots of the references through which values pass from file to file.
const CARRIERS: [&str; 6] = ["var", "local", "each", "count", "path", "module"];

/// What the file at `path` declares and how that is wired, without any string, number or
/// comment's text.
/// Nothing is left of a file that is not code, or does not parse.
pub fn blank(path: &Path, bytes: Vec<u8>) -> Vec<u8> {
    let is_code = path.file_name().is_some_and(is_module_file)
        || path.extension().is_some_and(|extension| extension == "hcl");
    if !is_code {
        return Vec::new();
    }
    let file = parse_file(&files::path_text(path), bytes);
    if !file.errors().is_empty() {
        return Vec::new();
    }
    let types = type_spans(&file);
    let values = file.expressions().filter_map(|expr| {
        let before = types.partition_point(|span| span.start <= expr.span().start);
        let is_in_type = types[..before].last().is_some_and(|span| expr.span().end <= span.end);
        Some((expr.span(), stand_in(expr, is_in_type)?))
    });
    let comments = file.comments().map(|comment| (comment.span, empty_comment(comment.text)));
    let json_comment = file.json_comment().map(|comment| (comment.span, "\"\""));
    let mut replacements: Vec<_> = values.chain(comments).chain(json_comment).collect();
    replacements.sort_by_key(|(span, _)| (span.start, Reverse(span.end)));

    let (mut text, mut copied) = (String::new(), 0);
    for (span, stand_in) in replacements {
        if span.range().start >= copied {
            text.extend([&file.text()[copied..span.range().start], stand_in]);
            copied = span.range().end;
        }
    }
    text.push_str(&file.text()[copied..]);
    text.into()
}

/// It keeps its marker, which a rule may report.
fn empty_comment(text: &str) -> &'static str {
    match (text.as_bytes(), text.ends_with('\n')) {
        ([b'/', b'*', ..], _) => "/**/",
        ([b'/', ..], true) => "//\n",
        ([b'/', ..], false) => "//",
        (_, true) => "#\n",
        (_, false) => "#",
    }
}

/// Where the variables' types are, in order.
fn type_spans(file: &File) -> Vec<Span> {
    let variables = file.body().blocks_named("variable");
    variables.filter_map(|block| Some(block.body().attribute("type")?.value().span())).collect()
}

fn stand_in(expr: Expr, is_in_type: bool) -> Option<&'static str> {
    if expr.file().is_json() {
        return expr.parent().is_none().then_some("null");
    }
    match expr.kind() {
        // With 0, a `count` would have no instance to check.
        ExprKind::Number(_) => Some("1"),
        _ if is_in_type && !expr.source().starts_with(['"', '<']) => None,
        ExprKind::String(_) | ExprKind::Template(_) => Some("\"\""),
        // A line such as `TOKEN=abc.def` parses as a reference.
        ExprKind::Variable(_) | ExprKind::GetAttr { .. } if !has_carrier_root(expr) => Some("null"),
        _ => None,
    }
}

fn has_carrier_root(mut expr: Expr) -> bool {
    while let ExprKind::GetAttr { base, .. } | ExprKind::Index { base, .. } = expr.kind() {
        expr = base;
    }
    expr.as_variable().is_some_and(|root| CARRIERS.contains(&root))
}

#[test]
fn only_declarations_and_their_wiring_are_left() {
    let blanked = |name: &str, text: &str| String::from_utf8(blank(name.as_ref(), text.into()));
    for (name, text, left) in [
        ("a.tf", "a = [\"s\", 47, \"s${var.b}\"] # s\n", "a = [\"\", 1, \"\"] #\n"),
        ("a.tf", "a = f(s.s, s, var.b.c)\n", "a = f(null, null, var.b.c)\n"),
        ("a.tf", "a = <<E\ns\nE\nb = 1\n", "a = \"\"\nb = 1\n"),
        (
            "a.tf",
            "variable \"v\" { type = object({ a = optional(string, \"s\") }) }",
            "variable \"v\" { type = object({ a = optional(string, \"\") }) }",
        ),
        ("a.tf.json", r#"{"locals": {"a": {"s": "s"}}}"#, r#"{"locals": {"a": null}}"#),
        ("a.tf", "s\n", ""),
        ("a.tfvars", "a = true\n", ""),
    ] {
        assert_eq!(blanked(name, text).unwrap(), left);
    }
}
