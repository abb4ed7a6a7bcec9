//! Use-lists, linked through the operands, so that adding or removing a use is O(1).

use super::{Body, Change, Op, Use, Value};

#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    previous: Option<Use>,
    next: Option<Use>,
}

impl Body {
    /// The uses of a value, the latest made first.
    pub fn uses(&self, value: Value) -> impl Iterator<Item = Use> {
        std::iter::successors(self.value(value).first_use, |at| {
            self.op(at.op).links[at.position as usize].next
        })
    }

    /// The ops that use a value, each once, oldest first.
    pub fn users(&self, value: Value) -> Vec<Op> {
        let mut users: Vec<_> = self.uses(value).map(|at| at.op).collect();
        users.sort_unstable();
        users.dedup();
        users
    }

    /// Whether anything uses the value.
    #[inline]
    pub fn is_used(&self, value: Value) -> bool {
        self.value(value).first_use.is_some()
    }

    /// Makes one operand use another value.
    pub fn set_operand(&mut self, at: Use, value: Value) {
        self.unlink_use(at);
        self.op_mut(at.op).operands[at.position as usize] = value;
        self.link_use(at);
        self.log(Change::Modified(at.op));
    }

    /// Replaces all of an op's operands.
    pub fn set_operands(&mut self, op: Op, operands: &[Value]) {
        self.unlink_operands(op);
        self.op_mut(op).operands = operands.into();
        self.link_operands(op);
        self.log(Change::Modified(op));
    }

    /// Makes every use of `old` a use of `new`.
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        while old != new
            && let Some(at) = self.value(old).first_use
        {
            self.set_operand(at, new);
        }
    }

    /// Makes the uses of `old` in `scope`, or inside it, uses of `new`.
    pub fn replace_uses_within(&mut self, scope: Op, old: Value, new: Value) {
        let inside: Vec<_> = self.uses(old).filter(|at| self.contains(scope, at.op)).collect();
        inside.into_iter().for_each(|at| self.set_operand(at, new));
    }

    pub(super) fn link_operands(&mut self, op: Op) {
        let data = self.op_mut(op);
        let count = data.operands.len();
        data.links.resize(count, Link::default());
        (0..count as u32).for_each(|position| self.link_use(Use { op, position }));
    }

    pub(super) fn unlink_operands(&mut self, op: Op) {
        (0..self.operands(op).len() as u32).for_each(|position| self.unlink_use(Use { op, position }));
        self.op_mut(op).operands.clear();
    }

    fn link_mut(&mut self, at: Use) -> &mut Link {
        &mut self.op_mut(at.op).links[at.position as usize]
    }

    fn link_use(&mut self, at: Use) {
        let value = self.operands(at.op)[at.position as usize];
        let next = self.value_mut(value).first_use.replace(at);
        *self.link_mut(at) = Link { previous: None, next };
        if let Some(next) = next {
            self.link_mut(next).previous = Some(at);
        }
    }

    fn unlink_use(&mut self, at: Use) {
        let value = self.operands(at.op)[at.position as usize];
        let Link { previous, next } = *self.link_mut(at);
        match previous {
            Some(previous) => self.link_mut(previous).next = next,
            None => self.value_mut(value).first_use = next,
        }
        if let Some(next) = next {
            self.link_mut(next).previous = previous;
        }
        self.log(Change::Released(value));
    }
}
