//! Copying ops, within a body or from another.

use super::{Block, Body, Op, OpState, Value};
use crate::{Expr, Loc, Map, Name, Type};
use smallvec::SmallVec;

/// What stands for each original in a copy.
#[derive(Clone, Default)]
pub struct Mapping {
    values: Map<Value, Value>,
    blocks: Map<Block, Block>,
    ops: Map<Op, Op>,
}

impl Mapping {
    /// Makes copies use `new` where the original uses `old`.
    pub fn insert(&mut self, old: Value, new: Value) {
        self.values.insert(old, new);
    }

    /// What stands for a value: itself, if nothing else does.
    pub fn value(&self, old: Value) -> Value {
        self.values.get(&old).copied().unwrap_or(old)
    }

    /// An index expression over what stands for its values.
    pub fn index(&self, old: &Expr) -> Expr {
        old.substitute(|value| self.values.get(&value).map(|&new| new.into()))
    }

    /// The latest copy of an op.
    pub fn op(&self, old: Op) -> Option<Op> {
        self.ops.get(&old).copied()
    }
}

impl FromIterator<(Value, Value)> for Mapping {
    fn from_iter<I: IntoIterator<Item = (Value, Value)>>(pairs: I) -> Mapping {
        Mapping { values: pairs.into_iter().collect(), ..Mapping::default() }
    }
}

/// An op, read out of its body so that the same body can then be written.
struct Original {
    op: Op,
    parent: Option<Block>,
    state: OpState,
    loc: Loc,
    results: SmallVec<[(Value, Option<Name>); 1]>,
    regions: Vec<Vec<OriginalBlock>>,
    nested: Option<Box<Body>>,
}

struct OriginalBlock {
    block: Block,
    arguments: Vec<(Value, Type, Option<Name>, Loc)>,
}

impl Body {
    /// Copies an op with all that it holds. The copy is in no block yet.
    pub fn clone_op(&mut self, op: Op, mapping: &mut Mapping) -> Op {
        self.instantiate(self.read_out(op), mapping)
    }

    /// Copies an op of another body. `mapping` must cover the values that it uses from outside.
    pub fn import_op(&mut self, source: &Body, op: Op, mapping: &mut Mapping) -> Op {
        self.instantiate(source.read_out(op), mapping)
    }

    fn read_out(&self, top: Op) -> Vec<Original> {
        let argument =
            |&value: &Value| (value, self.ty(value), self.value_name(value), self.value_loc(value));
        let block = |&block: &Block| OriginalBlock {
            block,
            arguments: self.arguments(block).iter().map(argument).collect(),
        };
        let original = |op: Op| Original {
            op,
            parent: self.block_of(op).filter(|_| op != top),
            state: self.state(op),
            loc: self.loc(op),
            results: self.results(op).iter().map(|&value| (value, self.value_name(value))).collect(),
            regions: self.regions(op).iter().map(|&r| self.blocks(r).iter().map(block).collect()).collect(),
            nested: self.nested(op).cloned().map(Box::new),
        };
        self.pre_order(top).map(original).collect()
    }

    fn instantiate(&mut self, originals: Vec<Original>, mapping: &mut Mapping) -> Op {
        // Operands are set last, since a use may come before its definition.
        let mut pending = Vec::with_capacity(originals.len());
        for Original { op, parent, mut state, loc, results, regions, nested } in originals {
            let operands = std::mem::take(&mut state.operands);
            state
                .successors
                .iter_mut()
                .for_each(|block| *block = *mapping.blocks.get(block).unwrap_or(block));
            for blocks in regions {
                let blocks: Vec<_> =
                    blocks.into_iter().map(|block| self.copy_block(block, mapping)).collect();
                state.regions.push(self.new_region(blocks));
            }
            let copy = match nested {
                Some(body) => self.adopt(*body),
                None => self.create(state, loc),
            };
            for (position, (old, name)) in results.into_iter().enumerate() {
                let new = self.results(copy)[position];
                self.set_value_name(new, name);
                mapping.insert(old, new);
            }
            if let Some(parent) = parent {
                self.insert(copy, super::Place::End(mapping.blocks[&parent]));
            }
            mapping.ops.insert(op, copy);
            pending.push((copy, operands));
        }
        for (copy, operands) in &mut pending {
            operands.iter_mut().for_each(|operand| *operand = mapping.value(*operand));
            self.set_operands(*copy, operands);
        }
        pending[0].0
    }

    fn copy_block(&mut self, original: OriginalBlock, mapping: &mut Mapping) -> Block {
        let copy = self.new_block(&[]);
        for (old, ty, name, loc) in original.arguments {
            let new = self.add_argument(copy, ty, loc);
            self.set_value_name(new, name);
            mapping.insert(old, new);
        }
        mapping.blocks.insert(original.block, copy);
        copy
    }
}
