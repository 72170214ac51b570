//! Seeds bad values and bad combinations that the real providers refuse, and counts those that
//! rlint finds. Nothing here reads rlint's validators, or what the probe made of the messages.

mod corpus;
mod seeds;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use rlint_sdk::schema::TypeKind;
use serde_json::Value as Json;

use self::corpus::Corpus;
use self::seeds::{Seed, Seeder, written};
use crate::data::sources::{Pin, Sources};
use crate::plugin::{Complaint, Form, Plugin};
use crate::validators::{RELEASES, name_of};

const TYPES: usize = 100;
const VALUES: usize = 350;
const COMBINATIONS: usize = 150;
const MOST_TRIES: usize = 200_000;
/// What a provider's complaint about a combination of arguments says.
const COMBINED: &[&str] = &[
    "Conflicting configuration arguments",
    "Invalid combination of arguments",
    "Invalid Attribute Combination",
    "Missing Attribute Configuration",
    "\": all of `",
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folders of the corpus
    #[arg(required = true)]
    corpus: Vec<PathBuf>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The program to measure [default: a fresh release build]
    #[arg(long)]
    rlint: Option<PathBuf>,
    /// Where downloads are kept [default: target/data-cache]
    #[arg(long)]
    cache: Option<PathBuf>,
}

/// A change, and the provider's verdict on it.
struct Case<'a> {
    form: &'a Form,
    seed: Seed,
    is_value: bool,
    /// `None` if the provider accepts the change.
    refusal: Option<String>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let rlint = crate::rlint_program(args.rlint)?;
    let cache = args.cache.unwrap_or_else(|| crate::root().join("target/data-cache"));
    let sources = Sources { cache: std::path::absolute(cache)? };
    let corpus = Corpus::read(&args.corpus)?;
    let Providers { mut plugins, forms, requirements } = Providers::of(&corpus, &sources)?;
    ensure!(!forms.is_empty(), "the corpus has no resource of a provider that can be run");

    let mut seeder = Seeder { random: Rng::with_seed(args.seed), corpus: &corpus };
    let mut cases = Vec::new();
    for (is_value, wanted) in [(true, VALUES), (false, COMBINATIONS)] {
        // No member of a type is refused twice.
        let mut refused = BTreeSet::new();
        for _ in 0..MOST_TRIES {
            let (plugin, form) = &forms[seeder.random.usize(..forms.len())];
            let seed = if is_value { seeder.value(form) } else { seeder.combination(form) };
            if let Some(seed) = seed.filter(|it| !refused.contains(&(&form.name, it.node)))
                && let Some(case) = judged(&mut plugins[*plugin], form, seed, is_value)?
            {
                refused.extend(case.refusal.is_some().then_some((&form.name, case.seed.node)));
                cases.push(case);
            }
            if refused.len() == wanted {
                break;
            }
        }
    }
    report(&cases, &lint(&rlint, &requirements, &cases)?, forms.len());
    Ok(())
}

#[derive(Default)]
struct Providers {
    plugins: Vec<Plugin>,
    /// The corpus's most used types among those of providers that can be run, each with its plugin.
    forms: Vec<(usize, Form)>,
    /// The entries of `required_providers` that pin their releases.
    requirements: String,
}

impl Providers {
    fn of(corpus: &Corpus, sources: &Sources) -> Result<Self> {
        let (mut providers, mut started) = (Self::default(), BTreeMap::new());
        for type_name in corpus.types() {
            let name = type_name.split('_').next().unwrap_or_default();
            let Some(&(address, &[.., version])) = RELEASES.iter().find(|it| name_of(it.0) == name)
            else {
                continue;
            };
            if !started.contains_key(name) {
                let mut plugin = Plugin::start(
                    &sources.provider_program(Pin { name: name_of(address), version })?,
                )?;
                started.insert(name, (providers.plugins.len(), plugin.forms()?));
                providers.plugins.push(plugin);
                writeln!(
                    providers.requirements,
                    "{name} = {{ source = {address:?}, version = {version:?} }}"
                )?;
            }
            let (plugin, forms) = started.get_mut(name).context("the provider was started")?;
            let found =
                forms.iter().position(|it| it.kind == TypeKind::Resource && it.name == type_name);
            providers.forms.extend(found.map(|at| (*plugin, forms.swap_remove(at))));
            if providers.forms.len() == TYPES {
                break;
            }
        }
        Ok(providers)
    }
}

/// `None` if the verdict on the change is not clear.
fn judged<'a>(
    plugin: &mut Plugin,
    form: &'a Form,
    seed: Seed,
    is_value: bool,
) -> Result<Option<Case<'a>>> {
    let answers = plugin.validate(form, &[seed.before.clone(), seed.after.clone()])?;
    let [Some(before), Some(after)] = &answers[..] else {
        return Ok(None);
    };
    let is_combined = |it: &&Complaint| COMBINED.iter().any(|words| it.text.contains(words));
    let is_new = |it: &&Complaint| !before.iter().any(|old| old.text == it.text);
    let is_absence =
        |it: &&Complaint| it.text.starts_with("Missing ") || it.text.starts_with("Invalid Block");
    let mut new = after.iter().filter(is_new);
    let refusal = if is_value {
        new.find(|it| !is_combined(it) && !is_absence(it))
    } else {
        new.find(is_combined)
    };
    // A provider that refuses a combination may look no further, or say the same of another.
    let is_hidden =
        after.iter().any(|it| is_combined(&it) && (!is_value || form.holds(it.node, seed.node)));
    if refusal.is_none() && (is_hidden || after.iter().any(|it| is_new(&it))) {
        return Ok(None);
    }
    Ok(Some(Case { form, seed, is_value, refusal: refusal.map(|it| it.text.replace('\n', " ")) }))
}

/// For each case, the finding that the change brought.
fn lint(rlint: &Path, requirements: &str, cases: &[Case]) -> Result<Vec<Option<String>>> {
    let folder = tempfile::tempdir()?;
    let versions = format!("terraform {{\nrequired_providers {{\n{requirements}}}\n}}\n");
    fs::write(folder.path().join("versions.tf"), versions)?;
    fs::write(folder.path().join(".tflint.hcl"), "plugin \"terraform\" {\n  enabled = false\n}\n")?;
    let mut lines = Vec::new();
    for (index, Case { form, seed, .. }) in cases.iter().enumerate() {
        let (before, _) = written(form, &format!("before{index}"), &seed.before, seed.node);
        let (after, line) = written(form, &format!("after{index}"), &seed.after, seed.node);
        fs::write(folder.path().join(format!("before{index}.tf")), before)?;
        fs::write(folder.path().join(format!("after{index}.tf")), after)?;
        lines.push(line);
    }
    let mut command = Command::new(rlint);
    command
        .current_dir(&folder)
        .args(["--strict", "--format=json"])
        .env("RLINT_MAX_FINDINGS", "10000000");
    let output = command.output()?;
    let report: Json = serde_json::from_slice(&output.stdout).context("rlint printed no JSON")?;
    ensure!(
        report["errors"].as_array().is_some_and(Vec::is_empty),
        "rlint failed: {}",
        report["errors"]
    );
    let mut findings = BTreeMap::<&str, Vec<&Json>>::new();
    for finding in report["issues"].as_array().into_iter().flatten() {
        findings
            .entry(finding["range"]["filename"].as_str().unwrap_or_default())
            .or_default()
            .push(finding);
    }
    let in_file = |name: String| findings.get(&*name).into_iter().flatten();
    let brought = |(index, case): (usize, &Case)| {
        let is_about_change = |finding: &&&Json| {
            let rule = finding["rule"]["name"].as_str().unwrap_or_default();
            if case.is_value {
                rule.ends_with("_invalid_value")
                    && finding["range"]["start"]["line"] == lines[index]
            } else {
                rule.ends_with("_conflicting_arguments")
                    && !in_file(format!("before{index}.tf"))
                        .any(|it| it["message"] == finding["message"])
            }
        };
        in_file(format!("after{index}.tf"))
            .find(is_about_change)
            .map(|it| it["message"].to_string())
    };
    Ok(cases.iter().enumerate().map(brought).collect())
}

fn report(cases: &[Case], findings: &[Option<String>], types: usize) {
    // Found and in all, by whether the provider refuses it and whether it is a value.
    let mut counts = [[(0, 0); 2]; 2];
    for (Case { form, seed, is_value, refusal }, finding) in cases.iter().zip(findings) {
        let count = &mut counts[usize::from(refusal.is_some())][usize::from(*is_value)];
        *count = (count.0 + usize::from(finding.is_some()), count.1 + 1);
        let place = format!(
            "{}.{} {:?}",
            form.name,
            form.path(crate::plugin::ROOT, seed.node),
            seed.after.get(&seed.node)
        );
        match (refusal, finding) {
            (Some(refusal), None) => println!("missed {place:.150}: {refusal:.250}"),
            (None, Some(finding)) => println!("false alarm {place:.150}: {finding:.250}"),
            _ => {}
        }
    }
    let [accepted, [combinations, values]] = counts;
    println!("On {types} resource types:");
    println!("bad values found: {} of {}", values.0, values.1);
    println!("bad combinations found: {} of {}", combinations.0, combinations.1);
    println!("in all: {} of {}", values.0 + combinations.0, values.1 + combinations.1);
    println!(
        "false alarms: {} in {} accepted changes",
        accepted[0].0 + accepted[1].0,
        accepted[0].1 + accepted[1].1
    );
}
