use rlint_sdk::{Attribute, Context, Query, Rule, Severity};

pub(super) const RULE: Rule = Rule::new("aws_acm_certificate_lifecycle", Severity::Warning, check)
    .about(
        "Finds certificates without `create_before_destroy = true`. A certificate that is in \
         use cannot be deleted, so replacing it fails unless the new one comes first.",
    )
    .on(&["resource.aws_acm_certificate"])
    .finds_omissions();

const SETTING: &str = "lifecycle.create_before_destroy";

fn check(ctx: &mut Context) {
    for certificate in ctx.blocks(Query::resource("aws_acm_certificate").attribute(SETTING)) {
        let may_be_set = |setting: &&Attribute| {
            !setting.value.is_known() || setting.value.as_bool() == Some(true)
        };
        if !certificate.attributes_at(SETTING).iter().any(may_be_set) {
            ctx.report(
                certificate.header,
                "a certificate in use cannot be replaced; set `create_before_destroy = true` \
                 in its `lifecycle` block",
            );
        }
    }
}

#[test]
fn the_setting_must_be_true() {
    crate::test(&RULE).check(
        r#"
resource "aws_acm_certificate" "absent" {}
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
resource "aws_acm_certificate" "off" {
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  lifecycle { create_before_destroy = false }
}
resource "aws_acm_certificate" "on" {
  lifecycle { create_before_destroy = true }
}
"#,
    );
}
