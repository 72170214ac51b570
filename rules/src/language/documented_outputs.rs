use crate::prelude::*;
use crate::support::declarations::report_undescribed;

rule! {
    /// Finds outputs without a description.
    ///
    /// Registries and documentation generators show the description to those who call the module.
    ///
    /// ```hcl,bad
    /// output "queue" { value = aws_sqs_queue.jobs.url }
    /// ```
    ///
    /// ```hcl,good
    /// output "queue" {
    ///   description = "Where to send jobs."
    ///   value       = aws_sqs_queue.jobs.url
    /// }
    /// ```
    name: "terraform_documented_outputs",
    severity: Notice,
    preset: All,
    needs: { quotes_only_names: true },
}

fn check(ctx: &mut Context) {
    report_undescribed(ctx, Kind::Output);
}

#[test]
fn an_empty_description_is_none() {
    check_rule(
        &RULE,
        r#"
output "a" { description = "" }
#^^^^^^^^^ output `a` has no description; add one
output "b" { description = " " }
variable "c" {}"#,
    );
}
