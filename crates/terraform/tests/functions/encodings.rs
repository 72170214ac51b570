//! Codecs, hashes and documents.

use crate::check;

#[test]
fn codecs() {
    check(
        r#"
        base64encode("é?")                          => "w6k/"
        base64decode("w6\r\nl=")                    => "é"
        base64decode("w6k")                         => error
        base64gzip("")                              => unknown
        base64gzip("tide")                          => unknown
        base64gzip(["tide"])                        => error
        base64gzip(null)                            => error
        urlencode("a b+~é")                         => "a+b%2B~%C3%A9"
        textencodebase64("é", "UTF-16")             => "/v8A6Q=="
        textencodebase64("日", "Shift_JIS")         => "k/o="
        textencodebase64("€", "latin1")             => error
        textdecodebase64("//5hAA==", "utf-16")      => "a"
        textdecodebase64("gA==", "ISO-8859-1")      => "\u0080"
        textdecodebase64("YQ==", "UTF-16LE")        => error
        textdecodebase64("YQ==", "klingon")         => error
    "#,
    );
}

#[test]
fn hashes() {
    check(
        r#"
        md5("abc")                          => "900150983cd24fb0d6963f7d28e17f72"
        sha1("abc")                         => "a9993e364706816aba3e25717850c26c9cd0d89d"
        substr(sha256("abc"), 0, 16)        => "ba7816bf8f01cfea"
        substr(sha512("abc"), 0, 16)        => "ddaf35a193617aba"
        base64sha256("abc")                 => "ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0="
        substr(base64sha512("abc"), 0, 8)   => "3a81oZNh"
        uuidv5("dns", "www.example.com")    => "2ed6657d-e927-568b-95e1-2665a8aea6a2"
        uuidv5("DNS", "a")                  => error
        rsadecrypt("YQ==", "key")           => error
    "#,
    );
}

#[test]
fn json_and_csv() {
    check(
        r#"
        jsondecode(" {\"a\": [0.1, null], \"b\": 18446744073709551617}") => { a = [0.1, null], b = 18446744073709551617 }
        jsondecode("[01]")                          => error
        jsonencode({ a = toset(["<"]) })            => "{\"a\":[\"\\u003c\"]}"
        jsonencode(1 / 0)                           => error
        csvdecode("a\r\n\"1\r\n2\"\r\n\r\n3\r4\r")  => tolist([{ a = "1\n2" }, { a = "3\r4" }])
        csvdecode("\ufeffa\n1")                     => tolist([{ "\ufeffa" = "1" }])
        csvdecode("a\nx\"y")                        => error
        csvdecode("a\n\"x")                         => error
        csvdecode("a\n1,2")                         => error
    "#,
    );
}

#[test]
fn yaml_scalars() {
    check(
        r#"
        yamldecode("[N, tRue, ~, '1', !!str 2]")            => [false, "tRue", null, "1", "2"]
        yamldecode("[017, 0o17, 0x1f, 1., -.5e1]")          => [17, 15, 31, 1, -5]
        yamldecode("[0b1, 1_0, -0x1, 1e, .]")               => ["0b1", "1_0", "-0x1", "1e", "."]
        yamldecode("[2001-1-2, 2001-01-02 3:04:05.6]")      => ["2001-01-02T00:00:00Z", "2001-01-02T03:04:05Z"]
        yamldecode("[2001-02-30, 2001-01-02T03:04:05]")     => ["2001-02-30", "2001-01-02T03:04:05"]
        yamldecode(".nan")                                  => error
    "#,
    );
}

#[test]
fn yaml_structure() {
    check(
        r#"
        yamldecode("\ufeffa: [\r\n1,\r\n]\r\n")             => { a = [1] }
        yamldecode("a: |\n  x")                             => { a = "x" }
        yamldecode("a: |\n  x\nb: >-\n  y\n  z")            => { a = "x\n", b = "y z" }
        yamldecode("a: &x {k: 1}\nb: {k: 2, <<: *x}")       => { a = { k = 1 }, b = { k = 1 } }
        yamldecode("<<: [{a: 1, b: 1}, {a: 2}]\nc: 3")      => { a = 2, b = 1, c = 3 }
        yamldecode("<<: []")                                => {}
        yamldecode("<<: [{a: 1}, 2]")                       => error
        yamldecode("<<: [[{a: 1}]]")                        => error
        yamldecode("&a [*a]")                               => error
        yamldecode("~: 1")                                  => error
        yamldecode("a: !Ref b")                             => error
        yamldecode("")                                      => error
        yamldecode("a\n---\nb")                             => error
    "#,
    );
}

#[test]
fn yaml_layout() {
    check(
        r#"
        yamlencode({ a = [[1], {}], b = "x\n" })    => "\"a\":\n- - 1\n- {}\n\"b\": |\n  x\n"
        yamlencode([" a\nb", "a \nb", "é\t"])       => "- |2-\n   a\n  b\n- \"a \\nb\"\n- \"é\\t\"\n"
        yamlencode(null)                            => "null\n...\n"
        length(split("\n", yamlencode(join(" ", range(40))))) => 3
    "#,
    );
}

#[test]
fn terraform_syntax() {
    check(
        r#"
        provider::terraform::encode_expr(["$${a}\u0001", null])     => "[\"$$${a}\\u0001\", null]"
        provider::terraform::encode_expr([{ a = 1 }, { "b c" = 2, d = 3 }]) => "[{\n  a = 1\n  }, {\n  \"b c\" = 2\n  d     = 3\n}]"
        provider::terraform::encode_tfvars({ a = 1, bb = { c = [] } })  => "a = 1\nbb = {\n  c = []\n}\n"
        provider::terraform::encode_tfvars({ "a b" = 1 })           => error
        provider::terraform::decode_tfvars("a = 1 + 1")             => { a = 2 }
        provider::terraform::decode_tfvars("a = upper(1)")          => error
    "#,
    );
}
