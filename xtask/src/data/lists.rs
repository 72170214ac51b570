//! Writes the lists that logic rules read.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use serde_json::json;

use super::catalogue::Catalogue;
use super::models::Models;
use super::schema::Schema;
use super::{Files, lines};

pub(super) fn files(
    ruleset: &str,
    catalogue: &Catalogue,
    schema: &Schema,
    models: &mut Models,
) -> Result<Files> {
    let lists = match ruleset {
        "aws" => vec![
            ("taggable", taggable(schema)),
            ("ephemeral", ephemeral(schema)),
            ("write_only", write_only(schema)),
            ("lambda_runtimes", lambda_runtimes(models)?),
        ],
        "azurerm" => vec![("taggable", taggable(schema))],
        _ => Vec::new(),
    };
    let mut files = Files::new();
    for (name, mut list) in lists {
        list.extend(catalogue.gaps(name)?);
        files.insert(format!("{name}.txt"), lines(list));
    }
    Ok(files)
}

/// Resource types that take a map of tags.
fn taggable(schema: &Schema) -> BTreeSet<String> {
    let types = schema.of_kind("resource").filter(|(_, block)| {
        let tags = block.attributes.get("tags");
        tags.is_some_and(|tags| tags.is_argument() && tags.r#type == json!(["map", "string"]))
    });
    types.map(|(name, _)| name.into()).collect()
}

/// Data sources with an ephemeral resource of the same name.
fn ephemeral(schema: &Schema) -> BTreeSet<String> {
    let names =
        |keyword| schema.of_kind(keyword).map(|(name, _)| name.into()).collect::<BTreeSet<_>>();
    &names("data") & &names("ephemeral")
}

/// Type, argument, and how to move to its write-only twin: `rename`, `rename+version`, or `manual`
/// if the twin has another type.
fn write_only(schema: &Schema) -> BTreeSet<String> {
    let mut rows = BTreeSet::new();
    for (type_name, block) in schema.of_kind("resource") {
        for (name, argument) in &block.attributes {
            let twin = block.attributes.get(&format!("{name}_wo"));
            let Some(twin) = twin.filter(|twin| twin.write_only) else {
                continue;
            };
            let step = if twin.r#type != argument.r#type {
                "manual"
            } else if block.attributes.contains_key(&format!("{name}_wo_version")) {
                "rename+version"
            } else {
                "rename"
            };
            rows.insert(format!("{type_name}\t{name}\t{step}"));
        }
    }
    rows
}

/// Runtime, the day its support ends, and its successor if it has one.
fn lambda_runtimes(models: &mut Models) -> Result<BTreeSet<String>> {
    let runtimes = models.cfn_lint("AdditionalSpecs/LmbdRuntimeLifecycle.json")?;
    let runtimes = runtimes.as_object().context("expected Lambda runtimes by name")?;
    let rows = runtimes.iter().filter_map(|(runtime, dates)| {
        let columns =
            [runtime, dates["deprecated"].as_str()?].into_iter().chain(dates["successor"].as_str());
        Some(Vec::from_iter(columns).join("\t"))
    });
    Ok(rows.collect())
}
