//! Works out one validator from its answers.
//!
//! Its messages only suggest tests. A test is kept if the provider refuses a value that fails it,
//! and accepts none that does, after being sent many that are likely to show the test wrong.

mod guesses;
mod known;
mod lists;
mod numbers;
mod paths;
mod samples;
#[cfg(test)]
mod tests;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use schema::validators::Limit;
use serde::{Deserialize, Serialize};

use super::ask::Answer;
use super::literals::Literals;
use crate::plugin::Element;

/// Gives the provider's answer to each value.
pub(crate) type Oracle<'a> = dyn FnMut(&[String]) -> Result<Vec<Answer>> + 'a;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Learned {
    pub limit: Limit,
    /// Values, each with whether it is accepted, that tell if another argument has this limit.
    pub witnesses: Vec<(String, bool)>,
}

/// Values of which nearly every validator refuses one.
pub(crate) fn junk(element: Element) -> Vec<String> {
    if element == Element::Number {
        return ["-987654", "0", "0.5", "987654321"].map(String::from).into();
    }
    vec![String::new(), "q".into(), "-Z q!_.{\\%".into(), "q".repeat(4200)]
}

pub(crate) fn learn(element: Element, oracle: &mut Oracle, literals: &Literals) -> Result<Learned> {
    let mut trials = Trials { oracle, asked: BTreeSet::new(), said: BTreeMap::new() };
    trials.ask(junk(element))?;
    if element == Element::Number {
        numbers::learn(&mut trials)
    } else {
        text::learn(&mut trials, literals)
    }
}

/// The values that were sent, and what the provider said.
struct Trials<'a, 'o> {
    oracle: &'a mut Oracle<'o>,
    asked: BTreeSet<String>,
    said: BTreeMap<String, Vec<String>>,
}

impl Trials<'_, '_> {
    /// Returns whether any of the values was new.
    fn ask(&mut self, values: impl IntoIterator<Item = String>) -> Result<bool> {
        let new: Vec<_> = values.into_iter().filter(|it| self.asked.insert(it.clone())).collect();
        let answers = (self.oracle)(&new)?;
        self.said
            .extend(new.iter().zip(answers).filter_map(|(it, said)| Some((it.clone(), said?))));
        Ok(!new.is_empty())
    }

    fn accepts(&self, value: &str) -> bool {
        self.said.get(value).is_some_and(Vec::is_empty)
    }

    fn refuses(&self, value: &str) -> bool {
        self.said.get(value).is_some_and(|said| !said.is_empty())
    }

    /// The shortest first.
    fn values(&self, are_accepted: bool) -> Vec<&str> {
        let chosen = self.said.iter().filter(|(_, said)| said.is_empty() == are_accepted);
        let mut values: Vec<_> = chosen.map(|(value, _)| value.as_str()).collect();
        values.sort_by_key(|value| value.len());
        values
    }
}

/// The numbers in a message, but for the value that it repeats.
fn numbers_in(message: &str) -> Vec<f64> {
    let message = message.rsplit_once("got").map_or(message, |(before, _)| before);
    let words = message.split(|it: char| !it.is_ascii_digit() && !matches!(it, '-' | '.' | ','));
    let words = words.flat_map(|word| [word.to_owned(), word.replace(',', "")]);
    let mut numbers = Vec::new();
    for word in words {
        let pieces = word.split(['-', ',']).flat_map(|it| it.split("..")).chain([word.as_str()]);
        numbers.extend(pieces.filter_map(|it| it.trim_end_matches('.').parse::<f64>().ok()));
    }
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    numbers
}

fn mentions(message: &str, words: &[&str]) -> bool {
    let message = message.to_lowercase();
    words.iter().any(|word| message.contains(word))
}
