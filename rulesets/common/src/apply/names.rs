//! Finds two instances that claim one name or priority.

use std::collections::BTreeMap;

use rlint_sdk::plan::{Argument, Block, Instance, Plan};

use super::Tables;
use super::root::{Root, Wanted};
use crate::condition::is_set;
use crate::identity::Identity;
use crate::table::entries;

pub const ABOUT: &str = "Finds two instances in one root that claim a name or priority which must be unique.

The second one fails halfway through `terraform apply`, or takes over the first. A fixed name under \
`count` or `for_each` is the same mistake. A region, a project, a resource group or a parent resource \
scopes a name. Instances with different provider configurations do not clash, unless the name is \
unique across all accounts. Names that are not known, and blocks that may have no instance, are skipped.";

const GLOBAL: &str = "global";

struct Claim<'r> {
    instance: &'r Instance,
    name: &'r Argument,
    path: &'static str,
    scopes: &'static str,
}

pub(super) fn want(tables: &Tables, type_name: &str, wanted: &mut Wanted) {
    for [path, scopes] in tables.names.rows_of(type_name) {
        let block = &path[..path.rfind('.').map_or(0, |dot| dot + 1)];
        let scopes = entries(scopes).filter(|&it| it != GLOBAL).map(|it| [block, it].concat());
        wanted.add(type_name, scopes.chain([path.into()]));
    }
}

pub fn check(plan: &mut Plan, tables: &'static Tables) {
    let root = Root::of(plan, tables);
    let mut claims = BTreeMap::<_, Vec<Claim>>::new();
    for (type_name, instances) in &root.by_type {
        for [path, scopes, shared_with, case] in tables.names.rows_of(type_name) {
            let namespace = if shared_with.is_empty() { type_name } else { shared_with };
            let (nested, argument) = path.rsplit_once('.').unwrap_or(("", path));
            for instance in instances.iter().filter(|it| !it.may_be_absent) {
                let within = match (nested, scopes) {
                    ("", GLOBAL) => GLOBAL,
                    ("", _) => &instance.provider,
                    _ => &instance.address,
                };
                for block in instance.body.blocks_at(nested) {
                    if let Some(name) = block.argument(argument)
                        && !within.is_empty()
                        && let Some(key) = key(&root, instance, block, name, scopes, case)
                    {
                        let claim = Claim { instance, name, path, scopes };
                        claims.entry((key, namespace, path, within)).or_default().push(claim);
                    }
                }
            }
        }
    }
    for mut rivals in claims.into_values() {
        rivals.sort_by_key(|claim| claim.name.place);
        for later in &rivals[1..] {
            plan.report(later.name.place, message(later, &rivals[0])).earlier(rivals[0].name.place);
        }
    }
}

fn key(
    root: &Root,
    instance: &Instance,
    block: &Block,
    name: &Argument,
    scopes: &str,
    case: &str,
) -> Option<Vec<Identity>> {
    // A name that is not known may be null, and then the provider makes one up. An ID is never null.
    let is_told = name.value.is_known() || name.name.ends_with("_id");
    let name = Identity::of_value(&name.value).filter(|_| is_told && is_set(&name.value))?;
    let scopes =
        entries(scopes).filter(|&it| it != GLOBAL).map(|it| root.scope(instance, block, it));
    let parts = [Some(name)].into_iter().chain(scopes);
    parts
        .map(|part| if case == "any-case" { part.map(Identity::in_any_case) } else { part })
        .collect()
}

fn message(later: &Claim, first: &Claim) -> String {
    let Claim { path, scopes, name, .. } = later;
    let name = name.value.as_str().map_or_else(|| "this".into(), |text| format!("{text:?}"));
    if let Some((block, argument)) = path.rsplit_once('.') {
        return format!(
            "{name} is also the `{argument}` of an earlier `{block}`; it must be unique"
        );
    }
    let parents = entries(scopes).filter_map(|scope| scope.split('=').next());
    let parents: Vec<_> = parents.map(|scope| format!("`{scope}`")).collect();
    let within = match *scopes {
        GLOBAL => " across all accounts".into(),
        "" => String::new(),
        _ => format!(" for one {}", parents.join(" and ")),
    };
    format!("{name} is also the `{path}` of {}; it must be unique{within}", first.instance.address)
}
