//! A draft as a unified diff, which `git apply` and `patch -p1` read.

use hcl::{Block, Body, Edit, Expr, ExprKind, File, Patch};
use rustc_hash::FxHashSet;

use super::draft::Draft;
use crate::output::unified_diff;
use crate::report::is_sensitive;

/// `name` is the file's, not that of a link to it.
pub fn unified(draft: &Draft, name: &str) -> String {
    let [old, new] =
        [&draft.original, &draft.text].map(|text| terraform::parse_file(&draft.name, text.clone()));
    let write_only = write_only_arguments(&new);
    let [old, new] = [&old, &new].map(|file| without_secrets(file, &write_only));
    unified_diff(name, &old, &new)
}

/// Resource types, each with an argument whose twin in `_wo` shows that it holds a secret.
type WriteOnly<'a> = FxHashSet<(Option<&'a str>, &'a str)>;

fn write_only_arguments(file: &File) -> WriteOnly<'_> {
    let twins = file.body().blocks().flat_map(|top| {
        let names =
            top.body().attributes().filter_map(|argument| argument.name().strip_suffix("_wo"));
        names.map(move |name| (top.label(0), name))
    });
    twins.collect()
}

fn without_secrets(file: &File, write_only: &WriteOnly) -> String {
    let credentials = rules::secrets::literals(file).into_iter();
    let mut secrets = credentials.map(|secret| secret.value).collect();
    for top in file.body().blocks() {
        add_secrets(top, top.body(), &mut secrets);
        let has_twin =
            |name: &str| write_only.contains(&(top.label(0), name.trim_end_matches("_wo")));
        let arguments = top.body().attributes().filter(|argument| has_twin(argument.name()));
        secrets.extend(arguments.map(|argument| argument.value()));
    }
    let literals = secrets.into_iter().flat_map(Expr::descendants).filter(is_literal);
    // The lines stay, so that later hunks keep their numbers.
    let hide = |literal: Expr| {
        Edit::replace(
            literal.span(),
            format!("(sensitive){}", "\n".repeat(literal.source().matches('\n').count())),
        )
    };
    Patch::from_iter(literals.map(hide)).apply(file.text())
}

/// An index, as in `config[0].token`, is part of a name.
fn is_literal(expr: &Expr) -> bool {
    let is_index =
        matches!(expr.parent().map(Expr::kind), Some(ExprKind::Index { key, .. }) if key == *expr);
    match expr.kind() {
        _ if is_index => false,
        ExprKind::String(text) => !text.is_empty(),
        kind => matches!(kind, ExprKind::Number(_)),
    }
}

/// `top` is the top-level block that `body` is, or is in.
fn add_secrets<'a>(top: Block, body: Body<'a>, secrets: &mut Vec<Expr<'a>>) {
    let is_secret = |name| match top.kind() {
        "provider" | "terraform" => query::is_credential(name),
        "variable" => name == "default" && is_sensitive(top),
        _ => name == "secret_key",
    };
    let attributes = body.attributes().filter(|attribute| is_secret(attribute.name()));
    secrets.extend(attributes.map(|attribute| attribute.value()));
    for nested in body.blocks() {
        add_secrets(top, nested.body(), secrets);
    }
}
