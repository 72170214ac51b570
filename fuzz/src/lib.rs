//! What the fuzz targets share.

use std::path::Path;

use terraform::eval::{Configuration, Environment, EvalOptions, Evaluator};
use terraform::{Dialect, Sources};

/// Loads `text` as the only file of a module, in JSON syntax if it looks like that.
pub fn with_module(text: &str, run: impl for<'a> FnOnce(Evaluator<'a>, &'a Sources)) {
    let mut sources = Sources::new(files::FileSystem::at("absent").unwrap(), Dialect::Terraform);
    sources.set_text(name_for(text, "main.tf"), text);
    let module = sources.module(Path::new(".")).expect("it has a file");
    let environment = Environment::default();
    let configuration =
        Configuration::load(&sources, module, &EvalOptions::default(), &environment);
    run(configuration.root(), &sources);
}

pub fn name_for(text: &str, native: &str) -> String {
    let suffix = if text.starts_with(['{', '[']) { ".json" } else { "" };
    format!("{native}{suffix}")
}
