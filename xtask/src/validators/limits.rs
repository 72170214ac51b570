//! The second pass over a release: learns each class's limit once, and confirms it on every argument.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;
use schema::validators::{Holds, Limit};

use super::ask::{Question, ask};
use super::learn::{Learned, learn};
use super::literals::Literals;
use super::relations::Relations;
use super::survey::{Class, Survey};
use crate::plugin::{Element, Form, Id, Plugin, ROOT, Repeat, Setting};

/// How many validators may hide behind the same messages.
const MOST_VARIANTS: usize = 12;

/// The limits that were learned for each class, in this release or another.
pub(crate) type Lessons = BTreeMap<u64, Vec<Learned>>;

/// An argument without a confirmed limit: the index of its form, its node, and its class's key.
type Site = (usize, Id, u64);

pub(crate) struct Pass<'a> {
    pub plugin: &'a mut Plugin,
    pub forms: &'a [Form],
    pub literals: &'a Literals,
    pub lessons: &'a mut Lessons,
}

impl Pass<'_> {
    /// Adds the limits to the survey's records.
    pub(crate) fn run(&mut self, survey: &mut Survey) -> Result<()> {
        let known = survey.types.iter().map(|it| it.relations.iter().cloned().collect());
        let relations: Vec<_> =
            self.forms.iter().zip(known).map(|(form, known)| Relations { form, known }).collect();
        let mut pending = Vec::<Site>::new();
        for class in &survey.classes {
            let key = self.key(class);
            pending.extend(class.sites.iter().map(|&(form, id)| (form, id, key)));
        }
        for variant in 0..MOST_VARIANTS {
            eprintln!("  {} arguments to confirm, {} calls", pending.len(), self.plugin.calls);
            // A small type is the quickest to ask.
            pending.sort_by_key(|&(form, ..)| self.forms[form].nodes.len());
            for &(form, id, key) in &pending {
                if self.lessons.entry(key).or_default().len() == variant {
                    let learned = self.learn(&relations[form], id)?;
                    self.lessons.entry(key).or_default().push(learned);
                    if self.lessons.len().is_multiple_of(200) {
                        eprintln!(
                            "  {} classes learned, {} calls",
                            self.lessons.len(),
                            self.plugin.calls
                        );
                    }
                }
            }
            pending.retain(|(.., key)| !self.lessons[key][variant].limit.tests.is_empty());
            let is_number =
                |&(form, id, _): &Site| self.forms[form].nodes[id].element == Element::Number;
            pending.sort_by_key(|site| (site.0, is_number(site)));
            let batches: Vec<_> =
                pending.chunk_by(|a, b| (a.0, is_number(a)) == (b.0, is_number(b))).collect();
            let mut failed = Vec::new();
            for sites in batches {
                let form = sites[0].0;
                for (&site, agrees) in
                    sites.iter().zip(self.confirm(&relations[form], sites, variant)?)
                {
                    match agrees {
                        Some(true) => {
                            let limit = self.lessons[&site.2][variant].limit.clone();
                            survey.types[form].record.limits.extend([entry(
                                &self.forms[form],
                                site.1,
                                limit,
                            )]);
                        }
                        Some(false) => failed.push(site),
                        None => {}
                    }
                }
            }
            pending = failed;
            if pending.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// A lesson holds in another release only if the patterns near its messages are the same there.
    fn key(&self, class: &Class) -> u64 {
        let mut hasher = DefaultHasher::new();
        class.signature.hash(&mut hasher);
        for message in &class.messages {
            self.literals.patterns_near(message).hash(&mut hasher);
        }
        hasher.finish()
    }

    fn learn(&mut self, relations: &Relations, id: Id) -> Result<Learned> {
        let mut oracle = |values: &[String]| {
            let questions: Vec<_> =
                values.iter().map(|it| (id, Setting::Value(it.clone()))).collect();
            ask(self.plugin, relations, &questions)
        };
        learn(relations.form.nodes[id].element, &mut oracle, self.literals)
    }

    /// Whether each of a form's sites answers the witnesses as expected. `None` if it is not clear.
    fn confirm(
        &mut self,
        relations: &Relations,
        sites: &[Site],
        variant: usize,
    ) -> Result<Vec<Option<bool>>> {
        let witnesses = |site: &Site| &self.lessons[&site.2][variant].witnesses;
        let questions = sites.iter().flat_map(|site| {
            witnesses(site).iter().map(|it| (site.1, Setting::Value(it.0.clone())))
        });
        let questions: Vec<Question> = questions.collect();
        let mut answers = ask(self.plugin, relations, &questions)?.into_iter();
        let agrees = |site| {
            let verdicts =
                witnesses(site).iter().map(|it| Some(answers.next()??.is_empty() == it.1));
            let verdicts: Vec<_> = verdicts.collect();
            verdicts.into_iter().try_fold(true, |all, it| Some(all & it?))
        };
        Ok(sites.iter().map(agrees).collect())
    }
}

fn entry(form: &Form, id: Id, limit: Limit) -> (String, (Holds, Limit)) {
    let holds = match (form.nodes[id].element, form.nodes[id].repeat) {
        (Element::Number, Repeat::Once) => Holds::Number,
        (Element::Number, _) => Holds::Numbers,
        (_, Repeat::Once) => Holds::String,
        _ => Holds::Strings,
    };
    (form.path(ROOT, id), (holds, limit))
}
