//! The perfect loop nest around a block, and the names of blocks.

use terrace_dialects::Shaped;
use terrace_dialects::te::{Compute, Scan};
use terrace_dialects::tir::{AxisKind, Block, For, Load, Store};
use terrace_ir::{Attr, Body, Builder, Expr, Name, Op, Place, Set, Value};

/// One loop of a nest, with the block axis that is bound to it.
#[derive(Clone)]
pub(super) struct NestAxis {
    pub(super) kind: AxisKind,
    pub(super) name: Option<Name>,
    pub(super) extent: Expr,
}

/// Makes a serial loop for each axis, around an empty block whose variable for `%i` is `%vi`.
pub(super) fn build_nest(builder: &mut Builder<'_>, name: Name, axes: &[NestAxis]) -> Block {
    let (mut place, mut bindings) = (builder.place(), Vec::new());
    for axis in axes {
        let each = For::empty(&mut builder.at(place), axis.name, 0.into(), axis.extent.clone());
        let variable_name = axis.name.map(|name| format!("v{name}").into());
        bindings.push((axis.kind, variable_name, each.variable(builder).into()));
        place = Place::End(each.body(builder));
    }
    Block::empty(&mut builder.at(place), name, &bindings, &[])
}

/// The block's first `rank` variables, as subscripts.
pub(super) fn point(ir: &Body, block: Block, rank: usize) -> Vec<Expr> {
    block.variables(ir)[..rank].iter().map(|&variable| variable.into()).collect()
}

/// Makes a block that copies one buffer to another of the same shape.
pub(super) fn build_copy(builder: &mut Builder<'_>, name: &str, source: Value, target: Value) {
    let shape = Shaped::of(builder.ty(target)).expect("the target is a buffer").shape;
    let axis = |(position, extent)| NestAxis {
        kind: AxisKind::Spatial,
        name: Some(format!("i{position}").into()),
        extent,
    };
    let axes: Vec<_> = shape.into_iter().enumerate().map(axis).collect();
    let name = unused_name(builder, name);
    let block = build_nest(builder, name, &axes);
    let (at, body) = (point(builder, block, axes.len()), block.body(builder));
    let inside = &mut builder.inside(body);
    let element = Load::at(inside, source, &at);
    Store::build(inside, element, target, &at);
}

/// The name by which a schedule finds a stage or a block.
pub(crate) fn schedule_name(ir: &Body, op: Op) -> Option<Name> {
    let of_stage = ir.cast::<Compute>(op).map(|stage| stage.name(ir));
    of_stage.or_else(|| Some(ir.cast::<Scan>(op)?.name(ir))).or_else(|| Some(ir.cast::<Block>(op)?.name(ir)))
}

fn schedule_names(ir: &Body) -> Set<Name> {
    ir.pre_order(ir.root()).filter_map(|op| schedule_name(ir, op)).collect()
}

/// `base`, with a suffix if a stage or block of the function has that name.
pub(super) fn unused_name(ir: &Body, base: &str) -> Name {
    let taken = schedule_names(ir);
    terrace_ir::unused_name(base, |name| taken.contains(&name))
}

/// Suffixes the name of each stage that a block or an earlier stage already has.
pub(super) fn give_stages_distinct_names(ir: &mut Body) {
    let mut taken = schedule_names(ir);
    let mut claimed: Set<Name> = ir.all::<Block>(ir.root()).iter().map(|block| block.name(ir)).collect();
    for op in ir.walk(ir.root()) {
        let Some(name) = schedule_name(ir, op).filter(|_| !ir.is::<Block>(op)) else { continue };
        if !claimed.insert(name) {
            let distinct = terrace_ir::unused_name(&name, |name| !taken.insert(name));
            ir.set_attr(op, "name", Attr::string(&distinct));
        }
    }
}
