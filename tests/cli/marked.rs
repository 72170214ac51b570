//! Workspaces written as one text. A line `# file: NAME` starts a file, and a line that ends in
//! `# <-` has a finding.

use crate::repository::{Repository, Run};

/// The repository, and the `file:line` of each mark.
pub(crate) fn workspace(text: &str) -> (Repository, Vec<String>) {
    let (repository, mut marks) = (Repository::new(&[]), Vec::new());
    for file in text.split("# file: ").skip(1) {
        let (name, contents) = file.split_once('\n').unwrap();
        repository.write(name, contents.replace(" # <-", ""));
        let marked = (1..).zip(contents.lines()).filter(|(_, line)| line.ends_with("# <-"));
        marks.extend(marked.map(|(number, _)| format!("{name}:{number}")));
    }
    (repository, marks)
}

/// Asserts that the findings under `args` are exactly those marked.
#[track_caller]
pub(crate) fn check(args: &[&str], text: &str) -> Run {
    let (repository, mut marks) = workspace(text);
    let run = repository.lint(args);
    let mut places = run.places();
    places.sort();
    marks.sort();
    assert_eq!(places, marks, "{}", run.stdout);
    run
}

/// The pages that the rules' own tests cannot run.
#[test]
fn the_examples_of_rules_that_need_a_run_hold() {
    for rule in hosted_rules::all_rules().rules().filter(|rule| rule.info.needs.reads_units) {
        let page = &rule.info.page;
        for (heading, is_bad) in [("Reported:", true), ("Accepted:", false)] {
            let (_, after) = page.split_once(&format!("{heading}\n\n```hcl\n")).unwrap();
            let (example, _) = after.split_once("```").unwrap();
            let header = if example.starts_with("# file") { "" } else { "# file: main.tf\n" };
            let (repository, _) = workspace(&format!("{header}{example}"));
            let findings = repository.lint(&["--strict", "."]).findings();
            let name = rule.name().trim_start_matches("terraform_");
            let is_found = findings.iter().any(|finding| finding.ends_with(name));
            assert_eq!(is_found, is_bad, "{}: {example}", rule.name());
        }
    }
}
