use std::cell::LazyCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use hcl::File;
use rustc_hash::FxHashSet;
use terraform::{Module, Sources};

use crate::prelude::*;

rule! {
    /// Finds values in `.tfvars` files for variables that the module does not declare.
    ///
    /// Terraform ignores such a value, so a variable whose name is misspelt keeps its default. The
    /// rule checks the files that Terraform loads automatically, and those named by `--var-file` or
    /// `varfile`. It skips a symbolic link and a file outside the module's folder, since those may
    /// serve several modules.
    ///
    /// The file of an [environment](../environments.md) is checked wherever it is. One of the
    /// modules that load it must declare the name. A variable that a test or query file declares
    /// counts as declared.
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
    let views = Rc::clone(&ctx.subject.views);
    let mut seen = FxHashSet::default();
    let files = views.iter().flat_map(|view| view.configuration().var_files());
    for file in files.filter(|file| seen.insert(file.name())) {
        let mut undeclared: Vec<_> = file.body().attributes().collect();
        undeclared.retain(|value| {
            module.variable(value.name()).is_none()
                && of_companions.as_ref().is_some_and(|declared| !declared.contains(value.name()))
        });
        if undeclared.is_empty() {
            continue;
        }
        let loaders = match loaders(ctx, file) {
            Some(loaders) => loaders,
            None if is_own(ctx, file) => Vec::new(),
            None => continue,
        };
        let modules = if loaders.len() > 1 {
            loaders.iter().map(Arc::as_ref).collect()
        } else {
            vec![module]
        };
        for value in undeclared {
            let name = value.name();
            if modules.iter().any(|it| it.is_broken() || it.variable(name).is_some()) {
                continue;
            }
            let hint = ctx
                .hint(name, || modules.iter().flat_map(|it| Address::Variable(name).siblings(it)));
            let message = match modules.len() {
                1 => format!("the module declares no variable `{name}`"),
                _ => format!("no module that loads this file declares a variable `{name}`"),
            };
            ctx.report(file.at(value.name_span()), message).help(hint);
        }
    }
}

/// The modules that have `file` as an environment, if this one is among them and no link hides others.
fn loaders(ctx: &Context, file: &File) -> Option<Vec<Arc<Module>>> {
    let (sources, path) = (ctx.subject.sources, Path::new(file.name()));
    let globs = &ctx.evaluator.configuration().options().environment_globs;
    let loads =
        |folder: &Path| globs.iter().any(|glob| glob.matches(sources.files(), folder, path));
    if !loads(ctx.module.folder()) || sources.files().is_link(path) {
        return None;
    }
    let mut folders = ctx.subject.surroundings.modules(ctx.module.folder());
    folders.retain(|folder| loads(folder));
    folders.sort_unstable();
    Some(folders.iter().filter_map(|folder| sources.module(folder).ok()).collect())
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
