//! The rules about what only `terraform apply` refuses. A cloud brings the [`Tables`], whose
//! columns `docs/rule-data.md` describes.

pub mod combinations;
pub mod conflicts;
pub mod names;
pub mod networks;
mod owners;
pub mod references;
mod root;

use rlint_sdk::plan::{Plan, Preset};
use rlint_sdk::{Rule, Severity};

use crate::table::Table;

pub struct Tables {
    /// A pattern of the names of the cloud's providers.
    pub provider: &'static str,
    /// The arguments that say where a resource is. If one is not set, its provider's counts.
    pub scopes: &'static [&'static str],
    pub names: Table,
    pub networks: Table,
    pub identifiers: Table,
    pub references: Table,
    pub combinations: Table,
    pub conflicts: Table,
}

impl Tables {
    /// For a ruleset's tests.
    pub fn assert_well_formed(&self) {
        self.names.assert_well_formed(6);
        self.networks.assert_well_formed(6);
        self.identifiers.assert_well_formed(4);
        self.references.assert_well_formed(4);
        self.combinations.assert_well_formed(5);
        self.conflicts.assert_well_formed(7);
        let is_given = |kind: &str| {
            let kind = kind.trim_end_matches('*');
            self.identifiers.rows().any(|[_, _, given]| given.starts_with(kind))
        };
        let accepted =
            self.references.rows().flat_map(|[_, _, kinds]| crate::table::entries(kinds));
        for kind in std::collections::BTreeSet::from_iter(accepted) {
            assert!(is_given(kind), "no attribute is a {kind}");
        }
    }
}

/// A rule about plans that `--strict` turns on.
pub const fn rule(
    name: &'static str,
    severity: Severity,
    addresses: &'static [&'static str],
    check: fn(&mut Plan),
) -> Rule {
    Rule::on_plan(name, severity, check).on(addresses).preset(Preset::Strict)
}
