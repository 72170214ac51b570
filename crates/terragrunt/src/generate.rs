//! The files that Terragrunt adds to a unit's module before Terraform runs.

use std::path::Path;
use std::sync::Arc;

use files::join;
use hcl::{Block, File, Span};
use rustc_hash::FxHashSet;

use crate::{FileScope, Source, Unit};
use terraform::value::Value;
use terraform::{Module, is_module_file};

#[derive(Clone, Default)]
pub struct Generation {
    pub files: Vec<Generated>,
    /// Whether more is written, which may declare anything.
    pub has_unknown_text: bool,
}

#[derive(Clone)]
pub struct Generated {
    pub name: String,
    pub text: String,
    /// Whether it takes the place of a file of its name, or gives way to it.
    pub replaces: bool,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    /// What gives the text, in a Terragrunt file.
    Text(Arc<File>, Span),
    /// A file beside the unit's.
    Copy(Arc<File>),
}

impl Generation {
    pub const UNKNOWN: Self = Self { files: Vec::new(), has_unknown_text: true };

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && !self.has_unknown_text
    }

    /// Whether what is written may read a variable, local value or data source of the module.
    pub fn may_read_declarations(&self) -> bool {
        let reads = |text: &str| ["var.", "local.", "data."].iter().any(|it| text.contains(it));
        self.has_unknown_text || self.files.iter().any(|file| reads(&file.text))
    }

    pub fn complete(&self, module: &Module) -> Module {
        let written = self.files.iter();
        let files = written.filter(|file| file.replaces || module.file(&file.name).is_none());
        module.with_generated(files.map(|file| (&*file.name, &*file.text)), self.has_unknown_text)
    }

    /// Adds a file, given its `path`, `if_exists` and text. `None` if that cannot be known.
    fn add(
        &mut self,
        setting: impl Fn(&str) -> Option<Value>,
        text: Option<String>,
        origin: Origin,
    ) -> Option<()> {
        let path = join(Path::new("."), setting("path")?.as_str()?);
        let name = path.to_str()?;
        // A file in another folder is no part of this module.
        if !is_module_file(path.as_os_str()) || (path.is_relative() && path.iter().count() > 1) {
            return Some(());
        }
        let replaces = setting("if_exists")?.as_str()? != "skip";
        if path.is_absolute() {
            return None;
        }
        let text = text?;
        if replaces {
            self.files.retain(|file| file.name != name);
        } else if self.files.iter().any(|file| file.name == name) {
            return Some(());
        }
        self.files.push(Generated { name: name.to_owned(), text, replaces, origin });
        Some(())
    }

    fn add_block(&mut self, scope: FileScope, block: Block) -> Option<()> {
        let disable = scope.setting(block, "disable");
        let disabled = disable.map_or(Some(false), |it| it.as_bool());
        if disabled == Some(true) {
            return Some(());
        }
        let contents = block.body().attribute("contents")?.value();
        let value = scope.value(contents);
        let text = disabled.and(value.as_public_str());
        self.add(
            |name| scope.setting(block, name),
            text.map(str::to_owned),
            Origin::Text(Arc::clone(&scope.part.file), contents.span()),
        )
    }

    fn add_backend(&mut self, scope: FileScope, remote_state: Block) -> Option<()> {
        let Some(file) = scope.setting(remote_state, "generate") else {
            return Some(());
        };
        if file.is_null() {
            return Some(());
        }
        let backend = scope.setting(remote_state, "backend")?;
        let kind = backend.as_str().filter(|kind| hcl::is_identifier(kind));
        self.add(
            |name| file.as_entries()?.get(name).cloned(),
            kind.map(|kind| format!("terraform {{\n  backend \"{kind}\" {{}}\n}}\n")),
            Origin::Text(Arc::clone(&scope.part.file), remote_state.header().span),
        )
    }
}

impl Unit<'_> {
    pub fn generation(&self) -> &Generation {
        self.generation.get_or_init(|| self.generate())
    }

    fn generate(&self) -> Generation {
        let mut generation = self.copied_files().unwrap_or(Generation::UNKNOWN);
        let mut is_known = !self.own().is_partial()
            && !self.is_template()
            && !self.sets("generate")
            && !self.sets("remote_state")
            && !self.has_hook_on_module_files();
        let mut names = FxHashSet::default();
        for (scope, block) in self.blocks("generate") {
            if names.insert(block.label(0)) {
                is_known &= generation.add_block(scope, block).is_some();
            }
        }
        if let Some((scope, block)) = self.blocks("remote_state").next() {
            is_known &= generation.add_backend(scope, block).is_some();
        }
        generation.has_unknown_text |= !is_known;
        generation
    }

    /// The files of the unit's folder, which are copied over a module from another.
    fn copied_files(&self) -> Option<Generation> {
        if matches!(self.source(), Source::OwnFolder) {
            return Some(Generation::default());
        }
        let sources = self.reader.disk.workspace.sources;
        let beside = sources.module(&self.folder()).ok()?;
        let copy = |file: &Arc<File>| {
            Some(Generated {
                name: Path::new(file.name()).file_name()?.to_str()?.to_owned(),
                text: file.text().to_owned(),
                replaces: true,
                origin: Origin::Copy(Arc::clone(file)),
            })
        };
        Some(Generation {
            files: beside.files().iter().map(copy).collect::<Option<_>>()?,
            has_unknown_text: beside.is_broken(),
        })
    }

    /// Whether a hook names a Terraform file, as one does that copies it in.
    fn has_hook_on_module_files(&self) -> bool {
        let nested = (self.blocks("terraform")).flat_map(|(_, block)| block.body().blocks());
        let hooks = nested.filter(|block| block.kind().ends_with("_hook"));
        let texts = hooks.flat_map(|hook| hook.body().expressions().filter_map(|it| it.as_str()));
        let mut words = texts.flat_map(str::split_whitespace);
        words.any(|word| word.trim_end_matches(['"', '\'', ';']).ends_with(".tf"))
    }
}
