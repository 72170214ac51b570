//! The local values of a rule file.

use hcl::{Attribute, File};
use rustc_hash::FxHashMap;
use terraform::references;

use super::{FileFault, names};

/// By name, each with its expression unless that has a fault.
pub(super) type Locals = FxHashMap<Box<str>, Option<u32>>;

pub(super) fn read(file: &File, faults: &mut Vec<FileFault>) -> Locals {
    let (mut locals, mut definitions) = (Locals::default(), Vec::new());
    for block in file.body().blocks_named("locals") {
        if block.labels().len() > 0 {
            faults.push(FileFault::new(block.header().span, "a `locals` block has no label"));
        }
        for nested in block.body().blocks() {
            let message = format!("`locals` holds no blocks; write `{} = {{`", nested.kind());
            faults.push(FileFault::new(nested.kind_span(), message));
        }
        for local in block.body().attributes() {
            if locals.insert(local.name().into(), None).is_none() {
                definitions.push(local);
            } else {
                let message = format!("`local.{}` is defined twice", local.name());
                faults.push(FileFault::new(local.name_span(), message));
            }
        }
    }
    let mut sound = Vec::new();
    for local in definitions {
        match names::check(local.value(), &locals) {
            Ok(()) => sound.push(local),
            Err(fault) => faults.push(fault),
        }
    }
    let (ordered, circular) = split_circular(&sound);
    locals.extend(ordered.into_iter().map(|it| (it.name().into(), Some(it.value().index()))));
    faults.extend(circular.map(|local| {
        let message = format!("`local.{}` reads local values that form a cycle", local.name());
        FileFault::new(local.name_span(), message)
    }));
    locals
}

/// Those that read no cycle, and the first of the others.
fn split_circular<'f>(locals: &[Attribute<'f>]) -> (Vec<Attribute<'f>>, Option<Attribute<'f>>) {
    let positions: FxHashMap<_, _> = locals.iter().map(|it| it.name()).zip(0..).collect();
    let (mut readers, mut waits) = (vec![Vec::new(); locals.len()], vec![0; locals.len()]);
    for (reader, local) in locals.iter().enumerate() {
        let read = references(local.value().descendants()).filter(|it| it.root == "local");
        for &position in read.filter_map(|it| positions.get::<str>(it.name()?)) {
            let position: usize = position;
            readers[position].push(reader);
            waits[reader] += 1;
        }
    }
    let mut ready: Vec<_> = (0..locals.len()).filter(|&at| waits[at] == 0).collect();
    let mut ordered = Vec::new();
    while let Some(at) = ready.pop() {
        ordered.push(locals[at]);
        for &reader in &readers[at] {
            waits[reader] -= 1;
            ready.extend((waits[reader] == 0).then_some(reader));
        }
    }
    (ordered, waits.iter().position(|&count| count > 0).map(|at| locals[at]))
}
