//! Evaluation through the public API: files in, values and errors out.

mod expressions;
mod inputs;
mod instances;
mod limits;
mod numbers;

use std::fs;
use std::path::Path;

use rlint_terraform::eval::{Configuration, Environment, EvalOptions, display};
use rlint_terraform::{Dialect, LoadError, Sources};

/// A folder whose top is the root module.
struct Workspace {
    folder: tempfile::TempDir,
    options: EvalOptions,
    environment: Vec<(&'static str, &'static str)>,
}

impl Workspace {
    fn new(main: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { folder, options: EvalOptions::default(), environment: Vec::new() }
            .file("main.tf", main)
    }

    fn file(self, name: &str, text: &str) -> Self {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self
    }

    fn load<T>(&self, inspect: impl FnOnce(&Configuration) -> T) -> T {
        let sources =
            Sources::new(files::FileSystem::at(self.folder.path()).unwrap(), Dialect::default());
        let environment = Environment::new(self.folder.path(), self.environment.iter().copied());
        let module = sources.module(Path::new(".")).unwrap();
        inspect(&Configuration::load(&sources, module, &self.options, &environment))
    }

    /// What `--eval` prints.
    fn show(&self, expression: &str) -> String {
        self.load(|configuration| display(&configuration.root().evaluate_text(expression)))
    }

    /// Each load error as `file:line summary`.
    fn errors(&self) -> Vec<String> {
        let describe = |error: &LoadError| match &error.place {
            Some((file, span)) => {
                format!("{}:{} {}", file.name(), file.position(span.start).line, error.summary)
            }
            None => error.summary.to_owned(),
        };
        self.load(|configuration| configuration.errors().iter().map(describe).collect())
    }
}
