//! The instances of a plan, holding only the parts that were asked for.

use serde::{Deserialize, Serialize};

use super::Value;

/// A header or a value in one instance, which a finding can be about. It holds for one check.
/// Of two places in one answer, the greater is the one that is written later.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Place(pub u32);

/// One instance of a resource or data source, or one provider configuration.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Instance {
    /// Such as `module.net["eu"].aws_subnet.private[0]` or `provider.aws.west`. An unknown key is `[*]`.
    pub address: String,
    /// The first label: the type of a resource, or the name of a provider.
    #[serde(rename = "type")]
    pub type_name: String,
    /// The address of its provider configuration, which need not have a block. Instances with the
    /// same one share it. It is empty if that cannot be told.
    pub provider: String,
    /// Whether its own `count` or `for_each`, or that of a call above it, is unknown. It then stands
    /// for any number of instances, or none.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub may_be_absent: bool,
    /// Whether an `import` block may lead to it, so that it exists already.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_imported: bool,
    pub body: Block,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Block {
    /// `resource`, `data`, `provider`, or the name of a nested block.
    pub keyword: String,
    pub header: Place,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<Argument>,
    /// With those that `dynamic` generates, and those written as a list, as in `ingress = [{ … }]`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blocks: Vec<Block>,
    /// The names of the nested blocks of which there may be more.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unknown_blocks: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Argument {
    pub name: String,
    pub place: Place,
    pub value: Value,
    /// For an unknown value that is only a reference to an input or a local, such as `var.vpc_id`:
    /// a text that is the same for all arguments that certainly have this value.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reference: String,
}

impl Block {
    /// This block's own argument `name`, even if it is null.
    pub fn argument(&self, name: &str) -> Option<&Argument> {
        self.arguments.iter().find(|found| found.name == name)
    }

    /// The known text of its own argument `name`.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.argument(name)?.value.as_str()
    }

    /// The arguments at a dotted path, one for each nested block that has it.
    pub fn arguments_at(&self, path: &str) -> Vec<&Argument> {
        let in_nested = if self.blocks.is_empty() { None } else { path.rsplit_once(['.']) };
        let Some((parents, name)) = in_nested else {
            return Vec::from_iter(self.argument(path));
        };
        self.blocks_at(parents).iter().filter_map(|block| block.argument(name)).collect()
    }

    /// The nested blocks at a dotted path. The empty path leads to the block itself.
    pub fn blocks_at(&self, path: &str) -> Vec<&Block> {
        if self.blocks.is_empty() && !path.is_empty() {
            return Vec::new();
        }
        let mut found = vec![self];
        for name in path.split_terminator(['.']) {
            let nested = found.into_iter().flat_map(|parent| &parent.blocks);
            found = nested.filter(|block| block.keyword == name).collect();
        }
        found
    }

    /// Those of its arguments and nested blocks, at any depth.
    pub fn places(&self) -> Vec<Place> {
        let nested =
            self.blocks.iter().flat_map(|block| [vec![block.header], block.places()].concat());
        self.arguments.iter().map(|argument| argument.place).chain(nested).collect()
    }

    /// Whether there may be further blocks at a dotted path, or on the way to it.
    /// A rule that reports something missing should then stay silent.
    pub fn may_have_more(&self, path: &str) -> bool {
        if self.blocks.is_empty() && self.unknown_blocks.is_empty() {
            return false;
        }
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        self.unknown_blocks.iter().any(|unknown| unknown == name)
            || (self.blocks.iter()).any(|block| block.keyword == name && block.may_have_more(rest))
    }
}
