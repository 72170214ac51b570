use std::cell::LazyCell;

use hcl::File;
use rustc_hash::FxHashSet;
use terraform::{Module, Sources};

use crate::prelude::*;

rule! {
    /// Finds values in `.tfvars` files for variables that the module does not declare.
    ///
    /// Terraform drops such a value, so a misspelt name leaves the default in place. The files are
    /// those that Terraform loads itself and those named by `--var-file` or `varfile`. A symlink, or a
    /// file outside the module's folder, may serve several modules and is left alone. A variable
    /// that a test or query file declares counts as declared.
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
    let (module, sources) = (ctx.module, ctx.subject.sources);
    let of_companions = LazyCell::new(|| variables_of_companions(module, sources));
    for file in ctx.evaluator.configuration().var_files() {
        if !is_own(ctx, file) {
            continue;
        }
        for value in file.body().attributes() {
            let name = value.name();
            if module.variable(name).is_none()
                && of_companions.as_ref().is_some_and(|declared| !declared.contains(name))
            {
                let hint = ctx.hint(name, || Address::Variable(name).siblings(module));
                let message = format!("the module declares no variable `{name}`");
                ctx.report(file.at(value.name_span()), message).help(hint);
            }
        }
    }
}

/// `None` if a test or query file cannot be read in full.
fn variables_of_companions(module: &Module, sources: &Sources) -> Option<FxHashSet<String>> {
    let mut names = FxHashSet::default();
    for file in sources.companions(module) {
        let file = file.ok().filter(|file| file.errors().is_empty())?;
        let variables = file.body().blocks_named("variable");
        names.extend(variables.filter_map(|variable| variable.label(0)).map(str::to_owned));
    }
    Some(names)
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
#                               ^^^^^^ the module declares no variable `sise`; did you mean `size`?
# file: backend.tfvars
bucket = "state""#,
    );
}
