//! What is known of a type's groups, and so which of its members can be sent together.

use std::collections::BTreeSet;

use super::complaint::Relation;
use crate::plugin::{Body, Form, Id, ROOT, Setting};

/// Types with more members than this are recursive and slow to validate, so only the top is probed.
const HUGE: usize = 1000;
/// Even an empty body takes one of these about a second.
const TOO_HUGE: usize = 20_000;

pub(crate) type Nodes = BTreeSet<Id>;

pub(crate) struct Relations<'a> {
    pub form: &'a Form,
    pub known: BTreeSet<Relation>,
}

impl Relations<'_> {
    /// The nodes to probe.
    pub(crate) fn members(&self) -> Vec<Id> {
        let nodes = &self.form.nodes;
        let mut members: Vec<_> = (1..nodes.len()).filter(|&id| nodes[id].is_settable).collect();
        if members.len() > TOO_HUGE {
            members.clear();
        } else if members.len() > HUGE {
            members.retain(|&id| nodes[id].depth == 1);
        }
        members
    }

    /// The `wanted` nodes, with all that must be set for the provider to look at them.
    pub(crate) fn closure(&self, wanted: &[Id], except: &[Id]) -> Nodes {
        let (mut nodes, mut pending) = (Nodes::new(), wanted.to_vec());
        while let Some(id) = pending.pop() {
            if id == ROOT || except.contains(&id) || !nodes.insert(id) {
                continue;
            }
            pending.push(self.form.nodes[id].parent);
            for relation in self
                .known
                .range(Relation::Needs(id, Vec::new())..Relation::Needs(id + 1, Vec::new()))
            {
                if let Relation::Needs(_, needed) = relation
                    && let [needed] = needed[..]
                {
                    pending.push(needed);
                }
            }
        }
        nodes
    }

    pub(crate) fn exclusions(&self) -> impl Iterator<Item = &[Id]> {
        self.known.iter().map_while(|relation| match relation {
            Relation::AtMostOne(members) => Some(&members[..]),
            Relation::Needs(..) => None,
        })
    }

    /// Whether setting `added` beside `present` brings a conflict that neither has alone.
    pub(crate) fn clash(&self, present: &Nodes, added: &Nodes) -> bool {
        self.exclusions().any(|members| {
            members.iter().any(|it| added.contains(it) && !present.contains(it))
                && members.iter().any(|it| present.contains(it) && !added.contains(it))
        })
    }
}

pub(crate) fn body_of(nodes: &Nodes) -> Body {
    nodes.iter().map(|&id| (id, Setting::Present)).collect()
}
