//! Copies that may read elements which nothing has written, and which nothing will use.

use crate::Step;
use crate::nest::is_repeated;
use terrace::{Body, Op, Result, Value};
use terrace_analysis::{Access, Facts, accesses, coverage, earlier_statement};
use terrace_dialects::tir::{self, Alloc, For, Store, is_result};

/// Makes a new block's reads legal, or refuses it.
pub(crate) fn permit(step: &mut Step<'_>, copy: tir::Block) -> Result<()> {
    mark_temporaries(step.ir, copy);
    check_results(step, copy)
}

/// The storages of which the block reads an element that is not sure to have been written.
fn doubtful(ir: &Body, copy: tir::Block, is_wanted: impl Fn(Value) -> bool) -> Vec<Value> {
    let storage = |read: &Access| {
        let storage = read.storage(ir).filter(|&storage| !read.writes && is_wanted(storage))?;
        ir.users(storage).into_iter().all(|user| is_written_by(ir, read, user).is_none()).then_some(storage)
    };
    accesses(ir, copy.op()).iter().filter_map(storage).collect()
}

pub(super) fn mark_temporaries(ir: &mut Body, copy: tir::Block) {
    for storage in doubtful(ir, copy, |storage| ir.defined_by::<Alloc>(storage).is_some()) {
        ir.defined_by::<Alloc>(storage).expect("a temporary").set_overread(ir, true);
    }
}

/// A result of the function cannot be marked, so it must be complete.
pub(super) fn check_results(step: &Step<'_>, copy: tir::Block) -> Result<()> {
    let ir = &*step.ir;
    let is_open = |storage| is_result(ir, storage) && !is_complete_before(ir, storage, copy.op());
    match doubtful(ir, copy, is_open).first() {
        Some(result) => Err(step.refuse(
            format!("a copy may read elements of {} that are not written yet", ir.show(result)),
            copy,
        )),
        None => Ok(()),
    }
}

/// Refuses a temporary whose readers may go beyond the points of its writer.
pub(crate) fn check_exact(step: &Step<'_>, buffer: Value) -> Result<()> {
    match step.ir.defined_by::<Alloc>(buffer).filter(|alloc| alloc.overread(step.ir)) {
        Some(alloc) => {
            Err(step
                .refuse(format!("a copy may read more of {} than is written", step.ir.show(&buffer)), alloc))
        }
        None => Ok(()),
    }
}

fn is_complete_before(ir: &Body, buffer: Value, op: Op) -> bool {
    let writes = |user: &Op| accesses(ir, *user).iter().any(|access| access.writes);
    ir.users(buffer)
        .into_iter()
        .filter(writes)
        .all(|writer| earlier_statement(ir, writer, op).is_some_and(|top| !is_repeated(ir, top)))
}

/// Succeeds if the op is a block's store at its own point, and has run for the element that is read.
fn is_written_by(ir: &Body, read: &Access, op: Op) -> Option<()> {
    let store = ir.cast::<Store>(op).filter(|store| Some(store.buffer(ir)) == read.buffer)?;
    let (block, top) = (ir.enclosing::<tir::Block>(op)?, earlier_statement(ir, op, read.op)?);
    let is_start = ir.parent(op) == block.init(ir).map(Op::from);
    (is_start || (ir.parent(op) == Some(block.op()) && block.reduce(ir).is_empty())).then_some(())?;
    let around = ir.ancestors(block.op()).take_while(|&outer| ir.contains(top, outer));
    let mut loops: Vec<For> = around.map(|outer| ir.cast(outer)).collect::<Option<_>>()?;
    loops.reverse();

    let (variables, mut points) = (block.variables(ir), coverage(ir, block, &loops)?);
    let mut point: Vec<_> = points.ranges.iter().map(|(first, _)| first.clone()).collect();
    let mut unused = variables.to_vec();
    for (written, index) in store.indices(ir).iter().zip(read.indices.as_ref()?) {
        let variable = unused.remove(unused.iter().position(|&variable| written.as_var() == Some(variable))?);
        point[variables.iter().position(|&other| other == variable)?] = index.clone();
    }
    if is_start {
        // An init runs even if a reduce axis has no values.
        let reduced = block.spatial(ir).len()..block.spatial(ir).len() + block.reduce(ir).len();
        points.ranges[reduced].iter_mut().for_each(|(_, count)| *count = 1.into());
    }
    let facts = Facts::at(ir, read.op).with(&read.guard);
    points.contains(variables, &point).iter().all(|cond| facts.proves(cond)).then_some(())
}
