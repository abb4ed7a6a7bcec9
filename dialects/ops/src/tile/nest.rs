//! The loops of a tile, and the accesses that follow them.

use crate::tir::{For, Load, LoopKind, Store};
use itertools::Itertools;
use terrace::{Body, Expr, Op, Result, Traits, Value, bail, ensure};

/// Perfectly nested serial loops from 0 to constants, around loads, pure ops and one store.
pub struct Nest {
    /// The variable and the extent of each loop, outermost first.
    pub axes: Vec<(Value, i64)>,
    /// The store.
    pub store: Store,
    /// The loads.
    pub loads: Vec<Load>,
}

/// An access that steps by one along two axes of its buffer, each with one loop of a nest.
#[derive(Clone, Copy)]
pub struct Window {
    /// What it touches.
    pub buffer: Value,
    /// The axis that goes with each of the two loops.
    pub axes: [usize; 2],
}

impl Nest {
    /// The nest of a loop, or the one that another op holds.
    pub fn of(ir: &Body, top: Op) -> Result<Nest> {
        let inside = |op: Op| {
            let ops = ir.blocks_of(op).flat_map(|block| ir.ops(block));
            ops.filter(|&op| !ir.has(op, Traits::PURE)).collect_vec()
        };
        let (mut ops, mut axes) = (if ir.is::<For>(top) { vec![top] } else { inside(top) }, Vec::new());
        while let [only] = ops[..]
            && let Some(each) = ir.cast::<For>(only)
        {
            let is_plain = each.kind(ir) == LoopKind::Serial && !each.has_directive(ir);
            match each.upper(ir).as_constant().filter(|_| is_plain && each.lower(ir).is(0)) {
                Some(extent @ 1..) => axes.push((each.variable(ir), extent)),
                _ => bail!(
                    ir.loc(each),
                    "expected a serial loop from 0 to a constant in a tile, found {}",
                    ir.show(&each.variable(ir))
                ),
            }
            ops = inside(only);
        }
        let store = ops.pop().and_then(|last| ir.cast::<Store>(last));
        match (store, ops.iter().map(|&op| ir.cast::<Load>(op)).collect()) {
            (Some(store), Some(loads)) => Ok(Nest { axes, store, loads }),
            _ => bail!(ir.loc(top), "expected a perfect nest around loads, pure ops and one store in a tile"),
        }
    }

    /// The loops that an access follows, by their positions, in the order of its axes.
    pub fn loops_of(&self, ir: &Body, access: Op) -> Vec<usize> {
        let used = |index: Expr| self.axes.iter().positions(move |&(variable, _)| index.uses(variable));
        ir.index_field(access, "indices").into_iter().flat_map(used).collect()
    }

    /// An access as a window whose axes go with these two loops.
    pub fn window(&self, ir: &Body, access: Op, loops: [usize; 2]) -> Result<Window> {
        let buffer = ir.cast::<Store>(access).map_or(ir.operands(access)[0], |store| store.buffer(ir));
        let (indices, variables) = (ir.index_field(access, "indices"), loops.map(|at| self.axes[at].0));
        let axes = variables.map(|variable| {
            let axis = indices.iter().positions(|index| index.uses(variable)).exactly_one().ok()?;
            indices[axis].linear_in(variable)?.0.is(1).then_some(axis)
        });
        let is_fixed = |value: &Value| {
            let outermost = ir.binding_op(self.axes[0].0).expect("it is a loop's");
            variables.contains(value) || !ir.is_defined_inside(*value, outermost)
        };
        if let [Some(first), Some(second)] = axes
            && first != second
            && ir.index_operands(access).iter().all(is_fixed)
        {
            return Ok(Window { buffer, axes: [first, second] });
        }
        let [first, second] = variables.map(|variable| ir.show(&variable));
        let found = format!("{}[{}]", ir.show(&buffer), ir.show(&indices));
        bail!(
            ir.loc(access),
            "expected one axis that steps with {first} and one with {second}, found {found}"
        )
    }

    pub(super) fn check_depth(&self, ir: &Body, op: Op, expected: usize) -> Result<()> {
        let (name, found) = (ir.name(op), self.axes.len());
        ensure!(found == expected, ir.loc(op), "expected {expected} loops in `{name}`, found {found}");
        Ok(())
    }
}
