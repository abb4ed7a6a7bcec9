//! `sched.pack` and `sched.reindex`: copies laid out in the order in which they are read.

use super::operand::{Layout, Operand, PackedAxis, Repeat};
use super::reindex_output::reindex_outputs;
use super::{BufferName, Site};
use crate::nest::derived_name;
use crate::stage::{Stage, loop_name};
use crate::{BlockHandle, LoopHandle, Primitive, Schedule, Step};
use terrace::{Op, Result, Value, interface, op};
use terrace_analysis::{Facts, accesses, resolve};
use terrace_dialects::sched::{block, r#loop};
use terrace_dialects::tir::Scope;

/// Makes a block read an operand from a temporary that has one axis for each loop, inside `at`,
/// that the operand depends on: so it is read in storage order, whatever its strides were. The
/// guard of the read, and what is computed from it alone, such as a widening, move to the block
/// that packs, which is the result. Of several reads of the buffer, the first is packed.
///
/// ```mlir
/// %panel = sched.pack %dense, "w" at %ko
/// ```
#[op("sched.pack", format = "$reader, $buffer {in $scope} {at $at} {$raw} {$narrow} {$unwidened}")]
pub struct Pack {
    #[operand(type = block())]
    reader: Value,
    #[attr]
    buffer: BufferName,
    #[attr(default = Scope::Global)]
    scope: Scope,
    #[operand(type = r#loop())]
    at: Option<Value>,
    /// Leaves the arithmetic with the reader, so that nothing in the copy waits for its loads.
    #[attr(flag)]
    raw: bool,
    /// Keeps an integer in half its width, which it must provably fit.
    #[attr(flag)]
    narrow: bool,
    /// Leaves the reader the step that makes a factor for tensor cores, such as `arith.extf`.
    #[attr(flag)]
    unwidened: bool,
    #[result(type = block())]
    copy: Value,
}

#[interface]
impl Primitive for Pack {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let reader = step.block(self.reader(step.text));
        let site = Site::of(step, reader, self.at(step.text))?;
        let operand = Operand::of(step, reader, self.buffer(step.text), &site)?;
        let operand = if self.raw(step.text) { operand } else { operand.grown(step, reader, &site) };
        let operand =
            if self.unwidened(step.text) { operand.unwidened(step.ir, reader, &site) } else { operand };
        let operand = if self.narrow(step.text) { operand.narrowed(step)? } else { operand };
        let (ir, facts) = (&*step.ir, Facts::at(step.ir, site.statement));
        let bindings: Vec<_> =
            operand.indices.iter().map(|&value| (value, resolve(ir, &value.into()))).collect();
        let (mut axes, mut repeats) = (Vec::new(), Vec::new());
        for each in &site.loops {
            let (variable, first, count) = (each.variable(ir), each.lower(ir), each.extent(ir));
            if !bindings.iter().any(|(_, at)| at.uses(variable)) {
                repeats.push(Repeat { variable, first, count });
                continue;
            }
            let size = facts.fixed_bound(&count);
            let (Some(size), false) =
                (size, ir.operands(each.op()).iter().any(|&v| ir.is_defined_inside(v, site.statement)))
            else {
                return Err(step
                    .refuse(format!("expected a fixed bound on the extent of {}", step.show(*each)), *each));
            };
            axes.push(PackedAxis {
                variable,
                name: derived_name(ir, variable, "ax", ""),
                first,
                count,
                size,
            });
        }
        let guard = reader.guard(ir).iter().map(|cond| cond.map(|expr| resolve(ir, expr))).collect();
        let layout =
            Layout { axes, repeats, bindings, guard, scope: self.scope(step.text), suffix: "packed" };
        operand.copy_out(step, &site, layout).map(|copy| vec![copy.op()])
    }
}

/// Makes a block read an operand from a temporary indexed by exactly the block's own axes that the
/// operand depends on, and returns the block that fills it. A convolution becomes a product this way.
/// Given a buffer that the block writes, it does so for all that the block writes, and returns the
/// block that copies back.
#[op("sched.reindex", format = "$reader, $buffer")]
pub struct Reindex {
    #[operand(type = block())]
    reader: Value,
    #[attr]
    buffer: BufferName,
    #[result(type = block())]
    copy: Value,
}

#[interface]
impl Primitive for Reindex {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let reader = step.block(self.reader(step.text));
        let buffer = Some(self.buffer(step.text).find(step, reader)?);
        if accesses(step.ir, reader.op()).iter().any(|access| access.writes && access.buffer == buffer) {
            return reindex_outputs(step, reader).map(|write_back| vec![write_back.op()]);
        }
        let stage = Stage::of(step, reader)?;
        let site = Site { statement: stage.top, loops: stage.loops };
        let (operand, ir) =
            (Operand::of(step, reader, self.buffer(step.text), &site)?.grown(step, reader, &site), &*step.ir);
        let (mut axes, mut repeats) = (Vec::new(), Vec::new());
        for (&variable, (first, count)) in reader.variables(ir).iter().zip(stage.coverage.ranges) {
            if operand.indices.contains(&variable) {
                let size = Facts::at(ir, stage.top).fixed_bound(&count).ok_or_else(|| {
                    step.refuse(format!("expected a fixed bound on {}", ir.show(&variable)), reader)
                })?;
                axes.push(PackedAxis { variable, name: loop_name(ir, variable), first, count, size });
            } else {
                repeats.push(Repeat { variable, first, count });
            }
        }
        let bindings = operand.indices.iter().map(|&value| (value, value.into())).collect();
        let layout = Layout {
            axes,
            repeats,
            bindings,
            guard: stage.coverage.guard,
            scope: Scope::Global,
            suffix: "reindexed",
        };
        operand.copy_out(step, &site, layout).map(|copy| vec![copy.op()])
    }
}

impl Schedule<'_> {
    /// `sched.pack`
    pub fn pack(
        &mut self,
        reader: BlockHandle,
        buffer: BufferName,
        scope: Scope,
        at: Option<LoopHandle>,
    ) -> Result<BlockHandle> {
        self.run_for_block(|b| {
            let op = Pack::build(b, reader.0, buffer, at.map(Value::from));
            op.set_scope(b, scope);
            op
        })
    }

    /// `sched.pack` with `raw`, into registers.
    #[doc(hidden)]
    pub fn pack_raw(
        &mut self,
        reader: BlockHandle,
        buffer: BufferName,
        at: LoopHandle,
    ) -> Result<BlockHandle> {
        self.run_for_block(|b| {
            let op = Pack::build(b, reader.0, buffer, Some(at.0));
            op.set_scope(b, Scope::Local);
            op.set_raw(b, true);
            op
        })
    }

    /// `sched.pack` with `narrow`.
    #[doc(hidden)]
    pub fn pack_narrow(
        &mut self,
        reader: BlockHandle,
        buffer: BufferName,
        at: LoopHandle,
    ) -> Result<BlockHandle> {
        self.run_for_block(|b| {
            let op = Pack::build(b, reader.0, buffer, Some(at.0));
            op.set_narrow(b, true);
            op
        })
    }

    /// `sched.pack` with `unwidened`, into shared memory.
    #[doc(hidden)]
    pub fn pack_unwidened(
        &mut self,
        reader: BlockHandle,
        buffer: BufferName,
        at: LoopHandle,
    ) -> Result<BlockHandle> {
        self.run_for_block(|b| {
            let op = Pack::build(b, reader.0, buffer, Some(at.0));
            op.set_scope(b, Scope::Shared);
            op.set_unwidened(b, true);
            op
        })
    }

    /// `sched.reindex`
    pub fn reindex(&mut self, reader: BlockHandle, buffer: BufferName) -> Result<BlockHandle> {
        self.run_for_block(|b| Reindex::build(b, reader.0, buffer))
    }
}
