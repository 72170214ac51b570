//! Pairs a module's resources, data sources and provider blocks with their schemas.

use rlint_sdk::schema::TypeKind;
use rlint_sdk::values::nearest;
use rustc_hash::FxHashMap;
use terraform::{Address, Block, Kind, Module, Sources};

use crate::mistakes::{Collector, Mistake, Problem};
use crate::support::advice::suggestion;
use schema::{Provider, Schemas, Shape};

/// A top-level block whose schema is known.
pub(super) struct Object<'a> {
    pub block: &'a Block<'a>,
    pub provider: &'a Provider,
    pub shape: &'a Shape,
}

#[derive(Default)]
pub(super) struct Objects<'a> {
    all: Vec<Object<'a>>,
    by_address: FxHashMap<Address<'a>, usize>,
}

impl<'a> Object<'a> {
    pub(super) fn collector<'m>(&self, mistakes: &'m mut Vec<Mistake<'a>>) -> Collector<'a, 'm> {
        Collector { provider: self.provider, mistakes }
    }
}

impl<'a> Objects<'a> {
    /// Also notes the types that do not exist or are deprecated.
    pub(super) fn new(
        module: &'a Module,
        sources: &Sources,
        schemas: &'a Schemas,
        mistakes: &mut Vec<Mistake<'a>>,
    ) -> Self {
        let mut objects = Self::default();
        if may_have_lost_requirements(module) {
            return objects;
        }
        let mut providers = FxHashMap::default();
        let mut provider_named = |name: &'a str| {
            *providers.entry(name).or_insert_with(|| schemas.find(module, name, sources))
        };

        for block in module.blocks(Kind::Provider) {
            if let Some(provider) = provider_named(block.name()) {
                let shape = provider.shape(TypeKind::Provider, provider.name());
                objects.add(block, provider, shape);
            }
        }
        let of_kind = |kind| move |block| (kind, block);
        let typed = (module.blocks(Kind::Resource).iter())
            .map(of_kind(TypeKind::Resource))
            .chain(module.data_sources().map(of_kind(TypeKind::Data)))
            .chain((module.blocks(Kind::Ephemeral).iter()).map(of_kind(TypeKind::Ephemeral)));
        for (kind, block) in typed {
            if let Some(provider) = block.provider().and_then(|it| provider_named(it.name)) {
                let shape = look_up(kind, block, Collector { provider, mistakes });
                objects.add(block, provider, shape);
            }
        }
        objects
    }

    fn add(&mut self, block: &'a Block<'a>, provider: &'a Provider, shape: Option<&'a Shape>) {
        if let Some(shape) = shape {
            self.by_address.extend(Address::of(block).map(|address| (address, self.all.len())));
            self.all.push(Object { block, provider, shape });
        }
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

/// A block that did not parse may be the one that names another source or version.
fn may_have_lost_requirements(module: &Module) -> bool {
    let mut files = module.files().iter();
    files.any(|file| !file.errors().is_empty() && file.text().contains("required_providers"))
        && module.settings().required_providers.is_empty()
}

fn look_up<'a>(
    kind: TypeKind,
    block: &Block<'a>,
    mut collector: Collector<'a, '_>,
) -> Option<&'a Shape> {
    let (provider, name) = (collector.provider, block.type_name());
    if provider.lacks(kind, name) {
        let others = [TypeKind::Resource, TypeKind::Data, TypeKind::Ephemeral];
        let advice = match others.into_iter().find(|&it| !provider.lacks(it, name)) {
            Some(other) => format!(", only a {} of that name", noun(other)),
            None => suggestion(nearest(name, provider.type_names(kind))),
        };
        let message = format!("there is no {} `{name}`{advice}", noun(kind));
        collector.add(Problem::UnknownType, block.header(), message);
    }
    let shape = provider.shape(kind, name)?;
    if shape.deprecated {
        let message = format!("the {} `{name}` is deprecated", noun(kind));
        collector.add(Problem::DeprecatedArgument, block.header(), message);
    }
    Some(shape)
}

fn noun(kind: TypeKind) -> &'static str {
    match kind {
        TypeKind::Provider => "provider",
        TypeKind::Resource => "resource type",
        TypeKind::Data => "data source",
        TypeKind::Ephemeral => "type of ephemeral resource",
    }
}
