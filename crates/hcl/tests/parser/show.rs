//! Trees as text with all grouping explicit.

use hcl::{Body, Expr, ExprKind, For};

pub(crate) fn body(body: Body) -> String {
    let attributes = body
        .attributes()
        .map(|attribute| format!("{}={}", attribute.name(), expr(attribute.value())));
    let blocks = body.blocks().map(|block| {
        let labels: Vec<_> = block.labels().map(|label| label.text).collect();
        format!("{}{labels:?}{}", block.kind(), self::body(block.body()))
    });
    list("{", attributes.chain(blocks), "}")
}

pub(crate) fn list(open: &str, items: impl IntoIterator<Item = String>, close: &str) -> String {
    format!("{open}{}{close}", items.into_iter().collect::<Vec<_>>().join(" "))
}

pub(crate) fn expr(root: Expr) -> String {
    match root.kind() {
        ExprKind::Invalid => "invalid".into(),
        ExprKind::Null => "null".into(),
        ExprKind::Bool(value) => value.to_string(),
        ExprKind::Number(text) | ExprKind::Variable(text) => text.into(),
        ExprKind::String(text) => format!("{text:?}"),
        ExprKind::Template(parts) => list("text(", parts.iter().map(expr), ")"),
        ExprKind::Wrapped(inner) => format!("wrap({})", expr(inner)),
        ExprKind::TemplateIf { condition, then, otherwise } => {
            list("if(", [condition, then, otherwise].map(expr), ")")
        }
        ExprKind::TemplateFor(looped) | ExprKind::For(looped) => for_loop(looped),
        ExprKind::GetAttr { base, name } => format!("{}.{name}", expr(base)),
        ExprKind::Index { base, key, .. } => format!("{}[{}]", expr(base), expr(key)),
        ExprKind::Splat { source, each, .. } => list("splat(", [source, each].map(expr), ")"),
        ExprKind::SplatItem => "*".into(),
        ExprKind::Call(call) => list(
            &format!("{}(", call.name),
            call.arguments.iter().map(expr),
            if call.expands { "...)" } else { ")" },
        ),
        ExprKind::Tuple(items) => list("[", items.iter().map(expr), "]"),
        ExprKind::Object(items) => list(
            "{",
            items.iter().map(|item| format!("{}={}", expr(item.key), expr(item.value))),
            "}",
        ),
        ExprKind::Conditional { condition, then, otherwise } => {
            list("?(", [condition, then, otherwise].map(expr), ")")
        }
        ExprKind::Binary { op, lhs, rhs } => format!("({} {op} {})", expr(lhs), expr(rhs)),
        ExprKind::Unary { op, operand } => format!("({op}{})", expr(operand)),
        ExprKind::Parens(inner) => format!("parens({})", expr(inner)),
    }
}

fn for_loop(looped: For) -> String {
    let names = looped.key_name().into_iter().chain([looped.value_name()]).map(String::from);
    let parts = [Some(looped.collection()), looped.key(), Some(looped.value()), looped.condition()];
    let parts = parts.map(|part| part.map_or("_".into(), expr));
    list("for(", names.chain(parts), if looped.groups() { "...)" } else { ")" })
}
