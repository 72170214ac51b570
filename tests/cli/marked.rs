//! Workspaces and their findings, written as [`diagnostic::carets`] describes.

use diagnostic::carets::{Fixture, LineRange, Mark};
use serde_json::Value;

use crate::repository::{Repository, Run};

#[track_caller]
pub(crate) fn workspace(text: &str) -> Repository {
    repository_of(&Fixture::parse(text))
}

#[track_caller]
fn repository_of(fixture: &Fixture) -> Repository {
    let files: Vec<_> = fixture.files.iter().map(|(name, text)| (&**name, &**text)).collect();
    if fixture.is_broken { Repository::broken(&files) } else { Repository::new(&files) }
}

/// Asserts that the findings under `args` are exactly those marked.
#[track_caller]
pub(crate) fn check(args: &[&str], text: &str) -> Run {
    check_fixture(args, &Fixture::parse(text))
}

#[track_caller]
pub(crate) fn check_fixture(args: &[&str], fixture: &Fixture) -> Run {
    let run = repository_of(fixture).lint(args);
    assert_marked(&run, fixture);
    run
}

#[track_caller]
pub(crate) fn assert_marked(run: &Run, fixture: &Fixture) {
    let report = run.json();

    fixture.assert_load_errors(report["errors"].as_array().unwrap());
    let issues = report["issues"].as_array().unwrap();
    fixture.assert_findings(&issues.iter().map(|issue| mark(issue, fixture)).collect::<Vec<_>>());
}

fn mark(issue: &Value, fixture: &Fixture) -> Mark {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let position = |side: &str| {
        ["line", "column"]
            .map(|key| usize::try_from(issue["range"][side][key].as_u64().unwrap()).unwrap())
    };
    let file = text(&issue["range"]["filename"]);
    let ([line, start], [last_line, mut end]) = (position("start"), position("end"));
    if last_line > line {
        end = fixture.files[&file].lines().nth(line - 1).unwrap().chars().count() + 1;
    }
    Mark {
        range: LineRange { file, line, start, end },
        rule: text(&issue["rule"]["name"]),
        message: text(&issue["message"]),
    }
}

/// The pages that the rules' own tests cannot run.
#[test]
fn the_examples_of_rules_that_need_a_run_hold() {
    for rule in hosted_rules::all_rules().rules().filter(|rule| rule.info.needs.reads_units) {
        let page = &rule.info.page;
        for (heading, is_bad) in [("Reported:", true), ("Accepted:", false)] {
            let (_, after) = page.split_once(&format!("{heading}\n\n```hcl\n")).unwrap();
            let (example, _) = after.split_once("```").unwrap();
            let findings = workspace(example).lint(&["--strict", "."]).findings();
            let name = rule.name().trim_start_matches("terraform_");
            let is_found = findings.iter().any(|finding| finding.ends_with(name));
            assert_eq!(is_found, is_bad, "{}: {example}", rule.name());
        }
    }
}
