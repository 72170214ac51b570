//! Regenerates the embedded provider schemas from the sources in `xtask/catalogue/providers.txt`.

mod annotate;
mod bindings;
mod cache;
mod compare;
mod document;
mod list;
mod listing;
mod majors;
mod merge;
mod packages;
mod program;
mod replacements;
mod warnings;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};

use self::cache::Cache;
use self::list::Provider;
use crate::data::sources::read_text;

const LIST: &str = "xtask/catalogue/providers.txt";
const STORE: &str = "crates/schema/data/store";
const PAGE: &str = "docs/provider-schemas.md";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The names of the providers to regenerate [default: all]
    providers: Vec<String>,
    /// Where downloads and the schemas of single releases are kept [default: target/data-cache]
    #[arg(long)]
    cache: Option<PathBuf>,
    /// Write nothing, but compare one release as its program and as its bindings describe it
    #[arg(long, num_args = 4, value_names = ["NAME", "RELEASE", "npm|pypi", "PACKAGE_VERSION"])]
    compare: Vec<String>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let folder = args.cache.clone().unwrap_or_else(|| crate::root().join("target/data-cache"));
    let cache = Cache { folder: std::path::absolute(folder)? };
    let list = read_list()?;
    if let [name, release, registry, package] = &args.compare[..] {
        let line = format!("{release} {registry} {package}");
        return compare::run(named(&list, name)?, &line, &cache);
    }

    let mut chosen: Vec<_> =
        args.providers.iter().map(|name| named(&list, name)).collect::<Result<_>>()?;
    if chosen.is_empty() {
        chosen.extend(&list);
    }
    let store = crate::root().join(STORE);
    for provider in chosen {
        let majors = majors::build(provider, &list, &cache).context(provider.address.clone())?;
        let bytes = schema::store::pack(&majors).map_err(|reason| anyhow!(reason))?;
        eprintln!("{}: {} bytes", provider.address, bytes.len());
        fs::write(store.join(listing::file_name(provider)), bytes)?;
    }
    for provider in &list {
        let has_file = store.join(listing::file_name(provider)).exists();
        ensure!(has_file, "now run `cargo xtask schemas {}`", provider.name());
    }
    fs::write(store.join("providers.rs"), listing::rust(&list))?;
    let page = crate::root().join(PAGE);
    Ok(fs::write(&page, listing::page(&read_text(&page)?, &list)?)?)
}

fn read_list() -> Result<Vec<Provider>> {
    list::parse(&read_text(&crate::root().join(LIST))?).context(LIST)
}

fn named<'a>(list: &'a [Provider], name: &str) -> Result<&'a Provider> {
    let found = list.iter().find(|provider| provider.name() == name);
    found.with_context(|| format!("{LIST} has no provider `{name}`"))
}

#[test]
fn the_store_and_its_page_follow_the_list() {
    let list = read_list().unwrap();
    let read = |path: &str| read_text(&crate::root().join(path)).unwrap().replace('\r', "");
    let advice = "run `cargo xtask schemas`";
    assert_eq!(read(&format!("{STORE}/providers.rs")), listing::rust(&list), "{advice}");
    assert_eq!(read(PAGE), listing::page(&read(PAGE), &list).unwrap(), "{advice}");
}
