//! The rules that hold a module to its providers' schemas.
//!
//! One pass over a module finds the mistakes of every kind, and each rule reports its share.

mod body;
mod custom;
mod objects;
mod pages;
mod reads;
mod values;

use hcl::Location;
use terraform::Block;
use terraform::eval::Evaluator;

pub(crate) use custom::PAGES as CUSTOM_PAGES;
pub use pages::{Example, Pages};

use self::objects::Objects;
use crate::context::Context;
pub use crate::mistakes::Problem;
use crate::mistakes::{Collector, Mistake, Mistakes};

/// A check of one block that takes knowledge of its cloud. It gives a place and a message.
pub type BlockCheck = for<'a> fn(&Block<'a>, &Evaluator<'a>) -> Option<(Location<'a>, String)>;

/// Reports the mistakes of one kind with the providers of `ruleset`.
fn report(ctx: &mut Context, ruleset: &str, problem: Problem, extra: Option<BlockCheck>) {
    let mut mistakes = ctx.schema_mistakes.take().unwrap_or_else(|| find(ctx));
    if let Some(check) = extra {
        for &(block, provider) in mistakes.blocks.iter().filter(|(_, it)| it.ruleset == ruleset) {
            if let Some((at, message)) = check(block, &ctx.any_input()) {
                Collector { provider, mistakes: &mut mistakes.unreported }
                    .add(problem, at, message);
            }
        }
    }
    let is_own = |it: &mut Mistake| it.problem == problem && it.provider.ruleset == ruleset;
    for Mistake { provider, at, message, is_secret, is_omission, .. } in
        mistakes.unreported.extract_if(.., is_own)
    {
        // Asked last, so that a module without a mistake never makes rlint search for callers.
        if !ctx.schemas.fits_callers(
            provider,
            ctx.module,
            ctx.subject.sources,
            ctx.subject.surroundings,
        ) {
            continue;
        }
        let message = format!("{message} ({})", provider.origin);
        let finding =
            if is_omission { ctx.report_omission(at, message) } else { ctx.report(at, message) };
        finding.is_secret = is_secret;
    }
    ctx.schema_mistakes = Some(mistakes);
}

fn find<'a>(ctx: &Context<'a>) -> Mistakes<'a> {
    let mut unreported = Vec::new();
    let objects = Objects::new(ctx.module, ctx.subject.sources, ctx.schemas, &mut unreported);
    if !objects.is_empty() {
        let evaluator = ctx.any_input();
        for object in objects.iter() {
            body::check(object, &objects, &evaluator, &mut object.collector(&mut unreported));
        }
        reads::check(ctx.model().arguments(), &objects, &mut unreported);
    }
    Mistakes { unreported, blocks: objects.iter().map(|it| (it.block, it.provider)).collect() }
}
