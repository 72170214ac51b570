//! Names, attributes, indexes and splats.

use hcl::{Expr, ExprKind};

use super::Interpreter;
use crate::eval::error::At;
use crate::eval::{Error, Result};
use crate::value::{self, Data, Insight, Items, Marks, Sketch, Type, Value};

impl<'e> Interpreter<'_, 'e> {
    fn loop_name(&self, name: &str) -> Option<&Value> {
        self.loop_names.iter().rfind(|(bound, _)| *bound == name).map(|(_, value)| value)
    }

    pub(super) fn name(&self, name: &str, expr: Expr) -> Result<Value> {
        self.loop_name(name).map_or_else(|| self.scope.name(name, expr), |value| Ok(value.clone()))
    }

    pub(super) fn attribute(&mut self, expr: Expr, base: Expr<'e>, name: &str) -> Result<Value> {
        if let Some(root) = base.as_variable()
            && self.loop_name(root).is_none()
            && let Some(member) = self.scope.member(root, name, expr, self.work)
        {
            return member;
        }
        if let ExprKind::GetAttr { base: root, .. } = base.kind()
            && let Some(keyword @ ("data" | "resource")) = root.as_variable()
            && self.loop_name(keyword).is_none()
            && let Some(member) = self.scope.typed_member(root, expr, self.work)
        {
            return Ok(member);
        }
        let base = self.evaluate(base)?;
        self.attribute_of(&base, name, expr)
    }

    /// It is apart from the recursion, whose frames it would enlarge.
    fn attribute_of(&self, base: &Value, name: &str, expr: Expr) -> Result<Value> {
        if let Some(part) = self.supplied(base, name, expr) {
            return part;
        }
        let part = entry(base, name, Marks::NONE).at(expr)?;
        Ok(part_of(base, || Some(name.to_owned()), part).marked(base.marks()))
    }

    pub(super) fn index(&mut self, expr: Expr, base: Expr<'e>, key: Expr<'e>) -> Result<Value> {
        let (base, key) = (self.evaluate(base)?, self.evaluate(key)?);
        self.element_of(&base, &key, expr)
    }

    fn element_of(&self, base: &Value, key: &Value, expr: Expr) -> Result<Value> {
        if let Some(part) = key.as_str().and_then(|name| self.supplied(base, name, expr)) {
            return Ok(part?.marked(key.marks()));
        }
        let element = self.element(base, key).at(expr)?;
        let step = || Some(key.convert(&Type::String).ok()?.as_public_str()?.to_owned());
        let element = part_of(base, step, element).following(key, Insight::None);
        Ok(element.marked(base.marks() | key.marks()))
    }

    fn supplied(&self, base: &Value, name: &str, expr: Expr) -> Option<Result<Value>> {
        base.origin()?;
        Some(self.scope.part(base, name, expr, self.work)?.map(|part| part.marked(base.marks())))
    }

    fn element(&self, base: &Value, key: &Value) -> value::Result<Value> {
        match base.data() {
            Data::List(_) | Data::Tuple(_) | Data::Unknown(Type::List(_) | Type::Tuple(_)) => {
                item(base, &self.require(key, &Type::Number, "an index")?)
            }
            Data::Map(_) | Data::Object(_) | Data::Unknown(Type::Map(_) | Type::Object(_)) => {
                match self.require(key, &Type::String, "a key")?.as_str() {
                    Some(name) => entry(base, name, key.marks()),
                    None => Ok(some_element(base)),
                }
            }
            Data::Unknown(Type::Any) => {
                self.require(key, &Type::Any, "a key").map(|_| some_element(base))
            }
            // Terraform looks no further while it does not know the key's type.
            _ if !base.is_null() && matches!(key.data(), Data::Unknown(Type::Any)) => {
                Ok(Value::UNKNOWN)
            }
            Data::Set(_) | Data::Unknown(Type::Set(_)) => Err(value::Error::invalid(
                "a set has no indexes; convert it with `tolist`, or use `for`",
            )),
            _ => Err(value::Error::invalid(format!("{} has no elements", base.describe()))),
        }
    }

    pub(super) fn splat(&mut self, source: Expr<'e>, each: Expr<'e>) -> Result<Value> {
        let value = self.evaluate(source)?;
        let result = match value.data() {
            Data::Null(Type::List(_) | Type::Set(_) | Type::Tuple(_)) => {
                return Err(Error::invalid(
                    source,
                    "a splat cannot be applied to a null list, set or tuple",
                ));
            }
            Data::Null(_) => Value::tuple([]),
            Data::Unknown(Type::List(element) | Type::Set(element)) => {
                let mut list = Value::unknown(Type::list(self.splat_type(element, each)?));
                if let Some(Sketch::Elements(any)) = value.sketch() {
                    // There may be no element for this to fail on.
                    let items = std::slice::from_ref(any);
                    let result = self.strictly(|this| this.splat_items(items, each, Marks::NONE));
                    if let Ok(mut elements) = result {
                        list = list.sketched(Sketch::Elements(elements.remove(0)));
                    }
                }
                list.following(&value, Insight::Bounds)
            }
            Data::Unknown(_) => Value::UNKNOWN,
            // Its unseen elements may be equal, or come in another order.
            Data::Set(_) if value.known_len().is_none() && self.scope.plans() => {
                Value::unknown(Type::list(Type::Any))
            }
            Data::Tuple(items) => {
                match self.strictly(|this| this.splat_items(items, each, value.marks())) {
                    Ok(results) => Value::tuple(results),
                    Err(error) => {
                        self.fail(error)?;
                        let types = items.iter().map(|item| self.splat_type(&item.ty(), each));
                        Value::unknown(Type::Tuple(types.collect::<Result<_>>()?))
                    }
                }
            }
            Data::List(items) | Data::Set(items) => {
                match self.strictly(|this| this.splat_list(items, each, value.marks())) {
                    Ok(list) => list,
                    Err(error) => {
                        self.fail(error).map(|()| Value::unknown(Type::list(Type::Any)))?
                    }
                }
            }
            _ => {
                Value::tuple(self.splat_items(std::slice::from_ref(&value), each, value.marks())?)
            }
        };
        Ok(result.marked(value.marks()))
    }

    fn splat_list(&mut self, items: &Items, each: Expr<'e>, marks: Marks) -> Result<Value> {
        if items.is_empty() {
            return Ok(Value::list(self.splat_type(items.element_type(), each)?, []));
        }
        let results = Value::tuple(self.splat_items(items, each, marks)?);
        results.convert_within(&Type::list(Type::Any), self.work.budget()).at(each)
    }

    fn splat_type(&mut self, element: &Type, each: Expr<'e>) -> Result<Type> {
        Ok(self.splat_items(&[Value::unknown(element.clone())], each, Marks::NONE)?[0].ty())
    }

    fn splat_items(&mut self, items: &[Value], each: Expr<'e>, marks: Marks) -> Result<Vec<Value>> {
        let outer = self.splat_item.clone();
        let results = items.iter().map(|item| {
            self.splat_item = item.clone();
            self.without_quoting(marks, |this| this.evaluate(each))
        });
        let results = results.collect();
        self.splat_item = outer;
        results
    }
}

/// Gives the `part` of an unknown `whole` its history. `step` is its name or index.
fn part_of(whole: &Value, step: impl FnOnce() -> Option<String>, part: Value) -> Value {
    if whole.is_known() || !whole.has_history() {
        return part;
    }
    let origin = whole.origin().and_then(|origin| Some(origin.part(&step()?)));
    part.with_origin(origin).following(whole, Insight::None)
}

/// The element at a key that is not known.
fn some_element(collection: &Value) -> Value {
    if let Some(Sketch::Elements(any)) = collection.sketch() {
        return any.clone();
    }
    Value::unknown(match collection.data() {
        Data::List(items) => items.element_type().clone(),
        Data::Map(entries) => entries.element_type().clone(),
        Data::Unknown(ty) => ty.element().cloned().unwrap_or(Type::Any),
        _ => Type::Any,
    })
}

fn item(sequence: &Value, index: &Value) -> value::Result<Value> {
    let Some(number) = index.as_number() else {
        return Ok(some_element(sequence));
    };
    let position = number.to_usize();
    let found = match sequence.data() {
        Data::List(items) | Data::Tuple(items) => position.and_then(|at| items.get(at)).cloned(),
        Data::Unknown(Type::Tuple(types)) => {
            position.and_then(|at| types.get(at)).cloned().map(Value::unknown)
        }
        _ => Some(some_element(sequence)),
    };
    found.ok_or_else(|| {
        let is_secret = !(sequence.marks() | index.marks()).is_empty();
        value::Error::invalid(match (position, sequence.known_len()) {
            (Some(at), Some(length)) if !is_secret => {
                format!("there is no index {at} in {} of length {length}", sequence.describe())
            }
            _ => "there is no element at this index".to_owned(),
        })
    })
}

fn entry(collection: &Value, name: &str, name_marks: Marks) -> value::Result<Value> {
    let found = match collection.data() {
        Data::Map(entries) | Data::Object(entries) => {
            entries.get(name).or_else(|| entries.get(&value::text(name))).cloned()
        }
        Data::Unknown(Type::Object(attributes)) => {
            attributes.get(name).map(|attribute| Value::unknown(attribute.ty.clone()))
        }
        Data::Unknown(Type::Any | Type::Map(_)) => Some(some_element(collection)),
        _ => None,
    };
    found.ok_or_else(|| {
        const LONGEST: usize = 200;
        let shown = if name_marks.is_empty() {
            format!("{:?}", &name[..name.floor_char_boundary(LONGEST)])
        } else {
            "of this sensitive name".to_owned()
        };
        value::Error::invalid(format!(
            "there is no attribute or key {shown} in {}",
            collection.describe()
        ))
    })
}
