//! Finds the names and functions in an expression that mean nothing in a rule file.

use hcl::{Call, Expr, ExprKind};
use rustc_hash::FxHashSet;
use terraform::functions::{self, Function};
use terraform::semantic::attribute_name;
use terraform::{Reference, references};

use super::FileFault;
use super::locals::Locals;
use crate::house::pattern::Patterns;
use crate::house::values::{BLOCK_FIELDS, FUNCTIONS};
use crate::support::advice::nearest_or;

/// Each suggestion compares a name with all of these, and a file may have any number of faults.
const MOST_SUGGESTED_FROM: usize = 200;

pub(super) fn check(expr: Expr, locals: &Locals) -> Result<(), FileFault> {
    // Backwards, `convert` comes before its type, whose words are no names.
    let mut last_type = None;
    let mut types = FxHashSet::default();
    for part in expr.descendants().rev() {
        if last_type.is_some_and(|ty: Expr| ty.span().contains(part.span())) {
            types.insert(part.index());
        } else if let ExprKind::Call(call) = part.kind() {
            check_call(part, call)?;
            last_type = call.arguments.get(1).filter(|_| call.name == "convert");
        }
    }
    let mut names =
        references(expr.descendants()).filter(|it| !types.contains(&it.root_expr().index()));
    names.try_for_each(|reference| check_reference(reference, locals))
}

fn check_reference(reference: Reference, locals: &Locals) -> Result<(), FileFault> {
    let span = reference.expr().span();
    match reference.root {
        "self" => Ok(()),
        "block" => check_field(reference.root_expr()),
        "local" => match reference.root_expr().next_step().and_then(attribute_name) {
            Some(name) if locals.contains_key(name) => Ok(()),
            // Its block may be the one that did not parse.
            Some(_) if !reference.expr().file().errors().is_empty() => {
                Err(FileFault::new(span, ""))
            }
            Some(name) => {
                let mut known: Vec<_> = locals.keys().take(MOST_SUGGESTED_FROM).collect();
                known.sort_unstable();
                let known = known.into_iter().map(|name| &**name);
                let advice = nearest_or(name, known, "each rule file has its own `locals`");
                Err(FileFault::new(span, format!("there is no `local.{name}`; {advice}")))
            }
            None => Err(FileFault::new(span, "write `local.NAME`")),
        },
        other => {
            let all = "a rule reads `self`, `block` and `local`, and text needs quotes";
            let advice = nearest_or(other, ["self", "block", "local"], all);
            Err(FileFault::new(span, format!("`{other}` has no value in a rule file; {advice}")))
        }
    }
}

/// `block` is that name, or a call of `block_of`.
fn check_field(block: Expr) -> Result<(), FileFault> {
    match block.next_step().and_then(|step| Some((step, attribute_name(step)?))) {
        Some((step, name)) if !BLOCK_FIELDS.contains(&name) => {
            Err(FileFault::unknown(step.span(), "field", name, &BLOCK_FIELDS))
        }
        _ => Ok(()),
    }
}

fn check_call(expr: Expr, Call { name, arguments, expands }: Call) -> Result<(), FileFault> {
    let fault = |message: String| FileFault::new(expr.span(), message);
    if let Some(function) = functions::find(name) {
        if function.name().starts_with("file") || function.name() == "templatefile" {
            return Err(fault(format!("a rule cannot read files, so it cannot call `{name}`")));
        }
        let arity = if expands { Ok(()) } else { function.check_arity(arguments.len()) };
        return arity.map_err(|error| fault(error.message));
    }
    let Some((_, count, example)) = FUNCTIONS.iter().find(|(own, ..)| *own == name) else {
        let known = FUNCTIONS.iter().map(|it| it.0).chain(functions::all().map(Function::name));
        let advice = nearest_or(name, known, "a rule file cannot define its own");
        return Err(fault(format!("there is no function `{name}`; {advice}")));
    };
    if arguments.len() != *count || expands {
        return Err(fault(format!("`{name}` is called as in `{name}({example})`")));
    }
    match (name, arguments.get(0).and_then(Expr::as_str)) {
        ("instances" | "referrers", Some(pattern)) => {
            Patterns::parse(pattern).map(drop).map_err(fault)
        }
        ("block_of", _) => check_field(expr),
        _ => Ok(()),
    }
}
