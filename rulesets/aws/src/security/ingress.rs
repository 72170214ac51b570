//! Security groups that admit the whole internet.

use common::condition::is_one_of;
use common::security::ports::{self, Opening, Service};
use rlint_sdk::plan::{Block, Plan};

const GROUPS: [&str; 2] = ["aws_security_group", "aws_default_security_group"];
const RULES: [&str; 2] = ["aws_security_group_rule", "aws_vpc_security_group_ingress_rule"];
const SOURCES: [&str; 4] = ["cidr_blocks", "ipv6_cidr_blocks", "cidr_ipv4", "cidr_ipv6"];
const OTHERS: [&str; 5] = ["type", "protocol", "ip_protocol", "from_port", "to_port"];

pub(super) fn admin_ports(plan: &mut Plan) {
    Opening::report_all(plan, find_all, Service::Admin);
    super::by_table(plan);
}

pub(super) fn database_ports(plan: &mut Plan) {
    Opening::report_all(plan, find_all, Service::Database);
}

fn find_all(plan: &mut Plan) -> Vec<Opening> {
    let paths = || SOURCES.into_iter().chain(OTHERS);
    let inline = Vec::from_iter(paths().map(|path| format!("ingress.{path}")));
    let groups = common::resources(plan, &GROUPS, inline.iter().map(String::as_str));
    let mut rules = common::resources(plan, &RULES, paths());
    rules.retain(|rule| rule.type_name != RULES[0] || rule.body.text("type") == Some("ingress"));
    let inline = groups.iter().flat_map(|group| group.body.blocks_at("ingress"));
    inline.chain(rules.iter().map(|rule| &rule.body)).filter_map(opening).collect()
}

fn opening(rule: &Block) -> Option<Opening> {
    let source = ports::open_source(rule, &SOURCES, ports::is_whole_internet)?;
    let protocol = &rule.argument("protocol").or(rule.argument("ip_protocol"))?.value;
    if is_one_of(protocol, "-1|all")? {
        return Opening::find(rule, source, |_| true);
    }
    let [first, last] = ["from_port", "to_port"].map(|it| rule.argument(it)?.value.as_integer());
    let (range, is_tcp) = (first?..=last?, is_one_of(protocol, "tcp|6")?);
    Opening::find(rule, source, |port| is_tcp && range.contains(&port))
}
