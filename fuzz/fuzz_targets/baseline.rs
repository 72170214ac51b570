//! Any text is a baseline or an error that does not quote it. Pruning a baseline changes no report,
//! and one that was just written hides everything and is written again as it is.

#![no_main]

use diagnostic::Report;
use rlint::config::Flags;
use rlint::engine::{EngineOptions, KnownOptions, Reporting};

const NAME: &str = "baseline.json";

/// It has findings about a file and about a module, two of one identity, and an error.
const REPOSITORY: [(&str, &str); 2] = [
    ("main.tf", "locals {\n  a = [b.c.0, b.c.1]\n}\n"),
    ("é/main.tf", "module \"m\" {\n  source = \"./absent\"\n}\n"),
];

/// The report, and the baseline's new text if it gets one.
fn lint(baseline: &str, known: KnownOptions) -> (Report, Option<String>) {
    let only = ["terraform_deprecated_index", "terraform_required_version"].map(String::from);
    let options = EngineOptions {
        flags: Flags { only: only.into(), ..Flags::default() },
        reporting: Reporting { known, ..Reporting::default() },
        ..EngineOptions::default()
    };
    let mut outcome = rlint_fuzz::lint(&[&REPOSITORY[..], &[(NAME, baseline)]].concat(), options);
    (outcome.report, outcome.baseline_updates.pop().map(|update| update.text))
}

fn prune(baseline: &str) -> (Report, Option<String>) {
    let known = KnownOptions { prunes: true, ..KnownOptions::default() };
    lint(baseline, KnownOptions { baseline: Some(NAME.into()), ..known })
}

fn write(baseline: &str) -> String {
    let known = KnownOptions { write: Some(NAME.into()), ..KnownOptions::default() };
    lint(baseline, known).1.expect("a baseline that can be read can be written")
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (report, pruned) = prune(text);
    if let Some(refusal) = report.errors.iter().find(|error| error.place.is_none()) {
        return assert!(!refusal.message.contains("terraform_"), "{refusal:?}");
    }
    if let Some(pruned) = pruned {
        let (after, pruned_again) = prune(&pruned);
        let [before, after] = [&report, &after].map(|report| {
            (Vec::from_iter(report.findings.iter().map(|it| &it.location)), &report.errors)
        });
        assert_eq!((before, None), (after, pruned_again));
    }
    let written = write(text);
    assert_eq!(write(&written), written);
    let (report, pruned) = prune(&written);
    assert_eq!((report.findings.len(), report.errors, pruned), (0, Vec::new(), None));
});
