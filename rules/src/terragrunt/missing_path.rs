use std::path::Path;

use terragrunt::{Dependency, FileScope, Presence, Source, Unit};

use crate::prelude::*;

rule! {
    /// Finds includes, local sources, dependencies and files of a unit that do not exist.
    ///
    /// It also checks `find_in_parent_folders` and `read_terragrunt_config`, unless they have a
    /// fallback or are inside `try`. An included file is evaluated for each unit, so a finding
    /// there names the unit. The rule skips disabled dependencies, those with `skip_outputs`, and
    /// the templates of stacks.
    ///
    /// ```hcl,bad
    /// # file: app/terragrunt.hcl
    /// dependency "db" { config_path = "../databse" }
    /// # file: database/terragrunt.hcl
    /// inputs = {}
    /// ```
    ///
    /// ```hcl,good
    /// # file: app/terragrunt.hcl
    /// dependency "db" { config_path = "../database" }
    /// # file: database/terragrunt.hcl
    /// inputs = {}
    /// ```
    name: "terragrunt_missing_path",
    severity: Error,
    preset: Strict,
    needs: { reads_units: true },
}

fn check(ctx: &mut Context) {
    let Some(unit) = ctx.subject.unit.filter(|unit| !unit.is_template()) else {
        return;
    };
    let in_files = unit.scopes().flat_map(|scope| in_file(unit, scope));
    let components =
        unit.component_sources().filter(|(path, _)| unit.look(path) == Presence::Absent);
    let components = components.map(|(path, at)| missing(unit, at, "folder at", &path));
    let what = if unit.is_stack() { "stack" } else { "unit" };
    for (at, phrase) in in_files.chain(source(unit)).chain(dependencies(unit)).chain(components) {
        let folder = files::folder_in_words(&unit.folder());
        ctx.report(at.location(), format!("{phrase}, so the {what} in {folder} cannot run"));
    }
}

/// A path that leads nowhere, and a phrase that says so.
type Missing<'a> = (Expr<'a>, String);

fn missing<'a>(unit: &Unit, at: Expr<'a>, what: &str, path: &Path) -> Missing<'a> {
    (at, format!("there is no {what} `{}`", files::path_text(&unit.name(path))))
}

fn in_file<'a>(unit: &'a Unit, scope: FileScope<'a>) -> impl Iterator<Item = Missing<'a>> {
    let includes = scope.file().body().blocks_named("include");
    let includes = includes.filter_map(move |include| {
        let at = include.body().attribute("path")?.value();
        let path = scope.path(at)?;
        (unit.look(&path) == Presence::Absent)
            .then(|| missing(unit, at, "file to include at", &path))
    });
    includes.chain(scope.searches().filter_map(move |call| Some((call, scope.missing_file(call)?))))
}

fn source<'a>(unit: &'a Unit) -> Option<Missing<'a>> {
    let Source::Local(path, at) = unit.source() else {
        return None;
    };
    (unit.look(&path) == Presence::Absent).then(|| missing(unit, at, "module at", &path))
}

fn dependencies<'a>(unit: &'a Unit) -> Vec<Missing<'a>> {
    let mut found = Vec::new();
    for (path, at) in unit.dependencies().iter().filter_map(Dependency::target) {
        if unit.look_for_config(&path) == Presence::Absent {
            found.push(missing(unit, at, "unit at", &path));
        }
    }
    for (scope, block) in unit.blocks("dependencies") {
        let Some(list) = block.body().attribute("paths").map(hcl::Attribute::value) else {
            continue;
        };
        let values = scope.value(list);
        let items = if values.is_secret() { None } else { values.as_items() };
        for (index, item) in items.unwrap_or_default().iter().enumerate() {
            let at = match list.kind() {
                ExprKind::Tuple(written) => written.get(index).unwrap_or(list),
                _ => list,
            };
            let absent = scope.path_of(item).filter(|it| unit.look(it) == Presence::Absent);
            found.extend(absent.map(|path| missing(unit, at, "unit at", &path)));
        }
    }
    found
}
