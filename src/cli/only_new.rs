//! The flags that say which findings are not new.

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;

use crate::engine::KnownOptions;

#[derive(Debug, clap::Args)]
#[group(skip)]
pub(super) struct OnlyNew {
    /// Leave out the findings that this file lists
    #[arg(long, value_name = "FILE", help_heading = "Only what is new")]
    baseline: Option<PathBuf>,
    /// Accept the findings that are there, by listing them in this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["prune_baseline", "new_since", "fix", "diff", "command"], help_heading = "Only what is new")]
    write_baseline: Option<PathBuf>,
    /// Remove from the baseline the entries that no longer match
    #[arg(long, conflicts_with_all = ["diff", "command"], help_heading = "Only what is new")]
    prune_baseline: bool,
    /// Leave out the findings that the merge base of this Git revision and HEAD has
    #[arg(long, value_name = "REVISION", value_parser = NonEmptyStringValueParser::new(), help_heading = "Only what is new")]
    new_since: Option<String>,
}

impl OnlyNew {
    pub(super) fn options(&self) -> KnownOptions {
        KnownOptions {
            baseline: self.baseline.clone(),
            write: self.write_baseline.clone(),
            prunes: self.prune_baseline,
            revision: self.new_since.clone(),
        }
    }
}
