//! Runs the three tools. Terraform's and tflint's verdicts are kept, so that a rerun is quick.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::module::Module;
use crate::data::sources::{PROVIDERS, Pin, Sources, output, read_json};

/// Most of the Azure examples name their resources with it.
const RANDOM: Pin = Pin { name: "random", version: "3.9.0" };

const TFLINT_CONFIG: &str = "plugin \"terraform\" {\n  enabled = true\n  preset  = \"all\"\n}\n";

/// A finding or an error of a linter.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Remark {
    /// Empty for an error that stops the linter.
    pub rule: String,
    pub is_error: bool,
    pub file: String,
    pub line: usize,
}

pub(super) struct Tools {
    terraform: PathBuf,
    plugin_dirs: Vec<PathBuf>,
    tflint: PathBuf,
    tflint_version: String,
    rlint: PathBuf,
    folder: PathBuf,
}

impl Tools {
    pub(super) fn new(sources: &Sources, tflint: PathBuf, rlint: PathBuf) -> Result<Self> {
        let pins = PROVIDERS.into_iter().chain([RANDOM]);
        let versions: Vec<_> = pins.clone().map(|pin| pin.version).collect();
        let folder = sources.cache.join("mistakes").join(versions.join("-"));
        fs::create_dir_all(&folder)?;
        let banner = output(Command::new(&tflint).arg("--version"))?;
        let banner = String::from_utf8_lossy(&banner);
        Ok(Self {
            terraform: sources.terraform()?,
            plugin_dirs: (pins.map(|pin| sources.plugin_dir(pin))).collect::<Result<_>>()?,
            tflint,
            tflint_version: (banner.split_whitespace().nth(2))
                .context("tflint gives no version")?
                .into(),
            rlint,
            folder,
        })
    }

    /// Whether `variant` of `original` initialises and validates. All variants share one `init`.
    pub(super) fn terraform_accepts(&self, original: &Module, variant: &Module) -> Result<bool> {
        self.remembered("terraform", variant, || {
            let folder = self.folder.join(original.digest());
            let terraform = || {
                let mut command = Command::new(&self.terraform);
                command.current_dir(&folder).env("CHECKPOINT_DISABLE", "1");
                command
            };
            if !folder.join(".terraform.lock.hcl").exists() {
                original.write(&folder)?;
                let mut init = terraform();
                init.args(["init", "-backend=false"]);
                for plugins in &self.plugin_dirs {
                    init.arg(format!("-plugin-dir={}", plugins.display()));
                }
                if !init.output()?.status.success() {
                    return Ok(false);
                }
            }
            variant.write(&folder)?;
            let answer = json_of(terraform().args(["validate", "-json"]))?;
            answer["valid"].as_bool().context("no verdict")
        })
    }

    pub(super) fn tflint(&self, module: &Module) -> Result<Vec<Remark>> {
        self.remembered(&format!("tflint-{}", self.tflint_version), module, || {
            lint(&self.tflint, &[], TFLINT_CONFIG, module)
        })
    }

    pub(super) fn rlint(&self, module: &Module) -> Result<Vec<Remark>> {
        self.rlint_with(&["--strict"], module)
    }

    /// The errors that `--strict` adds.
    pub(super) fn strict_errors(&self, module: &Module) -> Result<Vec<String>> {
        let usual = self.rlint_with(&[], module)?;
        let mut errors = self.rlint(module)?;
        errors.retain(|remark| remark.is_error && !usual.contains(remark));
        let describe = |remark: &Remark| {
            let path = module.folder.join(&remark.file);
            format!("{}:{}: {}", path.display(), remark.line, remark.rule)
        };
        Ok(errors.iter().map(describe).collect())
    }

    fn rlint_with(&self, flags: &[&str], module: &Module) -> Result<Vec<Remark>> {
        let plugins = PROVIDERS.map(|pin| format!("plugin {:?} {{ enabled = true }}\n", pin.name));
        let config = [TFLINT_CONFIG, &plugins.concat()].concat();
        lint(&self.rlint, flags, &config, module)
    }

    fn remembered<T: Serialize + DeserializeOwned>(
        &self,
        tool: &str,
        module: &Module,
        ask: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let path = self.folder.join(format!("{}.{tool}.json", module.digest()));
        if !path.exists() {
            fs::write(&path, serde_json::to_vec(&ask()?)?)?;
        }
        read_json(&path)
    }
}

/// Lints a fresh copy of the module, which was never initialised.
fn lint(program: &Path, flags: &[&str], config: &str, module: &Module) -> Result<Vec<Remark>> {
    let folder = tempfile::tempdir()?;
    module.write(folder.path())?;
    fs::write(folder.path().join(".tflint.hcl"), config)?;
    let mut command = Command::new(program);
    let report = json_of(command.current_dir(&folder).arg("--format=json").args(flags))?;

    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let remark = |entry: &Value| Remark {
        rule: text(&entry["rule"]["name"]),
        is_error: entry.get("rule").unwrap_or(entry)["severity"] == "error",
        file: text(&entry["range"]["filename"]),
        line: entry["range"]["start"]["line"].as_u64().unwrap_or(0) as usize,
    };
    let lists = ["issues", "errors"].map(|key| report[key].as_array());
    Ok(lists.into_iter().flatten().flatten().map(remark).collect())
}

/// The output of a command that fails when it finds something.
fn json_of(command: &mut Command) -> Result<Value> {
    let output = (command.output()).with_context(|| format!("cannot run {command:?}"))?;
    serde_json::from_slice(&output.stdout).with_context(|| {
        let complaint = String::from_utf8_lossy(&output.stderr);
        format!("{command:?} printed no JSON:\n{complaint}")
    })
}
