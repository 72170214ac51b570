use hcl::File;

use crate::prelude::*;

rule! {
    /// Finds values in `.tfvars` files for variables that the module does not declare.
    ///
    /// Terraform drops such a value, so a misspelt name leaves the default in place. The files are
    /// those that Terraform loads itself and those named by `--var-file` or `varfile`. A symlink, or a
    /// file outside the module's folder, may serve several modules and is left alone.
    ///
    /// ```hcl,bad
    /// variable "instance_type" { default = "small" }
    ///
    /// # file: terraform.tfvars
    /// instance_typ = "large"
    /// ```
    ///
    /// ```hcl,good
    /// variable "instance_type" { default = "small" }
    ///
    /// # file: terraform.tfvars
    /// instance_type = "large"
    /// ```
    name: "terraform_tfvars_undeclared",
    severity: Warning,
    preset: Strict,
    needs: { view: View::Completed, finds_omissions: true },
}

fn check(ctx: &mut Context) {
    let module = ctx.module;
    for file in ctx.evaluator.configuration().var_files() {
        if !is_own(ctx, file) {
            continue;
        }
        for value in file.body().attributes() {
            let name = value.name();
            if module.variable(name).is_none() {
                let hint = ctx.hint(name, || Address::Variable(name).siblings(module));
                let message = format!("the module declares no variable `{name}`");
                ctx.report(file.at(value.name_span()), message).help(hint);
            }
        }
    }
}

fn is_own(ctx: &Context, file: &File) -> bool {
    let files = ctx.subject.sources.files();
    let (folder, file) =
        (files.absolute(ctx.module.folder()), files.absolute(file.name().as_ref()));
    let mut beneath = file.upward().take_while(|step| *step != folder);
    file.starts_with(&folder) && !beneath.any(|step| files.is_link(&step))
}

#[test]
fn only_files_that_are_loaded() {
    check_rule(
        &RULE,
        r#"
variable "size" {}
# file: a.auto.tfvars.json
{ "//": "a comment", "size": 1, "sise": 2 }
#                               ^^^^^^
# file: backend.tfvars
bucket = "state""#,
    )
    .says(&["did you mean `size`?"]);
}
