//! Safe fixes keep the value of an expression.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::repository::Repository;

const INPUTS: &str = r#"
variable "n" { default = 5 }
variable "yes" { default = true }
variable "key" { default = "b" }
variable "map" { default = { a = 2, b = 3 } }
variable "hosts" { default = [{ ports = [10, 11] }, { ports = [20, 21] }] }
"#;

/// Ways to write a value of each type. `N`, `B`, `S`, `M`, `L` and `H` stand for a number, a
/// boolean, a key, a map of numbers, a list of numbers and a list of hosts.
fn forms(kind: char) -> &'static [&'static str] {
    match kind {
        'N' => &[
            "7",
            "var.n",
            "N + N",
            "N * N",
            "N - N",
            "-N",
            "lookup(M, S)",
            "lookup(\nM,\nS,\n)",
            "M.a",
            "L.0",
            "L[1]",
            "max(L...)",
            "(N\n* N)",
            "\"${N\n+ N}\"",
        ],
        'B' => &["false", "var.yes", "!B", "(N < N)", "B && B", "B || B"],
        'S' => &[
            "\"a\"",
            "var.key",
            "\"${\"\"}${S}\"",
            "lookup({ a = \"b\", b = \"a\" }, S)",
            "keys({ \"${S}\" = 1 }).0",
        ],
        'M' => &[
            "var.map",
            "{ a = 4, b = 9 }",
            "{ a = N, \"${\"b\"}\" = N }",
            "{ for k, v in M : \"${k}\" => N }",
            "merge(M, { lookup({ k = S }, \"k\") = N })",
        ],
        'L' => &[
            "[1, 8]",
            "var.hosts.1.ports",
            "[N, N]",
            "H.*.ports.0",
            "H.*.ports[1]",
            "H[*].ports.1",
            "H.0.ports",
            "[for v in L : N]",
            "[M, M].*.b",
        ],
        _ => &["var.hosts", "var.hosts.*", "[{ ports = L }, { ports = L }]", "reverse(H)"],
    }
}

/// The choices are taken in turn. The first two forms of a type hold no further expression.
fn expression(kind: char, depth: u32, choices: &mut impl Iterator<Item = usize>) -> String {
    let (choice, forms) = (choices.next().unwrap_or(0), forms(kind));
    let form = match (depth, choice % 5) {
        (0, _) => forms[choice % 2].to_owned(),
        (_, 0) => format!("\"${{{kind}}}\""),
        (_, 1) => format!("\"${{B ? {kind} : {kind}}}\""),
        _ => forms[choice / 5 % forms.len()].to_owned(),
    };
    let part = |letter: char| match letter {
        'N' | 'B' | 'S' | 'M' | 'L' | 'H' => expression(letter, depth - 1, choices),
        _ => letter.into(),
    };
    form.chars().map(part).collect()
}

#[test]
fn safe_fixes_keep_every_value() {
    const COUNT: usize = 1000;
    let choices = prop::collection::vec(0..10_000usize, 60);
    let expressions = (select(&['N', 'B', 'M', 'L'][..]), 1..5u32, choices)
        .prop_map(|(kind, depth, choices)| expression(kind, depth, &mut choices.into_iter()));
    let mut runner = TestRunner::deterministic();
    let drawn = std::iter::repeat_with(|| expressions.new_tree(&mut runner).unwrap().current());
    // Dotted steps cannot follow each other in every order.
    let parses = |text: &String| hcl::File::parse_expression("", text).errors().is_empty();
    let written: Vec<_> = drawn.filter(parses).take(COUNT).collect();
    let locals: String = written
        .iter()
        .enumerate()
        .map(|(n, value)| format!("locals {{\n  n{n} = {value}\n}}\n"))
        .collect();
    let repository = Repository::new(&[("inputs.tf", INPUTS), ("main.tf", &locals)]);
    let queries: Vec<_> = (0..COUNT).map(|n| format!("--eval=local.n{n}")).collect();
    let values = || repository.run(&queries.iter().map(String::as_str).collect::<Vec<_>>()).stdout;

    let before = values();
    let fix = [
        "--fix",
        "--only=terraform_deprecated_index",
        "--only=terraform_deprecated_interpolation",
        "--only=terraform_deprecated_lookup",
    ];
    assert!(repository.lint(&fix).places().len() > COUNT);
    assert_eq!(repository.lint(&fix[1..]).places(), [""; 0]);
    let after = values();

    assert_eq!(after.lines().count(), COUNT);
    let compared = written.iter().zip(before.lines().zip(after.lines()));
    // Some forms do not fit together, as `.0` after a splat, and give no value to compare.
    let known: Vec<_> = compared.filter(|(_, (before, _))| !before.starts_with('(')).collect();
    assert!(known.len() > COUNT * 3 / 4, "{}", known.len());
    for (written, (before, after)) in known {
        assert_eq!(before, after, "{written}");
    }
}
