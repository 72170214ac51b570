//! A draft as a unified diff, which `git apply` and `patch -p1` read.

use std::time::Duration;

use hcl::{Block, Body, Edit, Expr, ExprKind, Patch};
use similar::TextDiff;

use super::draft::Draft;
use crate::output::printable;
use crate::report::is_sensitive;

/// After this long the diff is still right, but may not be the shortest.
const PATIENCE: Duration = Duration::from_secs(1);

/// `name` is the file's, not that of a link to it.
pub fn unified(draft: &Draft, name: &str) -> String {
    let [old, new] = [&draft.original, &draft.text].map(|text| without_secrets(&draft.name, text));
    // Only `\n` ends a line for the programs that apply a diff.
    let [old, new] = [&old, &new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let mut config = TextDiff::configure();
    let diff = config
        .timeout(PATIENCE)
        .newline_terminated(true)
        .diff_slices(&old, &new);
    // A tab ends a name that has spaces.
    let name = printable(name) + if name.contains(' ') { "\t" } else { "" };
    diff.unified_diff()
        .header(&format!("a/{name}"), &format!("b/{name}"))
        .to_string()
}

fn without_secrets(name: &str, text: &str) -> String {
    let file = terraform::parse_file(name, text.to_owned());
    let credentials = rules::secrets::literals(&file).into_iter();
    let mut secrets = credentials.map(|secret| secret.value).collect();
    for top in file.body().blocks() {
        add_secrets(top, top.body(), &mut secrets);
    }
    let literals = secrets
        .into_iter()
        .flat_map(Expr::descendants)
        .filter(is_literal);
    // The lines stay, so that later hunks keep their numbers.
    let hide = |literal: Expr| {
        Edit::replace(
            literal.span(),
            format!(
                "(sensitive){}",
                "\n".repeat(literal.source().matches('\n').count())
            ),
        )
    };
    Patch::from_iter(literals.map(hide)).apply(text)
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
    let attributes = body
        .attributes()
        .filter(|attribute| is_secret(attribute.name()));
    secrets.extend(attributes.map(|attribute| attribute.value()));
    for nested in body.blocks() {
        add_secrets(top, nested.body(), secrets);
    }
}
