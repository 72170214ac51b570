//! What a report holds, and so what a run must keep of each module.

use std::path::PathBuf;

use diagnostic::Severity;

use super::check::Detail;
use super::filter::Known;
use super::known::KnownOptions;
use super::{Purpose, Request, Targets};
use crate::output::Format;

#[derive(Clone, Default)]
pub struct Reporting {
    /// The least severity that is reported, if not all are.
    pub least_shown: Option<Severity>,
    pub known: KnownOptions,
    /// The folder whose staged deletions count as path arguments.
    pub deleted_in: Option<PathBuf>,
    /// Whether a format that shows identities is asked for, other than by the configs.
    pub has_identities: bool,
    pub has_statistics: bool,
}

impl Reporting {
    /// `format` is the one that the configs ask for.
    pub(super) fn detail(
        &self,
        request: &Request,
        format: Option<Format>,
        known: &Known,
    ) -> Detail {
        Detail {
            excerpts: (request.wants_excerpts)(format),
            edits: !matches!(request.purpose, Purpose::Report),
            identities: self.has_identities || format == Some(Format::Sarif) || !known.is_empty(),
            inventory: self.has_statistics || !known.is_empty(),
            link_names: matches!(request.targets, Targets::Module(_)),
        }
    }
}
