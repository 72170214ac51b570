//! What a rule declares. The engine acts on this, and never on a rule's name.

use std::borrow::Cow;

use files::RelativePath;
use rlint_sdk::Severity;

use crate::diagnostic::Diagnostic;

/// A rule, whichever ruleset it comes from.
#[derive(Debug)]
pub struct RuleInfo {
    pub name: Cow<'static, str>,
    pub severity: Severity,
    /// One sentence on what the rule finds.
    pub summary: Cow<'static, str>,
    /// The rule's page in Markdown; empty in a plugin's findings, which do not carry it.
    pub page: String,
    /// Where the rule is documented; empty if it has no address.
    pub link: String,
    /// The IDs by which other tools' [skip comments](crate::is_skipped) name it.
    pub aliases: Vec<String>,
    pub needs: Needs,
}

impl PartialEq for RuleInfo {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for RuleInfo {}

#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    pub phase: Phase,
    pub view: View,
    pub inputs: Inputs,
    /// Whether it reads Terragrunt files, and so runs on a unit that has no Terraform files.
    pub reads_units: bool,
    /// Whether it reads the [plans](crate::Subject::plans), with or without `--strict`.
    pub reads_plans: bool,
    /// Whether it checks called modules too, and reports at the call's arguments.
    pub reads_called_modules: bool,
    /// Whether all that it reports is that something is missing or unused. It does not run on a
    /// module that could not be read in full.
    pub finds_omissions: bool,
    /// Whether its findings give way to another ruleset's error about the same text.
    pub gives_way: bool,
    /// Whether its errors say more than any that give way, so that even [distinct](Diagnostic::is_distinct)
    /// findings give way to them.
    pub prevails: bool,
    /// Whether its findings are security alerts, for the reports that tell those apart.
    pub finds_exposures: bool,
    /// Whether its findings are dropped in files that Git ignores.
    pub skips_git_ignored: bool,
    /// Whether its messages hold no value, which spares the search for the module's secrets.
    pub quotes_only_names: bool,
}

/// When a rule runs.
#[derive(Clone, Copy, Debug, Default)]
pub enum Phase {
    #[default]
    Module,
    /// As `Module`, and it may also make claims. This function gets the claims of all the modules
    /// in a run, in the order of their folders, and takes the diagnostics of those that do not hold.
    AcrossModules(fn(&mut [&mut Claim])),
    /// Once the ignore comments have been applied to the findings of the other phases.
    AfterIgnores,
}

/// Which form of a module a rule checks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// The files in its folder, as tflint reads them.
    #[default]
    Written,
    /// With the files that Terragrunt generates, as Terraform gets it. Nothing is reported in those.
    Completed,
}

/// What can change a rule's findings while the module's text stays the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inputs {
    /// Nothing: it reads no values, or only what holds for any input.
    #[default]
    None,
    /// The value of the argument that it reports.
    OneValue,
    /// Any value in the block that it reports, or in that block's provider.
    Block,
    /// Other modules, or the cloud.
    Outside,
}

/// A finding that only the whole run can confirm.
#[derive(Debug)]
pub struct Claim {
    pub module: RelativePath,
    /// What the rule compares between modules.
    pub key: String,
    /// `None` if it is ignored or filtered out. The claim still counts for the others.
    pub diagnostic: Option<Box<Diagnostic>>,
}
