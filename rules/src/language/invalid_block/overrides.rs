//! What an override file may not do.

use hcl::File;
use rustc_hash::FxHashSet;
use terraform::is_override;

use crate::prelude::*;
use crate::support::structure::kind_of;

pub(super) fn check<'a>(ctx: &mut Context<'a>, file: &'a File) {
    // Such a folder only holds files that a tool copies into a module.
    if ctx.files().all(|file| is_override(file.name())) {
        return;
    }
    let module = ctx.module;
    let primary = module.written_locals().filter(|local| !is_override(local.file().name()));
    let locals: FxHashSet<_> = primary.map(hcl::Attribute::name).collect();
    for block in file.body().blocks() {
        match block.kind() {
            "moved" | "import" | "removed" | "check" => cannot_be_overridden(ctx, block),
            "locals" => {
                for local in block.body().attributes().filter(|it| !locals.contains(it.name())) {
                    let message = format!("there is no `local.{}` to override", local.name());
                    ctx.report_omission(file.at(local.name_span()), message);
                }
            }
            _ => check_block(ctx, block),
        }
    }
}

fn check_block<'a>(ctx: &mut Context<'a>, block: hcl::Block<'a>) {
    let Some(address) = Address::of(&block.into()) else {
        return;
    };
    if address.find(ctx.module).is_none() {
        ctx.report_omission(block.header(), format!("there is no `{address}` to override"));
        return;
    }
    if let Some(list) = block.body().attribute("depends_on")
        && matches!(list.value().kind(), ExprKind::Tuple(items) if !items.is_empty())
    {
        ctx.report(list.file().at(list.name_span()), "`depends_on` cannot be overridden");
    }
    if block.kind() == "variable" {
        block.body().blocks_named("validation").for_each(|it| cannot_be_overridden(ctx, it));
    }
}

fn cannot_be_overridden<'a>(ctx: &mut Context<'a>, block: hcl::Block<'a>) {
    let message = format!("an override file cannot hold a `{}` block", block.kind());
    ctx.report(kind_of(block), message);
}
