//! Runs rlint on the variants of a module, each called by a root of its own.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use super::module::{Module, PINS};

/// The one warning that says that a plan fails.
const FAILS_TO_PLAN: &str = "terraform_instances_known_after_apply";

/// For each variant, all that says that Terraform will fail, without its line.
pub(super) fn objections(
    rlint: &Path,
    original: &Module,
    variants: &[&Module],
) -> Result<Vec<Vec<String>>> {
    let repository = tempfile::tempdir()?;
    let lock = PINS.map(|(name, pin)| {
        let version = pin.version;
        format!("provider \"registry.terraform.io/hashicorp/{name}\" {{ version = {version:?} }}\n")
    });
    for (number, variant) in variants.iter().enumerate() {
        let root = repository.path().join(number.to_string());
        variant.write(&root.join("variant"))?;
        fs::write(root.join("main.tf"), original.call("variant"))?;
        fs::write(root.join(".terraform.lock.hcl"), lock.concat())?;
    }
    let mut command = Command::new(rlint);
    command.args([".", "--strict", "--format=json"]).current_dir(&repository);
    let report: Value = serde_json::from_slice(&command.output()?.stdout).context("no report")?;

    let mut all = vec![Vec::new(); variants.len()];
    for entry in ["issues", "errors"].iter().filter_map(|key| report[key].as_array()).flatten() {
        let rule = entry["rule"]["name"].as_str().unwrap_or("error");
        if entry.get("rule").unwrap_or(entry)["severity"] == "error" || rule == FAILS_TO_PLAN {
            let file = entry["range"]["filename"].as_str().unwrap_or_default();
            let (number, _) =
                file.split_once('/').with_context(|| format!("no place in {entry}"))?;
            let message = entry["message"].as_str().unwrap_or_default();
            let message = message.replace(&format!("{number}/variant"), "variant");
            all[number.parse::<usize>()?].push(format!("{rule}: {message}"));
        }
    }
    Ok(all)
}
