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
    /// The names of the module's own files that are not copied.
    pub left_out: Vec<String>,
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
    pub const UNKNOWN: Self =
        Self { files: Vec::new(), left_out: Vec::new(), has_unknown_text: true };

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.left_out.is_empty() && !self.has_unknown_text
    }

    /// Whether what is written may read a variable, local value or data source of the module.
    pub fn may_read_declarations(&self) -> bool {
        let reads = |text: &str| ["var.", "local.", "data."].iter().any(|it| text.contains(it));
        self.has_unknown_text || self.files.iter().any(|file| reads(&file.text))
    }

    pub fn complete(&self, module: &Module) -> Module {
        let is_taken = |name| !self.left_out.contains(name) && module.file(name).is_some();
        let files = self.files.iter().filter(|file| file.replaces || !is_taken(&file.name));
        let files = files.map(|file| (&*file.name, &*file.text));
        module.with_generated(files, &self.left_out, self.has_unknown_text)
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
        self.apply_exclusions(&mut generation);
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
                name: base_name(file)?.to_owned(),
                text: file.text().to_owned(),
                replaces: true,
                origin: Origin::Copy(Arc::clone(file)),
            })
        };
        Some(Generation {
            files: beside.files().iter().map(copy).collect::<Option<_>>()?,
            left_out: Vec::new(),
            has_unknown_text: beside.is_broken(),
        })
    }

    /// The patterns hold for the copy of the module, and for that of the files beside the unit's.
    fn apply_exclusions(&self, copied: &mut Generation) {
        let Some(exclusions) = self.exclusions() else {
            return;
        };
        if !exclusions.is_known() {
            *copied = Generation::UNKNOWN;
            return;
        }
        let beside: Vec<_> = copied.files.iter().map(|file| &*file.name).collect();
        let beside: Vec<_> =
            exclusions.among(Path::new(""), &beside).into_iter().map(String::from).collect();
        copied.files.retain(|file| !beside.contains(&file.name));
        let sources = self.reader.disk.workspace.sources;
        if let Some(module) = self.module_folder().and_then(|it| sources.module(&it).ok()) {
            let names: Vec<_> = module.files().iter().filter_map(|file| base_name(file)).collect();
            let left_out = exclusions.among(&self.module_within_copy(), &names);
            copied.left_out.extend(left_out.into_iter().map(String::from));
        }
        let has_effect = !beside.is_empty() || !copied.left_out.is_empty();
        copied.has_unknown_text |= has_effect && !exclusions.is_certain;
    }

    /// Whether a hook names a Terraform file, as one does that copies it in.
    fn has_hook_on_module_files(&self) -> bool {
        let nested = (self.blocks("terraform")).flat_map(|(_, block)| block.body().blocks());
        let hooks = nested.filter(|block| block.kind().ends_with("_hook"));
        let texts = hooks.flat_map(|hook| hook.body().expressions().filter_map(hcl::Expr::as_str));
        let mut words = texts.flat_map(str::split_whitespace);
        words.any(|word| word.trim_end_matches(['"', '\'', ';']).ends_with(".tf"))
    }
}

fn base_name(file: &File) -> Option<&str> {
    Path::new(file.name()).file_name()?.to_str()
}
