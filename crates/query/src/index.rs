//! Finds a module's top-level blocks by the protocol's patterns, such as `resource.aws_*`.

use std::collections::BTreeMap;
use std::ops::Bound::{Included, Unbounded};
use std::ptr;

use rlint_sdk::address_matches;
use rustc_hash::FxHashSet;
use terraform::eval::Evaluator;
use terraform::{Block, Kind, Module};

/// A module's blocks, by keyword and first label.
#[derive(Clone, Copy)]
pub(crate) struct Index<'a> {
    module: &'a Module,
    positions: &'a Positions,
}

/// The module keeps them, for all its instances and all plugins.
type Positions = BTreeMap<String, Vec<Position>>;

#[derive(Clone, Copy)]
enum Position {
    Of(Kind, usize),
    CheckedData(usize),
    Settings(usize),
}

impl Position {
    fn block(self, module: &Module) -> Block<'_> {
        match self {
            Self::Of(kind, at) => module.blocks(kind)[at].clone(),
            Self::CheckedData(at) => module.checked_data()[at].clone(),
            Self::Settings(at) => module.settings().blocks[at].into(),
        }
    }
}

impl<'a> Index<'a> {
    pub(crate) fn of(module: &'a Module) -> Self {
        Self { module, positions: module.derived(positions) }
    }

    /// The distinct modules in the configuration of `module`.
    pub(crate) fn modules_of(module: &Evaluator<'a>) -> impl Iterator<Item = &'a Module> + use<'a> {
        let called = module.configuration().called_modules();
        let all = called.into_iter().chain([module.root_instance().module()]);
        let mut seen = FxHashSet::default();
        all.filter(move |it| seen.insert(ptr::from_ref::<Module>(it)))
    }

    /// The addresses that fit any of `patterns`, in order.
    pub(crate) fn addresses(self, patterns: &[String]) -> impl Iterator<Item = &'a str> + use<'a> {
        self.find(patterns).into_keys()
    }

    /// Those of them that have a block in a plan.
    pub(crate) fn planned_addresses(
        self,
        patterns: &[String],
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        let found = self.find(patterns).into_iter().filter(|(_, positions)| {
            matches!(positions[0], Position::Of(Kind::Resource | Kind::Data | Kind::Provider, _))
        });
        found.map(|(address, _)| address)
    }

    /// The blocks at the addresses that fit any of `patterns`.
    pub(crate) fn blocks(self, patterns: &[String]) -> impl Iterator<Item = Block<'a>> + use<'a> {
        self.find(patterns).into_values().flatten().map(move |at| at.block(self.module))
    }

    fn find(self, patterns: &[String]) -> BTreeMap<&'a str, &'a [Position]> {
        let mut found = BTreeMap::new();
        for pattern in patterns {
            let start = pattern.strip_suffix('*').unwrap_or(pattern);
            let later = self.positions.range::<str, _>((Included(start), Unbounded));
            let fitting = later.take_while(|(address, _)| address_matches(pattern, address));
            found.extend(fitting.map(|(address, all)| (address.as_str(), all.as_slice())));
        }
        found
    }
}

fn positions(module: &Module) -> Positions {
    let of_kind = |kind| (0..module.blocks(kind).len()).map(move |at| Position::Of(kind, at));
    let all = (Kind::ALL.into_iter().flat_map(of_kind))
        .chain((0..module.checked_data().len()).map(Position::CheckedData))
        .chain((0..module.settings().blocks.len()).map(Position::Settings));
    let mut positions = Positions::new();
    for position in all {
        let block = position.block(module);
        let address = match block.type_name() {
            "" => block.kind().into(),
            label => [block.kind(), ".", label].concat(),
        };
        positions.entry(address).or_default().push(position);
    }
    positions
}
