//! What code needs from around it when it moves to a function of its own.

use super::Body;
use crate::{Op, Set, Value, recurse};

/// Some values, as those to pass and the ops to run again.
#[derive(Default)]
pub struct Captures {
    /// What becomes a parameter.
    pub passed: Vec<Value>,
    /// The ops that give the others, each after those that it uses.
    pub repeated: Vec<Op>,
    seen: Set<Value>,
}

impl Captures {
    /// A value is made again if `is_repeated` takes its op.
    pub fn of(
        ir: &Body,
        values: impl IntoIterator<Item = Value>,
        is_repeated: &dyn Fn(Op) -> bool,
    ) -> Captures {
        let mut captures = Captures::default();
        values.into_iter().for_each(|value| captures.add(ir, value, is_repeated));
        captures
    }

    fn add(&mut self, ir: &Body, value: Value, is_repeated: &dyn Fn(Op) -> bool) {
        if !self.seen.insert(value) {
            return;
        }
        let Some(op) = ir.defining_op(value).filter(|&op| is_repeated(op)) else {
            return self.passed.push(value);
        };
        self.seen.extend(ir.results(op));
        ir.operands(op).iter().for_each(|&operand| recurse(|| self.add(ir, operand, is_repeated)));
        self.repeated.push(op);
    }
}
