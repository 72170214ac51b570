//! `--fix`, `--unsafe-fixes` and `--diff`.

use serde_json::json;

use crate::repository::{Repository, Run};

pub(crate) const ONLY_UNUSED: &str = "--only=terraform_unused_declarations";
pub(crate) const ONLY_COMMENTS: &str = "--only=terraform_comment_syntax";

/// `[fixable, fixed]` of each finding.
pub(crate) fn fix_states(run: &Run) -> serde_json::Value {
    let report = run.json();
    let issues = report["issues"].as_array().unwrap().iter();
    issues.map(|issue| json!([issue["fixable"], issue["fixed"]])).collect()
}

#[test]
fn unsafe_fixes_wait_for_their_flag() {
    let guard = "locals {\n  guard = path.cwd == \"/\" ? tobool(\"Not here.\") : null\n}\n";
    let kept = format!("variable \"a\" {{}}\n{guard}");
    let repository = Repository::new(&[("main.tf", &format!("{kept}data \"x\" \"y\" {{}}\n"))]);

    let told = repository.run(&[ONLY_UNUSED]).stdout;
    assert!(
        told.contains("; 1 fixable with --fix; 2 fixable with --fix --unsafe-fixes."),
        "{told}"
    );

    let run = repository.lint(&[ONLY_UNUSED, "--fix"]);
    assert_eq!(fix_states(&run), json!([[true, false], [true, false], [true, true]]));
    assert_eq!((run.status, repository.read("main.tf")), (2, kept));

    let told = repository.run(&[ONLY_UNUSED, "--fix", "--unsafe-fixes"]).stdout;
    assert!(told.contains("2 warnings; 2 fixed."), "{told}");
    assert_eq!(repository.read("main.tf"), "locals {\n}\n");
}

#[test]
fn nested_fixes_keep_their_grouping_and_are_reported_once() {
    let text = "a = lookup(\"${x ? y : z}\", \"k\")\nb = \"${\"${1 + 2}\"}\" * 3\n";
    let repository = Repository::new(&[("main.tf", &format!("locals {{\n{text}}}\n"))]);
    let rules = ["--only=terraform_deprecated_lookup", "--only=terraform_deprecated_interpolation"];
    let run = repository.lint(&[&rules[..], &["--fix"]].concat());
    assert_eq!(run.places(), ["main.tf:2", "main.tf:2", "main.tf:3", "main.tf:3"]);
    assert_eq!(
        repository.read("main.tf"),
        "locals {\na = (x ? y : z)[\"k\"]\nb = (1 + 2) * 3\n}\n"
    );
}

#[test]
fn a_chain_of_any_length_goes_in_one_run() {
    let links: String = (0..50).map(|n| format!("  n{n} = local.n{}\n", n + 1)).collect();
    let repository = Repository::new(&[
        ("a.tf", &format!("locals {{\n{links}}}\n")),
        ("b.tf", "locals { n50 = 1 }\n"),
    ]);
    let run = repository.lint(&[ONLY_UNUSED, "--fix"]);
    assert_eq!(fix_states(&run), json!(vec![[true, true]; 51]));
    assert_eq!(repository.read("a.tf") + &repository.read("b.tf"), "locals {\n}\nlocals {}\n");
}

#[test]
fn only_named_files_are_written() {
    let repository = Repository::new(&[("m/a.tf", "// a\n"), ("m/b.tf", "// b\n")]);
    let run = repository.lint(&[ONLY_COMMENTS, "--fix", "--chdir=m", "./b.tf"]);
    assert_eq!(fix_states(&run), json!([[true, false], [true, true]]));
    assert_eq!(repository.read("m/a.tf") + &repository.read("m/b.tf"), "// a\n# b\n");
}

#[test]
fn a_diff_is_alone_on_standard_output_and_writes_nothing() {
    let text = "// a\r\nlocals {}";
    let repository = Repository::new(&[("my env/main.tf", text)]);
    let run = repository.run(&[ONLY_COMMENTS, "--fix", "--diff", "."]);
    assert_eq!(
        run.stdout,
        "--- a/my env/main.tf\t\n+++ b/my env/main.tf\t\n@@ -1,2 +1,2 @@\n-// a\r\n+# a\r\n locals {}\n\\ No newline at end of file\n"
    );
    assert!(run.stderr.contains("1 fixable with --fix"), "{}", run.stderr);
    assert_eq!((run.status, &*repository.read("my env/main.tf")), (2, text));
}

#[test]
fn a_diff_hides_secrets() {
    let text = "variable \"a\" {\n  sensitive = true\n  default   = \"hunter2\"\n}\nprovider \"aws\" { token = \"hunter2${a[0]}\" }\n";
    let run = Repository::new(&[("main.tf", text)]).run(&[ONLY_UNUSED, "--diff", "--unsafe-fixes"]);
    assert!(run.stdout.contains("-  default   = (sensitive)\n"), "{}", run.stdout);
    assert!(run.stdout.contains("\"(sensitive)${a[0]}\""));
    assert!(!(run.stdout + &run.stderr).contains("hunter2"));
}

#[test]
fn a_diff_hides_a_value_that_becomes_write_only() {
    let text = "resource \"aws_ssm_parameter\" \"n\" {\n  value = \"hunter2\"\n}\n";
    let run = Repository::new(&[("a.tf", text)]).run(&[
        "--enable-plugin=aws",
        "--only=aws_write_only_arguments",
        "--diff",
        "--unsafe-fixes",
    ]);
    assert!(run.stdout.contains("+  value_wo "));
    assert!(!(run.stdout + &run.stderr).contains("hunter2"));
}

#[test]
fn a_plugin_fixes_native_syntax_only() {
    let json = r#"{"resource": {"aws_ssm_parameter": {"j": {"value": "x"}}}}"#;
    let native = "resource \"aws_ssm_parameter\" \"n\" {\n  value = \"x\"\n}\n";
    let repository = Repository::new(&[("a.tf", native), ("b.tf.json", json)]);
    let run = repository.lint(&[
        "--enable-plugin=aws",
        "--only=aws_write_only_arguments",
        "--fix",
        "--unsafe-fixes",
    ]);
    assert_eq!(fix_states(&run), json!([[true, true], [false, false]]));
    assert!(
        repository.read("a.tf").contains("  value_wo         = \"x\"\n  value_wo_version = 1\n")
    );
    assert_eq!(repository.read("b.tf.json"), json);
}

#[test]
fn formatting_and_other_fixes_settle_together() {
    let repository =
        Repository::new(&[("main.tf", "\u{feff}output o {\r\nvalue=\"${a.0}\"// c\r\n}")]);
    let args =
        ["--only=terraform_format", "--only=terraform_deprecated_index", ONLY_COMMENTS, "--fix"];
    assert_eq!(repository.run(&args).status, 2);
    assert_eq!(repository.read("main.tf"), "\u{feff}output \"o\" {\r\n  value = a[0] # c\r\n}");
    assert_eq!(repository.run(&args).status, 0);
}
