//! AWS's actions, from cfn-lint. It has them in lower case, so botocore's operations give the capitals.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io::{BufRead, BufReader};

use anyhow::{Context, Result};
use flate2::read::GzDecoder;
use ignore::WalkBuilder;

use crate::data::models::Models;
use crate::data::sources::{BOTOCORE, Sources};

/// A guest reads one row to find an action.
const NAMES_IN_A_ROW: usize = 16;

/// `gaps` are further actions, as `service:Name`.
pub(super) fn rows(sources: &Sources, models: &mut Models, gaps: &[String]) -> Result<Vec<String>> {
    let speller = Speller::new(&operations(sources)?);
    let services = models.cfn_lint("AdditionalSpecs/Policies.json")?.as_object();
    let mut all = BTreeMap::<&str, BTreeSet<String>>::new();
    for (service, details) in services.context("expected services by their prefixes")? {
        let actions = details["Actions"].as_object().context("expected actions by name")?;
        all.entry(service).or_default().extend(actions.keys().map(|name| name.trim().to_owned()));
    }
    for (service, name) in gaps.iter().filter_map(|action| action.split_once(':')) {
        all.entry(service).or_default().insert(name.to_lowercase());
    }
    let mut rows = Vec::new();
    for (service, names) in all {
        let names = Vec::from_iter(names.iter().map(|name| speller.spell(name)));
        rows.extend(
            names.chunks(NAMES_IN_A_ROW).map(|some| format!("{service}\t{}", some.join(" "))),
        );
    }
    Ok(rows)
}

/// The models list their operations before their far longer shapes, so they are not parsed.
fn operations(sources: &Sources) -> Result<BTreeSet<String>> {
    let data = sources.python(BOTOCORE)?.join("botocore/data");
    let files = WalkBuilder::new(data).standard_filters(false).build().flatten();
    let mut names = BTreeSet::new();
    for model in files.filter(|file| file.file_name() == "service-2.json.gz") {
        for line in BufReader::new(GzDecoder::new(File::open(model.path())?)).lines() {
            let line = line?;
            if line.trim_start().starts_with("\"shapes\"") {
                break;
            }
            let name =
                line.trim().strip_prefix("\"name\":").map(|it| it.trim_matches([' ', '"', ',']));
            names.extend(name.map(String::from));
        }
    }
    Ok(names)
}

/// Both maps are by the spelling in lower case.
struct Speller {
    operations: HashMap<String, String>,
    words: HashMap<String, String>,
}

impl Speller {
    fn new(operations: &BTreeSet<String>) -> Self {
        let word = regex::Regex::new("[A-Z][a-z]+").expect("the pattern is valid");
        let words = operations.iter().flat_map(|name| word.find_iter(name)).map(|it| it.as_str());
        let entry = |name: &str| (name.to_lowercase(), name.to_owned());
        Self {
            words: words.map(entry).collect(),
            operations: operations.iter().map(|it| entry(it)).collect(),
        }
    }

    /// An action that is no operation is split into the fewest known words, or else left as it is.
    fn spell(&self, name: &str) -> String {
        if let Some(operation) = self.operations.get(name) {
            return operation.clone();
        }
        let mut best: Vec<Option<Vec<&str>>> = vec![Some(Vec::new())];
        for end in 1..=name.len() {
            let splits = (0..end).filter_map(|start| {
                let last = self.words.get(name.get(start..end)?)?;
                Some([best[start].as_deref()?, &[last]].concat())
            });
            best.push(splits.min_by_key(Vec::len));
        }
        best.pop().flatten().map_or_else(|| name.to_owned(), |words| words.concat())
    }
}

#[test]
fn capitals_come_from_operations_or_their_words() {
    let speller =
        Speller::new(&["CreateDBProxy", "PassThrough", "GetRole"].map(String::from).into());
    let spelt = ["createdbproxy", "passrole", "connect"].map(|name| speller.spell(name));
    assert_eq!(spelt, ["CreateDBProxy", "PassRole", "connect"]);
}
