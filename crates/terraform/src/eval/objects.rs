//! Resources and module calls as values.
//!
//! A reference such as `module.m["a"].out` gets objects that have only the attribute which it goes
//! on to read. Building whole ones would cost more, and would make two calls that feed each other
//! a cycle.

use hcl::{Expr, ExprKind};

use super::{Evaluator, Expansion, Key, Variable, Work};
use crate::semantic::{Binding, attribute_name, is_instance_key, step_after};
use crate::value::{Sketch, Text, Type, Value, text};
use crate::{Block, Kind};

/// What a reference takes from each instance.
enum Read<'e> {
    Whole,
    Attribute(&'e str),
    /// An instance key is missing or surplus, which is found without values.
    Misplaced,
}

impl<'e> Read<'e> {
    /// `named` is the start of the reference that names `block`.
    fn after(named: Expr<'e>, block: &Block) -> Self {
        let Some(step) = step_after(named) else {
            return Self::Whole;
        };
        let attribute = |before: Option<Expr<'e>>| {
            let name = before.and_then(Expr::next_step).and_then(attribute_name);
            name.map_or(Self::Whole, Self::Attribute)
        };
        let (is_call, has_keys) = (block.kind() == "module", block.has("for_each"));
        let is_single = !has_keys && !block.has("count");
        match step.kind() {
            ExprKind::GetAttr { name, .. } if is_single => Self::Attribute(name),
            ExprKind::GetAttr { .. } if is_call && has_keys => attribute(Some(step)),
            ExprKind::GetAttr { .. } => Self::Misplaced,
            ExprKind::Index { key, .. } if is_single && is_instance_key(key, is_call) => {
                Self::Misplaced
            }
            ExprKind::Index { .. } if !is_single => attribute(Some(step)),
            ExprKind::Splat { each, .. } if !has_keys => attribute(each.descendants().next()),
            _ => Self::Whole,
        }
    }
}

impl<'a> Evaluator<'a> {
    /// The value of the resource, data source or call that `named` names. What fails in it is
    /// unseen, since that is the block's own mistake.
    pub(super) fn object(&self, block: &'a Block<'a>, named: Expr, work: &Work) -> Value {
        if self.instance.schemas.is_none() || self.module().is_broken() {
            return Value::UNKNOWN;
        }
        let only = match Read::after(named, block) {
            Read::Whole => None,
            Read::Attribute(name) if self.skips_element(block, named, name) => {
                return Value::UNKNOWN;
            }
            Read::Attribute(name) => Some(name),
            Read::Misplaced => return Value::UNKNOWN,
        };
        let key = (block.into(), only.map(Text::new));
        let build = || self.apart(named, work, |work| Ok(self.top_level().all(block, only, work)));
        self.instance.state.objects.get_or(key, named, build).unwrap_or(Value::UNKNOWN)
    }

    /// Whether the reference puts a name right after a list of objects, which the schema's rules find.
    fn skips_element(&self, block: &Block, named: Expr, name: &str) -> bool {
        let mut steps = std::iter::successors(step_after(named), |step| step_after(*step)).take(2);
        let attribute = steps.find(|step| attribute_name(*step).is_some());
        let schema = || self.instance.schemas?.attribute(self.module(), block, name);
        attribute.and_then(Expr::next_step).and_then(attribute_name).is_some()
            && schema().is_some_and(|it| it.ty.is_sequence() && it.ty.element() == Some(&Type::Any))
    }

    fn all(&self, block: &'a Block<'a>, only: Option<&str>, work: &Work) -> Value {
        let is_repeated = Binding::of_instances(block).is_some();
        let expansion = match self.mode().plans() {
            true => self.expansion_for(block, work),
            false if is_repeated => Expansion::Unknown,
            false => Expansion::Single,
        };
        let one = |instance: &Self| instance.one(block, only, work);
        match expansion {
            Expansion::Single => one(self),
            Expansion::Count(_) if let Some(all) = self.all_instances(&expansion) => {
                Value::tuple(all.iter().map(one))
            }
            Expansion::Each(_) if let Some(all) = self.all_instances(&expansion) => {
                Value::object(all.iter().filter_map(|instance| match instance.key(block) {
                    Key::Name(name) => Some((name, one(instance))),
                    _ => None,
                }))
            }
            Expansion::Unknown if is_repeated => {
                // `validate` knows the type of one instance, but nothing of all of them.
                let ty = match block.has("count") {
                    _ if !self.mode().plans() => Type::Any,
                    true => Type::list(Type::Any),
                    false => Type::map(Type::Any),
                };
                let has_elements = block.kind() != "module" && (only.is_some() || ty != Type::Any);
                let all = Value::unknown(ty);
                if !has_elements {
                    return all;
                }
                all.sketched(Sketch::Elements(self.unexpanded(block).outline(block, only)))
            }
            _ => Value::UNKNOWN,
        }
    }

    /// The instance of `block` that this place is in.
    fn one(&self, block: &'a Block<'a>, only: Option<&str>, work: &Work) -> Value {
        if block.kind() != "module" {
            return self.resource(block, only, work);
        }
        let Some(callee) = self.called(block).filter(|it| !it.module().is_broken()) else {
            return Value::UNKNOWN;
        };
        let entry = |name: &str| -> (Text, Value) { (text(name), callee.output(name, work)) };
        match only {
            Some(name) => Value::object([entry(name)]),
            None => Value::object(
                callee.module().blocks(Kind::Output).iter().map(|it| entry(it.name())),
            ),
        }
    }

    /// What `self` is in the instance of the resource or data source that this place is in.
    pub fn own_object(&self, block: &'a Block<'a>) -> Value {
        self.meter().run(|work| self.resource(block, None, work))
    }

    /// The value of one of this module instance's outputs. It is unseen if that fails.
    pub fn output_value(&self, name: &str) -> Value {
        self.meter().run(|work| self.output(name, work))
    }

    fn output(&self, name: &str, work: &Work) -> Value {
        let block = self.module().block(Kind::Output, &[name]).filter(|_| self.mode().plans());
        let Some((block, expr)) = block.and_then(|it| Some((it, it.attribute("value")?.value())))
        else {
            return Value::UNKNOWN;
        };
        let evaluate = || {
            let value = self.apart(expr, work, |work| work.evaluate(expr, &self.top_level()))?;
            // An output has the same two flags as a variable.
            Ok(value.marked(Variable(block).marks()))
        };
        self.instance.state.value(expr, expr, evaluate).unwrap_or(Value::UNKNOWN)
    }
}
