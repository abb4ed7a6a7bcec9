//! How the factors lie in shared memory: as slots, of panels, of swizzled rows of at most 128 bytes.

use super::pipeline::Pipeline;
use super::units::Unit;
use itertools::Itertools;
use terrace_dialects::element_bytes;
use terrace_dialects::simt::{Launch, SWIZZLE_ATTR, SWIZZLE_WIDTHS};
use terrace_dialects::tile::is_tile_op;
use terrace_dialects::tir::{Alloc, BufferType, Load, Store};
use terrace_ir::syntax::Parameter;
use terrace_ir::{Body, Expr, Map, Op, Result, Value, error};

pub(super) struct Panels {
    /// The axes that the buffer had down its rows and along them.
    pub axes: [usize; 2],
    /// The elements in a row of one panel.
    pub width: i64,
    /// The slot that readers use.
    pub slot: Expr,
}

impl Panels {
    pub(crate) fn subscripts(&self, slot: &Expr, row: &Expr, column: &Expr) -> Vec<Expr> {
        vec![slot.clone(), column.floor_div(self.width), row.clone(), column.modulo(self.width)]
    }
}

pub(super) struct Tiles(Map<Value, Panels>);

impl std::ops::Index<Value> for Tiles {
    type Output = Panels;

    fn index(&self, buffer: Value) -> &Panels {
        &self.0[&buffer]
    }
}

/// Refuses a buffer that is more than the tile which an op takes of it, or whose layout cannot change.
pub(super) fn check_whole(
    ir: &Body,
    launch: Launch,
    op: Op,
    buffer: Value,
    axes: [usize; 2],
    extents: [i64; 2],
) -> Result<()> {
    let shape = BufferType::of_value(ir, buffer).shape;
    let expected = |axis: usize| axes.iter().position(|&own| own == axis).map_or(1, |at| extents[at]);
    let is_own = ir.defined_by::<Alloc>(buffer).is_some_and(|alloc| ir.contains(launch.op(), alloc.op()));
    let is_plain = ir.users(buffer).into_iter().all(|user| ir.is::<Load>(user) || ir.is::<Store>(user));
    if is_own && is_plain && shape.iter().enumerate().all(|(axis, extent)| extent.is(expected(axis))) {
        return Ok(());
    }
    let ([rows, columns], name) = (extents, ir.show(&buffer));
    let refusal = error!(
        ir.loc(op),
        "expected a temporary of one block that is just the {rows} x {columns} tile of `{}`, found {name} of {}",
        ir.name(op),
        ir.ty(buffer)
    );
    Err(refusal.with_note(ir.value_loc(buffer), format!("{name} is made here")))
}

impl Tiles {
    /// Gives each tile its shape, and moves the accesses to it that are not in tile ops.
    pub(crate) fn lay_out(
        ir: &mut Body,
        launch: Launch,
        pipelines: &[Pipeline],
        units: &[Unit],
    ) -> Result<Tiles> {
        let copied = pipelines.iter().flat_map(|pipeline| {
            let (slots, slot) = (pipeline.stages, pipeline.slot(ir, &pipeline.each.variable(ir).into()));
            pipeline
                .copies
                .iter()
                .map(move |(copy, it)| (copy.op(), it.tile, it.axes, it.extents, slots, slot.clone()))
        });
        let multiplied = units.iter().flat_map(|unit| {
            unit.product.factors.iter().zip(unit.product.shape).map(|(factor, side)| {
                let (mut axes, mut extents) = (factor.tile.axes, [side, unit.product.shape[2]]);
                if axes[0] > axes[1] {
                    axes.reverse();
                    extents.reverse();
                }
                (unit.op.op(), factor.tile.buffer, axes, extents, 1, Expr::from(0))
            })
        });
        let (all, mut tiles) = (copied.chain(multiplied).collect_vec(), Map::default());
        for &(op, buffer, axes, extents, ..) in &all {
            check_whole(ir, launch, op, buffer, axes, extents)?;
        }
        for (op, buffer, axes, [rows, length], slots, slot) in all.into_iter().unique_by(|it| it.1) {
            let mut ty = BufferType::of_value(ir, buffer);
            let size = element_bytes(ty.element);
            let Some(bytes) = SWIZZLE_WIDTHS.into_iter().find(|width| length * size % width == 0) else {
                let (name, narrowest) = (ir.show(&buffer), SWIZZLE_WIDTHS[2]);
                return Err(error!(
                    ir.loc(op),
                    "expected rows of a multiple of {narrowest} bytes in {name}, found {}",
                    length * size
                ));
            };
            let panels = Panels { axes, width: bytes / size, slot };
            for user in ir.users(buffer) {
                if !ir.ancestors(user).any(|outer| is_tile_op(ir, outer)) {
                    let old = ir.index_field(user, "indices");
                    ir.set_index_field(
                        user,
                        "indices",
                        panels.subscripts(&panels.slot, &old[axes[0]], &old[axes[1]]),
                    );
                }
            }
            ty.shape = [slots, length / panels.width, rows, panels.width].map(Expr::from).into();
            ir.set_type(buffer, ty.into());
            ir.set_attr(ir.defining_op(buffer).expect("a temporary"), SWIZZLE_ATTR, bytes.to_attr());
            tiles.insert(buffer, panels);
        }
        let tiles = Tiles(tiles);
        units.iter().try_for_each(|unit| unit.check_layout(ir, &tiles))?;
        Ok(tiles)
    }
}
