use rlint_sdk::{Context, Rule, Severity};

pub(super) const RULE: Rule =
    Rule::new("google_project_iam_member_invalid_member", Severity::Error, check)
        .about(
            "Finds members of `google_project_iam_member` that do not start with their kind, such \
         as `user:`. \
         The other kinds are `serviceAccount:`, `group:`, `domain:`, `principal://` and \
         `principalSet://`. `allUsers` and `allAuthenticatedUsers` need none.",
        )
        .on(&["resource.google_project_iam_member"])
        .reads_one_value();

fn check(ctx: &mut Context) {
    crate::member::check(ctx, "google_project_iam_member", "member");
}

#[test]
fn a_member_needs_its_kind() {
    crate::test(&RULE).check(
        r#"
resource "google_project_iam_member" "a" {
  member = "ann@example.org"
#          ^^^^^^^^^^^^^^^^^
}
resource "google_project_iam_member" "b" {
  member = "user:ann@example.org"
}
resource "google_project_iam_member" "c" {
  member = "allUsers"
}
"#,
    );
}
