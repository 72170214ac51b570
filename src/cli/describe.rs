//! The commands that print something: `--version`, `--list-rules`, `--explain` and `--eval`.

use serde::Serialize;
use serde_json::json;

use super::{Args, Console, Status};
use crate::VERSION;
use crate::config::BUILT_IN_PLUGIN;
use crate::engine::Profile;
use crate::output::{self, Format, printable};
use crate::plugin::{Host, Manifest, RuleInfo, Spec};
use crate::report::{Error, Severity};
use crate::suggest;

#[derive(Serialize)]
struct ListedRule {
    name: String,
    severity: Severity,
    enabled: bool,
    summary: String,
}

pub fn version(args: &Args, console: Console) -> Result<Status, Error> {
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
            return writeln!(out, "{document:#}");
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
    let profile = super::engine(args)?.working_job()?.profile;
    let built_in = profile.config.has_built_in_rules().then(|| Manifest {
        name: BUILT_IN_PLUGIN.into(),
        version: format!("{VERSION}-bundled"),
        ..Manifest::default()
    });
    let plugins = profile
        .plugins
        .iter()
        .map(|configured| configured.plugin().manifest().clone());
    let mut rulesets: Vec<_> = plugins.chain(built_in).collect();
    rulesets.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(rulesets)
}

pub fn list_rules(args: &Args, console: Console) -> Result<Status, Error> {
    let mut engine = super::engine(args)?;
    let profile = engine.working_job()?.profile;
    engine.check_rule_flags(std::slice::from_ref(&profile))?;
    let rules = listed_rules(&profile)?;
    console.print(|out| {
        if console.format == Format::Json {
            serde_json::to_writer(&mut *out, &rules)?;
            return writeln!(out);
        }
        rules.iter().try_for_each(
            |ListedRule {
                 name,
                 severity,
                 enabled,
                 ..
             }| {
                let state = if *enabled { "on" } else { "off" };
                writeln!(
                    out,
                    "{state:3}  {:7}  {}",
                    output::name(*severity),
                    printable(name)
                )
            },
        )
    })
}

fn listed_rules(profile: &Profile) -> Result<Vec<ListedRule>, Error> {
    let built_in = rules::all().filter(|_| profile.config.has_built_in_rules());
    let mut listed: Vec<_> = built_in
        .map(|rule| ListedRule {
            name: rule.name.into(),
            severity: rule.severity,
            enabled: profile
                .rules
                .iter()
                .any(|configured| configured.rule.name == rule.name),
            summary: rule.summary().into(),
        })
        .collect();
    for configured in &profile.plugins {
        let rules = configured
            .plugin()
            .rules()?
            .into_iter()
            .filter(|rule| !rule.retired);
        listed.extend(rules.map(|rule| ListedRule {
            enabled: profile.plugin_settings.enables(&rule.name, rule.enabled) && !rule.deep,
            summary: rule.about.lines().next().unwrap_or_default().into(),
            name: rule.name,
            severity: rule.severity,
        }));
    }
    listed.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(listed)
}

/// Knows the rules of the official rulesets too, whether or not the config enables them.
pub fn explain(name: &str, args: &Args, console: Console) -> Result<Status, Error> {
    if let Some(rule) = rules::find(name) {
        return console.print(|out| write!(out, "{}", rule.documentation()));
    }
    let mut known = Vec::new();
    for configured in &super::engine(args)?.working_job()?.profile.plugins {
        known.extend(configured.plugin().rules()?);
    }
    let host = Host::default();
    for official in Host::official_names() {
        known.extend(
            host.load(&Spec {
                name: official.into(),
                ..Spec::default()
            })?
            .rules()?,
        );
    }
    let Some(rule) = known.iter().find(|rule| rule.name == name) else {
        let names = known
            .iter()
            .map(|rule| &*rule.name)
            .chain(rules::all().map(|rule| rule.name));
        let advice = suggest::nearest(name, names).map(|near| format!(". Did you mean `{near}`?"));
        return Err(Error::new(format!(
            "There is no rule `{name}`{}",
            advice.unwrap_or_default()
        )));
    };
    console.print(|out| {
        page(rule)
            .lines()
            .try_for_each(|line| writeln!(out, "{}", printable(line)))
    })
}

fn page(rule: &RuleInfo) -> String {
    let state = match rule {
        RuleInfo { retired: true, .. } => "Retired: it finds nothing",
        RuleInfo { deep: true, .. } => "Needs `deep_check`",
        RuleInfo { enabled: true, .. } => "On by default",
        RuleInfo { enabled: false, .. } => "Off by default",
    };
    let RuleInfo {
        name,
        severity,
        about,
        link,
        ..
    } = rule;
    let severity = output::name(*severity);
    format!(
        "# {name}\n\nSeverity: {severity}. {state}.\n\n{}\n\n{link}",
        about.trim()
    )
    .trim()
    .into()
}

/// An expression that fails is an answer; only a module that does not load is an error.
pub fn evaluate(args: &Args, console: Console) -> Result<Status, Error> {
    let mut engine = super::engine(args)?;
    let job = engine.working_job()?;
    let (configuration, mut report) = engine.load(&job);
    let evaluator = configuration.root();
    console.print(|out| {
        let mut values = args.eval.iter().map(|text| evaluator.evaluate_text(text));
        values.try_for_each(|value| writeln!(out, "{}", terraform::eval::display(&value)))
    })?;
    report.sort();
    Ok(console.with_format(Format::Default).report(&report))
}
