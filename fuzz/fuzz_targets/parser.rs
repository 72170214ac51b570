//! Any text gives a tree whose spans lie in the text and nest.

#![no_main]

use hcl::{File, Shape};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let schema = |_: &[&str], name: &str| match name.len() {
        labels @ 0..=2 => Shape::Block { labels },
        3 => Shape::Expression,
        _ => Shape::ArgumentOrBlock,
    };
    for file in [
        File::parse("", text),
        File::parse_expression("", text),
        File::parse_template("", text),
        File::parse_json("", text, schema),
    ] {
        let errors = file.errors().iter().map(|error| error.span);
        for span in errors.chain(file.expressions().map(hcl::Expr::span)) {
            assert!(text.get(span.range()).is_some());
            assert!(file.position(span.start) <= file.position(span.end));
        }
        for expr in file.expressions() {
            assert!(expr.parent().is_none_or(|parent| parent.span().contains(expr.span())));
        }
    }
});
