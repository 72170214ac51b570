//! What crosses between the host and a rule about plans, besides the instances.

use serde::{Deserialize, Serialize};

use super::Place;

/// When a rule about plans runs, if the user does not name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Preset {
    /// Whenever its plugin is enabled, unless the config has `disabled_by_default`.
    Default,
    /// Under `--strict`. Such a rule finds what fails, so in an instance that may be absent, rlint
    /// keeps a finding only if it holds for every input.
    Strict,
    /// Under `--security`. Reports mark its findings as security alerts.
    Security,
    /// Never.
    #[serde(other)]
    Named,
}

/// The result of checking one plan.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Report {
    pub findings: Vec<Finding>,
    /// Why some rules could not finish.
    pub errors: Vec<String>,
}

/// One problem in a plan. rlint reports it where the root causes it, and once for all the instances
/// and environments that have it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Finding {
    pub rule: String,
    pub message: String,
    pub place: Place,
    /// Other values that it rests on. If the value at `place` does not come from a call's argument,
    /// rlint looks for one behind these.
    pub causes: Vec<Place>,
    /// The headers of the blocks that make the value, such as a policy's document. Reports name them,
    /// and another scanner's skip comment counts there too.
    pub made_of: Vec<Place>,
    /// What it repeats or clashes with.
    pub earlier: Option<Place>,
    /// Tells apart several mistakes that one rule finds at one place.
    pub key: String,
}

impl Finding {
    pub fn causes(&mut self, places: impl IntoIterator<Item = Place>) -> &mut Self {
        self.causes.extend(places);
        self
    }

    pub fn made_of(&mut self, headers: impl IntoIterator<Item = Place>) -> &mut Self {
        self.made_of.extend(headers);
        self
    }

    pub fn earlier(&mut self, place: Place) -> &mut Self {
        self.earlier = Some(place);
        self
    }

    pub fn key(&mut self, key: impl Into<String>) -> &mut Self {
        self.key = key.into();
        self
    }
}

/// How the module at the top of a plan is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// Terraform is run on it.
    Root,
    /// Other modules call it, and it is checked again as a part of their plans.
    #[default]
    Called,
    /// Nothing calls it, and nothing shows it to be a root.
    Alone,
}

/// What a plan does not show. A rule that reports something missing must allow for it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Surroundings {
    pub standing: Standing,
    /// Whether some module is not installed or did not load.
    pub has_unseen_modules: bool,
    /// Whether a limit left out some instances.
    pub is_cut_short: bool,
    /// The addresses of the instances whose attributes are passed to an unseen module.
    pub in_unseen_modules: Vec<String>,
    /// The addresses of the instances whose attributes reach an output of the topmost module.
    pub in_outputs: Vec<String>,
}

impl Surroundings {
    /// Whether the root may have instances that the plan does not show.
    pub fn may_have_more(&self) -> bool {
        self.standing == Standing::Called || self.has_unseen_modules || self.is_cut_short
    }

    /// Whether such an instance may refer to the one at `address`.
    pub fn may_refer_to(&self, address: &str) -> bool {
        let is_in = |addresses: &[String]| addresses.iter().any(|it| it == address);
        self.standing == Standing::Called
            || self.is_cut_short
            || is_in(&self.in_unseen_modules)
            || (self.standing == Standing::Alone && is_in(&self.in_outputs))
    }
}
