//! Finds the lists, ranges and lengths that a provider enforces, by sending it junk.
//!
//! A limit counts only when it is the provider's whole complaint about a value. With "this list
//! or an ARN", both alternatives complain, and the argument is left unlimited.

mod ask;
mod complaint;
mod form;
mod site;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rlint_sdk::Constraint;
use serde_json::{Value, json};

use self::ask::{Answer, Question, ask};
use self::complaint::Limit;
use self::form::{Form, Scalar};
use self::site::Site;
use super::provider::Provider;
use super::schema::{Schema, TypeName};

/// What the provider enforces on an argument or its elements, by type and dotted path.
pub(super) type Limits<'a> = BTreeMap<(TypeName<'a>, String), Constraint>;

/// What is known so far, by index of the site.
type Found = BTreeMap<usize, Constraint>;

pub(super) fn limits<'a>(provider: &mut Provider, schema: &'a Schema) -> Result<Limits<'a>> {
    let forms: Vec<_> = schema.types().map(|(name, block)| (name, Form::of(block))).collect();
    let sites = site::sites(&forms);
    let mut prober =
        Prober { provider, sites: &sites, found: Found::new(), unquoted: BTreeSet::new() };
    prober.discover(low_junk)?;
    prober.discover(high_junk)?;
    prober.drop_split_lists()?;
    prober.try_exceptions()?;

    let names: BTreeMap<_, _> =
        schema.types().map(|(name, _)| ((name.keyword, name.name), name)).collect();
    let mut limits = Limits::new();
    for (index, enforced) in prober.found {
        for (type_name, path) in sites[index].places() {
            limits.insert((names[&(type_name.keyword, type_name.name)], path), enforced.clone());
        }
    }
    Ok(limits)
}

struct Prober<'a, 'b> {
    provider: &'a mut Provider<'b>,
    sites: &'a [Site<'a>],
    found: Found,
    /// Sites whose list was printed without quotes.
    unquoted: BTreeSet<usize>,
}

/// A short word, different for each argument of a block, or a very small number.
fn low_junk(site: &Site) -> Value {
    match site.scalar {
        Scalar::Number => json!(-987_654),
        _ => json!(format!("zq{}x", site.position)),
    }
}

/// A long word or a very large number.
fn high_junk(site: &Site) -> Value {
    match site.scalar {
        Scalar::Number => json!(987_654_321),
        _ => json!(r#"${format("z%04200d", 0)}"#),
    }
}

impl Prober<'_, '_> {
    fn ask(&mut self, asked: Vec<(usize, Value)>) -> Result<Vec<(usize, Value, Answer)>> {
        let question = |(index, value): &(usize, Value)| Question {
            site: &self.sites[*index],
            value: value.clone(),
        };
        let questions: Vec<_> = asked.iter().map(question).collect();
        let answers = ask(self.provider, &questions)?;
        Ok(asked
            .into_iter()
            .zip(answers)
            .map(|((index, value), answer)| (index, value, answer))
            .collect())
    }

    /// Sends `junk` to each site that is not yet limited from above.
    fn discover(&mut self, junk: fn(&Site) -> Value) -> Result<()> {
        let is_open = |index: &usize| {
            self.found.get(index).is_none_or(|found| {
                found.values.is_empty() && found.max.is_none() && found.max_length.is_none()
            })
        };
        let asked =
            (0..self.sites.len()).filter(is_open).map(|index| (index, junk(&self.sites[index])));
        for (index, _, answer) in self.ask(asked.collect())? {
            let Answer::Refused(limits) = answer else {
                continue;
            };
            if limits.iter().any(|limit| matches!(limit, Limit::OneOfWords(_))) {
                self.unquoted.insert(index);
            }
            if let Some(enforced) = narrowed(self.found.remove(&index).unwrap_or_default(), &limits)
            {
                self.found.insert(index, enforced);
            }
        }
        Ok(())
    }

    /// Forgets each unquoted list that has a word which is not a value by itself.
    fn drop_split_lists(&mut self) -> Result<()> {
        let mut lists = BTreeMap::new();
        for &index in
            self.unquoted.iter().filter(|&&index| self.sites[index].scalar == Scalar::String)
        {
            if let Some(found) = self.found.get(&index) {
                lists.entry(found.values.clone()).or_insert(index);
            }
        }
        // An underscore or a dot already does the job of a space.
        let asked = lists.iter().flat_map(|(words, &index)| {
            words
                .iter()
                .filter(|word| !word.contains(['_', '.']))
                .map(move |word| (index, json!(word)))
        });
        let mut split = Vec::new();
        for (index, _, answer) in self.ask(asked.collect())? {
            if matches!(answer, Answer::Refused(_)) {
                split.push(self.found[&index].values.clone());
            }
        }
        self.found.retain(|_, found| !split.contains(&found.values));
        Ok(())
    }

    /// Tries what messages leave unsaid: another letter case, and zero or "" for "not set".
    fn try_exceptions(&mut self) -> Result<()> {
        let asked = self.found.iter().filter_map(|(&index, found)| {
            Some((index, exception(found, self.sites[index].scalar)?))
        });
        for (index, value, answer) in self.ask(asked.collect())? {
            if let (Some(found), Answer::Accepted | Answer::Unclear) =
                (self.found.get_mut(&index), answer)
            {
                match value.as_str() {
                    None => found.min = Some(0.0),
                    Some("") => found.min_length = None,
                    Some(_) => found.ignore_case = true,
                }
            }
        }
        Ok(())
    }
}

/// Adds the limits that one value broke, if their meaning is certain.
fn narrowed(known: Constraint, limits: &[Limit]) -> Option<Constraint> {
    let list = |limit: &Limit| match limit {
        Limit::OneOf(values) | Limit::OneOfWords(values) => Some(values.clone()),
        _ => None,
    };
    match *limits {
        [Limit::Range(min, max)] => {
            Some(Constraint { min: min.or(known.min), max: max.or(known.max), ..known })
        }
        [Limit::Length(min, max)] => Some(Constraint {
            min_length: min.or(known.min_length),
            max_length: max.or(known.max_length),
            ..known
        }),
        // Several lists are alternatives.
        _ => {
            let mut values = limits.iter().map(list).collect::<Option<Vec<_>>>()?.concat();
            values.sort();
            values.dedup();
            Some(Constraint { values, ..Constraint::default() })
        }
    }
}

/// A value outside the limit that the provider may accept all the same.
fn exception(known: &Constraint, scalar: Scalar) -> Option<Value> {
    if scalar == Scalar::Number {
        return known.min.filter(|&min| min > 0.0).map(|_| json!(0));
    }
    if known.min_length.is_some_and(|min| min > 0) {
        return Some(json!(""));
    }
    let mut spellings =
        known.values.iter().flat_map(|value| [value.to_lowercase(), value.to_uppercase()]);
    spellings.find(|spelling| !known.values.contains(spelling)).map(Value::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one_of(value: &str) -> Limit {
        Limit::OneOf(vec![value.into()])
    }

    #[test]
    fn two_lists_are_joined() {
        let enforced = narrowed(Constraint::default(), &[one_of("b"), one_of("a")]);
        assert_eq!(enforced.unwrap().values, ["a", "b"]);
    }

    #[test]
    fn a_list_or_a_range_is_no_limit() {
        let limits = [one_of("0"), Limit::Range(Some(60.0), None)];
        assert_eq!(narrowed(Constraint::default(), &limits), None);
    }

    #[test]
    fn the_other_spelling_is_not_in_the_list() {
        let values = vec!["ON".into(), "on".into(), "off".into()];
        let enforced = Constraint { values, ..Constraint::default() };
        assert_eq!(exception(&enforced, Scalar::String), Some(json!("OFF")));
    }
}
