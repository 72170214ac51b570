use crate::prelude::*;

rule! {
    /// Finds variables without a type.
    ///
    /// With a type, a wrong value fails at the module call, not deep inside the module. `any`
    /// counts as a type.
    ///
    /// ```hcl,bad
    /// variable "zones" {}
    /// ```
    ///
    /// ```hcl,good
    /// variable "zones" { type = list(string) }
    /// ```
    name: "terraform_typed_variables",
    severity: Warning,
    preset: Recommended,
    needs: { quotes_only_names: true },
}

fn check(ctx: &mut Context) {
    for variable in ctx.module.blocks(Kind::Variable) {
        if variable.attribute("type").is_none() {
            ctx.report(
                variable.header(),
                format!("variable `{}` has no type; add one", variable.name()),
            );
        }
    }
}

#[test]
fn a_default_is_no_type() {
    check_rule(
        &RULE,
        r#"
variable "a" { default = 1 }
#^^^^^^^^^^^ variable `a` has no type; add one
variable "b" { type = any }
# file: more.tf.json
{"variable": {"c": {}, "d": {"type": "string"}}}
#                  ^ variable `c` has no type"#,
    );
}
