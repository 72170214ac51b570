//! JSON syntax.

use hcl::{File, Position, Shape};

use crate::show;

fn parse(text: &str) -> File {
    File::parse_json("", text, |_, name| match name {
        "block" => Shape::Block { labels: 1 },
        "literal" => Shape::Literal,
        "expression" => Shape::Expression,
        "either" => Shape::ArgumentOrBlock,
        _ => Shape::Argument,
    })
}

#[test]
fn the_schema_decides_what_a_property_is() {
    let file = parse(
        r#"[{"//": "${x}", "block": [{"a": [{}, {"b": "${c}"}]}]},
            {"literal": "${", "broken": "${", "expression": ["list(d.e)"], "block": {"f": {"g": {"${h}i": -1E2}}}}]"#,
    );
    assert_eq!(file.errors(), []);
    assert_eq!(
        show::body(file.body()),
        r#"{literal="${" broken=invalid expression=[list(d.e)] block["a"]{} block["a"]{b=wrap(c)} block["f"]{g={text(h "i")=-1E2}}}"#
    );
}

#[test]
fn an_ambiguous_property_reads_both_ways() {
    let file = parse(r#"{"either": [{"a": "${b}"}, {"block": {"c": {}}}]}"#);
    let bodies: Vec<_> =
        file.body().blocks_named("either").map(|block| show::body(block.body())).collect();
    assert_eq!(bodies, ["{a=wrap(b)}", r#"{block["c"]{}}"#]);
    assert!(file.body().attribute("either").is_some());
    assert_eq!(file.expressions().filter(|expr| expr.as_variable() == Some("b")).count(), 1);
}

#[test]
fn spans_see_through_escapes() {
    let file = parse("\u{feff}{\t\"a\": \"\\ud83d\\ude80\\u0024{f(\\\"x\\\", b)}\"}");
    let value = file.body().attribute("a").unwrap().value();
    assert_eq!(show::expr(value), r#"text("🚀" f("x" b))"#);
    assert_eq!(value.location().start(), Position { line: 1, column: 9 });
    assert_eq!(
        value.descendants().find(|expr| expr.as_variable().is_some()).unwrap().source(),
        "b"
    );
}

#[test]
fn errors_are_located() {
    for (text, column, says) in [
        ("", 1, "a value"),
        (r#"{"a": 1,}"#, 8, "comma"),
        (r"{/* c */}", 2, "no comments"),
        (r#"{"a": 01}"#, 7, "a value"),
        (r#"{"a": "\x"}"#, 8, "escape"),
        (r"{} {}", 4, "nothing after"),
        (r#"{"a": 1, "a": 2}"#, 10, "already set"),
        (r#"{"block": {"a": 1}}"#, 17, "object"),
    ] {
        let file = parse(text);
        let [error] = file.errors() else { panic!("{text}: {:?}", file.errors()) };
        assert_eq!(file.position(error.span.start).column, column, "{text}");
        assert!(error.detail.contains(says), "{text}: {}", error.detail);
    }
}
