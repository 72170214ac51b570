//! How a rule is declared.

use serde::de::DeserializeOwned;

use crate::options::{self, Validator};
use crate::plan::{Plan, Preset};
use crate::{Context, Safety, Severity};

/// A rule that is a function. For one that only limits a value, see [`crate::ValueTable`].
#[derive(Clone, Copy)]
pub struct Rule {
    pub(crate) name: &'static str,
    pub(crate) severity: Severity,
    pub(crate) check: Check,
    pub(crate) preset: Preset,
    pub(crate) deep: bool,
    pub(crate) finds_omissions: bool,
    pub(crate) addresses: &'static [&'static str],
    pub(crate) validate: Option<Validator>,
    pub(crate) pattern_options: &'static [&'static str],
    pub(crate) about: &'static str,
    pub(crate) fix: Option<Safety>,
    pub(crate) reads_one_value: bool,
    pub(crate) aliases: &'static str,
}

#[derive(Clone, Copy)]
pub(crate) enum Check {
    Module(fn(&mut Context)),
    Plan(Option<fn(&mut Plan)>),
}

impl Rule {
    /// A rule that is on by default. `check` runs once for each module.
    pub const fn new(name: &'static str, severity: Severity, check: fn(&mut Context)) -> Self {
        Self::with(name, severity, Check::Module(check))
    }

    /// A rule about [plans](crate::plan). `check` runs once for each root in each environment.
    pub const fn on_plan(name: &'static str, severity: Severity, check: fn(&mut Plan)) -> Self {
        let check = if cfg!(feature = "without-plans") { None } else { Some(check) };
        Self::with(name, severity, Check::Plan(check))
    }

    const fn with(name: &'static str, severity: Severity, check: Check) -> Self {
        Self {
            name,
            severity,
            check,
            preset: Preset::Default,
            deep: false,
            finds_omissions: false,
            addresses: &["*"],
            validate: None,
            pattern_options: &[],
            about: "",
            fix: None,
            reads_one_value: false,
            aliases: "",
        }
    }

    /// It is the host that turns on a rule about plans, since it must prepare them.
    pub(crate) fn is_enabled_by_default(&self) -> bool {
        matches!(self.check, Check::Module(_)) && self.preset == Preset::Default
    }

    pub(crate) fn plan_preset(&self) -> Option<Preset> {
        matches!(self.check, Check::Plan(_)).then_some(self.preset)
    }

    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// What the rule finds and why, in Markdown, for `rlint --explain`.
    pub const fn about(mut self, text: &'static str) -> Self {
        self.about = text;
        self
    }

    /// Runs the rule only on modules that have such a block, such as `resource.aws_vpc`,
    /// `data.aws_*` or `provider.aws`.
    pub const fn on(mut self, addresses: &'static [&'static str]) -> Self {
        self.addresses = addresses;
        self
    }

    /// Leaves the rule off until the user enables it.
    pub const fn off_by_default(mut self) -> Self {
        self.preset = Preset::Named;
        self
    }

    /// Says when a rule [about plans](Self::on_plan) runs.
    pub const fn preset(mut self, preset: Preset) -> Self {
        self.preset = preset;
        self
    }

    /// Gives a rule [about plans](Self::on_plan) the IDs that other scanners have for it, separated by
    /// spaces. Their skip comments then hide its findings.
    pub const fn aliases(mut self, ids: &'static str) -> Self {
        self.aliases = ids;
        self
    }

    /// Runs the rule only with `deep_check = true`, which [`Context::cloud`] needs.
    pub const fn deep(mut self) -> Self {
        self.deep = true;
        self
    }

    /// Says that the rule reports what is not written. It is then skipped where a file has a
    /// syntax error, since the text that did not load may supply it.
    pub const fn finds_omissions(mut self) -> Self {
        self.finds_omissions = true;
        self
    }

    /// Says that each finding depends only on the value of the argument that it is on, as those of
    /// a [`crate::ValueTable`] do. rlint can then call an ignore comment for the rule unused although
    /// other arguments of the block depend on variables.
    pub const fn reads_one_value(mut self) -> Self {
        self.reads_one_value = true;
        self
    }

    /// Says that the rule attaches fixes.
    pub const fn fixable(mut self, safety: Safety) -> Self {
        self.fix = Some(safety);
        self
    }

    /// Declares the keys of the rule's block, which [`Context::options`] returns. They are checked
    /// before any module is. Give `T` `#[serde(deny_unknown_fields)]`.
    pub const fn options<T: DeserializeOwned>(mut self) -> Self {
        self.validate = Some(options::validate::<T>);
        self
    }

    /// Names the options that are patterns for [`Context::matches`], so that a malformed one is
    /// refused with the config.
    pub const fn pattern_options(mut self, keys: &'static [&'static str]) -> Self {
        self.pattern_options = keys;
        self
    }
}
