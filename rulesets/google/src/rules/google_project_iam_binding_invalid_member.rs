use rlint_sdk::{Context, Rule, Severity};

pub(super) const RULE: Rule =
    Rule::new("google_project_iam_binding_invalid_member", Severity::Error, check)
        .about(
            "Finds members of `google_project_iam_binding` that do not start with their kind, \
         such as `user:`. \
         The other kinds are `serviceAccount:`, `group:`, `domain:`, `principal://` and \
         `principalSet://`. `allUsers` and `allAuthenticatedUsers` need none.",
        )
        .on(&["resource.google_project_iam_binding"])
        .reads_one_value();

fn check(ctx: &mut Context) {
    crate::member::check(ctx, "google_project_iam_binding", "members");
}

#[test]
fn a_member_needs_its_kind() {
    crate::test(&RULE).check(
        r#"
variable "unknown" {}
resource "google_project_iam_binding" "a" {
  members = ["ann", var.unknown, "bob"]
#           ^^^^^^^^^^^^^^^^^^^^^^^^^^^
}
resource "google_project_iam_binding" "b" {
  members = ["principalSet://pool/*", var.unknown]
}
"#,
    );
}
