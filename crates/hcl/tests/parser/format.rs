//! The formatter. Unless a test says otherwise, each result is Terraform 1.15's.

use hcl::{File, Patch};

#[track_caller]
fn formatted(text: &str) -> String {
    let file = File::parse("main.tf", text);
    assert_eq!(file.errors(), []);
    let mut patch = Patch::default();
    assert!(patch.add(&hcl::format::edits(&file)));
    patch.apply(text)
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(formatted(text), *expected, "{text:?}");
        assert_eq!(formatted(expected), *expected);
    }
}

#[test]
fn spaces_between_tokens() {
    check(&[
        ("a=[for x in[1]:-x if -x>1]", "a = [for x in [1] : -x if - x > 1]"),
        ("a={for k,v in(x):k=>-v ...}", "a = { for k, v in(x) : k => - v... }"),
        ("a=x [ * ] . a.*.b.0", "a = x[*].a.*.b.0"),
        ("a=p :: q :: r (! x,1- -1)", "a = p::q::r(!x, 1 - -1)"),
        ("a=[{a:1}[ \"a\" ],{ },\"x\"[0]]", "a = [{ a : 1 }[\"a\"], {}, \"x\" [0]]"),
        (
            "a=\"${ {b=1} } $${ c } %{ if d ~}${ e }%{ endif }\"",
            "a = \"${ { b = 1 } } $${ c } %{if d~}${e}%{endif}\"",
        ),
        ("a=( /* c */ x /* d */ )", "a = (/* c */ x /* d */)"),
    ]);
}

#[test]
fn a_line_adds_one_level_however_many_brackets_it_opens() {
    check(&[
        (
            "b {\na = f([{\nc = 1\n}, {\n\t\n}\n])\n    }\n",
            "b {\n  a = f([{\n    c = 1\n    }, {\n\n    }\n  ])\n}\n",
        ),
        ("a=(\n1\n- 1\n)\n", "a = (\n  1\n  -1\n)\n"),
    ]);
}

#[test]
fn adjacent_lines_share_their_columns() {
    check(&[
        (
            "a=1 # x\nbbb=22 // y\n\ncc=3\nd=[\n]\n",
            "a   = 1  # x\nbbb = 22 // y\n\ncc = 3\nd = [\n]\n",
        ),
        (
            "a=\"e\u{301}👨‍👩‍👧\" # x\n日本=\"abc\" # y\n",
            "a  = \"e\u{301}👨‍👩‍👧\"  # x\n日本 = \"abc\" # y\n",
        ),
        (
            "a=1\nbbbb=<<-E\n x = ${ y }\n E  \ncc=2\n",
            "a    = 1\nbbbb = <<-E\n x = ${y}\n E  \ncc   = 2\n",
        ),
        ("a=1\nbbb=<<E\n${\nx}\nE\n", "a = 1\nbbb = <<E\n${\nx}\nE\n"),
    ]);
}

#[test]
fn line_ends_stay() {
    check(&[
        ("a=1  \r\nbbb=2 # c  \r\n  \r\n", "a   = 1\r\nbbb = 2 # c  \r\n\r\n"),
        ("a=1\n\t ", "a = 1\n  "),
        ("", ""),
    ]);
}

#[test]
fn old_spellings() {
    check(&[
        ("a b   c {}", "a \"b\" \"c\" {}"),
        ("a=\"${~ x ~}\"   # c\n", "a = x # c\n"),
        ("a = \"${\n x\n}\"\n", "a = x\n"),
        ("a = \"${f(\n1)}\"\n", "a = (f(\n1))\n"),
        ("a = [\"${x}\"]", "a = [\"${x}\"]"),
        ("a = \"${f(<<E\n${x}\nE\n)}\"\n", "a = \"${f(<<E\n${x}\nE\n)}\"\n"),
        ("variable v { type=\"map\" }", "variable \"v\" { type = map(string) }"),
        ("variable v { type=set }", "variable \"v\" { type = set(any) }"),
        ("output \"o\" { type = set }", "output \"o\" { type = set }"),
    ]);
}

#[test]
fn what_terraform_would_damage_stays() {
    for text in [
        "\u{feff}a = 1\n",
        "a /* why */ \"b%\" {}\n",
        "a = x[true]\n",
        "a = x.0 .1\n",
        "a = \"${(b)\n+ (c)}\"\n",
        "a = \"${ # why\nb}\"\n",
    ] {
        assert_eq!(formatted(text), text);
    }
}

#[test]
fn a_file_that_alignment_would_blow_up_stays() {
    let text =
        format!("a = [\n\"{}\", # wide\n{}]\n", "x".repeat(20_000), "1, # narrow\n".repeat(20_000));
    assert!(formatted(&text) == text);
}
