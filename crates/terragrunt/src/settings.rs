//! The settings of a unit, once its includes are merged.

use std::path::PathBuf;

use hcl::{Block, Expr, Location};

use crate::config::Merge;
use crate::{FileScope, Presence, UNIT_FILE, Unit};
use terraform::Module;
use terraform::value::{Type, Value};

/// Where a unit's module is.
pub enum Source<'u> {
    OwnFolder,
    /// An absolute folder, which may be absent, and the expression that names it.
    Local(PathBuf, Expr<'u>),
    /// Remote or unknown.
    Elsewhere,
}

/// The `dependency` blocks of one name that count, the strongest first.
pub struct Dependency<'u> {
    pub name: &'u str,
    blocks: Vec<(FileScope<'u>, Block<'u>)>,
}

impl<'u> Dependency<'u> {
    /// Each expression written for an argument, the one that counts first.
    pub fn arguments(&self, name: &str) -> impl Iterator<Item = (FileScope<'u>, Expr<'u>)> {
        (self.blocks.iter())
            .filter_map(move |(scope, block)| Some((*scope, block.body().attribute(name)?.value())))
    }

    /// The absolute path of the unit whose outputs are surely read, and its expression.
    pub fn target(&self) -> Option<(PathBuf, Expr<'u>)> {
        let (scope, expr) = self.arguments("config_path").next()?;
        (self.is("enabled", true) && self.is("skip_outputs", false))
            .then_some((scope.path(expr)?, expr))
    }

    /// The absolute path of the unit that surely runs first, and the header of the strongest block.
    pub(crate) fn awaited(&self) -> Option<(PathBuf, Location<'u>)> {
        let (scope, expr) = self.arguments("config_path").next()?;
        self.is("enabled", true).then_some((scope.path(expr)?, self.blocks[0].1.header()))
    }

    /// Whether the flag `name` certainly has its default, which is `usual`.
    fn is(&self, name: &str, usual: bool) -> bool {
        let written = self.arguments(name).next();
        written.is_none_or(|(scope, expr)| scope.value(expr).as_bool() == Some(usual))
    }
}

impl Unit<'_> {
    /// The files whose settings count, the strongest first.
    pub fn merged(&self) -> impl Iterator<Item = FileScope<'_>> {
        let own = self.own();
        // An include that is unknown may override any other.
        let included = own.family().rev().filter(|scope| {
            scope.is_included() && !scope.is_partial() && scope.part.merge != Merge::None
        });
        std::iter::once(own).chain(included)
    }

    /// The blocks of one type in those files, the strongest first.
    pub fn blocks<'u>(&'u self, kind: &str) -> impl Iterator<Item = (FileScope<'u>, Block<'u>)> {
        self.merged().flat_map(move |scope| {
            let blocks = scope.file().body().blocks_named(kind);
            blocks.map(move |block| (scope, block))
        })
    }

    /// Whether one of those files has a top-level argument of this name.
    pub fn sets(&self, name: &str) -> bool {
        (self.merged()).any(|scope| scope.file().body().attribute(name).is_some())
    }

    pub fn source(&self) -> Source<'_> {
        let mut written = (self.blocks("terraform"))
            .filter_map(|(scope, block)| Some((scope, block.body().attribute("source")?.value())));
        let Some((scope, expr)) = written.next() else {
            return if self.own().is_partial() { Source::Elsewhere } else { Source::OwnFolder };
        };
        let value = scope.value(expr);
        match scope.path_of(&value) {
            Some(path) if path == self.reader.unit_folder => Source::OwnFolder,
            Some(path) if value.as_str().is_some_and(is_local) => Source::Local(path, expr),
            _ => Source::Elsewhere,
        }
    }

    /// The folder of its module as reports name it, if that is in the repository.
    pub fn module_folder(&self) -> Option<PathBuf> {
        match self.source() {
            Source::OwnFolder => Some(self.folder()),
            Source::Local(path, _) if self.look(&path) == Presence::Folder => {
                Some(self.name(&path))
            }
            _ => None,
        }
    }

    /// Its module as Terraform gets it, with the generated files. Of a module that is not at hand
    /// there are only those, and it [is broken](Module::is_broken).
    pub fn module(&self) -> Option<&Module> {
        let complete = || {
            let folder = self.module_folder();
            let sources = self.reader.disk.workspace.sources;
            let written = sources.module(folder.as_ref().unwrap_or(&self.folder())).ok()?;
            let mut generation = self.generation().clone();
            generation.has_unknown_text |= folder.is_none() || written.files().is_empty();
            Some(generation.complete(&written))
        };
        self.module.get_or_init(complete).as_ref()
    }

    /// Whether `skip` or an `exclude` block keeps Terragrunt from planning and applying it, for all
    /// that is known without flags and environment.
    pub fn is_skipped(&self) -> bool {
        let mut skips = self
            .merged()
            .filter_map(|scope| Some(scope.value(scope.file().body().attribute("skip")?.value())));
        let excluded = || {
            let (scope, block) = self.blocks("exclude").next()?;
            let actions = scope.setting(block, "actions").unwrap_or(Value::UNKNOWN);
            if !may_cover(&actions, "plan") || !may_cover(&actions, "apply") {
                return None;
            }
            scope.setting(block, "if")?.convert(&Type::Bool).ok()
        };
        let conditions = skips.next().into_iter().chain(excluded());
        conditions.into_iter().any(|it| it.as_bool() == Some(true))
    }

    pub fn dependencies(&self) -> Vec<Dependency<'_>> {
        let mut dependencies: Vec<Dependency> = Vec::new();
        for (scope, block) in self.blocks("dependency") {
            let name = block.label(0).unwrap_or_default();
            match dependencies.iter_mut().find(|known| known.name == name) {
                Some(known) if scope.part.merge == Merge::Deep => known.blocks.push((scope, block)),
                Some(_) => {}
                None => dependencies.push(Dependency { name, blocks: vec![(scope, block)] }),
            }
        }
        dependencies
    }

    /// The unit whose outputs a dependency gives, if that is known.
    pub fn target_of(&self, dependency: &Dependency) -> Option<Self> {
        let disk = &self.reader.disk;
        let (presence, file) = disk.look_for_config(&dependency.target()?.0);
        if presence != Presence::File || !file.ends_with(UNIT_FILE) {
            return None;
        }
        Self::open(file.parent()?, disk.workspace.clone())
            .ok()
            .filter(|target| !target.is_template())
    }
}

/// Whether the `actions` of an `exclude` block may cover one that is not `output`.
fn may_cover(actions: &Value, action: &str) -> bool {
    let covers = |name: &str| {
        matches!(name, "all" | "all_except_output") || name.eq_ignore_ascii_case(action)
    };
    actions.as_items().is_none_or(|items| items.iter().any(|it| it.as_str().is_none_or(covers)))
}

/// Whether a `source` is a path, and no address such as `github.com/org/repo` or `tfr:///a/b/c`.
pub(crate) fn is_local(source: &str) -> bool {
    let first = source.split('/').next().unwrap_or_default();
    let is_absolute = std::path::Path::new(source).is_absolute();
    !source.contains(['?', '*'])
        && (is_absolute || matches!(first, "." | "..") || !first.contains(['.', ':', '@', '~']))
}
