//! A long row of equal calls costs the rules about plans little, and changes none of their findings.

use std::cell::Cell;

use rlint_query::testing::Test;
use rlint_sdk::plan::{Instance, Plan};
use rlint_sdk::{Query, Rule, Ruleset, Severity};

const RULES: &[Rule] = &[Rule::on_plan("names", Severity::Error, names).on(&["resource.x_a"])];
static SEES_ALL: Ruleset = Ruleset::new("x", "1").rules(RULES);
static COUNTS_NONE: Ruleset = SEES_ALL.counts_no_instances();

thread_local! {
    static MOST_SEEN: Cell<usize> = const { Cell::new(0) };
}

const CHILD: &str = r#"
variable "name" {}
resource "x_a" "a" { name = var.name }
output "name" { value = x_a.a.name }
"#;
const PARENT: &str = r#"
variable "name" {}
module "inner" {
  source = "../child"
  name   = var.name
}
"#;

/// The name says what is wrong with an instance.
fn names(plan: &mut Plan) {
    let all = plan.instances(vec![Query::resource("x_a").attribute("name")]);
    MOST_SEEN.set(MOST_SEEN.get().max(all.len()));
    let place = |instance: &Instance| instance.body.arguments[0].place;
    for (index, instance) in all.iter().enumerate() {
        let Some(name) = instance.body.text("name") else { continue };
        let mut namesakes = all[..index].iter().filter(|it| it.body.text("name") == Some(name));
        let rival = match name {
            "fine" => continue,
            "like the first" => namesakes.next(),
            "like the previous" => namesakes.next_back(),
            _ => Some(instance),
        };
        if let Some(rival) = rival {
            let message = format!("{} is {name}: {}", instance.address, rival.address);
            plan.report(place(instance), message).earlier(place(rival));
        }
    }
}

fn calls(source: &str, names: &[&str]) -> String {
    let call = |(number, name)| {
        format!("module \"m{number}\" {{\n  source = \"{source}\"\n  name = \"{name}\"\n}}\n")
    };
    names.iter().enumerate().map(call).collect()
}

/// Requires the same findings with and without the promise. Gives their number, and the most
/// instances that the rule saw with it.
#[track_caller]
fn found_and_seen(root: &str) -> (usize, usize) {
    let [all, shortened] = [&SEES_ALL, &COUNTS_NONE].map(|ruleset| {
        MOST_SEEN.set(0);
        let test = Test::new(ruleset).only("names");
        let findings = test.file("child/main.tf", CHILD).file("parent/main.tf", PARENT).run(root);
        Vec::from_iter(findings.findings.into_iter().map(|it| (it.line, it.text, it.message)))
    });
    assert_eq!(shortened, all);
    (all.len(), MOST_SEEN.get())
}

#[test]
fn three_calls_stand_for_a_row() {
    for source in ["./child", "./parent"] {
        for (name, found) in [("fine", 0), ("bad", 20), ("like the first", 19)] {
            assert_eq!(found_and_seen(&calls(source, &[name; 20])), (found, 3), "{source} {name}");
        }
    }
}

#[test]
fn the_instances_of_one_call_are_a_row_where_their_values_are_equal() {
    let call = |name: &str| {
        format!("module \"m\" {{\n  source = \"./child\"\n  count = 30\n  name = {name}\n}}\n")
    };
    assert_eq!(found_and_seen(&call("\"like the first\"")), (1, 3));
    assert_eq!(found_and_seen(&call("count.index == 15 ? \"bad\" : \"fine\"")), (1, 7));
}

#[test]
fn a_call_that_differs_or_another_block_ends_a_row() {
    let names = [&["fine"; 10][..], &["bad"], &["fine"; 10]].concat();
    assert_eq!(found_and_seen(&calls("./child", &names)), (1, 7));

    let between = "resource \"x_a\" \"own\" { name = \"like the first\" }\nmodule \"m10\"";
    let root = calls("./child", &["like the first"; 20]).replace("module \"m10\"", between);
    assert_eq!(found_and_seen(&root), (20, 7));
}

#[test]
fn calls_are_all_shown_if_anything_refers_to_one() {
    let root = calls("./child", &["bad"; 20]) + "output \"o\" { value = module.m7.name }\n";
    assert_eq!(found_and_seen(&root), (20, 20));
}

#[test]
fn a_second_check_has_the_whole_limit_on_work() {
    let call = |number| {
        format!(
            "module \"m{number}\" {{\n  source = \"./child\"\n  count = 1000\n  name = \"module.m0[1].x\"\n}}\n"
        )
    };
    let own = "resource \"x_a\" \"own\" {\n  count = 2\n  name = \"like the first\"\n}\n";
    assert_eq!(found_and_seen(&((0..40).map(call).collect::<String>() + own)), (41, 40_002));
}

#[test]
fn calls_are_all_shown_if_the_second_and_the_last_get_different_findings() {
    assert_eq!(found_and_seen(&calls("./child", &["like the previous"; 20])), (19, 20));
    // This text must not be taken for the address of the second call.
    assert_eq!(found_and_seen(&calls("./child", &["module.m1.x"; 20])), (20, 20));
}
