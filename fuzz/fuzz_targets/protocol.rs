//! Whatever a guest asks and reports, the host accepts only findings and edits within the files.
//!
//! Each line of the input is a question, but the last, which is the report. They serve for the
//! check of the module, and again for that of its plan.

#![no_main]

use std::sync::Arc;

use diagnostic::{Needs, RuleInfo, Severity, Subject};
use query::{PlanRule, Plugin, Problem, World};
use rlint_sdk::protocol::{Report, Request};
use rlint_sdk::{Host, plan};

const MODULE: &str = r#"
provider "p" { region = "é" }
variable "secret" {
  default   = "x"
  sensitive = true
}
resource "p_a" "b" {
  count = 2
  name  = "é${count.index}" # é
  tags  = { a = var.secret, b = p_a.c.id, c = [1.5, null] }
  dynamic "disk" {
    for_each = [1, 2]
    content { size = disk.value }
  }
  lifecycle { ignore_changes = [tags["a"]] }
}
"#;

struct Guest<'a> {
    addresses: [String; 1],
    script: &'a str,
}

impl<'a> Guest<'a> {
    /// Asks the questions, and gives the report.
    fn play(&self, host: &mut dyn Host) -> Result<&'a str, ()> {
        let mut lines = self.script.lines();
        let report = lines.next_back().ok_or(())?;
        for question in lines {
            let answer = host.ask(question.as_bytes());
            assert!(answer.starts_with(br#"{"Ok":"#) || answer.starts_with(br#"{"Err":"#));
        }
        Ok(report)
    }
}

impl Plugin for Guest<'_> {
    type Error = ();

    fn addresses(&self) -> &[String] {
        &self.addresses
    }

    fn check(&self, _: &Request, host: &mut dyn Host) -> Result<Report, ()> {
        serde_json::from_str(self.play(host)?).map_err(drop)
    }

    fn error(&self, _: Problem) {}

    fn world(&self) -> World<'_> {
        World::default()
    }

    fn plan_addresses(&self) -> &[String] {
        &self.addresses
    }

    fn check_plan(&self, _: &Request, host: &mut dyn Host) -> Result<plan::Report, ()> {
        serde_json::from_str(self.play(host)?).map_err(drop)
    }

    fn plan_rule(&self, name: &str) -> Option<PlanRule> {
        let info = RuleInfo {
            name: name.to_owned().into(),
            severity: Severity::Error,
            summary: "".into(),
            page: String::new(),
            link: String::new(),
            aliases: Vec::new(),
            needs: Needs::default(),
        };
        Some(PlanRule { info: Arc::new(info), finds_failures: name.starts_with("strict") })
    }
}

libfuzzer_sys::fuzz_target!(|script: &str| {
    rlint_fuzz::with_module(MODULE, |evaluator, sources| {
        let guest = Guest { addresses: ["*".into()], script };
        let subject = Subject::alone(evaluator, sources).strict(&());
        query::check(&guest, &subject).findings.iter().for_each(rlint_fuzz::assert_within_files);
    });
});
