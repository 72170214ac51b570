//! What SARIF 2.1.0 and GitHub's code scanning demand.

use serde_json::{Value, json};

use crate::repository::{ONLY_TYPED, Repository, Run, UNTYPED};

fn runs(repository: &Repository, args: &[&str]) -> Value {
    repository.run(&[&["--format=sarif"], args].concat()).json()["runs"].take()
}

fn place(run: &Value) -> &Value {
    &run["results"][0]["locations"][0]["physicalLocation"]
}

#[test]
fn an_error_in_no_file_is_a_notification() {
    for (text, has_results) in [("", false), (UNTYPED, true)] {
        let runs = runs(
            &Repository::new(&[("main.tf", text)]),
            &[ONLY_TYPED, "--output=json=main.tf/a.json"],
        );
        assert_eq!(runs[1]["results"], json!([]));
        let invocation = &runs[1]["invocations"][0];
        let notification = &invocation["toolExecutionNotifications"][0];
        assert!(notification["message"]["text"].as_str().unwrap().contains("a.json"));
        assert_eq!(notification["level"], "error");
        assert_eq!(invocation["executionSuccessful"], has_results);
    }
}

#[test]
fn columns_are_code_points() {
    // One grapheme cluster, three code points, five UTF-16 units.
    let cluster = "👩\u{200d}💻";
    for repeats in [1, 300] {
        let comment = format!("/* {} */ ", cluster.repeat(repeats));
        let json = format!("{{\t\"//\": \"{}\",\t\"variable\": {{\"a\": ", cluster.repeat(repeats));
        for (name, before, rest, run) in [
            ("main.tf", &comment, "variable \"a\" {}", 0),
            ("main.tf", &comment, "@", 1),
            ("main.tf.json", &json, "{}}}", 0),
        ] {
            let bom = if name == "main.tf" { "\u{feff}" } else { "" };
            let runs = runs(
                &Repository::broken(&[(name, &format!("{bom}{before}{rest}"))]),
                &[ONLY_TYPED],
            );
            assert_eq!(runs[run]["columnKind"], "unicodeCodePoints");
            let region = &place(&runs[run])["region"];
            let length = if rest.starts_with("variable") { 12 } else { 1 };
            let start = before.chars().count() + 1;
            assert_eq!(
                [&region["startColumn"], &region["endColumn"]],
                [start, start + length],
                "{rest}"
            );
        }
    }
}

#[test]
fn every_rule_has_descriptions_and_help() {
    let instance = "resource \"aws_instance\" \"a\" { instance_type = \"t2.huge\" }";
    let files = [("a/main.tf", &*format!("{UNTYPED}{instance}")), ("b/main.tf", "@")];
    let runs = runs(
        &Repository::broken(&files),
        &[".", ONLY_TYPED, "--enable-plugin=aws", "--only=aws_instance_invalid_type"],
    );
    let rules =
        [0, 1].map(|run| runs[run]["tool"]["driver"]["rules"].as_array().unwrap().clone()).concat();
    assert_eq!(rules.len(), 3);
    for rule in &rules {
        for key in ["shortDescription", "fullDescription", "help"] {
            assert_ne!(rule[key]["text"].as_str().unwrap(), "", "{rule}");
        }
    }
    assert!(rules[0]["help"]["markdown"].as_str().unwrap().contains("```hcl"));
    assert!(!rules[0]["help"]["text"].as_str().unwrap().contains("```"));
}

#[test]
fn a_message_holds_no_placeholder_or_link() {
    let text = "resource \"aws_instance\" \"a\" { instance_type = \"{0} [a](1)\" }";
    let runs = runs(
        &Repository::new(&[("main.tf", text)]),
        &["--enable-plugin=aws", "--only=aws_instance_invalid_type"],
    );
    let message = runs[0]["results"][0]["message"]["text"].as_str().unwrap();
    assert!(message.contains(r"{{0}} \[a\](1)"), "{message}");
}

#[test]
fn a_file_above_the_starting_folder_has_an_absolute_uri() {
    let repository = Repository::new(&[("a b/main.tf", UNTYPED), ("start/main.tf", "")]);
    let run = Run::of(&mut repository.command("start", &[ONLY_TYPED, "--format=sarif", "../a b"]));
    let file = url::Url::from_file_path(files::canonical(&repository.path("a b/main.tf")).unwrap());
    assert_eq!(place(&run.json()["runs"][0])["artifactLocation"]["uri"], file.unwrap().as_str());
}
