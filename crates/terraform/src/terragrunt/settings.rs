//! The settings of a unit, once its includes are merged.

use std::path::PathBuf;

use hcl::{Block, Expr};

use super::config::Merge;
use super::{FileScope, Presence, UNIT_FILE, Unit};
use crate::Module;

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
        let is = |name, wanted| {
            let written = self.arguments(name).next();
            written.is_none_or(|(scope, expr)| scope.value(expr).as_bool() == Some(wanted))
        };
        let (scope, expr) = self.arguments("config_path").next()?;
        (is("enabled", true) && is("skip_outputs", false)).then_some((scope.path(expr)?, expr))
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
            return match self.own().is_partial() {
                true => Source::Elsewhere,
                false => Source::OwnFolder,
            };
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

    /// Its module as Terraform gets it, with the generated files.
    pub fn module(&self) -> Option<Module> {
        let sources = self.reader.disk.workspace.sources;
        let written = sources.module(&self.module_folder()?).ok()?;
        (!written.files().is_empty()).then(|| self.generation().complete(&written))
    }

    pub fn dependencies(&self) -> Vec<Dependency<'_>> {
        let mut dependencies: Vec<Dependency> = Vec::new();
        for (scope, block) in self.blocks("dependency") {
            let name = block.label(0).unwrap_or_default();
            match dependencies.iter_mut().find(|known| known.name == name) {
                Some(known) if scope.part.merge == Merge::Deep => known.blocks.push((scope, block)),
                Some(_) => {}
                None => dependencies.push(Dependency {
                    name,
                    blocks: vec![(scope, block)],
                }),
            }
        }
        dependencies
    }

    /// The module whose outputs a dependency gives, if that is known.
    pub fn module_of(&self, dependency: &Dependency) -> Option<Module> {
        let disk = &self.reader.disk;
        let (presence, file) = disk.look_for_config(&dependency.target()?.0);
        let is_unit = presence == Presence::File && file.ends_with(UNIT_FILE);
        let folder = file.parent().filter(|_| is_unit)?;
        let other = Self::open(folder.to_owned(), disk.workspace).ok()?;
        other.module().filter(|_| !other.is_template())
    }
}

/// Whether a `source` is a path, and no address such as `github.com/org/repo` or `tfr:///a/b/c`.
fn is_local(source: &str) -> bool {
    let first = source.split('/').next().unwrap_or_default();
    let is_absolute = std::path::Path::new(source).is_absolute();
    !source.contains(['?', '*'])
        && (is_absolute || matches!(first, "." | "..") || !first.contains(['.', ':', '@', '~']))
}
