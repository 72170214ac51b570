//! The report formats, report files and exit statuses.

use std::process::Stdio;

use diagnostic::{
    Diagnostic, Error, Fix, Label, Location, Needs, Position, Report, RuleInfo, Safety, Severity,
};
use quick_xml::events::Event;
use rlint::output::Format;
use serde_json::Value;

use crate::repository::{ONLY_TYPED, Repository, Run, UNTYPED};

/// One of each kind of entry, with text that is special in every format.
fn sample() -> Report {
    let file = hcl::File::parse("a b/<&>,:%.tf", "locals {\n  size = \"t9\"\n}\n");
    let at = |start, end| Location::from(file.at(hcl::Span::new(start, end)));
    let absent = Location {
        file: "outputs.tf".into(),
        start: Position { line: 1, column: 1 },
        ..Location::default()
    };
    let finding = |name: &'static str, severity, location, link: &str| {
        let rule = RuleInfo {
            name: name.into(),
            severity,
            summary: "Finds it.".into(),
            page: String::new(),
            link: link.into(),
            aliases: Vec::new(),
            needs: Needs::default(),
        };
        let mut finding =
            Diagnostic::new(&rule.into(), location, "\"t9\" ]]> 100%\n::error::\u{1b}[0m");
        if severity == Severity::Warning {
            finding.fix = Some(Box::new(Fix::new(Safety::Safe, Vec::new())));
        }
        finding
    };
    let mut called = finding("acme_size", Severity::Error, at(18, 22), "https://example.com/size");
    called.labels = [at(18, 22), at(11, 15), at(0, 6)].map(Label::Passed).into();
    Report {
        findings: [
            finding("acme_block", Severity::Warning, at(0, 24), ""),
            called,
            finding("acme_file", Severity::Notice, absent, ""),
        ]
        .map(Box::new)
        .into(),
        errors: vec![Error::new("No place"), Error::at(at(11, 15), "Bad name", "Rename it.")],
        ..Report::default()
    }
}

fn render(format: Format, report: &Report) -> String {
    let mut out = Vec::new();
    format.write(report, false, &mut out).unwrap();
    format.write_other_errors(report, false, &mut out).unwrap();
    String::from_utf8(out).unwrap().replace(rlint::VERSION, "[version]")
}

#[test]
fn every_format_has_its_shape() {
    for format in <Format as clap::ValueEnum>::value_variants() {
        insta::assert_snapshot!(format!("{format:?}").to_lowercase(), render(*format, &sample()));
    }
}

#[test]
fn text_survives_an_xml_parser() {
    for (format, element) in [(Format::Checkstyle, "error"), (Format::Junit, "failure")] {
        let xml = render(format, &sample());
        let mut reader = quick_xml::Reader::from_str(&xml);
        let mut intact = 0;
        loop {
            match reader.read_event().unwrap() {
                Event::Start(tag) | Event::Empty(tag) if tag.name().as_ref() == element => {
                    let message = tag.try_get_attribute("message").unwrap().unwrap();
                    let message =
                        message.normalized_value(quick_xml::XmlVersion::Explicit1_0).unwrap();
                    intact +=
                        usize::from(message.ends_with("\"t9\" ]]> 100%\n::error::\\u{1b}[0m"));
                }
                Event::Eof => break,
                _ => {}
            }
        }
        assert_eq!(intact, 3);
    }
}

#[test]
fn junit_names_differ_within_a_class() {
    let mut report = sample();
    report.append(sample());
    let xml = render(Format::Junit, &report);
    for name in ["acme_file outputs.tf:1,1-0,0", "application_error"] {
        for suffix in ["", " 2"] {
            assert_eq!(xml.matches(&format!(" name=\"{name}{suffix}\"")).count(), 1, "{xml}");
        }
    }
}

#[test]
fn gitlab_fingerprints_are_distinct_and_survive_a_move() {
    let fingerprints = |text: &str| {
        let report =
            Repository::new(&[("main.tf", text)]).run(&[ONLY_TYPED, "-f", "gitlab"]).json();
        [0, 1].map(|index| report[index]["fingerprint"].as_str().unwrap().to_owned())
    };
    let before = fingerprints(&UNTYPED.repeat(2));
    assert_ne!(before[0], before[1]);
    assert_eq!(before, fingerprints(&format!("\n\n{}", UNTYPED.repeat(2))));
}

#[test]
fn report_files_are_written_even_if_the_run_fails() {
    let repository = Repository::new(&[("main.tf", UNTYPED)]);
    let run = repository.run(&[
        "--config=absent.hcl",
        "--output=json=out/a=b.json",
        "--output=default=a.txt",
    ]);
    assert_eq!(run.status, 1);
    let report: Value = serde_json::from_str(&repository.read("out/a=b.json")).unwrap();
    assert!(report["errors"][0]["message"].as_str().unwrap().contains("absent.hcl"));
    assert_eq!(repository.read("a.txt"), run.stderr);
}

#[test]
fn a_report_that_cannot_be_written_is_an_error() {
    let repository = Repository::new(&[("main.tf", UNTYPED)]);
    repository.lint(&["--force", "--output=junit=main.tf/a.xml"]).assert_error("", "main.tf/a.xml");
}

#[test]
fn usage_errors_come_in_the_chosen_format() {
    let repository = Repository::new(&[]);
    repository.lint(&["--recursiv"]).assert_error("", "'--recursive'");
    repository.lint(&["--output=xml=a"]).assert_error("", "`junit`");
    repository.lint(&["--max-workers=0"]).assert_error("", "--max-workers");
    assert_eq!((repository.run(&["--nope"]).status, repository.run(&["-h"]).status), (1, 0));
}

#[test]
fn a_pipe_gets_colour_only_on_request() {
    let repository = Repository::new(&[("main.tf", UNTYPED)]);
    assert!(!repository.run(&[]).stdout.contains('\u{1b}'));
    assert!(repository.run(&["--color"]).stdout.contains('\u{1b}'));
}

#[test]
fn a_line_that_may_hold_a_secret_is_not_shown() {
    for (name, text) in [
        ("terraform.tfvars", "\nzone = \"hunter2\" x\n"),
        (".tflint.hcl", "plugin \"aws\" {\n secret_key = \"hunter2\",\n}"),
        ("pin.tf", "variable \"pin\" {\n default = \"${\"hunter2\"}\"\n sensitive = true\n}"),
    ] {
        let Run { stdout, stderr, .. } =
            Repository::broken(&[("main.tf", UNTYPED), (name, text)]).run(&[]);
        let shown = stdout + &stderr;
        assert!(shown.contains(&format!("{name}:2:")), "{shown}");
        assert!(!shown.contains("hunter2"), "{shown}");
    }
}

#[test]
fn a_closed_pipe_leaves_the_exit_status_alone() {
    let repository = Repository::new(&[("main.tf", UNTYPED)]);
    for (args, status) in
        [(&["-f", "json"][..], 2), (&[], 2), (&["--completions=zsh"], 0), (&["-h"], 0)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output =
            repository.command(".", args).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(status), &b""[..]));
    }
}
