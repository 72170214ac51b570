//! The kind of identifier that each argument takes, from the catalogue's conventions on names.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use globset::{Glob, GlobMatcher, GlobSet, GlobSetBuilder};

use crate::data::schema::{Block, Schema};

/// Deeper blocks are mostly the endless ones of WAF and QuickSight.
const MAX_DEPTH: usize = 3;

struct Convention<'c> {
    line: &'c str,
    types: GlobMatcher,
    paths: GlobSet,
    kinds: &'c str,
    is_used: bool,
}

/// A line of `conventions` has a glob of types, the ends of paths, and kinds. An end that starts with
/// `=` is a whole path. The first line that fits an argument counts.
pub(super) fn rows(schema: &Schema, conventions: &str) -> Result<Vec<String>> {
    let mut conventions = conventions.lines().map(Convention::parse).collect::<Result<Vec<_>>>()?;
    let mut rows = Vec::new();
    for (type_name, block) in schema.of_kind("resource") {
        let mut fitting =
            Vec::from_iter(conventions.iter_mut().filter(|it| it.types.is_match(type_name)));
        let mut by_kinds = BTreeMap::<_, Vec<_>>::new();
        for path in arguments(block, MAX_DEPTH) {
            if let Some(convention) = fitting.iter_mut().find(|it| it.paths.is_match(&path)) {
                convention.is_used = true;
                by_kinds.entry(convention.kinds).or_default().push(path);
            }
        }
        let row = |(kinds, paths): (_, Vec<_>)| {
            format!("{type_name}\t{}\t{kinds}\tschema", paths.join(","))
        };
        rows.extend(by_kinds.into_iter().map(row));
    }
    for convention in conventions {
        ensure!(convention.is_used, "no argument fits `{}`", convention.line);
    }
    Ok(rows)
}

impl<'c> Convention<'c> {
    fn parse(line: &'c str) -> Result<Self> {
        let [types, ends, kinds] = line.split('\t').collect::<Vec<_>>()[..] else {
            bail!("expected three columns in `{line}`");
        };
        let mut paths = GlobSetBuilder::new();
        for end in ends.split(',') {
            paths.add(Glob::new(end.trim_start_matches('='))?);
            if !end.starts_with('=') {
                paths.add(Glob::new(&format!("*.{end}"))?);
            }
        }
        let types = Glob::new(types)?.compile_matcher();
        Ok(Self { line, types, paths: paths.build()?, kinds, is_used: false })
    }
}

/// The paths of the arguments, and of the fields of those that are lists of objects.
fn arguments(block: &Block, depth: usize) -> Vec<String> {
    let mut paths = Vec::new();
    for (name, attribute) in block.attributes.iter().filter(|(_, it)| it.is_argument()) {
        match attribute.r#type[1][1].as_object() {
            Some(fields) => paths.extend(fields.keys().map(|field| format!("{name}.{field}"))),
            None => paths.push(name.clone()),
        }
    }
    for (name, nested) in block.block_types.iter().filter(|_| depth > 0) {
        let inner = arguments(&nested.block, depth - 1);
        paths.extend(inner.into_iter().map(|path| format!("{name}.{path}")));
    }
    paths
}
