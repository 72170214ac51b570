use std::path::{self, Path};

use hcl::File;
use terraform::join;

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
}

fn check(ctx: &mut Context) {
    let module = ctx.module;
    for file in ctx.evaluator.configuration().var_files() {
        if module.is_broken() || !is_own(ctx, file) {
            continue;
        }
        for value in file.body().attributes() {
            let name = value.name();
            if module.variable(name).is_none() {
                let hint = ctx.hint(name, module.blocks(Kind::Variable).iter().map(Block::name));
                let message = format!("the module declares no variable `{name}`{hint}");
                ctx.report(file.at(value.name_span()), message).is_secret = true;
            }
        }
    }
}

fn is_own(ctx: &Context, file: &File) -> bool {
    let Ok(base) = path::absolute(join(ctx.sources.base(), ".")) else {
        return false;
    };
    let (folder, file) = (join(&base, ctx.module.folder()), join(&base, file.name()));
    let mut beneath = file.ancestors().take_while(|step| *step != folder);
    file.starts_with(&folder) && !beneath.any(Path::is_symlink)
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
