//! The versions of their providers that a module's blocks get.

use std::collections::BTreeMap;

use diagnostic::{Coverage, Gap, Subject, View};
use rlint_sdk::schema::TypeKind;
use rustc_hash::FxHashMap;
use schema::{Choice, Chooser, Ruleset, Schemas, Target, Unchecked};
use terraform::{Block, Kind, Module};

pub(super) struct Versions<'a> {
    chooser: Chooser<'a>,
    notes_gaps: bool,
    /// Each with the index of its provider.
    blocks: Vec<(TypeKind, &'a Block<'a>, usize)>,
    /// With their addresses.
    providers: Vec<(String, Choice<'a>)>,
    /// How many blocks have a provider that cannot be told.
    without_provider: usize,
}

impl<'a> Versions<'a> {
    pub(super) fn new(schemas: &'a Schemas, subject: &Subject<'a>) -> Self {
        let module = subject.view(View::Completed).module();
        let chooser =
            schemas.chooser(subject.written.module(), subject.sources, subject.surroundings);
        let (mut blocks, mut providers, mut without_provider) = (Vec::new(), Vec::new(), 0);
        let mut by_name = FxHashMap::default();
        for (kind, block) in typed_blocks(module) {
            let name = match kind {
                TypeKind::Provider => Some(block.name()),
                _ => block.provider().map(|provider| provider.name),
            };
            let provider = name.and_then(|name| {
                *by_name.entry(name).or_insert_with(|| {
                    let address = schema::address(module, name)?;
                    let choice = chooser.quick(&address);
                    providers.push((address, choice));
                    Some(providers.len() - 1)
                })
            });
            match provider {
                Some(provider) => blocks.push((kind, block, provider)),
                None => without_provider += usize::from(kind != TypeKind::Provider),
            }
        }
        Self { chooser, notes_gaps: schemas.scope.notes_gaps, blocks, providers, without_provider }
    }

    /// Asks the module's callers about the providers of `targets`, and says whether that changed
    /// what it gets.
    pub(super) fn settle(&mut self, targets: impl Iterator<Item = Target<'a>> + Clone) -> bool {
        let mut has_changed = false;
        for (address, choice) in &mut self.providers {
            if choice.is_provisional && targets.clone().any(|it| choice.targets.contains(&it)) {
                let exact = self.chooser.exact(address);
                has_changed |= exact.targets != choice.targets;
                *choice = exact;
            }
        }
        has_changed
    }

    /// The most versions that one provider has.
    pub(super) fn passes(&self) -> usize {
        self.providers.iter().map(|(_, choice)| choice.targets.len()).max().unwrap_or(0)
    }

    /// A provider with fewer versions repeats its last, since others' arguments read its blocks.
    pub(super) fn blocks(
        &self,
        pass: usize,
    ) -> impl Iterator<Item = (TypeKind, &'a Block<'a>, Target<'a>)> {
        self.blocks.iter().filter_map(move |&(kind, block, provider)| {
            let targets = &self.providers[provider].1.targets;
            Some((kind, block, *targets.get(pass).or(targets.last())?))
        })
    }

    /// Every version that the module gets of the provider of `target`, unless some are not known.
    pub(super) fn beside(&self, target: Target<'a>) -> Option<&[Target<'a>]> {
        let (_, choice) = self.providers.iter().find(|it| it.1.targets.contains(&target))?;
        choice.unchecked.is_empty().then_some(&choice.targets)
    }

    pub(super) fn are_all_known(&self, ruleset: &Ruleset) -> bool {
        self.providers.iter().all(|(address, _)| {
            let choice = self.chooser.exact(address);
            match choice.ruleset {
                Some(own) if own.name == ruleset.name => {
                    choice.unchecked.is_empty() && !choice.targets.iter().any(Target::may_differ)
                }
                _ => true,
            }
        })
    }

    pub(super) fn faults(&self) -> Vec<&'a str> {
        let targets = self.providers.iter().flat_map(|(_, choice)| &choice.targets);
        targets.filter_map(|target| target.schema.fault()).collect()
    }

    pub(super) fn coverage(&self) -> Coverage {
        let mut counts = BTreeMap::<_, usize>::new();
        for (.., provider) in self.blocks.iter().filter(|it| it.0 != TypeKind::Provider) {
            *counts.entry(*provider).or_default() += 1;
        }
        let mut coverage = Coverage { blocks: self.without_provider, ..Coverage::default() };
        for (provider, count) in counts {
            let (address, choice) = &self.providers[provider];
            coverage.blocks += count;
            if !choice.targets.is_empty() {
                coverage.checked += count;
            }
            if self.notes_gaps {
                for &reason in &choice.unchecked {
                    *coverage.unchecked.entry(gap(address, reason)).or_default() += count;
                }
            }
        }
        coverage
    }
}

fn typed_blocks(module: &Module) -> impl Iterator<Item = (TypeKind, &Block<'_>)> {
    let of_kind = |kind| move |block| (kind, block);
    (module.blocks(Kind::Provider).iter().map(of_kind(TypeKind::Provider)))
        .chain(module.blocks(Kind::Resource).iter().map(of_kind(TypeKind::Resource)))
        .chain(module.data_sources().map(of_kind(TypeKind::Data)))
        .chain(module.blocks(Kind::Ephemeral).iter().map(of_kind(TypeKind::Ephemeral)))
}

fn gap(address: &str, reason: Unchecked) -> Gap {
    let provider = match reason {
        Unchecked::OtherMajor(major) => format!("{address} {major}"),
        _ => address.to_owned(),
    };
    let reason = match reason {
        Unchecked::OtherProvider => "rlint has no schema for that provider",
        Unchecked::OtherMajor(_) => "rlint has no schema for that major version",
        Unchecked::UnreadableConstraints => "a version constraint cannot be read",
        Unchecked::ContradictoryConstraints => "no version meets all the constraints",
    };
    Gap { provider, reason }
}
