//! A team's own rules.

mod faults;
mod loading;
mod relations;
mod skips;
mod values;

use crate::marked::check;
use crate::repository::{Repository, Run};

const ONLY: &str = "--only=acme";
const RULE_FILE: &str = ".rlint/house.hcl";
const LARGE: &str = "resource \"aws_instance\" \"web\" { instance_type = \"m5.large\" }\n";
const IS_SMALL: &str = "startswith(self.instance_type, \"t3.\")";

/// The rule `acme`, whose condition is on line 4. `more` goes in its body.
fn rule(pattern: &str, condition: &str, message: &str, more: &str) -> String {
    format!(
        "rule \"acme\" {{\n  match = [\"{pattern}\"]\n  assert {{\n    condition = {condition}\n    \
         error_message = \"{message}\"\n  }}\n  {more}\n}}\n"
    )
}

fn small_machines(more: &str) -> String {
    rule("resource.aws_instance", IS_SMALL, "${self.instance_type} is large", more)
}

/// Asserts that `rule` finds exactly what is marked in the repository.
#[track_caller]
fn check_rule(rule: &str, files: &str) -> Run {
    check(&[".", ONLY], &format!("{files}\n# file: {RULE_FILE}\n{rule}"))
}

fn lint(rule: &str, module: &str) -> Run {
    Repository::broken(&[(RULE_FILE, rule), ("main.tf", module)]).lint(&[ONLY])
}

#[test]
fn the_shipped_rules_agree_with_their_examples() {
    // On Windows this has a drive and backslashes.
    let folder = files::canonical("examples/house-rules".as_ref()).unwrap();
    let flag = format!("--rules={}", folder.join("*.hcl").to_str().unwrap());
    let repository = Repository::new(&[]);
    let run = repository.lint(&[&flag, "--test-rules"]);
    assert_eq!((run.status, run.findings()), (0, vec![]));

    let listed = repository.run(&[&flag, "--list-rules"]).stdout;
    let names: Vec<_> = listed.split_whitespace().filter(|it| it.starts_with("acme_")).collect();
    assert!(names.len() >= 10, "{listed}");
    for name in names {
        let page = repository.run(&[&flag, "--explain", name]).stdout;
        assert!(page.contains("Reported:") && page.contains("Accepted:"), "{page}");
    }
}

#[test]
fn only_the_examples_that_disagree_are_shown() {
    let example = |size| format!("{:?}", LARGE.replace("m5.large", size));
    let [large, small, other_large, other_small] = ["m5.a", "t3.b", "m5.c", "t3.d"].map(example);
    let more = format!(
        "when = strcontains(block.file, \"dev/\")\nbad = [{large}, {small}]\n\
         good = [{other_large}, {other_small}]"
    );
    let run = Repository::new(&[(RULE_FILE, &small_machines(&more))]).run(&["--test-rules"]);
    let shown = ["m5.a", "t3.b", "m5.c", "t3.d"].map(|size| run.stdout.contains(size));
    assert_eq!((run.status, shown), (2, [false, true, true, false]), "{}", run.stdout);
}
