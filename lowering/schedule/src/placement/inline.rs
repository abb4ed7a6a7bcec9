//! `sched.compute_inline`.

use crate::nest::{
    check_can_pass, check_guardable, check_serial, guard_load, instantiate, is_repeated, run_of, sweep,
};
use crate::stage::{Output, inputs, outputs, outside_loads, uses_own_loops};
use crate::{BlockHandle, Primitive, Schedule, Step};
use terrace::{Body, Builder, Mapping, Op, Result, Value, interface, op};
use terrace_analysis::own_nest;
use terrace_dialects::sched::block;
use terrace_dialects::{arith, tir};

/// Replaces each read of a block's temporaries by the computation of that element, and erases the
/// block. Casts and rounding stay, and a guarded read guards all that the computation reads.
#[op("sched.compute_inline", format = "$producer")]
pub struct ComputeInline {
    #[operand(type = block())]
    producer: Value,
}

#[interface]
impl Primitive for ComputeInline {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        inline(step, step.block(self.producer(step.text))).map(|()| Vec::new())
    }
}

/// Refuses a block that is more than a function of its point, and returns the top of its nest.
pub(super) fn check_elementwise(step: &Step<'_>, block: tir::Block) -> Result<Op> {
    let (ir, name) = (&*step.ir, step.show(block));
    let (top, loops) = own_nest(ir, block);
    loops.iter().try_for_each(|&each| check_serial(step, each))?;
    if block.variables(ir).len() != block.spatial(ir).len() || block.init(ir).is_some() {
        return Err(
            step.refuse(format!("expected only spatial axes, but {name} is a reduction or a scan"), block)
        );
    }
    if uses_own_loops(ir, block, top) {
        return Err(step.refuse(format!("the body of {name} uses a loop variable directly"), block));
    }
    Ok(top)
}

pub(super) fn inline(step: &mut Step<'_>, producer: tir::Block) -> Result<()> {
    let (top, outputs) = (check_elementwise(step, producer)?, outputs(step, producer)?);
    let (ir, name) = (&*step.ir, step.show(producer));
    let (mut reads, mut last) = (Vec::new(), top);
    for output in &outputs {
        crate::storage::check_exact(step, output.buffer)?;
        if ir.defining_block(output.buffer) != ir.block_of(top) && is_repeated(ir, top) {
            return Err(step.refuse(
                format!("{} outlives the loop that {name} is in", ir.show(&output.buffer)),
                producer,
            ));
        }
        for load in outside_loads(step, producer, output.buffer)? {
            let reader = ir.block_of(top).and_then(|scope| ir.ancestor_in(scope, load.op()));
            let Some(reader) = reader.filter(|&reader| ir.is_before(top, reader)) else {
                return Err(step.refuse(
                    format!("expected every read of {} to follow {name}", ir.show(&output.buffer)),
                    load,
                ));
            };
            last = if ir.is_before(last, reader) { reader } else { last };
            reads.push((output, load));
        }
    }
    let message = format!("an input of {name} may change before it would be read");
    check_can_pass(step, &inputs(ir, producer), &run_of(ir, top, last)[1..], &message)?;
    if reads.iter().any(|(_, load)| !load.guard(ir).is_empty()) {
        check_guardable(step, producer.op())?;
    }

    for (output, load) in reads {
        if !reuse_equal_load(step.ir, load) {
            substitute(step.ir, producer, output, load);
        }
    }
    step.ir.erase(top);
    for output in outputs {
        step.ir.erase(step.ir.defining_op(output.buffer).expect("a temporary"));
    }
    Ok(())
}

/// Of equal loads in one block of the IR only the first is expanded; otherwise a chain of diamonds
/// would double at every stage. Returns whether `load` gave way to another.
fn reuse_equal_load(ir: &mut Body, load: tir::Load) -> bool {
    if ir.is_erased(load.op()) {
        return true;
    }
    let is_twin = |&other: &Op| {
        other != load.op()
            && ir.block_of(other) == ir.block_of(load.op())
            && (ir.name(other), ir.operands(other), ir.attrs(other))
                == (ir.name(*load), ir.operands(*load), ir.attrs(*load))
    };
    let twins: Vec<_> = ir.users(load.buffer(ir)).into_iter().filter(is_twin).collect();
    if let Some(&earlier) = twins.iter().find(|&&twin| ir.is_before(twin, load.op())) {
        ir.replace_op(load, &[ir.results(earlier)[0]]);
        return true;
    }
    twins.into_iter().for_each(|later| ir.replace_op(later, &[load.result(ir)]));
    false
}

fn substitute(ir: &mut Body, producer: tir::Block, output: &Output, load: tir::Load) {
    let point: Vec<_> =
        output.axes.iter().map(|&axis| producer.variables(ir)[axis]).zip(load.indices(ir)).collect();
    let ops: Vec<_> = ir.ops(producer.body(ir)).filter(|&op| !ir.is::<tir::Store>(op)).collect();
    let (guard, mut mapping) = (load.guard(ir), Mapping::default());
    let copies = instantiate(&mut Builder::before(ir, load), &ops, &point, &mut mapping);
    let mut value = mapping.value(output.store.value(ir));
    if let Some(otherwise) = load.otherwise(ir) {
        let is_copy = |source: &tir::Load| copies == [source.op()] && source.guard(ir).is_empty();
        if let Some(source) = ir.defined_by::<tir::Load>(value).filter(is_copy) {
            source.set_otherwise(ir, Some(otherwise));
            source.set_guard(ir, &guard);
        } else {
            for inner in copies.iter().flat_map(|&copy| ir.all::<tir::Load>(copy)).collect::<Vec<_>>() {
                guard_load(ir, inner, guard.clone());
            }
            let builder = &mut Builder::before(ir, load);
            let holds = tir::Holds::emit(builder, &guard);
            value = arith::Select::emit(builder, holds, value, otherwise);
        }
    }
    let body = ir.block_of(load.op()).expect("the load is in a block");
    ir.replace_op(load, &[value]);
    sweep(ir, body);
}

impl Schedule<'_> {
    /// `sched.compute_inline`
    pub fn compute_inline(&mut self, producer: BlockHandle) -> Result<()> {
        self.run(|b| ComputeInline::build(b, producer.0)).map(drop)
    }
}
