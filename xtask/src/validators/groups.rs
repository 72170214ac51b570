//! Finds the members that conflict, need each other, or of which one is needed.

use std::collections::BTreeSet;

use anyhow::Result;
use schema::validators::{Group, Record};

use super::complaint::{self, Relation};
use super::relations::{Nodes, Relations, body_of};
use crate::plugin::{Element, Form, Id, Plugin, ROOT, Repeat};

/// A provider names only a member's first conflict, so finding them all takes several bodies.
const MOST_FULL_BODIES: usize = 100;

/// Something to try in a body. Trials that do not disturb each other share one.
#[derive(Default)]
struct Trial {
    present: Nodes,
    absent: Nodes,
}

struct Search<'a, 'p> {
    plugin: &'p mut Plugin,
    relations: Relations<'a>,
    members: Vec<Id>,
    /// The SDK's relations that lie in a repeated block. They look at its first instance only.
    partial: BTreeSet<Relation>,
}

/// Adds the confirmed groups to `record`, and returns all that were seen.
pub(crate) fn find<'a>(
    plugin: &mut Plugin,
    form: &'a Form,
    record: &mut Record,
) -> Result<Relations<'a>> {
    let relations = Relations { form, known: BTreeSet::new() };
    let members = relations.members();
    let mut search = Search { plugin, relations, members, partial: BTreeSet::new() };
    if search.members.is_empty() {
        return Ok(search.relations);
    }
    search.find_conflicts()?;
    search.find_needs()?;
    for relation in search.confirmed()? {
        add(form, &relation, record);
    }
    Ok(search.relations)
}

impl Search<'_, '_> {
    /// The relations that the provider finds broken in each body.
    fn send(&mut self, bodies: &[&Nodes]) -> Result<Vec<Option<Vec<Relation>>>> {
        let form = self.relations.form;
        let bodies: Vec<_> = bodies.iter().map(|nodes| body_of(nodes)).collect();
        let mut answers = Vec::new();
        for complaints in self.plugin.validate(form, &bodies)? {
            let mut broken = Vec::new();
            for presence in
                complaints.iter().flatten().filter_map(|it| complaint::presence(form, it))
            {
                if presence.skipped.is_some() {
                    let partial = presence.relations.iter().filter(|it| is_repeated(form, it));
                    self.partial.extend(partial.cloned());
                }
                broken.extend(presence.relations);
            }
            self.relations.known.extend(broken.iter().cloned());
            answers.push(complaints.map(|_| broken));
        }
        Ok(answers)
    }

    fn try_all(&mut self, trials: &[Trial]) -> Result<Vec<Option<Vec<Relation>>>> {
        let (mut bodies, mut places) = (Vec::<Trial>::new(), Vec::new());
        for Trial { present, absent } in trials {
            let place = bodies.iter().position(|body| {
                body.present.is_disjoint(absent)
                    && body.absent.is_disjoint(present)
                    && !self.relations.clash(&body.present, present)
            });
            let place = place.unwrap_or_else(|| {
                bodies.push(Trial::default());
                bodies.len() - 1
            });
            bodies[place].present.extend(present);
            bodies[place].absent.extend(absent);
            places.push(place);
        }
        let answers = self.send(&bodies.iter().map(|it| &it.present).collect::<Vec<_>>())?;
        Ok(places.into_iter().map(|place| answers[place].clone()).collect())
    }

    /// Sets `present`, and nothing else in the `blocks`.
    fn only(&self, present: Nodes, blocks: &[Id]) -> Trial {
        let inside = blocks.iter().flat_map(|&it| &self.relations.form.nodes[it].children);
        Trial { absent: inside.copied().filter(|it| !present.contains(it)).collect(), present }
    }

    fn contested(&self) -> Nodes {
        self.relations.exclusions().flatten().copied().collect()
    }

    /// Sets as much as is not known to conflict, until each member, and each pair of neighbours
    /// that have conflicts, has been in a body that brought nothing new.
    fn find_conflicts(&mut self) -> Result<()> {
        let nodes = &self.relations.form.nodes;
        let mut quiet = Vec::<Nodes>::new();
        for _ in 0..MOST_FULL_BODIES {
            let contested = self.contested();
            let pairs = contested.iter().flat_map(|&a| contested.range(..a).map(move |&b| [a, b]));
            let pairs = pairs.filter(|&[a, b]| nodes[a].parent == nodes[b].parent);
            let singles = || self.members.iter().map(|&it| [it, it]);
            let is_open =
                |pair: &[Id; 2]| !quiet.iter().any(|body| pair.iter().all(|it| body.contains(it)));
            let open = pairs.chain(singles()).filter(is_open);
            let mut body = Nodes::new();
            open.for_each(|pair| self.add_if_compatible(&mut body, pair));
            if body.is_empty() {
                break;
            }
            singles().for_each(|pair| self.add_if_compatible(&mut body, pair));
            let before = self.relations.known.len();
            self.send(&[&body])?;
            if self.relations.known.len() == before {
                quiet.push(body);
            }
        }
        Ok(())
    }

    fn add_if_compatible(&self, body: &mut Nodes, pair: [Id; 2]) {
        if pair.iter().all(|it| body.contains(it)) {
            return;
        }
        let added = self.relations.closure(&pair, &[]);
        let conflicts = |members: &[Id]| members.iter().filter(|it| added.contains(it)).count() > 1;
        if !self.relations.exclusions().any(conflicts) && !self.relations.clash(body, &added) {
            body.extend(added);
        }
    }

    /// Tries each block empty, and each of its members without each other one.
    fn find_needs(&mut self) -> Result<()> {
        let (nodes, contested) = (&self.relations.form.nodes, self.contested());
        let members = Nodes::from_iter(self.members.iter().copied());
        let blocks = members.iter().copied().filter(|&it| nodes[it].element == Element::Object);
        let mut trials = Vec::new();
        for block in blocks.chain([ROOT]) {
            let optional = nodes[block].children.iter().copied();
            let optional = optional.filter(|it| members.contains(it) && !nodes[*it].is_required);
            let (alone, mixed): (Vec<_>, Vec<_>) = optional.partition(|it| contested.contains(it));
            let subsets = alone.into_iter().map(|it| vec![it]).chain(separating_subsets(&mixed));
            let around = self.relations.closure(&[block], &nodes[block].children);
            for subset in subsets.chain([Vec::new()]) {
                trials.push(self.only(around.iter().copied().chain(subset).collect(), &[block]));
            }
        }
        self.try_all(&trials).map(drop)
    }

    /// The relations that a small body breaks, and that the nearest bodies which keep them do not.
    fn confirmed(&mut self) -> Result<Vec<Relation>> {
        let form = self.relations.form;
        let mut claims = BTreeSet::new();
        for relation in self.relations.known.difference(&self.partial) {
            match relation {
                Relation::AtMostOne(members) if members.len() < 2 => {}
                // Whose validator speaks may then depend on which blocks are there.
                Relation::AtMostOne(members) if !are_neighbours(form, members) => {
                    let pairs = members.iter().flat_map(|&a| members.iter().map(move |&b| [a, b]));
                    claims.extend(
                        pairs.filter(|[a, b]| a < b).map(|it| Relation::AtMostOne(it.into())),
                    );
                }
                _ => drop(claims.insert(relation.clone())),
            }
        }
        let (mut trials, mut expected) = (Vec::new(), Vec::new());
        for claim in &claims {
            for (trial, breaks) in self.trials_of(claim) {
                trials.push(trial);
                expected.push((claim, breaks));
            }
        }
        let (mut failed, answers) = (BTreeSet::new(), self.try_all(&trials)?);
        for ((trial, (claim, breaks)), answer) in trials.iter().zip(expected).zip(answers) {
            let holds =
                |broken: &Vec<Relation>| broken.iter().any(|it| implies(it, claim)) == breaks;
            // Another trial's conflict in the same body may have hidden the block.
            if !answer.iter().any(holds)
                && !self.send(&[&trial.present])?.iter().flatten().any(holds)
            {
                failed.insert(claim);
            }
        }
        let kept: Vec<_> = claims.iter().filter(|it| !failed.contains(it)).collect();
        let is_implied =
            |claim: &Relation| kept.iter().any(|&it| it != claim && implies(it, claim));
        Ok(kept.iter().filter(|it| !is_implied(it)).map(|&it| it.clone()).collect())
    }

    /// Each with whether it must break the claim.
    fn trials_of(&self, claim: &Relation) -> Vec<(Trial, bool)> {
        let form = self.relations.form;
        let (Relation::AtMostOne(members) | Relation::Needs(_, members)) = claim;
        let blocks: Vec<_> = members.iter().map(|&it| form.nodes[it].parent).collect();
        let trial = |wanted: &[Id]| {
            let is_left_out = |it: &Id| !wanted.iter().any(|&inner| form.holds(*it, inner));
            let others: Vec<_> = members.iter().copied().filter(is_left_out).collect();
            self.only(self.relations.closure(wanted, &others), &blocks)
        };
        let settable = members.iter().copied().filter(|&it| form.nodes[it].is_settable);
        let settable: Vec<_> = settable.collect();
        match *claim {
            Relation::AtMostOne(_) if settable.len() < 2 => vec![(Trial::default(), true)],
            Relation::AtMostOne(_) => {
                let pairs = settable.windows(2).map(|pair| (trial(pair), true));
                pairs.chain(settable.iter().map(|&it| (trial(&[it]), false))).collect()
            }
            Relation::Needs(when, _) => {
                let kept = settable.iter().map(|&it| (trial(&[when, it]), false));
                kept.chain([(trial(&[when]), true)]).collect()
            }
        }
    }
}

fn implies(relation: &Relation, claim: &Relation) -> bool {
    match (relation, claim) {
        (Relation::AtMostOne(all), Relation::AtMostOne(some)) => {
            some.iter().all(|it| all.contains(it))
        }
        _ => relation == claim,
    }
}

fn are_neighbours(form: &Form, members: &[Id]) -> bool {
    members.iter().all(|&it| form.nodes[it].parent == form.nodes[members[0]].parent)
}

fn is_repeated(form: &Form, relation: &Relation) -> bool {
    let (Relation::AtMostOne(members) | Relation::Needs(_, members)) = relation;
    let mut around = members.iter().flat_map(|&it| form.lineage(it).skip(1));
    around.any(|it| form.nodes[it].repeat != Repeat::Once && form.nodes[it].max_items != Some(1))
}

/// Few subsets, such that for any two members one holds the first and lacks the second.
fn separating_subsets(members: &[Id]) -> Vec<Vec<Id>> {
    // Codes with equally many bits never contain each other.
    let codes =
        |bits: u32| (0..1u32 << bits).filter(move |code| code.count_ones() == bits.div_ceil(2));
    let bits = (1..31).find(|&bits| codes(bits).count() >= members.len()).unwrap_or(31);
    let subset = |bit: u32| {
        let coded = members.iter().zip(codes(bits));
        coded.filter(|(_, code)| code >> bit & 1 == 1).map(|(&member, _)| member).collect()
    };
    (0..bits).map(subset).filter(|it: &Vec<Id>| !it.is_empty()).collect()
}

fn add(form: &Form, relation: &Relation, record: &mut Record) {
    let (Relation::AtMostOne(members) | Relation::Needs(_, members)) = relation;
    let when = if let Relation::Needs(when, _) = *relation { Some(when) } else { None };
    let holds_all = |&block: &Id| {
        members.iter().all(|&it| it != block && form.holds(block, it))
            && when.is_none_or(|it| form.holds(block, it))
    };
    let scope = form.lineage(members[0]).find(holds_all).unwrap_or(ROOT);
    let paths: Vec<_> = members.iter().map(|&it| form.path(scope, it)).collect();
    let group = match (when, &members[..]) {
        (None, _) => Group::AtMostOne(paths),
        (Some(when), &[only]) if form.nodes[only].is_block && form.nodes[only].parent == when => {
            return record.required.push(form.path(ROOT, only));
        }
        (Some(when), _) => {
            if members.len() > 1 || when == scope {
                let names =
                    form.nodes[scope].children.iter().map(|&it| form.nodes[it].name.clone());
                record.names.insert(form.path(ROOT, scope), names.collect());
            }
            let when = (when != scope).then(|| form.path(scope, when));
            Group::Needs { when, one_of: paths, unprobed: Vec::new() }
        }
    };
    record.groups.entry(form.path(ROOT, scope)).or_default().push(group);
}

#[test]
fn every_member_is_tried_without_every_other() {
    for count in [1, 2, 3, 20, 21] {
        let members: Vec<_> = (0..count).collect();
        let subsets = separating_subsets(&members);
        assert!(subsets.len() <= 7);
        for (a, b) in members.iter().flat_map(|a| (0..=count).map(move |b| (a, b))) {
            assert!(*a == b || subsets.iter().any(|it| it.contains(a) && !it.contains(&b)));
        }
    }
}
