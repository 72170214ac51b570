//! Looks limits up in the makers' API models: botocore, cfn-lint and Google's discovery documents.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::read_to_string;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use flate2::read::GzDecoder;
use regex::Regex;
use rlint_sdk::Constraint;
use serde_json::Value;

use super::partitions;
use super::sources::{BOTOCORE, CFN_LINT, GOOGLE_DISCOVERY, Pin, Sources, read_json};

pub(super) struct Models<'a> {
    sources: &'a Sources,
    used: BTreeMap<&'static str, Pin>,
    documents: BTreeMap<PathBuf, Value>,
}

impl<'a> Models<'a> {
    pub(super) fn new(sources: &'a Sources) -> Self {
        Self { sources, used: BTreeMap::new(), documents: BTreeMap::new() }
    }

    /// The packages that have been read.
    pub(super) fn used(&self) -> impl Iterator<Item = Pin> {
        self.used.values().copied()
    }

    /// The limits at `botocore:SERVICE/SHAPE`, `discovery:API.VERSION/SCHEMA/PROPERTY` or
    /// `cfn-lint:FOLDER/FILE[#PROPERTY]`.
    pub(super) fn constraint(&mut self, reference: &str) -> Result<Constraint> {
        let (source, place) = reference.split_once(':').unwrap_or_default();
        let constraint = match (source, place.split_once('/')) {
            ("botocore", Some((service, shape))) => {
                let mut limits = limits(&self.botocore(service)?["shapes"][shape]);
                if let Some(pattern) = &mut limits.pattern {
                    let endpoints = self.document(BOTOCORE, "botocore/data/endpoints.json")?;
                    *pattern = partitions::widen(pattern, endpoints)?;
                }
                limits
            }
            ("discovery", Some((api, property))) => {
                let (schema, property) = property.split_once('/').unwrap_or_default();
                let path = format!("googleapiclient/discovery_cache/documents/{api}.json");
                limits(
                    &self.document(GOOGLE_DISCOVERY, &path)?["schemas"][schema]["properties"]
                        [property],
                )
            }
            ("cfn-lint", _) => {
                let (file, property) = place.split_once('#').unwrap_or((place, ""));
                let document = self.cfn_lint(&format!("schemas/extensions/{file}.json"))?;
                Constraint { values: enums_under(document, property), ..Constraint::default() }
            }
            _ => bail!("malformed reference {reference}"),
        };
        ensure!(constraint != Constraint::default(), "{reference} has no limits, or is gone");
        Ok(constraint)
    }

    /// A file of cfn-lint's data folder.
    pub(super) fn cfn_lint(&mut self, path: &str) -> Result<&Value> {
        self.document(CFN_LINT, &format!("cfnlint/data/{path}"))
    }

    fn botocore(&mut self, service: &str) -> Result<&Value> {
        let folder = format!("botocore/data/{service}");
        let versions = fs::read_dir(self.sources.python(BOTOCORE)?.join(&folder))
            .with_context(|| format!("botocore has no service {service}"))?;
        let latest = versions.flatten().map(|entry| entry.file_name()).max().unwrap_or_default();
        self.document(BOTOCORE, &format!("{folder}/{}/service-2.json.gz", latest.display()))
    }

    fn document(&mut self, package: Pin, path: &str) -> Result<&Value> {
        self.used.insert(package.name, package);
        let path = self.sources.python(package)?.join(path);
        if !self.documents.contains_key(&path) {
            let document = if path.extension().is_some_and(|extension| extension == "gz") {
                serde_json::from_str(&read_to_string(GzDecoder::new(File::open(&path)?))?)?
            } else {
                read_json(&path)?
            };
            self.documents.insert(path.clone(), document);
        }
        Ok(&self.documents[&path])
    }
}

/// The limits of a botocore string shape or of a discovery property.
fn limits(shape: &Value) -> Constraint {
    let length = |key| shape[key].as_u64().filter(|&n| n > 0).and_then(|n| n.try_into().ok());
    Constraint {
        values: strings(&shape["enum"]),
        pattern: shape["pattern"].as_str().map(go_pattern),
        min_length: length("min"),
        max_length: length("max"),
        ..Constraint::default()
    }
}

fn strings(list: &Value) -> Vec<String> {
    let items = list.as_array().into_iter().flatten();
    items.filter_map(|item| Some(item.as_str()?.to_owned())).collect()
}

/// The values of every `enum` in a JSON schema that is directly under `property`, or of all.
fn enums_under(schema: &Value, property: &str) -> Vec<String> {
    let own = if property.is_empty() { schema } else { &schema[property] };
    let children = schema.as_object().into_iter().flat_map(|object| object.values());
    let children = children.chain(schema.as_array().into_iter().flatten());
    let mut values = strings(&own["enum"]);
    values.extend(children.flat_map(|child| enums_under(child, property)));
    values
}

/// Rewrites a model's pattern, which is in Java's syntax and covers the whole value, for Go.
fn go_pattern(pattern: &str) -> String {
    static CODE_POINT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\\u([[:xdigit:]]{4})").expect("the pattern is valid"));

    let pattern = CODE_POINT.replace_all(pattern, r"\x{$1}");
    let inner = pattern.trim_start_matches('^').trim_end_matches('$');
    // Heredocs have line breaks, which the provider often removes before the cloud sees them.
    let spans_lines = [".*", ".+"].iter().any(|any| inner.contains(any)) && !inner.contains("(?s)");
    format!("{}^{inner}$", if spans_lines { "(?s)" } else { "" })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn patterns_are_anchored_once_and_in_go_syntax() {
        assert_eq!(go_pattern(r"[\u0020-\u00FF]+"), r"^[\x{0020}-\x{00FF}]+$");
        assert_eq!(go_pattern("^a$"), "^a$");
        assert_eq!(go_pattern(r".*\S.*"), r"(?s)^.*\S.*$");
    }

    #[test]
    fn enums_are_gathered_from_any_depth() {
        let schema = json!({ "allOf": [{ "A": { "enum": ["x"] } }, { "B": { "enum": ["y"] } }] });
        assert_eq!(enums_under(&schema, "B"), ["y"]);
        assert_eq!(enums_under(&schema, ""), ["x", "y"]);
    }
}
