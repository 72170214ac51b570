//! The sensitive and ephemeral parts of a value, which travel beside it as paths.

use terraform::value::{Data, Marks, Value};

use crate::wire::messages::{Step, ValueMark, ValuePath};

pub(super) fn list(value: &Value) -> Vec<ValueMark> {
    let mut found = Vec::new();
    collect(value, &mut Vec::new(), &mut found);
    found
}

fn collect(value: &Value, path: &mut Vec<Step>, found: &mut Vec<ValueMark>) {
    if !value.is_secret() {
        return;
    }
    let marks = value.marks();
    if !marks.is_empty() {
        found.push(ValueMark {
            path: ValuePath { steps: path.clone() },
            sensitive: marks.contains(Marks::SENSITIVE),
            ephemeral: marks.contains(Marks::EPHEMERAL),
        });
    }
    for (step, part) in parts(value) {
        path.push(step);
        collect(part, path, found);
        path.pop();
    }
}

pub(super) fn apply(value: &Value, marks: &[ValueMark]) -> Value {
    apply_beneath(value, 0, &Vec::from_iter(marks))
}

/// The first `depth` steps of each of `marks` lead to `value`.
fn apply_beneath(value: &Value, depth: usize, marks: &[&ValueMark]) -> Value {
    if marks.is_empty() {
        return value.clone();
    }
    let mut steps = parts(value).map(|(step, _)| step);
    let mut marked = value.map_parts(|part| {
        let step = steps.next();
        let inner =
            marks.iter().filter(|it| step.is_some() && it.path.steps.get(depth) == step.as_ref());
        apply_beneath(part, depth + 1, &Vec::from_iter(inner.copied()))
    });
    for mark in marks.iter().filter(|it| it.path.steps.len() == depth) {
        if mark.sensitive {
            marked = marked.marked(Marks::SENSITIVE);
        }
        if mark.ephemeral {
            marked = marked.marked(Marks::EPHEMERAL);
        }
    }
    marked
}

/// In the order of [`Value::map_parts`].
fn parts(value: &Value) -> impl Iterator<Item = (Step, &Value)> {
    let items = value.as_items().into_iter().flatten().zip(0..);
    let items = items.map(|(item, index)| (Step { index: Some(index), ..Step::default() }, item));
    let entries = value.as_entries().into_iter().flatten().map(|(key, part)| {
        let name = Some(key.to_string());
        match value.data() {
            Data::Object(_) => (Step { attribute: name, ..Step::default() }, part),
            _ => (Step { key: name, ..Step::default() }, part),
        }
    });
    items.chain(entries)
}
