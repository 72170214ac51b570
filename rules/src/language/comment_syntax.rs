use crate::prelude::*;

rule! {
    /// Finds comments that start with `//`.
    ///
    /// Terraform accepts them, but its style guide uses `#`.
    ///
    /// ```hcl,bad
    /// // Shared by all regions
    /// ```
    ///
    /// ```hcl,good
    /// # Shared by all regions
    /// ```
    name: "terraform_comment_syntax",
    severity: Warning,
    preset: All,
    needs: { quotes_only_names: true },
    fix: Safe,
}

fn check(ctx: &mut Context) {
    for file in ctx.files() {
        for comment in file.comments().filter(|comment| comment.text.starts_with("//")) {
            let marker = Span { start: comment.span.start, end: comment.span.start + 2 };
            ctx.report(file.at(comment.span), "start this comment with `#`, not `//`")
                .fix(Safety::Safe, Some(vec![Edit::replace(marker, "#")]));
        }
    }
}

#[test]
fn only_comments_count() {
    check_rule(
        &RULE,
        r#"
locals {
  url = "https://example.com" // public
#                             ^^^^^^^^^ start this comment with `#`, not `//`
  sum = 1 /* // */ + 2 # a // b
}"#,
    )
    .fixes_to(
        r#"
locals {
  url = "https://example.com" # public
  sum = 1 /* // */ + 2 # a // b
}"#,
    );
}
