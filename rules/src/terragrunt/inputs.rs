use crate::prelude::*;
use crate::support::advice::nearest_or;

rule! {
    /// Finds a unit's inputs that its module does not declare.
    ///
    /// Terragrunt passes inputs as environment variables, so Terraform ignores a misspelt one and
    /// uses the variable's default. The rule checks only the keys written in the unit's own
    /// `inputs`, since inherited and merged inputs serve many modules. It skips units whose module
    /// is not local.
    ///
    /// ```hcl,bad
    /// # file: terragrunt.hcl
    /// inputs = { replica_count = 3 }
    /// # file: main.tf
    /// variable "replicas" { default = 1 }
    /// ```
    ///
    /// ```hcl,good
    /// # file: terragrunt.hcl
    /// inputs = { replicas = 3 }
    /// # file: main.tf
    /// variable "replicas" { default = 1 }
    /// ```
    name: "terragrunt_inputs",
    severity: Warning,
    preset: Strict,
    needs: { reads_units: true },
}

fn check(ctx: &mut Context) {
    let Some(unit) = ctx.subject.unit.filter(|unit| !unit.is_template()) else {
        return;
    };
    let Some(inputs) = unit.own().file().body().attribute("inputs") else {
        return;
    };
    let Some(module) = unit.module().filter(|module| !module.is_broken()) else {
        return;
    };
    for key in written_keys(inputs.value()) {
        if let Some(name) = key.as_str().filter(|name| module.variable(name).is_none()) {
            let declared = module.blocks(Kind::Variable).iter().map(Block::name);
            let advice = nearest_or(name, declared, "declare it or remove the input");
            let folder = files::folder_in_words(module.folder());
            ctx.report(
                key.location(),
                format!("the module in {folder} has no variable `{name}`; {advice}"),
            )
            .naming(name);
        }
    }
}

/// The keys of an object, or of the objects written as arguments of `merge`.
fn written_keys(inputs: Expr<'_>) -> Vec<Expr<'_>> {
    match inputs.without_parens().kind() {
        ExprKind::Object(items) => items.iter().map(|item| item.key).collect(),
        ExprKind::Call(call) if call.name == "merge" => {
            call.arguments.iter().flat_map(written_keys).collect()
        }
        _ => Vec::new(),
    }
}
