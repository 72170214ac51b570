//! What goes wrong in a first plan.

use diagnostic::{Finding, Occurrences};
use hcl::Location;
use terraform::eval::{Blame, Evaluator};

/// A mistake in one instance of a module. `What` says which rule it belongs to.
#[derive(Clone)]
pub(crate) struct Fault<'a, What> {
    pub what: What,
    pub message: String,
    pub blame: Blame<'a>,
}

/// A fault with its place in the root, and the environments that have it.
pub(crate) struct Found<'a, What> {
    pub fault: Fault<'a, What>,
    pub occurrences: Occurrences<'a>,
}

/// The faults that Terraform finds itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Failure {
    Expression,
    Call,
    Variable,
    Instances,
    Condition,
}

impl<'a, What> Found<'a, What> {
    pub(crate) fn place(&self) -> Location<'a> {
        self.fault.blame.trail[0]
    }

    /// The fault's message, which names the file of one in a called module.
    pub(crate) fn message(&self) -> String {
        let Fault { message, blame, .. } = &self.fault;
        match &blame.trail[..] {
            [_, .., last] => format!("in {}, {message}", last.file.name()),
            _ => message.clone(),
        }
    }

    pub(crate) fn describe(&self, finding: &mut Finding<'a>, plans: &[Evaluator]) {
        let blame = &self.fault.blame;
        finding.is_secret |= blame.is_secret;
        if blame.trail.len() > 1 {
            finding.passed_through(&blame.trail);
        }
        self.occurrences.describe(finding, plans);
    }
}
