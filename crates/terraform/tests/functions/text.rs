//! Strings, formats and regular expressions.

use crate::check;

#[test]
fn strings_are_cut_and_joined() {
    check(
        r#"
        chomp("a\r\r\n\r")                  => "a"
        endswith("main.tf", ".tf")          => true
        startswith(1234, 12)                => true
        strcontains("abc", "B")             => false
        indent(2, "a\nb\n")                 => "a\n  b\n  "
        indent(-1, "a")                     => error
        join("-", ["a"], [1, true])         => "a-1-true"
        join("-", [null])                   => error
        split("", "aé")                     => tolist(["a", "é"])
        split("-", "-a")                    => tolist(["", "a"])
        length(split("", ""))               => 0
        substr("abc", -5, 2)                => "ab"
        substr("abc", 1, -2)                => "bc"
        substr("abc", -1, 0)                => "c"
        trim("xyaxbyx", "yx")               => "axb"
        trimprefix("aab", "a")              => "ab"
        trimsuffix("abb", "b")              => "ab"
        trimspace("\u0085 a\u2003")         => "a"
    "#,
    );
}

#[test]
fn characters_are_grapheme_clusters() {
    check(
        r#"
        length("🇳🇴👋🏿\r\n")                  => 3
        length("क्षि")                       => 2
        length("น้ำ")                        => 1
        strrev("a🇳🇴b")                      => "b🇳🇴a"
        substr("🇳🇴🇫🇮!", 1, 1)                => "🇫🇮"
    "#,
    );
}

#[test]
fn case_changes_one_code_point_at_a_time() {
    check(
        r#"
        lower("İ ΑΣ")                       => "i ασ"
        upper("ßᾀǆŉ")                       => "ßᾈǄŉ"
        title("ǆa a_b c-d e—f\u00a0g")      => "ǅa A_b C-D E—f\u00a0G"
    "#,
    );
}

#[test]
fn format_writes_numbers() {
    check(
        r#"
        format("% d|%#x|%#o|%#b|%#05X", 1, 255, 8, 2, 10)   => " 1|0xff|010|0b10|0X00A"
        format("%.3d|%06.3d|%+x|%-03d|", 5, 5, -255, 3)     => "005|   005|-ff|3  |"
        format("%5.0d", 0)                                  => ""
        format("%.0f|%.0f|%.1f|%08.2f", 0.5, 1.5, 0.25, -1.5) => "0|2|0.2|-0001.50"
        format("%e|%.0E|%+.1e", 0, 15, 0.000123)            => "0.000000e+00|2E+01|+1.2e-04"
        format("%g|%g|%.3g|%.10g", 1e6, 0.0001, 1234.5, 100) => "1e+06|0.0001|1.23e+03|100"
        format("%v|%#v", 123456789, 1e21)                   => "1.23456789e+08|1000000000000000000000"
        format("%5.1f|%05f", 1 / 0, -1 / 0)                 => " +Inf| -Inf"
        format("%d", 0.5)                                   => error
    "#,
    );
}

#[test]
fn format_reads_its_verbs() {
    check(
        r#"
        format("%3s|%-03s|%.1q|%5t", "é", "a", "xy", true)  => "  é|a00|\"x\"|true"
        format("%5v|%v", null, { a = [1] })                 => " null|{\"a\":[1]}"
        format("%3[2]s%%%[1]s", "a", "b")                   => "  b%a"
        format("%[0]s", "a")                                => error
        format("%[1]s %s", "a")                             => error
        format("%", "a")                                    => error
        format("a", 1)                                      => error
        format("%d", null)                                  => error
        formatlist("%s%d", ["a", "b"], 1)                   => tolist(["a1", "b1"])
        formatlist("%s", ["a", timestamp()])[0]             => "a"
        formatlist("%s%s", ["a"], [])                       => error
    "#,
    );
}

#[test]
fn groups_decide_the_shape_of_a_match() {
    check(
        r#"
        regex("b+", "abbc")                     => "bb"
        regex("(a)|(b)", "b")                   => [tostring(null), "b"]
        regex("(?P<1st>.)(?<rest>.*)", "abc")   => { "1st" = "a", rest = "bc" }
        regex("(?P<a>.)(.)", "ab")              => error
        regex("x", "a")                         => error
        regexall("(.)=", "a=b=")                => tolist([["a"], ["b"]])
        regexall("b*", "abc")                   => tolist(["", "b", ""])
        regexall("a{2,1}", "a")                 => error
    "#,
    );
}

#[test]
fn replace_takes_text_or_a_pattern() {
    check(
        r#"
        replace("a.b", ".", "$1")                       => "a$1b"
        replace("a", "//", "x")                         => "xax"
        replace("ab", "/(a)/", "$0$$ $${1 $01 $é$${1}") => "a$ $${1  ab"
        replace("k=v", "/(?P<key>.)=/", "$key:")        => "k:v"
        replace("a", "/(/", "")                         => error
    "#,
    );
}
