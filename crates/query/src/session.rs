//! The host's side of one plugin's check of one module instance.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use rlint_sdk::protocol::{self, Outcome, Question};
use rlint_sdk::{self as sdk, CloudLookup, Query, Range, Select};
use serde::Serialize;
use terraform::eval::Evaluator;

use crate::blocks::{Copier, Shown};
use crate::index::Index;
use crate::inherited::Inherited;
use crate::{ProviderBlock, lines, patterns};

/// In one answer, which the host builds outside the guest's limit on memory.
pub(crate) const MAX_BLOCKS: usize = 500_000;

/// What a plugin may learn that is not in the module.
#[derive(Clone, Copy, Default)]
pub struct World<'w> {
    /// Stands in for the date, as `YYYY-MM-DD`.
    pub today: Option<&'w str>,
    pub cloud: Option<&'w dyn Cloud>,
}

impl World<'_> {
    pub(crate) fn date(&self) -> String {
        let now = || TimeZone::UTC.to_datetime(Timestamp::now()).date().to_string();
        self.today.map_or_else(now, String::from)
    }
}

/// Performs read-only operations in the accounts of a module's provider configurations.
pub trait Cloud {
    /// For each lookup, those of its names that exist; nothing if there was no answer.
    fn existing(&self, module: &Evaluator, lookups: &[CloudLookup]) -> Vec<Option<Vec<String>>>;
}

pub(crate) struct Session<'s, 'a> {
    pub module: &'s Evaluator<'a>,
    pub world: World<'s>,
    pub shown: Shown<'a>,
    pub inherited: &'s mut Inherited<'a>,
}

/// The host outside a check.
pub struct NoModule;

impl sdk::Host for NoModule {
    fn ask(&mut self, question: &[u8]) -> Vec<u8> {
        encode(match serde_json::from_slice(question) {
            Ok(Question::Matches { pattern, text }) => patterns::matches(&pattern, &text),
            _ => Err("this question is answered only during a check".into()),
        })
    }
}

pub(crate) fn encode(answer: Outcome<impl Serialize>) -> Vec<u8> {
    protocol::encode(&answer)
}

impl sdk::Host for Session<'_, '_> {
    fn ask(&mut self, question: &[u8]) -> Vec<u8> {
        match serde_json::from_slice(question) {
            Err(error) => encode(Outcome::<()>::Err(format!("unsupported question: {error}"))),
            Ok(Question::Blocks { queries }) => encode(self.answer(&queries)),
            Ok(Question::Provider { address, select }) => {
                encode(Ok(self.provider(&address, &select)))
            }
            Ok(Question::Matches { pattern, text }) => encode(patterns::matches(&pattern, &text)),
            Ok(Question::Today {}) => encode(Ok(self.world.date())),
            Ok(Question::LineAfter { range, text }) => encode(self.line_after(range, &text)),
            Ok(Question::Instances { .. } | Question::Surroundings {}) => encode(
                Outcome::<()>::Err("this question is answered only in the check of a plan".into()),
            ),
            Ok(Question::Cloud { lookups }) => encode(match self.world.cloud {
                // Blanked settings would ask the wrong account. That nothing exists brings out
                // every message that the real answer could.
                Some(_) if self.module.is_blanked() => Ok(vec![Some(Vec::new()); lookups.len()]),
                Some(cloud) => Ok(cloud.existing(self.module, &lookups)),
                None => Err("this plugin may not ask the cloud".into()),
            }),
        }
    }
}

impl Session<'_, '_> {
    fn answer(&mut self, queries: &[Query]) -> Outcome<Vec<Vec<sdk::Block>>> {
        let mut count = 0;
        let answers = queries.iter().map(|query| {
            let blocks = self.blocks(query);
            count += blocks.len();
            if count > MAX_BLOCKS {
                return Err(format!("the answer is over the limit of {MAX_BLOCKS} blocks"));
            }
            Ok(blocks)
        });
        answers.collect()
    }

    fn blocks(&mut self, query: &Query) -> Vec<sdk::Block> {
        let shown = &mut self.shown;
        if !query.called_modules {
            return copy_blocks(self.module, query, shown);
        }
        let mut copies = Vec::new();
        self.module.walk(&mut |module| copies.append(&mut copy_blocks(module, query, shown)));
        copies
    }

    fn provider(&mut self, address: &str, select: &Select) -> sdk::Provider {
        match ProviderBlock::find(self.module, address) {
            ProviderBlock::Written(top, scope) => {
                let (shown, expand) = (&mut self.shown, true);
                let mut copier = Copier { shown, top, expand };
                sdk::Provider::Configured(copier.copy(select, &scope))
            }
            ProviderBlock::Implied(name) => self.inherited.provider(&name, select),
            ProviderBlock::Unknown => sdk::Provider::Unknown,
        }
    }

    fn line_after(&self, range: Range, text: &str) -> Outcome<Option<sdk::Edit>> {
        let edit = lines::line_after(self.shown.files.location(range)?, text);
        let in_file = |span: hcl::Span| [range.file, span.start, span.end].into();
        Ok(edit.map(|edit| sdk::Edit::replace(in_file(edit.span), edit.text)))
    }
}

fn copy_blocks<'a>(
    module: &Evaluator<'a>,
    query: &Query,
    shown: &mut Shown<'a>,
) -> Vec<sdk::Block> {
    let (mut copies, expand) = (Vec::new(), !query.unexpanded);
    for top in Index::of(module.module()).blocks(&query.addresses) {
        let top = &top;
        let scopes = if expand { module.instances(top) } else { vec![module.unexpanded(top)] };
        let mut copier = Copier { shown, top, expand };
        copies.extend(scopes.iter().map(|scope| copier.copy(&query.select, scope)));
    }
    copies
}
