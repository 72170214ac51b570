//! What one pass over a module finds for all the schema rules.

use std::hash::{Hash, Hasher};

use diagnostic::{Anchor, Coverage, Fix};
use hcl::{Edit, File, Location};
use schema::{Name, Target};
use terraform::Block;

use crate::faults::Found;

/// Each is one rule for each ruleset.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Problem {
    UnknownType,
    UnknownArgument,
    MissingArgument,
    DeprecatedArgument,
    InvalidValue,
    ConflictingArguments,
    UnknownAttribute,
}

pub(crate) struct Mistake<'a> {
    pub target: Target<'a>,
    pub problem: Problem,
    pub at: Location<'a>,
    pub message: String,
    pub anchor: Anchor,
    /// For its identity, where its place does not tell what it is about.
    pub name: Option<String>,
    pub is_secret: bool,
    /// Whether it holds only if the module was read in full.
    pub is_omission: bool,
    /// Whether it is known not to repeat what a plugin says of the same text.
    pub is_distinct: bool,
    pub renaming: Option<Box<Renaming<'a>>>,
    /// Made of `renaming` once every version has had its pass.
    pub fix: Option<Box<Fix>>,
}

/// The kind of a mistake in a plan. Several versions of a provider that refuse one value count as one.
#[derive(Clone, Copy)]
pub(crate) struct Refusal<'a> {
    pub target: Target<'a>,
    pub problem: Problem,
    pub is_distinct: bool,
}

impl PartialEq for Refusal<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.problem == other.problem
    }
}

impl Eq for Refusal<'_> {}

impl Hash for Refusal<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.problem.hash(hasher);
    }
}

impl Mistake<'_> {
    pub(crate) fn naming(&mut self, name: impl Into<String>) -> &mut Self {
        self.name = Some(name.into());
        self
    }
}

/// What mends a mistake with a member that has only changed its name.
pub(crate) struct Renaming<'a> {
    pub block: &'a Block<'a>,
    /// The block's type.
    pub owner: Name<'a>,
    /// The member's, with its old name.
    pub path: Vec<&'a str>,
    pub new: &'static str,
    /// Those where the member is set. Its reads are still to be sought.
    pub edits: Vec<(&'a File, Edit)>,
}

#[derive(Default)]
pub(crate) struct Mistakes<'a> {
    pub unreported: Vec<Mistake<'a>>,
    /// Those that only the values of a plan bring out.
    pub planned: Vec<Found<'a, Refusal<'a>>>,
    /// The blocks that have a schema.
    pub blocks: Vec<(&'a Block<'a>, Target<'a>)>,
    pub coverage: Coverage,
    /// Why some types could not be checked.
    pub faults: Vec<&'a str>,
}

/// Collects the mistakes made with one version of a provider.
pub(crate) struct Collector<'a, 'm> {
    pub target: Target<'a>,
    pub mistakes: &'m mut Vec<Mistake<'a>>,
}

impl<'a> Collector<'a, '_> {
    pub(crate) fn add(
        &mut self,
        problem: Problem,
        at: Location<'a>,
        message: String,
    ) -> &mut Mistake<'a> {
        self.mistakes.push_mut(Mistake {
            target: self.target,
            problem,
            at,
            message,
            anchor: Anchor::default(),
            name: None,
            is_secret: false,
            is_omission: false,
            is_distinct: false,
            renaming: None,
            fix: None,
        })
    }
}
