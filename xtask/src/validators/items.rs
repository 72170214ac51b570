//! Finds how many elements a collection may have, where its schema does not say.

use std::collections::BTreeMap;

use anyhow::Result;
use schema::validators::{Items, Record};

use super::ask::{Answer, ask};
use super::complaint::size_limit;
use super::relations::Relations;
use crate::plugin::{Element, Id, Plugin, ROOT, Repeat, Setting};

const MANY_VALUES: usize = 51;
const MANY_OBJECTS: usize = 11;

pub(crate) fn find(plugin: &mut Plugin, relations: &Relations, record: &mut Record) -> Result<()> {
    let form = relations.form;
    let mut members = relations.members();
    members.retain(|&id| {
        matches!(form.nodes[id].repeat, Repeat::List | Repeat::Set)
            && form.nodes[id].max_items.is_none()
    });
    let (objects, values): (Vec<Id>, Vec<Id>) =
        members.iter().partition(|&&id| form.nodes[id].element == Element::Object);
    let mut found = BTreeMap::<Id, Items>::new();
    for (ids, count) in [(&values, 0), (&values, MANY_VALUES), (&objects, MANY_OBJECTS)] {
        let questions: Vec<_> = ids.iter().map(|&id| (id, Setting::Items(count))).collect();
        // Each with the last size that is allowed, and the first that is not.
        let mut bounds = Vec::new();
        for (&id, answer) in ids.iter().zip(ask(plugin, relations, &questions)?) {
            match limit(&answer) {
                Some((Some(least @ 1..), _)) if count == 0 => bounds.push((id, least, least - 1)),
                Some((_, Some(most @ 1..))) if count > 0 => bounds.push((id, most, most + 1)),
                _ => {}
            }
        }
        let inside: Vec<_> = bounds.iter().map(|it| (it.0, Setting::Items(it.1))).collect();
        let outside: Vec<_> = bounds.iter().map(|it| (it.0, Setting::Items(it.2))).collect();
        let (inside, outside) =
            (ask(plugin, relations, &inside)?, ask(plugin, relations, &outside)?);
        for ((&(id, bound, _), inside), outside) in bounds.iter().zip(inside).zip(outside) {
            if inside.is_some() && limit(&inside).is_none() && limit(&outside).is_some() {
                let items = found.entry(id).or_default();
                *items =
                    if count == 0 { Items(bound, items.1) } else { Items(items.0, Some(bound)) };
            }
        }
    }
    record.items = found.into_iter().map(|(id, items)| (form.path(ROOT, id), items)).collect();
    Ok(())
}

fn limit(answer: &Answer) -> Option<(Option<usize>, Option<usize>)> {
    answer.iter().flatten().find_map(|text| size_limit(text))
}
