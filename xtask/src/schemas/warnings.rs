//! Finds the words of the deprecations that a schema only flags. Older providers give them as
//! warnings, on a configuration that uses the deprecated name.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use rlint_sdk::schema::TypeKind;
use schema::store::record::{Body, Content, Field, ValueType};
use schema::{Repeat, Syntax};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::document::{Document, Notice};
use super::program::Program;

#[derive(Deserialize)]
struct Report {
    diagnostics: Vec<Diagnostic>,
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

/// Validates each name that lacks a message, and the same block without it. The warnings that
/// only the first gets are about that name.
pub(super) fn add_messages(document: &mut Document, program: &Program) -> Result<()> {
    let (mut files, mut numbers, mut pending) = (Vec::new(), BTreeMap::new(), Vec::new());
    for notice in document.notices.iter_mut().filter(|notice| notice.message.is_none()) {
        let Notice { key, path, .. } = &*notice;
        let keyword = match key.0 {
            TypeKind::Resource => "resource",
            TypeKind::Data => "data",
            TypeKind::Ephemeral => "ephemeral",
            // One faulty provider block would keep Terraform from all the other samples.
            TypeKind::Provider => continue,
        };
        let mut number_of = |path: &[String]| {
            *numbers.entry((key.clone(), path.to_vec())).or_insert_with(|| {
                let (label, body) = (format!("sample{}", files.len()), &document.types.bodies[key]);
                files.push(json!({ keyword: { &key.1: { label: sample(body, path) } } }));
                files.len() - 1
            })
        };
        let (with, without) = (number_of(path), path.split_last().map(|(_, it)| number_of(it)));
        pending.push((notice, with, without));
    }
    if files.is_empty() {
        return Ok(());
    }

    let warnings = warnings(&files, program)?;
    for (notice, with, without) in pending {
        let others = without.map_or(&[][..], |number| &warnings[number]);
        let own: Vec<_> = warnings[with].iter().filter(|it| !others.contains(it)).collect();
        // Several may be about the deprecated arguments that a block requires.
        if let [message] = own[..] {
            notice.message = Some(message.clone());
        }
    }
    Ok(())
}

/// The warnings on each file.
fn warnings(files: &[Value], program: &Program) -> Result<Vec<Vec<String>>> {
    let digest = Sha256::digest(serde_json::to_vec(files)?);
    let key = format!("{:08x}", u32::from_be_bytes(digest[..4].try_into()?));
    let report: Report = serde_json::from_str(&program.validate(&key, files)?)?;
    let mut warnings = vec![Vec::new(); files.len()];
    for Diagnostic { severity, summary, detail, range } in report.diagnostics {
        let is_crash = summary == "Plugin did not respond" || summary == "Request cancelled";
        ensure!(!is_crash, "the provider crashed on the samples of its deprecated names");
        let number =
            range.and_then(|it| it.filename.strip_suffix(".tf.json")?.parse::<usize>().ok());
        if let Some(number) = number
            && severity == "warning"
        {
            warnings[number].push(format!("{summary}. {detail}"));
        }
    }
    Ok(warnings)
}

/// A body in JSON syntax that has the member at `path`, and what Terraform requires before it
/// asks the provider.
fn sample(body: &Body, path: &[String]) -> Value {
    let mut members = Map::new();
    for (name, field) in &body.fields {
        match path.split_first() {
            Some((first, rest)) if first == name && !field.read_only => {
                members.insert(name.clone(), sample_field(field, rest));
            }
            _ if field.least > 0 => {
                members.insert(name.clone(), sample_field(field, &[]));
            }
            _ => {}
        }
    }
    members.into()
}

fn sample_field(field: &Field, path: &[String]) -> Value {
    match &field.content {
        Content::Unknown => sample_value(&ValueType::Any),
        Content::Value(ty) => sample_value(ty),
        Content::Objects(Repeat::Once, body) => sample(body, path),
        Content::Objects(Repeat::Map, body) => json!({ "key": sample(body, path) }),
        Content::Objects(Repeat::Sequence, body) => {
            let count = if field.syntax == Syntax::Block { field.least.max(1) } else { 1 };
            vec![sample(body, path); count].into()
        }
    }
}

fn sample_value(ty: &ValueType) -> Value {
    match ty {
        ValueType::Any | ValueType::String => json!("sample"),
        ValueType::Bool => json!(true),
        ValueType::Number => json!(1),
        ValueType::List(element) | ValueType::Set(element) => json!([sample_value(element)]),
        ValueType::Map(element) => json!({ "key": sample_value(element) }),
        ValueType::Object(fields) => {
            fields.iter().map(|(name, ty)| (name.clone(), sample_value(ty))).collect()
        }
    }
}
