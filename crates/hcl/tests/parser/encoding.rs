//! Files with bytes that are not UTF-8.

use hcl::{File, Shape};
use proptest::collection::vec;
use proptest::prelude::*;

fn parse(bytes: &[u8]) -> File {
    File::parse_bytes("main.tf", bytes.to_vec())
}

fn errors(file: &File) -> Vec<(&'static str, u32, u32)> {
    let placed = file.errors().iter().map(|error| (error.summary, file.position(error.span.start)));
    placed.map(|(summary, at)| (summary, at.line, at.column)).collect()
}

#[test]
fn valid_bytes_are_the_text() {
    let text = "\u{feff}# Café \u{fffd}\r\na = \"é\"";
    let file = parse(text.as_bytes());
    assert_eq!((file.text(), file.has_replaced_bytes(), errors(&file)), (text, false, vec![]));
}

#[test]
fn any_comment_may_hold_any_byte() {
    for bytes in [
        &b"# Caf\xe9\na = 1\n"[..],
        b"\xef\xbb\xbf// \x93quoted\x94\r\na = 1\r\n",
        b"a = 1 # \xf0\x9f",
        b"/*\xe9\n\xff*/ a = 1",
        b"a = [ # \xe9\n  1, /* \xe8 */\n]",
        b"a = \"${1 /* \xe9 */}\"",
        b"a = <<E\n${1 # \xe9\n}\nE\n",
    ] {
        let file = parse(bytes);
        assert_eq!(errors(&file), [], "{}", file.text());
        assert!(file.has_replaced_bytes() && file.body().attribute("a").is_some());
    }
}

/// The widths are those of tflint 0.62.1.
#[test]
fn what_follows_keeps_its_offset_and_column() {
    for (bytes, width) in [
        (&b"\xe9t\xe9"[..], 3),
        (b"\x80\x81", 2),
        (b"\xe2\x82", 2),
        (b"\xf0\x9f\x98", 3),
        (b"\xe9\xc3\xa9", 2),
        (b"a\x80\xcc\x81", 3),
        (b"\xc0\x80", 1),
        (b"\xed\xa0\x80", 1),
        (b"\xf4\x90\x80\x80", 1),
        (b"\xf5\x80\x80\x80", 1),
    ] {
        let file = parse(&[b"/*", bytes, b"*/a=1"].concat());
        let value = file.body().attribute("a").unwrap().value().span();
        assert_eq!(value.range().start, bytes.len() + 6, "{bytes:x?}");
        assert_eq!(file.position(value.start).column, width + 7, "{bytes:x?}");
    }
}

#[test]
fn elsewhere_the_first_such_byte_is_the_error() {
    for (bytes, line, column) in [
        (&b"# \xe9\na = \"caf\xe9\"\nb = \"\xe9\""[..], 2, 9),
        (b"a = \"# \xe9\"", 1, 8),
        (b"a = <<E\n# \xe9\nE\n", 2, 3),
        (b"caf\xe9 = 1", 1, 4),
        (b"a = b \xe9 1 : 2", 1, 7),
        (b"/* \xe9 */\xe9", 1, 8),
        (b"\xff\xfea\0=\x001\0", 1, 1),
    ] {
        let file = parse(bytes);
        assert_eq!(errors(&file), [("Not UTF-8", line, column)], "{}", file.text());
        assert_eq!(file.expressions().count(), 0);
    }
}

#[test]
fn a_comment_is_not_blamed_beside_a_syntax_error() {
    assert_eq!(errors(&parse(b"b {\n  a = =\n  # \xe9\n}\n")), [("Invalid syntax", 2, 7)]);
    assert_eq!(errors(&parse(b"# \xe9\na = =\n")), [("Invalid syntax", 2, 5)]);
}

#[test]
fn json_has_no_comment_for_such_a_byte() {
    let bytes = b"{\"//\": \"caf\xe9\"}".to_vec();
    let file = File::parse_json_bytes("main.tf.json", bytes, |_, _| Shape::Expression);
    assert_eq!(errors(&file), [("Not UTF-8", 1, 12)]);
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn a_line_comment_of_any_bytes_moves_nothing(mut comment in vec(any::<u8>(), 0..24)) {
        comment.retain(|&byte| byte != b'\n');
        let bytes = [b"#", &comment[..], b"\na = 1"].concat();
        let file = parse(&bytes);
        prop_assert_eq!(errors(&file), []);
        prop_assert_eq!(file.text().len(), bytes.len());
        prop_assert_eq!(file.has_replaced_bytes(), file.text().as_bytes() != bytes);
    }
}
