//! The rules that hold a module to its providers' schemas.
//!
//! One pass over a module finds the mistakes of every kind, and each rule reports its share.

mod address;
mod body;
mod document;
mod image_region;
mod import_id;
mod model;
mod objects;
mod pages;
mod provider;
mod reads;
mod values;
mod versions;

use hcl::Location;

pub use document::read_document;
pub use provider::{Provider, Schemas, Source};

use self::objects::Objects;
use crate::Rule;
use crate::context::Context;

/// The prefix of the rules for the providers of `--provider-schema`.
pub const CUSTOM_RULESET: &str = "provider";

pub(crate) fn rules() -> impl Iterator<Item = &'static Rule> {
    pages::RULES.iter().chain([&import_id::RULE])
}

#[cfg(test)]
pub(crate) fn needs_schema(rule: &Rule) -> bool {
    pages::RULES.iter().any(|own| own.name == rule.name)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Problem {
    UnknownType,
    UnknownArgument,
    MissingArgument,
    DeprecatedArgument,
    InvalidValue,
    UnknownAttribute,
}

pub(crate) struct Mistake<'a> {
    provider: &'a Provider,
    problem: Problem,
    at: Location<'a>,
    message: String,
    is_secret: bool,
}

/// Collects the mistakes made with one provider.
struct Notes<'a, 'm> {
    provider: &'a Provider,
    mistakes: &'m mut Vec<Mistake<'a>>,
}

impl<'a> Notes<'a, '_> {
    fn add(&mut self, problem: Problem, at: Location<'a>, message: String) -> &mut Mistake<'a> {
        self.mistakes.push_mut(Mistake {
            provider: self.provider,
            problem,
            at,
            message,
            is_secret: false,
        })
    }
}

/// Reports the mistakes of one kind with the providers of `ruleset`.
fn report(ctx: &mut Context, ruleset: &str, problem: Problem) {
    let mut mistakes = ctx.schema_mistakes.take().unwrap_or_else(|| find(ctx));
    let is_own = |it: &mut Mistake| it.problem == problem && it.provider.ruleset == ruleset;
    for mistake in mistakes.extract_if(.., is_own) {
        let message = format!("{} ({})", mistake.message, mistake.provider.origin);
        ctx.report(mistake.at, message).is_secret = mistake.is_secret;
    }
    ctx.schema_mistakes = Some(mistakes);
}

fn find<'a>(ctx: &Context<'a>) -> Vec<Mistake<'a>> {
    let mut mistakes = Vec::new();
    let Some(schemas) = ctx.supplied.schemas else {
        return mistakes;
    };
    let objects = Objects::new(ctx.module, ctx.sources, schemas, &mut mistakes);
    if objects.is_empty() {
        return mistakes;
    }
    let evaluator = ctx.any_input();
    for object in objects.iter() {
        let mut notes = object.notes(&mut mistakes);
        body::check(object, &objects, &evaluator, &mut notes);
        image_region::check(object, &evaluator, &mut notes);
    }
    reads::check(&ctx.arguments(), &objects, &mut mistakes);
    mistakes
}
