//! What evaluation needs to know of providers' schemas.

use crate::value::{Text, Type};
use crate::{Block, Module};

/// Each question is about a resource or data source of `module`.
pub trait Schemas {
    /// `None` if there is no schema, or it lacks the attribute.
    fn attribute(&self, module: &Module, block: &Block, name: &str) -> Option<AttributeSchema>;

    /// The names of all its attributes and nested blocks, if there are certainly no others.
    fn names(&self, module: &Module, block: &Block) -> Option<Vec<Text>>;

    /// How the argument or nested block is written that `path` names, from the outermost block in.
    fn member(&self, _module: &Module, _block: &Block, _path: &[&str]) -> Member {
        Member::Unknown
    }
}

#[derive(PartialEq)]
pub enum Member {
    /// There is no schema, or the versions in use differ.
    Unknown,
    Absent,
    Listed(MemberSchema),
}

#[derive(PartialEq)]
pub struct MemberSchema {
    /// What it is converted to if it is written as an argument.
    pub ty: Type,
    pub may_be_block: bool,
    pub is_read_only: bool,
    pub is_sensitive: bool,
}

pub struct AttributeSchema {
    pub ty: Type,
    pub is_sensitive: bool,
    pub planned: Planned,
}

/// What a provider makes of an attribute in the plan that creates its resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Planned {
    /// The value of its argument; without one, the provider decides.
    AsWritten,
    /// One unseen object for each block of its name, if there are any.
    Blocks,
    /// The provider fills it in or rewrites it.
    Unseen,
    AfterApply,
    /// The same, with a promise that it will not be null.
    PresentAfterApply,
    /// Known after apply, with the type of this argument, unless that is null.
    AfterApplyLike(&'static str),
}

/// No schema at all.
impl Schemas for () {
    fn attribute(&self, _: &Module, _: &Block, _: &str) -> Option<AttributeSchema> {
        None
    }

    fn names(&self, _: &Module, _: &Block) -> Option<Vec<Text>> {
        None
    }
}
