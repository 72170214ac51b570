//! Regenerates `crates/schema/data/validators` by asking the real providers.

mod ask;
mod complaint;
mod groups;
mod items;
mod learn;
mod limits;
mod literals;
mod plugin_rules;
mod relations;
mod survey;
mod widen;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rlint_sdk::schema::TypeKind;
use schema::validators::Record;
use schema::validators::pack::{self, Pack};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use self::limits::{Lessons, Pass};
use self::literals::Literals;
use crate::data::sources::{Pin, Sources, read_json};
use crate::plugin::{Plugin, ROOT};

/// The newest release of each major that can be run.
pub(crate) const RELEASES: &[(&str, &[&str])] = &[
    ("hashicorp/archive", &["1.3.0", "2.8.0"]),
    ("hashicorp/aws", &["3.74.1", "4.67.0", "5.100.0", "6.46.0"]),
    ("hashicorp/azuread", &["2.53.1", "3.8.0"]),
    ("hashicorp/azurerm", &["2.99.0", "3.62.1", "4.74.0"]),
    ("hashicorp/cloudinit", &["2.4.0"]),
    ("hashicorp/external", &["1.2.0", "2.4.0"]),
    ("hashicorp/google", &["4.84.0", "5.42.0", "6.49.2", "7.33.0"]),
    ("hashicorp/helm", &["2.17.0", "3.1.2"]),
    ("hashicorp/http", &["2.1.0", "3.6.0"]),
    ("hashicorp/kubernetes", &["2.38.0", "3.1.0"]),
    ("hashicorp/local", &["1.4.0", "2.9.0"]),
    ("hashicorp/null", &["2.1.2", "3.3.0"]),
    ("hashicorp/random", &["2.3.0", "3.9.0"]),
    ("hashicorp/time", &["0.14.0"]),
    ("hashicorp/tls", &["3.1.0", "4.3.0"]),
    ("hashicorp/vault", &["5.9.0"]),
    ("integrations/github", &["5.45.0"]),
];

/// Releases whose majors went on long after them.
const OVERTAKEN: &[&str] = &["aws-3.74.1", "azurerm-3.62.1", "google-5.42.0", "google-6.49.2"];
/// Arguments whose validators accept values that probing does not come upon, each with such a value.
const MISLEADING: &str = include_str!("../../catalogue/misleading_validators.tsv");
/// Providers that take the validators of another.
const BORROWERS: &[(&str, &str)] = &[("hashicorp/google-beta", "hashicorp/google")];

/// What one release gave, by the key of each type.
#[derive(Default, Serialize, Deserialize)]
struct Probed {
    records: BTreeMap<String, Record>,
    /// The members that were probed.
    paths: BTreeMap<String, BTreeSet<String>>,
}

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Providers or releases, such as `tls` or `aws-6.46.0` [default: all]. A provider's file gets
    /// those and the releases that are in the cache
    only: Vec<String>,
    /// Where downloads and the results for each release are kept [default: target/data-cache]
    #[arg(long)]
    cache: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let cache = args.cache.unwrap_or_else(|| crate::root().join("target/data-cache"));
    let sources = Sources { cache: std::path::absolute(cache)? };
    let folder = crate::root().join("crates/schema/data/validators");
    let mut is_any_chosen = false;
    for &(address, versions) in RELEASES {
        let name = name_of(address);
        let is_chosen = |version: &&str| {
            args.only.is_empty()
                || args.only.iter().any(|it| it == name || *it == format!("{name}-{version}"))
        };
        if versions.iter().any(is_chosen) {
            is_any_chosen = true;
            let is_cached =
                |version| cache_file(&sources, Pin { name, version }, "probed").exists();
            let versions = versions.iter().copied().filter(|it| is_chosen(it) || is_cached(it));
            fs::write(
                folder.join(format!("{name}.bin")),
                packed(&sources, name, &versions.collect::<Vec<_>>())?,
            )?;
        }
    }
    ensure!(is_any_chosen, "there is no such provider or release");
    write_index(&folder)
}

pub(crate) fn name_of(address: &str) -> &str {
    address.rsplit('/').next().unwrap_or(address)
}

fn cache_file(sources: &Sources, Pin { name, version }: Pin, stage: &str) -> PathBuf {
    sources.cache.join(format!("validators/{name}-{version}.{stage}.json"))
}

fn packed(sources: &Sources, name: &'static str, versions: &[&'static str]) -> Result<Vec<u8>> {
    let (mut majors, mut next) = (BTreeMap::new(), Probed::default());
    for &version in versions.iter().rev() {
        let pin = Pin { name, version };
        let probed = cached(&cache_file(sources, pin, "probed"), || probe(sources, pin))?;
        let mut records = probed.records.clone();
        for (type_name, path) in
            MISLEADING.lines().filter_map(|it| it.split('\t').next()?.split_once('.'))
        {
            for kind in [TypeKind::Resource, TypeKind::Data] {
                records.entry(pack::key(kind, type_name)).or_default().limits.remove(path);
            }
        }
        if OVERTAKEN.contains(&&*format!("{name}-{version}")) {
            widen::to_next_major(&mut records, &next);
        }
        plugin_rules::mark_forms(name, &mut records)?;
        majors.insert(version.split('.').next().unwrap_or(version).parse()?, records);
        next = probed;
    }
    Ok(Pack::write(&majors)?)
}

fn probe(sources: &Sources, pin: Pin) -> Result<Probed> {
    eprintln!("{} {}", pin.name, pin.version);
    let program = sources.provider_program(pin)?;
    let mut plugin = Plugin::start(&program)?;
    let forms = plugin.forms()?;
    let mut survey =
        cached(&cache_file(sources, pin, "survey"), || survey::run(&mut plugin, &forms))?;

    let path = cache_file(sources, Pin { version: "all", ..pin }, "lessons");
    let (mut lessons, literals) =
        (cached(&path, || Ok(Lessons::new()))?, Literals::of_program(&program)?);
    Pass { plugin: &mut plugin, forms: &forms, literals: &literals, lessons: &mut lessons }
        .run(&mut survey)?;
    write_json(&path, &lessons)?;

    let mut probed = Probed::default();
    for (form, surveyed) in forms.iter().zip(survey.types) {
        let members = relations::Relations { form, known: BTreeSet::new() }.members();
        let key = pack::key(form.kind, &form.name);
        probed.paths.insert(key.clone(), members.iter().map(|&it| form.path(ROOT, it)).collect());
        probed.records.insert(key, surveyed.record);
    }
    let count = |of: fn(&Record) -> usize| probed.records.values().map(of).sum::<usize>();
    let checked: usize = survey.classes.iter().map(|it| it.sites.len()).sum();
    let (limits, groups) =
        (count(|it| it.limits.len()), count(|it| it.groups.values().map(Vec::len).sum()));
    eprintln!(
        "  limits for {limits} of the {checked} arguments that refuse junk, and {groups} groups"
    );
    Ok(probed)
}

fn write_index(folder: &Path) -> Result<()> {
    let own = RELEASES.iter().map(|&(address, _)| (address, address));
    let mut index = "// Written by `cargo xtask validators`.\n{\n".to_owned();
    let mut entries = String::new();
    for (address, source) in own.chain(BORROWERS.iter().copied()) {
        let (name, constant) = (name_of(source), name_of(source).to_uppercase());
        if folder.join(format!("{name}.bin")).exists() {
            if address == source {
                writeln!(index, "    static {constant}: &[u8] = include_bytes!(\"{name}.bin\");")?;
            }
            writeln!(entries, "        ({address:?}, {constant}),")?;
        }
    }
    Ok(fs::write(folder.join("index.rs"), format!("{index}    &[\n{entries}    ]\n}}\n"))?)
}

fn cached<T: Serialize + DeserializeOwned>(
    path: &Path,
    make: impl FnOnce() -> Result<T>,
) -> Result<T> {
    if path.exists() {
        return read_json(path);
    }
    let value = make()?;
    write_json(path, &value)?;
    Ok(value)
}

fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    fs::create_dir_all(path.parent().context("no folder")?)?;
    Ok(fs::write(path, serde_json::to_vec(value)?)?)
}
