//! `--move-into-stages`.

use itertools::Itertools;
use terrace_dialects::hls::{Dataflow, Stage, is_directive};
use terrace_dialects::tir::{Alloc, Constant};
use terrace_ir::{Body, Mapping, Op, Place, Result, Value};
use terrace_rewrite::{PassContext, pass};

pass! {
    /// Moves each temporary into the dataflow region or the stage that holds all its uses, and gives each
    /// stage its own copy of a constant buffer.
    ///
    /// Vitis builds an array that a region declares as a channel between two stages, and one that a stage
    /// declares as its own memory. An array from outside is a port, which stages may not pass on.
    pub static MOVE_INTO_STAGES = Function("move-into-stages", move_into_stages);
}

fn move_into_stages(ir: &mut Body, _: &PassContext<'_>) -> Result<()> {
    for alloc in ir.all::<Alloc>(ir.root()) {
        let (directives, users) = directives_and_users(ir, alloc.buffer(ir));
        while let Some(place) = inner_home(ir, alloc.op(), &users) {
            ir.insert(alloc.op(), place);
            directives.iter().rev().for_each(|&op| ir.insert(op, Place::After(alloc.op())));
        }
    }
    for constant in ir.all::<Constant>(ir.root()) {
        copy_into_stages(ir, constant);
    }
    Ok(())
}

/// Both are in the order of the text.
fn directives_and_users(ir: &Body, buffer: Value) -> (Vec<Op>, Vec<Op>) {
    let users = ir.users(buffer);
    ir.pre_order(ir.root()).filter(|op| users.contains(op)).partition(|&op| is_directive(ir, op))
}

/// The start of the region or the lone stage beside `alloc` that holds all the users.
fn inner_home(ir: &Body, alloc: Op, users: &[Op]) -> Option<Place> {
    let block = ir.block_of(alloc)?;
    let holder = users.iter().map(|&op| ir.ancestor_in(block, op)).all_equal_value().ok()??;
    let stage = ir.cast::<Stage>(holder).filter(|stage| stage.count(ir) == 1).map(|stage| stage.body(ir));
    stage.or_else(|| Some(ir.cast::<Dataflow>(holder)?.body(ir))).map(Place::Start)
}

fn copy_into_stages(ir: &mut Body, constant: Constant) {
    let (directives, users) = directives_and_users(ir, constant.buffer(ir));
    let stage_of = |op: Op| ir.enclosing::<Stage>(op).filter(|stage| !ir.contains(stage.op(), constant.op()));
    let Some(stages) = users.iter().map(|&op| stage_of(op)).collect::<Option<Vec<_>>>() else { return };
    for &stage in stages.iter().unique_by(|stage| stage.op()) {
        let (mut mapping, mut place) = (Mapping::default(), Place::Start(stage.body(ir)));
        let copies = [constant.op()].into_iter().chain(directives.iter().copied()).map(|original| {
            let copy = ir.clone_op(original, &mut mapping);
            ir.insert(copy, place);
            place = Place::After(copy);
            copy
        });
        let copies = copies.collect_vec();
        let (old, new) = (constant.buffer(ir), ir.results(copies[0])[0]);
        for (&user, _) in users.iter().zip(&stages).filter(|&(_, &own)| own == stage) {
            let operands = ir.operands(user).iter().map(|&it| if it == old { new } else { it }).collect_vec();
            ir.set_operands(user, &operands);
        }
    }
    directives.into_iter().chain([constant.op()]).for_each(|op| ir.erase(op));
}
