//! A root module with its inputs and the modules that it calls.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use files::{Fence, FileSystem, join};
use hcl::{Attribute, File};
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{Callee, Loader};
use super::expansion::MAX_INSTANCES;
use super::inputs::Inputs;
use super::meter::Meter;
use super::{
    CallModules, Environment, EvalOptions, Evaluator, Mode, Schemas, Source, check_variables,
};
use crate::value::Value;
use crate::{LoadError, Module, Sources, read_text};

/// Everything that values in a root module depend on. It belongs to one thread.
pub struct Configuration<'a> {
    pub(super) environment: &'a Environment,
    options: EvalOptions,
    pub(super) files: FileSystem,
    pub(super) root: Callee,
    pub(super) inputs: Inputs,
    errors: Vec<LoadError>,
    notes: Vec<String>,
    pub(super) has_computed_inner_call: Cell<bool>,
    pub(super) has_too_many_instances: Cell<bool>,
    pub(super) has_read_manifest: Cell<bool>,
    workspace: OnceCell<Value>,
    test_files: OnceCell<Vec<Arc<File>>>,
    meters: [Meter; 2],
}

impl<'a> Configuration<'a> {
    /// Reads the values for `module`, and loads the modules that it calls.
    /// Apart from constants and computed module sources, nothing is evaluated yet.
    pub fn load(
        sources: &Sources,
        module: Arc<Module>,
        options: &EvalOptions,
        environment: &'a Environment,
    ) -> Self {
        let mut inputs = Inputs::read(sources, &module, options, environment);
        let mut errors = check_variables(&module);
        errors.append(&mut inputs.errors);
        let mut configuration = Self {
            environment,
            options: options.clone(),
            files: sources.files().clone(),
            root: Callee::new(module, Path::new(".").to_owned()),
            inputs,
            errors,
            notes: Vec::new(),
            has_computed_inner_call: Cell::new(false),
            has_too_many_instances: Cell::new(false),
            has_read_manifest: Cell::new(false),
            workspace: OnceCell::new(),
            test_files: OnceCell::new(),
            meters: Default::default(),
        };
        let (errors, notes) = Loader::run(sources, options, &configuration.root());
        configuration.errors.extend(errors);
        configuration.notes = notes;
        configuration
    }

    /// Another module of the run, with this one's environment and sources of values. No call of it is followed.
    pub fn load_beside(&self, sources: &Sources, module: Arc<Module>) -> Self {
        let options = EvalOptions { call_modules: CallModules::None, ..self.options.clone() };
        self.load_with(sources, module, &options)
    }

    /// The same with other options.
    pub fn load_with(&self, sources: &Sources, module: Arc<Module>, options: &EvalOptions) -> Self {
        Self::load(sources, module, options, self.environment)
    }

    /// Faults in variables, values and calls, and all faults of the called modules.
    /// Those in the root's [`Module::errors`] are not repeated.
    pub fn errors(&self) -> &[LoadError] {
        &self.errors
    }

    /// Sentences about calls that were skipped.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Sentences about the limits that evaluation has met so far.
    pub fn limits_met(&self) -> impl Iterator<Item = String> {
        let folder = files::folder_in_words(self.root.module.folder());
        let instances = self.has_too_many_instances.get().then(|| {
            format!(
                "Only the first {MAX_INSTANCES} instances of a block beneath {folder} are checked."
            )
        });
        let work = self.meters.iter().any(Meter::is_low).then(|| {
            format!("The module in {folder} has reached the limit on work; large values and later instances may not be checked.")
        });
        instances.into_iter().chain(work)
    }

    /// Whether a called module has a call whose `source` or `version` is an expression.
    pub fn has_computed_inner_call(&self) -> bool {
        self.has_computed_inner_call.get()
    }

    /// The modules that were loaded beneath the root, once for each call.
    pub fn called_modules(&self) -> Vec<&Module> {
        let (mut modules, mut pending) = (Vec::new(), vec![&self.root]);
        while let Some(caller) = pending.pop() {
            for callee in caller.loaded() {
                modules.push(&*callee.module);
                pending.push(callee);
            }
        }
        modules
    }

    /// The files of values that were read, weakest first.
    pub fn var_files(&self) -> &[Arc<File>] {
        &self.inputs.files
    }

    /// Whether a file, the command line or the environment gives any variable a value.
    pub fn has_given_values(&self) -> bool {
        !self.inputs.values.is_empty()
    }

    /// What gives a variable of the root its value, if anything does.
    pub fn source_of(&self, variable: &str) -> Option<&Source> {
        self.inputs.values.get(variable).map(|(_, source)| source)
    }

    pub fn options(&self) -> &EvalOptions {
        &self.options
    }

    /// The values in those files that nothing overrides, by name.
    pub fn file_inputs(&self) -> FxHashMap<&str, Attribute<'_>> {
        let inputs = &self.inputs;
        let values = inputs.files.iter().flat_map(|file| file.body().attributes());
        values
            .map(|value| (value.name(), value))
            .filter(|(name, _)| !inputs.is_incomplete && !inputs.assigned.contains(*name))
            .collect()
    }

    /// Whether `--var` or the config sets the variable, which must then be declared.
    pub fn assigns(&self, variable: &str) -> bool {
        self.inputs.assigned.contains(variable)
    }

    /// The root module's [test files](Sources::test_files), read on the first call.
    pub fn test_files(&self, sources: &Sources) -> &[Arc<File>] {
        self.test_files.get_or_init(|| sources.test_files(&self.root.module))
    }

    /// The root module with its inputs. Keep it, or clones of it: they share what was evaluated.
    pub fn root(&self) -> Evaluator<'_> {
        Evaluator::root(self, Mode::Written, None)
    }

    /// The same in any mode. Resources have the types of `schemas`.
    pub fn root_in<'s>(&'s self, mode: Mode, schemas: &'s dyn Schemas) -> Evaluator<'s> {
        Evaluator::root(self, mode, (mode != Mode::Written).then_some(schemas))
    }

    /// The root module for any input: each variable is an unknown value of its declared type, and
    /// the workspace and the working folder are unknown too.
    pub fn root_for_any_input(&self) -> Evaluator<'_> {
        Evaluator::root(self, Mode::AnyInput, None)
    }

    /// What tells the files that reports may quote from the others.
    pub fn fence(&self) -> Fence {
        let mut fence = Fence::around(&self.files, self.root.module.folder());
        for path in self.options.trusted_files.iter().chain(&self.environment.data_folder) {
            fence.trust(path);
        }
        fence
    }

    /// Whether a file that was read so far may be beyond the [fence](Self::fence). It looks only
    /// at folders, and errs towards yes.
    pub fn may_read_outside(&self) -> bool {
        if self.options.outside_config_variables.is_some() || self.files.has_read_link_out() {
            return true;
        }
        let fence = self.fence();
        let tests = self.test_files.get().into_iter().flatten();
        let files = self.var_files().iter().chain(tests).map(|file| PathBuf::from(file.name()));
        let called = self.called_modules().into_iter().map(|module| module.folder().as_os_str());
        let called: FxHashSet<_> = called.collect();
        // Some rules read these even where calls are not followed.
        let follows_calls = self.options.call_modules != CallModules::None;
        let mut local = self.root.module.local_calls();
        files.chain(self.data_files()).any(|path| !fence.holds_unless_link(&path))
            || !fence.holds_folder(self.root.module.folder())
            || called.into_iter().any(|folder| !fence.holds_folder(folder.as_ref()))
            || (!follows_calls && local.any(|(_, folder)| !fence.holds_folder(&folder)))
    }

    /// Whether values in `modules`, which pass them to each other, can come from beyond the fence.
    pub(super) fn takes_outside_values<'m>(
        &self,
        modules: impl Iterator<Item = &'m Module>,
    ) -> bool {
        let fence = self.fence();
        let is_outside = |file: &Arc<File>| !fence.holds(Path::new(file.name()));
        self.options.outside_config_variables.is_some()
            || modules.flat_map(Module::files).any(is_outside)
            || self.var_files().iter().any(is_outside)
            || self.data_files().any(|path| !fence.holds(&path))
    }

    /// The files in Terraform's data folder that may have been read.
    fn data_files(&self) -> impl Iterator<Item = PathBuf> {
        let follows_remote =
            matches!(self.options.call_modules, CallModules::All | CallModules::Installed)
                || self.has_read_manifest.get();
        let manifest = follows_remote.then_some("modules/modules.json");
        let workspace = self.workspace.get().map(|_| "environment");
        manifest.into_iter().chain(workspace).map(|name| self.data_file(name))
    }

    fn data_file(&self, name: &str) -> PathBuf {
        join(self.root.module.folder(), self.environment.data_path(name))
    }

    pub(super) fn workspace(&self) -> &Value {
        self.workspace.get_or_init(|| {
            let selected = || {
                let text = read_text(&self.files, &self.data_file("environment")).ok()?;
                Some(text.trim_start_matches('\u{feff}').trim().to_owned())
                    .filter(|name| !name.is_empty())
            };
            self.environment
                .workspace
                .clone()
                .or_else(selected)
                .as_deref()
                .unwrap_or("default")
                .into()
        })
    }

    /// A plan has its own, so that it takes nothing from the rules that run without one.
    pub(super) fn meter(&self, mode: Mode) -> &Meter {
        &self.meters[usize::from(mode == Mode::Plan)]
    }
}
