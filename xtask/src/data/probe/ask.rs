//! Asks a provider what it thinks of single values, many to a resource.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::Value;

use super::Site;
use super::complaint::{Complaint, Limit};
use crate::data::provider::{Provider, Sample};

/// Converts to a string, a number and a bool alike.
const COMPANION_VALUE: &str = "1";

pub(super) struct Question<'a> {
    pub site: &'a Site<'a>,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Answer {
    Accepted,
    /// Stock validators refused the value, and nothing else did.
    Refused(Vec<Limit>),
    /// The provider never looked at the value, or refused it for reasons of its own.
    Unclear,
}

/// The questions that one resource asks, by index. No two are about the same name.
struct Group {
    questions: Vec<usize>,
    /// Paths that are set only because the provider insists on them.
    companions: BTreeSet<Vec<String>>,
}

pub(super) fn ask(provider: &mut Provider, questions: &[Question]) -> Result<Vec<Answer>> {
    let mut answers = vec![Answer::Unclear; questions.len()];
    let mut groups = group(questions);
    while !groups.is_empty() {
        let samples: Vec<_> = groups.iter().map(|group| group.sample(questions)).collect();
        let mut again = Vec::new();
        for (group, errors) in groups.iter().zip(provider.validate(&samples)?) {
            let Some(errors) = errors else { continue };
            let complaints: Vec<_> =
                errors.iter().map(|error| (error.as_str(), Complaint::read(error))).collect();
            for &index in &group.questions {
                let (answer, needs) = group.judge(questions, index, &complaints);
                match answer {
                    Some(answer) => answers[index] = answer,
                    None => again.extend(group.retry(index, needs)),
                }
            }
        }
        groups = again;
    }
    Ok(answers)
}

/// Makes a group for each block, or as few as possible for a type that is slow to validate.
fn group(questions: &[Question]) -> Vec<Group> {
    let mut times_asked = BTreeMap::new();
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (index, Question { site, .. }) in questions.iter().enumerate() {
        let scope = if site.is_repetitive { &[] } else { site.block() };
        let turn = times_asked.entry((site.type_name, scope, site.name())).or_insert(0);
        *turn += 1;
        groups.entry((site.type_name, scope, *turn)).or_default().push(index);
    }
    let group = |questions| Group { questions, companions: BTreeSet::new() };
    groups.into_values().map(group).collect()
}

impl Group {
    fn sample<'a>(&self, questions: &[Question<'a>]) -> Sample<'a> {
        let Site { type_name, root, .. } = *questions[self.questions[0]].site;
        let mut body = root.blank();
        for path in &self.companions {
            root.fill(&mut body, path, COMPANION_VALUE.into());
        }
        for Question { site, value } in self.questions.iter().map(|&index| &questions[index]) {
            root.fill(&mut body, &site.path, value.clone());
        }
        Sample { type_name, body }
    }

    /// The answer to one question, unless other arguments got in the way, and the paths that
    /// the provider wants beside it.
    fn judge(
        &self,
        questions: &[Question],
        index: usize,
        complaints: &[(&str, Complaint)],
    ) -> (Option<Answer>, Vec<Vec<String>>) {
        let site = questions[index].site;
        let mentions = |message: &str, index: usize| {
            let Question { site, value } = &questions[index];
            let mut words = message.split(|c: char| !c.is_alphanumeric() && c != '_');
            words.any(|word| word == site.name() || !word.is_empty() && value == word)
        };
        let mut limits = Vec::new();
        let mut has_other = false;
        for (message, complaint) in complaints {
            match complaint {
                Complaint::Skipped { path, needs } if site.path.starts_with(path) => {
                    let owned = |path: &Vec<&str>| path.iter().map(ToString::to_string).collect();
                    return (None, needs.iter().map(owned).collect());
                }
                Complaint::Refused(name, limit) if *name == site.name() => {
                    limits.push(limit.clone());
                }
                Complaint::Other => {
                    has_other |= mentions(message, index)
                        || !self.questions.iter().any(|&other| mentions(message, other));
                }
                _ => {}
            }
        }
        let answer = match (limits.is_empty(), has_other) {
            (true, false) => Some(Answer::Accepted),
            (true, true) => Some(Answer::Unclear),
            (false, false) => Some(Answer::Refused(limits)),
            (false, true) => None,
        };
        (answer, Vec::new())
    }

    /// A resource that asks one question alone, unless that would be this one again.
    fn retry(&self, index: usize, needs: Vec<Vec<String>>) -> Option<Self> {
        let mut companions = self.companions.clone();
        companions.extend(needs);
        (self.questions.len() > 1 || companions != self.companions)
            .then(|| Self { questions: vec![index], companions })
    }
}
