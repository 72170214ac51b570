//! Plugins that fail, die or hang.

use std::{process, thread};

use crate::lab::{INSTALLED, Lab, Run};
use crate::probe::{Probe, range};

/// Each module has a finding of a built-in rule.
const MODULES: &[(&str, &str)] = &[
    ("a/main.tf", "variable a {}"),
    ("b/main.tf", "variable b {}"),
    (".tflint.hcl", "plugin probe { enabled = true }\nconfig { disabled_by_default = true }\n"),
];

fn lint(lab: &Lab) -> Run {
    lab.run(&[".", "--enable-rule=terraform_typed_variables", "--enable-rule=probe_rule"])
}

#[track_caller]
fn assert_fails_beside_findings(lab: &Lab, expected: &str) {
    let run = lint(lab);
    run.assert_fails(expected);
    assert!(run.errors[0].starts_with("plugin \"probe\" "), "{}", run.output);
    assert_eq!(run.findings.len(), 2, "{}", run.output);
}

#[test]
fn a_program_that_is_no_plugin_is_an_error() {
    let lab = Lab::without_plugin(MODULES);
    for (script, expected) in [
        ("exit 0", "ended before its handshake (exit status: 0)"),
        ("echo no licence >&2; exit 3", "ended before its handshake (exit status: 3): no licence"),
        ("echo Welcome; exec sleep 600", "printed \"Welcome\" in place of a handshake"),
        ("yes | tr -d '\\n'", "in place of a handshake"),
        ("echo '1|10|unix|x|grpc|'", "speaks protocol 10"),
        ("echo \"1|11|unix|$HOME/absent|grpc|\"", "died"),
    ] {
        lab.install(script);
        assert_fails_beside_findings(&lab, expected);
    }
    std::fs::remove_file(lab.path(INSTALLED)).unwrap();
    std::fs::write(lab.path(INSTALLED), "").unwrap();
    assert_fails_beside_findings(&lab, "could not be started");
}

#[test]
fn a_program_that_prints_nothing_is_stopped() {
    let mut lab = Lab::without_plugin(MODULES);
    lab.install("exec sleep 600");
    lab.environment.push(("RLINT_PLUGIN_TIMEOUT", "1".into()));
    assert_fails_beside_findings(&lab, "no answer in 1s; RLINT_PLUGIN_TIMEOUT");
    lab.environment.push(("RLINT_PLUGIN_TIMEOUT", "soon".into()));
    assert_fails_beside_findings(&lab, "must be a whole number");
}

#[test]
fn a_rule_that_hangs_is_stopped() {
    let probe = Probe::new(|_| {
        loop {
            thread::park();
        }
    });
    let mut lab = Lab::new(probe, MODULES);
    lab.environment.push(("RLINT_PLUGIN_TIMEOUT", "2".into()));
    assert_fails_beside_findings(&lab, "no answer");
}

#[test]
fn a_frozen_process_is_stopped() {
    let probe = Probe::new(|_| {
        let stop = process::Command::new("sh").args(["-c", "kill -s STOP $PPID"]).status();
        stop.map(drop).map_err(|error| error.to_string())
    });
    let mut lab = Lab::new(probe, MODULES);
    lab.environment.push(("RLINT_PLUGIN_TIMEOUT", "2".into()));
    assert_fails_beside_findings(&lab, "no answer");
}

#[test]
fn a_crash_is_one_error_with_its_cause() {
    let probe = Probe::new(|_| {
        eprint!("a log line\npanic: index out of range\n\ngoroutine 1 [running]:\n");
        process::exit(2)
    });
    let expected = "died before its work was done (exit status: 2): panic: index out of range";
    assert_fails_beside_findings(&Lab::new(probe, MODULES), expected);
}

#[test]
fn a_rule_that_fails_costs_only_the_rest_of_that_module() {
    let probe = Probe::new(|runner| {
        let file = runner.files()?.into_keys().next().unwrap();
        runner.report(&range(&file, (1, 1), (1, 2)), "found")?;
        if file == "a/main.tf" { Err("100% é".into()) } else { Ok(()) }
    });
    let run = lint(&Lab::new(probe, MODULES));
    run.assert_fails("plugin \"probe\" failed in `a`: 100% é");
    assert_eq!(run.findings.len(), 4);
}
