//! Common formats, each with the words that call it to mind and with values on both sides of it.

use schema::validators::{Format, Test};

pub(super) struct Known {
    pub words: &'static [&'static str],
    pub tests: Vec<Test>,
    /// Divided by `|`.
    pub values: &'static str,
}

/// Values of every common kind, one of which may be an alternative that no message names.
pub(super) const VARIED: &str = " |*|abc|abcdefgh|abcdefghijklmnopqrstuv|Abcdefgh1|Abcdef1!Ghijk|ABCDEFGH|abc-def|abc_def|\
    abc.def|abc def|abc/def|abc:def|a-b-c1|0|1|12|80-90|123456789012|1.5|true|$DEFAULT|default|\
    example.com|*.example.com|user@example.com|https://example.com/a|s3://bucket/key|/abc|/abc/|\
    10.0.0.1|10.0.0.0/16|2001:db8::/56|{}|30s|PT5M|12:00|2030-01-02|2030-01-02T03:04:05Z|us-east-1|\
    12345678-1234-4234-8234-123456789abc|arn:aws:iam::123456789012:role/abc|alias/abc|\
    arn:aws:kms:us-east-1:123456789012:key/12345678-1234-4234-8234-123456789abc|\
    projects/abcdef/locations/global/things/abc|/subscriptions/12345678-1234-9876-4563-123456789012|\
    /subscriptions/12345678-1234-9876-4563-123456789012/resourceGroups/abc|\
    /subscriptions/12345678-1234-9876-4563-123456789012/resourceGroups/abc/providers/Microsoft.Abc/things/abc|\
    https://abc.vault.azure.net/keys/abc/0123456789abcdef0123456789abcdef";

pub(super) fn matches(pattern: &str, words: &str) -> Test {
    Test::Matches(pattern.to_owned().into(), Some(words.into()))
}

pub(super) fn avoids(pattern: &str, words: &str) -> Test {
    Test::Avoids(pattern.to_owned().into(), Some(words.into()))
}

pub(super) fn formats() -> Vec<Known> {
    [identifiers(), times(), encodings(), characters()].into_iter().flatten().collect()
}

fn known(
    words: &'static [&'static str],
    tests: impl Into<Vec<Test>>,
    values: &'static str,
) -> Known {
    Known { words, tests: tests.into(), values }
}

fn identifiers() -> Vec<Known> {
    let versions = || [avoids("^[^.]*:[^.]*$", "be IPv4"), matches(":", "be IPv6")];
    vec![
        known(
            &[" arn", "(arn", "arn:"],
            [
                matches(
                    "^arn:([^:]*:){4}",
                    "be an ARN: arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE",
                ),
                avoids("^arn:([^:]*:){4}$", "name a resource at the end of the ARN"),
                avoids(r"^arn:([^a]|a[^w]|aw[^s])", "have a partition such as `aws` in the ARN"),
                avoids(
                    r"^arn:([^:]*:){3}(\d{1,11}|\d{13,}):",
                    "have an account of 12 digits in the ARN",
                ),
                avoids(
                    r"^arn:([^:]*:){2}[^:]*[^:\d]:",
                    "have a region such as `us-east-1`, or none, in the ARN",
                ),
            ],
            "arn:aws:s3:::abc|arn:aws:s3:::|arn:aws:s3::abc|arn:abc:s3:::abc|arn:*:s3:::abc|arn:aws-cn:s3:::abc|\
             arn:aws:iam::12345:role/abc|arn:aws:iam::1234567890123:role/abc|arn:aws:iam::aws:policy/abc|\
             arn:aws:sns:useast:123456789012:abc|arn:aws:sns:*:123456789012:abc|arn:aws:sns:global:123456789012:abc|\
             arn:aws:lambda:us-east-1:123456789012:function:abc|arn:aws:sns:us-east-1:123456789012:abc",
        ),
        known(
            &["cidr"],
            [&[Test::Format(Format::Cidr), Test::Format(Format::Network)][..], &versions()]
                .concat(),
            "10.0.0.0/24|10.0.0.1/24|10.0.300.0/24|10.0.0.0/33|10.0.0/24|10.0.0.1/32|0.0.0.0/0|::/0|\
             2001:db8::/64|2001:db8::1/64|2001:db8::1|10.0.0.1-10.0.0.9|10.0.0.0/255.0.0.0|8.8.8.0/24|169.254.21.0/30",
        ),
        known(
            &[" ip ", " ip,", " ip:", "valid ip", "ipv4", "ipv6", "ip address"],
            [&[Test::Format(Format::Ip)][..], &versions()].concat(),
            "10.0.0.256|10.0.0|2001:db8::1|::ffff:10.0.0.1|fe80::1%1|10.0.0.1-10.0.0.9|10.0.0.1:80|169.254.21.1|8.8.8.8|192.168.1.1",
        ),
        known(
            &["uuid", "guid"],
            [matches("^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$", "be a UUID")],
            "12345678-1234-4234-8234-123456789ABC|12345678123442348234123456789abc|\
             {12345678-1234-4234-8234-123456789abc}|1234567g-1234-4234-8234-123456789abc",
        ),
        known(
            &["url", " uri"],
            [
                matches("^([a-zA-Z][a-zA-Z0-9+.-]*:)?//.", "be a URL"),
                matches("^(?i)https?://.", "be an HTTP or HTTPS URL"),
                matches("^(?i)https://.", "be an HTTPS URL"),
            ],
            "http://example.com|HTTPS://example.com|ftp://example.com|gs://abc/def|wss://example.com|\
             sb://example.com|//example.com|https://|urn:abc:def|api://abc|abfss://abc@example.com/a",
        ),
        known(
            &["key vault", "keyvault", "nested item", "path segments"],
            [matches("^([a-zA-Z]+://[^/]*)?/+[^/]+/+[^/]", "be the URL of an item in a key vault")],
            "https://abc.vault.azure.net/keys/abc|https://abc.vault.azure.net/secrets/abc|https://abc.vault.azure.net/|\
             https://abc.vault.azure.net/secrets/abc/0123456789abcdef0123456789abcdef|/keys/abc/def",
        ),
        known(&["email", "e-mail"], [matches("@", "be an email address")], "user.example.com"),
    ]
}

fn times() -> Vec<Known> {
    let (time, day) = ("([01][0-9]|2[0-3]):[0-5][0-9]", "(sun|mon|tue|wed|thu|fri|sat)");
    vec![
        known(
            &["hh24:mi"],
            [
                matches(&format!("^{time}-{time}$"), "be a daily window such as 03:00-04:30"),
                matches(
                    &format!("(?i)^{day}:{time}-{day}:{time}$"),
                    "be a weekly window such as sun:03:00-sun:04:30",
                ),
            ],
            "03:00-04:30|3:00-4:30|23:00-24:00|sun:03:00-sun:04:30|Sun:03:00-SUN:04:30|sun:3:00-sun:4:30|sunday:03:00-sunday:04:30",
        ),
        known(
            &["rfc3339", "rfc 3339", "parsing time", "8601 timestamp"],
            [matches(
                r"^\d{4}-\d\d-\d\d[Tt]\d\d?:\d\d:\d\d([.,]\d+)?([Zz]|[+-]\d\d:\d\d)$",
                "be a time such as 2030-01-02T15:04:05Z",
            )],
            "2030-01-02T03:04:05+01:00|2030-01-02T03:04:05.5Z|2030-01-02T03:04:05|2030-01-02 03:04:05Z|2030-01-02T03:04Z",
        ),
        known(
            &["duration", "8601", "period", "'p'"],
            [
                matches(
                    r"^[-+]?(0|([\d.]+([nuµμm]?s|m|h))+)$",
                    "be a duration such as 90s or 1h30m",
                ),
                matches(r"^[-+]?P[-+\d.,YMWDTHS]*$", "be an ISO 8601 duration such as PT5M or P1D"),
            ],
            "5m|1h30m|1.5h|500ms|24h|1d|1w|1y|3600|P1D|P7D|P30D|P1W|P1M|P1Y|PT1H|PT30S|PT15M|PT30M|pt5m|p1d|P1DT2H3M4.5S|00:05:00",
        ),
    ]
}

fn encodings() -> Vec<Known> {
    vec![
        known(
            &["mode permission"],
            [matches(r"^[-+]?[0-7]{2,4}$", "be a mode such as 0644")],
            "644|0644|0648|+644|00644",
        ),
        known(
            &["json", "looking for beginning of"],
            [Test::Format(Format::Json), matches(r"^\s*\{", "be a JSON object")],
            "[]|null|\"a\"|{\"a\":1}| {\"a\":1}|{\"a\":1,}|{a:1}|a: 1|{\"a\":1}}|[{\"name\":\"a\"}]|{\"a\":<b>}",
        ),
        known(
            &["base64", "base-64"],
            [matches(r"^[A-Za-z0-9+/\r\n]*(=[\r\n]*){0,2}$", "be in Base64")],
            "YWJj|YQ==|YW-_|YW+/|YWJj\nYWJj",
        ),
        known(
            &["parsed as int", "parseint", "atoi", "an integer"],
            [matches(r"^[-+]?\d+$", "be a whole number")],
            "-1|+1|5|100|1e2|0x10|1_0|10%",
        ),
        known(
            &["as boolean", "parsebool"],
            [matches("^(?i)(1|0|t|f|true|false)$", "be true or false")],
            "false|TRUE|t|yes|on",
        ),
    ]
}

fn characters() -> Vec<Known> {
    vec![
        known(&["empty", "whitespace", "blank"], [matches(r"\S", "not be blank")], "\n"),
        known(&["whitespace", "spaces"], [avoids(r"\s", "have no white space")], "abc\ndef"),
        known(
            &["lowercase", "lower case", "lower-case", "uppercase"],
            [avoids("[A-Z]", "have no capital letter")],
            "aBc",
        ),
        known(
            &["hyphen", "dash", "'-'", "\"-\"", "`-`"],
            [
                avoids("--", "not have two hyphens in a row"),
                avoids("-$", "not end with a hyphen"),
                avoids("^-", "not start with a hyphen"),
            ],
            "",
        ),
        known(
            &["start with", "begin with", "first character"],
            [avoids("^[0-9]", "not start with a digit")],
            "",
        ),
        known(&["period", " dot", "'.'"], [avoids(r"\.$", "not end with a period")], ""),
    ]
}
