//! What is no regular file, names that are no text, full disks and other processes.

use std::thread;

use crate::fix::ONLY_COMMENTS;
use crate::repository::{ONLY_TYPED, Repository, UNTYPED};

#[test]
fn what_is_no_regular_file_is_an_error_and_is_not_opened() {
    for name in ["x.tf", "x.auto.tfvars", "rlint.toml", "terragrunt.hcl"] {
        let refused = |repository: Repository, cause| {
            repository.lint(&["--strict"]).assert_error(&format!("{name}:1"), cause);
        };
        for (target, cause) in
            [("/dev/zero", "not a regular file"), ("absent", "No such file"), (name, "links")]
        {
            let repository = Repository::new(&[("main.tf", "")]);
            repository.link(name, target);
            refused(repository, cause);
        }
        let repository = Repository::new(&[("main.tf", "")]);
        repository.pipe(name);
        refused(repository, "not a regular file");
    }
}

#[test]
fn a_search_enters_a_folder_named_as_a_file_and_no_loop_of_links() {
    let repository = Repository::new(&[("x.tf/main.tf", UNTYPED)]);
    repository.link("x.tf/up", "..");
    assert_eq!(repository.lint(&[ONLY_TYPED, "."]).places(), ["x.tf/main.tf:1"]);
}

#[test]
fn a_plugin_that_cannot_be_reached_is_not_called_absent() {
    let config = "config { plugin_dir = \"loop\" }\nplugin \"acme\" { enabled = true }";
    let repository = Repository::new(&[("main.tf", ""), (".tflint.hcl", config)]);
    repository.link("loop", "loop");
    repository.lint(&[]).assert_error(".tflint.hcl:2", "could not be read");
}

#[test]
fn processes_that_make_the_same_fixes_all_succeed() {
    let repository = Repository::new(&[]);
    let names = Vec::from_iter((0..20).map(|n| format!("{}/{n}.tf", n % 4)));
    for name in &names {
        repository.write(name, "// a\n");
    }
    thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| {
                let run = repository.run(&[ONLY_COMMENTS, "--fix", "."]);
                assert_ne!(run.status, 1, "{}", run.stderr);
            });
        }
    });
    assert!(names.iter().all(|name| repository.read(name) == "# a\n"));
    assert_eq!(repository.path("0").read_dir().unwrap().count(), 5);
}

/// macOS has neither such names nor `/dev/full`.
#[cfg(target_os = "linux")]
mod linux {
    use std::ffi::OsString;
    use std::fs;
    use std::os::unix::ffi::OsStringExt;

    use super::*;
    use crate::repository::Run;

    #[test]
    fn a_name_that_is_not_utf_8_is_linted_and_not_fixed() {
        let repository = Repository::new(&[]);
        let path = repository.path("").join(OsString::from_vec(b"caf\xe9.tf".into()));
        fs::write(&path, "// a\n").unwrap();
        for format in ["default", "checkstyle", "junit", "compact", "sarif", "github", "gitlab"] {
            let run = Run::of(repository.command(".", &[ONLY_COMMENTS, "-f", format]).arg(&path));
            assert!(run.status == 2 && run.stdout.contains("caf"), "{format}: {}", run.stderr);
        }
        // The name that reports give it is this other file's.
        repository.write("caf\u{fffd}.tf", "# b\n");
        let run = repository.lint(&[ONLY_COMMENTS, "--fix"]);
        assert_eq!(run.places(), ["caf\u{fffd}.tf:1"]);
        assert!(run.stderr.contains("its path is not UTF-8"), "{}", run.stderr);
        assert_eq!(fs::read_to_string(path).unwrap(), "// a\n");
        assert_eq!(repository.read("caf\u{fffd}.tf"), "# b\n");
    }

    #[test]
    fn a_report_that_meets_a_full_disk_is_an_error() {
        let repository = Repository::new(&[("main.tf", UNTYPED)]);
        repository.lint(&["--output=sarif=/dev/full"]).assert_error("", "No space left");
        let full = fs::File::create("/dev/full").unwrap();
        let run = Run::of(repository.command(".", &[]).stdout(full));
        assert!(run.status == 1 && run.stderr.contains("No space left"), "{}", run.stderr);
    }
}
