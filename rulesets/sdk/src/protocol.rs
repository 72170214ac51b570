//! The messages between rlint (the host) and a plugin (the guest), as JSON.
//!
//! Every reply and answer is an [`Outcome`]. Readers ignore fields that they do not know, so a
//! field or a kind of message can be added within a version. `docs/protocol.md` has the details.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::plan::Preset;
use crate::schema::{ProviderInfo, TypeKind};
use crate::{Block, Finding, Query, Range, Rule, Safety, Select, Severity, Value};

/// The version of the protocol that this SDK speaks.
pub const VERSION: u32 = 1;

/// The options of a plugin or rule. A nested block is an object.
pub type Options = serde_json::Map<String, serde_json::Value>;

/// A reply or an answer: `{"Ok": …}` or `{"Err": "why"}`.
pub type Outcome<T> = Result<T, String>;

/// Encodes a message.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).expect("messages have only string keys")
}

/// Decodes an [`Outcome`], treating a malformed one as a failure.
pub fn decode<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Outcome<T> {
    let malformed = |error: &dyn std::error::Error| format!("malformed message: {error}");
    // Checking the whole text is much quicker than checking each of its strings.
    let text = std::str::from_utf8(bytes).map_err(|error| malformed(&error))?;
    serde_json::from_str(text).map_err(|error| malformed(&error))?
}

/// From the host to the guest.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// Replied to with a [`Description`].
    Describe {},
    /// Replied to with the [`DescribedRule`] of each of `names` that exists, or of every rule.
    Rules { names: Option<Vec<String>> },
    /// Replied to with the [`ValueLimits`] of each argument that a value rule checks. A plugin need
    /// not know this request, which only `rlint --explain` sends.
    ValueLimits { rule: String },
    /// Holds for the checks that follow. Replied to with [`AllInterests`].
    Configure(Settings),
    /// Checks one module, which has blocks at `addresses`, of those in [`Interests`].
    /// Replied to with a [`Report`].
    Check {
        addresses: Vec<String>,
        /// Whether some text of the module, or of one that calls it, did not load.
        #[serde(default)]
        incomplete: bool,
    },
    /// Checks one plan, whose modules have blocks at `addresses`, of those in [`AllInterests`].
    /// Replied to with a [`crate::plan::Report`].
    CheckPlan { addresses: Vec<String> },
    /// Replied to with the names of the provider's types of this kind.
    SchemaTypes { kind: TypeKind },
    /// Replied to with a [`crate::schema::BlockSchema`], or null if there is no such type.
    Schema { kind: TypeKind, name: String },
}

/// From the guest to the host. Outside a check, only [`Question::Matches`] is answered.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    /// Answered with a list of [`crate::Block`] for each query.
    Blocks { queries: Vec<Query> },
    /// Answered with a [`crate::Provider`].
    Provider { address: String, select: Select },
    /// Answered with whether a pattern in Go's syntax is found in `text`, or null if it
    /// takes too much work to tell.
    Matches { pattern: String, text: String },
    /// Answered with the date in UTC, as `YYYY-MM-DD`.
    Today {},
    /// Answered with an [`crate::Edit`] that adds a line below the argument at `range`, or null.
    LineAfter { range: Range, text: String },
    /// Answered, for each lookup, with those of its names that exist, or null.
    Cloud { lookups: Vec<CloudLookup> },
    /// In the check of a plan: answered with one list of [`crate::plan::Instance`].
    Instances { queries: Vec<Query> },
    /// In the check of a plan: answered with [`crate::plan::Surroundings`].
    Surroundings {},
}

/// What a plugin is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    pub name: String,
    pub version: String,
    /// The name and version of each source of its data.
    #[serde(default)]
    pub data: Vec<(String, String)>,
    /// The provider whose schema it serves.
    #[serde(default)]
    pub schema: Option<ProviderInfo>,
}

/// The reply to [`Request::Describe`]. What the protocol gains goes here, as in [`DescribedRule`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Description {
    #[serde(flatten)]
    pub manifest: Manifest,
    /// The rules about plans. Each runs only if [`Settings::rules`] enables it, which the host does
    /// for those whose preset is on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plan_rules: Vec<(String, Preset)>,
}

/// What a rule is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleInfo {
    pub name: String,
    pub severity: Severity,
    /// Whether it runs by default.
    pub enabled: bool,
    /// What it finds, in Markdown.
    #[serde(default)]
    pub about: String,
    #[serde(default)]
    pub link: String,
    #[serde(default)]
    pub fix: Option<Safety>,
    /// Whether it runs only with `deep_check`.
    #[serde(default)]
    pub deep: bool,
    /// Whether only the name is left, so that old configs still load.
    #[serde(default)]
    pub retired: bool,
}

/// An entry of the reply to [`Request::Rules`]. What the protocol gains goes here, since a new
/// field of [`RuleInfo`] would break the code that builds one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DescribedRule {
    #[serde(flatten)]
    pub info: RuleInfo,
    /// See [`crate::Rule::reads_one_value`].
    #[serde(default)]
    pub reads_one_value: bool,
    /// Set for a rule about plans.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preset: Option<Preset>,
    /// See [`crate::Rule::aliases`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
}

impl From<RuleInfo> for DescribedRule {
    fn from(info: RuleInfo) -> Self {
        Self { info, reads_one_value: false, preset: None, aliases: Vec::new() }
    }
}

/// An entry of the reply to [`Request::ValueLimits`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ValueLimits {
    pub resource: String,
    pub attribute: String,
    /// A [`crate::Constraint`], with its [`crate::values::LengthUnit`]. It stays JSON, and the host
    /// puts it into words, so that no plugin carries that code into every run.
    pub constraint: Box<RawValue>,
    /// The values of the list that the constraint names.
    #[serde(default)]
    pub list: Vec<String>,
}

/// Which rules run, and their options. Rules that the user did not name are not listed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The plugin's own keys in its block.
    pub options: Options,
    /// Whether rules that are not in `rules` are off, whatever their default.
    pub disabled_by_default: bool,
    /// Whether the host answers [`Question::Cloud`].
    pub deep_check: bool,
    /// May name other plugins' rules too.
    pub rules: BTreeMap<String, RuleSettings>,
}

impl Settings {
    /// Whether the rule `name` runs.
    pub fn enables(&self, name: &str, by_default: bool) -> bool {
        let named = self.rules.get(name).map(|rule| rule.enabled);
        named.unwrap_or(by_default && !self.disabled_by_default)
    }

    pub(crate) fn runs(&self, rule: &Rule) -> bool {
        (self.deep_check || !rule.deep) && self.enables(rule.name, rule.is_enabled_by_default())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RuleSettings {
    pub enabled: bool,
    pub options: Options,
}

/// What a configured plugin cares about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Interests {
    /// Patterns for [`crate::address_matches`]. A module with no such block is not checked.
    pub addresses: Vec<String>,
    /// If there are any, nothing is checked.
    pub problems: Vec<OptionProblem>,
}

/// The reply to [`Request::Configure`]. What the protocol gains goes here, as in [`DescribedRule`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AllInterests {
    #[serde(flatten)]
    pub of_modules: Interests,
    /// The same patterns for the rules about plans. A plan with no such block is not checked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plan_addresses: Vec<String>,
    /// See [`Ruleset::counts_no_instances`](crate::Ruleset::counts_no_instances).
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub counts_no_instances: bool,
}

/// What is wrong with the options of a rule, or of the plugin itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OptionProblem {
    #[serde(default)]
    pub rule: Option<String>,
    pub message: String,
}

/// The result of checking one module.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// Why some rules could not finish.
    pub errors: Vec<String>,
}

/// Asks which of some objects a cloud account has. The host holds the credentials.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct CloudLookup {
    /// A read-only operation that the host knows, such as `DescribeSubnets`.
    pub operation: String,
    /// The [`crate::Block::provider`] of the resource, which decides the account and region.
    pub provider: String,
    /// The resource's own `region`, if it sets one.
    pub region: Option<String>,
    /// The resource's own `project`, if it sets one.
    pub project: Option<String>,
    /// The IDs or names to look for.
    pub names: Vec<String>,
}

impl CloudLookup {
    /// Looks for `name` where `resource` will be. Its `region` and `project` count if the query
    /// asked for them; if one is unknown there is no telling where to look.
    pub fn for_resource(resource: &Block, operation: &str, name: &str) -> Option<Self> {
        let own = |argument| match resource.attribute(argument).map(|found| &found.value) {
            None | Some(Value::Null) => Some(None),
            Some(value) => Some(Some(value.as_str()?.to_owned()).filter(|text| !text.is_empty())),
        };
        Some(Self {
            operation: operation.into(),
            provider: resource.provider.clone(),
            region: own("region")?,
            project: own("project")?,
            names: vec![name.into()],
        })
    }
}

#[test]
fn an_older_plugin_has_no_rule_that_reads_one_value() {
    let reply = br#"{"Ok":[{"name":"a_invalid_b","severity":"error","enabled":true}]}"#;
    let rules: Vec<DescribedRule> = decode(reply).unwrap();
    assert_eq!((rules[0].info.name.as_str(), rules[0].reads_one_value), ("a_invalid_b", false));
}
