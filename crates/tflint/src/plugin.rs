//! What a check needs of a plugin.

use bytes::Bytes;

use crate::Fault;
use crate::wire::grpc::{self, Frame};

/// Answers a call of `proto.Runner`, given the name of its method.
pub type Answer<'f> = dyn FnMut(&str, Bytes) -> grpc::Result<Frame> + 'f;

/// A configured plugin, however its messages travel.
pub trait Plugin {
    /// Runs its rules on the module that `answer` speaks for.
    fn check(&self, answer: &mut Answer) -> Result<(), Fault>;

    /// Whether its SDK can tell an ephemeral value from a plain one.
    fn knows_ephemeral(&self) -> bool;

    /// Ends it after a fault that it cannot go on from, and gives the fault to report.
    fn stop(&self, fault: Fault) -> Fault {
        fault
    }
}
