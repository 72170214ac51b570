mod instances;
mod moves;

use rustc_hash::FxHashSet;

use crate::prelude::*;
use crate::support::instance_path::{InstancePath, Key};
use instances::{Extent, Instances};

rule! {
    /// Finds `moved`, `removed` and `import` blocks that stop a plan.
    ///
    /// ```hcl,bad
    /// resource "terraform_data" "web" {}
    /// resource "terraform_data" "frontend" {}
    ///
    /// moved {
    ///   from = terraform_data.web
    ///   to   = terraform_data.frontend
    /// }
    /// ```
    ///
    /// ```hcl,good
    /// resource "terraform_data" "frontend" {}
    ///
    /// moved {
    ///   from = terraform_data.web
    ///   to   = terraform_data.frontend
    /// }
    /// ```
    ///
    /// It reports:
    ///
    /// - a `moved` or `removed` block whose source is still declared;
    /// - moves that form a cycle, share a source or a target, or mix a module with a resource;
    /// - two imports to one instance, and an import to an instance that is not declared.
    ///
    /// If `from` or `to` has an instance key, the block moves only that one instance. Keys that
    /// depend on a variable are not checked, and neither are addresses inside a remote module. An
    /// import that is meant for `-generate-config-out` is reported until its resource has been
    /// generated.
    name: "terraform_invalid_refactoring",
    severity: Error,
    preset: Strict,
    needs: { view: View::Completed },
}

fn check(ctx: &mut Context) {
    let kinds = [Kind::Moved, Kind::Removed, Kind::Import];
    if kinds.iter().all(|&kind| ctx.module.blocks(kind).is_empty()) {
        return;
    }
    let mut instances = Instances::new(ctx.any_input());
    moves::check(ctx, &mut instances);
    check_removals(ctx, &mut instances);
    check_imports(ctx, &mut instances);
}

fn check_removals<'a>(ctx: &mut Context<'a>, instances: &mut Instances<'a>) {
    for removed in ctx.module.blocks(Kind::Removed) {
        let from = removed.attribute("from");
        if let Some(from) = from.and_then(|it| InstancePath::parse(it.value(), |_| Key::Unknown))
            && from.is_known()
            && instances.has(&from, Extent::Declaration) == Some(true)
        {
            ctx.report(removed.header(), format!("`{from}` is removed, but it is still declared"))
                .help(Some("delete its block"));
        }
    }
}

fn check_imports<'a>(ctx: &mut Context<'a>, instances: &mut Instances<'a>) {
    let mut imported = FxHashSet::default();
    for import in ctx.module.blocks(Kind::Import) {
        let Some(to) = import.attribute("to").map(hcl::Attribute::value) else {
            continue;
        };
        let mut targets: Vec<_> = (ctx.any_input().instances(import).iter())
            .filter_map(|scope| InstancePath::parse(to, |key| Key::of(&scope.value(key))))
            .collect();
        let is_certain = !targets.is_empty();
        if !is_certain {
            targets.extend(InstancePath::parse(to, |_| Key::Unknown));
        }
        let extent = if is_certain { Extent::Instance } else { Extent::Declaration };
        // One block may name an instance twice.
        let mut own = FxHashSet::default();
        targets.retain(|target| own.insert(target.clone()));
        for target in targets {
            if !matches!(target.last().address, Address::Resource(Kind::Resource, ..)) {
                break;
            }
            if instances.has(&target, extent) == Some(false) {
                let message = format!("the target of this import, `{target}`, is not declared");
                ctx.report_omission(import.header(), message);
                break;
            }
            if is_certain && target.is_known() && !imported.insert(target.clone()) {
                ctx.report(import.header(), format!("`{target}` is imported twice"))
                    .anchored(Anchor::Module);
                break;
            }
        }
    }
}
