use rlint_query::testing::Test;
use rlint_ruleset_acme::RULESET;

#[test]
fn a_misspelt_tier_gets_a_suggestion() {
    let source = r#"
resource "acme_queue" "jobs" {
  tier = "premum"
#        ^^^^^^^^
}
"#;
    Test::new(&RULESET).check(source).says("did you mean \"premium\"?");
}

#[test]
fn labels_are_missing_unless_they_are_unknown() {
    let source = r#"
variable "labels" {}

resource "acme_queue" "few" {
  labels = { stage = "live" }
#          ^^^^^^^^^^^^^^^^^^
}

resource "acme_queue" "given" {
  labels = var.labels
}
"#;
    Test::new(&RULESET)
        .options("acme_queue_missing_labels", r#"{"labels": ["team"]}"#)
        .check(source)
        .says("team");
}

#[test]
fn the_old_argument_is_renamed() {
    let source = r#"
resource "acme_queue" "jobs" {
  fifo = true
# ^^^^^^^^^^^
}
"#;
    let fixed = r#"
resource "acme_queue" "jobs" {
  ordered = true
}
"#;
    Test::new(&RULESET).check(source).fixes_to(fixed);
}

#[test]
fn a_call_repeats_a_name() {
    let child = "variable \"name\" {}\nresource \"acme_queue\" \"this\" { name = var.name }\n";
    let source = r#"
resource "acme_queue" "jobs" { name = "jobs" }
module "again" {
  source = "./queue"
  name   = "jobs"
#          ^^^^^^ acme_queue.jobs is named "jobs" too
}
"#;
    Test::new(&RULESET)
        .only("acme_queue_duplicate_name")
        .file("queue/main.tf", child)
        .check(source);
}
