//! Holds a block to what its provider's validators ask, beyond the schema.

mod groups;
mod limits;

use hcl::{Attribute, Expr, Location};
use schema::validators::Items;
use schema::{Member, Shape, Syntax};
use terraform::eval::Evaluator;
use terraform::value::Value;
use terraform::{Block, Nested};

use self::groups::Holder;
use super::objects::Object;
use crate::context::Context;
use crate::mistakes::{Collector, Mistake, Problem};

/// How many instances of one block, with those of the blocks around it, have their values checked.
const MOST_INSTANCES: usize = 64;
/// A repeat is among the last few mistakes, and comparing with all would take quadratic time.
const MOST_COMPARED: usize = 200;

pub(super) fn check<'a>(ctx: &Context<'a>, object: &Object<'a>, collector: &mut Collector<'a, '_>) {
    let (block, any_input) = (object.block, ctx.any_input());
    // Under `--strict` the plans bring the given values. Without values of its own a module is its
    // callers', and a default may be a mere placeholder.
    let has_values = ctx.evaluator.configuration().has_given_values();
    let mut instances = if has_values && ctx.subject.schemas.is_none() {
        ctx.evaluator.instances(block)
    } else {
        any_input.instances(block)
    };
    instances.truncate(MOST_INSTANCES);
    let place = Place { any: any_input.unexpanded(block), instances };
    Walk { collector }.block(block.type_name(), block, object.shape, &place);
}

/// Checks which members one instance of a block has together.
pub(super) fn check_groups<'a>(
    name: &str,
    block: &Block<'a>,
    shape: &Shape,
    scope: &Evaluator<'a>,
    collector: &mut Collector<'a, '_>,
) {
    if !shape.groups.is_empty() {
        Walk { collector }.groups(name, &Holder::Block(block.clone(), scope.clone()), shape);
    }
}

/// Checks one `value` of `expr`, which is not null.
pub(super) fn check_value<'a>(
    name: &str,
    member: &Member,
    expr: Expr<'a>,
    value: &Value,
    collector: &mut Collector<'a, '_>,
) {
    Walk { collector }.value(name, member, expr, value);
}

/// Where a block's expressions are evaluated.
struct Place<'a> {
    /// For any input and any instance.
    any: Evaluator<'a>,
    instances: Vec<Evaluator<'a>>,
}

struct Walk<'a, 'c, 'm> {
    collector: &'c mut Collector<'a, 'm>,
}

impl<'a> Walk<'a, '_, '_> {
    fn block(&mut self, name: &str, block: &Block<'a>, shape: &Shape, place: &Place<'a>) {
        self.groups(name, &Holder::Block(block.clone(), place.any.clone()), shape);
        let mut kinds: Vec<_> = block.nested().map(|it| it.kind()).collect();
        for attribute in block.attributes() {
            match shape.members.get(attribute.name()) {
                // In JSON, only the schema tells blocks from an argument.
                Some(member) if member.syntax == Syntax::Block => kinds.push(attribute.name()),
                Some(member) if !member.read_only => self.argument(attribute, member, place),
                _ => {}
            }
        }
        kinds.sort_unstable();
        kinds.dedup();
        for kind in kinds {
            if let Some(member) = shape.members.get(kind)
                && member.syntax != Syntax::Argument
                && !member.read_only
            {
                let all: Vec<_> = block.nested_named(kind).collect();
                self.count_blocks(name, &all, member);
                for nested in &all {
                    self.nested(nested, member, place);
                }
            }
        }
    }

    fn argument(&mut self, attribute: Attribute<'a>, member: &Member, place: &Place<'a>) {
        if member.limit.is_none() && member.inner.is_none() && member.items == Items::default() {
            return;
        }
        let (name, expr) = (attribute.name(), attribute.value());
        let value = place.any.value(expr);
        self.value(name, member, expr, &value);
        if !value.is_wholly_known() {
            for instance in &place.instances {
                self.value(name, member, expr, &instance.value(expr));
            }
        }
    }

    fn nested(&mut self, nested: &Nested<'a>, member: &Member, place: &Place<'a>) {
        if let Some((_, shape)) = &member.inner
            && (!nested.is_dynamic() || nested.collection().is_some())
            && place.any.count_of(nested) != Some(0)
            && let Some((content, any)) = place.any.expand_any(nested)
        {
            let expansions = place.instances.iter().filter_map(|it| it.expand(nested));
            let instances = expansions.flat_map(|(_, all)| all).take(MOST_INSTANCES).collect();
            self.block(nested.kind(), &content, shape, &Place { any, instances });
        }
    }

    fn count_blocks(&mut self, name: &str, all: &[Nested<'a>], member: &Member) {
        if let Some(most) = member.items.1
            && let Some(extra) = all.iter().filter(|it| !it.is_dynamic()).nth(most)
            && !self.collector.target.may_differ()
        {
            let blocks = super::body::blocks(most, extra.kind());
            self.refuse(extra.0.header(), format!("`{name}` takes at most {blocks}"), false);
        }
    }

    /// Reports a value once, whichever instance or check refuses it first.
    fn refuse(
        &mut self,
        at: Location<'a>,
        message: String,
        is_secret: bool,
    ) -> Option<&mut Mistake<'a>> {
        let mut earlier = self.collector.mistakes.iter().rev().take(MOST_COMPARED);
        let is_repeat = earlier.any(|it| {
            it.problem == Problem::InvalidValue
                && it.at.file.name() == at.file.name()
                && it.at.span.contains(at.span)
        });
        if is_repeat {
            return None;
        }
        let mistake = self.collector.add(Problem::InvalidValue, at, message);
        mistake.is_secret = is_secret;
        Some(mistake)
    }
}
