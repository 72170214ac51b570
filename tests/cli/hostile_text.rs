//! The checkout's text must not act on a terminal or a CI runner.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{FromRawFd, OwnedFd};
use std::process::{Command, Stdio};
use std::ptr::null_mut;

use crate::fix::ONLY_COMMENTS;
use crate::repository::{ONLY_TYPED, Repository, Run, UNTYPED};

const FORMATS: [&str; 8] =
    ["default", "json", "checkstyle", "junit", "compact", "sarif", "github", "gitlab"];

/// Splits and trims lines as GitHub's runner does.
#[track_caller]
fn assert_shown_and_not_obeyed(run: &Run) {
    let shown = format!("{}\n{}", run.stdout, run.stderr);
    assert!(shown.contains("forged"), "{shown}");
    let mut lines = shown.split(['\n', '\r']).map(str::trim_start);
    assert!(!lines.any(|line| line.starts_with("::debug") || line.contains("##[")), "{shown}");
}

#[test]
fn no_report_holds_a_workflow_command() {
    for folder in [
        "::debug::forged",
        " \u{a0}::debug::forged",
        "a\n ::debug::forged",
        "a\r::debug::forged",
        "##[debug]forged",
    ] {
        let repository = Repository::broken(&[
            (&format!("{folder}/main.tf"), "variable \"a\" { # ##[debug]\n}"),
            (&format!("{folder}/broken/main.tf"), "::debug::forged"),
        ]);
        for format in FORMATS {
            assert_shown_and_not_obeyed(&repository.run(&[".", ONLY_TYPED, "-f", format]));
        }
        assert_eq!(
            repository.lint(&[".", ONLY_TYPED]).findings_despite_errors(),
            [format!("{folder}/main.tf:1 typed_variables")]
        );
    }
}

#[test]
fn no_command_prints_a_workflow_command() {
    let repository = Repository::new(&[
        ("main.tf", "locals { a = \"##[debug]forged\" }"),
        ("::debug::forged/main.tf", ""),
        ("::debug::forged/.tflint.hcl", ""),
        ("a\n::debug::forged/main.tf", ""),
    ]);
    for args in [
        &["--migrate-config", "."][..],
        &["--verbose", "."],
        &["--eval=local.a"],
        &["--eval=file(\"a\\n::debug::forged\")"],
        &["--a\n::debug::forged"],
    ] {
        assert_shown_and_not_obeyed(&repository.run(args));
    }
}

#[test]
fn a_diff_holds_no_workflow_command_and_still_applies() {
    let far = "\n".repeat(9);
    let text = format!(
        "// a\n/*\n\n  ::debug::forged\n*/{far}/*\n::1 localhost\n*/{far}// b\n/*\n::debug::forged */"
    );
    let repository = Repository::new(&[("main.tf", &text)]);
    let run = repository.run(&[ONLY_COMMENTS, "--diff"]);
    assert_shown_and_not_obeyed(&run);
    assert!(!run.stdout.contains("localhost"), "{}", run.stdout);

    let mut git = Command::new("git");
    git.arg("apply").current_dir(repository.path("")).env_clear().stdin(Stdio::piped());
    let mut git = git.spawn().unwrap();
    git.stdin.take().unwrap().write_all(run.stdout.as_bytes()).unwrap();
    assert!(git.wait().unwrap().success(), "{}", run.stdout);
    assert_eq!(repository.read("main.tf"), text.replace("//", "#"));

    repository.write("main.tf", "// a\n/* b\r ::debug::forged */\n");
    assert_shown_and_not_obeyed(&repository.run(&[ONLY_COMMENTS, "--diff"]));
}

#[test]
fn no_report_holds_a_direction_control() {
    let controls = "\u{61c}\u{200e}\u{200f}\u{202a}\u{202e}\u{2066}\u{2069}\u{9b}";
    let name = format!("{controls}.tf");
    let repository = Repository::new(&[(&name, &format!("variable \"a\" {{}} # {controls}\n"))]);
    for format in FORMATS {
        let Run { status, stdout, .. } = repository.run(&[ONLY_TYPED, "-f", format]);
        assert!(status == 2 && !stdout.contains(|it| controls.contains(it)), "{stdout:?}");
    }
    assert_eq!(repository.lint(&[ONLY_TYPED]).places(), [format!("{name}:1")]);
}

#[test]
fn a_diff_has_control_characters_only_in_a_pipe() {
    let repository = Repository::new(&[("main.tf", "// \u{1b}[2J\u{202e}\r\n")]);
    let args = [ONLY_COMMENTS, "--diff"];
    assert!(repository.run(&args).stdout.contains("+# \u{1b}[2J\u{202e}\r\n"));

    let (mut screen, mut terminal) = (0, 0);
    // SAFETY: the two pointers are valid, and the descriptors that they get have no other owner.
    let (mut screen, terminal) = unsafe {
        assert_eq!(
            libc::openpty(&raw mut screen, &raw mut terminal, null_mut(), null_mut(), null_mut()),
            0
        );
        (File::from_raw_fd(screen), OwnedFd::from_raw_fd(terminal))
    };
    Run::of(repository.command(".", &args).stdout(terminal.try_clone().unwrap()));
    File::from(terminal).write_all(b"\0").unwrap();
    let mut shown = Vec::new();
    while shown.last() != Some(&0) {
        let mut byte = [0];
        screen.read_exact(&mut byte).unwrap();
        shown.extend(byte);
    }
    let shown = String::from_utf8(shown).unwrap();
    assert!(shown.contains("+# \\u{1b}[2J\\u{202e}\r"), "{shown:?}");
}

#[test]
fn only_the_near_part_of_a_long_line_is_shown() {
    let line = format!("locals {{ a = [{}] }}\n", "\"${a}\",".repeat(1000));
    let run =
        Repository::new(&[("main.tf", &line)]).run(&["--only=terraform_deprecated_interpolation"]);
    let excerpts: Vec<_> = run.stdout.lines().filter(|line| line.starts_with("1 │")).collect();
    assert_eq!(excerpts.len(), 1000);
    assert!(excerpts.iter().all(|line| line.chars().count() <= 60), "{}", excerpts[500]);
    let shown = format!(
        "1 │ …}}\",{0}\"${{a}}\",{0}\"$…\n  │ {1}^^^^^^\n",
        "\"${a}\",".repeat(3),
        " ".repeat(25)
    );
    assert!(run.stdout.contains(&shown), "{}", excerpts[500]);

    let ordinary = format!("{} # {}", UNTYPED.trim(), "x".repeat(150));
    assert!(
        Repository::new(&[("main.tf", &ordinary)]).run(&[ONLY_TYPED]).stdout.contains(&ordinary)
    );
}
