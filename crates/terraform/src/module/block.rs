//! A block with its overrides merged.

use std::collections::BTreeMap;

use hcl::{Attribute, Location};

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
        Self {
            written,
            overrides: Vec::new(),
        }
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

    pub fn kind(&self) -> &'a str {
        self.written.kind()
    }

    /// The first label: the type of a resource or data source. Empty if there is none.
    pub fn type_name(&self) -> &'a str {
        self.written.label(0).unwrap_or_default()
    }

    /// The last label. Empty if there is none.
    pub fn name(&self) -> &'a str {
        self.written
            .labels()
            .next_back()
            .map_or("", |label| label.text)
    }

    pub fn header(&self) -> Location<'a> {
        self.written.header()
    }

    pub fn attribute(&self, name: &str) -> Option<Attribute<'a>> {
        self.layers()
            .rev()
            .find_map(|layer| layer.body().attribute(name))
    }

    /// Whether the argument `name` is set.
    pub fn has(&self, name: &str) -> bool {
        self.attribute(name).is_some()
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

    pub fn attributes(&self) -> impl Iterator<Item = Attribute<'a>> + '_ {
        self.layers().enumerate().flat_map(move |(depth, layer)| {
            let later = &self.overrides[depth..];
            let survives = |own: &Attribute| {
                later
                    .iter()
                    .all(|layer| layer.body().attribute(own.name()).is_none())
            };
            layer.body().attributes().filter(survives)
        })
    }

    /// What is certainly a nested block; JSON may hold more, which [`Self::blocks_named`] finds.
    pub fn blocks(&self) -> impl Iterator<Item = Block<'a>> + '_ {
        self.merge(|layer| layer.body().blocks())
    }

    /// The nested blocks of one type. Ask for `dynamic` to get the blocks that generate others.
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
        all.filter_map(|(depth, block)| {
            let kind = generated_kind(block);
            let later = &self.overrides[depth..];
            if kind != "lifecycle" {
                return (!later.iter().any(|layer| has_nested(*layer, kind))).then(|| block.into());
            }
            let is_first = !self
                .layers()
                .take(depth)
                .any(|layer| has_nested(layer, kind));
            let overrides = later
                .iter()
                .flat_map(|layer| layer.body().blocks_named(kind));
            is_first.then(|| Block {
                written: block,
                overrides: overrides.collect(),
            })
        })
    }
}

fn generated_kind<'a>(block: hcl::Block<'a>) -> &'a str {
    block
        .label(0)
        .filter(|_| block.kind() == "dynamic")
        .unwrap_or(block.kind())
}

fn has_nested(layer: hcl::Block, kind: &str) -> bool {
    let body = layer.body();
    body.blocks_named(kind)
        .chain(body.blocks_named("dynamic"))
        .any(|block| generated_kind(block) == kind)
}
