//! The instances that the tables are about. One question serves all the rules.

use std::collections::BTreeMap;
use std::rc::Rc;

use rlint_sdk::Query;
use rlint_sdk::plan::{Block, Data, Instance, Plan};
use rustc_hash::FxHashMap;

use super::{Tables, combinations, conflicts, names, networks, references};
use crate::identity::Identity;
use crate::memo::{Memo, remembered};

const IGNORED: &str = "lifecycle.ignore_changes";

pub(super) struct Root {
    /// Each in the order in which they are written.
    pub by_type: BTreeMap<String, Vec<Instance>>,
    providers: BTreeMap<String, Block>,
}

/// What to ask for, by resource type.
#[derive(Default)]
pub(super) struct Wanted(FxHashMap<String, Query>);

impl Wanted {
    fn query(&mut self, type_name: &str) -> &mut Query {
        self.0.entry(type_name.into()).or_insert_with(|| Query::resource(type_name))
    }

    pub(super) fn add(
        &mut self,
        type_name: &str,
        paths: impl IntoIterator<Item = impl AsRef<str>>,
    ) {
        let all = &mut self.query(type_name).select.attributes;
        for path in paths {
            // An entry may go on with a default, or with the type that it refers to.
            let path = path.as_ref().split(['=', '>']).next().unwrap_or_default();
            if !path.is_empty() && !all.iter().any(|known| known == path) {
                all.push(path.into());
            }
        }
    }

    pub(super) fn add_ignored_changes(&mut self, type_name: &str) {
        self.query(type_name).select.written = vec![IGNORED.into()];
    }
}

impl Root {
    pub(super) fn of(plan: &mut Plan, tables: &'static Tables) -> Rc<Self> {
        plan.shared(|plan| {
            let mut root = Self { by_type: BTreeMap::new(), providers: BTreeMap::new() };
            let queries = queries(plan, tables);
            let mut by_type = FxHashMap::<_, Vec<_>>::default();
            for instance in plan.instances(queries) {
                if instance.body.keyword == "provider" {
                    root.providers.insert(instance.address, instance.body);
                } else {
                    by_type.entry(instance.type_name.clone()).or_default().push(instance);
                }
            }
            root.by_type.extend(by_type);
            root
        })
    }

    pub(super) fn instances(&self, type_name: &str) -> &[Instance] {
        self.by_type.get(type_name).map_or(&[], Vec::as_slice)
    }

    /// The value of an entry such as `region` or `egress=false` in `block`, which is in `instance`.
    /// If it is not set, that after the `=` counts, or else the provider's.
    pub(super) fn scope(
        &self,
        instance: &Instance,
        block: &Block,
        entry: &str,
    ) -> Option<Identity> {
        let (name, default) = entry.split_once('=').unwrap_or((entry, ""));
        match Identity::of(block.argument(name))? {
            Identity::Absent if !default.is_empty() => Some(Identity::Text(default.into())),
            Identity::Absent => {
                let provider = self.providers.get(&instance.provider);
                Some(
                    Identity::of(provider.and_then(|it| it.argument(name)))
                        .unwrap_or(Identity::Absent),
                )
            }
            own => Some(own),
        }
    }
}

fn queries(plan: &Plan, tables: &'static Tables) -> Vec<Query> {
    let mut wanted = Wanted::default();
    let present: Vec<_> = plan.types("resource").collect();
    for &type_name in &present {
        wanted.0.extend(own_query(tables, type_name).map(|query| (type_name.into(), query)));
    }
    for &type_name in &present {
        conflicts::want(tables, type_name, &present, &mut wanted);
    }
    let mut all = Vec::from_iter(wanted.0.into_values());
    if !all.is_empty() {
        all.push(Query::new("provider", [tables.provider]).attributes(tables.scopes));
    }
    all
}

/// What to ask of a type whichever others are present.
fn own_query(tables: &'static Tables, type_name: &str) -> Option<Query> {
    thread_local!(static QUERIES: Memo<Option<Query>> = Memo::default());
    remembered(&QUERIES, tables, type_name, || {
        let mut wanted = Wanted::default();
        names::want(tables, type_name, &mut wanted);
        networks::want(tables, type_name, &mut wanted);
        references::want(tables, type_name, &mut wanted);
        combinations::want(tables, type_name, &mut wanted);
        wanted.0.remove(type_name)
    })
}

/// Whether `ignore_changes` may cover the argument or nested block `name`.
pub(super) fn ignores(instance: &Instance, name: &str) -> bool {
    let ignored = instance.body.arguments_at(IGNORED);
    ignored.iter().flat_map(|it| it.value.items()).any(|entry| match &entry.data {
        Data::String(path) => path == "all" || path.split(['.', '[']).next() == Some(name),
        _ => true,
    })
}
