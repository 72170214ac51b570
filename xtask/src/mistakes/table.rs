//! Prints who found what.

use std::collections::BTreeSet;

use super::plant::Kind;

/// Which tools found one mistake.
pub(super) struct Outcome {
    pub kind: Kind,
    pub description: String,
    pub terraform: bool,
    pub rlint: bool,
    pub tflint: bool,
}

pub(super) fn print(outcomes: &[Outcome]) {
    println!(
        "\n| mistake | planted | `terraform validate` | of those, rlint | of those, tflint | rlint alone |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    for kind in BTreeSet::from_iter(outcomes.iter().map(|outcome| outcome.kind)) {
        let of_kind = outcomes.iter().filter(|outcome| outcome.kind == kind);
        print_row(label(kind), of_kind);
    }
    print_row("all", outcomes.iter());

    println!();
    for outcome in outcomes {
        match (outcome.terraform, outcome.rlint) {
            (true, false) => println!("missed: {}", outcome.description),
            (false, true) => println!("rlint alone: {}", outcome.description),
            _ => {}
        }
    }
}

fn print_row<'a>(label: &str, outcomes: impl Iterator<Item = &'a Outcome> + Clone) {
    let count = |holds: fn(&&Outcome) -> bool| outcomes.clone().filter(holds).count();
    println!(
        "| {label} | {} | {} | {} | {} | {} |",
        count(|_| true),
        count(|found| found.terraform),
        count(|found| found.terraform && found.rlint),
        count(|found| found.terraform && found.tflint),
        count(|found| !found.terraform && found.rlint),
    );
}

fn label(kind: Kind) -> &'static str {
    match kind {
        Kind::Reference => "misspelt reference",
        Kind::Attribute => "misspelt attribute",
        Kind::Argument => "misspelt argument",
        Kind::EnumValue => "misspelt enum value",
        Kind::Required => "required argument removed",
        Kind::Duplicate => "duplicate block",
        Kind::Arity => "wrong number of arguments",
    }
}
