//! Use-lists, linked through the operands, so that adding or removing a use is O(1).

use super::{Body, Change, Op, Span, Use, Value};
use std::num::NonZeroU32;

/// An operand, by its position among those of all ops.
#[derive(Clone, Copy)]
pub(super) struct Slot(NonZeroU32);

impl Slot {
    fn at(index: usize) -> Slot {
        Slot(NonZeroU32::MIN.saturating_add(index as u32))
    }

    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    user: Op,
    previous: Option<Slot>,
    next: Option<Slot>,
}

impl Body {
    /// The uses of a value, the latest made first.
    pub fn uses(&self, value: Value) -> impl Iterator<Item = Use> {
        let next = |slot: &Slot| self.links.get(slot.index()).next;
        std::iter::successors(self.value(value).first_use, next).map(|slot| {
            let op = self.links.get(slot.index()).user;
            Use { op, position: (slot.index() - self.op(op).operands.range().start) as u32 }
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
        let index = self.op(at.op).operands.range().nth(at.position as usize);
        self.redirect(Slot::at(index.expect("the op has this operand")), value);
    }

    /// Replaces all of an op's operands.
    pub fn set_operands(&mut self, op: Op, operands: &[Value]) {
        let freed = self.unlink_operands(op);
        self.link_operands(op, freed, operands);
        self.log(Change::Modified(op));
    }

    /// Makes every use of `old` a use of `new`.
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        while old != new
            && let Some(slot) = self.value(old).first_use
        {
            self.redirect(slot, new);
        }
    }

    /// Makes the uses of `old` in `scope`, or inside it, uses of `new`.
    pub fn replace_uses_within(&mut self, scope: Op, old: Value, new: Value) {
        let inside: Vec<_> = self.uses(old).filter(|at| self.contains(scope, at.op)).collect();
        inside.into_iter().for_each(|at| self.set_operand(at, new));
    }

    /// Gives operands to an op that has none, in the slots that it freed if they are enough.
    pub(super) fn link_operands(&mut self, user: Op, freed: Span, operands: &[Value]) {
        let mut start = freed.range().start;
        if operands.len() > freed.range().len() {
            start = self.operands.len();
            for &value in operands {
                self.operands.push(value);
                self.links.push(Link { user, previous: None, next: None });
            }
        }
        self.op_mut(user).operands = Span::new(start, operands.len());
        (start..).zip(operands).for_each(|(index, &value)| self.link_use(Slot::at(index), value));
    }

    /// Takes an op's operands away, and returns their slots.
    pub(super) fn unlink_operands(&mut self, op: Op) -> Span {
        let freed = std::mem::take(&mut self.op_mut(op).operands);
        freed.range().for_each(|index| self.unlink_use(Slot::at(index)));
        freed
    }

    fn redirect(&mut self, slot: Slot, value: Value) {
        self.unlink_use(slot);
        self.link_use(slot, value);
        self.log(Change::Modified(self.links.get(slot.index()).user));
    }

    fn link_use(&mut self, slot: Slot, value: Value) {
        *self.operands.get_mut(slot.index()) = value;
        let next = self.value_mut(value).first_use.replace(slot);
        let link = self.links.get_mut(slot.index());
        (link.previous, link.next) = (None, next);
        if let Some(next) = next {
            self.links.get_mut(next.index()).previous = Some(slot);
        }
    }

    fn unlink_use(&mut self, slot: Slot) {
        let value = *self.operands.get(slot.index());
        let Link { previous, next, .. } = *self.links.get(slot.index());
        match previous {
            Some(previous) => self.links.get_mut(previous.index()).next = next,
            None => self.value_mut(value).first_use = next,
        }
        if let Some(next) = next {
            self.links.get_mut(next.index()).previous = previous;
        }
        self.log(Change::Released(value));
    }
}
