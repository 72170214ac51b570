//! The built-in functions, called from expressions.

mod calls;
mod collections;
mod disagreements;
mod encodings;
mod files;
mod limits;
mod numbers;
mod text;

use std::path::Path;

use hcl::{Expr, File};
use rlint_terraform::eval::{Result, Scope, Work};
use rlint_terraform::functions::Folder;
use rlint_terraform::value::{ErrorKind, Value};

/// A scope with functions, in which any name is a template that reads `x`.
struct InFolder(::files::FileSystem);

impl Scope for InFolder {
    fn name(&self, _: &str, _: Expr) -> Result<Value> {
        Ok("${x}".into())
    }

    fn folder(&self) -> Option<Folder<'_>> {
        Some(Folder { files: &self.0, path: Path::new(".") })
    }
}

fn evaluate_in(folder: &Path, text: &str) -> Result<Value> {
    let file = File::parse_expression("test", text);
    let expr = file.expression().unwrap_or_else(|_| panic!("{text} does not parse"));
    Work::default().evaluate(expr, &InFolder(::files::FileSystem::at(folder).unwrap()))
}

fn evaluate(text: &str) -> Result<Value> {
    evaluate_in(Path::new("."), text)
}

/// Checks lines of `expression => expected`. What is expected is `error`, `unknown`, `limit`, or
/// an expression with the same value, type and marks.
#[track_caller]
fn check_in(folder: &Path, table: &str) {
    let mut failures = Vec::new();
    for line in table.trim().lines() {
        let (text, expected) = line.trim().rsplit_once(" => ").expect("a line has `=>`");
        let result = evaluate_in(folder, text);
        let holds = match (expected, &result) {
            ("error", result) => result.as_ref().is_err_and(|error| error.kind != ErrorKind::Limit),
            ("limit", result) => result.as_ref().is_err_and(|error| error.kind == ErrorKind::Limit),
            ("unknown", result) => result.as_ref().is_ok_and(|value| !value.is_known()),
            (expected, result) => result.as_ref() == Ok(&evaluate(expected).unwrap()),
        };
        if !holds {
            failures.push(format!("{line}\n    but it gives {:.500}", format!("{result:?}")));
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[track_caller]
fn check(table: &str) {
    check_in(Path::new("."), table);
}
