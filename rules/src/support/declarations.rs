//! Checks and lists of declarations.

use hcl::Attribute;
use terraform::Module;

use crate::prelude::*;

/// Reports the blocks of `kind` whose `description` is absent or empty.
pub fn report_undescribed(ctx: &mut Context, kind: Kind) {
    for block in ctx.module.blocks(kind) {
        let description = block.attribute("description");
        if description.is_none_or(|description| description.value().as_str() == Some("")) {
            let message = format!(
                "{} `{}` has no description; add one",
                block.kind(),
                block.name()
            );
            ctx.report(block.header(), message);
        }
    }
}

/// Each local value once, at the definition that counts.
pub fn locals(module: &Module) -> impl Iterator<Item = Attribute<'_>> {
    let counts = |local: &Attribute| {
        module
            .local(local.name())
            .is_some_and(|last| last.value() == local.value())
    };
    module.written_locals().filter(counts)
}
