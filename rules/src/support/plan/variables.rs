//! The variables of one module instance whose values Terraform refuses.

use terraform::eval::{Blame, Evaluator, Variable};
use terraform::value::{Budget, Value};
use terraform::{Block, Kind};

use crate::faults::{Failure, Fault};
use crate::support::validation;

pub(crate) fn faults<'a>(module: &Evaluator<'a>) -> Vec<Fault<'a, Failure>> {
    let variables = module.module().blocks(Kind::Variable).iter();
    variables.filter_map(|block| fault(module, block)).collect()
}

fn fault<'a>(module: &Evaluator<'a>, block: &'a Block<'a>) -> Option<Fault<'a, Failure>> {
    let (variable, name) = (Variable(block), block.name());
    let given = module.given(name).ok()?;
    if given.as_ref().is_some_and(|value| *value == Value::UNKNOWN) {
        return None;
    }
    let is_secret = || given.as_ref().is_some_and(Value::is_secret) || !variable.marks().is_empty();
    let misfit = given.as_ref().and_then(|value| {
        let converted = || match module.variable_value(variable) {
            Ok(converted) => Ok(converted),
            Err(_) => {
                value.convert_within(&variable.ty().ok().unwrap_or(value.ty()), &Budget::default())
            }
        };
        validation::misfit(variable, value, is_secret(), converted)
    });
    let fault = misfit.or_else(|| {
        let mut validations = block.blocks_named("validation");
        validations.find_map(|it| validation::violation(module, &it, is_secret()))
    })?;
    let subject = if given.is_some() { "the value for" } else { "the default of" };
    let mut blame = Blame::of_variable(block);
    blame.is_secret = is_secret();
    Some(Fault { what: Failure::Variable, message: format!("{subject} `{name}` {fault}"), blame })
}
