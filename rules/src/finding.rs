//! What a rule reports.

use hcl::{Edit, Location, Position};
use rlint_sdk::Safety;

use crate::Rule;

#[derive(Debug)]
pub struct Finding<'a> {
    pub rule: &'static Rule,
    pub message: String,
    pub place: Place<'a>,
    pub fix: Option<Fix>,
    /// For a finding in a called module: each argument that passed the value down, then its use.
    pub callers: Vec<Location<'a>>,
    /// Whether the source lines at `place` must not be shown.
    pub is_secret: bool,
    /// If set, the finding holds only where other modules of the run make the same claim. The
    /// message then continues a list of their names.
    pub claim: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub enum Place<'a> {
    At(Location<'a>),
    /// A file that the module's folder should have. The positions are those that tflint gives.
    Absent {
        name: &'static str,
        start: Position,
        end: Position,
    },
}

/// Edits of the file that the finding is in. New lines end in `\n` whatever the file uses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub safety: Safety,
    pub edits: Vec<Edit>,
    /// Whether it is right for this module alone, and so wrong in a file that another one shares.
    pub is_module_specific: bool,
}

impl<'a> From<Location<'a>> for Place<'a> {
    fn from(location: Location<'a>) -> Self {
        Self::At(location)
    }
}

impl Finding<'_> {
    /// Attaches a fix, if there are edits that make one.
    pub(crate) fn fix(&mut self, safety: Safety, edits: Option<Vec<Edit>>) {
        self.fix = edits.map(|edits| Fix { safety, edits, is_module_specific: false });
    }
}
