//! Runs a rule on its `bad` and `good` examples.

use std::slice;
use std::sync::Arc;

use diagnostic::{Diagnostic, Error, Location, Report, Subject};
use files::FileSystem;
use schema::{Schemas, Typing};
use terraform::eval::{Configuration, Environment, EvalOptions};
use terraform::{Dialect, Sources};

use super::rule::{Example, HouseRule, SUMMARY};
use super::walk::Walk;

/// Each example that disagrees with its rule is a finding, at its place in the rule file.
pub fn test_examples(rules: &[Arc<HouseRule>], schemas: &Schemas) -> Report {
    let mut report = Report::default();
    for rule in rules {
        if rule.examples.is_empty() {
            report.notes.push(format!("{} has no example", rule.info.name));
        }
        rule.examples.iter().for_each(|example| test(rule, example, schemas, &mut report));
    }
    let count: usize = rules.iter().map(|rule| rule.examples.len()).sum();
    report.notes.push(format!("house rules: {}; examples tested: {count}", rules.len()));
    report
}

/// The example is the only file of a root module.
fn test(rule: &Arc<HouseRule>, example: &Example, schemas: &Schemas, report: &mut Report) {
    // Its lines may hold other examples too.
    let place = Location::without_excerpt(rule.source.file.at(example.span));
    let mut sources = Sources::new(FileSystem::empty(), Dialect::Terraform);
    sources.set_text("main.tf", &*example.text);
    let module = sources.listed_module(".".as_ref(), &["main.tf".into()]);
    if let Some(error) = module.errors().first() {
        let message = format!("This example does not load. {}. {}", error.summary, error.detail);
        return report.errors.push(Error::at(place, SUMMARY, message));
    }
    let environment = Environment::default();
    let configuration =
        Configuration::load(&sources, Arc::clone(&module), &EvalOptions::default(), &environment);
    let typing = Typing::new(schemas.chooser(&module, &sources, &()));
    let subject = Subject::alone(configuration.root(), &sources).strict(&typing);

    let mut walk = Walk::new(slice::from_ref(rule), true);
    let found = walk.find(&Subject { is_run_by_unit: true, ..subject });
    let has_failed = !walk.problems.errors.is_empty();
    report.errors.extend(walk.problems.errors.into_values());
    report.notes.extend(walk.problems.notes);
    let complaint = match (example.is_bad, found.first()) {
        (true, None) if !has_failed => "this bad example gives no finding".to_owned(),
        (false, Some(first)) => format!("this good example gives a finding ({})", first.message()),
        _ => return,
    };
    let text = example.text.split_whitespace().collect::<Vec<_>>().join(" ");
    let message = format!("{complaint}: {text}");
    report.findings.push(Box::new(Diagnostic::new(&rule.info, place, &message)));
}
