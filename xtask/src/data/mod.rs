//! Regenerates `rulesets/*/data` from the makers' material and `xtask/catalogue`.

pub(crate) mod apply;
mod catalogue;
mod lists;
mod models;
mod partitions;
mod probe;
pub(crate) mod provider;
mod rows;
pub(crate) mod schema;
pub(crate) mod sources;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use self::catalogue::Catalogue;
use self::models::Models;
use self::provider::Provider;
use self::sources::{PROVIDERS, Pin, Sources};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The rulesets to regenerate [default: all]
    #[arg(value_parser = PROVIDERS.map(|provider| provider.name))]
    rulesets: Vec<String>,
    /// Where downloads and the providers' answers are kept [default: target/data-cache]
    #[arg(long)]
    cache: Option<PathBuf>,
}

/// The contents of a ruleset's data folder, by file name.
type Files = BTreeMap<String, Vec<u8>>;

pub(crate) fn run(args: Args) -> Result<()> {
    let cache = (args.cache).unwrap_or_else(|| crate::root().join("target/data-cache"));
    let sources = Sources { cache: std::path::absolute(cache)? };
    for pin in PROVIDERS {
        if args.rulesets.is_empty() || args.rulesets.iter().any(|name| name == pin.name) {
            let files = generate(pin, &sources).with_context(|| format!("ruleset {}", pin.name))?;
            let folder = crate::root().join("rulesets").join(pin.name).join("data");
            fs::create_dir_all(&folder)?;
            for (name, contents) in files {
                fs::write(folder.join(name), contents)?;
            }
        }
    }
    eprintln!("now run `cargo xtask guests`");
    Ok(())
}

fn generate(pin: Pin, sources: &Sources) -> Result<Files> {
    let catalogue = Catalogue::of(pin.name);
    let mut provider = Provider::open(pin, sources)?;
    let schema = provider.schema()?;
    let limits = probe::limits(&mut provider, &schema)?;
    eprintln!("{}: {} arguments have limits", pin.name, limits.len());

    let mut models = Models::new(sources);
    let mut files = rows::files(&catalogue, &schema, &limits, &mut models)?;
    files.extend(lists::files(pin.name, &catalogue, &schema, &mut models)?);
    files.insert("versions.rs".into(), versions(pin, &models).into());
    Ok(files)
}

fn versions(Pin { name, version }: Pin, models: &Models) -> String {
    let provider = format!("terraform-provider-{name}");
    let used = models.used().map(|pin| (pin.name, pin.version));
    let sources: Vec<_> = [(provider.as_str(), version)].into_iter().chain(used).collect();
    format!(
        "// Written by `cargo xtask data`.\n\
         const SOURCES: &[(&str, &str)] = &{sources:?};\n"
    )
}

/// The bytes of a file with these lines.
fn lines(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<u8> {
    let mut text = String::new();
    for line in lines {
        text.extend([line.as_ref(), "\n"]);
    }
    text.into()
}
