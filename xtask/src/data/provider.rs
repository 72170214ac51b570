//! Runs a real provider offline, through `terraform providers schema` and `terraform validate`.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::schema::{Schema, TypeName};
use super::sources::{Pin, Sources, output, read_json, read_text};

/// Enough resources to outweigh a provider's start-up, which takes seconds.
const BATCH: usize = 3000;

/// A provider, and the answers that it has given in this and earlier runs.
pub(crate) struct Provider<'a> {
    pin: Pin,
    sources: &'a Sources,
    folder: PathBuf,
    answers: HashMap<String, Vec<String>>,
}

/// One resource to validate.
pub(crate) struct Sample<'a> {
    pub type_name: TypeName<'a>,
    /// Its body in JSON syntax.
    pub body: Value,
}

impl Sample<'_> {
    fn text(&self, label: &str) -> String {
        let TypeName { keyword, name } = self.type_name;
        json!({ keyword: { name: { label: self.body } } }).to_string()
    }

    fn key(&self) -> String {
        self.text("sample")
    }
}

#[derive(Deserialize)]
struct Diagnostic {
    severity: String,
    summary: String,
    detail: String,
    range: Option<Range>,
}

#[derive(Deserialize)]
struct Range {
    filename: String,
}

impl<'a> Provider<'a> {
    pub(crate) fn open(pin: Pin, sources: &'a Sources) -> Result<Self> {
        let name = format!("answers/{}-{}", pin.name, pin.version);
        let folder = sources.cache.join(name);
        fs::create_dir_all(&folder)?;
        let log = folder.join("validate.jsonl");
        let log = if log.exists() { read_text(&log)? } else { String::new() };
        let answers = log.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
        Ok(Self { pin, sources, folder, answers })
    }

    pub(crate) fn schema(&self) -> Result<Schema> {
        #[derive(Deserialize)]
        struct Document {
            provider_schemas: BTreeMap<String, Schema>,
        }

        let path = self.folder.join("schema.json");
        if !path.exists() {
            let module = self.empty_module()?;
            let mut terraform = self.terraform(module.path())?;
            fs::write(&path, output(terraform.args(["providers", "schema", "-json"]))?)?;
        }
        let schemas = read_json::<Document>(&path)?.provider_schemas;
        schemas.into_values().next().context("no provider schema")
    }

    /// The error messages for each sample, or `None` if the provider crashed while it had it.
    pub(crate) fn validate(&mut self, samples: &[Sample]) -> Result<Vec<Option<&[String]>>> {
        let mut waiting: Vec<_> =
            samples.iter().filter(|sample| !self.answers.contains_key(&sample.key())).collect();
        while !waiting.is_empty() {
            eprintln!("{}: {} samples to validate", self.pin.name, waiting.len());
            let batch = waiting.split_off(waiting.len().saturating_sub(BATCH));
            let cancelled = self.validate_batch(&batch)?;
            ensure!(cancelled.len() < batch.len(), "the provider answers nothing");
            waiting.extend(cancelled);
        }
        let answer = |sample: &Sample| self.answers.get(&sample.key()).map(Vec::as_slice);
        Ok(samples.iter().map(answer).collect())
    }

    /// Records the provider's answers, and returns the samples that a crash kept from it.
    fn validate_batch<'s, 't>(&mut self, batch: &[&'s Sample<'t>]) -> Result<Vec<&'s Sample<'t>>> {
        let mut log = OpenOptions::new()
            .create(true)
            .append(true)
            .open(self.folder.join("validate.jsonl"))?;
        let mut cancelled = Vec::new();
        for (&sample, errors) in batch.iter().zip(self.errors(batch)?) {
            let says = |start| errors.iter().any(|error| error.starts_with(start));
            if says("Request cancelled") {
                cancelled.push(sample);
            } else if says("Plugin did not respond") || says("Plugin error") {
                eprintln!("warning: the provider crashed near {}", sample.key());
            } else {
                log.write_all(format!("{}\n", json!([sample.key(), errors])).as_bytes())?;
                self.answers.insert(sample.key(), errors);
            }
        }
        Ok(cancelled)
    }

    fn errors(&self, batch: &[&Sample]) -> Result<Vec<Vec<String>>> {
        #[derive(Deserialize)]
        struct Report {
            diagnostics: Vec<Diagnostic>,
        }

        // A file each: a diagnostic's line can be wrong inside a nested block, its file cannot.
        let module = self.empty_module()?;
        for (index, sample) in batch.iter().enumerate() {
            let path = module.path().join(format!("{index}.tf.json"));
            fs::write(path, sample.text(&format!("sample{index}")))?;
        }
        let run = self.terraform(module.path())?.args(["validate", "-json"]).output()?;
        let report: Report = serde_json::from_slice(&run.stdout)
            .with_context(|| String::from_utf8_lossy(&run.stderr).into_owned())?;

        let mut errors = vec![Vec::new(); batch.len()];
        for Diagnostic { severity, summary, detail, range } in report.diagnostics {
            if severity != "error" {
                continue;
            }
            // Messages repeat the value, and long junk is mostly zeros.
            let message = format!("{summary}\n{detail}").trim_end().replace(&"0".repeat(100), "");
            let index = range
                .and_then(|range| range.filename.strip_suffix(".tf.json")?.parse::<usize>().ok());
            match index {
                Some(index) => errors[index].push(message),
                None if matches!(
                    &*summary,
                    "Request cancelled" | "Plugin did not respond" | "Plugin error"
                ) => {}
                None => bail!("terraform validate: {message}"),
            }
        }
        Ok(errors)
    }

    fn empty_module(&self) -> Result<TempDir> {
        let module = tempfile::tempdir()?;
        let Pin { name, version } = self.pin;
        let versions =
            json!({ "terraform": { "required_providers": { name: { "version": version } } } });
        fs::write(module.path().join("versions.tf.json"), versions.to_string())?;
        let plugins = self.sources.plugin_dir(self.pin)?;
        let mut terraform = self.terraform(module.path())?;
        output(terraform.args(["init", "-backend=false", "-plugin-dir"]).arg(plugins))?;
        Ok(module)
    }

    fn terraform(&self, module: &Path) -> Result<Command> {
        let mut command = Command::new(self.sources.terraform()?);
        command
            .current_dir(module)
            .env("CHECKPOINT_DISABLE", "1")
            .env("AWS_EC2_METADATA_DISABLED", "true")
            // Go's garbage collector would otherwise take much of the time.
            .env("GOGC", "400");
        Ok(command)
    }
}
