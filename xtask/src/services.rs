//! Regenerates the table of the API that each Google resource type needs.
//!
//! The provider names a type after its API, so most rows follow from the type's first words and the
//! hosts that the provider calls. `xtask/catalogue/google/services.tsv` has the exceptions.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use ignore::WalkBuilder;
use regex::bytes::Regex;

use crate::data::provider::Provider;
use crate::data::schema::{Attribute, Block};
use crate::data::sources::{GOOGLE_DISCOVERY, PROVIDERS, Pin, Sources, read_text};

/// What every IAM resource takes, beside the arguments that name its object.
const IAM_ARGUMENTS: [&str; 4] = ["member", "members", "policy_data", "role"];
/// Arguments that name the parent even in a type that has a `project`.
const PARENTS_BESIDE_PROJECT: [&str; 2] = ["parent", "secret"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Where downloads and the providers' answers are kept [default: target/data-cache]
    #[arg(long)]
    cache: Option<PathBuf>,
}

/// A line of the catalogue, for the types whose names start with some whole words.
struct Exception<'a> {
    words: &'a str,
    /// Any one will do. `-` stands for none.
    services: &'a str,
    /// The reason for none, or `caller` for an API that counts in the credentials' project.
    remark: &'a str,
}

struct Generator<'a> {
    known_services: BTreeSet<String>,
    exceptions: Vec<Exception<'a>>,
    parent_arguments: Vec<&'a str>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let cache = args.cache.unwrap_or_else(|| crate::root().join("target/data-cache"));
    let sources = Sources { cache: std::path::absolute(cache)? };
    let pin = PROVIDERS.into_iter().find(|pin| pin.name == "google").context("no google pin")?;
    let schema = Provider::open(pin, &sources)?.schema()?;
    let catalogue = crate::root().join("xtask/catalogue/google");
    let exceptions = read_text(&catalogue.join("services.tsv"))?;
    let parent_arguments = read_text(&catalogue.join("parent_arguments.txt"))?;
    let generator = Generator {
        known_services: known_services(pin, &sources)?,
        exceptions: exceptions.lines().map(Exception::parse).collect::<Result<_>>()?,
        parent_arguments: parent_arguments.lines().collect(),
    };
    let rows = schema.of_kind("resource").map(|(name, block)| generator.row(name, block));
    let table: String = rows.collect::<Result<_>>()?;
    fs::write(crate::root().join("rulesets/google/data/services.tsv"), table)?;
    eprintln!("now run `cargo xtask guests google`");
    Ok(())
}

/// The hosts under googleapis.com in the provider's program, and the APIs that Google describes.
fn known_services(provider: Pin, sources: &Sources) -> Result<BTreeSet<String>> {
    let host = Regex::new(r"(?:https://|\}\}[-.])([a-z]+)\.(?:[{}a-z]+\.rep\.)?googleapis\.com")?;
    let mut names = BTreeSet::new();
    for entry in WalkBuilder::new(sources.plugin_dir(provider)?).standard_filters(false).build() {
        let path = entry?.into_path();
        if path.is_file() {
            let program = fs::read(path)?;
            let hosts = host.captures_iter(&program);
            names.extend(hosts.map(|found| String::from_utf8_lossy(&found[1]).into_owned()));
        }
    }
    let package = sources.python(GOOGLE_DISCOVERY)?;
    for entry in fs::read_dir(package.join("googleapiclient/discovery_cache/documents"))? {
        let file_name = entry?.file_name().to_string_lossy().to_lowercase();
        names.extend(file_name.split('.').next().map(String::from));
    }
    // A host that several old APIs share, and no service.
    names.remove("www");
    Ok(names)
}

impl<'a> Exception<'a> {
    fn parse(line: &'a str) -> Result<Self> {
        let (words, services, remark) = match Vec::from_iter(line.split('\t'))[..] {
            [words, "-", reason] => (words, "-", reason),
            [words, services, "caller"] => (words, services, "caller"),
            [words, services] if services != "-" => (words, services, ""),
            _ => bail!("malformed line in the catalogue's services.tsv: {line}"),
        };
        Ok(Self { words, services, remark })
    }

    fn covers(&self, words: &str) -> bool {
        words.strip_prefix(self.words).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
    }
}

impl Generator<'_> {
    /// `rulesets/google/src/services.rs` describes the columns.
    fn row(&self, type_name: &str, block: &Block) -> Result<String> {
        let words = type_name.trim_start_matches("google_");
        let covering = self.exceptions.iter().filter(|exception| exception.covers(words));
        let (services, remark) = match covering.max_by_key(|exception| exception.words.len()) {
            Some(Exception { services: "-", remark, .. }) => {
                return Ok(format!("{type_name}\t-\t{remark}\n"));
            }
            Some(exception) => (exception.services.to_owned(), exception.remark),
            None => (self.service_named_by(words).unwrap_or_default(), ""),
        };
        ensure!(
            services.split(' ').next().is_some_and(|first| self.known_services.contains(first)),
            "{type_name} has no known service; add it to xtask/catalogue/google/services.tsv"
        );
        if remark == "caller" {
            return Ok(format!("{type_name}\t{services}\tcaller\n"));
        }
        let has_project = block.attributes.get("project").is_some_and(Attribute::is_argument);
        let mut columns =
            vec![type_name, &services, if has_project { "project" } else { "parent" }];
        columns.extend(self.parents(block, has_project));
        Ok(columns.join("\t") + "\n")
    }

    /// The service that the most words at the start spell, with or without `cloud` before them.
    fn service_named_by(&self, words: &str) -> Option<String> {
        let words = Vec::from_iter(words.split('_'));
        let starts = (1..=words.len()).rev().map(|count| words[..count].concat());
        let mut names = starts.flat_map(|start| [start.clone(), format!("cloud{start}")]);
        names.find(|name| self.known_services.contains(name))
    }

    /// The arguments that may hold the full name of the object that a resource belongs to.
    fn parents<'b>(&self, block: &'b Block, has_project: bool) -> Vec<&'b str> {
        let has = |name| block.attributes.contains_key(name);
        let is_iam = has("etag") && (has("role") || has("policy_data"));
        // Beside one of these, a dataset or a network is something that the resource only uses.
        let has_owner = has_project || ["folder", "organization", "parent"].into_iter().any(has);
        let parents = block.attributes.iter().filter(|(name, attribute)| {
            let name = name.as_str();
            let names_parent = if is_iam {
                attribute.required && !IAM_ARGUMENTS.contains(&name)
            } else {
                PARENTS_BESIDE_PROJECT.contains(&name)
                    || (!has_owner && attribute.required && self.parent_arguments.contains(&name))
            };
            names_parent && attribute.is_argument() && attribute.r#type == "string"
        });
        parents.map(|(name, _)| name.as_str()).collect()
    }
}

#[test]
fn the_table_is_of_the_pinned_major() {
    use rlint_sdk::schema::TypeKind::Resource;

    let pin = PROVIDERS.into_iter().find(|pin| pin.name == "google").unwrap();
    let number = terraform::version::Version::parse(pin.version).unwrap().numbers[0];
    let major = |number| schema::store::find("google").unwrap().major(number).unwrap();
    let types = |number| major(number).type_names(Resource).unwrap().collect::<BTreeSet<_>>();
    let table = read_text(&crate::root().join("rulesets/google/data/services.tsv")).unwrap();
    let listed: BTreeSet<_> = table.lines().filter_map(|line| line.split('\t').next()).collect();

    // The store may have later releases than the pinned one, with more types.
    let (current, previous) = (types(number), types(number - 1));
    assert!(listed.is_subset(&current), "run `cargo xtask services`");
    assert!(listed.is_superset(&(&current & &previous)), "run `cargo xtask services`");
}
