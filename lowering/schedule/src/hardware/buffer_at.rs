//! `sched.buffer_at`.

use crate::storage::{cache_read, cache_write};
use crate::{BlockHandle, BufferName, LoopHandle, Primitive, Schedule, Step};
use terrace::{Op, Result, Value, interface, op};
use terrace_analysis::accesses;
use terrace_dialects::sched::{block, r#loop};
use terrace_dialects::tir::Scope;

/// Keeps on chip the part of a buffer that a block uses in one iteration of `at`, or in all its
/// loops, so that the buffer itself sees each element once there. It is `cache_write` if the block
/// writes the buffer, else `cache_read`, and returns the block that copies.
#[op("sched.buffer_at", format = "$user, $buffer {at $at}")]
pub struct BufferAt {
    #[operand(type = block())]
    user: Value,
    #[attr]
    buffer: BufferName,
    #[operand(type = r#loop())]
    at: Option<Value>,
    #[result(type = block())]
    copy: Value,
}

#[interface]
impl Primitive for BufferAt {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (user, name, at) = (step.block(self.user(step.text)), self.buffer(step.text), self.at(step.text));
        let buffer = name.find(step, user)?;
        if accesses(step.ir, user.op()).iter().any(|access| access.writes && access.buffer == Some(buffer)) {
            cache_write(step, user, Scope::Local, at)
        } else {
            cache_read(step, user, name, Scope::Local, at)
        }
    }
}

impl Schedule<'_> {
    /// `sched.buffer_at`
    pub fn buffer_at(
        &mut self,
        user: BlockHandle,
        buffer: BufferName,
        at: Option<LoopHandle>,
    ) -> Result<BlockHandle> {
        self.run_for_block(|b| BufferAt::build(b, user.0, buffer, at.map(Value::from)))
    }
}
