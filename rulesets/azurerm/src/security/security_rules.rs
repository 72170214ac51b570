//! Network security rules that admit the whole internet.

use common::condition::{Condition, is_empty, is_one_of};
use common::security::ports::{self, Opening, Service};
use common::security::target::{Candidates, Target};
use rlint_sdk::plan::{Block, Plan, Value};

const SOURCES: [&str; 2] = ["source_address_prefix", "source_address_prefixes"];
const DESTINATIONS: [&str; 2] = ["destination_address_prefix", "destination_address_prefixes"];
const PORTS: [&str; 2] = ["destination_port_range", "destination_port_ranges"];
const OTHERS: [&str; 4] = ["direction", "access", "protocol", "priority"];
const GROUP: &str = "network_security_group_name";
/// No rule can come before one with this priority.
const FIRST_PRIORITY: i64 = 100;

pub(super) fn admin_ports(plan: &mut Plan) {
    Opening::report_all(plan, find_all, Service::Admin);
}

pub(super) fn database_ports(plan: &mut Plan) {
    Opening::report_all(plan, find_all, Service::Database);
}

fn find_all(plan: &mut Plan) -> Vec<Opening> {
    let paths = || SOURCES.into_iter().chain(DESTINATIONS).chain(PORTS).chain(OTHERS);
    let inline = Vec::from_iter(paths().map(|path| format!("security_rule.{path}")));
    let inline = inline.iter().map(String::as_str).chain(["name"]);
    let groups = common::resources(plan, &["azurerm_network_security_group"], inline);
    let separate =
        common::resources(plan, &["azurerm_network_security_rule"], paths().chain([GROUP]));
    let candidates = Candidates { instances: &groups, name: "name" };
    let mut rules = Vec::from_iter(
        separate.iter().map(|it| (candidates.referred_to_by(it.body.argument(GROUP)), &it.body)),
    );
    for group in &groups {
        rules.extend(
            group
                .body
                .blocks_at("security_rule")
                .into_iter()
                .map(|it| (candidates.itself(group), it)),
        );
    }
    let open_ended = groups.iter().filter(|it| it.body.may_have_more("security_rule"));
    let open_ended = Vec::from_iter(open_ended.map(|it| candidates.itself(it)));
    let denials =
        Vec::from_iter(rules.iter().copied().filter(|(_, rule)| may_deny_the_internet(rule)));
    let admits = Condition::parse(r"direction=Inbound & access=Allow & protocol=Tcp|\*");
    let opening = |&(group, rule): &(Target, &Block)| {
        let source =
            ports::open_source(rule, &SOURCES, is_internet).filter(|_| admits.holds(rule))?;
        let own = priority(rule).unwrap_or(i64::MAX);
        if own > FIRST_PRIORITY && open_ended.iter().any(|it| it.may_be(group)) {
            return None;
        }
        let earlier = denials.iter().filter(|(it, denial)| {
            it.may_be(group) && priority(denial).unwrap_or(FIRST_PRIORITY) < own
        });
        let earlier = Vec::from_iter(earlier.map(|(_, denial)| *denial));
        Opening::find(rule, source, |port| {
            values(rule, PORTS).any(|it| ports::holds(it, port) == Some(true))
                && !earlier
                    .iter()
                    .flat_map(|it| values(it, PORTS))
                    .any(|it| ports::holds(it, port) != Some(false))
        })
    };
    rules.iter().filter_map(opening).collect()
}

fn priority(rule: &Block) -> Option<i64> {
    rule.argument("priority")?.value.as_integer()
}

fn values<'b, const N: usize>(
    rule: &'b Block,
    names: [&'static str; N],
) -> impl Iterator<Item = &'b Value> {
    let arguments = names.into_iter().filter_map(|name| rule.argument(name));
    arguments.flat_map(|it| it.value.items()).filter(|it| !is_empty(it))
}

fn is_internet(source: &Value) -> bool {
    ports::is_whole_internet(source) || is_one_of(source, r"\*|Internet|Any") == Some(true)
}

fn may_deny_the_internet(rule: &Block) -> bool {
    let may_be =
        |name, patterns| values(rule, [name]).any(|it| is_one_of(it, patterns) != Some(false));
    may_be("access", "Deny")
        && may_be("direction", "Inbound")
        && may_be("protocol", r"Tcp|\*")
        && values(rule, SOURCES).any(|it| !it.is_known() || is_internet(it))
        && values(rule, DESTINATIONS).any(|it| is_one_of(it, r"\*|Any|0.0.0.0/0") != Some(false))
}
