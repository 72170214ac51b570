//! Reads `xtask/catalogue`: which value rules exist, and the facts that no maker publishes.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use rlint_sdk::Constraint;
use rlint_sdk::values::LengthUnit;
use serde::{Deserialize, Serialize};

use super::sources::read_text;

/// The folder of one ruleset.
pub(super) struct Catalogue(PathBuf);

/// A line of `values.tsv`.
pub(super) struct ValueRule {
    pub resource: String,
    pub attribute: String,
    pub name: String,
    /// What the references leave out.
    pub limits: RowLimits,
    /// Places in the makers' models, such as `botocore:ec2/VolumeType`.
    pub references: Vec<String>,
}

/// The JSON in a row, of the catalogue or of the generated table.
#[derive(Serialize, Deserialize)]
pub(super) struct RowLimits {
    #[serde(flatten)]
    pub constraint: Constraint,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<LengthUnit>,
}

impl Catalogue {
    pub(super) fn of(ruleset: &str) -> Self {
        Self(crate::root().join("xtask/catalogue").join(ruleset))
    }

    pub(super) fn value_rules(&self) -> Result<Vec<ValueRule>> {
        let text = self.text("values.tsv")?;
        let rule = |line| ValueRule::parse(line).with_context(|| format!("in values.tsv: {line}"));
        text.lines().map(rule).collect()
    }

    pub(super) fn text(&self, file: &str) -> Result<String> {
        read_text(&self.0.join(file))
    }

    /// The lines to add to the generated list `name`, if it has gaps.
    pub(super) fn gaps(&self, name: &str) -> Result<Vec<String>> {
        let path = self.0.join(format!("{name}.txt"));
        if !path.exists() {
            return Ok(Vec::new());
        }
        Ok(read_text(&path)?.lines().map(String::from).collect())
    }
}

impl ValueRule {
    fn parse(line: &str) -> Result<Self> {
        let columns: Vec<_> = line.split('\t').collect();
        let [resource, attribute, name, constraint, ref references @ ..] = columns[..] else {
            bail!("expected at least four columns");
        };
        Ok(Self {
            resource: resource.into(),
            attribute: attribute.into(),
            name: name.into(),
            limits: serde_json::from_str(constraint)?,
            references: references.iter().map(ToString::to_string).collect(),
        })
    }
}
