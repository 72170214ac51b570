//! The arguments of one module instance that fail, in the blocks that certainly have an instance.

use std::rc::Rc;

use hcl::{Expr, Location};
use terraform::eval::{AnyInput, Blame, Error, Evaluator};
use terraform::semantic::{Argument, Mention, Role, Site};
use terraform::value::{Data, ErrorKind, Marks, Value};
use terraform::{Address, Block, Kind, Nested};

use crate::faults::{Failure, Fault};
use crate::support::{failures, repetition, validation};

/// What fails for any input is left to the rules that ask `model`.
pub(super) fn faults<'a>(module: &Evaluator<'a>, model: &AnyInput<'a>) -> Vec<Fault<'a, Failure>> {
    let mut check = Check { module, model, scopes: vec![None; model.model.site_count] };
    let top = |argument: &Argument<'a>| argument.site.top().map(Block::header);
    let mut faults = Vec::new();
    for arguments in model.arguments().chunk_by(|left, right| top(left) == top(right)) {
        if arguments[0].site.top().is_some_and(|block| !is_planned(module, block)) {
            continue;
        }
        let mut own: Vec<_> = arguments.iter().filter_map(|it| check.argument(it)).collect();
        // Terraform evaluates no argument once a precondition has failed.
        if own.iter().any(|fault| fault.what == Failure::Condition) {
            own.retain(|fault| fault.what == Failure::Condition);
        }
        faults.append(&mut own);
    }
    faults
}

fn is_planned(module: &Evaluator, block: &Block) -> bool {
    let uses_it = |user: &Block| user.provider() == Some(block.defined_provider());
    match block.kind() {
        "resource" | "data" | "ephemeral" | "module" | "output" | "import" | "check" => true,
        "provider" => module.module().blocks(Kind::Resource).iter().any(uses_it),
        _ => false,
    }
}

struct Check<'c, 'a> {
    module: &'c Evaluator<'a>,
    model: &'c AnyInput<'a>,
    /// By site.
    scopes: Vec<Option<Rc<[Evaluator<'a>]>>>,
}

impl<'a> Check<'_, 'a> {
    fn argument(&mut self, argument: &Argument<'a>) -> Option<Fault<'a, Failure>> {
        let (name, expr) = (argument.attribute.name(), argument.attribute.value());
        let holder = argument.site.block.as_ref().map(Block::kind);
        let is_repetition = repetition::is_meta(argument);
        let is_condition = name == "condition" && holds_condition(&argument.site);
        let is_judged = is_repetition || is_condition || holder == Some("dynamic");
        if argument.role != Role::Value || (!is_judged && failures::cannot_fail(expr, argument)) {
            return None;
        }
        let scopes = if is_repetition { self.whole_module() } else { self.scopes(&argument.site) };
        let (what, at, message) = scopes.iter().find_map(|scope| {
            let result = match holder {
                Some(_) => scope.evaluate(expr),
                None => scope.evaluate_local(argument.attribute),
            };
            match result {
                Err(error) => own_failure(expr, error),
                Ok(value) if is_condition => {
                    let (what, message) = unmet(scope, argument.site.block.as_ref()?, &value)?;
                    Some((what, expr.location(), message))
                }
                Ok(value) => bad_instances(argument, &value)
                    .map(|(what, message)| (what, expr.location(), message)),
            }
        })?;
        let failing = expr.descendants().find(|part| part.span() == at.span).unwrap_or(expr);
        (!self.holds_for_any_input(argument)).then(|| Fault {
            what,
            message,
            blame: Blame::new(self.module, at, Some(failing)),
        })
    }

    fn holds_for_any_input(&self, argument: &Argument<'a>) -> bool {
        !argument.mentions().iter().all(Mention::is_declared)
            || failures::own(self.model, argument).is_some()
            || repetition::for_any_input(self.model, argument).is_some()
    }

    fn whole_module(&self) -> Rc<[Evaluator<'a>]> {
        Rc::new([self.module.clone()])
    }

    /// The places where the arguments of `site` are certainly evaluated.
    fn scopes(&mut self, site: &Site<'a>) -> Rc<[Evaluator<'a>]> {
        if let Some(known) = &self.scopes[site.index] {
            return Rc::clone(known);
        }
        let scopes = match (&site.block, &site.outer) {
            (None, _) => self.whole_module(),
            (Some(block), None) => self.module.certain_instances(block).into(),
            (Some(block), Some(outer)) => {
                let around = self.scopes(outer);
                let owner = || Address::of(site.top()?)?.find_block(self.module.module());
                match outer.block.clone().map(Nested).filter(Nested::is_dynamic) {
                    Some(nested) => {
                        let expansions = around.iter().filter_map(|scope| scope.expand(&nested));
                        expansions.flat_map(|(_, all)| all).collect()
                    }
                    None if block.kind() == "postcondition"
                        && let Some(owner) = owner() =>
                    {
                        around.iter().map(|it| it.with("self", it.own_object(owner))).collect()
                    }
                    None => around,
                }
            }
        };
        Rc::clone(self.scopes[site.index].insert(scopes))
    }
}

fn own_failure(expr: Expr<'_>, error: Error) -> Option<(Failure, Location<'_>, String)> {
    let is_own = error.file == expr.file().name() && expr.span().contains(error.span);
    let what = if error.is_of_call { Failure::Call } else { Failure::Expression };
    // An unknown function, or a wrong number of arguments, is found without values.
    (is_own && error.kind == ErrorKind::Invalid)
        .then(|| (what, expr.file().at(error.span), error.message))
}

/// A provider may have blocks with the same names.
fn holds_condition(site: &Site) -> bool {
    let mut kinds = site.blocks().map(Block::kind);
    let (own, outer) = (kinds.next(), kinds.next());
    match site.top().map(Block::kind) {
        Some("check") => own == Some("assert"),
        Some("output") => own == Some("precondition"),
        _ => outer == Some("lifecycle") && matches!(own, Some("precondition" | "postcondition")),
    }
}

fn unmet(scope: &Evaluator, rule: &Block, value: &Value) -> Option<(Failure, String)> {
    match validation::verdict(value)? {
        Err(fault) => Some((Failure::Expression, fault.to_owned())),
        // An `assert` that is false only gives a warning.
        Ok(false) if rule.kind() != "assert" => {
            let reason = validation::error_message(scope, rule).map(|it| format!(": {it}"));
            let message = format!("the {} fails{}", rule.kind(), reason.unwrap_or_default());
            Some((Failure::Condition, message))
        }
        Ok(_) => None,
    }
}

fn bad_instances(argument: &Argument, value: &Value) -> Option<(Failure, String)> {
    if let Some(message) = repetition::fault(argument, value) {
        return Some((Failure::Expression, message));
    }
    let name = argument.attribute.name();
    if !repetition::is_meta(argument) {
        return None;
    }
    if name == "for_each" && value.marks().contains(Marks::SENSITIVE) {
        return Some((Failure::Expression, repetition::SHOWN_KEYS.to_owned()));
    }
    // The members of a set are its keys.
    let cause = if matches!(value.data(), Data::Set(_)) { value.awaiting_part()? } else { value };
    let attribute = cause.awaited()?;
    let message = format!(
        "`{name}` depends on `{attribute}`, which is known only after apply, so the first plan fails"
    );
    Some((Failure::Instances, message))
}
