use rlint_sdk::{Context, Rule, Severity};

pub(super) const RULE: Rule =
    Rule::new("google_project_iam_policy_invalid_member", Severity::Error, check)
        .about(
            "Finds members of `google_project_iam_policy` that do not start with their kind, such \
         as `user:`. \
         The other kinds are `serviceAccount:`, `group:`, `domain:`, `principal://` and \
         `principalSet://`. `allUsers` and `allAuthenticatedUsers` need none.",
        )
        .on(&["resource.google_project_iam_policy"])
        .reads_one_value();

fn check(ctx: &mut Context) {
    crate::member::check(ctx, "google_project_iam_policy", "members");
}

#[test]
fn a_member_needs_its_kind() {
    crate::test(&RULE).check(
        r#"
resource "google_project_iam_policy" "a" {
  members = ["allusers"]
#           ^^^^^^^^^^^^
}
resource "google_project_iam_policy" "b" {
  members = ["group:ops@example.org"]
}
"#,
    );
}
