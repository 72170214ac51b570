//! The values that a root module's variables are given.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use files::join;
use hcl::{File, Shape};
use rlint_sdk::values::nearest;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Environment, EvalOptions, Variable, constant};
use crate::value::{ErrorKind, Value};
use crate::{Block, Kind, LoadError, Module, Sources};

#[derive(Default)]
pub(super) struct Inputs {
    /// The strongest value of each name. One that could not be read is unknown.
    pub values: FxHashMap<String, Value>,
    pub files: Vec<Arc<File>>,
    /// The names that `--var` and the config set, which no file can override.
    pub assigned: FxHashSet<String>,
    pub errors: Vec<LoadError>,
    /// Whether a file could not be read in full, so that any variable may have another value.
    pub is_incomplete: bool,
}

impl Inputs {
    /// Reads every source, weakest first.
    pub(super) fn read(
        sources: &Sources,
        module: &Module,
        options: &EvalOptions,
        environment: &Environment,
    ) -> Self {
        let mut inputs = Self::default();
        for (name, text) in &environment.variables {
            if let Some(variable) = module.variable(name) {
                inputs.add_text(Variable(variable), text, &format!("TF_VAR_{name}"));
            }
        }
        // As in Terraform, a link to nothing under this one name is no file. It often leads to
        // secrets that a CI machine lacks.
        let is_absent = |name: &OsStr| {
            name == "terraform.tfvars" && sources.files().is_absent(&join(module.folder(), name))
        };
        let automatic = automatic_files(module).into_iter();
        let named = options.var_files.iter().map(|path| path.as_os_str());
        for path in automatic.filter(|name| !is_absent(name)).chain(named) {
            inputs.add_file(sources, &join(module.folder(), path));
        }
        let blanked =
            if sources.files().is_blanking() { options.outside_config_variables } else { None };
        for assignment in options.variables.iter().skip(blanked.unwrap_or(0)) {
            inputs.add_assignment(module, assignment);
        }
        inputs
    }

    fn add_assignment(&mut self, module: &Module, assignment: &str) {
        let Some((name, text)) = assignment.split_once('=') else {
            let detail =
                "Each `--var`, and each of the config's `variables`, is written as name=value.";
            return self.errors.push(LoadError::unlocated("Invalid variable assignment", detail));
        };
        self.assigned.insert(name.to_owned());
        match module.variable(name) {
            Some(variable) => self.add_text(Variable(variable), text, &format!("`{name}`")),
            None if module.is_broken() => {}
            None => self.errors.push(undeclared(module, name)),
        }
    }

    fn add_text(&mut self, variable: Variable, text: &str, origin: &str) {
        let value = if variable.takes_plain_text() {
            text.into()
        } else {
            let file = File::parse_expression(origin, text);
            let parsed = file.expression().map_err(|error| error.detail.clone());
            parsed.and_then(|expr| constant(expr).map_err(|error| error.sentence())).unwrap_or_else(|cause| {
                let detail = format!("The value of {origin} is read as an expression, because of its variable's type. {cause}");
                self.errors.push(LoadError::unlocated("Invalid variable value", detail));
                Value::UNKNOWN
            })
        };
        self.values.insert(variable.0.name().to_owned(), value);
    }

    fn add_file(&mut self, sources: &Sources, path: &Path) {
        let errors_before = self.errors.len();
        match sources.bytes(path) {
            Ok(bytes) => {
                let file = Arc::new(match path.to_string_lossy() {
                    name if name.ends_with(".json") => {
                        File::parse_json_bytes(name, bytes, |_, _| Shape::Literal)
                    }
                    name => File::parse_bytes(name, bytes),
                });
                self.errors.extend(LoadError::in_syntax(&file));
                self.errors.extend(file.body().blocks().map(|block| {
                    let detail = "A file of values holds only `name = value`; is an `=` missing?";
                    LoadError::at(&file, block.kind_span(), "Unexpected block", detail)
                }));
                self.is_incomplete |= self.errors.len() > errors_before;
                self.add_values(&file);
                self.files.push(file);
            }
            Err(error) => {
                self.errors.push(error);
                self.is_incomplete = true;
            }
        }
    }

    fn add_values(&mut self, file: &Arc<File>) {
        for attribute in file.body().attributes() {
            let value = constant(attribute.value()).unwrap_or_else(|error| {
                if error.kind != ErrorKind::Limit {
                    self.errors.push(LoadError::at(
                        file,
                        error.span,
                        "Invalid variable value",
                        error.sentence(),
                    ));
                }
                Value::UNKNOWN
            });
            self.values.insert(attribute.name().to_owned(), value);
        }
    }
}

/// The files that Terraform reads without being told to, weakest first.
fn automatic_files(module: &Module) -> Vec<&OsStr> {
    let names = module.other_names().iter().filter_map(|name| {
        let bytes = name.as_encoded_bytes();
        let native = bytes.strip_suffix(b".json").unwrap_or(bytes);
        let is_auto = native.ends_with(b".auto.tfvars");
        (is_auto || native == b"terraform.tfvars").then_some((is_auto, name.as_os_str()))
    });
    let mut names: Vec<_> = names.collect();
    names.sort_unstable();
    names.into_iter().map(|(_, name)| name).collect()
}

fn undeclared(module: &Module, name: &str) -> LoadError {
    let declared = module.blocks(Kind::Variable).iter().map(Block::name);
    let hint = nearest(name, declared).map(|nearest| format!(" Did you mean `{nearest}`?"));
    let detail = format!(
        "A value is given for `{name}`, but the module in {} declares no such variable.{}",
        files::folder_in_words(module.folder()),
        hint.unwrap_or_default(),
    );
    LoadError::unlocated("Undeclared variable", detail)
}
