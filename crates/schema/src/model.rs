//! A type's schema in the form that the checks read. Nested blocks, nested attributes and the
//! fields of object types are all members.

use rlint_sdk::Constraint;
use rlint_sdk::schema::{AttributeSchema, BlockSchema, Nesting};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use terraform::value::{self, Type};

use crate::members::Members;
use crate::validators::{Group, Items, Limit};

/// What a block or an object holds.
#[derive(Default)]
pub struct Shape {
    /// Which members the provider refuses together, and which it needs.
    pub groups: Vec<Group>,
    pub members: Members,
    /// Its source cannot vouch that it has no other members.
    pub open: bool,
    pub deprecated: bool,
    /// The type that its deprecation names.
    pub replacement: Option<String>,
}

#[derive(Default)]
pub struct Member {
    pub syntax: Syntax,
    /// How many times it must be written.
    pub least: usize,
    /// How many blocks there may be.
    pub most: Option<usize>,
    pub read_only: bool,
    pub deprecated: bool,
    /// The type, or the name or dotted path of the member, that its deprecation names.
    pub replacement: Option<String>,
    pub sensitive: bool,
    /// What a value must convert to. Blocks and nested attributes have none.
    pub ty: Option<Type>,
    pub constraint: Option<Box<Constraint>>,
    /// What the provider's validator asks of the value, or of each element.
    pub limit: Option<Box<Limit>>,
    /// Whether `limit` is that of an earlier major.
    pub lists_may_have_grown: bool,
    pub items: Items,
    /// The objects that it is made of.
    pub inner: Option<(Repeat, Shape)>,
}

/// How a member is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Syntax {
    #[default]
    Argument,
    Block,
    /// A list or set of objects, or a member whose source cannot tell.
    Either,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Repeat {
    Once,
    /// A list or a set.
    Sequence,
    Map,
}

impl From<BlockSchema> for Shape {
    fn from(schema: BlockSchema) -> Self {
        let attributes = (schema.attributes.into_iter()).map(|(name, it)| (name, attribute(it)));
        let blocks = (schema.blocks.into_iter()).map(|(name, it)| (name, block(it)));
        let members = attributes.chain(blocks).collect();
        Self { members, deprecated: schema.deprecated, ..Self::default() }
    }
}

impl From<Option<Nesting>> for Repeat {
    fn from(nesting: Option<Nesting>) -> Self {
        match nesting {
            None | Some(Nesting::Single | Nesting::Group) => Self::Once,
            Some(Nesting::List | Nesting::Set) => Self::Sequence,
            Some(Nesting::Map) => Self::Map,
        }
    }
}

fn block(schema: BlockSchema) -> Member {
    let repeat = Repeat::from(schema.nesting);
    let most = schema.max_items.or((repeat == Repeat::Once).then_some(1));
    Member {
        syntax: Syntax::Block,
        least: schema.min_items.unwrap_or(0) as usize,
        most: most.map(|most| most as usize),
        deprecated: schema.deprecated,
        inner: Some((repeat, schema.into())),
        ..Member::default()
    }
}

fn attribute(schema: AttributeSchema) -> Member {
    let mut member = match schema.nested {
        Some(nested) => {
            Member { inner: Some((nested.nesting.into(), nested.into())), ..Member::default() }
        }
        None => Member::of_type(parse_type(&schema.value_type).unwrap_or(Type::Any)),
    };
    for (path, constraint) in schema.field_constraints {
        let field = (path.split('.'))
            .try_fold(&mut member, |outer, name| outer.inner.as_mut()?.1.members.get_mut(name));
        if let Some(field) = field {
            field.constraint = Some(constraint.into());
        }
    }
    Member {
        least: schema.required.into(),
        read_only: !schema.required && !schema.optional,
        deprecated: schema.deprecated,
        sensitive: schema.sensitive || schema.write_only,
        constraint: schema.constraint.map(Box::new),
        ..member
    }
}

impl Member {
    /// An optional argument. Its fields are optional too, as they are when written as blocks.
    pub(crate) fn of_type(ty: Type) -> Self {
        let (repeat, element) = match &ty {
            Type::List(element) | Type::Set(element) => (Repeat::Sequence, &**element),
            Type::Map(element) => (Repeat::Map, &**element),
            other => (Repeat::Once, other),
        };
        let mut member = Self::default();
        if let Type::Object(fields) = element {
            let fields = fields.iter();
            let members = fields.map(|(name, it)| (name.to_string(), Self::of_type(it.ty.clone())));
            let shape = Shape { members: members.collect(), ..Shape::default() };
            member.inner = Some((repeat, shape));
            if repeat == Repeat::Sequence {
                member.syntax = Syntax::Either;
            }
        }
        member.ty = Some(ty);
        member
    }
}

/// Reads a type in the notation of `terraform providers schema -json`.
fn parse_type(json: &Json) -> Option<Type> {
    let Json::Array(parts) = json else {
        return match json.as_str()? {
            "string" => Some(Type::String),
            "number" => Some(Type::Number),
            "bool" => Some(Type::Bool),
            "dynamic" => Some(Type::Any),
            _ => None,
        };
    };
    let [kind, inner] = &parts[..] else {
        return None;
    };
    match kind.as_str()? {
        "list" => parse_type(inner).map(Type::list),
        "set" => parse_type(inner).map(Type::set),
        "map" => parse_type(inner).map(Type::map),
        "object" => {
            let fields = inner.as_object()?.iter();
            let fields = fields.map(|(name, ty)| Some((value::text(name), parse_type(ty)?)));
            fields.collect::<Option<Vec<_>>>().map(Type::object)
        }
        _ => None,
    }
}
