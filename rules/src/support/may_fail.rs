//! Whether evaluating an expression may stop a plan, which may be the whole point of it.

use hcl::{Call, Expr, ExprKind};
use terraform::eval::Evaluator;
use terraform::semantic::guard::is_caught;
use terraform::value::Type;

/// The functions that give a result for all values of the right types. Any other may fail.
const TOTAL_FUNCTIONS: &[&str] = &[
    "abs",
    "abspath",
    "alltrue",
    "anytrue",
    "base64encode",
    "base64gzip",
    "base64sha256",
    "base64sha512",
    "basename",
    "can",
    "ceil",
    "chomp",
    "compact",
    "concat",
    "contains",
    "dirname",
    "distinct",
    "endswith",
    "ephemeralasnull",
    "flatten",
    "floor",
    "format",
    "indent",
    "issensitive",
    "join",
    "jsonencode",
    "keys",
    "length",
    "lower",
    "md5",
    "merge",
    "nonsensitive",
    "plantimestamp",
    "reverse",
    "sensitive",
    "setintersection",
    "setproduct",
    "setsubtract",
    "setunion",
    "sha1",
    "sha256",
    "sha512",
    "sort",
    "split",
    "startswith",
    "strcontains",
    "strrev",
    "substr",
    "timestamp",
    "title",
    "tolist",
    "tomap",
    "toset",
    "tostring",
    "transpose",
    "trim",
    "trimprefix",
    "trimspace",
    "trimsuffix",
    "try",
    "upper",
    "urlencode",
    "uuid",
    "values",
    "yamlencode",
];

/// Whether `value` holds an index, a map's key or a call that may fail, and that nothing catches. `any_input`
/// clears those that need no input to be evaluated.
pub(crate) fn may_fail(value: Expr, any_input: &Evaluator) -> bool {
    let succeeds = |expr| any_input.evaluate(expr).is_ok_and(|value| value.is_wholly_known());
    let is_risky = |part: Expr| match part.kind() {
        ExprKind::Index { .. } => true,
        ExprKind::GetAttr { base, .. } => {
            base.as_variable().is_none() && matches!(any_input.value(base).ty(), Type::Map(_))
        }
        ExprKind::Call(call) => !is_total(call),
        _ => false,
    };
    let mut risky = value.descendants().filter(|&part| is_risky(part) && !is_caught(part));
    risky.any(|part| !succeeds(outermost_loop(part)))
}

fn is_total(call: Call) -> bool {
    match call.name.strip_prefix("core::").unwrap_or(call.name) {
        "lookup" => call.arguments.len() == 3,
        // An expanded list may be empty.
        "max" | "min" => !call.expands,
        // Only between slashes is the second argument a pattern.
        "replace" => {
            call.arguments.get(1).and_then(Expr::as_str).is_some_and(|it| !it.starts_with('/'))
        }
        name => TOTAL_FUNCTIONS.contains(&name),
    }
}

/// The least that can be evaluated around `part`, which may read the names of a `for` or a splat.
fn outermost_loop(part: Expr) -> Expr {
    let outward = std::iter::successors(Some(part), |inner| inner.parent());
    let binds = |expr: &Expr| {
        matches!(expr.kind(), ExprKind::For(_) | ExprKind::TemplateFor(_) | ExprKind::Splat { .. })
    };
    outward.filter(binds).last().unwrap_or(part)
}
