//! Launches, and the meetings of their threads.

use super::Compiler;
use crate::code::{Exchange, Instr, Meeting, Reg, Simt};
use std::sync::Arc;
use terrace_dialects::simt::{Barrier, Launch, ShuffleXor};
use terrace_dialects::tir::{Alloc, BufferType, Scope};
use terrace_ir::{Expr, Op, Result, Value, ensure, recurse};

const MAX_THREADS: usize = 1 << 16;

impl Compiler<'_, '_> {
    pub(super) fn launch(&mut self, op: Launch) -> Result<()> {
        let ir = self.ir;
        let threads = std::array::from_fn(|axis| op.threads(ir)[axis] as usize);
        let count: usize = threads.iter().product();
        ensure!(
            count <= MAX_THREADS,
            ir.loc(op),
            "expected at most {MAX_THREADS} threads in a block, found {count}"
        );
        let ends: Vec<Reg> = op.extents(ir).iter().map(|extent| self.index(extent)).collect();
        let axes: Vec<_> = ir.arguments(op.body(ir)).iter().copied().zip(ends).collect();
        let is_shared = |&inner: &Op| {
            ir.cast::<Alloc>(inner)
                .is_some_and(|alloc| BufferType::of_value(ir, alloc.buffer(ir)).scope == Scope::Shared)
        };
        let (shared, own): (Vec<Op>, Vec<Op>) = ir.ops(op.body(ir)).partition(is_shared);
        let run = |this: &mut Self, ops: &[Op]| ops.iter().try_for_each(|&op| recurse(|| this.statement(op)));

        self.simt(Simt::OpenGrid { threads });
        self.each_position(&axes[..3], &|this| {
            run(this, &shared)?;
            let position = std::array::from_fn(|axis| this.scalar(axes[axis].0).reg);
            this.simt(Simt::EnterBlock { position });
            this.each_position(&axes[3..], &|this| this.spawn(|this| run(this, &own)))?;
            this.out.push(Instr::Join);
            Ok(())
        })?;
        self.simt(Simt::CloseGrid);
        Ok(())
    }

    /// Loops around what `body` compiles, with the first axis changing fastest.
    pub(super) fn each_position(
        &mut self,
        axes: &[(Value, Reg)],
        body: &dyn Fn(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some((&(variable, end), inner)) = axes.split_last() else { return body(self) };
        let zero = self.out.number(0);
        self.repeat(variable, zero, end, |this| this.each_position(inner, body))
    }

    pub(super) fn barrier(&mut self, op: Barrier) -> Result<()> {
        self.meet(op.op(), "this barrier waits for threads of the block that never reach it", None);
        Ok(())
    }

    pub(super) fn shuffle_xor(&mut self, op: ShuffleXor) -> Result<()> {
        let ir = self.ir;
        let (offered, taken) = (self.scalar(op.value(ir)), self.define(op.result(ir))?.slots()[0]);
        let exchange = Exchange { offered, taken, mask: op.mask(ir) as usize };
        self.meet(op.op(), "this shuffle waits for threads of the warp that never reach it", Some(exchange));
        Ok(())
    }

    fn meet(&mut self, op: Op, text: &str, exchange: Option<Exchange>) {
        let ir = self.ir;
        let launch: Launch = ir.enclosing(op).expect("verified to be inside a launch");
        let ids = ir.arguments(launch.body(ir)).iter().zip(launch.extents(ir));
        let ids: Vec<Expr> = ids.filter(|(_, extent)| !extent.is(1)).map(|(&id, _)| id.into()).collect();
        let meeting = Arc::new(Meeting { site: self.site(ir.loc(op), text.into(), &ids), exchange });
        self.simt(Simt::Arrive(meeting.clone()));
        self.simt(Simt::Leave(meeting));
    }

    fn simt(&mut self, step: Simt) {
        self.out.push(Instr::Simt(Box::new(step)));
    }
}
