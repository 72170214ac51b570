//! Generated files must give the same tree as in hcl-edit, an independent parser.
//!
//! The generator avoids what hcl-edit reads unlike Terraform or into another shape: repeated keys,
//! heredocs, strip markers, splats and negative numbers. `native.rs` covers those.

use hcl_edit::expr::{Expression, ObjectKey, TraversalOperator};
use hcl_edit::structure::Body;
use hcl_edit::template::Element;
use proptest::prelude::*;

use crate::show::{self, list};

fn name() -> impl Strategy<Value = String> {
    "[a-eé_][a-e0-9_-]{0,3}"
}

/// What may stand between two tokens inside brackets.
fn gap() -> impl Strategy<Value = &'static str> + Clone {
    prop::sample::select(&["", " ", "\t", "\n", " /* ] */ ", " # \"\n"][..])
}

fn text() -> impl Strategy<Value = String> {
    r#"([a-z #{}日]|\\n|\\"|\\\\|\\u00e5){1,5}"#
}

fn expression() -> impl Strategy<Value = String> {
    let leaf = prop_oneof![
        name(),
        "[1-9][0-9]{0,3}",
        "true|false|null",
        text().prop_map(|text| format!("\"{text}\""))
    ];
    leaf.prop_recursive(4, 32, 3, |inner| {
        let items = (prop::collection::vec(inner.clone(), 0..3), gap())
            .prop_map(|(items, gap)| items.join(&format!(",{gap}")));
        let operator = prop::sample::select(
            &["||", "&&", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%"][..],
        );
        let grouped = (gap(), inner.clone(), gap())
            .prop_map(|(before, inner, after)| format!("({before}{inner}{after})"));
        let term = prop_oneof![name(), grouped.clone()];
        let chain = (term.clone(), prop::collection::vec((operator, term.clone()), 1..4));
        prop_oneof![
            grouped,
            items.clone().prop_map(|items| format!("[{items}]")),
            (name(), items).prop_map(|(name, items)| format!("{name}({items})")),
            chain.prop_map(|(first, rest)| rest
                .iter()
                .fold(first, |text, (op, term)| format!("{text} {op} {term}"))),
            ("[!-]", term.clone()).prop_map(|(op, term)| format!("{op}{term}")),
            (term.clone(), name(), inner.clone())
                .prop_map(|(base, name, key)| format!("{base}.{name}[{key}]")),
            (term.clone(), term.clone(), inner.clone())
                .prop_map(|(a, b, c)| format!("{a} ? {b} : {c}")),
            (inner.clone(), "[,\n]", inner.clone())
                .prop_map(|(a, separator, b)| format!("{{ a = {a}{separator} \"b\" : {b} }}")),
            (text(), inner.clone()).prop_map(|(text, inner)| format!("\"{text}${{{inner}}}\"")),
            (name(), term.clone(), term.clone(), inner.clone())
                .prop_map(|(v, a, b, c)| format!("[for {v} in {a} : {b} if {c}]")),
            (name(), term.clone(), term, inner)
                .prop_map(|(v, a, b, c)| format!("{{for k, {v} in {a} : {b} => {c} }}")),
        ]
    })
}

fn body() -> impl Strategy<Value = String> {
    let attributes = prop::collection::btree_map(name(), expression(), 0..3);
    let attributes = attributes
        .prop_map(|all| {
            all.iter().map(|(name, value)| format!("{name} = {value}\n")).collect::<String>()
        })
        .boxed();
    attributes.clone().prop_recursive(2, 4, 1, move |inner| {
        (name(), text(), inner, attributes.clone()).prop_map(|(kind, label, inner, rest)| {
            format!("{kind} x \"{label}\" {{\n{inner}}}\n{rest}")
        })
    })
}

fn their_body(body: &Body) -> String {
    let attributes = body
        .attributes()
        .map(|attribute| format!("{}={}", attribute.key.as_str(), theirs(&attribute.value)));
    let blocks = body.blocks().map(|block| {
        let labels: Vec<_> =
            block.labels.iter().map(hcl_edit::structure::BlockLabel::as_str).collect();
        format!("{}{labels:?}{}", block.ident.as_str(), their_body(&block.body))
    });
    list("{", attributes.chain(blocks), "}")
}

fn theirs(expr: &Expression) -> String {
    match expr {
        Expression::Null(_) => "null".into(),
        Expression::Bool(value) => value.value().to_string(),
        Expression::Number(value) => value.value().to_string(),
        Expression::Variable(name) => name.as_str().into(),
        Expression::String(text) => format!("{:?}", text.as_str()),
        Expression::Array(items) => list("[", items.iter().map(theirs), "]"),
        Expression::Parenthesis(group) => format!("parens({})", theirs(group.inner())),
        Expression::UnaryOp(unary) => {
            format!("({}{})", unary.operator.as_str(), theirs(&unary.expr))
        }
        Expression::BinaryOp(binary) => format!(
            "({} {} {})",
            theirs(&binary.lhs_expr),
            binary.operator.as_str(),
            theirs(&binary.rhs_expr)
        ),
        Expression::Conditional(choice) => {
            list("?(", [&choice.cond_expr, &choice.true_expr, &choice.false_expr].map(theirs), ")")
        }
        Expression::FuncCall(call) => {
            list(&format!("{}(", call.name.name.as_str()), call.args.iter().map(theirs), ")")
        }
        Expression::Object(items) => {
            let items = items.iter().map(|(key, value)| match key {
                ObjectKey::Ident(name) => format!("{:?}={}", name.as_str(), theirs(value.expr())),
                ObjectKey::Expression(key) => format!("{}={}", theirs(key), theirs(value.expr())),
            });
            list("{", items, "}")
        }
        Expression::StringTemplate(parts) => {
            let parts = parts.iter().map(|part| match part {
                Element::Literal(text) => format!("{:?}", text.as_str()),
                Element::Interpolation(inner) => theirs(&inner.expr),
                Element::Directive(_) => unreachable!("not generated"),
            });
            list("text(", parts, ")")
        }
        Expression::Traversal(chain) => {
            chain.operators.iter().fold(theirs(&chain.expr), |base, step| match step.value() {
                TraversalOperator::GetAttr(name) => format!("{base}.{}", name.as_str()),
                TraversalOperator::Index(key) => format!("{base}[{}]", theirs(key)),
                _ => unreachable!("not generated"),
            })
        }
        Expression::ForExpr(looped) => {
            let names = looped
                .intro
                .key_var
                .iter()
                .chain([&looped.intro.value_var])
                .map(|name| name.as_str().to_owned());
            let condition = looped.cond.as_ref().map(|condition| &condition.expr);
            let parts = [
                Some(&looped.intro.collection_expr),
                looped.key_expr.as_ref(),
                Some(&looped.value_expr),
                condition,
            ];
            list("for(", names.chain(parts.map(|part| part.map_or("_".into(), theirs))), ")")
        }
        Expression::HeredocTemplate(_) => unreachable!("not generated"),
    }
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn trees_agree_with_hcl_edit(text in body()) {
        let expected = their_body(&text.parse().unwrap());
        for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
            let file = hcl::File::parse("", text);
            prop_assert_eq!(file.errors(), []);
            prop_assert_eq!(&show::body(file.body()), &expected);
        }
    }
}
