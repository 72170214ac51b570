//! A draft as a unified diff, which `git apply` and `patch -p1` read.

use std::time::Duration;

use hcl::{Body, Edit, Expr, ExprKind, Patch};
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
    let mut secrets = Vec::new();
    add_secrets(file.body(), &mut secrets);
    let is_literal = |expr: &Expr| match expr.kind() {
        ExprKind::String(text) => !text.is_empty(),
        kind => matches!(kind, ExprKind::Number(_)),
    };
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

/// The values that the report's excerpts leave out too.
fn add_secrets<'a>(body: Body<'a>, secrets: &mut Vec<Expr<'a>>) {
    secrets.extend(body.attribute("secret_key").map(|key| key.value()));
    for block in body.blocks() {
        if block.kind() == "variable" && is_sensitive(block) {
            secrets.extend(
                block
                    .body()
                    .attribute("default")
                    .map(|default| default.value()),
            );
        }
        add_secrets(block.body(), secrets);
    }
}
