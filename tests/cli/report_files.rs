//! Where `--output` writes, and how.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::repository::{ONLY_TYPED, Repository, Run, UNTYPED};

/// The checkout is `repo`, beside a file and a folder that are not its own.
fn checkout() -> Repository {
    let repository = Repository::new(&[
        ("repo/main.tf", UNTYPED),
        ("repo/.git/config", "kept"),
        ("repo/sub/main.tf", UNTYPED),
        ("outside/file", "kept"),
    ]);
    fs::remove_dir_all(repository.path(".git")).unwrap();
    repository
}

fn output(repository: &Repository, path: &str) -> Run {
    repository.lint_in("repo", &[ONLY_TYPED, &format!("--output=junit={path}")])
}

#[test]
fn no_link_leads_a_report_out_of_the_repository() {
    for (target, path) in [
        ("../outside/file", "link"),
        ("../outside/new", "link"),
        ("../outside", "link/new/report"),
        ("../outside", "sub/../link/file"),
        ("../outside", "absent/../link/file"),
        (".git/config", "link"),
        (".git", "link/config"),
        (".", "link/.git/config"),
        (".", "link/../outside/file"),
        ("..", "link/repo/report"),
        ("sub/onward", "link"),
        ("/dev/stdout", "link"),
    ] {
        let repository = checkout();
        repository.link("repo/link", target);
        repository.link("repo/sub/onward", "../../outside/file");
        output(&repository, path).assert_error("", "leads out of the repository");
        let absolute =
            format!("--output=junit={}", files::path_text(&repository.path("repo").join(path)));
        repository.lint(&[ONLY_TYPED, "repo", &absolute]).assert_error("", "leads out");
        assert_eq!(
            [repository.read("outside/file"), repository.read("repo/.git/config")],
            ["kept"; 2]
        );
        assert_eq!(repository.path("outside").read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_link_in_the_working_folder_counts_too() {
    let repository = checkout();
    repository.link("repo/link", "../outside");
    let run = repository.lint_in("repo", &["--chdir=link", "--output=junit=file"]);
    run.assert_error("", "leads out");
    assert_eq!(repository.read("outside/file"), "kept");
}

#[test]
fn without_git_the_repository_is_the_working_folder() {
    let repository = checkout();
    repository.link("repo/sub/link", "../report");
    let run = || repository.lint_in("repo/sub", &[ONLY_TYPED, "--output=junit=link"]);
    assert_eq!(run().status, 2);
    fs::remove_dir_all(repository.path("repo/.git")).unwrap();
    run().assert_error("", "leads out");
}

#[test]
fn other_links_and_paths_are_followed() {
    let repository = checkout();
    repository.link("repo/inner", "sub/new/report");
    repository.link("outside/link", "file");
    repository.link("repo/loop", "loop");
    for (path, real) in [("inner", "repo/sub/new/report"), ("../outside/link", "outside/file")] {
        assert_eq!(output(&repository, path).status, 2);
        assert!(repository.read(real).starts_with("<?xml"));
        assert!(repository.path("repo").join(path).is_symlink());
    }
    output(&repository, "loop").assert_error("", "too many links");
    output(&repository, "folder/").assert_error("", "directory");
}

#[test]
fn a_report_can_go_to_an_open_file_or_a_pipe() {
    let repository = checkout();
    let args =
        [ONLY_TYPED, "-f=compact", "--output=junit=/dev/stdout", "--output=json=/dev/stdout"];
    let piped = Run::of(&mut repository.command("repo", &args)).stdout;
    assert!(["<?xml", "{\"issues\"", "1 issue(s)"].iter().all(|it| piped.contains(it)), "{piped}");

    let log = File::options().append(true).open(repository.path("outside/file")).unwrap();
    Run::of(repository.command("repo", &args).stdout(log));
    assert_eq!(repository.read("outside/file"), format!("kept{piped}"));
}

#[test]
fn two_reports_to_one_file_are_a_usage_error() {
    let repository = Repository::new(&[("main.tf", UNTYPED)]);
    repository.link("link", "out/a");
    for second in ["out/a", "./out/../out/a", "link", repository.path("out/a").to_str().unwrap()] {
        let run = repository.lint(&["--output=json=out/a", &format!("--output=junit={second}")]);
        run.assert_error("", "Two --output flags");
        assert!(!repository.path("out").exists());
    }
}

#[test]
fn a_report_replaces_the_old_one_whole_or_not_at_all() {
    let repository = Repository::new(&[("main.tf", UNTYPED), ("out/report", "old")]);
    let path = repository.path("out/report");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    let args = [ONLY_TYPED, "--format=json", "--output=sarif=out/report"];

    // A limit on the size of files stands in for a full disk.
    let mut limited = Command::new("/bin/sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 1; exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_rlint"),
    ]);
    let run = Run::of(limited.args(args).current_dir(repository.path("")).env_clear());
    run.assert_error("", "too large");
    assert_eq!(repository.read("out/report"), "old");
    assert_eq!(repository.path("out").read_dir().unwrap().count(), 1);

    repository.run(&[&args[..], &["--output=json=out/new"]].concat());
    assert!(repository.read("out/report").contains("2.1.0"));
    let mode = |name| repository.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("out/report"), mode("out/new")], [0o640, mode("main.tf")]);
}
