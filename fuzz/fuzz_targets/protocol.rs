//! Whatever a guest asks and reports, the host accepts only findings and edits within the files.
//!
//! Each line of the input is a question, but the last, which is the report.

#![no_main]

use query::{Plugin, Problem, World};
use rlint_sdk::Host;
use rlint_sdk::protocol::{Report, Request};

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

impl Plugin for Guest<'_> {
    type Error = ();

    fn addresses(&self) -> &[String] {
        &self.addresses
    }

    fn check(&self, _: &Request, host: &mut dyn Host) -> Result<Report, ()> {
        let mut lines = self.script.lines();
        let report = lines.next_back().ok_or(())?;
        lines.for_each(|question| drop(host.ask(question.as_bytes())));
        serde_json::from_str(report).map_err(drop)
    }

    fn error(&self, _: Problem) {}

    fn world(&self) -> World<'_> {
        World::default()
    }
}

libfuzzer_sys::fuzz_target!(|script: &str| {
    rlint_fuzz::with_module(MODULE, |evaluator, sources| {
        let guest = Guest { addresses: ["*".into()], script };
        for finding in
            query::check(&guest, &diagnostic::Subject::alone(evaluator, sources)).findings
        {
            let edits = finding.fix.iter().flat_map(|fix| &fix.edits);
            for span in
                edits.map(|edit| edit.span).chain(finding.location.in_file().map(|at| at.span))
            {
                assert!(MODULE.get(span.range()).is_some());
            }
        }
    });
});
