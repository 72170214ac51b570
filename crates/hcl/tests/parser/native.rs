//! Valid native syntax. The expected values agree with Terraform's.

use hcl::{Edit, File, Patch, Position, Span};

use crate::show;

#[track_caller]
fn assert_parses(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let file = File::parse_expression("", *text);
        assert_eq!(file.expression().map(show::expr).as_deref(), Ok(*expected), "{text}");
    }
}

#[test]
fn operators() {
    assert_parses(&[
        ("a||b&&c==d<e+f*g", "(a || (b && (c == (d < (e + (f * g))))))"),
        ("a - b - c", "((a - b) - c)"),
        ("-a.b * !c", "((-a.b) * (!c))"),
        ("a-b - 1", "(a-b - 1)"),
        ("a ? b : c ? d : e", "?(a b ?(c d e))"),
    ]);
}

#[test]
fn steps_and_splats() {
    assert_parses(&[
        ("a.0.b[c]", "a[0].b[c]"),
        ("a.*.b.0[1]", "splat(a *.b[0])[1]"),
        ("a[*].b[1][*].c", "splat(a splat(*.b[1] *.c))"),
        ("p::q :: f(a, 1...)", "p::q::f(a 1...)"),
    ]);
}

#[test]
fn collections() {
    assert_parses(&[
        ("{null = 1, (a) = 2\n a: 3, a = 4,}", r#"{"null"=1 parens(a)=2 "a"=3 "a"=4}"#),
        ("{\r\nfor\r\nk, v in a :\nk\n=> v... if b}", "for(k v a k v b...)"),
        ("[format, 1e400, 007,]", "[format 1e400 007]"),
    ]);
}

#[test]
fn quoted_templates() {
    assert_parses(&[
        (r#""\u00e5\U0001F680\n\\$${a}%%{b}$$${c}$""#, r#""å🚀\n\\${a}%{b}$${c}$""#),
        (r#""\u0024${a}""#, r#"text("$" a)"#),
        (r#""${~ a ~}""#, "wrap(a)"),
        (r#"" \n${~a~} b""#, r#"text("" a "b")"#),
        (r#""%{if a}b%{endif}""#, r#"text(if(a text("b") text()))"#),
        (r#""%{for x in a~} ${x}%{endfor}""#, r#"text(for(x a _ text("" x) _))"#),
    ]);
}

#[test]
fn heredocs() {
    assert_parses(&[
        ("<<E\nE\n", r#""""#),
        ("<<E\r\n a\\n\r\nE x\r\n  E \r\n", r#"" a\\n\r\nE x\r\n""#),
        ("<<-E\n    a\n\n \n  b\n  E\n", r#""  a\n\n \nb\n""#),
        ("<<-E\n  a\n${b}E\nE\n", r#"text("  a\n" b "E\n")"#),
        ("<<-E\n  a ${b}\n   c\nE\n", r#"text("a " b "\n c\n")"#),
        // A strip marker takes one line end, and the line that it joins keeps its indentation.
        ("<<-E\n  ${a~}\n  b\n  c\nE\n", r#"text("" a "  b\nc\n")"#),
    ]);
}

#[test]
fn bodies() {
    let file = File::parse(
        "",
        "\u{feff}a b \"c\\u00e9\" { d = 1 } // x\r\ne /* y */ {\n  f {}\n  größe = 2 # z\n}",
    );
    assert_eq!(show::body(file.body()), r#"{a["b", "cé"]{d=1} e[]{größe=2 f[]{}}}"#);
    let comments: Vec<_> = file.comments().map(|comment| comment.text).collect();
    assert_eq!(comments, ["// x\r\n", "/* y */", "# z\n"]);
    let first = file.body().blocks().next().unwrap();
    assert_eq!(&file.text()[first.header().span], "a b \"c\\u00e9\"");
}

#[test]
fn columns_count_grapheme_clusters() {
    for padding in [0, 1000] {
        let text = format!("\u{feff}\r\n\t/*{}*/ a = 1", "e\u{301}👩‍🔧".repeat(padding));
        let file = File::parse("", text);
        let attribute = file.body().attribute("a").unwrap();
        assert_eq!(
            attribute.location().start(),
            Position { line: 2, column: 7 + 2 * padding as u32 }
        );
        assert_eq!(file.position(0), Position { line: 1, column: 1 });
    }
}

#[test]
fn a_patch_takes_all_of_a_fix_or_none() {
    let mut patch = Patch::default();
    assert!(patch.add(&[Edit::replace(Span::new(2, 4), "X"), Edit::insert(4, "+")]));
    assert!(!patch.add(&[Edit::delete(Span::new(0, 1)), Edit::delete(Span::new(3, 5))]));
    assert!(!patch.add(&[Edit::insert(4, "-")]));
    assert!(!patch.add(&[Edit::insert(3, "-")]));
    assert!(patch.add(&[Edit::delete(Span::new(1, 2))]));
    assert_eq!(patch.apply("abcdef"), "aX+ef");
}

#[test]
fn attributes_of_large_bodies_are_found_by_name() {
    let body = |names: std::ops::Range<u32>, value| {
        format!("b {{\n{}}}\n", names.map(|n| format!("a{n} = {value}\n")).collect::<String>())
    };
    let file = hcl::File::parse("", body(0..300, 1) + &body(200..500, 2));
    let find = |name| {
        let bodies = file.body().blocks().map(hcl::Block::body);
        Vec::from_iter(bodies.map(|body| Some(body.attribute(name)?.value().source())))
    };
    assert_eq!(find("a0"), [Some("1"), None]);
    assert_eq!(find("a250"), [Some("1"), Some("2")]);
    assert_eq!(find("a499"), [None, Some("2")]);
    assert_eq!([find("a"), find("z")], [[None, None]; 2]);
}
