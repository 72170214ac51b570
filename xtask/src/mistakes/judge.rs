//! Asks Terraform which variants of a module it refuses.
//!
//! Loading a provider's schema takes far longer than checking a module. So the variants are the
//! calls of one root, which is run again without those that have failed until none does.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::module::{Module, PINS};
use crate::data::sources::{Sources, read_json};
use crate::plugin::Plugin;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Verdict {
    /// Each with the summary of an error.
    Invalid(String),
    FailsToPlan(String),
    Passes,
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Validate,
    Plan,
}

pub(super) struct Judge {
    terraform: PathBuf,
    /// By address. They stay running, so that Terraform need not start them each time.
    providers: BTreeMap<String, Plugin>,
    verdicts: PathBuf,
}

/// The variants that are still to be judged, by their numbers.
type Batch<'m> = BTreeMap<usize, &'m Module>;

impl Judge {
    pub(super) fn new(sources: &Sources) -> Result<Self> {
        let versions: Vec<_> = PINS.iter().map(|(_, pin)| pin.version).collect();
        let verdicts = sources.cache.join("mistakes").join(versions.join("-"));
        fs::create_dir_all(&verdicts)?;
        let mut providers = BTreeMap::new();
        for (name, pin) in PINS {
            let address = format!("registry.terraform.io/hashicorp/{name}");
            providers.insert(address, Plugin::start(&sources.provider_program(pin)?)?);
        }
        Ok(Self { terraform: sources.terraform()?, providers, verdicts })
    }

    /// Each variant is called with the inputs that suit the `original`. The verdicts are kept.
    pub(super) fn verdicts(
        &mut self,
        original: &Module,
        variants: &[&Module],
    ) -> Result<Vec<Verdict>> {
        let names: String = variants.iter().map(|variant| variant.digest()).collect();
        let path = self.verdicts.join(format!("{}.json", super::module::digest(&names)));
        if !path.exists() {
            let mut batch: Batch = variants.iter().copied().enumerate().collect();
            let invalid = self.refused(Step::Validate, original, batch.clone())?;
            batch.retain(|number, _| !invalid.contains_key(number));
            let failing = self.refused(Step::Plan, original, batch)?;
            let verdict = |number| match (invalid.get(&number), failing.get(&number)) {
                (Some(summary), _) => Verdict::Invalid(summary.clone()),
                (None, Some(summary)) => Verdict::FailsToPlan(summary.clone()),
                (None, None) => Verdict::Passes,
            };
            let mut providers = self.providers.values_mut();
            ensure!(providers.all(Plugin::is_running), "a provider has crashed; use another seed");
            fs::write(
                &path,
                serde_json::to_vec(&Vec::from_iter((0..variants.len()).map(verdict)))?,
            )?;
        }
        read_json(&path)
    }

    fn refused(
        &self,
        step: Step,
        original: &Module,
        mut batch: Batch,
    ) -> Result<BTreeMap<usize, String>> {
        let mut refused = BTreeMap::new();
        while let Some(&first) = batch.keys().next() {
            let errors = self.errors(step, original, &batch)?;
            let Some((_, any_summary)) = errors.first().cloned() else {
                break;
            };
            let before = batch.len();
            for (number, summary) in errors {
                if let Some((number, _)) = number.and_then(|number| batch.remove_entry(&number)) {
                    refused.insert(number, summary);
                }
            }
            if batch.len() == 1 && before == 1 {
                return Ok(refused.into_iter().chain([(first, any_summary)]).collect());
            }
            if batch.len() == before {
                // The error names no call, so the halves are tried apart.
                let middle = *batch.keys().nth(before / 2).context("there are two or more")?;
                refused.append(&mut self.refused(step, original, batch.split_off(&middle))?);
            }
        }
        Ok(refused)
    }

    /// The summary of each error, with the number of the variant that it is about.
    fn errors(
        &self,
        step: Step,
        original: &Module,
        batch: &Batch,
    ) -> Result<Vec<(Option<usize>, String)>> {
        let root = tempfile::tempdir()?;
        write_root(root.path(), step, original, batch)?;
        let providers = self.providers.iter().map(|(name, it)| (name.clone(), it.reattachment()));
        let output = Command::new("unshare")
            .args(["--map-root-user", "--net"])
            .arg(&self.terraform)
            .args([if step == Step::Plan { "test" } else { "validate" }, "-json"])
            .current_dir(&root)
            .envs([("CHECKPOINT_DISABLE", "1"), ("GOGC", "400")])
            .env("TF_REATTACH_PROVIDERS", Value::from_iter(providers).to_string())
            .output()?;
        let mut errors = Vec::new();
        for message in serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>() {
            let message = message?;
            let all = message["diagnostics"].as_array().into_iter().flatten();
            for error in all.chain([&message["diagnostic"]]).filter(|it| it["severity"] == "error")
            {
                let summary = error["summary"].as_str().unwrap_or_default();
                errors.push((variant_of(error, batch), summary.chars().take(100).collect()));
            }
        }
        let complaint = String::from_utf8_lossy(&output.stderr);
        if !output.status.success() && errors.is_empty() {
            errors.push((None, complaint.chars().take(100).collect()));
        }
        Ok(errors)
    }
}

fn variant_of(error: &Value, batch: &Batch) -> Option<usize> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\bvariant(\d+)\b").unwrap());
    static MISSING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"requires provider registry\.terraform\.io/(?:hashicorp/)?([\w/-]+)").unwrap()
    });
    let texts =
        [&error["range"]["filename"], &error["address"], &error["summary"], &error["detail"]];
    let named = texts.iter().find_map(|text| NAME.captures(text.as_str()?)?[1].parse().ok());
    named.or_else(|| {
        // A mistyped type implies a provider that does not exist.
        let name = MISSING.captures(error["detail"].as_str()?)?.get(1)?.as_str();
        let mut users = batch.iter().filter(|(_, it)| it.provider_names().contains(name));
        users.next().map(|(&number, _)| number)
    })
}

fn write_root(root: &Path, step: Step, original: &Module, batch: &Batch) -> Result<()> {
    let mut manifest = vec![json!({ "Key": "", "Source": "", "Dir": "." })];
    for (number, variant) in batch {
        let name = format!("variant{number}");
        // A module's own provider would be no mock, and would try to sign in.
        match step {
            Step::Validate => variant.write(&root.join(&name))?,
            Step::Plan => variant.without_providers().write(&root.join(&name))?,
        }
        fs::write(root.join(format!("{name}.tf")), original.call(&name))?;
        manifest.push(json!({ "Key": name, "Source": format!("./{name}"), "Dir": name }));
    }
    fs::create_dir_all(root.join(".terraform/modules"))?;
    fs::write(
        root.join(".terraform/modules/modules.json"),
        json!({ "Modules": manifest }).to_string(),
    )?;
    if step == Step::Plan {
        let names: BTreeSet<_> = batch.values().flat_map(|it| it.provider_names()).collect();
        let mocked = PINS.iter().map(|(name, _)| name).filter(|name| names.contains(*name));
        // A mock stands only for a provider that the root requires.
        let required: String = mocked.clone().map(|name| format!("{name} = {{}}\n")).collect();
        let settings = format!("terraform {{\nrequired_providers {{\n{required}}}\n}}\n");
        fs::write(root.join("providers.tf"), settings)?;
        let mocks: String = mocked.map(|name| format!("mock_provider {name:?} {{}}\n")).collect();
        fs::write(root.join("plan.tftest.hcl"), mocks + "run \"plan\" {\n  command = plan\n}\n")?;
    }
    Ok(())
}
