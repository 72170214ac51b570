//! `for` expressions and `%{ for }`.

use std::collections::BTreeMap;

use hcl::{Expr, For};

use super::Interpreter;
use crate::eval::{Error, Result};
use crate::value::{Data, Insight, Marks, Text, Type, Value};

/// What a loop's collection, conditions and keys say about its result as a whole.
#[derive(Clone)]
pub(super) struct Extent {
    marks: Marks,
    /// One of those that is unknown; one that is known after apply if there is any.
    unknown: Option<Value>,
}

impl Extent {
    fn include(&mut self, value: &Value) {
        self.marks |= value.marks();
        if !value.is_known() && self.unknown.as_ref().is_none_or(Value::is_unseen) {
            self.unknown = Some(value.clone());
        }
    }

    /// `result`, or an unknown value of type `ty`.
    pub(super) fn apply(self, result: Value, ty: Type) -> Value {
        let insight = if ty == Type::String { Insight::Bounds } else { Insight::Presence };
        let unknown = |cause| Value::unknown(ty).following(&cause, insight);
        self.unknown.map_or(result, unknown).marked(self.marks)
    }
}

impl<'e> Interpreter<'_, 'e> {
    pub(super) fn for_expression(&mut self, looped: For<'e>) -> Result<Value> {
        if let Some(key) = looped.key() {
            return self.object_for(looped, key);
        }
        let mut items = Vec::new();
        let extent = self.iterate(looped, &mut |this, _| {
            items.push(this.evaluate(looped.value())?);
            Ok(())
        })?;
        Ok(extent.apply(Value::tuple(items), Type::Any))
    }

    fn object_for(&mut self, looped: For<'e>, key_expr: Expr<'e>) -> Result<Value> {
        let mut groups = BTreeMap::<Text, Vec<Value>>::new();
        let extent = self.iterate(looped, &mut |this, extent| {
            let key = this.primitive(key_expr, &Type::String, "a key")?;
            extent.include(&key);
            let Some(key) = key.as_text() else {
                return Ok(());
            };
            let group = groups.entry(key.clone()).or_default();
            if !group.is_empty() && !looped.groups() {
                return this.fail(Error::invalid(
                    key_expr,
                    "two elements give the same key; write `...` after the value to group them",
                ));
            }
            group.push(this.evaluate(looped.value())?);
            Ok(())
        })?;
        let entry = |(key, mut group): (Text, Vec<Value>)| {
            (key, if looped.groups() { Value::tuple(group) } else { group.remove(0) })
        };
        Ok(extent.apply(Value::object(groups.into_iter().map(entry)), Type::Any))
    }

    /// Runs `body` for each element that passes the loop's condition, with the loop's names bound.
    pub(super) fn iterate(
        &mut self,
        looped: For<'e>,
        body: &mut dyn FnMut(&mut Self, &mut Extent) -> Result<()>,
    ) -> Result<Extent> {
        let collection = self.evaluate(looped.collection())?;
        let mut extent = Extent { marks: Marks::NONE, unknown: None };
        extent.include(&collection);
        // Its unseen elements may be equal, or come in another order.
        if collection.known_len().is_none() && collection.has_unseen() && self.scope.plans() {
            extent.include(&Value::UNKNOWN);
        }
        let Some(pairs) = collection.pairs() else {
            return match collection.data() {
                Data::Unknown(ty) if !ty.is_primitive() => Ok(extent),
                _ => Err(Error::invalid(
                    looped.collection(),
                    format!("`for` needs a collection, not {}", collection.describe()),
                )),
            };
        };
        if collection.known_len() == Some(0) {
            // Terraform checks the condition even if there is nothing to apply it to.
            self.bind(looped, Value::UNKNOWN, Value::UNKNOWN, |this| {
                this.passes(looped, &mut extent.clone())
            })?;
        }
        for (key, value) in pairs {
            let mut step = |this: &mut Self| {
                if this.passes(looped, &mut extent)? { body(this, &mut extent) } else { Ok(()) }
            };
            self.bind(looped, key, value.clone(), |this| {
                this.without_quoting(collection.marks(), &mut step)
            })?;
        }
        Ok(extent)
    }

    fn bind<T>(
        &mut self,
        looped: For<'e>,
        key: Value,
        value: Value,
        step: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.loop_names.len();
        self.loop_names.extend(looped.key_name().map(|name| (name, key)));
        self.loop_names.push((looped.value_name(), value));
        let result = step(self);
        self.loop_names.truncate(outer);
        result
    }

    fn passes(&mut self, looped: For<'e>, extent: &mut Extent) -> Result<bool> {
        let Some(condition) = looped.condition() else {
            return Ok(true);
        };
        let condition = self.primitive(condition, &Type::Bool, "a condition")?;
        extent.include(&condition);
        Ok(condition.as_bool() == Some(true))
    }
}
