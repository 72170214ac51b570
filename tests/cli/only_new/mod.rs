//! Baselines, `--new-since`, and the arguments that hooks pass.

mod arguments;
mod baseline;
mod format;
mod history;
mod identity;
mod revision;
mod updating;

use crate::repository::{Repository, Run};

const KNOWN: &str = "--baseline=known.json";
const WRITE: &str = "--write-baseline=known.json";
const NONE: [&str; 0] = [];

/// A variable without a type for each name.
fn untyped(names: &str) -> String {
    names.split(' ').map(|name| format!("variable \"{name}\" {{}}\n")).collect()
}

impl Repository {
    /// Lints everything with `flags` and one more.
    fn lint_all(&self, flags: &[&str], more: &str) -> Run {
        self.lint(&[&[".", more], flags].concat())
    }

    /// Writes `known.json`.
    #[track_caller]
    fn accept(&self, flags: &[&str]) {
        let run = self.lint_all(flags, WRITE);
        assert_eq!((run.findings(), run.status), (vec![], 0), "{}", run.stderr);
    }

    fn remove(&self, name: &str) {
        let path = self.path(name);
        if path.is_dir() { std::fs::remove_dir_all(path) } else { std::fs::remove_file(path) }
            .unwrap();
    }

    fn rename(&self, from: &str, to: &str) {
        std::fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        std::fs::rename(self.path(from), self.path(to)).unwrap();
    }
}
