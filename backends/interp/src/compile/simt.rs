//! Launches, and the meetings of their threads.

use super::Compiler;
use crate::code::{Exchange, Instr, IntOp, Meeting, Reg, Simt, Take};
use std::sync::Arc;
use terrace_dialects::element_bytes;
use terrace_dialects::simt::{Barrier, Launch, ShuffleXor, WARP, place_of};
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
            shared.iter().filter_map(|&op| ir.cast(op)).for_each(|alloc| this.place(alloc));
            this.each_position(&axes[3..], &|this| this.spawn(|this| run(this, &own)))?;
            this.out.push(Instr::Join);
            Ok(())
        })?;
        self.simt(Simt::CloseGrid);
        Ok(())
    }

    fn place(&mut self, alloc: Alloc) {
        let (Some(place), buffer) = (place_of(self.ir, alloc), alloc.buffer(self.ir)) else { return };
        let element_bytes = element_bytes(BufferType::of_value(self.ir, buffer).element) as usize;
        self.simt(Simt::Place {
            storage: self.buffer(buffer).window.storage,
            offset: place.start as usize,
            element_bytes,
        });
    }

    /// The number in its block of the thread that runs an op.
    pub(super) fn thread_number(&self, op: Op) -> Expr {
        let launch: Launch = self.ir.enclosing(op).expect("verified to be inside a launch");
        let axes = launch.thread_ids(self.ir).iter().zip(launch.threads(self.ir));
        axes.rev().fold(
            0.into(),
            |number: Expr, (&id, count)| if count == 1 { number } else { number * count + id },
        )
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
        let (offered, to) = (vec![self.scalar(op.value(ir))], self.define(op.result(ir))?.slots()[0]);
        let (own, mask) =
            (self.index(&self.thread_number(op.op()).modulo(WARP)), self.out.number(op.mask(ir)));
        let lane = self.out.register();
        self.out.push(Instr::Int { op: IntOp::Xor, width: 64, to: lane, a: own, b: mask });
        let exchange = Exchange { offered, taken: vec![Take { to, lane, which: 0 }] };
        self.meet(op.op(), "this shuffle waits for threads of the warp that never reach it", Some(exchange));
        Ok(())
    }

    pub(super) fn meet(&mut self, op: Op, text: &str, exchange: Option<Exchange>) {
        let ir = self.ir;
        let launch: Launch = ir.enclosing(op).expect("verified to be inside a launch");
        let ids = ir.arguments(launch.body(ir)).iter().zip(launch.extents(ir));
        let ids: Vec<Expr> = ids.filter(|(_, extent)| !extent.is(1)).map(|(&id, _)| id.into()).collect();
        let meeting = Arc::new(Meeting { site: self.site(ir.loc(op), text.into(), &ids), exchange });
        self.simt(Simt::Arrive(meeting.clone()));
        self.simt(Simt::Leave(meeting));
    }

    pub(super) fn simt(&mut self, step: Simt) {
        self.out.push(Instr::Simt(Box::new(step)));
    }
}
