//! Where a plugin's findings are reported, and which are not.

use serde_json::json;
use tflint::wire::messages::NOTICE;

use crate::lab::{EMPTY_MODULE, Lab};
use crate::probe::{Outcome, Probe, Runner, range};

/// Reports each resource's `size` with its value.
pub(crate) fn report_sizes(runner: &mut Runner) -> Outcome {
    for size in runner.expressions("resource type name { size = 0 }")? {
        runner.report(&size.range, &runner.evaluate(&size, "\"string\"")?)?;
    }
    Ok(())
}

#[test]
fn a_finding_has_the_severity_and_the_link_of_its_rule() {
    let probe = Probe::new(|runner| {
        for severity in 1..=NOTICE {
            runner.rule.severity = severity;
            runner.report(&range("main.tf", (1, 1), (1, 7)), &severity.to_string())?;
        }
        Ok(())
    });
    let run = Lab::new(probe, EMPTY_MODULE).run_as_tflint(&[]);
    let rules: Vec<_> = run.details.iter().map(|it| it["rule"].clone()).collect();
    let rule = |severity| json!({"name": "probe_rule", "severity": severity, "link": "https://example.com/probe_rule"});
    assert_eq!((run.status, rules), (2, ["error", "warning", "info"].map(rule).into()));
}

#[test]
fn a_range_that_is_in_no_text_is_reported_as_it_is() {
    let probe = Probe::new(|runner| {
        for file in ["net/README.md", "net/absent.tf", "net/main.tf", "net/ignored.tf", "top.tf"] {
            runner.report(&range(file, (1, 1), (0, 0)), "odd")?;
        }
        Ok(())
    });
    let files = [("net/main.tf", "\n"), ("net/ignored.tf", "# tflint-ignore-file: all\n")];
    let expected = ["net/README.md", "net/absent.tf", "net/main.tf", "top.tf"];
    let expected = expected.map(|file| format!("probe_rule {file}:1:1-0:0 odd"));
    assert_eq!(Lab::new(probe, &files).run_as_tflint(&["--chdir=net"]).findings, expected);
}

#[test]
fn a_finding_in_no_file_names_its_module() {
    let probe = Probe::new(|runner| runner.report(&range("", (0, 0), (0, 0)), "nowhere"));
    let lab = Lab::new(probe, &[("main.tf", ""), ("net/main.tf", "")]);
    assert_eq!(lab.run_as_tflint(&[]).findings, ["probe_rule :0:0-0:0 nowhere"]);
    assert_eq!(lab.run(&["net"]).findings, ["probe_rule net:0:0-0:0 nowhere"]);
    for format in ["default", "compact", "checkstyle", "junit", "sarif", "github", "gitlab"] {
        let run = lab.run(&["--format", format]);
        assert!(run.status == 2 && run.output.contains("nowhere"), "{}", run.output);
    }
}

#[test]
fn comments_and_filters_hide_findings() {
    let main =
        "resource a b { size = 1 }\n\n# tflint-ignore: probe_rule\nresource a c { size = 2 }\n";
    let files = [("main.tf", main), ("other.tf", "resource a d { size = 3 }")];
    let run = Lab::new(Probe::new(report_sizes), &files).run_as_tflint(&["--filter=main.tf"]);
    assert_eq!(run.findings, [r#"probe_rule main.tf:1:23-1:24 "1""#]);
}

#[test]
fn a_finding_in_a_called_module_is_at_the_argument_that_causes_it() {
    let root = "module a {\n  source = \"./a\"\n  count  = 2\n  size   = count.index\n}\n\
        module b {\n  source = \"./a\"\n  # tflint-ignore: probe_rule\n  size = 5\n}\n";
    let outer =
        "variable size {}\nmodule b {\n  source = \"../b\"\n  inner  = \"x${var.size}\"\n}\n";
    let inner = "variable inner {}\nvariable own { default = 7 }\n\
        resource a passed { size = var.inner }\nresource a defaulted { size = var.own }\n\
        resource a literal { size = 8 }\n";
    let files = [("main.tf", root), ("a/main.tf", outer), ("b/main.tf", inner)];
    let lab = Lab::new(Probe::new(report_sizes), &files);
    let run = lab.run_as_tflint(&[]);
    let expected = ["x0", "x1"].map(|value| format!("probe_rule main.tf:4:12-4:23 \"{value}\""));
    assert_eq!(run.findings, expected);
    let callers = run.details[0]["callers"].as_array().unwrap().iter();
    let callers: Vec<_> = callers.map(|it| it["filename"].as_str().unwrap()).collect();
    assert_eq!(callers, ["main.tf", "a/main.tf", "b/main.tf"]);
    assert_eq!(lab.run_as_tflint(&["--call-module-type=none"]).findings, [""; 0]);
}

#[test]
fn each_environment_is_checked() {
    let files = [
        ("main.tf", "variable size {}\nresource a b { size = var.size }\n"),
        ("envs/dev.tfvars", "size = 1"),
        ("envs/prd.tfvars", "size = 2"),
    ];
    let run = Lab::new(Probe::new(report_sizes), &files).run(&["--environments=envs/*.tfvars"]);
    let [dev, prd] = &run.findings[..] else { panic!("{}", run.output) };
    assert!(dev.contains("\"1\"; this holds in") && dev.contains("dev"), "{dev}");
    assert!(prd.contains("\"2\"; this holds in") && prd.contains("prd"), "{prd}");
}

#[test]
fn strict_mode_shows_a_plugin_no_more_than_tflint_would() {
    let text = "variable n {}\nresource a b {\n  count = var.n\n  size  = 1\n}\nresource a c { size = 2 }\n";
    let run = Lab::new(Probe::new(report_sizes), &[("main.tf", text)]).run(&["--strict"]);
    assert_eq!(run.findings, [r#"probe_rule main.tf:6:23-6:24 "2""#]);
}

#[test]
fn a_sensitive_value_does_not_reach_the_report() {
    let probe = Probe::new(|runner| {
        report_sizes(runner)?;
        let size = &runner.expressions("resource type name { size = 0 }")?[0];
        Err(runner.evaluate(size, "\"string\"")?.replace('"', ""))
    });
    let text = "variable key { sensitive = true }\nresource a b { size = var.key }\n";
    let run = Lab::new(probe, &[("main.tf", text)]).run(&["--var=key=hunter2hunter2"]);
    assert_eq!(run.findings, ["probe_rule main.tf:2:23-2:30 (sensitive) sensitive"]);
    run.assert_fails("(sensitive)");
    assert!(!run.output.contains("hunter2"), "{}", run.output);
}

#[test]
fn a_module_with_a_syntax_error_is_skipped_with_a_note() {
    let files = [
        ("a/main.tf", "resource a b { size = 1 }"),
        ("a/broken.tf", "x {"),
        ("b/main.tf", "resource a b { size = 2 }"),
    ];
    let run = Lab::new(Probe::new(report_sizes), &files).run(&["."]);
    assert_eq!(run.findings, [r#"probe_rule b/main.tf:1:23-1:24 "2""#]);
    assert!(run.status == 1 && run.output.contains("did not check `a`"), "{}", run.output);
}

#[test]
fn a_rule_stops_at_the_limit_on_findings() {
    let probe = Probe::new(|runner| {
        (1..6).try_for_each(|column| runner.report(&range("main.tf", (1, column), (1, 7)), "x"))
    });
    let mut lab = Lab::new(probe, EMPTY_MODULE);
    lab.environment.push(("RLINT_MAX_FINDINGS", "2".into()));
    let run = lab.run(&[]);
    assert!(run.findings.len() == 2 && run.output.contains("probe_rule stopped"), "{}", run.output);
}
