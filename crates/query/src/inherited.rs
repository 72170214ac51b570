//! The provider configurations that a root module would inherit from the modules that call it.
//!
//! A question has one answer, so a plugin checks the module once for each distinct configuration.
//! What it finds under any of them is reported.

use std::path::PathBuf;
use std::sync::Arc;

use diagnostic::Subject;
use rlint_sdk::protocol::encode;
use rlint_sdk::{self as sdk, Provider, Range, Select};
use rustc_hash::{FxHashMap, FxHashSet};
use terraform::{Module, ProviderRef};

use crate::blocks::{Copier, Shown};

/// Stands for every place in an inherited block, whose file is no part of the check.
pub(crate) const INHERITED_RANGE: Range = Range { file: u32::MAX, start: 0, end: 0 };

/// A module is checked under at most this many configurations of a provider.
const MAX_CONFIGURATIONS: usize = 64;

pub(crate) struct Inherited<'a> {
    subject: Subject<'a>,
    /// By the provider's name and what was asked of it.
    answers: FxHashMap<Vec<u8>, Vec<Provider>>,
    round: usize,
    /// How many rounds the questions about this module instance call for.
    rounds: usize,
}

impl<'a> Inherited<'a> {
    pub(crate) fn new(subject: &Subject<'a>) -> Self {
        Self { subject: subject.clone(), answers: FxHashMap::default(), round: 0, rounds: 0 }
    }

    /// This round's answer for a default configuration that the root module has no block for.
    pub(crate) fn provider(&mut self, name: &str, select: &Select) -> Provider {
        if !self.subject.inherits_providers {
            return Provider::Empty;
        }
        let answers = self.answers.entry(encode(&(name, select)));
        let answers = answers.or_insert_with(|| Search::run(&self.subject, name, select));
        self.rounds = self.rounds.max(answers.len());
        answers.get(self.round).or(answers.last()).cloned().unwrap_or(Provider::Unknown)
    }

    /// Moves on to the next configuration, if there is one.
    pub(crate) fn next_round(&mut self) -> bool {
        self.round += 1;
        let has_more = self.round < self.rounds;
        if !has_more {
            (self.round, self.rounds) = (0, 0);
        }
        has_more
    }
}

struct Search<'s, 'a> {
    subject: &'s Subject<'a>,
    select: &'s Select,
    found: Vec<Provider>,
    /// The modules that are yet to be asked, each with its name for the configuration.
    pending: Vec<(Arc<Module>, String)>,
    seen: FxHashSet<(PathBuf, String)>,
}

impl<'s, 'a> Search<'s, 'a> {
    fn run(subject: &'s Subject<'a>, name: &str, select: &'s Select) -> Vec<Provider> {
        let mut search = Self {
            subject,
            select,
            found: Vec::new(),
            pending: Vec::new(),
            seen: FxHashSet::default(),
        };
        search.look_above(subject.written.module(), ProviderRef { name, alias: None });
        while let Some((module, address)) = search.pending.pop()
            && search.found.len() < MAX_CONFIGURATIONS
        {
            let wanted = ProviderRef::from_text(&address);
            if !search.take_own(&module, wanted) {
                search.look_above(&module, wanted);
            }
        }
        search.found
    }

    /// Goes on to whatever runs or calls `module`, which does not configure `wanted` itself.
    fn look_above(&mut self, module: &Module, wanted: ProviderRef) {
        let Subject { surroundings, sources, .. } = self.subject;
        let without_block =
            if wanted.alias.is_some() { Provider::Unknown } else { Provider::Empty };
        let (completions, callers) =
            (surroundings.completions(module), surroundings.callers(module.folder()));
        if completions.is_empty() && callers.is_empty() {
            return self.add(without_block);
        }
        for completed in completions {
            if !self.take_own(&Arc::new(completed), wanted) {
                self.add(without_block.clone());
            }
        }
        for caller in callers.iter().filter_map(|folder| sources.module(folder).ok()) {
            for call in surroundings.calls(&caller, module.folder()) {
                let address = call.provider_for(wanted).to_string();
                if self.seen.insert((caller.folder().to_owned(), address.clone())) {
                    self.pending.push((Arc::clone(&caller), address));
                }
            }
        }
    }

    /// Adds the module's own block, and says whether that settles what the module passes down.
    fn take_own(&mut self, module: &Arc<Module>, wanted: ProviderRef) -> bool {
        if !module.provider(wanted).is_some_and(terraform::Block::configures) {
            if module.is_broken() {
                self.add(Provider::Unknown);
            }
            return module.is_broken();
        }
        let root = self.subject.written.configuration();
        let configuration = root.load_beside(self.subject.sources, Arc::clone(module));
        // A caller or a unit may give its variables any value.
        let surroundings = self.subject.surroundings;
        let is_topmost = surroundings.callers(module.folder()).is_empty()
            && surroundings.completions(module).is_empty();
        let scope =
            if is_topmost { configuration.root() } else { configuration.root_for_any_input() };
        if let Some(top) = scope.module().provider(wanted) {
            let mut copier = Copier { shown: &mut Shown::default(), top, expand: true };
            let mut copy = copier.copy(self.select, &scope.unexpanded(top));
            erase_ranges(&mut copy);
            self.add(Provider::Configured(copy));
        }
        true
    }

    fn add(&mut self, provider: Provider) {
        if !self.found.contains(&provider) {
            self.found.push(provider);
        }
    }
}

fn erase_ranges(block: &mut sdk::Block) {
    (block.header, block.keyword_range) = (INHERITED_RANGE, INHERITED_RANGE);
    for attribute in &mut block.attributes {
        (attribute.name_range, attribute.value_range) = (INHERITED_RANGE, INHERITED_RANGE);
        attribute.element_ranges.fill(INHERITED_RANGE);
    }
    block.blocks.iter_mut().for_each(erase_ranges);
}
