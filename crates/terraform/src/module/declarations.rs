//! Sorts a module's top-level blocks by kind, and applies override files.

use std::sync::{Arc, OnceLock};

use hcl::{Attribute, File};
use rustc_hash::FxHashMap;

use super::positions::Positions;
use super::{Block, Kind, Settings, is_override};
use crate::LoadError;

/// A block's labels, padded; a provider's alias takes the second place.
type Labels<'a> = [&'a str; 2];

#[derive(Default)]
pub(super) struct Declarations<'a> {
    pub blocks: [Vec<Block<'a>>; Kind::ALL.len()],
    pub checked_data: Vec<Block<'a>>,
    /// Override files come last, so the last definition of a name is the one that counts.
    pub locals: Vec<Attribute<'a>>,
    pub settings: Settings<'a>,
    // Built on the first look-up, which most modules never see.
    block_index: [OnceLock<Positions>; Kind::ALL.len()],
    local_index: OnceLock<Positions>,
}

impl<'a> Declarations<'a> {
    pub(super) fn new(files: &'a [Arc<File>], errors: &mut Vec<LoadError>) -> Self {
        let mut declarations = Self::default();
        let mut overrides = Vec::new();
        let (override_files, primary_files): (Vec<_>, Vec<_>) =
            files.iter().partition(|file| is_override(file.name()));
        for (files, is_override) in [(primary_files, false), (override_files, true)] {
            for (file, block) in files
                .into_iter()
                .flat_map(|file| file.body().blocks().map(move |block| (file, block)))
            {
                let mut is_valid = |block, labels| has_labels(file, block, labels, errors);
                match (block.kind(), Kind::from_keyword(block.kind())) {
                    ("terraform", _) if is_valid(block, 0) => {
                        declarations.settings.add(block, is_override);
                    }
                    ("language", _) => declarations.settings.add_language(block),
                    ("locals", _) if is_valid(block, 0) => {
                        declarations.locals.extend(block.body().attributes());
                    }
                    // tflint never reads these, so their labels cannot stop it.
                    (
                        _,
                        Some(kind @ (Kind::Action | Kind::Import | Kind::Moved | Kind::Removed)),
                    ) if block.labels().len() != kind.label_count() => {}
                    (_, Some(kind)) if is_valid(block, kind.label_count()) => {
                        if is_override {
                            overrides.push((kind, block));
                        } else {
                            declarations.blocks[kind as usize].push(block.into());
                        }
                    }
                    _ => {}
                }
                if block.kind() == "check" && !is_override {
                    let data = block.body().blocks_named("data").filter(|data| is_valid(*data, 2));
                    declarations.checked_data.extend(data.map(Block::from));
                } else if block.kind() == "locals" {
                    errors.extend(block.body().blocks().map(|nested| {
                        let detail = "`locals` holds only `name = value`; is an `=` missing?";
                        LoadError::at(file, nested.kind_span(), "Unexpected block", detail)
                    }));
                }
            }
        }
        declarations.apply(overrides);
        declarations
    }

    /// An override of a block that does not exist is dropped, but for a default provider
    /// configuration, which always exists.
    fn apply(&mut self, overrides: Vec<(Kind, hcl::Block<'a>)>) {
        if overrides.is_empty() {
            return;
        }
        let mut targets = FxHashMap::default();
        for kind in Kind::ALL.into_iter().filter(|kind| kind.label_count() > 0) {
            let blocks = self.blocks[kind as usize].iter().enumerate();
            targets.extend(blocks.map(|(at, block)| ((kind, labels_of(block.written())), at)));
        }
        for (kind, block) in overrides {
            let (blocks, labels) = (&mut self.blocks[kind as usize], labels_of(block));
            match targets.get(&(kind, labels)) {
                Some(&at) => blocks[at].add_override(block),
                None if kind == Kind::Provider && labels[1].is_empty() => {
                    targets.insert((kind, labels), blocks.len());
                    blocks.push(block.into());
                }
                None => {}
            }
        }
    }

    pub(super) fn find(&self, kind: Kind, labels: &[&str]) -> Option<&Block<'a>> {
        let blocks = &self.blocks[kind as usize];
        let key = |block: &Block<'a>| [0, 1].map(|at| block.written().label(at));
        let wanted = [0, 1].map(|at| labels.get(at).copied());
        let index = self.block_index[kind as usize].get_or_init(|| Positions::of(blocks, key));
        index.find(blocks, wanted, |block| key(block) == wanted)
    }

    pub(super) fn local(&self, name: &str) -> Option<Attribute<'a>> {
        let index = self.local_index.get_or_init(|| Positions::of(&self.locals, |it| it.name()));
        index.find(&self.locals, name, |local| local.name() == name).copied()
    }
}

fn labels_of(block: hcl::Block<'_>) -> Labels<'_> {
    let second = match block.kind() {
        "provider" => block.body().attribute("alias").and_then(|alias| alias.value().as_str()),
        _ => block.label(1),
    };
    [block.label(0), second].map(Option::unwrap_or_default)
}

fn has_labels(
    file: &Arc<File>,
    block: hcl::Block,
    wanted: usize,
    errors: &mut Vec<LoadError>,
) -> bool {
    let fits = block.labels().len() == wanted;
    if !fits {
        let labels =
            ["no labels", "one label, its name", "two labels, its type and its name"][wanted];
        let detail = format!("Each `{}` block has {labels}.", block.kind());
        errors.push(LoadError::at(file, block.header().span, "Wrong number of labels", detail));
    }
    fits
}
