//! One plan as the rules see it, with what they have worked out about it so far.

use std::cell::{OnceCell, RefCell};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use diagnostic::Subject;
use files::{FileSystem, path_text};
use hcl::{Expr, File};
use rustc_hash::FxHashMap;
use terraform::eval::{self, Evaluator, Mode};
use terraform::value::{Origin, Value};

use super::inventory::{Inventory, Listing};
use super::objects::Tagged;
use super::referrers::{Exposure, Referrers};
use super::{Item, View};

/// Where a `provider` block starts, and the address of its module instance.
type ProviderKey = (*const File, u32, String);

pub(crate) struct Survey<'s, 'a> {
    subject: &'s Subject<'a>,
    /// The outermost module instance that counts.
    pub top: Evaluator<'a>,
    pub(super) no_files: FileSystem,
    role: OnceCell<ModuleRole>,
    pub(super) inventory: OnceCell<Inventory<'a>>,
    pub(super) exposure: OnceCell<Exposure>,
    /// By pattern.
    pub(super) listings: RefCell<FxHashMap<String, Rc<Listing<'a>>>>,
    /// By pattern and argument.
    pub(super) referrers: RefCell<FxHashMap<(String, String), Rc<Referrers>>>,
    /// What each tag stands for. It is kept with the tag, whose address is its key.
    pub(super) tagged: RefCell<FxHashMap<*const Origin, (Arc<Origin>, Tagged<'a>)>>,
    /// The results of the conditions and locals that are the same for every block.
    pub(super) shared: RefCell<FxHashMap<(Expr<'a>, View), eval::Result<Value>>>,
    providers: RefCell<FxHashMap<ProviderKey, Rc<Item<'a>>>>,
    paths: RefCell<FxHashMap<*const File, Value>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ModuleRole {
    Root,
    /// What depends on the whole root is judged in its callers.
    Called,
    /// It is neither, so callers elsewhere may add anything.
    Library,
}

/// The configuration of a block's provider.
pub(super) enum Provider<'a> {
    /// The block is of a kind that has no provider.
    None,
    Unknown,
    /// No block configures it.
    Empty,
    Configured(Rc<Item<'a>>),
}

fn depth(module: &Evaluator) -> usize {
    std::iter::successors(module.caller(), |(caller, _)| caller.caller()).count()
}

impl<'s, 'a> Survey<'s, 'a> {
    /// `top` is one of the subject's plans.
    pub(crate) fn new(subject: &'s Subject<'a>, top: Evaluator<'a>) -> Self {
        let (role, inventory, exposure, listings, referrers) = Default::default();
        let (tagged, shared, providers, paths) = Default::default();
        let no_files = FileSystem::empty();
        Self {
            subject,
            top,
            no_files,
            role,
            inventory,
            exposure,
            listings,
            referrers,
            tagged,
            shared,
            providers,
            paths,
        }
    }

    /// A called module as it is when it is checked by itself.
    pub(crate) fn alone(&self, callee: &Evaluator<'a>) -> Self {
        Self::new(self.subject, callee.alone(Mode::Plan))
    }

    pub(crate) fn is_alone(&self) -> bool {
        !self.top.is_root()
    }

    /// It may search the repository, so ask only when the answer matters.
    pub(super) fn role(&self) -> ModuleRole {
        let is_called =
            || !self.subject.surroundings.callers(self.top.module().folder()).is_empty();
        *self.role.get_or_init(|| match self.is_alone() {
            false if self.subject.is_root() => ModuleRole::Root,
            false if !is_called() => ModuleRole::Library,
            _ => ModuleRole::Called,
        })
    }

    pub(super) fn environment(&self) -> Option<Value> {
        let name = self.top.configuration().options().environment.as_deref();
        name.filter(|_| !self.is_alone()).map(Value::from)
    }

    pub(super) fn address(&self, item: &Item) -> Value {
        let address = item.address();
        address.strip_prefix(self.top.address_prefix()).unwrap_or(&address).into()
    }

    /// The file's path from the root of the repository.
    pub(super) fn path(&self, file: &File) -> Value {
        let (files, path) = (self.subject.sources.files(), Path::new(file.name()));
        let find = || {
            let (_, repository) = files.locate(self.subject.written.module().folder())?;
            let (folder, _) = files.locate(&files::join(path, ".."))?;
            Some(folder.strip_prefix(&repository.root).ok()?.join(path.file_name()?))
        };
        let text = || path_text(find().as_deref().unwrap_or(path)).into_owned().into();
        self.paths.borrow_mut().entry(file).or_insert_with(text).clone()
    }

    pub(super) fn provider(&self, item: &Item<'a>) -> Provider<'a> {
        let wanted = match item.top.kind() {
            "resource" | "data" | "ephemeral" | "action" => item.top.provider(),
            "provider" => return Provider::Configured(Item::new(item.scope.clone(), &item.top)),
            _ => return Provider::None,
        };
        let Some(wanted) = wanted else {
            return Provider::Unknown;
        };
        let is_whole_root = || self.role() == ModuleRole::Root && !self.top.module().is_broken();
        match item.scope.provider(wanted) {
            Some((block, scope)) if depth(&scope) >= depth(&self.top) => {
                // An empty block in a called module only stands for its caller's.
                if !block.configures() && !is_whole_root() {
                    return Provider::Unknown;
                }
                let header = block.header();
                let prefix = scope.address_prefix().to_owned();
                let key = (std::ptr::from_ref(header.file), header.span.start, prefix);
                let item = || Item::new(scope.unexpanded(block), block);
                Provider::Configured(
                    self.providers.borrow_mut().entry(key).or_insert_with(item).clone(),
                )
            }
            None if wanted.alias.is_none() && is_whole_root() => Provider::Empty,
            _ => Provider::Unknown,
        }
    }
}
