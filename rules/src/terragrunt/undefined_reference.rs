use rustc_hash::FxHashMap;
use terraform::Reference;
use terragrunt::{Dependency, FileScope, Unit};

use crate::prelude::*;
use crate::support::advice::nearest_or;
use crate::support::shared_files::keep_one_for_each_place;
use terraform::semantic::guard::is_caught;

rule! {
    /// Finds references in Terragrunt files to what is not there.
    ///
    /// It reports:
    ///
    /// - `var`, which Terragrunt does not have;
    /// - an undeclared `local`, `dependency` or `feature`;
    /// - an `include` that is not exposed;
    /// - a local that is missing from an exposed include or from a file that the unit reads;
    /// - an output that is neither in a dependency's local module nor in its mock outputs.
    ///
    /// Locals are not inherited from an included file. References inside `try` and `can` are
    /// skipped.
    ///
    /// ```hcl,bad
    /// # file: terragrunt.hcl
    /// locals { region = "eu-west-1" }
    /// inputs = { region = var.region }
    /// ```
    ///
    /// ```hcl,good
    /// # file: terragrunt.hcl
    /// locals { region = "eu-west-1" }
    /// inputs = { region = local.region }
    /// ```
    name: "terragrunt_undefined_reference",
    severity: Error,
    preset: Strict,
    needs: { phase: Phase::AcrossModules(keep_one_for_each_place), reads_units: true },
}

/// A reference to nothing, and the message about it.
type Undefined<'a> = (Expr<'a>, String);

fn check(ctx: &mut Context) {
    let Some(unit) = ctx.subject.unit else {
        return;
    };
    let is_template = unit.is_template();
    let mut found = Vec::new();
    for scope in unit.scopes() {
        // A stack may add blocks to a template.
        let all = (scope.outer_references())
            .filter(|it| !is_template || !matches!(it.root, "dependency" | "feature"));
        found.extend(all.filter_map(|it| Some((it.expr(), undeclared(unit, scope, it)?))));
    }
    // The paths of a template lead elsewhere once it is copied.
    if !is_template {
        found.extend(missing_locals(unit));
        found.extend(missing_outputs(unit));
    }
    for (at, message) in found {
        ctx.claim(String::new(), at.location(), message).naming(names_in(at));
    }
}

/// Such as `local.zone`, without any key.
fn names_in(reference: Expr) -> String {
    let names = reference.descendants().filter_map(|step| match step.kind() {
        ExprKind::GetAttr { name, .. } => Some(name),
        // A word alone may be a password that lacks its quotes.
        ExprKind::Variable(name) if step != reference => Some(name),
        _ => None,
    });
    Vec::from_iter(names).join(".")
}

fn undeclared(unit: &Unit, scope: FileScope, reference: Reference) -> Option<String> {
    let (root, name) = (reference.root, reference.name()?);
    // A shared file may guard a reference that only some units can resolve.
    let is_judged =
        || !scope.is_partial() && (!scope.is_included() || scope.depends_on(reference.expr()));
    let message = match root {
        "var" => format!("Terragrunt has no `var.{name}`; use a local, or `get_env`"),
        "local" if scope.file().errors().is_empty() => {
            let declared = scope.local_definitions().map(hcl::Attribute::name);
            not_among(declared.collect(), root, name, "declare it in this file's `locals`")?
        }
        "dependency" | "feature" if is_judged() => {
            let lenders = if root == "feature" { unit.feature_lenders(scope) } else { Vec::new() };
            if lenders.iter().any(|lender| lender.is_partial()) {
                return None;
            }
            let lent = lenders.iter().flat_map(|lender| lender.file().body().blocks_named(root));
            let mut declared: Vec<_> = lent.filter_map(|it| it.label(0)).collect();
            declared.extend(scope.visible_blocks(root).filter_map(|it| it.label(0)));
            not_among(declared, root, name, &format!("add a `{root}` block"))?
        }
        "include" if !scope.is_included() && scope.file().errors().is_empty() => {
            unexposed(scope, name)?
        }
        _ => return None,
    };
    (!is_caught(reference.expr())).then_some(message)
}

fn not_among(declared: Vec<&str>, root: &str, name: &str, advice: &str) -> Option<String> {
    if declared.contains(&name) {
        return None;
    }
    let advice = nearest_or(name, declared, advice);
    Some(format!("`{root}.{name}` is not declared; {advice}"))
}

fn unexposed(scope: FileScope, name: &str) -> Option<String> {
    let includes: Vec<_> = scope.file().body().blocks_named("include").collect();
    // An include without a label stands for `include` itself.
    let labelled = |label| includes.iter().find(|it| it.label(0).unwrap_or_default() == label);
    let Some(include) = labelled(name).or_else(|| labelled("")) else {
        let labels = includes.iter().filter_map(|it| it.label(0));
        return not_among(labels.collect(), "include", name, "add an `include` block");
    };
    let expose = scope.setting(*include, "expose");
    expose.is_none_or(|it| it.as_bool() == Some(false)).then(|| {
        format!("`include.{name}` reads an include that is not exposed; set `expose = true` in its block")
    })
}

/// Follows values, since `read_terragrunt_config(…).locals` often passes through a local.
fn missing_locals<'a>(unit: &'a Unit) -> Vec<Undefined<'a>> {
    let others: Vec<_> =
        (unit.scopes().skip(1)).map(|other| (other.locals(), other.file().name())).collect();
    let missing = |scope: FileScope<'a>, expr: Expr<'a>| {
        let (base, name) = match expr.kind() {
            ExprKind::GetAttr { base, name } => (base, name),
            ExprKind::Index { base, key, .. } => (base, key.as_str()?),
            _ => return None,
        };
        let value = scope.value(base);
        let locals = value.as_entries().filter(|it| !it.contains_key(name))?;
        // An empty object could be any file's locals, or none's.
        let names_locals = !locals.is_empty() || base.source().ends_with(".locals");
        let (_, file) = others.iter().find(|(own, _)| *own == value)?;
        if !names_locals || !scope.depends_on(expr) {
            return None;
        }
        let advice = nearest_or(name, locals.keys().map(|key| &**key), "add it there");
        Some((expr, format!("`{file}` has no local `{name}`; {advice}")))
    };
    let in_file =
        |scope: FileScope<'a>| scope.steps_into_others().filter_map(move |it| missing(scope, it));
    unit.scopes().flat_map(in_file).collect()
}

fn missing_outputs<'a>(unit: &'a Unit) -> Vec<Undefined<'a>> {
    let dependencies = unit.dependencies();
    let mut outputs_by_name = FxHashMap::default();
    let mut found = Vec::new();
    for scope in unit.merged().filter(|scope| !scope.is_partial()) {
        for reference in scope.outer_references() {
            let names: Vec<_> = reference.names().take(3).collect();
            let ("dependency", &[label, "outputs", name]) = (reference.root, &names[..]) else {
                continue;
            };
            let known = outputs_by_name
                .entry(label)
                .or_insert_with(|| outputs(unit, dependencies.iter().find(|it| it.name == label)?));
            if let Some((folder, outputs)) = known
                && outputs.iter().all(|output| output != name)
                && scope.depends_on(reference.expr())
            {
                let advice = nearest_or(name, outputs.iter().map(String::as_str), "add it there");
                let message = format!("the module in {folder} has no output `{name}`; {advice}");
                found.push((reference.expr(), message));
            }
        }
    }
    found
}

/// The folder of a dependency's module, and the names that it or its mocks give.
fn outputs(unit: &Unit, dependency: &Dependency) -> Option<(String, Vec<String>)> {
    let target = unit.target_of(dependency)?;
    let module = target.module().filter(|module| !module.is_broken())?;
    let declared = module.blocks(Kind::Output).iter();
    let mut names: Vec<_> = declared.map(|output| output.name().to_owned()).collect();
    for (scope, mocks) in dependency.arguments("mock_outputs") {
        let mocks = scope.value(mocks);
        names.extend(mocks.as_entries()?.keys().map(ToString::to_string));
    }
    Some((files::folder_in_words(module.folder()), names))
}
