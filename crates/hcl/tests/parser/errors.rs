//! Invalid native syntax, and what is left of a file that has some.

use hcl::File;

use crate::show;

#[test]
fn errors_are_located_and_name_the_cause() {
    for (text, line, says) in [
        ("a {\n  b = 1\n", 1, "no matching `}`"),
        ("a = \"b\nc = 1", 1, "on the same line"),
        ("a = <<E\nb\n", 1, "`E` on a line"),
        ("a = <<\"E\"\nE\n", 1, "without quotes"),
        ("a = 1\n/* b", 2, "`*/`"),
        ("a = [\n1\n2]", 3, "`,` or `]`"),
        ("a = 1 +\n2", 1, "the end of the line"),
        ("a = 1\nb = 2\na = 3", 3, "already set"),
        ("a = \"\\d\"", 1, "backslash"),
        ("a = \"\\ud800\"", 1, "escapes"),
        ("a = “b”", 1, "double quotes"),
        ("a\u{a0}= 1", 1, "U+00A0"),
        ("a = 1\rb = 2", 1, "carriage return"),
        ("# a\rb = 2\r", 1, "carriage return"),
        ("a\0 \0=\0", 1, "UTF-16"),
        ("a {\n<<<<<<< HEAD\n}", 2, "merge conflict"),
        ("a = b.0.1", 1, "brackets"),
        ("a = 1.2.3", 1, "quotes"),
        ("a { b {} }", 1, "on one line"),
        ("a \"${b}\" {}", 1, "fixed text"),
        ("a = \"%{if b}\"", 1, "endif"),
        ("a = <<E\n%{for b in c}\n%{endif}\nE", 3, "endfor"),
        ("a = <<E\n${PORT:-80}\nE", 2, "double the `$`"),
    ] {
        let file = File::parse("", text);
        let [error] = file.errors() else { panic!("{text:?}: {:?}", file.errors()) };
        assert_eq!(file.position(error.span.start).line, line, "{text:?}");
        assert!(error.detail.contains(says), "{text:?}: {}", error.detail);
    }
}

#[test]
fn one_mistake_costs_one_block() {
    let file = File::parse(
        "",
        "a {}\nb {\n  c = = 1\n  d {\n  }\n}\ne {\n  f = (1\ng \"h\" {\n  i = 2\n}\n",
    );
    let lines: Vec<_> =
        file.errors().iter().map(|error| file.position(error.span.start).line).collect();
    assert_eq!(lines, [3, 9]);
    assert_eq!(show::body(file.body()), r#"{a[]{} g["h"]{i=2}}"#);
    assert_eq!(file.expressions().count(), 1);
}

#[test]
fn a_repeat_is_found_in_a_large_body() {
    let attributes: String = (0..100).map(|n| format!("a{} = 1\n", n % 99)).collect();
    assert_eq!(File::parse("", attributes).errors().len(), 1);
}
