//! Any input gives a well-formed tree, and hostile shapes cost no more than their size.

use hcl::{File, MAX_DEPTH, Shape};
use proptest::prelude::*;

fn parse_every_way(text: &str) -> [File; 4] {
    let schema = |_: &[&str], name: &str| {
        if name == "b" { Shape::Block { labels: 1 } } else { Shape::ArgumentOrBlock }
    };
    [
        File::parse("", text),
        File::parse_expression("", text),
        File::parse_template("", text),
        File::parse_json("", text, schema),
    ]
}

fn assert_well_formed(file: &File) {
    let spans = file
        .errors()
        .iter()
        .map(|error| error.span)
        .chain(file.comments().map(|comment| comment.span));
    for span in spans.chain(file.expressions().map(hcl::Expr::span)) {
        assert!(file.text().get(span.range()).is_some(), "{span:?}");
        assert!(file.position(span.start) <= file.position(span.end));
    }
    for expr in file.expressions() {
        assert!(expr.parent().is_none_or(|parent| parent.span().contains(expr.span())));
    }
    crate::show::body(file.body());
}

const PIECES: &[&str] = &[
    "a",
    "é",
    " ",
    "\n",
    "\r",
    "\r\n",
    "=",
    "a = ",
    "b {\n",
    "{",
    "}",
    "[",
    "]",
    "(",
    ")",
    ",",
    ":",
    "?",
    ".",
    "*",
    "...",
    "-",
    "0",
    "1e",
    "\"",
    "\\",
    "\\u",
    "$",
    "${",
    "%{",
    "~}",
    "${~",
    "if a",
    "else",
    "endif",
    "for a in a",
    "endfor",
    "<<E\n",
    "<<-E\n",
    "\nE\n",
    "#",
    "/*",
    "*/",
    "::",
    "=>",
    "\u{feff}",
    "{\"a\":",
    "{\"b\":",
    "\"${a}\"",
    "\"}",
];

proptest! {
    #![proptest_config(crate::seeded(5000))]

    #[test]
    fn any_soup_of_tokens(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..16)) {
        let text = pieces.concat();
        for text in [format!("a = {text}"), format!("{{\"a\": \"{text}\"}}"), text] {
            parse_every_way(&text).iter().for_each(assert_well_formed);
        }
    }
}

#[test]
fn deep_nesting_is_refused() {
    for opener in
        ["[", "(", "{a=", "f(", "-", "\"${", "a[", "a?", "[for a in ", "<<E\n${", "\"%{if a}${"]
    {
        let file = File::parse("", format!("a = {}", opener.repeat(100 * MAX_DEPTH)));
        assert_eq!(file.errors()[0].summary, "Nested too deeply", "{opener}");
    }
    assert_eq!(
        File::parse("", "a {\n".repeat(MAX_DEPTH + 1)).errors()[0].summary,
        "Nested too deeply"
    );
    let json = File::parse_json("", "[".repeat(100 * MAX_DEPTH), |_, _| Shape::Argument);
    assert!(json.errors()[0].detail.contains("levels deep"));
}

/// Quadratic work on any of these would not end in the life of a test run.
#[test]
fn long_inputs_are_read() {
    const COUNT: usize = 100_000;
    for (open, item, close) in [
        ("{", "k = 1\n", "}"),
        ("1", "+1", ""),
        ("a", ".b", ""),
        ("\"", "${a}$ ", "x\""),
        ("<<-E\n", " ${a}\n", "E"),
    ] {
        let file = File::parse("", format!("a = {open}{}{close}", item.repeat(COUNT)));
        assert_eq!(file.errors(), []);
        assert!(file.expressions().count() > COUNT);
    }
    assert_eq!(File::parse("", "a {(\n".repeat(COUNT)).errors().len(), COUNT);
}
