//! Finds a built-in rule's name in a string outside the file that declares the rule.

use std::path::Path;

use proc_macro2::TokenTree;
use regex::Regex;

use crate::source::{Crate, contents, is};

pub(crate) fn find(crates: &[Crate], names: &[String]) -> Vec<String> {
    // `\b` sees no boundary after an escape such as `\n`.
    let pattern = Regex::new(&format!(r"(?:\b|\\\w)({})\b", names.join("|"))).unwrap();
    let mut found = Vec::new();
    for module in crates.iter().flat_map(|it| it.modules.values()) {
        let own = declared_rules(&module.tokens);
        for literal in literals(&module.tokens) {
            for captures in pattern.captures_iter(&literal.to_string()) {
                let name = &captures[1];
                if !own.contains(&format!("{name:?}")) {
                    let line = literal.span().start().line;
                    found.push(format!("{}:{line} names {name}", files::path_text(&module.file)));
                }
            }
        }
    }
    found
}

/// The `"NAME"` of each `rule! { name: "NAME", … }`.
fn declared_rules(tokens: &[TokenTree]) -> Vec<String> {
    let mut names = Vec::new();
    for call in tokens.windows(3) {
        if let [name, bang, TokenTree::Group(body)] = call
            && is(name, "rule")
            && is(bang, "!")
        {
            let body = contents(body);
            let entry = body.windows(3).find(|it| is(&it[0], "name") && is(&it[1], ":"));
            names.extend(entry.map(|entry| entry[2].to_string()));
        }
    }
    names
}

fn literals(tokens: &[TokenTree]) -> Vec<TokenTree> {
    let inside = |token: &TokenTree| match token {
        TokenTree::Group(group) => literals(&contents(group)),
        TokenTree::Literal(_) => vec![token.clone()],
        _ => Vec::new(),
    };
    tokens.iter().flat_map(inside).collect()
}

fn find_in(text: &str) -> Vec<String> {
    let source = Crate::new(Path::new(""), &[("a.rs", text)]);
    let found = find(&[source], &["cloud_one".into(), "cloud_two".into()]);
    found.iter().map(|line| line.replace('\\', "/")).collect()
}

#[test]
fn a_name_is_found_in_any_string() {
    for text in [
        r#"const RULE: &str = "cloud_one";"#,
        r#"fn f() { format!("turn off `cloud_one` in {file}"); }"#,
        r#"mod inner { const A: [&[u8]; 1] = [b"rules:\ncloud_one"]; }"#,
        r#"rule! { name: "cloud_two" } fn f() { is_on(r"cloud_one") }"#,
        r#"const A: Entry = Entry { name: "cloud_one" };"#,
        r#"#[test] fn t() {} fn f() { "cloud_one" }"#,
    ] {
        assert_eq!(find_in(text), ["src/a.rs:1 names cloud_one"], "{text}");
    }
}

#[test]
fn its_own_file_tests_comments_and_longer_names_pass() {
    for text in [
        r#"rule! { name: "cloud_one", severity: Error } fn f() { "see cloud_one" }"#,
        r#"#[cfg(test)] mod tests { const A: &str = "cloud_one"; } #[test] fn t() { "cloud_two" }"#,
        "//! cloud_one\n/// cloud_one\nfn cloud_one() {} // \"cloud_one\"",
        r#"const A: [&str; 2] = ["cloud_one_more", "my_cloud_one"];"#,
    ] {
        assert_eq!(find_in(text), [""; 0], "{text}");
    }
}
