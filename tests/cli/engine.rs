//! The engine with rules that are made at run time.

use diagnostic::{Claim, Report};
use files::FileSystem;
use rlint::engine::{Engine, EngineOptions, Purpose, Request, Targets, fix};
use rules::prelude::*;
use rules::{Declaration, Preset, Registry, Rule};

use crate::repository::{Repository, UNTYPED};

fn run(repository: &Repository, needs: Needs, check: fn(&mut Context), purpose: Purpose) -> Report {
    let declaration = Declaration {
        name: "team_rule",
        documentation: "Finds it.",
        severity: Severity::Notice,
        preset: Preset::Named,
        fix: None,
        needs,
    };
    let mut registry = Registry::new();
    registry.add(None, [Rule::new(&declaration, check)]);
    let mut options =
        EngineOptions { config: Some("empty.hcl".into()), ..EngineOptions::default() };
    options.flags.only = vec!["team_rule".into(), "terraform_typed_variables".into()];
    repository.write("empty.hcl", "");
    let engine = Engine::with(options, FileSystem::at(repository.path(".")).unwrap(), registry);
    let request = Request {
        targets: Targets::Paths(vec![".".into()]),
        unsaved: &[],
        purpose,
        wants_excerpts: &|_| false,
        explains_configs: false,
    };
    engine.unwrap().run(&request).report
}

fn files_with(report: &Report, rule: &str) -> Vec<String> {
    let findings = report.findings.iter().filter(|finding| finding.rule.name == rule);
    findings.map(|finding| finding.location.file.to_string()).collect()
}

#[test]
fn a_panic_is_an_error_of_its_module_alone() {
    let repository =
        Repository::new(&[("a/main.tf", UNTYPED), ("b/main.tf", UNTYPED), ("c/main.tf", UNTYPED)]);
    let preview = fix::FixOptions { least_safe: Safety::Safe, within: Vec::new(), previews: true };
    for purpose in [Purpose::Report, Purpose::Fix(preview)] {
        let check = |ctx: &mut Context| assert!(!ctx.module.folder().ends_with("b"), "hunter2");
        let report = run(&repository, Needs::default(), check, purpose);
        assert_eq!(files_with(&report, "terraform_typed_variables"), ["a/main.tf", "c/main.tf"]);
        let [error] = &report.errors[..] else { panic!("{:?}", report.errors) };
        assert!(error.message.contains("`b`") && !error.message.contains("hunter2"), "{error}");
    }
}

#[test]
fn a_rule_across_modules_needs_nothing_but_its_declaration() {
    fn keep_repeats(claims: &mut [&mut Claim]) {
        let keys: Vec<_> = claims.iter().map(|claim| claim.key.clone()).collect();
        for claim in claims {
            claim.diagnostic.take_if(|_| keys.iter().filter(|key| **key == claim.key).count() == 1);
        }
    }
    let repository = Repository::new(&[
        ("a/main.tf", "output \"x\" { value = 1 }"),
        ("b/main.tf", "output \"y\" { value = 1 }"),
        ("c/main.tf", "# tflint-ignore: team_rule\noutput \"x\" { value = 1 }"),
    ]);
    let check = |ctx: &mut Context| {
        for output in ctx.module.blocks(Kind::Output) {
            ctx.claim(output.name().into(), output.header(), "another module has this output");
        }
    };
    let needs = Needs { phase: Phase::AcrossModules(keep_repeats), ..Needs::default() };
    let report = run(&repository, needs, check, Purpose::Editor);
    assert_eq!(files_with(&report, "team_rule"), ["a/main.tf"]);
    assert_eq!(report.findings[0].subject.as_ref().unwrap().to_string(), "output.x");
}

#[test]
fn a_rule_that_finds_omissions_does_not_run_on_a_broken_module() {
    let repository =
        Repository::broken(&[("a/main.tf", UNTYPED), ("b/main.tf", UNTYPED), ("b/broken.tf", "{")]);
    let check =
        |ctx: &mut Context| _ = ctx.report(ctx.module.blocks(Kind::Variable)[0].header(), "unused");
    let needs = Needs { finds_omissions: true, ..Needs::default() };
    assert_eq!(
        files_with(&run(&repository, needs, check, Purpose::Report), "team_rule"),
        ["a/main.tf"]
    );
}
