//! Spares a plugin the module instances that it could not tell from one that it has checked.

use std::ptr;

use diagnostic::Finding;
use hcl::Expr;
use rustc_hash::FxHashMap;
use terraform::eval::{Evaluator, Twins};
use terraform::{Kind, Module, ProviderRef};

/// Comparing instances evaluates all their inputs, which pays only for a module with many.
const UNCOMPARED_INSTANCES: usize = 4;

/// A finding in a module's own text, and the expression that it covers, if it covers one.
pub(crate) type Found<'a> = (Finding<'a>, Option<Expr<'a>>);

/// Each calling module up to the root, with the providers that its call passes.
type ProviderRoute<'a> = Vec<(*const Module, Vec<(ProviderRef<'a>, ProviderRef<'a>)>)>;

/// What was found in the instances beneath one root.
#[derive(Default)]
pub(crate) struct Repeats<'a> {
    instances: FxHashMap<*const Module, usize>,
    twins: Twins<'a, (ProviderRoute<'a>, Vec<Found<'a>>)>,
}

impl<'a> Repeats<'a> {
    /// What was found in an instance with the inputs and providers of `module`, or else what
    /// `check` finds.
    pub(crate) fn found_in(
        &mut self,
        module: &Evaluator<'a>,
        check: impl FnOnce() -> Vec<Found<'a>>,
    ) -> Vec<Found<'a>> {
        let count = self.instances.entry(ptr::from_ref(module.module())).or_default();
        *count += 1;
        if *count <= UNCOMPARED_INSTANCES {
            return check();
        }
        let Some(route) = provider_route(module) else {
            return check();
        };
        match self.twins.get(module) {
            Some((known, found)) if *known == route => found.clone(),
            Some(_) => check(),
            None => {
                let found = check();
                self.twins.insert(module, (route, found.clone()));
                found
            }
        }
    }
}

/// `None` if a module on the way has a provider block, whose values depend on that module's inputs.
fn provider_route<'a>(mut module: &Evaluator<'a>) -> Option<ProviderRoute<'a>> {
    let mut route = Vec::new();
    while let Some((caller, call)) = module.caller() {
        if !caller.is_root() && !caller.module().blocks(Kind::Provider).is_empty() {
            return None;
        }
        route.push((ptr::from_ref(caller.module()), call.passed_providers().collect()));
        module = caller;
    }
    Some(route)
}
