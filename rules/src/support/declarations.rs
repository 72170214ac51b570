//! What the rules on descriptions share.

use crate::prelude::*;

/// Reports the blocks of `kind` whose `description` is absent or empty.
pub(crate) fn report_undescribed(ctx: &mut Context, kind: Kind) {
    for block in ctx.module.blocks(kind) {
        let description = block.attribute("description");
        if description.is_none_or(|description| description.value().as_str() == Some("")) {
            let message =
                format!("{} `{}` has no description; add one", block.kind(), block.name());
            ctx.report(block.header(), message);
        }
    }
}
