//! Finds ranges of addresses that a cloud refuses, alone or beside the others of their network.

use std::collections::{BTreeMap, BTreeSet};

use rlint_sdk::plan::{Instance, Place, Plan};

use super::Tables;
use super::owners::{Owner, Owners};
use super::root::{Root, Wanted, ignores};
use crate::cidr::Cidr;
use crate::condition::is_empty;
use crate::identity::Identity;
use crate::table::entries;

pub const ABOUT: &str = "Finds a subnet outside its network or overlapping another, and a range with host bits or of a size that the cloud refuses.

A subnet's network is the resource that its argument comes from, through locals and modules. No subnet \
is called outside a network that has or may have further ranges, or that is imported. Text that is no \
range at all is an invalid value, and is left to that rule.";

#[derive(Clone, Copy)]
struct Range<'r> {
    cidr: Cidr,
    place: Place,
    instance: &'r Instance,
}

#[derive(Default)]
struct Network<'r> {
    own: Vec<Range<'r>>,
    /// Those that other resources add to it.
    added: Vec<Range<'r>>,
    subnets: Vec<Range<'r>>,
    may_have_more: bool,
}

pub(super) fn want(tables: &Tables, type_name: &str, wanted: &mut Wanted) {
    for [path, role, link] in tables.networks.rows_of(type_name) {
        wanted.add(type_name, [path, link]);
        if role == "network" {
            wanted.add_ignored_changes(type_name);
        } else if !link.is_empty() {
            wanted.add(type_name, tables.scopes);
        }
    }
}

pub fn check(plan: &mut Plan, tables: &'static Tables) {
    let root = Root::of(plan, tables);
    let mut networks = BTreeMap::<Owner, Network>::new();
    let mut any_may_have_more = false;
    for (type_name, instances) in &root.by_type {
        for [path, role, link, sizes] in tables.networks.rows_of(type_name) {
            let owners = Owners::new(&root, tables, link);
            for instance in instances {
                let (ranges, is_whole) = valid_ranges(plan, instance, path, sizes);
                let owner = match link {
                    _ if role == "range" => continue,
                    "" => Some(Owner::Instance(&instance.address)),
                    _ => owners.of(instance),
                };
                any_may_have_more |= role == "extension" && may_be_any(owner.as_ref());
                let Some(network) = owner.map(|it| networks.entry(it).or_default()) else {
                    continue;
                };
                match role {
                    "network" => {
                        network.may_have_more |=
                            !is_whole || instance.is_imported || ignores(instance, path);
                        network.own.extend(ranges);
                    }
                    "extension" => {
                        network.may_have_more = true;
                        network.added.extend(ranges);
                    }
                    _ => network.subnets.extend(ranges),
                }
            }
        }
    }
    for network in networks.into_values() {
        let Network { own, added, mut subnets, may_have_more } = network;
        if !may_have_more && !any_may_have_more {
            let outside = report_outside(plan, &own, &subnets);
            subnets.retain(|subnet| !outside.contains(&subnet.place));
        }
        report_overlaps(plan, subnets);
        report_overlaps(plan, [own, added].concat());
    }
}

/// An ID that is written out is not that of a network which the plan creates.
fn may_be_any(owner: Option<&Owner>) -> bool {
    match owner {
        Some(Owner::Instance(_)) => false,
        Some(Owner::Outside(_, parts)) => !matches!(parts[0], Identity::Text(_)),
        None => true,
    }
}

/// Reports the ranges that are wrong in themselves. Gives the others, and whether those are all.
fn valid_ranges<'r>(
    plan: &mut Plan,
    instance: &'r Instance,
    path: &str,
    sizes: &str,
) -> (Vec<Range<'r>>, bool) {
    let (mut ranges, mut is_whole) = (Vec::new(), true);
    for argument in instance.body.arguments_at(path) {
        for value in argument.value.items().iter().filter(|it| !is_empty(it)) {
            let (cidr, place) = (value.as_str().and_then(Cidr::parse), argument.place);
            match cidr.map(|cidr| (cidr, fault(cidr, sizes))) {
                Some((cidr, None)) => ranges.push(Range { cidr, place, instance }),
                Some((_, Some(message))) => {
                    plan.report(place, message);
                    is_whole = false;
                }
                None => is_whole = false,
            }
        }
    }
    (ranges, is_whole)
}

/// `sizes` has the prefix lengths for IPv4, such as `16-28`, and then those for IPv6.
fn fault(cidr: Cidr, sizes: &str) -> Option<String> {
    let start = cidr.without_host_bits();
    if start != cidr {
        return Some(format!(
            "{cidr} is an address within a range, as it has host bits; did you mean {start}?"
        ));
    }
    let (largest, smallest) = entries(sizes).nth(cidr.is_v6.into())?.split_once('-')?;
    let allowed = largest.parse().ok()?..=smallest.parse().ok()?;
    let size = if cidr.prefix < *allowed.start() { "large" } else { "small" };
    let choice = if largest == smallest { String::new() } else { format!(" to a /{smallest}") };
    (!allowed.contains(&cidr.prefix))
        .then(|| format!("{cidr} is too {size}; use a /{largest}{choice}"))
}

fn report_outside(plan: &mut Plan, own: &[Range], subnets: &[Range]) -> BTreeSet<Place> {
    let mut outside = BTreeSet::new();
    for subnet in subnets {
        let mut alike = own.iter().filter(|range| range.cidr.is_v6 == subnet.cidr.is_v6);
        let Some(first) = alike.clone().next() else { continue };
        if alike.any(|range| range.cidr.contains(subnet.cidr)) {
            continue;
        }
        let (around, network) = (plan.surroundings(), &first.instance.address);
        if around.is_cut_short || around.in_unseen_modules.contains(network) {
            break;
        }
        let ranges = Vec::from_iter(own.iter().map(|range| range.cidr.to_string())).join(", ");
        let message = format!("{} is outside {network}, which has {ranges}", subnet.cidr);
        plan.report(subnet.place, message).causes([first.place]);
        outside.insert(subnet.place);
    }
    outside
}

fn report_overlaps(plan: &mut Plan, mut ranges: Vec<Range>) {
    ranges.retain(|range| !range.instance.may_be_absent);
    ranges.sort_by_key(|range| range.place);
    // These are disjoint, so a range that overlaps any of them overlaps a neighbour.
    let mut taken = BTreeMap::<Cidr, Range>::new();
    for range in ranges {
        let (before, after) =
            (taken.range(..=range.cidr).next_back(), taken.range(range.cidr..).next());
        let mut neighbours = before.into_iter().chain(after).map(|(_, other)| *other);
        match neighbours.find(|it| it.cidr.contains(range.cidr) || range.cidr.contains(it.cidr)) {
            Some(Range { cidr, place, instance }) => {
                let message = format!(
                    "{} overlaps {cidr} of {}, in the same network",
                    range.cidr, instance.address
                );
                plan.report(range.place, message).earlier(place);
            }
            None => _ = taken.insert(range.cidr, range),
        }
    }
}
