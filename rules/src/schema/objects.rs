//! Pairs a module's resources, data sources and provider blocks with their schemas.

use rlint_sdk::schema::TypeKind;
use rustc_hash::FxHashMap;
use schema::{Name, Shape, Target};
use terraform::{Address, Block};

use super::names;
use crate::mistakes::{Collector, Mistake, Problem};

/// A top-level block whose schema is known.
#[derive(Clone, Copy)]
pub(super) struct Object<'a> {
    pub block: &'a Block<'a>,
    pub target: Target<'a>,
    pub shape: &'a Shape,
    /// Its type's.
    pub name: Name<'a>,
}

#[derive(Default)]
pub(super) struct Objects<'a> {
    all: Vec<Object<'a>>,
    by_address: FxHashMap<Address<'a>, usize>,
}

impl<'a> Object<'a> {
    pub(super) fn collector<'m>(&self, mistakes: &'m mut Vec<Mistake<'a>>) -> Collector<'a, 'm> {
        Collector { target: self.target, mistakes }
    }

    /// The name of its member at `path`.
    pub(super) fn member<'p>(&self, path: &'p [&'p str]) -> Name<'p>
    where
        'a: 'p,
    {
        Name { path, ..self.name }
    }
}

impl<'a> Objects<'a> {
    /// Also notes the types that do not exist or are deprecated.
    pub(super) fn new(
        blocks: impl Iterator<Item = (TypeKind, &'a Block<'a>, Target<'a>)>,
        mistakes: &mut Vec<Mistake<'a>>,
    ) -> Self {
        let mut objects = Self::default();
        for (kind, block, target) in blocks {
            let is_provider = kind == TypeKind::Provider;
            let type_name = if is_provider { target.schema.name() } else { block.type_name() };
            let name = Name { kind, type_name, path: &[] };
            let shape = target.schema.shape(kind, type_name);
            if !is_provider {
                check_type(name, shape, block, &mut Collector { target, mistakes });
            }
            if let Some(shape) = shape {
                objects.by_address.extend(Address::of(block).map(|it| (it, objects.all.len())));
                objects.all.push(Object { block, target, shape, name });
            }
        }
        objects
    }

    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Object<'a>> {
        self.all.iter()
    }

    pub(super) fn get(&self, address: Address<'a>) -> Option<&Object<'a>> {
        Some(&self.all[*self.by_address.get(&address)?])
    }
}

fn check_type<'a>(
    name: Name,
    shape: Option<&Shape>,
    block: &Block<'a>,
    collector: &mut Collector<'a, '_>,
) {
    let (target, Name { kind, type_name, .. }) = (collector.target, name);
    if let Some(shape) = shape.filter(|shape| shape.deprecated) {
        let advice = names::deprecated(target, name, shape.replacement.as_deref());
        let message = format!("the {} `{type_name}` is deprecated{advice}", noun(kind));
        collector.add(Problem::DeprecatedArgument, block.header(), message);
    }
    if target.schema.lacks(kind, type_name)
        && let Some(unknown) = names::unknown(target, name, target.schema.type_names(kind))
    {
        let others = [TypeKind::Resource, TypeKind::Data, TypeKind::Ephemeral];
        let other = others.into_iter().find(|&it| target.schema.has(it, type_name));
        let advice = match other {
            Some(other) if target.earlier(name).is_none() => {
                // Releases often add the data source of a resource type.
                if target.may_differ() {
                    return;
                }
                format!(", only a {} of that name", noun(other))
            }
            _ => unknown.advice,
        };
        let message = format!("there is no {} `{type_name}`{advice}", noun(kind));
        collector.add(Problem::UnknownType, block.header(), message);
    }
}

fn noun(kind: TypeKind) -> &'static str {
    match kind {
        TypeKind::Provider => "provider",
        TypeKind::Resource => "resource type",
        TypeKind::Data => "data source",
        TypeKind::Ephemeral => "type of ephemeral resource",
    }
}
