//! `--fix`, for which a plugin sends whole files.

use crate::lab::{Lab, Run};
use crate::probe::{Outcome, Probe, Runner};

/// Reports each local that is written `old`, with a fix that writes `new`.
fn replace(runner: &mut Runner, old: &str, new: &str) -> Outcome {
    let mut locals = runner.expressions("locals { all = 0 }")?;
    locals.retain(|it| it.source == old);
    for local in locals.iter().rev() {
        let (at, file) = (&local.range, &*local.range.filename);
        let bytes = at.start.byte as usize..at.end.byte as usize;
        let change = |_: &str, text: &str| [&text[..bytes.start], new, &text[bytes.end..]].concat();
        runner.report_with_fix(at, &[file], change)?;
    }
    Ok(())
}

fn two_rules() -> Probe {
    let mut probe = Probe::new(|runner| replace(runner, "1", "true"));
    probe.rules.push(("probe_other", |runner| replace(runner, "2", "null")));
    probe
}

const TEXT: &str =
    "locals {\n  a = 1\n  b = 2\n  c = 1\n\n  # tflint-ignore: probe_rule\n  d = 1\n}\n";
const FIXED: &str =
    "locals {\n  a = true\n  b = null\n  c = true\n\n  # tflint-ignore: probe_rule\n  d = 1\n}\n";

#[test]
fn the_fixes_of_several_rules_reach_several_files() {
    let lab = Lab::new(two_rules(), &[("main.tf", TEXT), ("b.tf.json", r#"{"locals": {"e": 2}}"#)]);
    let states = |run: &Run| {
        Vec::from_iter(run.details.iter().map(|it| (it["fixable"] == true, it["fixed"] == true)))
    };
    let run = lab.run_as_tflint(&[]);
    assert_eq!((states(&run), &*run.files["main.tf"]), (vec![(true, false); 4], TEXT));

    let run = lab.run_as_tflint(&["--fix"]);
    assert_eq!((run.status, states(&run)), (2, vec![(true, true); 4]));
    assert_eq!(run.files["main.tf"], FIXED);
    assert_eq!(run.files["b.tf.json"], r#"{"locals": {"e": null}}"#);
}

#[test]
fn a_fix_keeps_the_mark_and_the_line_ends() {
    let windows = |text: &str| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    let lab = Lab::new(two_rules(), &[("main.tofu", &windows(TEXT))]);
    assert_eq!(lab.run(&["--fix"]).files["main.tofu"], windows(FIXED));
}

#[test]
fn only_the_files_that_were_named_are_written() {
    let lab = Lab::new(two_rules(), &[("a.tf", "locals { e = 1 }"), ("main.tf", TEXT)]);
    let run = lab.run(&["--fix", "main.tf"]);
    assert_eq!([&run.files["a.tf"], &run.files["main.tf"]], ["locals { e = 1 }", FIXED]);

    let run = lab.run(&["--diff"]);
    assert!(run.output.contains("+  b = null") && run.files["main.tf"] == TEXT, "{}", run.output);
}

#[test]
fn a_fix_that_moves_text_is_applied_whole_or_not_at_all() {
    let probe = Probe::new(|runner| {
        for block in runner.content("output name {}")?.blocks {
            let (from, line) =
                (&*block.header.filename, format!("output {} {{}}\n", block.labels[0]));
            let change = |file: &str, text: &str| {
                if file == from { text.replace(&line, "") } else { text.to_owned() + &line }
            };
            if from != "outputs.tf" {
                runner.report_with_fix(&block.header, &[from, "outputs.tf"], change)?;
            }
        }
        Ok(())
    });
    let files = [("a.tf", "# a\noutput a {}\n"), ("b.tf", "output b {}\n"), ("outputs.tf", "")];
    let lab = Lab::new(probe, &files);
    let texts = |run: Run| files.map(|(name, _)| run.files[name].clone());
    assert_eq!(texts(lab.run_as_tflint(&["--fix"])), ["# a\n", "", "output a {}\noutput b {}\n"]);
    assert_eq!(texts(lab.run(&["--fix", "a.tf"])), files.map(|(_, text)| text));
}

#[test]
fn a_fix_that_does_not_parse_is_an_error_and_writes_nothing() {
    let lab = Lab::new(Probe::new(|runner| replace(runner, "1", "(")), &[("main.tf", TEXT)]);
    let run = lab.run(&["--fix"]);
    run.assert_fails("would not parse. This is a fault in probe_rule");
    assert_eq!(run.files["main.tf"], TEXT);
}

#[test]
fn fixes_that_undo_each_other_are_an_error() {
    let mut probe = Probe::new(|runner| replace(runner, "1", "2"));
    probe.rules.push(("probe_other", |runner| replace(runner, "2", "1")));
    let run = Lab::new(probe, &[("main.tf", TEXT)]).run(&["--fix"]);
    run.assert_fails("do not settle");
    assert_eq!(run.files["main.tf"], TEXT);
}
