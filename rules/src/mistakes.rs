//! What one pass over a module finds for all the schema rules.

use hcl::Location;
use schema::Provider;
use terraform::Block;

/// Each is one rule for each ruleset.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Problem {
    UnknownType,
    UnknownArgument,
    MissingArgument,
    DeprecatedArgument,
    InvalidValue,
    UnknownAttribute,
}

pub(crate) struct Mistake<'a> {
    pub provider: &'a Provider,
    pub problem: Problem,
    pub at: Location<'a>,
    pub message: String,
    pub is_secret: bool,
    /// Whether it holds only if the module was read in full.
    pub is_omission: bool,
}

#[derive(Default)]
pub(crate) struct Mistakes<'a> {
    pub unreported: Vec<Mistake<'a>>,
    /// The blocks that have a schema.
    pub blocks: Vec<(&'a Block<'a>, &'a Provider)>,
}

/// Collects the mistakes made with one provider.
pub(crate) struct Collector<'a, 'm> {
    pub provider: &'a Provider,
    pub mistakes: &'m mut Vec<Mistake<'a>>,
}

impl<'a> Collector<'a, '_> {
    pub(crate) fn add(
        &mut self,
        problem: Problem,
        at: Location<'a>,
        message: String,
    ) -> &mut Mistake<'a> {
        let provider = self.provider;
        self.mistakes.push_mut(Mistake {
            provider,
            problem,
            at,
            message,
            is_secret: false,
            is_omission: false,
        })
    }
}
