//! The aws ruleset checks any policy without failing. It calls a text "not JSON" exactly when that
//! is so, and finds the same in a policy's text as in its `jsonencode`.
//!
//! An input that starts with `data` or `resource` is a module. Any other is a file with a policy,
//! or with a template of one if it has `${`.

#![no_main]

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use diagnostic::Subject;
use query::{NoModule, PlanRule, Plugin, Problem, World};
use rlint_ruleset_aws::RULESET;
use rlint_sdk::protocol::{self, Outcome, Report, Request, RuleSettings, Settings};
use rlint_sdk::{Guest, Host, plan};

/// One resource for each grammar of policies.
const USES: &str = r#"
variable "a" {}
resource "aws_iam_role_policy" "a" { policy = local.policy }
resource "aws_iam_role" "a" { assume_role_policy = local.policy }
resource "aws_s3_bucket_policy" "a" { policy = local.policy }
resource "aws_kms_key" "a" { policy = local.policy }
resource "aws_sns_topic_policy" "a" { policy = local.policy }
resource "aws_sqs_queue_policy" "a" { policy = local.policy }
resource "aws_organizations_policy" "a" { content = local.policy }
"#;

const TEXT: &str = r#"file("policy")"#;
const ENCODED: &str = r#"jsonencode(jsondecode(file("policy")))"#;
const TEMPLATE: &str = r#"templatefile("policy", { a = var.a, arn = aws_iam_role.b.arn })"#;

/// The ruleset with its rules about plans, compiled natively so that libFuzzer sees into it.
struct Aws {
    guest: RefCell<Guest>,
    rules: BTreeMap<String, PlanRule>,
    addresses: [String; 1],
}

thread_local!(static AWS: Aws = Aws::new());

impl Aws {
    fn new() -> Self {
        let mut settings = Settings { disabled_by_default: true, ..Settings::default() };
        for (name, _) in RULESET.description().plan_rules {
            settings.rules.insert(name, RuleSettings { enabled: true, ..RuleSettings::default() });
        }
        let described = RULESET.described_rules(&|name| settings.rules.contains_key(name));
        let rules = described.iter().map(|rule| (rule.info.name.clone(), rule.into())).collect();
        let mut guest = Guest::new(&RULESET);
        guest.handle(&protocol::encode(&Request::Configure(settings)), &mut NoModule);
        Self { guest: guest.into(), rules, addresses: ["*".into()] }
    }
}

impl Plugin for Aws {
    type Error = String;

    fn addresses(&self) -> &[String] {
        &[]
    }

    fn check(&self, _: &Request, _: &mut dyn Host) -> Outcome<Report> {
        unreachable!("it asks for no block of a module")
    }

    fn error(&self, (Problem::Failed(reason) | Problem::Malformed(reason)): Problem) -> String {
        reason
    }

    fn world(&self) -> World<'_> {
        World::default()
    }

    fn plan_addresses(&self) -> &[String] {
        &self.addresses
    }

    fn check_plan(&self, request: &Request, host: &mut dyn Host) -> Outcome<plan::Report> {
        protocol::decode(&self.guest.borrow_mut().handle(&protocol::encode(request), host))
    }

    fn plan_rule(&self, name: &str) -> Option<PlanRule> {
        self.rules.get(name).cloned()
    }
}

#[derive(Default)]
struct Found {
    rules_and_lines: BTreeSet<(String, u32)>,
    is_not_json: bool,
}

fn check(files: &[(&str, &str)]) -> Found {
    rlint_fuzz::with_files(files, |evaluator, sources| {
        let subject = Subject::alone(evaluator, sources).strict(&());
        let outcome = AWS.with(|aws| query::check(aws, &subject));
        assert_eq!(outcome.errors, [""; 0]);
        let mut found = Found::default();
        for finding in &outcome.findings {
            rlint_fuzz::assert_within_files(finding);
            let line = finding.location.in_file().unwrap().start().line;
            found.rules_and_lines.insert((finding.rule.name.to_string(), line));
            found.is_not_json |= finding.message.starts_with("this policy is not JSON");
        }
        found
    })
}

fn check_as(form: &str, policy: &str) -> Found {
    let module =
        format!("{USES}resource \"aws_iam_role\" \"b\" {{}}\nlocals {{ policy = {form} }}\n");
    check(&[("main.tf", &module), ("policy", policy)])
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if text.starts_with("data") || text.starts_with("resource") {
        check(&[("main.tf", text)]);
    } else if text.contains("${") {
        check_as(TEMPLATE, text);
    } else if let Ok(policy) = serde_json::from_str::<serde_json::Value>(text) {
        let found = check_as(TEXT, text);
        assert!(!found.is_not_json);
        // Only the text can repeat a key.
        let quotes = |text: &str| text.matches('"').count();
        if policy.is_object() && quotes(&policy.to_string()) == quotes(text) {
            assert_eq!(check_as(ENCODED, text).rules_and_lines, found.rules_and_lines);
        }
    } else if !text.trim().is_empty() {
        assert!(check_as(TEXT, text).is_not_json);
    }
});
