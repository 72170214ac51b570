//! House rules for the resources of a provider named `acme`. `docs/plugins.md` walks through them.

mod queue_duplicate_name;
mod queue_missing_labels;
mod queue_renamed_argument;

use rlint_sdk::{Ruleset, ValueTable};

pub static RULESET: Ruleset = Ruleset::new("acme", env!("CARGO_PKG_VERSION"))
    .rules(&[queue_duplicate_name::RULE, queue_missing_labels::RULE, queue_renamed_argument::RULE])
    .tables(&[ValueTable::new(include_str!("values.tsv"))])
    .retired("acme_queue_invalid_zone");

rlint_sdk::export!(RULESET);
