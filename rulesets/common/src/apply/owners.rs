//! Finds the resource that an argument refers to, such as a subnet's network.

use std::collections::BTreeMap;

use rlint_sdk::plan::Instance;

use super::Tables;
use super::root::Root;
use crate::identity::Identity;
use crate::table::entries;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Owner<'r> {
    /// The address of an instance of the plan.
    Instance(&'r str),
    /// Something outside it: the provider configuration, then its ID or name, and its scopes.
    Outside(&'r str, Vec<Identity>),
}

/// Resolves one link, such as `vpc_id>aws_vpc`: an argument, and the types that it may refer to.
pub(super) struct Owners<'r> {
    root: &'r Root,
    argument: &'static str,
    types: &'static str,
    /// Those within which the names of those types are unique.
    scopes: Vec<&'static str>,
    by_name: BTreeMap<Owner<'r>, &'r str>,
}

impl<'r> Owners<'r> {
    pub(super) fn new(root: &'r Root, tables: &Tables, link: &'static str) -> Self {
        let (argument, types) = link.split_once('>').unwrap_or((link, ""));
        let mut owners =
            Self { root, argument, types, scopes: Vec::new(), by_name: BTreeMap::new() };
        for type_name in types.split_terminator('|') {
            let mut rows = tables.names.rows_of(type_name);
            let Some([name, scopes]) = rows.find(|[name, _]| !name.contains('.')) else { continue };
            // A name that is unique within some other resource does not tell which is meant.
            if !entries(scopes).all(|scope| scope == "global" || tables.scopes.contains(&scope)) {
                continue;
            }
            owners.scopes = entries(scopes).filter(|&scope| scope != "global").collect();
            for instance in root.instances(type_name).iter().filter(|it| !it.may_be_absent) {
                if let Some(named) = owners.outside(instance, name) {
                    owners.by_name.insert(named, &instance.address);
                }
            }
        }
        owners
    }

    /// `None` if it cannot be told.
    pub(super) fn of(&self, child: &'r Instance) -> Option<Owner<'r>> {
        let mut origins = child.body.argument(self.argument)?.value.origins.iter();
        let is_owner = |type_name: &str| self.types.split('|').any(|it| it == type_name);
        if let Some(origin) = origins.find(|it| !it.is_data && is_owner(&it.type_name)) {
            // A name means the resource of that name where the child is, if that is another.
            let is_name = origin.attribute == "name";
            return match self.outside(child, self.argument).filter(|_| is_name) {
                Some(named) if self.is_elsewhere(&named, &origin.instance) => {
                    Some(self.resolve(named))
                }
                _ => (!origin.is_vague()).then_some(Owner::Instance(&origin.instance)),
            };
        }
        self.outside(child, self.argument).map(|named| self.resolve(named))
    }

    fn resolve(&self, named: Owner<'r>) -> Owner<'r> {
        self.by_name.get(&named).map_or(named, |address| Owner::Instance(address))
    }

    fn is_elsewhere(&self, named: &Owner<'r>, address: &str) -> bool {
        let is_known = |it: &Identity| matches!(it, Identity::Text(_));
        matches!(named, Owner::Outside(_, parts) if parts.iter().all(is_known))
            && self.by_name.get(named) != Some(&address)
    }

    fn outside(&self, instance: &'r Instance, argument: &str) -> Option<Owner<'r>> {
        let name = Identity::of(instance.body.argument(argument))?;
        if name == Identity::Absent || instance.provider.is_empty() {
            return None;
        }
        let scopes =
            self.scopes.iter().map(|scope| self.root.scope(instance, &instance.body, scope));
        let parts = [Some(name)].into_iter().chain(scopes).collect::<Option<_>>()?;
        Some(Owner::Outside(&instance.provider, parts))
    }
}
