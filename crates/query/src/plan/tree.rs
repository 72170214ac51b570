//! The blocks of a module instance and of all those beneath it, in the order of the text.

use std::cell::OnceCell;
use std::ptr;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use terraform::eval::{Evaluator, Expansion};
use terraform::{Block, Kind, Module};

use super::rows::Rows;

/// A resource, data source or provider block in one module instance.
pub(super) struct Site<'a> {
    pub module: Evaluator<'a>,
    pub block: &'a Block<'a>,
    /// The same for all blocks of one kind and type, and less than [`Tree::type_count`].
    pub type_number: usize,
    may_be_absent: bool,
    instances: OnceCell<Instances<'a>>,
}

pub(super) struct Instances<'a> {
    pub scopes: Vec<Evaluator<'a>>,
    pub may_be_absent: bool,
    /// Whether a limit left some out.
    pub is_cut_short: bool,
}

#[derive(Default)]
pub(super) struct Tree<'a> {
    pub sites: Vec<Site<'a>>,
    /// The instances of calls whose modules are not installed or did not load.
    pub unseen_calls: Vec<(Evaluator<'a>, &'a Block<'a>)>,
    lacks_calls: bool,
    in_order: FxHashMap<*const Module, NumberedBlocks<'a>>,
    type_numbers: FxHashMap<(&'a str, &'a str), usize>,
}

type NumberedBlocks<'a> = Rc<[(&'a Block<'a>, usize)]>;

impl<'a> Tree<'a> {
    pub(super) fn beneath(top: &Evaluator<'a>, rows: Option<&mut Rows<'a>>) -> Self {
        let mut tree = Self::default();
        tree.add(top, false, rows);
        tree
    }

    pub(super) fn type_count(&self) -> usize {
        self.type_numbers.len()
    }

    /// Whether a limit left out some of the instances that were asked for so far.
    pub(super) fn is_cut_short(&self) -> bool {
        let mut expanded = self.sites.iter().filter_map(|site| site.instances.get());
        self.lacks_calls || expanded.any(|instances| instances.is_cut_short)
    }

    fn add(
        &mut self,
        module: &Evaluator<'a>,
        may_be_absent: bool,
        mut rows: Option<&mut Rows<'a>>,
    ) {
        let is_call = |block: &Block| block.kind() == "module";
        let blocks = self.blocks_of(module.module());
        for blocks in blocks.chunk_by(|left, right| is_call(left.0) == is_call(right.0)) {
            if !is_call(blocks[0].0) {
                self.sites.extend(blocks.iter().map(|&(block, type_number)| {
                    let (module, instances) = (module.clone(), OnceCell::new());
                    Site { module, block, type_number, may_be_absent, instances }
                }));
                continue;
            }
            let mut callees: Vec<_> =
                blocks.iter().flat_map(|(call, _)| self.callees(module, call)).collect();
            if let Some(rows) = &mut rows {
                callees = rows.shorten(&callees);
            }
            for callee in callees {
                let has_unknown_count =
                    callee.caller().is_some_and(|(call, _)| call.may_be_absent());
                self.add(&callee, may_be_absent || has_unknown_count, None);
            }
        }
    }

    fn blocks_of(&mut self, module: &'a Module) -> NumberedBlocks<'a> {
        let numbered = |block: &'a Block<'a>| {
            let next = self.type_numbers.len();
            (block, *self.type_numbers.entry((block.kind(), block.type_name())).or_insert(next))
        };
        let blocks = self.in_order.entry(ptr::from_ref(module));
        Rc::clone(blocks.or_insert_with(|| in_order(module).into_iter().map(numbered).collect()))
    }

    /// The module instances that `call` makes, as far as they can be seen.
    fn callees(&mut self, module: &Evaluator<'a>, call: &'a Block<'a>) -> Vec<Evaluator<'a>> {
        let (instances, mut callees) = (Instances::of(module, call, false), Vec::new());
        self.lacks_calls |= instances.is_cut_short;
        for scope in instances.scopes {
            if !scope.affords_instance() {
                self.lacks_calls = true;
                break;
            }
            match scope.called(call).filter(|callee| !callee.module().is_broken()) {
                Some(callee) => callees.push(callee),
                None => self.unseen_calls.push((scope, call)),
            }
        }
        callees
    }
}

fn in_order(module: &Module) -> Vec<&Block<'_>> {
    let kinds = [Kind::Resource, Kind::Data, Kind::Provider, Kind::Module];
    let mut blocks: Vec<_> = kinds.into_iter().flat_map(|kind| module.blocks(kind)).collect();
    blocks.sort_by_cached_key(|block| (block.header().file.name(), block.header().span));
    blocks
}

impl<'a> Site<'a> {
    pub(super) fn instances(&self) -> &Instances<'a> {
        self.instances.get_or_init(|| Instances::of(&self.module, self.block, self.may_be_absent))
    }
}

impl<'a> Instances<'a> {
    fn of(module: &Evaluator<'a>, block: &Block, may_be_absent: bool) -> Self {
        let expansion = module.expansion(block);
        match expansion {
            Expansion::Unknown => {
                Self { scopes: module.instances(block), may_be_absent: true, is_cut_short: false }
            }
            Expansion::Invalid => Self { scopes: Vec::new(), may_be_absent, is_cut_short: false },
            _ => match module.all_instances(&expansion) {
                Some(scopes) => Self { scopes, may_be_absent, is_cut_short: false },
                None => Self { scopes: module.instances(block), may_be_absent, is_cut_short: true },
            },
        }
    }
}
