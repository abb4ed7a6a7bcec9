//! Walks up and down the tree of ops. None recurses, and none enters a nested body.

use super::{Block, Body, Op, Region, Value};
use crate::TypedOp;

impl Body {
    /// The ops that hold this one, innermost first.
    pub fn ancestors(&self, op: Op) -> impl Iterator<Item = Op> {
        std::iter::successors(self.parent(op), |&op| self.parent(op))
    }

    /// The innermost `T` that holds the op.
    pub fn enclosing<T: TypedOp>(&self, op: Op) -> Option<T> {
        self.ancestors(op).find_map(|ancestor| self.cast(ancestor))
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn contains(&self, outer: Op, inner: Op) -> bool {
        outer == inner || self.ancestors(inner).any(|ancestor| ancestor == outer)
    }

    /// Whether the value is defined in a region of `op`, at any depth.
    pub fn is_defined_inside(&self, value: Value, op: Op) -> bool {
        let owner = self.defining_block(value).and_then(|block| self.owner(block));
        owner.is_some_and(|owner| self.contains(op, owner))
    }

    /// The op of `block` that is `op` or holds it.
    pub fn ancestor_in(&self, block: Block, op: Op) -> Option<Op> {
        std::iter::once(op).chain(self.ancestors(op)).find(|&at| self.block_of(at) == Some(block))
    }

    /// The blocks of all of an op's regions.
    pub fn blocks_of(&self, op: Op) -> impl Iterator<Item = Block> {
        self.regions(op).iter().flat_map(|&region| self.blocks(region).iter().copied())
    }

    /// The op and all inside it, each before what it holds.
    pub fn pre_order(&self, top: Op) -> impl Iterator<Item = Op> {
        std::iter::successors(Some(top), move |&op| {
            self.first_in(self.regions(op)).or_else(|| self.following(op, top))
        })
    }

    /// [`Body::pre_order`] as a list, which survives edits. Skip the ops that they erase.
    pub fn walk(&self, top: Op) -> Vec<Op> {
        self.pre_order(top).collect()
    }

    /// The op and all inside it, each after what it holds.
    pub fn post_order(&self, top: Op) -> Vec<Op> {
        let (mut done, mut open) = (Vec::new(), Vec::new());
        for op in self.pre_order(top) {
            let parent = self.parent(op);
            while let Some(closed) = open.pop_if(|last| Some(*last) != parent) {
                done.push(closed);
            }
            open.push(op);
        }
        done.extend(open.into_iter().rev());
        done
    }

    /// Every `T` in or inside the op, each before what it holds.
    pub fn all<T: TypedOp>(&self, top: Op) -> Vec<T> {
        self.pre_order(top).filter_map(|op| self.cast(op)).collect()
    }

    /// The values that an op or anything inside it uses but does not define, by first use.
    pub fn free_values(&self, top: Op) -> Vec<Value> {
        let mut seen = crate::Set::default();
        let used = self.pre_order(top).flat_map(|op| self.operands(op).iter().copied());
        used.filter(|&value| seen.insert(value) && !self.is_defined_inside(value, top)).collect()
    }

    fn first_in(&self, regions: &[Region]) -> Option<Op> {
        regions.iter().flat_map(|&region| self.blocks(region)).find_map(|&block| self.first_op(block))
    }

    /// The first op after `op` and all that it holds, within `top`.
    fn following(&self, mut op: Op, top: Op) -> Option<Op> {
        while op != top {
            if let Some(next) = self.next(op) {
                return Some(next);
            }
            let block = self.block_of(op)?;
            let region = self.region_of(block)?;
            op = self.owner(block)?;
            let later_blocks = &self.blocks(region)[self.block_position(block) + 1..];
            let position = self.regions(op).iter().position(|&other| other == region)?;
            let found = later_blocks.iter().find_map(|&block| self.first_op(block));
            if let Some(found) = found.or_else(|| self.first_in(&self.regions(op)[position + 1..])) {
                return Some(found);
            }
        }
        None
    }
}
