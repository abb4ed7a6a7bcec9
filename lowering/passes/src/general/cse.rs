//! Common subexpression elimination.

use smallvec::SmallVec;
use std::collections::hash_map::Entry;
use terrace_ir::{Block, Body, Dict, Dominance, Map, Op, OpName, Traits, Type, Value, recurse};
use terrace_rewrite::{is_removable, pass};

pass! {
    /// Merges ops that compute the same thing, and removes dead ones.
    ///
    /// Reads merge when nothing may write between them. Nothing merges across the edge of a sealed
    /// op, such as a `tir.block`.
    pub static CSE = Any("cse", |ir, _| {
        eliminate_common_subexpressions(ir);
        Ok(())
    });
}

/// Does the work of `--cse` on one body, without those nested in it.
pub fn eliminate_common_subexpressions(ir: &mut Body) {
    let root = ir.root();
    let mut merger = Merger::default();
    merger.visit_regions(ir, root, root);
    let mut writers = merger.writers;
    drop(merger.latest);
    // Users come after definitions, so going backwards removes whole dead chains.
    for op in ir.walk(root).into_iter().skip(1).rev() {
        if !writers.includes(ir, op) && is_removable(ir, op) {
            ir.erase(op);
        }
    }
}

/// All that decides an op's results.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    name: OpName,
    attrs: Dict,
    operands: SmallVec<[Value; 4]>,
    types: SmallVec<[Type; 1]>,
    /// The innermost op that nothing may cross.
    seal: Op,
    /// For a read, the state of memory that it sees.
    epoch: Option<u32>,
}

/// Which ops may write. [`Body::effects`] would walk a nest again for each of its levels.
#[derive(Default)]
struct Writers(Map<Op, bool>);

impl Writers {
    fn includes(&mut self, ir: &Body, op: Op) -> bool {
        if !ir.has(op, Traits::RECURSIVE) {
            return ir.effects(op).writes;
        }
        if let Some(&known) = self.0.get(&op) {
            return known;
        }
        let mut inner = ir.blocks_of(op).flat_map(|block| ir.ops(block));
        let writes = ir.has(op, Traits::WRITES) || recurse(|| inner.any(|inner| self.includes(ir, inner)));
        self.0.insert(op, writes);
        writes
    }
}

#[derive(Default)]
struct Merger {
    /// The latest op with each key. One that fails to dominate an op lies in a region or block
    /// that the walk has left, so nothing is lost by overwriting it.
    latest: Map<Key, Op>,
    dominance: Dominance,
    writers: Writers,
    /// Changes wherever memory may have.
    epoch: u32,
}

impl Merger {
    fn visit_regions(&mut self, ir: &mut Body, op: Op, seal: Op) {
        // A region may run many times, so a write anywhere in it precedes all of it.
        let writes = u32::from(op == ir.root() || self.writers.includes(ir, op));
        let is_seal = ir.has(op, Traits::SEALED) || ir.name(op).def().is_none();
        for block in ir.blocks_of(op).collect::<Vec<_>>() {
            self.epoch += writes;
            recurse(|| self.visit_block(ir, block, if is_seal { op } else { seal }));
        }
        self.epoch += writes;
    }

    fn visit_block(&mut self, ir: &mut Body, block: Block, seal: Op) {
        let mut next = ir.first_op(block);
        while let Some(op) = next {
            next = ir.next(op);
            if !ir.regions(op).is_empty() {
                self.visit_regions(ir, op, seal);
                continue;
            }
            let effects = ir.effects(op);
            if effects.writes {
                self.epoch += 1;
            } else if !effects.allocates && !ir.results(op).is_empty() && !ir.has(op, Traits::TERMINATOR) {
                self.merge(ir, op, seal, effects.reads.then_some(self.epoch));
            }
        }
    }

    fn merge(&mut self, ir: &mut Body, op: Op, seal: Op, epoch: Option<u32>) {
        let mut operands = SmallVec::from_slice(ir.operands(op));
        if ir.has(op, Traits::COMMUTATIVE) {
            operands.sort_unstable();
        }
        let types = ir.results(op).iter().map(|&result| ir.ty(result)).collect();
        match self.latest.entry(Key { name: ir.name(op), attrs: ir.attrs(op), operands, types, seal, epoch })
        {
            Entry::Occupied(equal) if self.dominance.reaches(ir, ir.results(*equal.get())[0], op) => {
                let results = SmallVec::<[Value; 4]>::from_slice(ir.results(*equal.get()));
                ir.replace_op(op, &results);
            }
            entry => _ = entry.insert_entry(op),
        }
    }
}
