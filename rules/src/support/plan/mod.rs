//! Finds what fails in the first plan of each environment.

mod arguments;
mod variables;
mod walk;

use std::cell::RefCell;
use std::ptr;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use terraform::eval::{AnyInput, Evaluator, Mode};

pub(crate) use variables::faults as variable_faults;
pub(crate) use walk::{find, find_in_roots};

use crate::context::Context;
use crate::faults::{Failure, Found};

/// Reports the faults of one kind. The first rule that asks finds them for all.
pub(crate) fn report(ctx: &mut Context, failure: Failure) {
    let plans = Rc::clone(&ctx.subject.plans);
    for found in take(ctx, failure) {
        found.describe(ctx.report(found.place(), found.message()), &plans);
    }
}

pub(crate) fn take<'a>(ctx: &mut Context<'a>, failure: Failure) -> Vec<Found<'a, Failure>> {
    let mut all = ctx.plan_faults.take().unwrap_or_else(|| find_all(ctx));
    let own = all.extract_if(.., |found| found.fault.what == failure).collect();
    ctx.plan_faults = Some(all);
    own
}

fn find_all<'a>(ctx: &Context<'a>) -> Vec<Found<'a, Failure>> {
    let models = RefCell::new(FxHashMap::default());
    let check = |module: &Evaluator<'a>| {
        let is_own = ptr::eq(module.module(), ctx.module) && ctx.subject.schemas.is_some();
        let model = || {
            if is_own { ctx.model() } else { Rc::new(AnyInput::new(module.alone(Mode::AnyInput))) }
        };
        let key = ptr::from_ref(module.module());
        let model = Rc::clone(models.borrow_mut().entry(key).or_insert_with(model));
        let mut faults = variables::faults(module);
        // Terraform goes no further with a variable that it refuses.
        let refused: Vec<_> = faults.iter().flat_map(|it| it.blame.variables()).collect();
        let mut others = arguments::faults(module, &model);
        others.retain(|it| !it.blame.variables().any(|name| refused.contains(&name)));
        faults.append(&mut others);
        faults
    };
    walk::find(&ctx.subject.plans, &check)
}
