//! The ports that must not be open to the whole internet.

use rlint_sdk::plan::{Argument, Block, Place, Plan, Value};

use crate::cidr::Cidr;

const ADMIN: [(i64, &str); 12] = [
    (22, "SSH"),
    (3389, "RDP"),
    (23, "Telnet"),
    (135, "RPC"),
    (139, "NetBIOS"),
    (445, "SMB"),
    (2375, "Docker"),
    (2376, "Docker"),
    (5900, "VNC"),
    (5985, "WinRM"),
    (5986, "WinRM"),
    (10250, "the kubelet"),
];
const DATABASE: [(i64, &str); 11] = [
    (1433, "SQL Server"),
    (1521, "Oracle"),
    (2379, "etcd"),
    (3306, "MySQL"),
    (5432, "PostgreSQL"),
    (5439, "Redshift"),
    (6379, "Redis"),
    (9042, "Cassandra"),
    (9200, "Elasticsearch"),
    (11211, "Memcached"),
    (27017, "MongoDB"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Service {
    Admin,
    Database,
}

/// A firewall's rule that lets the whole internet reach one of the ports.
pub struct Opening {
    service: Service,
    port: (i64, &'static str),
    place: Place,
    causes: Vec<Place>,
}

impl Opening {
    /// `source` admits the internet to `rule`. A rule that opens both kinds of port is about the admin one.
    pub fn find(rule: &Block, source: &Argument, is_open: impl Fn(i64) -> bool) -> Option<Self> {
        let first =
            |ports: &[(i64, &'static str)]| ports.iter().copied().find(|&(port, _)| is_open(port));
        let admin = first(&ADMIN).map(|port| (Service::Admin, port));
        let (service, port) = admin.or_else(|| Some((Service::Database, first(&DATABASE)?)))?;
        Some(Self { service, port, place: source.place, causes: rule.places() })
    }

    /// `find_all` runs once in a plan, for the rules about both services.
    pub fn report_all(plan: &mut Plan, find_all: fn(&mut Plan) -> Vec<Self>, service: Service) {
        let openings = plan.shared(find_all);
        for Self { port: (number, name), place, causes, .. } in
            openings.iter().filter(|it| it.service == service)
        {
            let message = format!(
                "the whole internet can reach port {number} ({name}); admit only the ranges that need it"
            );
            plan.report(*place, message).causes(causes.iter().copied());
        }
    }
}

pub fn is_whole_internet(source: &Value) -> bool {
    source.as_str().and_then(Cidr::parse).is_some_and(|range| range.prefix == 0)
}

/// The first of the arguments at `paths` that holds a source which `is_open`.
pub fn open_source<'b>(
    rule: &'b Block,
    paths: &[&str],
    is_open: fn(&Value) -> bool,
) -> Option<&'b Argument> {
    paths
        .iter()
        .flat_map(|path| rule.arguments_at(path))
        .find(|it| it.value.items().iter().any(is_open))
}

/// Whether `N`, `N-M` or `*` holds `port`. `None` if it is not known.
pub fn holds(range: &Value, port: i64) -> Option<bool> {
    let text = range.as_str()?.trim();
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let bounds = first.trim().parse::<i64>().ok().zip(last.trim().parse::<i64>().ok());
    Some(text == "*" || bounds.is_some_and(|(first, last)| (first..=last).contains(&port)))
}
