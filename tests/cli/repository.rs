//! A scratch repository to run rlint in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::isolated;

/// A variable that `terraform_typed_variables` reports.
pub(crate) const UNTYPED: &str = "variable \"zone\" {}\n";
pub(crate) const ONLY_TYPED: &str = "--only=terraform_typed_variables";

pub(crate) struct Repository(TempDir);

pub(crate) struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Repository {
    /// It has a `.git` folder, and the home folder is its `home/`.
    #[track_caller]
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        for (name, text) in files {
            if [".tf", ".tofu", ".tfvars", ".hcl"].iter().any(|ending| name.ends_with(ending)) {
                let file = hcl::File::parse(*name, *text);
                let errors = file.errors();
                assert!(errors.is_empty(), "{name} needs `Repository::broken`: {errors:?}");
            }
        }
        Self::broken(files)
    }

    /// For files that are meant to have syntax errors.
    pub(crate) fn broken(files: &[(&str, &str)]) -> Self {
        let repository = Self(isolated::folder());
        repository.write(".git/HEAD", "");
        for (name, text) in files {
            repository.write(name, text);
        }
        repository
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[cfg(unix)]
    pub(crate) fn link(&self, name: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
    }

    #[cfg(unix)]
    #[allow(unsafe_code, reason = "only libc makes a pipe")]
    pub(crate) fn pipe(&self, name: &str) {
        use std::os::unix::ffi::OsStrExt;

        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let path = std::ffi::CString::new(path.as_os_str().as_bytes()).unwrap();
        // SAFETY: the path is a C string that outlives the call.
        assert_eq!(unsafe { libc::mkfifo(path.as_ptr(), 0o600) }, 0);
    }

    pub(crate) fn command(&self, folder: &str, args: &[&str]) -> Command {
        let mut command = isolated::rlint(&self.path("home"));
        command.current_dir(self.path(folder)).args(args);
        command
    }

    pub(crate) fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(".", args))
    }

    /// Runs with the JSON report.
    pub(crate) fn lint(&self, args: &[&str]) -> Run {
        self.lint_in(".", args)
    }

    pub(crate) fn lint_in(&self, folder: &str, args: &[&str]) -> Run {
        Run::of(self.command(folder, &["--format=json"]).args(args))
    }
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code().expect("rlint exits by itself"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        let failed = |error| panic!("{error}\n{}\n{}", self.stdout, self.stderr);
        serde_json::from_str(&self.stdout).unwrap_or_else(failed)
    }

    /// The findings of a run without errors.
    #[track_caller]
    pub(crate) fn findings(&self) -> Vec<String> {
        assert_eq!(self.json()["errors"], Value::Array(vec![]));
        self.findings_despite_errors()
    }

    /// Each finding as `file:line rule`, without the rule's `terraform_` prefix.
    #[track_caller]
    pub(crate) fn findings_despite_errors(&self) -> Vec<String> {
        let describe = |issue: &Value| {
            let rule = issue["rule"]["name"].as_str().unwrap();
            format!("{} {}", place(issue), rule.trim_start_matches("terraform_"))
        };
        self.json()["issues"].as_array().unwrap().iter().map(describe).collect()
    }

    /// The `file:line` of each finding of a run without errors.
    #[track_caller]
    pub(crate) fn places(&self) -> Vec<String> {
        let report = self.json();
        assert_eq!(report["errors"], Value::Array(vec![]));
        report["issues"].as_array().unwrap().iter().map(place).collect()
    }

    /// Asserts that the run failed with one error, at `file:line` or nowhere, that holds `text`.
    #[track_caller]
    pub(crate) fn assert_error(&self, at: &str, text: &str) {
        let report = self.json();
        let [error] = &report["errors"].as_array().unwrap()[..] else { panic!("{report:#}") };
        assert_eq!((self.status, &*place(error)), (1, at), "{error:#}");
        assert!(error["message"].as_str().unwrap().contains(text), "{error:#}");
    }
}

fn place(entry: &Value) -> String {
    let range = &entry["range"];
    let file = range["filename"].as_str();
    file.map(|file| format!("{file}:{}", range["start"]["line"])).unwrap_or_default()
}
