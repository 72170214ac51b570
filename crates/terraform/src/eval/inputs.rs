//! The values that a root module's variables are given.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use files::{join, path_text};
use hcl::{File, Location, Shape, Span};
use rlint_sdk::values::nearest;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Environment, EvalOptions, PassedInput, Variable, constant};
use crate::value::{Data, ErrorKind, Type, Value};
use crate::{Block, Kind, LoadError, Module, Sources};

/// Where a root's variable gets its value.
#[derive(Clone)]
pub enum Source {
    /// `TF_VAR_name`.
    Process,
    /// `--var`, or the config.
    Assignment,
    File(Arc<File>, Span),
    /// One of the [`PassedInputs`](super::PassedInputs).
    Passed(Arc<File>, Span),
}

impl Source {
    /// Where the value is written.
    pub fn location(&self) -> Option<Location<'_>> {
        match self {
            Self::File(file, span) | Self::Passed(file, span) => Some(file.at(*span)),
            Self::Process | Self::Assignment => None,
        }
    }
}

#[derive(Default)]
pub(super) struct Inputs {
    /// The strongest value of each name. One that could not be read is unknown.
    pub values: FxHashMap<String, (Value, Source)>,
    /// Whether these are all the inputs of one real plan, but for those that have no default.
    is_environment: bool,
    may_set_others: bool,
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
        let is_environment = options.environment.is_some()
            || !options.var_files.is_empty()
            || !options.variables.is_empty();
        let mut inputs = Self { is_environment, ..Self::default() };
        if let Some(passed) = &options.passed {
            inputs.may_set_others = passed.may_set_others;
            inputs.is_incomplete = passed.may_be_overridden;
            passed.values.iter().for_each(|input| inputs.add_passed(module, input));
        }
        for (name, text) in &environment.variables {
            if let Some(variable) = module.variable(name) {
                let origin = format!("TF_VAR_{name}");
                inputs.add_text(Variable(variable), text, &origin, Source::Process);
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

    /// `None` leaves the variable its default. A `cautious` answer holds for every real plan that
    /// these inputs stand for.
    pub(super) fn get(&self, name: &str, cautious: bool) -> Option<Value> {
        let is_open = cautious && !self.is_environment;
        match self.values.get(name) {
            _ if self.is_incomplete => Some(Value::UNKNOWN),
            Some((_, Source::Process)) | None if is_open => Some(Value::UNKNOWN),
            Some((value, _)) => Some(value.clone()),
            None => self.may_set_others.then_some(Value::UNKNOWN),
        }
    }

    fn add_passed(&mut self, module: &Module, input: &PassedInput) {
        if let Some(variable) = module.variable(&input.name) {
            let (file, span) = input.place.clone();
            let value = Variable(variable).received(&input.value);
            self.values.insert(input.name.clone(), (value, Source::Passed(file, span)));
        }
    }

    fn add_assignment(&mut self, module: &Module, assignment: &str) {
        let Some((name, text)) = assignment.split_once('=') else {
            let detail =
                "Each `--var`, and each of the config's `variables`, is written as name=value.";
            return self.errors.push(LoadError::unlocated("Invalid variable assignment", detail));
        };
        self.assigned.insert(name.to_owned());
        match module.variable(name) {
            Some(variable) => {
                self.add_text(Variable(variable), text, &format!("`{name}`"), Source::Assignment);
            }
            None if module.is_broken() => {}
            None => self.errors.push(undeclared(module, name)),
        }
    }

    fn add_text(&mut self, variable: Variable, text: &str, origin: &str, source: Source) {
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
        self.values.insert(variable.0.name().to_owned(), (value, source));
    }

    fn add_file(&mut self, sources: &Sources, path: &Path) {
        let errors_before = self.errors.len();
        match sources.bytes(path) {
            Ok(bytes) => {
                let file = Arc::new(match path_text(path) {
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
            let source = Source::File(Arc::clone(file), attribute.value().span());
            self.values.insert(attribute.name().to_owned(), (value, source));
        }
    }
}

impl Variable<'_> {
    /// What Terraform reads once a tool has written `value` as `TF_VAR_` text: a string as it is,
    /// and anything else as JSON.
    fn received(self, value: &Value) -> Value {
        let received = match value.data() {
            // Terragrunt's releases differ on whether it is passed.
            Data::Null(_) | Data::Unknown(_) => None,
            Data::String(_) if self.takes_plain_text() => Some(value.clone()),
            _ if self.takes_plain_text() => value.to_json().ok().map(Value::from),
            Data::String(text) => {
                let file = File::parse_expression("", &**text);
                let parsed = file.expression().ok().and_then(|expr| constant(expr).ok());
                // Text that is no expression fails, as a string does for any type but `any`.
                parsed.or_else(|| self.ty().is_ok_and(|ty| ty != Type::Any).then(|| value.clone()))
            }
            _ => return as_in_json(value),
        };
        received.unwrap_or(Value::UNKNOWN).marked(value.deep_marks())
    }
}

/// JSON has no lists, sets or maps, and no typed null.
fn as_in_json(value: &Value) -> Value {
    let plain = match value.data() {
        Data::List(items) | Data::Set(items) | Data::Tuple(items)
            if value.known_len().is_some() =>
        {
            Value::tuple(items.iter().map(as_in_json))
        }
        Data::Map(entries) | Data::Object(entries) => {
            Value::object(entries.iter().map(|(key, value)| (key.clone(), as_in_json(value))))
        }
        Data::Null(_) => Value::NULL,
        Data::Bool(_) | Data::Number(_) | Data::String(_) => value.clone(),
        _ => Value::UNKNOWN,
    };
    plain.marked(value.marks())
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

/// Whether the folder of `module` has a file of values that Terraform loads itself.
pub fn has_automatic_files(module: &Module) -> bool {
    !automatic_files(module).is_empty()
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
