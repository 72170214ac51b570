//! Makes one report of the results of all modules.

use diagnostic::{Report, Severity};
use rustc_hash::FxHashSet;

use super::inventory::Inventory;
use super::{ModuleResult, compare_across_modules};
use crate::engine::filter::{RunFindings, SharedNames};

/// What is kept of a module once its findings are the run's.
pub(crate) struct Examined {
    /// The severity of its worst new finding.
    pub worst: Option<Severity>,
    pub has_errors: bool,
    pub inventory: Option<Box<Inventory>>,
}

/// Adds the results to `report`, and sorts it. Gives the modules in the same order.
pub(crate) fn gather(
    mut results: Vec<ModuleResult>,
    findings: RunFindings,
    report: &mut Report,
) -> Vec<Examined> {
    compare_across_modules(&mut results);
    let (mut modules, mut shared) = (Vec::with_capacity(results.len()), SharedNames::default());
    for (index, mut result) in results.into_iter().enumerate() {
        result.hand_over(index, &findings);
        shared.add(&result.real_names);
        let ModuleResult { report: own, worst, inventory, .. } = result;
        report.extent.modules += own.extent.modules;
        if let Some(inventory) = &inventory {
            // Terragrunt may generate more.
            report.extent.resources += inventory.resources.max(own.coverage.blocks);
        }
        modules.push(Examined { worst, has_errors: !own.errors.is_empty(), inventory });
        report.append(own);
    }
    let files = modules.iter().flat_map(|module| &module.inventory).flat_map(|it| &it.code);
    report.extent.files = FxHashSet::from_iter(files).len();
    report.append(findings.into_report());
    report.notes.extend(report.coverage.notes());
    report.sort();
    shared.merge_repeats(report);
    modules
}
