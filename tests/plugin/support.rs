//! Plugin folders, and a way to check one module.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use rlint::plugin::{Configured, Error, Host, Plugin, Settings, Spec};
use tempfile::TempDir;
use terraform::eval::{Configuration, Environment, EvalOptions};
use terraform::{Dialect, Sources};

/// The example ruleset, as `cargo xtask guests` built it.
pub(crate) const ACME: &[u8] = include_bytes!("acme.wasm");

/// The example ruleset, compiled once for all tests.
pub(crate) fn acme() -> &'static Arc<Plugin> {
    static LOADED: LazyLock<Arc<Plugin>> =
        LazyLock::new(|| Host::default().load(&Folder::new().with("acme", ACME)).unwrap());
    &LOADED
}

/// Cargo builds the library beside this test, because the example is a dev-dependency.
pub(crate) fn native_acme() -> PathBuf {
    let name = libloading::library_filename("rlint_ruleset_acme");
    std::env::current_exe().unwrap().with_file_name(name)
}

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn write(&self, name: &str, content: &[u8]) -> PathBuf {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub(crate) fn spec(&self, name: &str) -> Spec {
        Spec { name: name.into(), folder: self.path().into(), ..Spec::default() }
    }

    /// Puts a plugin in the folder.
    pub(crate) fn with(&self, name: &str, wasm: &[u8]) -> Spec {
        self.write(&format!("rlint-ruleset-{name}.wasm"), wasm);
        self.spec(name)
    }
}

pub(crate) fn settings(json: serde_json::Value) -> Settings {
    serde_json::from_value(json).unwrap()
}

/// The findings in a module of one file, a line each and in order, and the errors.
pub(crate) fn lint(plugins: &[Configured], text: &str) -> (Vec<String>, Vec<Error>) {
    let folder = Folder::new();
    folder.write("main.tf", text.as_bytes());
    let sources = Sources::new(files::FileSystem::at(folder.path()).unwrap(), Dialect::default());
    let module = sources.module(Path::new(".")).unwrap();
    let environment = Environment::new::<OsString>(folder.path(), []);
    let configuration =
        Configuration::load(&sources, module, &EvalOptions::default(), &environment);
    let subject = diagnostic::Subject::alone(configuration.root(), &sources);
    let (mut findings, mut errors) = (Vec::new(), Vec::new());
    for mut outcome in plugins.iter().map(|plugin| query::check(plugin, &subject)) {
        findings.append(&mut outcome.findings);
        errors.append(&mut outcome.errors);
    }
    let span = |finding: &query::Finding| finding.location.in_file().unwrap().span;
    findings.sort_by_key(span);
    let lines = findings.iter().map(|finding| {
        let at = &text[span(finding)];
        let edits = finding.fix.iter().flat_map(|fix| &fix.edits);
        let fix: String = edits.map(|edit| format!("; fix: {}", edit.text)).collect();
        format!("{} at `{at}`: {}{fix}", finding.rule.name, finding.message)
    });
    (lines.collect(), errors)
}
