use rlint_sdk::{Context, Query, Rule, Severity};

pub(super) const RULE: Rule =
    Rule::new("aws_iam_policy_document_gov_friendly_arns", Severity::Warning, check)
        .about(
            "Finds, in `aws_iam_policy_document`, ARNs that name the `aws` partition, which do \
         not work in GovCloud or China.",
        )
        .on(&["data.aws_iam_policy_document"])
        .off_by_default();

const RESOURCES: &str = "statement.resources";

fn check(ctx: &mut Context) {
    for document in ctx.blocks(Query::data("aws_iam_policy_document").attribute(RESOURCES)) {
        for resources in document.attributes_at(RESOURCES) {
            for arn in resources.elements().filter_map(|(arn, _)| arn.as_str()) {
                if let Some(message) = crate::policy::fixed_partition(arn) {
                    ctx.report(resources.value_range, format!("{arn:?}: {message}"));
                }
            }
        }
    }
}

#[test]
fn known_entries_are_judged() {
    crate::test(&RULE)
        .check(
            r#"
variable "unknown" {}
data "aws_iam_policy_document" "a" {
  statement {
    resources = [var.unknown, "arn:aws:s3:::logs", "*"]
#               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  }
}
"#,
        )
        .says("arn:aws:s3:::logs");
}
