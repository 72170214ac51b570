//! Reads the blocks of a tflint config, in native or JSON syntax.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use hcl::{Attribute, Block, Body, File, Shape};
use terraform::version::{Constraints, Version};

use super::value::{boolean, flags_by_name, options, string, strings};
use super::{Config, PluginBlock, RuleBlock, choice};
use crate::suggest;
use diagnostic::Error;

const BLOCKS: &[&str] = &["tflint", "config", "rule", "plugin"];
const CONFIG_KEYS: &[&str] = &[
    "call_module_type",
    "disabled_by_default",
    "force",
    "format",
    "ignore_module",
    "plugin_dir",
    "varfile",
    "variables",
];
/// The keys of a plugin block that are not the plugin's own.
pub const PLUGIN_KEYS: &[&str] = &["enabled", "source", "version", "signing_key", "signature"];
/// The keys of a rule block that are no options.
pub const RULE_KEYS: &[&str] = &["enabled", "ignorable"];

/// The newest release of tflint whose config rlint understands is 0.N.
const NEWEST_TFLINT_MINOR: u64 = 64;

/// How `--init` is to verify a plugin's release.
#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum Signature {
    #[default]
    Auto,
    Attestation,
    Pgp,
    None,
}

pub(super) fn config(path: &Path, bytes: Vec<u8>) -> Result<Config, Error> {
    let name = files::path_text(path);
    let file = if name.ends_with(".json") {
        File::parse_json_bytes(name, bytes, json_shape)
    } else {
        File::parse_bytes(name, bytes)
    };
    if let Some(error) = file.errors().first() {
        return Err(Error::at(file.at(error.span).into(), error.summary, &error.detail));
    }

    let mut config = Config::default();
    // A config for a newer tflint may hold anything, so its version is the fault to report.
    config.notes.extend(check_required_version(file.body())?);
    if let Some(attribute) = file.body().attributes().next() {
        let name = attribute.name();
        if CONFIG_KEYS.contains(&name) {
            let message = format!("`{name}` belongs in a `config` block.");
            return Err(Error::at(attribute.location().into(), "Misplaced setting", message));
        }
        return Err(unknown_name(file.at(attribute.name_span()), name, "block", BLOCKS));
    }
    for block in file.body().blocks() {
        match block.kind() {
            "tflint" => no_label(block)?,
            "config" => read_settings(block, &mut config)?,
            "rule" => _ = config.rules.insert(label(block)?, read_rule(block)?),
            "plugin" => _ = config.plugins.insert(label(block)?, read_plugin(block)?),
            other => return Err(unknown_name(block.header(), other, "block", BLOCKS)),
        }
    }
    config.file = Some(file.into());
    Ok(config)
}

fn json_shape(enclosing: &[&str], name: &str) -> Shape {
    match (enclosing, name) {
        ([], "tflint" | "config") => Shape::Block { labels: 0 },
        ([], "rule" | "plugin") => Shape::Block { labels: 1 },
        _ => Shape::Literal,
    }
}

/// Gives a note if the config asks for an older tflint, and fails if it needs a newer one.
fn check_required_version(body: Body) -> Result<Option<String>, Error> {
    let mut blocks = body.blocks_named("tflint");
    let first = blocks.next();
    if let Some(second) = blocks.next() {
        let message = "A config has at most one `tflint` block.";
        return Err(Error::at(second.header().into(), "Repeated block", message));
    }
    let Some(attribute) = first.and_then(|block| block.body().attribute("required_version")) else {
        return Ok(None);
    };
    let text = string(attribute)?;
    let constraints = Constraints::parse(&text).ok_or_else(|| {
        invalid(attribute, format!("`{text}` is no version constraint, such as \">= 0.50\"."))
    })?;
    let allows = |minor| (0..32).any(|patch| constraints.allows(&Version::new([0, minor, patch])));
    let understood = format!("rlint reads the config of tflint 0.{NEWEST_TFLINT_MINOR}");
    match (0..=NEWEST_TFLINT_MINOR).rev().find(|&minor| allows(minor)) {
        Some(NEWEST_TFLINT_MINOR) => Ok(None),
        Some(_) => Ok(Some(format!("{} asks for tflint {text}; {understood}", body.file().name()))),
        None => {
            let message = format!("This config needs tflint {text}, but {understood} at most.");
            Err(Error::at(attribute.value().location().into(), "Unmet required_version", message))
        }
    }
}

fn read_settings(block: Block, config: &mut Config) -> Result<(), Error> {
    no_label(block)?;
    if let Some(inner) = block.body().blocks().next() {
        let message = format!("`config` holds no blocks; write `{} = …`.", inner.kind());
        return Err(Error::at(inner.header().into(), "Unknown block", message));
    }
    for attribute in block.body().attributes() {
        match attribute.name() {
            "call_module_type" => config.call_module_type = Some(one_of(attribute)?),
            "module" => config.module = Some(boolean(attribute)?),
            "disabled_by_default" => config.disabled_by_default = boolean(attribute)?,
            "force" => config.force = boolean(attribute)?,
            "format" if string(attribute)?.is_empty() => config.format = None,
            "format" => config.format = Some(one_of(attribute)?),
            "ignore_module" => config.ignore_modules = flags_by_name(attribute)?,
            "plugin_dir" => {
                config.plugin_dir =
                    Some(string(attribute)?).filter(|dir| !dir.is_empty()).map(PathBuf::from);
            }
            "varfile" => {
                config.var_files = strings(attribute)?.into_iter().map(Into::into).collect();
            }
            "variables" => config.variables = strings(attribute)?,
            name => {
                let location = attribute.file().at(attribute.name_span());
                return Err(retired_setting(location, name)
                    .unwrap_or_else(|| unknown_name(location, name, "setting", CONFIG_KEYS)));
            }
        }
    }
    Ok(())
}

/// Settings of early tflint releases, which have moved.
fn retired_setting(location: hcl::Location, name: &str) -> Option<Error> {
    let advice = match name {
        "deep_check" | "aws_credentials" => "Set it in the `plugin \"aws\"` block",
        "ignore_rule" => "Write `rule \"NAME\" { enabled = false }` for each rule",
        "terraform_version" => "Remove it",
        _ => return None,
    };
    let message = format!("`{name}` is no longer a setting of `config`. {advice}.");
    Some(Error::at(location.into(), "Unknown setting", message))
}

fn read_rule(block: Block) -> Result<RuleBlock, Error> {
    Ok(RuleBlock {
        header: block.header().into(),
        enabled: enabled(block)?,
        ignorable: block.body().attribute("ignorable").map_or(Ok(true), boolean)?,
        options: options(block.body(), RULE_KEYS)?,
    })
}

fn read_plugin(block: Block) -> Result<PluginBlock, Error> {
    let text = |name| {
        let text = block.body().attribute(name).map(string).transpose()?;
        Ok::<_, Error>(text.filter(|text| !text.is_empty()))
    };
    let mut plugin = PluginBlock {
        header: Some(block.header().into()),
        enabled: enabled(block)?,
        source: text("source")?,
        version: text("version")?,
        signing_key: text("signing_key")?,
        signature: Signature::Auto,
        options: options(block.body(), PLUGIN_KEYS)?,
    };
    if let (Some(attribute), Some(_)) = (block.body().attribute("signature"), text("signature")?) {
        plugin.signature = one_of(attribute)?;
    }
    let fault = match (&plugin.source, &plugin.version) {
        (Some(_), None) | (None, Some(_)) => "Give both `source` and `version`, or neither.",
        (Some(source), _) if source.split('/').count() != 3 => {
            "`source` has the form host/owner/repository."
        }
        _ => return Ok(plugin),
    };
    Err(plugin.error("Invalid plugin source", fault.into()))
}

fn enabled(block: Block) -> Result<bool, Error> {
    boolean(block.body().attribute("enabled").ok_or_else(|| {
        let message = "Add `enabled = true` or `enabled = false` to this block.";
        Error::at(block.header().into(), "Missing setting", message)
    })?)
}

fn one_of<T: ValueEnum>(attribute: Attribute) -> Result<T, Error> {
    choice(&string(attribute)?, attribute.name()).map_err(|message| invalid(attribute, message))
}

fn label(block: Block) -> Result<String, Error> {
    match (block.label(0), block.labels().len()) {
        (Some(name), 1) => Ok(name.to_owned()),
        _ => Err(wrong_labels(block, " \"NAME\"")),
    }
}

fn no_label(block: Block) -> Result<(), Error> {
    block.label(0).map_or(Ok(()), |_| Err(wrong_labels(block, "")))
}

fn wrong_labels(block: Block, labels: &str) -> Error {
    let message = format!("Write `{}{labels} {{ … }}`.", block.kind());
    Error::at(block.header().into(), "Wrong number of labels", message)
}

fn unknown_name(location: hcl::Location, name: &str, kind: &str, known: &[&str]) -> Error {
    let message = format!("There is no {kind} `{name}`. {}", suggest::among(name, known));
    Error::at(location.into(), format!("Unknown {kind}"), message)
}

pub(super) fn invalid(attribute: Attribute, message: String) -> Error {
    Error::at(attribute.value().location().into(), "Invalid value", message)
}
