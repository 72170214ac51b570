//! The rules that hold a module to its providers' schemas.
//!
//! One pass over a module finds the mistakes of every kind, and each rule reports its share. A
//! module that gets several versions of a provider takes a pass for each.

mod body;
mod custom;
mod names;
mod objects;
mod pages;
mod planned;
mod reads;
mod renames;
mod validators;
mod values;
mod versions;

use std::iter::successors;
use std::rc::Rc;

use diagnostic::Subject;
use hcl::Location;
use rustc_hash::FxHashSet;
use schema::Schemas;
use terraform::Block;
use terraform::eval::Evaluator;

pub(crate) use custom::PAGES as CUSTOM_PAGES;
pub use pages::{Example, Pages};
pub use schema::Ruleset;

use self::objects::Objects;
use self::versions::Versions;
use crate::context::Context;
pub use crate::mistakes::Problem;
use crate::mistakes::{Collector, Mistake, Mistakes, Refusal};

/// A check of one block that takes knowledge of its cloud. It gives a place and a message.
pub type BlockCheck = for<'a> fn(&Block<'a>, &Evaluator<'a>) -> Option<(Location<'a>, String)>;

/// Reports the mistakes of one kind with the providers of `ruleset`.
fn report(ctx: &mut Context, ruleset: &Ruleset, problem: Problem, extra: Option<BlockCheck>) {
    let mut mistakes = ctx.schema_mistakes.take().unwrap_or_else(|| find(ctx));
    if let Some(check) = extra {
        for &(block, target) in
            mistakes.blocks.iter().filter(|it| it.1.ruleset.name == ruleset.name)
        {
            if let Some((at, message)) = check(block, &ctx.any_input()) {
                Collector { target, mistakes: &mut mistakes.unreported }.add(problem, at, message);
            }
        }
    }
    let is_own = |it: &mut Mistake| it.problem == problem && it.target.ruleset.name == ruleset.name;
    for Mistake {
        target,
        at,
        message,
        anchor,
        name,
        is_secret,
        is_omission,
        is_distinct,
        fix,
        ..
    } in mistakes.unreported.extract_if(.., is_own)
    {
        let message = format!("{message} ({})", target.schema.origin);
        let finding =
            if is_omission { ctx.report_omission(at, message) } else { ctx.report(at, message) };
        if let Some(name) = name {
            finding.anchored(anchor).naming(name);
        }
        finding.is_secret = is_secret;
        finding.is_distinct = is_distinct;
        finding.fix = fix;
    }
    let plans = Rc::clone(&ctx.subject.plans);
    for found in mistakes.planned.extract_if(.., |it| {
        it.fault.what.problem == problem && it.fault.what.target.ruleset.name == ruleset.name
    }) {
        let Refusal { target, is_distinct, .. } = found.fault.what;
        let finding =
            ctx.report(found.place(), format!("{} ({})", found.message(), target.schema.origin));
        finding.is_distinct = is_distinct;
        found.describe(finding, &plans);
    }
    ctx.schema_mistakes = Some(mistakes);
}

/// Whether the rules of `ruleset` check every version that the module gets of their providers.
fn covers(ruleset: &Ruleset, schemas: &Schemas, subject: &Subject) -> bool {
    Versions::new(schemas, subject).are_all_known(ruleset)
}

fn find<'a>(ctx: &Context<'a>) -> Mistakes<'a> {
    let mut versions = Versions::new(ctx.schemas, &ctx.subject);
    let mut mistakes = check_each(ctx, &versions);
    // So a module without a mistake seldom makes rlint search for callers.
    if versions.settle(mistakes.unreported.iter().map(|mistake| mistake.target)) {
        mistakes = check_each(ctx, &versions);
    }
    renames::attach_fixes(&mut mistakes.unreported, ctx, &versions);
    let mut planned = planned::find(ctx);
    if !planned.is_empty() {
        let argument = |at| {
            planned::expression_at(at).and_then(|it| successors(Some(it), |it| it.parent()).last())
        };
        let key =
            |at: Location<'a>| (at.file.name(), argument(at).map_or(at.span, hcl::Expr::span));
        let errors =
            mistakes.unreported.iter().filter(|it| it.problem != Problem::DeprecatedArgument);
        let known: FxHashSet<_> = errors.map(|it| key(it.at)).collect();
        planned.retain(|found| !known.contains(&key(found.place())));
    }
    Mistakes { planned, coverage: versions.coverage(), faults: versions.faults(), ..mistakes }
}

/// What holds for several versions is worded for the newest.
fn check_each<'a>(ctx: &Context<'a>, versions: &Versions<'a>) -> Mistakes<'a> {
    let identity = |it: &Mistake<'a>| {
        // One header has a finding for each thing that its block lacks.
        let lack =
            (it.is_omission || it.problem == Problem::MissingArgument).then(|| it.message.clone());
        (it.problem, it.at.file.name(), it.at.span, lack)
    };
    let mut all = check(ctx, versions, 0);
    for pass in 1..versions.passes() {
        let known: FxHashSet<_> = all.unreported.iter().map(identity).collect();
        let Mistakes { unreported, blocks, .. } = check(ctx, versions, pass);
        all.unreported.extend(unreported.into_iter().filter(|it| !known.contains(&identity(it))));
        let known: FxHashSet<_> = all.blocks.iter().map(|it| std::ptr::from_ref(it.0)).collect();
        all.blocks
            .extend(blocks.into_iter().filter(|it| !known.contains(&std::ptr::from_ref(it.0))));
    }
    all
}

fn check<'a>(ctx: &Context<'a>, versions: &Versions<'a>, pass: usize) -> Mistakes<'a> {
    let mut unreported = Vec::new();
    let objects = Objects::new(versions.blocks(pass), &mut unreported);
    if !objects.is_empty() {
        let evaluator = ctx.any_input();
        for object in objects.iter() {
            body::check(object, &objects, &evaluator, &mut object.collector(&mut unreported));
            validators::check(ctx, object, &mut object.collector(&mut unreported));
        }
        reads::check(ctx.model().arguments(), &objects, &mut unreported);
    }
    // Minor releases make required arguments optional.
    unreported.retain(|it| !(it.problem == Problem::MissingArgument && it.target.may_differ()));
    let blocks = objects.iter().map(|it| (it.block, it.target)).collect();
    Mistakes { unreported, blocks, ..Mistakes::default() }
}
