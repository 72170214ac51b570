//! The command line: tflint's flags, then rlint's own.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{OsStringValueParser, PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, CommandFactory, Parser, ValueHint};
use terraform::eval::EnvironmentGlob;

use super::only_new::OnlyNew;
use crate::config::{CallModules, Flags};
use crate::engine::{Reporting, Targets, fix};
use crate::output::Format;
use diagnostic::{Safety, Severity};
use files::FileSystem;

const EXIT_STATUS: &str = "\
Exit status: 0 if nothing was found, 2 if there are findings, 1 if there was an error.";

/// A fast Terraform linter that reads tflint's configuration.
#[derive(Debug, Parser)]
#[command(name = "rlint", version, after_help = EXIT_STATUS)]
#[command(disable_version_flag = true, args_override_self = true, group = ArgGroup::new("command"))]
pub(super) struct Args {
    /// Folders to search for modules, or files whose modules to lint [default: the current folder alone]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// Work in this folder
    #[arg(long, value_name = "DIR", value_parser = maybe_empty_path(), value_hint = ValueHint::DirPath, help_heading = "Modules")]
    pub chdir: Option<PathBuf>,
    /// `chdir` before its links were resolved
    #[arg(skip)]
    pub chdir_as_written: PathBuf,
    /// Lint each folder beneath the current one as a root module
    #[arg(long, help_heading = "Modules")]
    pub recursive: bool,
    /// Report only on the files of each module that match this name or glob
    #[arg(long, value_name = "GLOB", help_heading = "Modules")]
    pub filter: Vec<String>,
    /// Also take as paths the files whose deletion is staged, beneath this folder [default: .]
    #[arg(long, value_name = "DIR", num_args = 0..=1, require_equals = true, default_missing_value = ".", help_heading = "Modules")]
    pub deleted: Option<PathBuf>,
    /// Read x.tofu in place of x.tf where both exist
    #[arg(long, help_heading = "Modules")]
    pub opentofu: bool,
    /// Which module calls to follow [default: local]
    #[arg(long, value_name = "TYPE", help_heading = "Modules")]
    pub call_module_type: Option<CallModules>,
    /// Follow every module call, and skip remote modules that are not installed
    #[arg(long, overrides_with = "no_module", help_heading = "Modules")]
    pub module: bool,
    /// The old spelling of --call-module-type=none
    #[arg(long, hide = true)]
    pub no_module: bool,
    /// Do not follow calls with this source
    #[arg(long, value_name = "SOURCE", value_delimiter = ',', help_heading = "Modules")]
    pub ignore_module: Vec<String>,
    /// Set a variable
    #[arg(long, value_name = "NAME=VALUE", help_heading = "Modules")]
    pub var: Vec<String>,
    /// Read variables from this file, relative to each module
    #[arg(long, value_name = "FILE", value_delimiter = ',', help_heading = "Modules")]
    pub var_file: Vec<PathBuf>,
    /// Check each module once with each file of values that this matches, relative to the module
    #[arg(long, value_name = "GLOB", value_parser = |glob: &str| EnvironmentGlob::new(glob, true), help_heading = "Modules")]
    pub environments: Vec<EnvironmentGlob>,

    /// The tflint config to use; a relative one is also sought above each module
    #[arg(short, long, value_name = "FILE", value_parser = maybe_empty_path(), value_hint = ValueHint::FilePath, help_heading = "Rules")]
    pub config: Option<PathBuf>,
    /// Run this rule and no other; repeat it for more
    #[arg(long, value_name = "RULE", help_heading = "Rules")]
    pub only: Vec<String>,
    /// Turn a rule on
    #[arg(long, value_name = "RULE", help_heading = "Rules")]
    pub enable_rule: Vec<String>,
    /// Turn a rule off
    #[arg(long, value_name = "RULE", help_heading = "Rules")]
    pub disable_rule: Vec<String>,
    /// Also load the house rules in the files that this matches; repeat it for more
    #[arg(long, value_name = "GLOB", value_parser = |glob: &str| EnvironmentGlob::new(glob, true), help_heading = "Rules")]
    pub rules: Vec<EnvironmentGlob>,
    /// Turn a plugin on
    #[arg(long, value_name = "PLUGIN", help_heading = "Rules")]
    pub enable_plugin: Vec<String>,
    /// Load and turn on a plugin that is a native library; it runs with your rights
    #[arg(long, value_name = "FILE", help_heading = "Rules")]
    pub native_plugin: Vec<PathBuf>,
    /// Let this Go plugin be installed, or run from a folder that the checkout chose; it has your rights
    #[arg(long, value_name = "PLUGIN", help_heading = "Rules")]
    pub allow_plugin: Vec<String>,
    /// Ask no cloud, whatever `deep_check` says [also: RLINT_DEEP_CHECK=0]
    #[arg(long, help_heading = "Rules")]
    pub no_deep_check: bool,
    /// Let a third-party plugin with `deep_check` ask the cloud what exists
    #[arg(long, value_name = "PLUGIN", help_heading = "Rules")]
    pub allow_cloud: Vec<String>,
    /// Also run the rules that tflint lacks
    #[arg(long, help_heading = "Rules")]
    pub strict: bool,
    /// Also run the rules about exposures in AWS, Azure and Google Cloud
    #[arg(long, help_heading = "Rules")]
    pub security: bool,
    /// Check the providers in this output of `terraform providers schema -json`
    #[arg(long, value_name = "FILE", help_heading = "Rules")]
    pub provider_schema: Vec<PathBuf>,
    /// Report what breaks at this major version of a provider; repeat it for more
    #[arg(long, value_name = "PROVIDER=MAJOR", help_heading = "Rules")]
    pub upgrade: Vec<schema::Upgrade>,

    /// Apply the fixes that keep the meaning
    #[arg(long, help_heading = "Fixes")]
    pub fix: bool,
    /// With --fix or --diff, also take the fixes that may change the meaning
    #[arg(long, help_heading = "Fixes")]
    pub unsafe_fixes: bool,
    /// Print the fixes as a diff and write nothing; the report goes to standard error
    #[arg(long, help_heading = "Fixes")]
    pub diff: bool,

    #[command(flatten)]
    pub only_new: OnlyNew,

    /// The format of the report on standard output
    #[arg(short, long, help_heading = "Report")]
    pub format: Option<Format>,
    /// Also write a report to a file; repeat it for more
    #[arg(long, value_name = "FORMAT=PATH", value_parser = report_file, help_heading = "Report")]
    pub output: Vec<ReportFile>,
    /// Print the number of findings of each rule, and how much was checked
    #[arg(long, help_heading = "Report")]
    pub statistics: bool,
    /// Leave out the findings that are less severe than this
    #[arg(long, value_name = "SEVERITY", value_parser = severity(), help_heading = "Report")]
    pub show: Option<Severity>,
    /// Exit with 0 even if there are findings
    #[arg(long, help_heading = "Report")]
    pub force: bool,
    /// The least severity that makes the exit status 2
    #[arg(long, value_name = "SEVERITY", default_value = "notice", value_parser = severity(), help_heading = "Report")]
    pub minimum_failure_severity: Severity,
    /// Use colour even in a pipe
    #[arg(long, help_heading = "Report")]
    pub color: bool,
    /// Use no colour
    #[arg(long, help_heading = "Report")]
    pub no_color: bool,
    /// Say which config applies to which module, and why
    #[arg(long, help_heading = "Report")]
    pub verbose: bool,

    /// Lint on this many threads [default: one for each core]
    #[arg(long, value_name = "N")]
    pub max_workers: Option<NonZeroUsize>,
    /// Have each Go plugin check one module at a time
    #[arg(long)]
    pub no_parallel_runners: bool,

    /// Install the config's plugins; the official ones are built in
    #[arg(long, help_heading = "Commands")]
    pub init: bool,
    /// List the rules of the enabled plugins, and whether each runs
    #[arg(long, group = "command", help_heading = "Commands")]
    pub list_rules: bool,
    /// Print a rule's documentation
    #[arg(long, value_name = "RULE", group = "command", help_heading = "Commands")]
    pub explain: Option<String>,
    /// Run each house rule on its `bad` and `good` examples
    #[arg(long, group = "command", help_heading = "Commands")]
    pub test_rules: bool,
    /// Print the value of an expression in the current module; repeat it for more
    #[arg(
        long,
        value_name = "EXPR",
        allow_hyphen_values = true,
        group = "command",
        help_heading = "Commands"
    )]
    pub eval: Vec<String>,
    /// Serve an editor over standard input and output
    #[arg(long, group = "command", help_heading = "Commands")]
    pub langserver: bool,
    /// Editors add this to --langserver, which has no other channel
    #[arg(long, hide = true, requires = "langserver")]
    pub stdio: bool,
    /// Editors add this too; the server ends when its input does
    #[arg(long = "clientProcessId", value_name = "PID", hide = true, requires = "langserver")]
    pub client_process_id: Option<u32>,
    /// Rewrite an old tflint config in today's form
    #[arg(long, group = "command", help_heading = "Commands")]
    pub migrate_config: bool,
    /// Print a shell's completion script
    #[arg(long, value_name = "SHELL", group = "command", help_heading = "Commands")]
    pub completions: Option<clap_complete::Shell>,
    /// Print the man page
    #[arg(long, group = "command", help_heading = "Commands")]
    pub man: bool,
    /// Print the versions of rlint and of the enabled plugins
    #[arg(short, long, help_heading = "Commands")]
    pub version: bool,
}

/// One `--output`.
#[derive(Clone, Debug)]
pub(super) struct ReportFile {
    pub format: Format,
    pub path: PathBuf,
}

impl Args {
    pub(super) fn read(arguments: &[OsString]) -> Result<Self, clap::Error> {
        let mut args = Self::try_parse_from(arguments)?;
        args.chdir_as_written = args.chdir.clone().unwrap_or_default();
        args.chdir = args.chdir.map(without_links);
        Ok(args)
    }

    /// The format that a command line asks for, as far as it can be parsed.
    pub(super) fn format_despite_errors(arguments: &[OsString]) -> Format {
        let matches = Self::command().ignore_errors(true).try_get_matches_from(arguments);
        matches.ok().and_then(|matches| matches.get_one("format").copied()).unwrap_or_default()
    }

    pub(super) fn targets(&self) -> Targets {
        match (self.paths.is_empty() && self.deleted.is_none(), self.recursive) {
            (false, _) => Targets::Paths(self.paths.clone()),
            (true, true) => Targets::Recursive,
            (true, false) => Targets::Folder,
        }
    }

    /// How to fix, if at all.
    pub(super) fn fixing(&self) -> Option<fix::FixOptions> {
        let folder = self.chdir.clone().unwrap_or_default();
        // Only the files among the arguments are fixed, and a deleted one cannot be.
        let has_files = !self.paths.is_empty() || self.deleted.is_none();
        ((self.fix || self.diff) && has_files).then(|| fix::FixOptions {
            least_safe: if self.unsafe_fixes { Safety::Unsafe } else { Safety::Safe },
            within: self.paths.iter().map(|path| folder.join(path)).collect(),
            previews: self.diff,
        })
    }

    pub(super) fn reporting(&self) -> Reporting {
        let mut formats = self.output.iter().map(|file| file.format).chain(self.format);
        Reporting {
            least_shown: self.show,
            known: self.only_new.options(),
            deleted_in: self.deleted.clone(),
            has_identities: formats.any(|format| format == Format::Sarif),
            has_statistics: self.statistics,
        }
    }

    /// The flags that change what a config says.
    pub(super) fn flags(&self) -> Flags {
        let old_call_modules = if self.module {
            Some(CallModules::Installed)
        } else if self.no_module {
            Some(CallModules::None)
        } else {
            None
        };
        Flags {
            only: self.only.clone(),
            enable_rules: self.enable_rule.clone(),
            disable_rules: self.disable_rule.clone(),
            enable_plugins: self.enable_plugin.clone(),
            call_modules: self.call_module_type.or(old_call_modules),
            ignore_modules: self.ignore_module.clone(),
            var_files: self.var_file.clone(),
            variables: self.var.clone(),
            environments: self.environments.clone(),
            rule_files: self.rules.clone(),
            strict: self.strict,
            security: self.security,
            provider_schemas: self.provider_schema.clone(),
            upgrades: self.upgrade.clone(),
            opentofu: self.opentofu,
            no_deep_check: self.no_deep_check
                || std::env::var("RLINT_DEEP_CHECK").is_ok_and(|on| on == "0" || on == "false"),
            allow_cloud: self.allow_cloud.clone(),
            allow_plugins: self.allow_plugin.clone(),
            no_parallel_runners: self.no_parallel_runners,
            fixes: self.fixing().is_some(),
        }
    }
}

/// Scripts pass `--chdir="$UNSET"`, which tflint takes as no flag.
fn maybe_empty_path() -> impl TypedValueParser<Value = PathBuf> {
    OsStringValueParser::new().map(PathBuf::from)
}

/// The folder that `cd` would lead to, so that `..` means what it does to Terraform. One that
/// cannot be reached is left for the engine to report.
fn without_links(folder: PathBuf) -> PathBuf {
    let real =
        FileSystem::current().and_then(|files| Ok(files.relative(&files.real_path(&folder)?)));
    real.map_or(folder, PathBuf::from)
}

fn severity() -> impl TypedValueParser<Value = Severity> {
    PossibleValuesParser::new(["error", "warning", "notice"])
        .try_map(|name| serde_json::from_value(name.into()))
}

fn report_file(text: &str) -> Result<ReportFile, String> {
    let (name, path) = (text.split_once('=').filter(|(_, path)| !path.is_empty()))
        .ok_or("expected FORMAT=PATH, such as junit=lint.xml")?;
    let format = crate::config::choice::<Format>(name, "format")?;
    Ok(ReportFile { format, path: path.into() })
}
