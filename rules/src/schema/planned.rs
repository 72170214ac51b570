//! Holds the values that a plan gives each instance to its provider's schema and validators.

use hcl::Location;
use schema::{Shape, Syntax, Typing};
use terraform::eval::{Blame, Evaluator, Mode};
use terraform::{Block, Kind};

use super::body::{META, blocks};
use super::{validators, values};
use crate::context::Context;
use crate::faults::{Fault, Found};
use crate::mistakes::{Collector, Mistake, Problem, Refusal};
use crate::support::plan;

pub(super) fn find<'a>(ctx: &Context<'a>) -> Vec<Found<'a, Refusal<'a>>> {
    let subject = &ctx.subject;
    if subject.schemas.is_none() {
        return Vec::new();
    }
    let chooser =
        ctx.schemas.chooser(subject.written.module(), subject.sources, subject.surroundings);
    let typing = Typing::new(chooser);
    plan::find(&subject.plans, &|module| {
        let declared = module.module();
        let blocks = declared.blocks(Kind::Resource).iter().chain(declared.blocks(Kind::Data));
        blocks.flat_map(|block| faults(module, block, &typing)).collect()
    })
}

fn faults<'a>(
    module: &Evaluator<'a>,
    block: &'a Block<'a>,
    typing: &Typing<'a>,
) -> Vec<Fault<'a, Refusal<'a>>> {
    let instances = module.certain_instances(block);
    let Some(typed) = instances.first().and_then(|_| typing.of(module.module(), block)) else {
        return Vec::new();
    };
    let mistakes_in = |scopes: &[Evaluator<'a>]| {
        let mut mistakes = Vec::new();
        for &(target, shape) in &typed.shapes {
            for scope in scopes {
                let collector = &mut Collector { target, mistakes: &mut mistakes };
                check(block.type_name(), block, shape, scope, META, collector);
            }
        }
        mistakes
    };
    let mut mistakes = mistakes_in(&instances);
    if mistakes.is_empty() || !typing.is_settled(&typed) {
        return Vec::new();
    }
    // Those are reported when the module is checked for any input.
    let general = mistakes_in(&[module.alone(Mode::AnyInput).unexpanded(block)]);
    mistakes.retain(|it| {
        // That check does not count the blocks of a `dynamic` one.
        let is_shortage = it.problem == Problem::MissingArgument && module.is_root();
        let is_same = |other: &Mistake| other.at == it.at && !(is_shortage && it.is_omission);
        !general.iter().any(is_same)
    });
    let fault = |Mistake { target, problem, at, message, is_secret, is_distinct, .. }| {
        let mut blame = Blame::new(module, at, expression_at(at));
        blame.is_secret |= is_secret;
        Fault { what: Refusal { target, problem, is_distinct }, message, blame }
    };
    mistakes.into_iter().map(fault).collect()
}

/// The expression at a place, or the value of the argument that is named there.
pub(super) fn expression_at(at: Location<'_>) -> Option<hcl::Expr<'_>> {
    let mut bodies = std::iter::successors(Some(at.file.body()), |body| {
        body.block_at(at.span.start).map(hcl::Block::body)
    });
    let value = bodies.find_map(|body| body.attribute_at(at.span.start))?.value();
    Some(value.descendants().find(|part| part.span() == at.span).unwrap_or(value))
}

/// Checks one instance of a block. What is written out is left to the check for any input.
fn check<'a>(
    name: &str,
    block: &Block<'a>,
    shape: &Shape,
    scope: &Evaluator<'a>,
    meta: &[&str],
    collector: &mut Collector<'a, '_>,
) {
    validators::check_groups(name, block, shape, scope, collector);
    for attribute in block.attributes().filter(|it| !meta.contains(&it.name())) {
        let (field, expr) = (attribute.name(), attribute.value());
        let member =
            shape.members.get(field).filter(|it| it.syntax != Syntax::Block && !it.read_only);
        let Some(member) =
            member.filter(|_| expr.descendants().any(|it| it.as_variable().is_some()))
        else {
            continue;
        };
        let value = scope.value(expr);
        if !value.is_null() {
            values::check(field, member, expr, &value, collector);
            validators::check_value(field, member, expr, &value, collector);
        } else if member.least > 0 && !collector.target.may_differ() {
            let message = format!("`{name}` needs a value for `{field}`, and this is null");
            collector.add(Problem::MissingArgument, expr.location(), message);
        }
    }
    for nested in block.nested().filter(|it| !meta.contains(&it.kind())) {
        let member = shape.members.get(nested.kind()).filter(|it| it.syntax != Syntax::Argument);
        let Some((member, (_, inner))) = member.and_then(|it| Some((it, it.inner.as_ref()?)))
        else {
            continue;
        };
        let expanded = match scope.mode() {
            Mode::AnyInput if scope.count_of(&nested).is_none() => {
                scope.expand_any(&nested).map(|(content, any)| (content, vec![any]))
            }
            _ => scope.expand(&nested),
        };
        let Some((content, scopes)) = expanded else {
            continue;
        };
        for scope in &scopes {
            check(nested.kind(), &content, inner, scope, &[], collector);
        }
        if let Some(collection) = nested.collection()
            && let Some(count) = scope.count_of(&nested)
            && block.nested_named(nested.kind()).count() == 1
            && !block.has(nested.kind())
            && !collector.target.may_differ()
            // A set drops the blocks that repeat, so only a shortage is certain.
            && count < member.least
        {
            let message = format!("`{name}` needs {}", blocks(member.least, nested.kind()));
            collector.add(Problem::MissingArgument, collection.location(), message).is_omission =
                true;
        }
    }
}
