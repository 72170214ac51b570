//! What all functions share: names, arguments and messages.

use rlint_terraform::functions::{all, lookup};
use rlint_terraform::value::ErrorKind;

use crate::{check, evaluate};

fn message(text: &str) -> String {
    evaluate(text).unwrap_err().message
}

#[test]
fn names_are_distinct() {
    for function in all() {
        assert!(std::ptr::eq(function, lookup(function.name()).unwrap()), "{}", function.name());
    }
}

#[test]
fn names_may_have_a_namespace() {
    check(
        r#"
        core::lower("A")                        => "a"
        core::provider::aws::arn_parse("a")     => error
        provider::aws::arn_parse("a", null)     => unknown
        provider::aws::west::arn_parse("a")     => unknown
        provider::arn_parse("a")                => error
        urldecode("a")                          => unknown
        urldecode()                             => error
    "#,
    );
}

#[test]
fn an_unknown_name_gets_advice() {
    assert_eq!(lookup("lenght").err().unwrap().kind, ErrorKind::UnknownFunction);
    assert_eq!(message("lenght([])"), "there is no function `lenght`; did you mean `length`?");
    assert_eq!(message("frobnicate()"), "there is no function `frobnicate`");
    assert!(message("map(1, 2)").contains("write `tomap({...})`"));
}

#[test]
fn arity_is_known_without_a_call() {
    let refusal =
        |name, count| lookup(name).unwrap().check_arity(count).err().map(|error| error.message);
    assert_eq!(refusal("upper", 2).unwrap(), "`upper` takes 1 argument, not 2");
    assert_eq!(refusal("lookup", 1).unwrap(), "`lookup` takes 2 to 3 arguments, not 1");
    assert_eq!(refusal("try", 0).unwrap(), "`try` takes at least 1 argument, not 0");
    assert_eq!(refusal("merge", 0), None);
}

#[test]
fn arguments_are_fitted_to_parameters() {
    check(
        r#"
        upper(true)                                 => "TRUE"
        upper(null)                                 => error
        upper([])                                   => error
        upper(uuid())                               => unknown
        substr(uuid(), "x", 1)                      => error
        issensitive(upper(sensitive(uuid())))       => true
        [bcrypt("a"), plantimestamp()][0]           => unknown
    "#,
    );
}

#[test]
fn what_cannot_be_exact_is_unknown() {
    check(
        r#"
        pow(2, 0.3)                                     => unknown
        base64gzip("again and again and again")         => unknown
        rsadecrypt("YQ==", "-----BEGIN RSA PRIVATE KEY-----") => unknown
        textencodebase64("a", "IBM437")                 => unknown
        cidrhost("::ffff:10.0.0.0/120", 1)              => unknown
        cidrsubnet("10.0.0.0/16", 4, -1)                => unknown
        timeadd("9999-12-31T23:00:00Z", "1h")           => unknown
        yamldecode("[!a, b]")                           => unknown
        yamldecode("!!binary YQ==")                     => unknown
        yamlencode("😀")                                => unknown
        pathexpand("~/.ssh")                            => unknown
    "#,
    );
}

#[test]
fn messages_show_a_value_unless_it_is_sensitive() {
    let calls = [
        "lookup({}, SECRET)",
        "regex(\"x\", SECRET)",
        "parseint(SECRET, 2)",
        "cidrhost(SECRET, 1)",
        "file(SECRET)",
        "templatestring(template, { \"${SECRET} \" = 1 })",
        "provider::terraform::decode_tfvars(\"a = {}.${SECRET}\")",
    ];
    for call in calls {
        assert!(message(&call.replace("SECRET", "\"hush\"")).contains("hush"), "{call}");
        assert!(
            !message(&call.replace("SECRET", "sensitive(\"hush\")")).contains("hush"),
            "{call}"
        );
    }
}

#[test]
fn no_function_panics_or_leaks_on_any_arguments() {
    let values = [
        "null",
        "0",
        "-1",
        "1e30",
        "1 / 0",
        "\"\"",
        "\"é%[\"",
        "[]",
        "[null, [1]]",
        "toset([uuid(), 1])",
        "{ a = null }",
        "tolist(null)",
        "uuid()",
        "sensitive(\"hush\")",
        "{ hush = sensitive([\"hush\"]) }",
    ];
    let folder = tempfile::tempdir().unwrap();
    for function in all() {
        for (index, first) in values.iter().enumerate() {
            for second in values {
                let arguments = [first, second, values[(index + second.len()) % values.len()]];
                let count = (*function.arity().end()).min(3);
                let text = format!("{}({})", function.name(), arguments[..count].join(", "));
                if let Err(error) = crate::evaluate_in(folder.path(), &text) {
                    assert!(!error.message.contains("hush"), "{text}: {error}");
                }
            }
        }
    }
}
