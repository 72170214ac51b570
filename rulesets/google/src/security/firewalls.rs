//! Firewall rules that admit the whole internet.

use common::condition::{Condition, is_empty, is_one_of};
use common::security::ports::{self, Opening, Service};
use rlint_sdk::plan::{Block, Plan};

/// How one kind of rule is written.
struct Form {
    types: &'static [&'static str],
    admits: &'static str,
    sources: &'static str,
    /// The nested blocks that each have a protocol and its ports.
    traffic: &'static str,
    protocol: &'static str,
}

const FORMS: [Form; 2] = [
    Form {
        types: &["google_compute_firewall"],
        admits: "direction?=INGRESS & disabled?=false",
        sources: "source_ranges",
        traffic: "allow",
        protocol: "protocol",
    },
    Form {
        types: &[
            "google_compute_firewall_policy_rule",
            "google_compute_network_firewall_policy_rule",
            "google_compute_region_network_firewall_policy_rule",
        ],
        admits: "direction?=INGRESS & disabled?=false & action=allow & !match.src_region_codes",
        sources: "match.src_ip_ranges",
        traffic: "match.layer4_configs",
        protocol: "ip_protocol",
    },
];

pub(super) fn admin_ports(plan: &mut Plan) {
    Opening::report_all(plan, find_all, Service::Admin);
}

pub(super) fn database_ports(plan: &mut Plan) {
    Opening::report_all(plan, find_all, Service::Database);
}

fn find_all(plan: &mut Plan) -> Vec<Opening> {
    FORMS.iter().flat_map(|form| form.openings(plan)).collect()
}

impl Form {
    fn openings(&self, plan: &mut Plan) -> Vec<Opening> {
        let admits = Condition::parse(self.admits);
        let mut paths = admits.paths("");
        paths.extend([self.protocol, "ports"].map(|name| format!("{}.{name}", self.traffic)));
        let rules = common::resources(
            plan,
            self.types,
            paths.iter().map(String::as_str).chain([self.sources]),
        );
        let opening = |rule: &Block| {
            let source = ports::open_source(rule, &[self.sources], ports::is_whole_internet)?;
            let traffic = rule.blocks_at(self.traffic);
            Opening::find(rule, source, |port| traffic.iter().any(|it| self.allows(it, port)))
        };
        rules.iter().map(|it| &it.body).filter(|it| admits.holds(it)).filter_map(opening).collect()
    }

    fn allows(&self, traffic: &Block, port: i64) -> bool {
        let ranges = traffic.argument("ports").map(|it| &it.value).filter(|it| !is_empty(it));
        traffic
            .argument(self.protocol)
            .is_some_and(|it| is_one_of(&it.value, "tcp|6|all") == Some(true))
            && ranges
                .is_none_or(|all| all.items().iter().any(|it| ports::holds(it, port) == Some(true)))
    }
}
