//! Making a launch of a kernel, with its block loops as the grid.

use super::run_serially;
use super::storage::written_storages;
use crate::splice::replace_by_block;
use terrace_analysis::{accesses, block_axis};
use terrace_dialects::simt::Launch;
use terrace_dialects::tir::{self, For, If, replace_index};
use terrace_ir::{Body, Builder, Name, Op, Place, Type};
use terrace_rewrite::PassContext;

const ID_NAMES: [&str; 6] = ["bx", "by", "bz", "thread", "ty", "tz"];

/// The launch has one thread, and still holds the thread loops.
pub(super) fn open_launch(ir: &mut Body, root: For, context: &PassContext<'_>) -> Launch {
    let mut grid: [Option<For>; 3] = [None; 3];
    for each in ir.all::<For>(root.op()) {
        let Some(axis) = block_axis(each.kind(ir)) else { continue };
        match obstacle(ir, root, each).or(grid[axis].map(|_| "a loop around it has the same axis")) {
            Some(reason) => run_serially(ir, each, reason, context),
            None => grid[axis] = Some(each),
        }
    }
    let (name, blocks) =
        (kernel_name(ir, root), grid.map(|each| each.map_or(1.into(), |each| each.extent(ir))));
    let builder = &mut Builder::before(ir, root);
    let body = builder.new_block(&[Type::index(); 6]);
    let launch = Launch::build(builder, name, &blocks, vec![1; 3], body);
    ir.insert(root.op(), Place::End(body));
    let ids = ir.arguments(body).to_vec();
    ids.iter().zip(ID_NAMES).for_each(|(&id, name)| ir.set_value_name(id, Name::from(name)));
    for (each, id) in grid.into_iter().zip(ids).filter_map(|(each, id)| Some((each?, id))) {
        let (variable, position) = (each.variable(ir), each.lower(ir) + id);
        ir.set_value_name(id, ir.value_name(variable).or(ir.value_name(id)));
        replace_index(ir, variable, &if each.extent(ir).is(1) { each.lower(ir) } else { position });
        replace_by_block(ir, each.op(), Some(each.body(ir)));
    }
    // Given data is the same for all threads.
    for constant in ir.all::<tir::Constant>(launch.op()) {
        ir.insert(constant.op(), Place::Before(launch.op()));
    }
    launch
}

/// Blocks cannot wait for each other, so a block loop must be able to move out to the kernel's edge.
fn obstacle(ir: &Body, root: For, each: For) -> Option<&'static str> {
    if each.extent(ir).vars().into_iter().any(|value| ir.is_defined_inside(value, root.op())) {
        return Some("its extent is not known when the kernel is launched");
    }
    let written = written_storages(ir, root.op());
    let is_inert = |op: Op| {
        let reads_input = |access: terrace_analysis::Access| !written.contains(&access.storage(ir));
        !ir.effects(op).writes && accesses(ir, op).into_iter().all(reads_input)
    };
    let can_leave = |inner: Op| {
        let (Some(block), Some(outer)) = (ir.block_of(inner), ir.parent(inner)) else { return false };
        let is_open = ir.cast::<For>(outer).is_some_and(|outer| outer.kind(ir).is_concurrent())
            || ir.cast::<If>(outer).is_some_and(|branch| branch.otherwise(ir).is_none());
        is_open && ir.ops(block).all(|op| op == inner || is_inert(op))
    };
    let mut path = [each.op()].into_iter().chain(ir.ancestors(each.op())).take_while(|&op| op != root.op());
    (!path.all(can_leave)).then_some("it is not nested directly in the other bound loops of its kernel")
}

/// The function's name, and that of the last buffer that the kernel writes.
fn kernel_name(ir: &Body, root: For) -> Name {
    let function = ir.symbol_name(ir.root()).unwrap_or("kernel".into());
    let written = accesses(ir, root.op()).into_iter().rev().filter(|access| access.writes);
    let mut outputs = written.filter_map(|access| access.storage(ir));
    let output = outputs.find(|&storage| !ir.is_defined_inside(storage, root.op()));
    output
        .and_then(|output| ir.value_name(output))
        .map_or(function, |output| format!("{function}_{output}").into())
}
