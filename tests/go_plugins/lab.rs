//! A scratch repository with a plugin in its home folder.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, thread};

use serde_json::Value;
use tempfile::TempDir;

use crate::probe::{JOURNALS, Probe};

pub(crate) const CONFIG: &str =
    "plugin \"terraform\" { enabled = false }\nplugin \"probe\" { enabled = true }\n";
pub(crate) const INSTALLED: &str = "home/.tflint.d/plugins/tflint-ruleset-probe";
pub(crate) const EMPTY_MODULE: &[(&str, &str)] = &[("main.tf", "locals {}\n")];

pub(crate) struct Lab {
    folder: TempDir,
    /// What each run starts from.
    files: BTreeMap<String, String>,
    pub environment: Vec<(&'static str, OsString)>,
}

#[derive(Debug)]
pub(crate) struct Run {
    pub status: i32,
    pub output: String,
    /// Sorted, and each like `RULE FILE:1:2-1:5 MESSAGE`.
    pub findings: Vec<String>,
    /// The rest of what the report has on each, in the same order.
    pub details: Vec<Value>,
    pub errors: Vec<String>,
    /// What the plugin [said](crate::probe::say), sorted.
    pub said: Vec<String>,
    answers: Vec<String>,
    pub files: BTreeMap<String, String>,
}

impl Lab {
    /// The plugin is this very test in another process, where this call serves `probe` for good.
    pub(crate) fn new(probe: Probe, files: &[(&str, &str)]) -> Self {
        if env::var_os(JOURNALS).is_some() {
            probe.serve();
        }
        let lab = Self::without_plugin(files);
        let (tests, journals) = (env::current_exe().unwrap(), lab.path("home"));
        lab.install(&format!(
            "{JOURNALS}='{}' exec '{}' --exact {} --nocapture 3>&1 >/dev/null",
            journals.display(),
            tests.display(),
            thread::current().name().unwrap(),
        ));
        lab
    }

    pub(crate) fn without_plugin(files: &[(&str, &str)]) -> Self {
        let (folder, environment) = (TempDir::new().unwrap(), Vec::new());
        let mut lab = Self { folder, files: BTreeMap::new(), environment };
        for (name, text) in [(".git/HEAD", ""), ("home/.tflint.hcl", CONFIG)].iter().chain(files) {
            lab.write(name, text);
        }
        lab
    }

    /// Makes a shell script the plugin.
    pub(crate) fn install(&self, script: &str) {
        let path = self.create(INSTALLED, &format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    pub(crate) fn write(&mut self, name: &str, text: &str) {
        self.create(name, text);
        self.files.insert(name.into(), text.into());
    }

    fn create(&self, name: &str, text: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    /// The entries of one of the plugin's journals in the last run, sorted.
    pub(crate) fn journal(&self, name: &str) -> Vec<String> {
        let text = fs::read_to_string(self.path("home").join(name)).unwrap_or_default();
        let mut entries: Vec<_> = text.split_terminator('\0').map(String::from).collect();
        entries.sort();
        entries
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        self.command_of(env!("CARGO_BIN_EXE_rlint").into(), args)
    }

    fn command_of(&self, program: PathBuf, args: &[&str]) -> Command {
        for (name, text) in &self.files {
            self.create(name, text);
        }
        for journal in ["said", "answers", "starts", "shutdowns"] {
            _ = fs::remove_file(self.path("home").join(journal));
        }
        let mut command = Command::new(program);
        command.args(args).current_dir(self.path(".")).env_clear().env("HOME", self.path("home"));
        command.envs([("TFLINT_DISABLE_VERSION_CHECK", "1"), ("PATH", "/usr/bin:/bin")]);
        command.envs(self.environment.iter().cloned());
        command
    }

    /// Runs rlint with the JSON report, unless `args` ask for another.
    pub(crate) fn run(&self, args: &[&str]) -> Run {
        self.finish(self.command(&["--format=json"]).args(args))
    }

    /// The same with tflint, if there is one.
    pub(crate) fn run_tflint(&self, args: &[&str]) -> Option<Run> {
        Some(self.finish(self.command_of(tflint()?, &["--format=json"]).args(args)))
    }

    /// Runs rlint, for what must be as in tflint. Each host words its own errors.
    #[track_caller]
    pub(crate) fn run_as_tflint(&self, args: &[&str]) -> Run {
        let theirs = self.run_tflint(args);
        let ours = self.run(args);
        if let Some(theirs) = theirs {
            assert_eq!(ours.said, theirs.said, "tflint is on the right: {}", theirs.output);
            assert_eq!(ours.answers, theirs.answers, "tflint is on the right");
            assert_eq!(ours.files, theirs.files, "tflint is on the right");
            assert_eq!(ours.status, theirs.status, "{ours:#?}\n{theirs:#?}");
            assert_eq!((&ours.findings, &ours.details), (&theirs.findings, &theirs.details));
        }
        ours
    }

    fn finish(&self, command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        let list = |key| report[key].as_array().into_iter().flatten();
        let mut findings: Vec<_> = list("issues").map(|it| (finding(it), it.clone())).collect();
        findings.sort_by(|a, b| a.0.cmp(&b.0));
        // tflint repeats a finding for each instance of a block.
        findings.dedup();
        let (findings, details) = findings.into_iter().unzip();
        let read = |name: &String| (name.clone(), fs::read_to_string(self.path(name)).unwrap());
        // The two hosts check a module a different number of times to fix it.
        let mut answers = self.journal("answers");
        answers.retain(|_| command.get_args().all(|it| it != "--fix"));
        Run {
            status: output.status.code().unwrap(),
            output: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
            findings,
            details,
            errors: list("errors").map(|it| it["message"].as_str().unwrap().into()).collect(),
            said: self.journal("said"),
            answers,
            files: self.files.keys().map(read).collect(),
        }
    }
}

impl Run {
    /// The lines of all that the plugin said.
    pub(crate) fn lines(&self) -> Vec<&str> {
        assert_eq!(self.errors, [""; 0]);
        self.said.iter().flat_map(|entry| entry.lines()).collect()
    }

    #[track_caller]
    pub(crate) fn assert_fails(&self, expected: &str) {
        assert_eq!(self.status, 1, "{}", self.output);
        assert!(matches!(&self.errors[..], [only] if only.contains(expected)), "{}", self.output);
    }
}

fn finding(issue: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let range = &issue["range"];
    let [start, end] =
        ["start", "end"].map(|it| format!("{}:{}", range[it]["line"], range[it]["column"]));
    let (rule, file) = (text(&issue["rule"]["name"]), text(&range["filename"]));
    format!("{rule} {file}:{start}-{end} {}", text(&issue["message"]))
}

pub(crate) fn tflint() -> Option<PathBuf> {
    env::var_os("RLINT_TEST_TFLINT").map(PathBuf::from)
}
