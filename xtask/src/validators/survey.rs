//! The first pass over a release: its groups, its sizes, and which arguments have a validator.

use std::collections::BTreeMap;

use anyhow::Result;
use schema::validators::{Record, pack};
use serde::{Deserialize, Serialize};

use super::ask::{anonymous, ask};
use super::complaint::Relation;
use super::relations::Relations;
use super::{groups, items, learn};
use crate::plugin::{Element, Form, Id, Plugin, Setting};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Survey {
    /// In the order of the forms.
    pub types: Vec<Surveyed>,
    pub classes: Vec<Class>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Surveyed {
    /// It has no limits yet.
    pub record: Record,
    pub relations: Vec<Relation>,
}

/// Arguments that answer junk in the same words, and so probably share a validator.
#[derive(Serialize, Deserialize)]
pub(crate) struct Class {
    /// Those words, without the argument's path.
    pub signature: String,
    /// As they were said of the first argument.
    pub messages: Vec<String>,
    /// The index of each argument's form, and its node.
    pub sites: Vec<(usize, Id)>,
}

pub(crate) fn run(plugin: &mut Plugin, forms: &[Form]) -> Result<Survey> {
    let (mut types, mut classes) = (Vec::new(), BTreeMap::<String, Class>::new());
    for (index, form) in forms.iter().enumerate() {
        if index % 200 == 199 {
            eprintln!(
                "  {} of {} types, {} calls: {}",
                index + 1,
                forms.len(),
                plugin.calls,
                pack::key(form.kind, &form.name)
            );
        }
        let mut record = Record::default();
        let relations = groups::find(plugin, form, &mut record)?;
        items::find(plugin, &relations, &mut record)?;
        for (id, answers) in answers_to_junk(plugin, &relations)? {
            let is_unknown = |said: &Vec<String>| said.iter().any(|it| is_unknown_key(it));
            if answers.iter().all(is_unknown) {
                record.refuses_id |= form.find("id") == Some(id);
            } else if answers.iter().any(|said| !said.is_empty()) {
                let signature = answers.iter().map(|said| anonymous(form, id, &said.join("\t")));
                let signature = signature.collect::<Vec<_>>().join("\r");
                let class = classes.entry(signature.clone());
                let new = || Class { signature, messages: answers.concat(), sites: Vec::new() };
                class.or_insert_with(new).sites.push((index, id));
            }
        }
        types.push(Surveyed { record, relations: relations.known.into_iter().collect() });
    }
    Ok(Survey { types, classes: classes.into_values().collect() })
}

fn is_unknown_key(text: &str) -> bool {
    text.starts_with("Invalid or unknown key") || text.contains(": invalid or unknown key")
}

/// The complaints about each piece of junk, for each argument that the provider looked at.
fn answers_to_junk(
    plugin: &mut Plugin,
    relations: &Relations,
) -> Result<Vec<(Id, Vec<Vec<String>>)>> {
    let mut found = Vec::new();
    // A fraction for a whole number can keep the framework from reading the rest of its block.
    for element in [Element::String, Element::Number] {
        let (mut ids, junk) = (relations.members(), learn::junk(element));
        ids.retain(|&id| relations.form.nodes[id].element == element);
        let questions =
            ids.iter().flat_map(|&id| junk.iter().map(move |it| (id, Setting::Value(it.clone()))));
        let answers = ask(plugin, relations, &questions.collect::<Vec<_>>())?;
        for (&id, answers) in ids.iter().zip(answers.chunks(junk.len())) {
            found.extend(answers.iter().cloned().collect::<Option<_>>().map(|all| (id, all)));
        }
    }
    Ok(found)
}
