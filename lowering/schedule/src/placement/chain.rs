//! `sched.inline_consumers`.

use super::inline::{check_elementwise, inline};
use super::reverse_inline::reverse_inline;
use crate::find::neighbours;
use crate::{BlockHandle, Primitive, Schedule, Step};
use terrace::{Op, Result, Value, interface, op};
use terrace_analysis::own_nest;
use terrace_dialects::sched::block;
use terrace_dialects::tir;

/// Collapses the elementwise blocks that depend on a block, with the elementwise blocks that feed
/// them from the side, into one block, which is the result. Unless the block is a reduction, they
/// are folded into it, and it is the result.
#[op("sched.inline_consumers", format = "$producer")]
pub struct InlineConsumers {
    #[operand(type = block())]
    producer: Value,
    #[result(type = block())]
    last: Value,
}

#[interface]
impl Primitive for InlineConsumers {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let producer = step.block(self.producer(step.text));
        let is_elementwise = |step: &Step<'_>, block| check_elementwise(step, block).is_ok();
        // The chain ends at a block that writes a result, or whose reader is not elementwise.
        loop {
            let consumers = neighbours(step.ir, producer, false);
            let continues = |step: &Step<'_>, consumer| {
                let readers = neighbours(step.ir, consumer, false);
                !readers.is_empty() && readers.into_iter().all(|reader| is_elementwise(step, reader))
            };
            if !consumers.into_iter().any(|consumer| continues(step, consumer) && try_inline(step, consumer))
            {
                break;
            }
        }
        let last = match neighbours(step.ir, producer, false)[..] {
            [only] => only,
            [] => {
                return Err(
                    step.refuse(format!("no block reads what {} writes", step.show(producer)), producer)
                );
            }
            [first, second, ..] => {
                let names = [producer, first, second].map(|block| step.show(block));
                return Err(step.refuse(
                    format!("the consumers of {} end in both {} and {}", names[0], names[1], names[2]),
                    second,
                ));
            }
        };
        check_elementwise(step, last)?;
        while neighbours(step.ir, last, true).into_iter().any(|side| {
            side != producer && neighbours(step.ir, side, false) == [last] && try_inline(step, side)
        }) {}
        if !producer.reduce(step.ir).is_empty() {
            return Ok(vec![last.op()]);
        }
        let late = |side: &tir::Block| {
            *side != producer && crate::nest::text_order(step.ir, producer.op(), side.op()).is_lt()
        };
        if let Some(side) = neighbours(step.ir, last, true).into_iter().find(late) {
            let top = own_nest(step.ir, side).0;
            return Err(step.refuse(
                format!(
                    "{} is computed after {}, and cannot be inlined",
                    step.show(side),
                    step.show(producer)
                ),
                top,
            ));
        }
        Ok(vec![reverse_inline(step, last)?.op()])
    }
}

/// `inline` checks before it changes anything, so a refusal needs no undoing.
fn try_inline(step: &mut Step<'_>, block: tir::Block) -> bool {
    inline(step, block).is_ok()
}

impl Schedule<'_> {
    /// `sched.inline_consumers`
    pub fn inline_consumers(&mut self, producer: BlockHandle) -> Result<BlockHandle> {
        self.run_for_block(|b| InlineConsumers::build(b, producer.0))
    }
}
