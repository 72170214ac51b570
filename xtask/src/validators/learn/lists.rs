//! The lists of values that messages give.

use anyhow::Result;
use schema::validators::Test;

use super::{Trials, mentions};

const LONGEST_PHRASE: usize = 6;

/// What is between the brackets, if `message` is that of a stock validator for lists.
pub(super) fn bracketed(message: &str) -> Option<&str> {
    let (_, rest) = message.split_once("one of").or_else(|| message.split_once("Valid Values"))?;
    let rest = rest.trim_start_matches([':', ' ']).strip_prefix('[')?;
    Some(rest.rsplit_once("], got").or_else(|| rest.rsplit_once(']'))?.0)
}

/// The words, quotations and items of a message, any of which may be a value.
pub(super) fn words(message: &str) -> Vec<String> {
    let is_wrapping = |it: char| "\"'`,.;:()[] \n".contains(it);
    let items =
        message.split([',', ':']).flat_map(|it| it.split(" or ")).filter(|it| it.len() < 30);
    let words =
        message.split_whitespace().take(70).chain(items).map(|it| it.trim_matches(is_wrapping));
    words.chain(quotations(message)).filter(|it| !it.is_empty()).map(String::from).collect()
}

pub(super) fn quotations(message: &str) -> impl Iterator<Item = &str> {
    let quoted =
        ['"', '\'', '`'].into_iter().flat_map(|quote| message.split(quote).skip(1).step_by(2));
    quoted.filter(|it| (1..200).contains(&it.len()))
}

/// The list that `message` gives, once exact and once for any letter case.
pub(super) fn tests(message: &str, trials: &mut Trials) -> Result<Vec<Test>> {
    let mut values = match bracketed(message) {
        Some(items) if items.starts_with('"') => quoted(items, trials)?,
        Some(items) => unquoted(items, trials)?,
        None => in_prose(message, trials)?,
    };
    values.sort();
    values.dedup();
    let spellings = values.iter().flat_map(|it| [it.to_lowercase(), it.to_uppercase()]);
    let other = spellings.filter(|it| !values.contains(it)).take(2);
    trials.ask(other.chain(values.first().map(|it| format!("{it}q"))).collect::<Vec<_>>())?;
    if values.is_empty() {
        return Ok(Vec::new());
    }
    Ok([false, true].map(|ignore_case| Test::List { values: values.clone(), ignore_case }).into())
}

fn quoted(items: &str, trials: &mut Trials) -> Result<Vec<String>> {
    let items = items.replace("\", \"", "\" \"");
    let strings = serde_json::Deserializer::from_str(&items).into_iter::<String>();
    // An old framework quotes each value twice.
    let strings = strings.map(|it| it.map(|it| it.trim_matches('"').to_owned()));
    let values: Vec<_> = strings.collect::<Result<_, _>>().unwrap_or_default();
    trials.ask(values.iter().cloned())?;
    Ok(values)
}

/// A value with a space in it looks like two here.
fn unquoted(items: &str, trials: &mut Trials) -> Result<Vec<String>> {
    let words: Vec<_> = items.split_whitespace().collect();
    trials.ask(words.iter().map(ToString::to_string))?;
    let is_doubtful =
        |word: &&str| !trials.accepts(word) || words.iter().filter(|&it| it == word).count() > 1;
    let doubtful: Vec<_> = words.iter().copied().filter(is_doubtful).collect();
    let phrases = (2..=LONGEST_PHRASE).flat_map(|length| words.windows(length));
    let phrases = phrases.filter(|phrase| phrase.iter().any(|word| doubtful.contains(word)));
    let mut values: Vec<_> = phrases.map(|phrase| phrase.join(" ")).collect();
    trials.ask(values.iter().cloned())?;
    values.extend(words.iter().map(ToString::to_string));
    values.retain(|it| trials.accepts(it));
    if !doubtful.iter().all(|word| values.iter().any(|it| it.split(' ').any(|part| part == *word)))
    {
        values.clear();
    }
    Ok(values)
}

fn in_prose(message: &str, trials: &mut Trials) -> Result<Vec<String>> {
    let lists =
        ["one of", "either", "valid values", "possible values", "valid types", "allowed values"];
    let illustrates =
        ["e.g", "example", "such as", "format", "like ", "etc", "pattern", "match", "segment"];
    if !mentions(message, &lists) || mentions(message, &illustrates) {
        return Ok(Vec::new());
    }
    let mut values = words(message);
    trials.ask(values.iter().cloned())?;
    values.retain(|it| trials.accepts(it));
    Ok(values)
}
