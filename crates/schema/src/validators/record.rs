//! All that probing found about one type in one major version.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::Limit;

/// The keys are dotted paths from the type, which is itself the empty path.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// On a value, or on each element of a collection.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub limits: BTreeMap<String, (Holds, Limit)>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub items: BTreeMap<String, Items>,
    /// The blocks that must be written, though the schema does not say so.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<String>,
    /// By the innermost block that holds all of their members.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub groups: BTreeMap<String, Vec<Group>>,
    /// The members that the probed release has in each block which needs one of a group.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub names: BTreeMap<String, Vec<String>>,
    #[serde(skip_serializing_if = "Not::not")]
    pub refuses_id: bool,
}

/// The type of an argument that has a limit. If another release has changed it, the limit is void.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holds {
    String,
    Strings,
    Number,
    Numbers,
}

/// The least and the most elements of a collection that is set, or blocks of a type that is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Items(pub usize, pub Option<usize>);

/// A rule on which members are set. They are dotted paths from the block that has the group.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Group {
    AtMostOne(Vec<String>),
    Needs {
        /// The member that has this need. `None` is the block itself.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        when: Option<String>,
        one_of: Vec<String>,
        /// Members that the probed release lacks, any of which may have joined the group.
        #[serde(skip)]
        unprobed: Vec<String>,
    },
}
