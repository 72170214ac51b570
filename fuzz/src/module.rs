//! Loads a module without the engine.

use std::ffi::OsString;
use std::path::Path;

use terraform::eval::{Configuration, Environment, EvalOptions, Evaluator};
use terraform::{Dialect, Sources};

use super::repository;

/// Loads `text` as the only file of a module, in JSON syntax if it looks like that.
pub fn with_module(text: &str, run: impl for<'a> FnOnce(Evaluator<'a>, &'a Sources)) {
    with_files(&[(&name_for(text, "main.tf"), text)], run);
}

/// Loads the module at the top of a repository that has these paths and texts.
pub fn with_files<T>(
    files: &[(&str, &str)],
    run: impl for<'a> FnOnce(Evaluator<'a>, &'a Sources) -> T,
) -> T {
    let sources = Sources::new(repository::holding(files), Dialect::Terraform);
    let module = sources.module(Path::new(".")).expect("it has a file");
    let environment = Environment::new::<OsString>(&**sources.files().start(), []);
    let configuration =
        Configuration::load(&sources, module, &EvalOptions::default(), &environment);
    run(configuration.root(), &sources)
}

pub fn name_for(text: &str, native: &str) -> String {
    let suffix = if text.starts_with(['{', '[']) { ".json" } else { "" };
    format!("{native}{suffix}")
}
