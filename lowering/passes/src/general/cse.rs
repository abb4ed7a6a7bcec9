//! Common subexpression elimination.

use hashbrown::hash_table::{Entry, HashTable};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::hash::BuildHasher;
use terrace_ir::{Block, Body, Dominance, Map, Op, Traits, Value, recurse};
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

/// An op, with the rest of what decides its results. Hashing the op's own parts in place keeps the
/// table of a long function small.
#[derive(Clone, Copy)]
struct Computation {
    op: Op,
    /// The innermost op that nothing may cross.
    seal: Op,
    /// For a read, the state of memory that it sees, and otherwise 0.
    epoch: u32,
    hash: u32,
}

impl Computation {
    fn new(ir: &Body, op: Op, seal: Op, epoch: u32) -> Computation {
        let ty = ir.ty(ir.results(op)[0]);
        let hash =
            FxBuildHasher.hash_one((ir.name(op), ir.attrs(op), ordered_operands(ir, op), ty, seal, epoch));
        Computation { op, seal, epoch, hash: hash as u32 }
    }

    /// The table takes bits from both ends.
    fn wide_hash(&self) -> u64 {
        u64::from(self.hash).wrapping_mul(0x9E37_79B9_0000_0001)
    }

    fn equals(&self, other: &Computation, ir: &Body) -> bool {
        let parts = |op| (ir.name(op), ir.attrs(op), ordered_operands(ir, op));
        let types = |op| ir.results(op).iter().map(|&result| ir.ty(result));
        (self.hash, self.seal, self.epoch) == (other.hash, other.seal, other.epoch)
            && parts(self.op) == parts(other.op)
            && types(self.op).eq(types(other.op))
    }
}

fn ordered_operands(ir: &Body, op: Op) -> SmallVec<[Value; 4]> {
    let mut operands = SmallVec::from_slice(ir.operands(op));
    if ir.has(op, Traits::COMMUTATIVE) {
        operands.sort_unstable();
    }
    operands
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
    /// The latest op of each computation. One that fails to dominate an op lies in a region or block
    /// that the walk has left, so nothing is lost by overwriting it.
    latest: HashTable<Computation>,
    dominance: Dominance,
    writers: Writers,
    /// Changes wherever memory may have, the first time on entering the root.
    epoch: u32,
}

impl Merger {
    fn visit_regions(&mut self, ir: &mut Body, op: Op, seal: Op) {
        // A region may run many times, so a write anywhere in it precedes all of it.
        let writes = u32::from(op == ir.root() || self.writers.includes(ir, op));
        let is_seal = ir.is_sealed(op);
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
                self.merge(ir, Computation::new(ir, op, seal, if effects.reads { self.epoch } else { 0 }));
            }
        }
    }

    fn merge(&mut self, ir: &mut Body, new: Computation) {
        match self.latest.entry(new.wide_hash(), |old| old.equals(&new, ir), Computation::wide_hash) {
            Entry::Occupied(equal) if self.dominance.reaches(ir, ir.results(equal.get().op)[0], new.op) => {
                let results = SmallVec::<[Value; 4]>::from_slice(ir.results(equal.get().op));
                ir.replace_op(new.op, &results);
            }
            entry => _ = entry.insert(new),
        }
    }
}
