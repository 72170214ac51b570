//! The `moved` blocks of a module, and of the modules that they reach into.

use rustc_hash::FxHashMap;
use terraform::eval::{Evaluator, constant};

use super::instances::{Extent, Instances};
use crate::prelude::*;
use crate::support::instance_path::{InstancePath, Key, Step};

/// One end of a move. A whole block and its only instance are written alike, but differ.
type End<'a> = (InstancePath<'a>, Extent);

struct Move<'a> {
    block: &'a Block<'a>,
    from: End<'a>,
    to: End<'a>,
}

impl<'a> Move<'a> {
    /// `prefix` leads to the block's module.
    fn of(block: &'a Block<'a>, prefix: &[Step<'a>]) -> Option<Self> {
        let end = |name| {
            let key_of = |key| constant(key).map_or(Key::Unknown, |key| Key::of(&key));
            let own = InstancePath::parse(block.attribute(name)?.value(), key_of)?;
            own.is_known().then(|| InstancePath([prefix, &own.0].concat()))
        };
        let (from, to) = (end("from")?, end("to")?);
        let has_key = from.last().key.is_some() || to.last().key.is_some();
        let extent = if has_key { Extent::Instance } else { Extent::Block };
        Some(Self { block, from: (from, extent), to: (to, extent) })
    }
}

pub(super) fn check<'a>(ctx: &mut Context<'a>, instances: &mut Instances<'a>) {
    let blocks = ctx.module.blocks(Kind::Moved).iter();
    let own: Vec<_> = blocks.filter_map(|block| Move::of(block, &[])).collect();
    let mut beneath = Vec::new();
    if own.iter().any(|it| it.from.0.0.len() > 1 || it.to.0.0.len() > 1) {
        add_moves_beneath(&ctx.any_input(), &[], &mut beneath);
    }
    let mut earlier = Earlier::default();
    // A module's own mistakes are reported in it.
    for inner in &beneath {
        earlier.add(inner);
    }
    for statement in &own {
        let (from, to) = (&statement.from.0, &statement.to.0);
        let fault = if from.is_module() != to.is_module() {
            Some("a resource cannot move to a module, nor a module to a resource".to_owned())
        } else if from == to {
            Some(format!("this moves `{from}` to itself"))
        } else if instances.has(from, statement.from.1) == Some(true) {
            Some(format!("`{from}` is moved, but it is still declared"))
        } else {
            if let Some(clash) = earlier.add(statement) {
                ctx.report(statement.block.header(), clash).anchored(Anchor::Module);
            }
            None
        };
        if let Some(fault) = fault {
            ctx.report(statement.block.header(), fault);
        }
    }
}

/// Those in the calls that have exactly one instance.
fn add_moves_beneath<'a>(scope: &Evaluator<'a>, prefix: &[Step<'a>], moves: &mut Vec<Move<'a>>) {
    let calls = scope.module().blocks(Kind::Module).iter();
    for call in calls.filter(|call| !call.has("count") && !call.has("for_each")) {
        if let Some(callee) = scope.any_called_by(call) {
            let prefix =
                [prefix, &[Step { address: Address::Call(call.name()), key: None }]].concat();
            let blocks = callee.module().blocks(Kind::Moved).iter();
            moves.extend(blocks.filter_map(|block| Move::of(block, &prefix)));
            add_moves_beneath(&callee, &prefix, moves);
        }
    }
}

/// The moves so far. No two share an end, so they form chains.
#[derive(Default)]
struct Earlier<'m, 'a> {
    targets: FxHashMap<&'m End<'a>, &'m End<'a>>,
    sources: FxHashMap<&'m End<'a>, &'m End<'a>>,
    /// The other end of each chain, by its first and by its last address.
    chain_ends: FxHashMap<&'m End<'a>, &'m End<'a>>,
}

impl<'m, 'a> Earlier<'m, 'a> {
    /// Takes in a move, or says why it cannot stand beside the others.
    fn add(&mut self, Move { from, to, .. }: &'m Move<'a>) -> Option<String> {
        if let Some(other) = self.targets.get(from) {
            return (*other != to).then(|| format!("`{}` already moves to `{}`", from.0, other.0));
        }
        if let Some(other) = self.sources.get(to) {
            return Some(format!("`{}` already moves to `{}`", other.0, to.0));
        }
        let [first, last] = [from, to].map(|end| self.chain_ends.get(end).copied().unwrap_or(end));
        if first == to {
            return Some(format!(
                "this move closes a cycle, since `{}` moves to `{}`",
                to.0, from.0
            ));
        }
        self.chain_ends.extend([(first, last), (last, first)]);
        self.targets.insert(from, to);
        self.sources.insert(to, from);
        None
    }
}
