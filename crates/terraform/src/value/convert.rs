//! Conversion of a value to a type constraint.

use super::{Attribute, Budget, ByName, Data, Error, Insight, Number, Result, Type, Value, unify};

impl Value {
    /// [`Value::convert`], paid for. Defaults can make the result far larger than the value.
    pub fn convert_within(&self, to: &Type, budget: &Budget) -> Result<Value> {
        if *to == Type::Any {
            return Ok(self.clone());
        }
        budget.charge(self.weight())?;
        let converted = self.convert(to)?;
        budget.charge(converted.weight().saturating_sub(self.weight()))?;
        Ok(converted)
    }

    /// Converts the value as Terraform does for a variable or a function's argument, filling in
    /// the defaults of optional attributes. Marks stay where they are.
    pub fn convert(&self, to: &Type) -> Result<Value> {
        let converted = match (&self.data, to) {
            (_, Type::Any)
            | (Data::Bool(_), Type::Bool)
            | (Data::Number(_), Type::Number)
            | (Data::String(_), Type::String) => return Ok(self.clone()),
            (Data::List(items), Type::List(element)) | (Data::Set(items), Type::Set(element))
                if items.element_type() == &**element =>
            {
                return Ok(self.clone());
            }
            (Data::Map(entries), Type::Map(element)) if entries.element_type() == &**element => {
                return Ok(self.clone());
            }
            (Data::Unknown(from), _) => {
                Value::unknown(from.converted(to).ok_or_else(|| mismatch(from, to))?)
            }
            (Data::Null(from), _) => {
                Value::null(from.converted(to).ok_or_else(|| mismatch(from, to))?)
            }
            (Data::Bool(value), Type::String) => value.to_string().into(),
            (Data::Number(number), Type::String) => number.to_string().into(),
            (Data::String(text), Type::Number) => Number::parse(text)?.into(),
            (Data::String(text), Type::Bool) => match &**text {
                "true" | "1" => true.into(),
                "false" | "0" => false.into(),
                _ => {
                    return Err(Error::invalid(
                        "a bool is needed, and only the strings \"true\" and \"false\" convert to one",
                    ));
                }
            },
            (Data::Set(_), Type::List(_)) if self.known_len().is_none() => {
                let list = Value::unknown(self.ty()).convert(to)?;
                list.following(self.awaiting_part().unwrap_or(self), Insight::Bounds)
            }
            (
                Data::List(items) | Data::Set(items) | Data::Tuple(items),
                Type::List(element) | Type::Set(element),
            ) => {
                let is_bare_null = |item: &Value| matches!(item.data, Data::Null(Type::Any));
                let has_bare_null = **element == Type::Any && items.iter().any(is_bare_null);
                if has_bare_null && self.ty().converted(to).is_none() && self.is_wholly_known() {
                    return Err(no_common_type());
                }
                let may_convert_twice = matches!(to, Type::List(_));
                let (element, items) =
                    elements(items.iter(), items.element_type(), element, may_convert_twice)?;
                if matches!(to, Type::List(_)) {
                    Value::list(element, items)
                } else {
                    Value::set(element, items)
                }
            }
            (Data::Map(entries) | Data::Object(entries), Type::Map(element)) => {
                let (element, values) =
                    elements(entries.values(), entries.element_type(), element, true)?;
                Value::map(element, entries.keys().cloned().zip(values))
            }
            (Data::Tuple(items), Type::Tuple(types)) => tuple(items, types)?,
            (Data::Map(entries) | Data::Object(entries), Type::Object(attributes)) => {
                object(entries, attributes)?
            }
            _ => {
                return Err(Error::invalid(format!(
                    "{} is needed, not {}",
                    to.describe(),
                    self.describe()
                )));
            }
        };
        Ok(converted.marked(self.marks).with_history_of(self))
    }
}

fn no_common_type() -> Error {
    Error::invalid("the elements have no type in common")
}

fn mismatch(from: &Type, to: &Type) -> Error {
    if from.describe() == to.describe() || (from.is_sequence() && to.is_sequence()) {
        Error::invalid(format!("{to} is needed, and the elements do not fit it"))
    } else {
        Error::invalid(format!("{} is needed, not {}", to.describe(), from.describe()))
    }
}

/// Converts the elements of a collection, and finds the one type that they then have.
fn elements<'a>(
    values: impl ExactSizeIterator<Item = &'a Value>,
    from: &Type,
    to: &Type,
    may_convert_twice: bool,
) -> Result<(Type, Vec<Value>)> {
    if values.len() == 0 {
        let element =
            from.converted(to).ok_or_else(|| mismatch(from, to).within("in the elements"))?;
        // Only a bare `Any` is filled in from the type of elements that are not there.
        let element = if *to == Type::Any { element } else { to.without_optional() };
        return Ok((element, Vec::new()));
    }
    let converted = convert_each(values, to)?;
    // Each element may have gained a large default, and what follows walks them all.
    Budget::default().charge(converted.iter().map(Value::weight).fold(0, usize::saturating_add))?;
    if !to.has_any() {
        return Ok((to.without_optional(), converted));
    }
    // What has no type yet takes that of the others.
    let types: Vec<Type> = converted.iter().map(Value::ty).filter(|ty| *ty != Type::Any).collect();
    if types.is_empty() {
        return Ok((Type::Any, converted));
    }
    let element = unify(&types).ok_or_else(no_common_type)?;
    let converted = convert_each(converted.iter(), &element)?;
    if !element.has_any() || !converted.iter().all(Value::is_wholly_known) {
        return Ok((element, converted));
    }
    // Each element has filled in `Any` for itself, and they have to agree. Except in a set, a
    // second conversion may make them.
    let mut types: Vec<Type> =
        converted.iter().map(Value::ty).filter(|ty| *ty != Type::Any).collect();
    types.dedup();
    match &types[..] {
        [] => Ok((element, converted)),
        [only] => Ok((only.clone(), converted)),
        _ => {
            let element = unify(&types)
                .filter(|unified| may_convert_twice && !unified.has_any())
                .ok_or_else(no_common_type)?;
            let converted = convert_each(converted.iter(), &element)?;
            Ok((element, converted))
        }
    }
}

fn convert_each<'a>(values: impl Iterator<Item = &'a Value>, to: &Type) -> Result<Vec<Value>> {
    values.map(|value| value.convert(to).map_err(|error| error.within("in an element"))).collect()
}

fn tuple(items: &[Value], types: &[Type]) -> Result<Value> {
    if items.len() != types.len() {
        return Err(Error::invalid(format!("a tuple of length {} is needed", types.len())));
    }
    let converted = items.iter().zip(types).enumerate().map(|(index, (item, ty))| {
        item.convert(ty).map_err(|error| error.within(format_args!("in element {index}")))
    });
    Ok(Value::tuple(converted.collect::<Result<Vec<_>>>()?))
}

fn object(entries: &ByName<Value>, attributes: &ByName<Attribute>) -> Result<Value> {
    let converted = attributes.iter().map(|(name, attribute)| {
        let value = match (entries.get(name), &attribute.default) {
            (Some(value), Some(default)) if value.is_null() && !default.is_null() => {
                default.clone().marked(value.marks)
            }
            (Some(value), _) => value
                .convert(&attribute.ty)
                .map_err(|error| error.within(format_args!("in attribute `{name}`")))?,
            (None, Some(default)) => default.clone(),
            (None, None) => {
                return Err(Error::invalid(format!("the attribute `{name}` is missing")));
            }
        };
        Ok((name.clone(), value))
    });
    Ok(Value::object(converted.collect::<Result<Vec<_>>>()?))
}

impl Type {
    /// The type that a value of this type has after conversion to `to`, or `None` if no such
    /// value converts. A particular one may still fail, as most strings do to a number.
    pub fn converted(&self, to: &Type) -> Option<Type> {
        Some(match (self, to) {
            (_, Type::Any) => self.clone(),
            (Type::Any, _) => to.without_optional(),
            _ if self == to && !to.has_any() && !to.has_optional() => to.clone(),
            (Type::Bool, Type::Number) | (Type::Number, Type::Bool) => return None,
            _ if self.is_primitive() && to.is_primitive() => to.clone(),
            (Type::List(_) | Type::Set(_) | Type::Tuple(_), Type::List(element)) => {
                Type::list(self.converted_element(element)?)
            }
            (Type::List(_) | Type::Set(_) | Type::Tuple(_), Type::Set(element)) => {
                Type::set(self.converted_element(element)?)
            }
            (Type::Map(_) | Type::Object(_), Type::Map(element)) => {
                Type::map(self.converted_element(element)?)
            }
            (Type::Tuple(from), Type::Tuple(to)) if from.len() == to.len() => Type::Tuple(
                from.iter()
                    .zip(to.iter())
                    .map(|(from, to)| from.converted(to))
                    .collect::<Option<_>>()?,
            ),
            (Type::Map(_) | Type::Object(_), Type::Object(attributes)) => {
                let converted = attributes
                    .iter()
                    .map(|(name, to)| Some((name.clone(), self.converted_attribute(name, to)?)));
                Type::object(converted.collect::<Option<Vec<_>>>()?)
            }
            _ => return None,
        })
    }

    fn converted_element(&self, to: &Type) -> Option<Type> {
        let mut parts = Vec::new();
        self.for_each_part(|part| parts.push(part.converted(to)));
        let parts: Vec<Type> = parts.into_iter().collect::<Option<_>>()?;
        if parts.is_empty() {
            return Some(to.without_optional());
        }
        // A tuple's elements, unlike an object's, cannot agree on `Any` unless they all are.
        unify(&parts).filter(|unified| {
            *unified != Type::Any
                || !self.is_sequence()
                || parts.iter().all(|part| *part == Type::Any)
        })
    }

    fn converted_attribute(&self, name: &str, to: &Attribute) -> Option<Type> {
        let when_absent = || to.default.as_ref().map(|_| to.ty.without_optional());
        match self {
            Type::Object(attributes) => {
                attributes.get(name).map_or_else(when_absent, |from| from.ty.converted(&to.ty))
            }
            _ => self.element()?.converted(&to.ty).or_else(when_absent),
        }
    }
}
