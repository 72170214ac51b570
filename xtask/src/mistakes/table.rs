//! Prints how much rlint found, and where it disagrees with Terraform.

use super::change::{KINDS, Kind};
use super::judge::Verdict;

pub(super) struct Outcome {
    pub kind: Kind,
    pub description: String,
    pub verdict: Verdict,
    /// Those of rlint's that the unchanged module does not get.
    pub objections: Vec<String>,
}

pub(super) fn print(outcomes: &[Outcome]) {
    for Outcome { description, verdict, objections, .. } in outcomes {
        match (verdict, objections.first()) {
            (Verdict::Invalid(summary), None) => {
                println!("missed, validate: {summary}: {description}");
            }
            (Verdict::FailsToPlan(summary), None) => {
                println!("missed, plan: {summary}: {description}");
            }
            (Verdict::Passes, Some(objection)) => {
                println!("rlint alone: {objection}: {description}");
            }
            _ => {}
        }
    }
    println!(
        "\n| Change | Made | `validate` refuses | Found | Only `plan` refuses | Found | rlint alone |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for kind in KINDS {
        print_row(label(kind), outcomes.iter().filter(|outcome| outcome.kind == kind));
    }
    print_row("All", outcomes.iter());
}

fn print_row<'a>(label: &str, outcomes: impl Iterator<Item = &'a Outcome> + Clone) {
    let count = |is_meant: fn(&Verdict) -> bool| {
        let meant = outcomes.clone().filter(|outcome| is_meant(&outcome.verdict));
        (meant.clone().count(), meant.filter(|outcome| !outcome.objections.is_empty()).count())
    };
    let share = |(all, found): (usize, usize)| {
        format!("{all} | {found} ({}%)", (100 * found).checked_div(all).unwrap_or(100))
    };
    println!(
        "| {label} | {} | {} | {} | {} |",
        count(|_| true).0,
        share(count(|verdict| matches!(verdict, Verdict::Invalid(_)))),
        share(count(|verdict| matches!(verdict, Verdict::FailsToPlan(_)))),
        count(|verdict| *verdict == Verdict::Passes).1,
    );
}

fn label(kind: Kind) -> &'static str {
    match kind {
        Kind::Typo => "A typo",
        Kind::Deletion => "A deletion",
        Kind::Copy => "A copy",
        Kind::Move => "A move",
        Kind::SwappedValue => "A swapped value",
        Kind::Index => "An index added or dropped",
    }
}
