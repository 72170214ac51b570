//! Tests of the generated data, through the rules that use it.

use query::testing::Test;

use super::*;

#[test]
fn machine_types_are_listed_custom_or_paths() {
    Test::new(&RULESET)
        .check(
            r#"
resource "google_compute_instance" "a" { machine_type = "e2-mikro" }
#                                                       ^^^^^^^^^^
resource "google_compute_instance" "b" { machine_type = "e2-custom-4-8192" }
resource "google_compute_instance" "arm" { machine_type = "n4a-standard-8" }
resource "google_compute_instance" "arm_custom" { machine_type = "n4a-custom-6-16384" }
resource "google_dataflow_job" "gpu_custom" { machine_type = "g2-custom-8-36864" }
resource "google_compute_instance" "c" { machine_type = "zones/z/machineTypes/e2-micro" }
"#,
        )
        .says(r#"did you mean "e2-micro""#);
}

#[test]
fn one_letter_names_a_resource_policy() {
    Test::new(&RULESET).check(
        r#"
resource "google_compute_resource_policy" "a" { name = "p" }
resource "google_compute_resource_policy" "b" { name = "p-" }
#                                                      ^^^^
"#,
    );
}

#[test]
fn every_row_is_usable() {
    common::testing::check_every_row(&VALUES, |module| {
        let findings = Test::new(&RULESET).run(module).findings;
        findings.into_iter().map(|finding| finding.rule).collect()
    });
}
