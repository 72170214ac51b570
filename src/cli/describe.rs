//! The commands that print something: `--version`, `--list-rules`, `--explain`, `--test-rules` and
//! `--eval`.

use serde::Serialize;
use serde_json::json;

use super::{Args, Console, Status};
use crate::VERSION;
use crate::config::BUILT_IN_PLUGIN;
use crate::output::{self, Format, PrintableJson, printable, printable_json};
use crate::plugin::Manifest;
use diagnostic::{Error, Known, ListedRule, Severity};

pub(super) fn version(args: &Args, console: Console) -> Result<Status, Error> {
    // The program's own version is wanted most when the config is broken.
    let rulesets = rulesets(args).unwrap_or_else(|error| {
        console.notes([error.to_string()]);
        Vec::new()
    });
    console.print(|out| {
        if console.format == Format::Json {
            let plugin = |it: &Manifest| json!({"name": format!("ruleset.{}", it.name), "version": it.version});
            let document = json!({
                "version": VERSION,
                "plugins": rulesets.iter().map(plugin).collect::<Vec<_>>(),
                "update_check_enabled": false,
                "update_available": false,
            });
            return writeln!(out, "{}", printable_json(&format!("{document:#}")));
        }
        writeln!(out, "rlint version {VERSION}")?;
        for Manifest { name, version, data, .. } in &rulesets {
            writeln!(out, "+ ruleset.{} ({})", printable(name), printable(version))?;
            for (source, version) in data {
                writeln!(out, "    data: {} {}", printable(source), printable(version))?;
            }
        }
        Ok(())
    })
}

fn rulesets(args: &Args) -> Result<Vec<Manifest>, Error> {
    let profile = super::engine(args)?.working_profile()?;
    let built_in = profile.config.has_built_in_rules().then(|| Manifest {
        name: BUILT_IN_PLUGIN.into(),
        version: format!("{VERSION}-bundled"),
        ..Manifest::default()
    });
    let plugins = profile.plugins.iter().map(|plugin| plugin.manifest().clone());
    let go_plugins = profile.go_plugins.iter().cloned();
    let mut rulesets: Vec<_> = plugins.chain(go_plugins).chain(built_in).collect();
    rulesets.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(rulesets)
}

/// What a Go plugin does not tell is `None`.
#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    severity: Option<Severity>,
    enabled: Option<bool>,
    summary: &'a str,
}

pub(super) fn list_rules(args: &Args, console: Console) -> Result<Status, Error> {
    let engine = super::engine(args)?;
    let profile = engine.working_profile()?;
    engine.check_rule_flags(&profile)?;
    let listed = profile.listed_rules()?;
    let rules = listed.iter().map(|ListedRule { rule, is_enabled, known, .. }| Row {
        name: &rule.name,
        severity: (*known == Known::Everything).then_some(rule.severity),
        enabled: (*known >= Known::State).then_some(*is_enabled),
        summary: &rule.summary,
    });
    let rules: Vec<_> = rules.collect();
    console.print(|out| {
        if console.format == Format::Json {
            serde_json::to_writer(PrintableJson(&mut *out), &rules)?;
            return writeln!(out);
        }
        rules.iter().try_for_each(|Row { name, severity, enabled, .. }| {
            let state = enabled.map_or("?", |enabled| if enabled { "on" } else { "off" });
            let severity = severity.map_or("?", output::name);
            writeln!(out, "{state:3}  {severity:7}  {}", printable(name))
        })
    })
}

pub(super) fn explain(name: &str, args: &Args, console: Console) -> Result<Status, Error> {
    // A broken config hides no built-in rule's page.
    let page = match hosted_rules::all_rules().find(name) {
        Some(rule) => rule.info.page.clone(),
        None => super::engine(args)?.working_profile()?.full_documentation(name)?,
    };
    console.print_lines(page.lines())
}

pub(super) fn test_rules(args: &Args, console: Console) -> Result<Status, Error> {
    let report = super::engine(args)?.test_rules()?;
    Ok(match console.report(&report) {
        Status::Clean if !report.findings.is_empty() => Status::Findings,
        status => status,
    })
}

/// An expression that fails is an answer; only a module that does not load is an error.
pub(super) fn evaluate(args: &Args, console: Console) -> Result<Status, Error> {
    let (values, report) = super::engine(args)?.evaluate(&args.eval)?;
    console.print_lines(values.iter().map(|value| printable_json(value).into_owned()))?;
    Ok(console.with_format(Format::Default).report(&report))
}
