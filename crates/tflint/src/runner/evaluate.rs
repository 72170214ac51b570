//! The value of an expression that a plugin sends.

use hcl::{Expr, File, Shape};
use terraform::eval::Evaluator;
use terraform::semantic::Binding;
use terraform::value::{Type, Value};

use crate::wire::messages::{Expression, Range};
use crate::{cty, source};

/// As for every rule, what fails to evaluate is unknown. A value of another type is an error, by
/// which some plugins tell types apart.
pub(super) fn value(
    module: &Evaluator,
    file: Option<&File>,
    expression: &Expression,
    wanted: &Type,
) -> Result<Value, String> {
    let value = match &expression.value {
        Some(bound) => {
            cty::decode(bound, &expression.marks).ok_or("the bound value is garbled".into())
        }
        None => evaluate(module, file, expression),
    };
    value.and_then(|it| it.convert(wanted).map_err(|error| error.message)).map_err(|problem| {
        let Range { filename, start, .. } = &expression.range;
        format!("{filename}:{},{}: {problem}", start.line, start.column)
    })
}

fn evaluate(
    module: &Evaluator,
    file: Option<&File>,
    Expression { source, range, .. }: &Expression,
) -> Result<Value, String> {
    let scope = module.with_any(Binding::Count).with_any(Binding::Iterator("each"));
    let text = String::from_utf8_lossy(source);
    let unparsable = || "this is not an expression".to_owned();
    if range.filename.ends_with(".json") {
        // Here every string is a template, whatever its argument means to Terraform.
        let file = File::parse_json("", format!("{{\"value\":{text}}}"), |_, _| Shape::Argument);
        let argument = file.body().attribute("value").ok_or_else(unparsable)?;
        return Ok(scope.value(argument.value()));
    }
    // Only in the module's own tree are the iterators of `dynamic` blocks merely unknown.
    if let Some(expr) = file.and_then(|file| expression_at(file, range))
        && expr.source() == text
    {
        return Ok(scope.value(expr));
    }
    // A heredoc needs the line end.
    let file = File::parse_expression("", format!("{text}\n"));
    Ok(scope.value(file.expression().map_err(|_| unparsable())?))
}

/// The outermost expression that has exactly this range.
pub(super) fn expression_at<'a>(file: &'a File, range: &Range) -> Option<Expr<'a>> {
    let span = source::span(file, range)?;
    let block = file.body().block_at(span.start).filter(|_| !file.is_json());
    let body = block.map_or(file.body(), hcl::Block::body);
    body.expressions().rfind(|expr| expr.span() == span)
}
