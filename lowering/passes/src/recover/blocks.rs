//! From a perfect nest to a block under one loop for each axis, the spatial ones outermost.

use super::independence::{Independence, independence, shared_accesses};
use super::separate::innermost_body;
use terrace_dialects::tir::{AxisKind, Block, For, If, Load, Store, View, perfect_nest};
use terrace_ir::{Body, Builder, DistinctNames, Op, Place, Traits};

/// `None` if a loop is neither independent nor a reduction, or the body is not one that rules can move.
pub(super) fn form_block(ir: &mut Body, top: For) -> Option<Block> {
    let (loops, body) = (perfect_nest(ir, top), innermost_body(ir, top));
    let is_obstacle = |op: Op| {
        let is_vector =
            ir.operands(op).iter().chain(ir.results(op)).any(|&value| ir.ty(value).lanes().is_some());
        let computes = ir.has(op, Traits::PURE) && !ir.is::<View>(op) || ir.has(op, Traits::TERMINATOR);
        is_vector || !(computes || ir.is::<Load>(op) || ir.is::<Store>(op) || ir.is::<If>(op))
    };
    let store = *ir.all::<Store>(top.into()).first()?;
    (!ir.ops(body).flat_map(|op| ir.pre_order(op)).any(is_obstacle)).then_some(())?;

    let (mut spatial, mut reduced, mut is_assumed) = (Vec::new(), Vec::new(), false);
    for (depth, &each) in loops.iter().enumerate() {
        match independence(ir, each, top.into()) {
            Independence::Proved => spatial.push(each),
            // A claim is about one run of its loop, so it needs those around it to be independent too.
            Independence::Assumed if spatial.len() == depth => {
                spatial.push(each);
                is_assumed = true;
            }
            _ => reduced.push(each),
        }
    }
    (reduced.is_empty() || (!is_assumed && accumulates(ir, top, &reduced))).then_some(())?;

    let builder = &mut Builder::before(ir, top);
    let ordered = spatial.iter().map(|&each| (AxisKind::Spatial, each));
    let ordered: Vec<_> = ordered.chain(reduced.iter().map(|&each| (AxisKind::Reduce, each))).collect();
    let (mut place, mut axes) = (builder.place(), Vec::new());
    for &(kind, each) in &ordered {
        let (name, loc) = (builder.value_name(each.variable(builder)), Body::loc(builder, each));
        let (lower, upper) = (each.lower(builder), each.upper(builder));
        let copy = For::empty(&mut Builder::new(builder, place, loc), name, lower, upper);
        axes.push((kind, name.map(|name| format!("v{name}").into()), copy.variable(builder).into()));
        place = Place::End(copy.body(builder));
    }
    let loc = Body::loc(builder, store);
    let block = Block::empty(&mut Builder::new(ir, place, loc), "".into(), &axes, &[]);
    block.set_assume_independent(ir, is_assumed);
    ir.move_ops(body, Place::End(block.body(ir)));
    for ((_, each), variable) in ordered.into_iter().zip(block.variables(ir).to_vec()) {
        ir.replace_uses(each.variable(ir), variable);
    }
    ir.erase(top);
    Some(block)
}

/// Whether all that the nest writes is read too, and only touched at one element, which these loops do not move.
fn accumulates(ir: &Body, top: For, loops: &[For]) -> bool {
    let all = shared_accesses(ir, top.into());
    all.iter().filter(|access| access.writes).all(|write| {
        let stays = |value| {
            For::of_variable(ir, value)
                .map_or(!ir.is_defined_inside(value, top.into()), |each| !loops.contains(&each))
        };
        let mut others = all.iter().filter(|other| other.storage(ir) == write.storage(ir));
        write.indices.iter().flatten().flat_map(|subscript| subscript.vars()).all(stays)
            && others.clone().any(|other| !other.writes)
            && others.all(|other| other.buffer == write.buffer && other.indices == write.indices)
    })
}

/// Names a block after the buffer that it writes.
pub(super) fn name_block(ir: &mut Body, block: Block, names: &mut DistinctNames) {
    let buffer = ir
        .all::<Store>(block.into())
        .last()
        .map(|store| terrace_dialects::tir::storage_of(ir, store.buffer(ir)));
    let base = buffer.and_then(|buffer| ir.value_name(buffer)).unwrap_or_else(|| "block".into());
    block.set_name(ir, names.claim(base));
}
