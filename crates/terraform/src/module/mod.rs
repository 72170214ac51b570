//! A module: the files of one folder, and what they declare once overrides are merged.

mod block;
mod calls;
mod companions;
mod declarations;
mod kind;
mod names;
mod nested;
mod positions;
mod provider;
mod settings;

use std::any::Any;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use files::{join, path_text};
use hcl::{Attribute, Derived, File, Location};
use rustc_hash::FxHashSet;

pub use block::Block;
pub(crate) use calls::is_local;
pub use calls::{MAX_CALL_NESTING, local_folder};
pub use companions::Companion;
pub(crate) use companions::parse_companion;
use declarations::Declarations;
pub use kind::Kind;
use names::is_named;
pub use names::{Dialect, LOCK_FILE, is_module_file, is_override, parse_file};
pub use nested::Nested;
pub use provider::ProviderRef;
pub use settings::Settings;

use crate::LoadError;

type Files = Vec<Arc<File>>;

self_cell::self_cell! {
    struct Loaded {
        owner: Files,
        #[covariant]
        dependent: Declarations,
    }
}

pub struct Module {
    folder: PathBuf,
    loaded: Loaded,
    twins: Files,
    other_names: Vec<OsString>,
    errors: Vec<LoadError>,
    generated: Files,
    has_unknown_text: bool,
    derived: Derived,
}

impl Module {
    pub(crate) fn new(
        folder: PathBuf,
        files: Files,
        twins: Files,
        other_names: Vec<OsString>,
        mut errors: Vec<LoadError>,
    ) -> Self {
        errors.extend(files.iter().flat_map(LoadError::in_syntax));
        let loaded = Loaded::new(files, |files| Declarations::new(files, &mut errors));
        Self {
            folder,
            loaded,
            twins,
            other_names,
            errors,
            generated: Vec::new(),
            has_unknown_text: false,
            derived: Derived::default(),
        }
    }

    /// This module once a tool such as Terragrunt has written `files` into its folder, each given
    /// as its name and text, and each replacing a file of that name, and without the files that
    /// are `left_out`. With `has_unknown_text` it writes more, so the result
    /// [is broken](Self::is_broken).
    #[must_use]
    pub fn with_generated<'t>(
        &self,
        files: impl IntoIterator<Item = (&'t str, &'t str)>,
        left_out: &[String],
        has_unknown_text: bool,
    ) -> Self {
        let generated: Files = files
            .into_iter()
            .filter(|(name, _)| is_module_file(name.as_ref()))
            .map(|(name, text)| parse_file(&path_text(&join(&self.folder, name)), text.to_owned()))
            .map(Arc::new)
            .collect();
        let is_kept = |own: &&Arc<File>| {
            generated.iter().all(|new| new.name() != own.name())
                && !left_out.iter().any(|name| Path::new(own.name()).ends_with(name))
        };
        let kept = self.files().iter().filter(is_kept);
        let mut files: Files = kept.chain(&generated).cloned().collect();
        files.sort_by(|left, right| left.name().cmp(right.name()));
        let (twins, other_names) = (self.twins.clone(), self.other_names.clone());
        Self {
            generated,
            has_unknown_text: has_unknown_text || self.is_broken(),
            ..Self::new(self.folder.clone(), files, twins, other_names, Vec::new())
        }
    }

    /// A module in the same folder, with no files.
    #[must_use]
    pub fn emptied(&self) -> Self {
        Self::new(self.folder.clone(), Vec::new(), Vec::new(), Vec::new(), Vec::new())
    }

    /// Whether `file` came from [`Self::with_generated`].
    pub fn is_generated(&self, file: &File) -> bool {
        self.generated.iter().any(|own| std::ptr::eq(&raw const **own, file))
    }

    fn declarations(&self) -> &Declarations<'_> {
        self.loaded.borrow_dependent()
    }

    /// The result of `derive`, which is kept by its type for all who read this module.
    pub fn derived<T: Any + Send + Sync>(&self, derive: impl Fn(&Self) -> T) -> &T {
        self.derived.get_or_add(|| derive(self))
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Every file as written, override files too, in name order.
    pub fn files(&self) -> &[Arc<File>] {
        self.loaded.borrow_owner()
    }

    /// The file of this name, such as `main.tf`, or its `.tofu` counterpart.
    pub fn file(&self, name: &str) -> Option<&File> {
        self.files().iter().map(Arc::as_ref).find(|file| is_named(file.name(), name))
    }

    /// The files that only the other dialect reads, such as `main.tofu` beside `main.tf`.
    pub fn twins(&self) -> &[Arc<File>] {
        &self.twins
    }

    /// A sentence on the first file that was left out although no file that was read replaces it.
    pub fn unread_files_note(&self) -> Option<String> {
        let is_replaced = |twin: &&Arc<File>| self.file(twin.name()).is_some();
        let unread = self.twins.iter().find(|twin| !is_replaced(twin))?.name();
        Some(format!(
            "{unread} is not checked: its module has files for both tools, so rlint reads only \
             Terraform's; `--opentofu` checks OpenTofu's"
        ))
    }

    /// The names of the folder's other files, such as `terraform.tfvars`, in no order.
    pub fn other_names(&self) -> &[OsString] {
        &self.other_names
    }

    /// Unreadable files, syntax errors and wrong label counts.
    pub fn errors(&self) -> &[LoadError] {
        &self.errors
    }

    /// Whether some text was left out, so that nothing can be called unused or missing.
    pub fn is_broken(&self) -> bool {
        !self.errors.is_empty() || self.has_unknown_text
    }

    /// The owner of a file of this module, for what has to outlive the module.
    pub fn shared(&self, file: &File) -> Option<&Arc<File>> {
        let at = self.files().binary_search_by(|own| own.name().cmp(file.name())).ok();
        let by_name = at.map(|at| &self.files()[at]).into_iter();
        by_name.chain(self.files()).find(|own| std::ptr::eq(&raw const ***own, file))
    }

    pub fn error_at(
        &self,
        at: Location,
        summary: &'static str,
        detail: impl Into<String>,
    ) -> LoadError {
        match self.shared(at.file) {
            Some(file) => LoadError::at(file, at.span, summary, detail),
            None => LoadError::unlocated(summary, detail),
        }
    }

    /// The top-level blocks of one kind, by file name and then as written, repeated ones included.
    pub fn blocks(&self, kind: Kind) -> &[Block<'_>] {
        &self.declarations().blocks[kind as usize]
    }

    /// The data sources, with those inside `check` blocks.
    pub fn data_sources(&self) -> impl Iterator<Item = &Block<'_>> {
        self.blocks(Kind::Data).iter().chain(self.checked_data())
    }

    /// The data sources inside `check` blocks.
    pub fn checked_data(&self) -> &[Block<'_>] {
        &self.declarations().checked_data
    }

    /// The module's own block for a provider configuration.
    pub fn provider(&self, wanted: ProviderRef) -> Option<&Block<'_>> {
        let mut providers = self.blocks(Kind::Provider).iter();
        providers.find(|block| block.defined_provider() == wanted)
    }

    /// The last block of this kind with these labels.
    pub fn block(&self, kind: Kind, labels: &[&str]) -> Option<&Block<'_>> {
        self.declarations().find(kind, labels)
    }

    pub fn variable(&self, name: &str) -> Option<&Block<'_>> {
        self.block(Kind::Variable, &[name])
    }

    /// The definition of a local value that counts.
    pub fn local(&self, name: &str) -> Option<Attribute<'_>> {
        self.declarations().local(name)
    }

    /// Each local value once, where it is declared; [`Module::local`] may give an override of it.
    pub fn locals(&self) -> Vec<Attribute<'_>> {
        let mut seen = FxHashSet::default();
        let declared = self.declarations().locals.iter().rev().copied();
        let (overrides, primary): (Vec<_>, Vec<_>) =
            declared.partition(|local| is_override(local.file().name()));
        primary.into_iter().chain(overrides).filter(|local| seen.insert(local.name())).collect()
    }

    /// Every definition of a local value as written, those in override files too.
    pub fn written_locals(&self) -> impl Iterator<Item = Attribute<'_>> {
        self.declarations().locals.iter().copied()
    }

    pub fn settings(&self) -> &Settings<'_> {
        &self.declarations().settings
    }
}
