//! Reads the complaints of Terraform's plugin SDK and framework about which members are set.

use serde::{Deserialize, Serialize};

use crate::plugin::{Complaint, Form, Id, ROOT};

/// A rule on which nodes are set.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Relation {
    AtMostOne(Vec<Id>),
    /// If the first is set, one of the others must be.
    Needs(Id, Vec<Id>),
}

#[derive(Default)]
pub(crate) struct Presence {
    pub relations: Vec<Relation>,
    /// The SDK goes no further into the node that it complains of. The framework does.
    pub skipped: Option<Id>,
}

/// Summaries of other complaints that are not about a value.
const ABOUT_PRESENCE: &[&str] = &[
    "Missing ",
    "Invalid Attribute Combination",
    "Invalid Block\n",
    "Required attribute is not set",
];

/// `None` if the complaint is about a value.
pub(crate) fn presence(form: &Form, complaint: &Complaint) -> Option<Presence> {
    if let Some(presence) = complaint.text.lines().find_map(|line| of_sdk(form, line)) {
        return Some(presence);
    }
    if !ABOUT_PRESENCE.iter().any(|start| complaint.text.starts_with(start))
        && !complaint.text.contains("required field is not set")
    {
        return None;
    }
    let text = without_set_elements(complaint.text.lines().nth(1).unwrap_or_default());
    let relations = of_framework(form, complaint.node, &text).unwrap_or_default();
    Some(Presence { relations, skipped: None })
}

fn of_sdk(form: &Form, line: &str) -> Option<Presence> {
    let (key, rest) = line.strip_prefix('"')?.split_once("\": ")?;
    let own = resolve(form, key)?;
    // Some lists name members that do not exist.
    let listed = || sorted(rest.split('`').nth(1)?.split(',').filter_map(|it| resolve(form, it)));
    let relations = if let Some(other) = rest.strip_prefix("conflicts with ") {
        Vec::from_iter(
            resolve(form, other).and_then(|it| sorted([own, it])).map(Relation::AtMostOne),
        )
    } else if rest.starts_with("only one of `") {
        vec![Relation::AtMostOne(listed()?)]
    } else if rest.starts_with("one of `") {
        Vec::from_iter(listed().map(|all| Relation::Needs(form.nodes[own].parent, all)))
    } else if rest.starts_with("all of `") {
        let others = listed()?.into_iter().filter(|&it| !form.holds(it, own));
        others.map(|other| Relation::Needs(own, vec![other])).collect()
    } else {
        return None;
    };
    Some(Presence { relations, skipped: Some(own) })
}

fn of_framework(form: &Form, node: Id, text: &str) -> Option<Vec<Relation>> {
    let pair = |middle| {
        let quoted = text.strip_prefix("Attribute \"")?.strip_suffix("\" is specified")?;
        let (other, own) = quoted.split_once(middle)?;
        Some((resolve(form, own)?, resolve(form, other)?))
    };
    if let Some((own, other)) = pair("\" cannot be specified when \"") {
        return Some(vec![Relation::AtMostOne(sorted([own, other])?)]);
    }
    if let Some((own, other)) = pair("\" must be specified when \"") {
        return Some(vec![Relation::Needs(own, vec![other])]);
    }
    if let Some((path, _)) = text.split_once(" must have a configuration value") {
        let block = resolve(form, path.strip_prefix("Block ")?)?;
        return Some(vec![Relation::Needs(form.nodes[block].parent, vec![block])]);
    }
    let (before, list) = text.split_once('[')?;
    let list = list.rsplit_once(']')?.0;
    let mut members: Vec<_> = list.split(',').map(|it| resolve(form, it)).collect::<Option<_>>()?;
    let mut holder = ROOT;
    if !before.to_lowercase().contains("these attributes") {
        // A member's own validator may leave that member out of the list.
        let relative = list.split(',').find_map(|it| it.split_once(".<"));
        let own = relative.map_or(Some(node), |(own, _)| resolve(form, own))?;
        members.push(own);
        holder = form.nodes[own].parent;
    }
    let members = sorted(members)?;
    let (one, needs) =
        (Relation::AtMostOne(members.clone()), Relation::Needs(holder, members.clone()));
    if before.contains("one (and only one)") || before.starts_with("Exactly one of") {
        Some(vec![one, needs])
    } else if before.starts_with("At least one") {
        Some(vec![needs])
    } else if before.contains("cannot be configured together") {
        Some(vec![one])
    } else if before.contains("must be configured together") {
        let pairs = members.iter().flat_map(|&a| members.iter().map(move |&b| (a, b)));
        Some(pairs.filter(|(a, b)| a != b).map(|(a, b)| Relation::Needs(a, vec![b])).collect())
    } else {
        None
    }
}

fn sorted(ids: impl IntoIterator<Item = Id>) -> Option<Vec<Id>> {
    let mut ids = Vec::from_iter(ids);
    ids.sort_unstable();
    ids.dedup();
    (!ids.is_empty()).then_some(ids)
}

/// The node of a path such as `rule.0.action`, `rule[0].action` or `rule[*].action.<.name`.
fn resolve(form: &Form, path: &str) -> Option<Id> {
    // An index is a step of its own, which `<` takes back.
    let mut steps = vec![ROOT];
    for step in path.split(['.', '[']) {
        let last = *steps.last()?;
        if step == "<" {
            steps.pop();
        } else if step.ends_with(']') || step.parse::<u32>().is_ok() {
            steps.push(last);
        } else {
            steps.push(form.child(last, step)?);
        }
    }
    steps.pop()
}

/// The framework prints a set's whole element in a path. This puts an index in its place.
pub(crate) fn without_set_elements(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, inside)) = rest.split_once("[Value(")
        && let Some((_, after)) = inside.split_once(")]")
    {
        plain.extend([before, "[0]"]);
        rest = after;
    }
    plain + rest
}

/// Whether the complaint is about the number of elements.
pub(crate) fn is_about_size(text: &str) -> bool {
    size_limit(text).is_some()
}

/// The least and the most elements that a complaint allows.
pub(crate) fn size_limit(text: &str) -> Option<(Option<usize>, Option<usize>)> {
    let number_after = |start: &str| text.split_once(start)?.1.split(' ').next()?.parse().ok();
    let bounds = if text.contains(" item minimum") || text.contains(" item maximum") {
        let bound = number_after("ttribute requires ").or_else(|| number_after(" supports "));
        let bound = bound.or_else(|| number_after(" requires "));
        if text.contains(" item minimum") { (bound, None) } else { (None, bound) }
    } else if text.contains(" must contain at ") && text.contains(" elements") {
        (number_after(" at least "), number_after(" at most "))
    } else {
        (None, None)
    };
    (bounds != (None, None)).then_some(bounds)
}

#[test]
fn sizes_are_read_from_both_libraries() {
    let sdk =
        "Too many list items\nAttribute zones supports 3 item maximum, but config has 9 declared.";
    assert_eq!(size_limit(sdk), Some((None, Some(3))));
    let framework =
        "Attribute a set must contain at least 1 elements and at most 5 elements, got: 0";
    assert_eq!(size_limit(framework), Some((Some(1), Some(5))));
    assert_eq!(size_limit("a name must contain at least 3 letters"), None);
}
