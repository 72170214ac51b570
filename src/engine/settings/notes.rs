//! Notes on why a run checks less than its user may expect.

use std::path::Path;
use std::sync::Arc;

use files::{folder_in_words, path_text};

use super::job::{Assignment, Job};
use super::profile::Profile;
use crate::engine::discover::Targets;

pub(super) fn nothing_found(targets: &Targets, working: &Path, has_units: bool) -> Option<String> {
    let place = folder_in_words(working);
    let absence = match targets {
        Targets::Folder => format!("no Terraform file in {place}"),
        Targets::Recursive => format!("no Terraform file in or beneath {place}"),
        Targets::Paths(_) => "no Terraform file at the given paths".into(),
        Targets::Module(_) => return None,
    };
    Some(if has_units {
        format!(
            "{absence}; Terragrunt units need the `terragrunt_` rules, which `--strict` turns on"
        )
    } else if matches!(targets, Targets::Folder) {
        format!("{absence}; `rlint {}` lints the folders beneath it", path_text(working))
    } else {
        absence
    })
}

pub(super) fn all_excluded(targets: &Targets) -> Option<String> {
    if matches!(targets, Targets::Module(_)) {
        return None;
    }
    Some("nothing is checked, since `exclude` in rlint.toml covers every module".to_owned())
}

pub(super) fn no_rule_enabled(profiles: &[Arc<Profile>]) -> Option<String> {
    let has_no_rule = |profile: &Arc<Profile>| {
        profile.failures.is_empty() && profile.rulesets.iter().all(|ruleset| ruleset.is_idle())
    };
    (!profiles.is_empty() && profiles.iter().all(has_no_rule))
        .then(|| "no rule is enabled, so rlint checks only that the files load".to_owned())
}

pub(super) fn passed_over_config(jobs: &[Job]) -> Option<String> {
    let mut modules = jobs.iter().map(|job| &job.module);
    modules.find_map(|Assignment { folder, config, .. }| {
        Some(format!(
            "{} does not apply to modules beneath it, such as {}, because --recursive looks up \
             configs as tflint does; pass a folder, as in `rlint .`, to use the nearest config",
            path_text(config.passed_over.as_ref()?),
            path_text(&folder.path)
        ))
    })
}
