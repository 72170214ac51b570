//! The host's answers about a module.

use serde::{Deserialize, Serialize};

use crate::{Range, Value};

/// A block, holding only the parts that were asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Block {
    /// `resource`, `provider`, or the name of a nested block.
    pub keyword: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    /// From the keyword to the last label.
    pub header: Range,
    pub keyword_range: Range,
    /// For a resource or data source, its provider configuration: `aws` or `aws.west`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub provider: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attributes: Vec<Attribute>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blocks: Vec<Block>,
    /// The nested blocks that a `dynamic` block over an unknown collection may add to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unknown_blocks: Vec<String>,
}

impl Block {
    /// The first label: the type of a resource, or the name of a provider.
    pub fn type_name(&self) -> &str {
        self.labels.first().map_or("", String::as_str)
    }

    /// This block's own argument `name`, even if it is null.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|found| found.name == name)
    }

    /// The arguments at a dotted path, one for each nested block that has it.
    pub fn attributes_at(&self, path: &str) -> Vec<&Attribute> {
        let (parents, name) = self.parents(path);
        parents.iter().filter_map(|b| b.attribute(name)).collect()
    }

    /// The nested blocks at a dotted path.
    pub fn blocks_at(&self, path: &str) -> Vec<&Block> {
        let (parents, name) = self.parents(path);
        let children = parents.into_iter().flat_map(|parent| &parent.blocks);
        children.filter(|block| block.keyword == name).collect()
    }

    /// Whether a `dynamic` block over an unknown collection could supply more at a dotted path.
    /// A rule that reports something missing should then stay silent.
    pub fn may_have_more(&self, path: &str) -> bool {
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        self.unknown_blocks.iter().any(|unknown| unknown == name)
            || (self.blocks.iter()).any(|block| block.keyword == name && block.may_have_more(rest))
    }

    fn parents<'a>(&self, path: &'a str) -> (Vec<&Block>, &'a str) {
        match path.rsplit_once('.') {
            Some((parents, name)) => (self.blocks_at(parents), name),
            None => (vec![self], path),
        }
    }
}

/// An argument, `name = value`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Attribute {
    pub name: String,
    pub value: Value,
    pub name_range: Range,
    pub value_range: Range,
    /// Where each element is, if the value is written as `[a, b]`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub element_ranges: Vec<Range>,
}

impl Attribute {
    /// The whole argument.
    pub fn range(&self) -> Range {
        Range { start: self.name_range.start, ..self.value_range }
    }

    /// The elements of a list, each with its own range if it has one, else with the list's.
    pub fn elements(&self) -> impl Iterator<Item = (&Value, Range)> {
        let ranges = self.element_ranges.iter().copied();
        let items = self.value.as_list().unwrap_or_default();
        (items.iter()).zip(ranges.chain(std::iter::repeat(self.value_range)))
    }
}

/// The provider configuration that a resource uses, in its own module or a calling one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Provider {
    Configured(Block),
    /// No module on the way to the root has a block for it, so Terraform uses an empty one.
    Empty,
    /// It comes from a caller that this run does not see.
    #[default]
    Unknown,
}
