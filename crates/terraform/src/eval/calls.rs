//! Finds and loads the modules that a configuration calls.

use std::cell::OnceCell;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use files::{folder_in_words, join, path_text};
use hcl::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::installed::{Installed, read_manifest};
use super::{CallModules, EvalOptions, Evaluator, Mode, check_variables};
use crate::module::is_local;
use crate::{Block, Kind, LoadError, MAX_CALL_NESTING, Module, Sources, local_folder};

/// Ten modules that each call the next ten times make ten billion calls.
const MAX_CALLS: usize = 20_000;

/// A module, as reached by one path of calls.
pub(super) struct Callee {
    pub module: Arc<Module>,
    /// From the root module.
    pub path: PathBuf,
    /// One for each `module` block. Set while loading, when an evaluator already borrows this.
    calls: Vec<OnceCell<Callee>>,
    is_ignored: bool,
    /// Whether `call_module_type` covers it. Any other is loaded for its values alone, so its
    /// faults are no errors of the run.
    is_asked_for: bool,
    /// Whether each call that leads here is local, or finds its source and version installed.
    pub is_current: bool,
}

impl Callee {
    pub(super) fn new(module: Arc<Module>, path: PathBuf) -> Self {
        let calls = module.blocks(Kind::Module).iter().map(|_| OnceCell::new()).collect();
        Self { module, path, calls, is_ignored: false, is_asked_for: true, is_current: true }
    }

    /// What one of this module's own `module` blocks leads to, if that is to be looked into.
    pub(super) fn reached_by<'a>(&'a self, call: &'a Block<'a>) -> Option<&'a Callee> {
        let at = self.module.blocks(Kind::Module).element_offset(call)?;
        self.calls[at].get().filter(|callee| !callee.is_ignored)
    }

    /// Whether both have the same modules all the way down. Each path of calls has its own
    /// installed copy of a remote module, or none.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let facts = |it: &Self| (Arc::as_ptr(&it.module), it.is_asked_for, it.is_current);
        let are_alike =
            |(own, others): (&OnceCell<Self>, &OnceCell<Self>)| match (own.get(), others.get()) {
                (Some(own), Some(others)) => own.is_like(others),
                (own, others) => own.is_none() && others.is_none(),
            };
        std::ptr::eq(self, other)
            || (facts(self) == facts(other)
                && self.path.as_os_str() == other.path.as_os_str()
                && self.calls.iter().zip(&other.calls).all(are_alike))
    }

    /// The modules that its calls lead to, ignored ones too.
    pub(super) fn loaded(&self) -> impl Iterator<Item = &Callee> {
        self.calls.iter().filter_map(OnceCell::get)
    }

    /// The calls whose modules are checked.
    pub(super) fn followed(&self, mode: Mode) -> impl Iterator<Item = (&Block<'_>, &Callee)> {
        let calls = self.module.blocks(Kind::Module).iter();
        (calls.filter_map(|call| Some((call, self.reached_by(call)?))))
            .filter(move |(_, callee)| callee.is_asked_for || mode.plans())
    }
}

pub(super) struct Loader<'a> {
    sources: &'a Sources,
    options: &'a EvalOptions,
    root: &'a Evaluator<'a>,
    /// Each installed module by its call path, once a remote call needs it.
    manifest: Option<FxHashMap<String, Installed>>,
    checked_folders: FxHashSet<PathBuf>,
    /// A call in a shared module is met once for each of its callers.
    faulted_calls: FxHashSet<(String, Span)>,
    call_count: usize,
    /// The calls in modules that were not asked for.
    extra_count: usize,
    /// A cycle through links shows only as this, and each turn reads its modules again.
    is_too_deep: bool,
    errors: Vec<LoadError>,
    notes: Vec<String>,
}

impl<'a> Loader<'a> {
    /// Loads every call beneath `root`, and gives the errors and notes.
    pub(super) fn run(
        sources: &'a Sources,
        options: &'a EvalOptions,
        root: &'a Evaluator<'a>,
    ) -> (Vec<LoadError>, Vec<String>) {
        let mut loader = Self {
            sources,
            options,
            root,
            manifest: None,
            checked_folders: FxHashSet::default(),
            faulted_calls: FxHashSet::default(),
            call_count: 0,
            extra_count: 0,
            is_too_deep: false,
            errors: Vec::new(),
            notes: Vec::new(),
        };
        if options.call_modules != CallModules::None {
            loader.load_calls(root);
        }
        if loader.call_count.max(loader.extra_count) > MAX_CALLS {
            let folder = folder_in_words(root.module().folder());
            loader.notes.push(format!(
                "Only the first {MAX_CALLS} module calls beneath {folder} are followed."
            ));
        }
        (loader.errors, loader.notes)
    }

    fn load_calls(&mut self, caller: &Evaluator) {
        let slots = &caller.callee().calls;
        for (call, slot) in caller.module().blocks(Kind::Module).iter().zip(slots) {
            let is_asked_for = caller.callee().is_asked_for;
            let count = if is_asked_for { &mut self.call_count } else { &mut self.extra_count };
            *count += 1;
            if *count > MAX_CALLS || (self.is_too_deep && !caller.is_root()) {
                return;
            }
            if !caller.is_root() && is_asked_for && is_computed(call) {
                caller.configuration().has_computed_inner_call.set(true);
            }
            if let Some(callee) = self.load_call(caller, call) {
                let callee = slot.get_or_init(|| callee);
                if !callee.calls.is_empty() {
                    self.load_calls(&caller.unexpanded(call).enter(call, callee));
                }
            }
        }
    }

    fn load_call(&mut self, caller: &Evaluator, call: &Block) -> Option<Callee> {
        let source = caller.value(call.attribute("source")?.value());
        let source = source.as_public_str()?;
        let is_asked_for = caller.callee().is_asked_for
            && (is_local(source) || self.options.call_modules != CallModules::Local);
        let (path, is_current) = self.locate(caller, call, source, is_asked_for)?;
        let folder = join(self.root.module().folder(), &path);
        let is_ignored = caller.is_root() && self.options.ignored_modules.contains(source);
        let is_current = is_current && caller.callee().is_current;
        let callee = |module, path| Callee {
            is_ignored,
            is_asked_for,
            is_current,
            ..Callee::new(module, path)
        };
        if !is_asked_for {
            let is_endless = caller.lineage().count() > MAX_CALL_NESTING;
            let module = self.read_module(&folder, &path).ok().filter(|_| !is_endless)?;
            return Some(callee(module, path));
        }
        if caller
            .lineage()
            .any(|above| above.callee().path == path || above.module().folder() == folder)
        {
            let detail = format!(
                "The module in {} calls itself through this call, without end.",
                folder_in_words(&folder)
            );
            return self.fault(caller, call, "Module cycle", detail);
        }
        if caller.lineage().count() > MAX_CALL_NESTING {
            self.is_too_deep = true;
            let detail = format!(
                "Module calls may be nested {MAX_CALL_NESTING} deep, and this one is deeper."
            );
            return self.fault(caller, call, "Modules nested too deeply", detail);
        }
        let module = match self.read_module(&folder, &path) {
            Ok(module) => module,
            Err(_) if !is_local(source) => return self.not_installed(caller, call),
            Err(cause) => {
                let detail = format!(
                    "Cannot read {}, the folder of module `{}`: {cause}.",
                    folder_in_words(&folder),
                    call.name()
                );
                return self.fault(caller, call, "Module not found", detail);
            }
        };
        if self.checked_folders.insert(folder) {
            self.errors.extend_from_slice(module.errors());
            self.errors.extend(check_variables(&module));
        }
        Some(callee(module, path))
    }

    /// The module in `folder`, which is `path` from the root. If the root was named by a link, only
    /// the file system knows where `..` leads.
    fn read_module(&self, folder: &Path, path: &Path) -> io::Result<Arc<Module>> {
        self.sources.module(folder).or_else(|cause| {
            let root = self.sources.files().real_path(self.root.module().folder());
            let module = root.and_then(|root| self.sources.module(&join(&root, path)));
            module.map_err(|_| cause)
        })
    }

    /// The folder of a call's module, from the root module, and whether Terraform would use that.
    fn locate(
        &mut self,
        caller: &Evaluator,
        call: &Block,
        source: &str,
        is_asked_for: bool,
    ) -> Option<(PathBuf, bool)> {
        if let Some(folder) = local_folder(&caller.callee().path, source) {
            return Some((folder, true));
        }
        if !is_asked_for && !self.options.reads_installed {
            return None;
        }
        if self.manifest.is_none() {
            self.manifest = Some(self.read_manifest(is_asked_for));
        }
        let Some(installed) = self.manifest.as_ref()?.get(&call_path(caller, call)) else {
            return if is_asked_for { self.not_installed(caller, call) } else { None };
        };
        let version = call.attribute("version").map(|version| caller.value(version.value()));
        let version = version.as_ref().map(|version| version.as_str().unwrap_or("unknown"));
        let is_current = self.options.reads_installed && installed.serves(source, version);
        (is_asked_for || is_current).then(|| (installed.folder.clone(), is_current))
    }

    fn read_manifest(&mut self, is_asked_for: bool) -> FxHashMap<String, Installed> {
        let configuration = self.root.configuration();
        let in_data_folder = configuration.environment.data_path("modules/modules.json");
        let path = join(self.root.module().folder(), in_data_folder);
        let Ok(text) = self.sources.text(&path) else {
            return FxHashMap::default();
        };
        configuration.has_read_manifest.set(true);
        read_manifest(&text).unwrap_or_else(|cause| {
            let detail = format!(
                "Cannot read {}: {cause}. Run `terraform init` to write it again.",
                path_text(&path)
            );
            if is_asked_for {
                self.errors.push(LoadError::unlocated("Invalid module manifest", detail));
            } else {
                self.notes.push(detail);
            }
            FxHashMap::default()
        })
    }

    fn not_installed<T>(&mut self, caller: &Evaluator, call: &Block) -> Option<T> {
        let name = call_path(caller, call);
        let folder = folder_in_words(self.root.module().folder());
        if self.options.call_modules == CallModules::Installed {
            self.notes.push(format!("Module `{name}` is not installed, so it is skipped; run `terraform init` in {folder}."));
            return None;
        }
        let detail = format!("Module `{name}` is not installed; run `terraform init` in {folder}.");
        self.fault(caller, call, "Module not installed", detail)
    }

    fn fault<T>(
        &mut self,
        caller: &Evaluator,
        call: &Block,
        summary: &'static str,
        detail: String,
    ) -> Option<T> {
        let header = call.header();
        if self.faulted_calls.insert((header.file.name().to_owned(), header.span)) {
            self.errors.push(caller.module().error_at(header, summary, detail));
        }
        None
    }
}

fn is_computed(call: &Block) -> bool {
    let mut arguments = ["source", "version"].into_iter().filter_map(|name| call.attribute(name));
    arguments.any(|argument| argument.value().as_str().is_none())
}

/// The names of the calls from the root down to `call`, as in `outer.inner`.
fn call_path(caller: &Evaluator, call: &Block) -> String {
    let above = caller.lineage().filter_map(|module| Some(module.caller()?.1.name()));
    let mut names: Vec<&str> = std::iter::once(call.name()).chain(above).collect();
    names.reverse();
    names.join(".")
}
