//! Exposures that a setting of the resource's server or account can close.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

use common::condition::Condition;
use common::security::exposures;
use common::security::target::Candidates;
use rlint_sdk::plan::{Instance, Plan};

struct Ownership {
    types: &'static [&'static str],
    /// The arguments by which a resource may refer to its owner.
    links: &'static [&'static str],
    /// When an owner leaves the exposure open.
    is_open: &'static str,
}

const SERVERS: Ownership = Ownership {
    types: &[
        "azurerm_mssql_server",
        "azurerm_sql_server",
        "azurerm_postgresql_server",
        "azurerm_postgresql_flexible_server",
        "azurerm_mysql_server",
        "azurerm_mysql_flexible_server",
        "azurerm_mariadb_server",
        "azurerm_synapse_workspace",
        "azurerm_cosmosdb_postgresql_cluster",
        "azurerm_mongo_cluster",
        "azurerm_redis_cache",
    ],
    links: &[
        "server_id",
        "server_name",
        "synapse_workspace_id",
        "cluster_id",
        "mongo_cluster_id",
        "redis_cache_name",
    ],
    is_open: "public_network_access_enabled?=true & public_network_access?!=Disabled",
};

const ACCOUNTS: Ownership = Ownership {
    types: &["azurerm_storage_account"],
    links: &["storage_account_id", "storage_account_name"],
    is_open: "allow_nested_items_to_be_public?=true & allow_blob_public_access?=true",
};

pub(super) fn firewalls(plan: &mut Plan) {
    check(plan, &SERVERS);
}

pub(super) fn containers(plan: &mut Plan) {
    check(plan, &ACCOUNTS);
}

fn check(plan: &mut Plan, ownership: &Ownership) {
    let (is_open, owners) = (Condition::parse(ownership.is_open), OnceCell::new());
    // By type and address: the arguments that refer to an owner.
    let children = RefCell::new(BTreeMap::new());
    let may_close = |plan: &mut Plan, exposed: &Instance| {
        let owners = owners.get_or_init(|| {
            let paths = is_open.paths("");
            common::resources(
                plan,
                ownership.types,
                paths.iter().map(String::as_str).chain(["name"]),
            )
        });
        let candidates = Candidates { instances: owners, name: "name" };
        let mut children = children.borrow_mut();
        let children = children.entry(exposed.type_name.clone()).or_insert_with(|| {
            let all =
                common::resources(plan, &[&exposed.type_name], ownership.links.iter().copied());
            BTreeMap::from_iter(all.into_iter().map(|it| (it.address, it.body.arguments)))
        });
        let link = children
            .get(&exposed.address)
            .and_then(|all| all.iter().find(|it| !it.value.is_null()));
        let owner = candidates.referred_to_by(link);
        candidates.matching(owner).any(|it| !is_open.holds(&it.body))
            || owner.is_left_to_callers(plan)
    };
    exposures::check_unless(plan, super::EXPOSURES, may_close);
}
