//! What `--fix` does to files on disk, and which it leaves alone.

use serde_json::json;

use crate::fix::{ONLY_COMMENTS, fix_states};
use crate::repository::{Repository, Run};

#[test]
fn a_module_with_a_syntax_error_is_not_written() {
    let files = [("bad/a.tf", "// a\n"), ("bad/b.tf", "// b\nlocals {\n"), ("good/c.tf", "// c\n")];
    let repository = Repository::broken(&files);
    let run = repository.lint(&[ONLY_COMMENTS, "--fix", "--recursive"]);
    assert_eq!(fix_states(&run), json!([[true, false], [false, false], [true, true]]));
    assert!(run.stderr.contains("bad/a.tf is not fixed: its module has an error"));
    assert_eq!(files.map(|(name, _)| repository.read(name)), [files[0].1, files[1].1, "# c\n"]);
}

#[test]
fn an_error_that_a_fix_mends_is_reported_only_while_it_is_on_disk() {
    let repository = Repository::new(&[("main.tf", "variable \"a\" {\n  type = \"string\"\n}\n")]);
    assert_eq!(repository.run(&["--only=terraform_format", "--diff"]).status, 1);
    assert_eq!(repository.lint(&["--only=terraform_format", "--fix"]).places(), ["main.tf:2"]);
}

#[test]
fn a_downloaded_module_is_not_written() {
    for folder in [".terraform/modules/net", ".terragrunt-cache/x/net", "data/modules/net"] {
        let name = format!("{folder}/main.tf");
        let repository = Repository::new(&[(&name, "// theirs\n")]);
        let mut command = repository.command(folder, &[ONLY_COMMENTS, "--fix"]);
        let run = Run::of(command.env("TF_DATA_DIR", "data"));
        assert!(run.stderr.contains("downloaded module"), "{}", run.stderr);
        assert_eq!(repository.read(&name), "// theirs\n");
    }
}

#[test]
fn a_file_with_a_hard_link_is_not_written() {
    let repository = Repository::new(&[("main.tf", "// a\n")]);
    std::fs::hard_link(repository.path("main.tf"), repository.path("twin")).unwrap();
    assert!(repository.run(&[ONLY_COMMENTS, "--fix"]).stderr.contains("hard link"));
    assert_eq!(repository.read("main.tf"), "// a\n");
}

#[cfg(unix)]
mod unix {
    use std::fs;
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    use super::*;
    use crate::fix::ONLY_UNUSED;

    const SHARED: &str = "// Shared\nlocals {\n  for_a = 1\n  for_b = 2\n}\n";

    /// `b/shared.tf` is a link to `a/shared.tf`.
    fn sharing() -> Repository {
        let repository = Repository::new(&[
            ("a/shared.tf", SHARED),
            ("a/main.tf", "output \"o\" { value = local.for_a }\n"),
            ("b/main.tf", "output \"o\" { value = local.for_b }\n"),
        ]);
        repository.link("b/shared.tf", "../a/shared.tf");
        repository
    }

    #[test]
    fn a_shared_file_loses_no_declaration_whichever_module_is_linted() {
        for (folder, has_git) in [("a", true), ("a", false), ("b", true), (".", true)] {
            let repository = sharing();
            if !has_git {
                fs::remove_dir_all(repository.path(".git")).unwrap();
            }
            let run = repository.lint_in(folder, &[ONLY_UNUSED, ONLY_COMMENTS, "--fix", "."]);
            assert_eq!(run.status, 2, "{}", run.stdout);
            assert!(run.stderr.contains("share it through a symlink"), "{}", run.stderr);
            assert_eq!(repository.read("a/shared.tf"), SHARED.replace("//", "#"));
            assert!(repository.path("b/shared.tf").is_symlink());
        }
    }

    #[test]
    fn a_shared_file_is_fixed_once_under_its_own_name() {
        let repository = sharing();
        let diff = repository.run(&[ONLY_COMMENTS, "--diff", "b", "a"]).stdout;
        assert_eq!(
            diff.lines().filter(|line| line.starts_with("+++")).collect::<Vec<_>>(),
            ["+++ b/a/shared.tf"]
        );
        let run = repository.lint(&[ONLY_COMMENTS, "--fix", "."]);
        assert_eq!(fix_states(&run), json!([[true, true], [true, true]]));
    }

    #[test]
    fn a_link_does_not_open_an_excluded_file() {
        let repository = sharing();
        repository.write("rlint.toml", "exclude = [\"a/**\"]");
        assert_eq!(repository.run(&[ONLY_COMMENTS, "--fix", "."]).status, 2);
        assert_eq!(repository.read("a/shared.tf"), SHARED);
    }

    #[test]
    fn the_file_is_replaced_whole_with_its_permissions() {
        let repository = Repository::new(&[("m/a.tf", "// a\n"), ("m/b.tf", "# b\n")]);
        let metadata = |name| repository.path(name).metadata().unwrap();
        fs::set_permissions(repository.path("m/a.tf"), PermissionsExt::from_mode(0o751)).unwrap();
        let (old, untouched) =
            (fs::File::open(repository.path("m/a.tf")).unwrap(), metadata("m/b.tf").ino());

        repository.run(&[ONLY_COMMENTS, "--fix", "m"]);
        assert_eq!(repository.read("m/a.tf"), "# a\n");
        // The old file was never written to, so no kill could have left it cut short.
        assert_eq!(std::io::read_to_string(old).unwrap(), "// a\n");
        assert_eq!(metadata("m/a.tf").mode() & 0o777, 0o751);
        assert_eq!(metadata("m/b.tf").ino(), untouched);
        assert_eq!(repository.path("m").read_dir().unwrap().count(), 2);
    }

    /// A limit on file size fails a write as a full disk does, or kills the writer in the middle.
    #[test]
    fn a_write_that_is_cut_short_leaves_the_old_file() {
        let text = format!("// a\n# {}\n", "x".repeat(100_000));
        for (on_signal, status) in [(libc::SIG_IGN, Some(1)), (libc::SIG_DFL, None)] {
            let repository = Repository::new(&[("main.tf", &text)]);
            let mut command = repository.command(".", &[ONLY_COMMENTS, "--fix"]);
            let limit = |bytes| libc::rlimit { rlim_cur: bytes, rlim_max: bytes };
            // SAFETY: the child only makes system calls that are safe after a fork.
            unsafe {
                command.pre_exec(move || {
                    libc::signal(libc::SIGXFSZ, on_signal);
                    libc::setrlimit(libc::RLIMIT_CORE, &limit(0));
                    libc::setrlimit(libc::RLIMIT_FSIZE, &limit(4096));
                    Ok(())
                });
            }
            let output = command.output().unwrap();
            assert_eq!(output.status.code(), status);
            assert_eq!(repository.read("main.tf"), text);
            assert_eq!(repository.lint(&[ONLY_COMMENTS]).places(), ["main.tf:1"]);
        }
    }
}
