//! A block with its overrides merged.

use std::collections::BTreeMap;

use hcl::{Attribute, Location};
use rustc_hash::FxHashMap;

use super::nested::generated_kind;

const CALL_META_ARGUMENTS: [&str; 8] = [
    "_",
    "count",
    "depends_on",
    "for_each",
    "ignore_nested_deprecations",
    "providers",
    "source",
    "version",
];

/// A block as Terraform sees it. The header is the original's; an argument is where it was written.
#[derive(Clone, Debug)]
pub struct Block<'a> {
    written: hcl::Block<'a>,
    /// In the order in which they apply; nearly always empty.
    overrides: Vec<hcl::Block<'a>>,
}

impl<'a> From<hcl::Block<'a>> for Block<'a> {
    fn from(written: hcl::Block<'a>) -> Self {
        Self { written, overrides: Vec::new() }
    }
}

impl<'a> Block<'a> {
    pub(super) fn add_override(&mut self, block: hcl::Block<'a>) {
        self.overrides.push(block);
    }

    /// The original, before overrides.
    pub fn written(&self) -> hcl::Block<'a> {
        self.written
    }

    /// The original, then its overrides.
    pub fn layers(&self) -> impl DoubleEndedIterator<Item = hcl::Block<'a>> + '_ {
        std::iter::once(self.written).chain(self.overrides.iter().copied())
    }

    #[inline]
    pub fn kind(&self) -> &'a str {
        self.written.kind()
    }

    /// The first label: the type of a resource or data source. Empty if there is none.
    pub fn type_name(&self) -> &'a str {
        self.written.label(0).unwrap_or_default()
    }

    /// The last label. Empty if there is none.
    pub fn name(&self) -> &'a str {
        self.written.labels().next_back().map_or("", |label| label.text)
    }

    pub fn header(&self) -> Location<'a> {
        self.written.header()
    }

    #[inline]
    pub fn attribute(&self, name: &str) -> Option<Attribute<'a>> {
        if !self.overrides.is_empty() {
            return self.overridden_attribute(name);
        }
        self.written.body().attribute(name)
    }

    #[cold]
    fn overridden_attribute(&self, name: &str) -> Option<Attribute<'a>> {
        self.layers().rev().find_map(|layer| layer.body().attribute(name))
    }

    /// Whether the argument `name` is set.
    #[inline]
    pub fn has(&self, name: &str) -> bool {
        self.attribute(name).is_some()
    }

    /// Its `_` blocks, which hold arguments and blocks that are never taken for meta-arguments.
    pub fn escapes(&self) -> impl Iterator<Item = Block<'a>> + '_ {
        self.blocks_named("_")
    }

    /// The arguments of this module call that set variables, by name.
    pub fn inputs(&self) -> BTreeMap<&'a str, Attribute<'a>> {
        let mut inputs: BTreeMap<_, _> = (self.attributes().map(|input| (input.name(), input)))
            .filter(|(name, _)| !CALL_META_ARGUMENTS.contains(name))
            .collect();
        // A block named `_` holds arguments that are never taken for meta-arguments.
        for escaped in self.layers().flat_map(|it| it.body().blocks_named("_")) {
            inputs.extend(escaped.body().attributes().map(|it| (it.name(), it)));
        }
        inputs
    }

    /// Whether there are any.
    pub fn has_inputs(&self) -> bool {
        self.attributes().any(|it| !CALL_META_ARGUMENTS.contains(&it.name()))
            || !self.inputs().is_empty()
    }

    /// One of those [inputs](Self::inputs).
    pub fn input(&self, name: &str) -> Option<Attribute<'a>> {
        let escaped = || {
            let blocks = self.layers().flat_map(|layer| layer.body().blocks_named("_"));
            blocks.filter_map(|block| block.body().attribute(name)).last()
        };
        if CALL_META_ARGUMENTS.contains(&name) {
            return escaped();
        }
        self.attribute(name).or_else(escaped)
    }

    pub fn attributes(&self) -> impl Iterator<Item = Attribute<'a>> + '_ {
        let last = self.last_overrides(|layer| layer.body().attributes().map(Attribute::name));
        let all = self
            .layers()
            .enumerate()
            .flat_map(|(depth, layer)| layer.body().attributes().map(move |own| (depth, own)));
        all.filter(move |(depth, own)| last.get(own.name()).is_none_or(|last| last == depth))
            .map(|(_, own)| own)
    }

    /// What is certainly a nested block; JSON may hold more, which [`Self::blocks_named`] finds.
    pub fn blocks(&self) -> impl Iterator<Item = Block<'a>> + '_ {
        self.merge(|layer| layer.body().blocks())
    }

    /// The nested blocks of one type. [`Self::nested_named`] has the `dynamic` ones too.
    pub fn blocks_named<'s>(&'s self, kind: &'s str) -> impl Iterator<Item = Block<'a>> + 's {
        self.merge(move |layer| layer.body().blocks_named(kind))
    }

    /// An override's nested blocks replace all of their type, but `lifecycle` merges by argument.
    fn merge<'s, I: Iterator<Item = hcl::Block<'a>> + 's>(
        &'s self,
        nested: impl Fn(hcl::Block<'a>) -> I + 's,
    ) -> impl Iterator<Item = Block<'a>> + 's {
        let all = self.layers().enumerate();
        let all =
            all.flat_map(move |(depth, layer)| nested(layer).map(move |block| (depth, block)));
        let last = self.last_overrides(nested_kinds);
        let mut first_lifecycle = None;
        all.filter_map(move |(depth, block)| {
            let kind = generated_kind(block);
            if kind != "lifecycle" {
                let survives = last.get(kind).is_none_or(|last| *last <= depth);
                return survives.then(|| block.into());
            }
            (*first_lifecycle.get_or_insert(depth) == depth).then(|| {
                let later = self.overrides[depth..].iter();
                Block {
                    written: block,
                    overrides: later.flat_map(|layer| layer.body().blocks_named(kind)).collect(),
                }
            })
        })
    }

    /// For each of the `names` of an override, the last of the [layers](Self::layers) that has it.
    fn last_overrides<I: Iterator<Item = &'a str>>(
        &self,
        names: impl Fn(hcl::Block<'a>) -> I,
    ) -> FxHashMap<&'a str, usize> {
        if self.overrides.is_empty() {
            return FxHashMap::default();
        }
        let layers = self.overrides.iter().zip(1..);
        layers.flat_map(|(layer, depth)| names(*layer).map(move |name| (name, depth))).collect()
    }
}

fn nested_kinds(layer: hcl::Block<'_>) -> impl Iterator<Item = &str> {
    let body = layer.body();
    let in_json = body.attributes().flat_map(Attribute::as_blocks);
    body.blocks().chain(in_json).map(generated_kind)
}
