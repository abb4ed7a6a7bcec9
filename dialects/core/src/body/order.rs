//! The order of ops in a block: a linked list whose order numbers make comparing two ops O(1).

use super::{Block, Body, Change, Op};

/// A point between ops.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Place {
    /// Just before an op.
    Before(Op),
    /// Just after an op.
    After(Op),
    /// Before the first op of a block.
    Start(Block),
    /// After the last op of a block.
    End(Block),
}

/// The gap left after an op that is appended.
const STRIDE: u64 = 1 << 24;

impl Body {
    /// The ops of a block, in order.
    pub fn ops(&self, block: Block) -> impl Iterator<Item = Op> {
        std::iter::successors(self.first_op(block), |&op| self.next(op))
    }

    /// The first op of a block.
    pub fn first_op(&self, block: Block) -> Option<Op> {
        self.block(block).first
    }

    /// The last op of a block, which is its terminator if it has one.
    pub fn last_op(&self, block: Block) -> Option<Op> {
        self.block(block).last
    }

    /// The op of a block that holds exactly one.
    pub fn only_op(&self, block: Block) -> Option<Op> {
        self.first_op(block).filter(|&op| self.next(op).is_none())
    }

    /// The op after this one in its block.
    #[inline]
    pub fn next(&self, op: Op) -> Option<Op> {
        self.op(op).next
    }

    /// The op before this one in its block.
    #[inline]
    pub fn previous(&self, op: Op) -> Option<Op> {
        self.op(op).previous
    }

    /// Whether `a` comes before `b` in the block that holds both.
    pub fn is_before(&self, a: Op, b: Op) -> bool {
        debug_assert_eq!(self.block_of(a), self.block_of(b));
        self.op(a).order < self.op(b).order
    }

    /// The block of a place, and the op that follows it.
    pub fn resolve(&self, place: Place) -> (Block, Option<Op>) {
        let block_of = |op| self.block_of(op).expect("a place is beside an op that is in a block");
        match place {
            Place::Before(op) => (block_of(op), Some(op)),
            Place::After(op) => (block_of(op), self.next(op)),
            Place::Start(block) => (block, self.first_op(block)),
            Place::End(block) => (block, None),
        }
    }

    /// Puts an op at a place, taking it from where it was.
    pub fn insert(&mut self, op: Op, place: Place) {
        let (block, next) = self.resolve(place);
        if next == Some(op) {
            return;
        }
        self.detach(op);
        let previous = next.map_or(self.last_op(block), |next| self.previous(next));
        let data = self.op_mut(op);
        (data.parent, data.previous, data.next) = (Some(block), previous, next);
        self.join(block, previous, Some(op));
        self.join(block, Some(op), next);
        self.number(op);
        self.log(Change::Inserted(op));
    }

    /// Moves all the ops of a block to a place outside it, in order.
    pub fn move_ops(&mut self, from: Block, place: Place) {
        let (block, next) = self.resolve(place);
        while let Some(op) = self.first_op(from) {
            self.insert(op, next.map_or(Place::End(block), Place::Before));
        }
    }

    /// Takes an op out of its block, keeping its operands and uses.
    pub fn detach(&mut self, op: Op) {
        let data = self.op_mut(op);
        if let Some(block) = data.parent.take() {
            let (previous, next) = (data.previous.take(), data.next.take());
            self.join(block, previous, next);
        }
    }

    fn join(&mut self, block: Block, earlier: Option<Op>, later: Option<Op>) {
        match earlier {
            Some(earlier) => self.op_mut(earlier).next = later,
            None => self.block_mut(block).first = later,
        }
        match later {
            Some(later) => self.op_mut(later).previous = earlier,
            None => self.block_mut(block).last = earlier,
        }
    }

    /// Numbers a new op. If there is no gap, it spreads out the shortest run of `k` followers
    /// that spans more than `k²`, which costs O(log n) amortised.
    fn number(&mut self, op: Op) {
        let floor = self.previous(op).map_or(0, |previous| self.op(previous).order);
        let (mut count, mut end) = (1u64, self.next(op));
        while let Some(follower) = end.filter(|&follower| self.op(follower).order - floor <= count * count) {
            (count, end) = (count + 1, self.next(follower));
        }
        let step = end.map_or(STRIDE, |end| (self.op(end).order - floor) / (count + 1));
        let mut current = Some(op);
        for position in 1..=count {
            let data = self.op_mut(current.expect("the run was just counted"));
            data.order = floor + position * step;
            current = data.next;
        }
    }
}
