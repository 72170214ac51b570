//! Builds the schema of each major of a provider from the releases that the list names.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use globset::{Glob, GlobSetBuilder};
use schema::store::record::Types;

use super::annotate::{self, Donor};
use super::cache::Cache;
use super::list::{Provider, Release, Source};
use super::merge;

type Majors = BTreeMap<u64, Types>;

/// A major whose releases are merged, and the schemas that know its deprecations and secrets.
struct Draft {
    types: Types,
    donors: Vec<(Types, Donor)>,
}

pub(super) fn build(provider: &Provider, list: &[Provider], cache: &Cache) -> Result<Majors> {
    let (mut drafts, mut included) = (BTreeMap::new(), BTreeMap::new());
    for releases in provider.majors() {
        drafts.insert(releases[0].major, draft(provider, releases, cache)?);
    }
    for Release { major, source, .. } in &provider.releases {
        let mut draft = drafts.remove(major).context("every major has a draft")?;
        match source {
            Source::Backport(patterns) => {
                let next = drafts.get(&(major + 1)).context("a backport needs the next major")?;
                let mut paths = GlobSetBuilder::new();
                for pattern in patterns {
                    paths.add(Glob::new(pattern)?);
                }
                merge::backport(&mut draft.types, &next.types, &paths.build()?);
            }
            Source::Includes(address) => {
                if !included.contains_key(address) {
                    included.insert(address, build_as(provider, address, list, cache)?);
                }
                let other = included[address].get(major);
                let other = other.with_context(|| format!("{address} has no major {major}"))?;
                draft.types = merge::types(other.clone(), draft.types);
                draft.donors.push((other.clone(), Donor::Included));
            }
            _ => {}
        }
        drafts.insert(*major, draft);
    }

    let mut majors = Majors::new();
    for (major, Draft { mut types, donors }) in drafts {
        annotate::guess(&mut types);
        if let Some(previous) = majors.values().next_back() {
            annotate::learn(&mut types, previous, Donor::First);
        }
        for (known, donor) in donors {
            annotate::learn(&mut types, &known, donor);
        }
        majors.insert(major, types);
    }
    Ok(majors)
}

fn draft(provider: &Provider, releases: &[Release], cache: &Cache) -> Result<Draft> {
    let newest_program = releases.iter().rposition(|release| release.source.is_program());
    let (mut schemas, mut donors) = (Vec::new(), Vec::new());
    for (at, release) in releases.iter().enumerate() {
        if release.source.is_bindings() {
            schemas.push(cache.types(provider, release)?);
        } else if release.source.is_program() {
            let types = if Some(at) == newest_program {
                cache.types_with_replacements(provider, release)?
            } else {
                cache.types(provider, release)?
            };
            donors.push((types.clone(), if at == 0 { Donor::First } else { Donor::Later }));
            schemas.push(types);
        }
    }
    Ok(Draft { types: schemas.into_iter().reduce(merge::types).unwrap_or_default(), donors })
}

/// The majors of the provider at `address`, whose own block is called like that of `provider`.
fn build_as(
    provider: &Provider,
    address: &str,
    list: &[Provider],
    cache: &Cache,
) -> Result<Majors> {
    let other = list.iter().find(|it| it.address == address && it.address != provider.address);
    let other = other.with_context(|| format!("the list has no other provider {address}"))?;
    let mut majors = build(other, list, cache)?;
    let key = |it: &Provider| (rlint_sdk::schema::TypeKind::Provider, it.name().to_owned());
    for types in majors.values_mut() {
        let own_block = types.bodies.remove(&key(other));
        types.bodies.extend(own_block.map(|body| (key(provider), body)));
    }
    Ok(majors)
}
