//! How a rule says which parts of a module it wants.

use serde::{Deserialize, Serialize};

/// Whether a block's address, its keyword and first label as in `resource.aws_vpc`, fits
/// `pattern`: an address, or the start of one followed by `*`.
pub fn address_matches(pattern: &str, address: &str) -> bool {
    match pattern.strip_suffix('*') {
        Some(start) => address.starts_with(start),
        None => pattern == address,
    }
}

/// The parts of a block's body to return. In a path, dots lead through nested blocks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Select {
    /// Arguments to evaluate.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attributes: Vec<String>,
    /// Arguments to return as written: see [`Query::written`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub written: Vec<String>,
    /// Nested blocks to return even though nothing inside them is asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blocks: Vec<String>,
}

impl Select {
    /// Selects the arguments at `paths`, evaluated.
    pub fn attributes<'a>(paths: impl IntoIterator<Item = &'a str>) -> Self {
        Self { attributes: paths.into_iter().map(String::from).collect(), ..Self::default() }
    }
}

/// Asks for top-level blocks, with override files merged.
///
/// A block comes once for each instance of its `count` or `for_each`, and not at all if there are
/// none or their number is unknown. If it never reads `count` or `each`, one instance stands for
/// all. `dynamic` blocks come as the blocks that they generate.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Query {
    /// Patterns for [`address_matches`].
    pub addresses: Vec<String>,
    pub select: Select,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unexpanded: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub called_modules: bool,
}

impl Query {
    /// The blocks with `keyword` whose first label is one of `labels`. A label may end in `*`.
    pub fn new(keyword: &str, labels: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let address = |label: &str| [keyword, ".", label].concat();
        Self {
            addresses: labels.into_iter().map(|l| address(l.as_ref())).collect(),
            ..Self::default()
        }
    }

    /// The blocks of a keyword that takes no label, such as `terraform`.
    pub fn unlabelled(keyword: &str) -> Self {
        Self { addresses: vec![keyword.into()], ..Self::default() }
    }

    pub fn resource(resource_type: &str) -> Self {
        Self::new("resource", [resource_type])
    }

    pub fn resources(types: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::new("resource", types)
    }

    pub fn data(data_type: &str) -> Self {
        Self::new("data", [data_type])
    }

    /// The module's own `provider` blocks of this name.
    pub fn provider(name: &str) -> Self {
        Self::new("provider", [name])
    }

    /// Evaluates the argument at `path`, such as `node_config.machine_type`.
    pub fn attribute(mut self, path: &str) -> Self {
        self.select.attributes.push(path.into());
        self
    }

    /// Evaluates each of the arguments at `paths`.
    pub fn attributes(self, paths: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        (paths.into_iter()).fold(self, |query, path| query.attribute(path.as_ref()))
    }

    /// Returns the argument at `path` as written, for those that are not expressions, such as
    /// `lifecycle.ignore_changes`. Literals and lists are themselves; a reference is a string,
    /// spelt like `tags["Name"]` or `a.b[0]`; anything else is unknown.
    pub fn written(mut self, path: &str) -> Self {
        self.select.written.push(path.into());
        self
    }

    /// Returns the nested blocks at `path`.
    pub fn block(mut self, path: &str) -> Self {
        self.select.blocks.push(path.into());
        self
    }

    /// Returns each block once, whatever its `count` or `for_each`, and each `dynamic` block
    /// once. `count.index`, `each` and iterators are then unknown.
    pub fn unexpanded(mut self) -> Self {
        self.unexpanded = true;
        self
    }

    /// Also returns the blocks of every module instance beneath this one. They are there to be
    /// read: a finding belongs in the module that is being checked.
    pub fn with_called_modules(mut self) -> Self {
        self.called_modules = true;
        self
    }
}
