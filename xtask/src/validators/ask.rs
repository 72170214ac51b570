//! Asks about many arguments in one body, and tells which of them each complaint is about.

use std::collections::BTreeMap;

use anyhow::Result;

use super::complaint::{self, is_about_size, without_set_elements};
use super::relations::{Nodes, Relations, body_of};
use crate::plugin::{Complaint, Form, Id, Plugin, ROOT, Repeat, Setting};

/// What stands in a message for the path of its argument.
const OWN_PATH: &str = "\u{1}";

/// Further down, the SDK lets a later complaint overwrite the path of an earlier one.
const DEEPEST_TRUE_PATH: usize = 3;

pub(crate) type Question = (Id, Setting);

/// The complaints, of which there are none if it is accepted. `None` if the provider did not look.
pub(crate) type Answer = Option<Vec<String>>;

/// One body.
#[derive(Default)]
struct Round {
    present: Nodes,
    /// The index of the question for each node.
    asked: BTreeMap<Id, usize>,
}

pub(crate) fn ask(
    plugin: &mut Plugin,
    relations: &Relations,
    questions: &[Question],
) -> Result<Vec<Answer>> {
    let form = relations.form;
    let mut answers = vec![None; questions.len()];
    let mut batches = vec![Vec::from_iter(0..questions.len())];
    while !batches.is_empty() {
        let rounds: Vec<_> =
            batches.drain(..).flat_map(|it| rounds(relations, questions, &it)).collect();
        let body = |round: &Round| {
            let mut body = body_of(&round.present);
            body.extend(round.asked.values().map(|&index| questions[index].clone()));
            body
        };
        let bodies: Vec<_> = rounds.iter().map(body).collect();
        for (round, complaints) in rounds.iter().zip(plugin.validate(form, &bodies)?) {
            let Some(complaints) = complaints else {
                continue;
            };
            let suspects = round.attribute(form, questions, &complaints, &mut answers);
            // Those of one set are split in halves, and those of different sets still share a body.
            let half = |parity| {
                suspects.iter().skip(parity).step_by(2).map(|it| round.asked[it]).collect()
            };
            batches.extend([0, 1].map(half).into_iter().filter(|it: &Vec<_>| !it.is_empty()));
        }
    }
    Ok(answers)
}

fn rounds(relations: &Relations, questions: &[Question], indexes: &[usize]) -> Vec<Round> {
    let mut rounds = Vec::<Round>::new();
    // What each node needs, and the first round that may have room for it.
    let mut nodes = BTreeMap::new();
    for &index in indexes {
        let id = questions[index].0;
        let (needed, next) = nodes.entry(id).or_insert_with(|| (relations.closure(&[id], &[]), 0));
        while rounds.get(*next).is_some_and(|round| relations.clash(&round.present, needed)) {
            *next += 1;
        }
        if *next == rounds.len() {
            rounds.push(Round::default());
        }
        rounds[*next].present.extend(&*needed);
        rounds[*next].asked.insert(id, index);
        *next += 1;
    }
    rounds
}

impl Round {
    /// Fills in the answers, and returns the nodes that a complaint does not tell apart.
    fn attribute(
        &self,
        form: &Form,
        questions: &[Question],
        complaints: &[Complaint],
        answers: &mut [Answer],
    ) -> Nodes {
        for &index in self.asked.values() {
            answers[index] = Some(Vec::new());
        }
        let (mut suspects, mut skipped) = (Nodes::new(), Vec::new());
        for complaint in complaints {
            if let Some(presence) = complaint::presence(form, complaint) {
                skipped.extend(presence.skipped);
                continue;
            }
            let text = without_set_elements(&complaint.text);
            let subjects = self.subjects(form, complaint.node, &text);
            let [id] = subjects[..] else {
                suspects.extend(subjects);
                continue;
            };
            let index = self.asked[&id];
            let text = match &questions[index].1 {
                // The SDK stops at a wrong size.
                Setting::Value(_) if is_about_size(&text) => {
                    skipped.extend(text.contains(" item m").then_some(id));
                    continue;
                }
                Setting::Value(value) if value.len() > 3 => without_last(&text, value),
                _ => text,
            };
            // The framework may run one validator twice, and always gives a detail.
            if let Some(said) = &mut answers[index]
                && (text.ends_with('\n') || !said.contains(&text))
            {
                said.push(text);
            }
        }
        for (&id, &index) in &self.asked {
            if suspects.contains(&id) || skipped.iter().any(|&outer| form.holds(outer, id)) {
                answers[index] = None;
            }
        }
        suspects
    }

    /// The asked nodes that a complaint at `node` may be about.
    fn subjects(&self, form: &Form, node: Id, text: &str) -> Vec<Id> {
        let is_asked = |id: &Id| self.asked.contains_key(id);
        let is_cut_short =
            form.nodes[node].repeat == Repeat::Set && !form.nodes[node].children.is_empty();
        let too_deep = form.nodes[node].depth.saturating_sub(DEEPEST_TRUE_PATH);
        let node = form.lineage(node).nth(too_deep).unwrap_or(ROOT);
        if node != ROOT && !is_cut_short && too_deep == 0 {
            return Vec::from_iter(Some(node).filter(is_asked));
        }
        let within = self.present.range(node..).copied().take_while(|&it| form.holds(node, it));
        let within: Vec<_> = within.collect();
        let is_named = |&id: &Id| {
            text.contains(&form.nodes[id].name) && anonymous(form, id, text).contains(OWN_PATH)
        };
        match within.iter().copied().rfind(is_named) {
            Some(named) if named != node || is_about_size(text) => {
                Vec::from_iter(Some(named).filter(is_asked))
            }
            _ if node == ROOT => Vec::new(),
            _ => within.into_iter().filter(is_asked).collect(),
        }
    }
}

/// Messages repeat the value, which would hide that two of them are the same.
fn without_last(text: &str, value: &str) -> String {
    if value.len() > 12 {
        return text.replace(value, "");
    }
    text.rsplit_once(value).map_or_else(|| text.into(), |(before, after)| [before, after].concat())
}

/// `text` without the path of `id`, in either library's notation.
pub(crate) fn anonymous(form: &Form, id: Id, text: &str) -> String {
    let mut text = text.to_owned();
    for index in [".0", "[0]"] {
        let mut path = form.nodes[id].name.clone();
        for outer in form.lineage(id).skip(1).map(|it| &form.nodes[it]) {
            let index = if outer.repeat == Repeat::Once { "" } else { index };
            path = format!("{}{index}.{path}", outer.name);
        }
        let is_word = |it: char| it.is_alphanumeric() || it == '_';
        let starts: Vec<_> = text.rmatch_indices(&path).map(|(start, _)| start).collect();
        for start in starts {
            let end = start + path.len();
            if !text[..start].ends_with(is_word) && !text[end..].starts_with(is_word) {
                let end = if text[end..].starts_with(index) { end + index.len() } else { end };
                text.replace_range(start..end, OWN_PATH);
            }
        }
    }
    text
}
