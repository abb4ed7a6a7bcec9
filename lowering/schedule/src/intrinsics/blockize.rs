//! `sched.blockize`.

use crate::find::loops_around;
use crate::nest::{add_guard, blocks_with_init, derived_name, instantiate, sweep, unused_block_name};
use crate::reductions::split_off_init;
use crate::{BlockHandle, LoopHandle, Primitive, Schedule, Step};
use terrace::{Atom, Body, Builder, Expr, Map, Mapping, Name, Op, Place, Result, Value, interface, op};
use terrace_analysis::{accesses, conflicts, resolve};
use terrace_dialects::sched::{block, r#loop};
use terrace_dialects::tir::{AxisKind, Block, For, Init, InitPlan};

/// Wraps a loop in a block, `NAME_tile`, whose axes say which tile it is, and returns that block.
/// An init that runs ahead of the loop becomes the new block's, and starts a whole tile.
#[op("sched.blockize", format = "$target")]
pub struct Blockize {
    #[operand(type = r#loop())]
    target: Value,
    #[result(type = block())]
    outer: Value,
}

/// An axis of the new block, as [`Block::empty`] takes it.
type Coordinate = (AxisKind, Option<Name>, Expr);

#[interface]
impl Primitive for Blockize {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let tile = step.get_loop(self.target(step.text));
        let started = outer_init(step, tile)?;
        let (ir, top) = (&mut *step.ir, tile.op());
        let mut axes = coordinates(ir, top);
        // A further axis could change which loops the init runs over.
        if started.is_none() {
            axes.extend(leftover_loops(ir, top, &axes));
        }
        demote_dependent(ir, top, &mut axes);
        axes.sort_by_key(|axis| axis.0);

        let stem = match ir.all::<Block>(top).last() {
            Some(inner) => inner.name(ir),
            None => derived_name(ir, tile.variable(ir), "loop", ""),
        };
        let name = unused_block_name(ir, format!("{stem}_tile"));
        let outer = Block::empty(&mut Builder::before(ir, top), name, &axes, &[]);
        if let Some((inner, plan)) = started {
            move_init(ir, inner, &plan, top, outer);
        }
        ir.insert(top, Place::End(outer.body(ir)));
        let bound: Vec<_> = outer.axes(ir).into_iter().map(|axis| (axis.binding, axis.variable)).collect();
        for op in ir.walk(outer.op()).into_iter().skip(1) {
            let rewrite = |index: Expr| (index.clone(), over(ir, outer.op(), &index, &bound));
            let rewritten: Map<_, _> = ir.indices(op).into_iter().map(rewrite).collect();
            ir.map_indices(op, |index| rewritten[index].clone());
        }
        for (binding, variable) in bound {
            for op in ir.ops(outer.body(ir)).collect::<Vec<_>>() {
                binding.as_var().into_iter().for_each(|old| ir.replace_uses_within(op, old, variable));
            }
        }
        Ok(vec![outer.op()])
    }
}

/// The terms of an expression that use only values from outside `top`, and the rest.
fn part(ir: &Body, top: Op, expr: &Expr) -> (Expr, Expr) {
    expr.partition(|atoms, _| {
        let uses = |inside: bool| {
            let mut is_there =
                |atom: &Atom| matches!(atom, Atom::Var(v) if ir.is_defined_inside(*v, top) == inside);
            atoms.iter().any(|atom| atom.any(&mut is_there))
        };
        uses(false) && !uses(true)
    })
}

/// Puts a variable for the outer part of an index, if that is a multiple of the variable's binding.
fn over(ir: &Body, top: Op, index: &Expr, bound: &[(Expr, Value)]) -> Expr {
    let (outer, rest) = part(ir, top, index);
    let multiple = |(binding, variable): &(Expr, Value)| {
        let factor = outer.terms().first()?.1.checked_div(binding.terms().first()?.1)?;
        (binding * factor == outer).then(|| Expr::from(*variable) * factor + &rest)
    };
    bound.iter().find_map(multiple).unwrap_or_else(|| index.clone())
}

/// Of the blocks whose init runs ahead of the tile, returns the one that can hand it to the new
/// block, and decomposes the others.
fn outer_init(step: &mut Step<'_>, tile: For) -> Result<Option<(Block, InitPlan)>> {
    for inner in blocks_with_init(step.ir, tile.op()) {
        let (ir, plan) = (&*step.ir, inner.init_plan(step.ir, None)?);
        if ir.contains(tile.op(), plan.before) {
            continue;
        }
        let is_separable = |binding: &Expr| {
            part(ir, tile.op(), binding)
                .1
                .vars()
                .into_iter()
                .all(|value| ir.is_defined_inside(value, tile.op()))
        };
        if ir.all::<Block>(tile.op()).len() == 1
            && inner.axes(ir).iter().all(|axis| is_separable(&axis.binding))
        {
            return Ok(Some((inner, plan)));
        }
        split_off_init(step, inner, None)?;
    }
    Ok(None)
}

/// One axis for each distinct origin that the blocks in the tile have, counted in tiles.
fn coordinates(ir: &Body, top: Op) -> Vec<Coordinate> {
    let mut found: Vec<Coordinate> = Vec::new();
    for axis in ir.all::<Block>(top).into_iter().flat_map(|inner| inner.axes(ir)) {
        let origin = part(ir, top, &axis.binding).0;
        if origin.is(0) {
            continue;
        }
        let binding = origin.floor_div(origin.content());
        match found.iter_mut().find(|other| other.2 == binding) {
            Some(other) => other.0 = other.0.max(axis.kind),
            None => found.push((axis.kind, Some(derived_name(ir, axis.variable, "v", "o")), binding)),
        }
    }
    found
}

/// One axis for each loop around the tile that it uses other than through `axes`.
fn leftover_loops(ir: &Body, top: Op, axes: &[Coordinate]) -> Vec<Coordinate> {
    let stand_in = Value::from_index(ir.value_capacity());
    let bound: Vec<_> = axes.iter().map(|axis| (axis.2.clone(), stand_in)).collect();
    let mut used = Vec::new();
    for op in ir.pre_order(top) {
        used.extend(ir.plain_operands(op));
        used.extend(ir.indices(op).iter().flat_map(|index| over(ir, top, index, &bound).vars()));
    }
    let variables = loops_around(ir, top).into_iter().map(|each| each.variable(ir));
    let is_left = |variable: &Value| {
        used.contains(variable) && axes.iter().all(|axis| axis.2.as_var() != Some(*variable))
    };
    let axis = |variable: Value| {
        let kind = axes.iter().filter(|axis| axis.2.uses(variable)).map(|axis| axis.0).max();
        let name = format!("v{}", derived_name(ir, variable, "ax", ""));
        (kind.unwrap_or(AxisKind::Spatial), Some(name.into()), variable.into())
    };
    variables.filter(is_left).map(axis).collect()
}

/// Tiles may overlap though their points are independent, so each spatial claim is proved anew.
fn demote_dependent(ir: &Body, top: Op, axes: &mut [Coordinate]) {
    let holds_only_it = |&op: &Op| ir.cast::<For>(op).is_some_and(|each| ir.only_op(each.body(ir)).is_some());
    let (scope, all) = (ir.ancestors(top).take_while(holds_only_it).last().unwrap_or(top), accesses(ir, top));
    for both in conflicts(ir, &all, &all, scope) {
        for (kind, _, binding) in axes.iter_mut().filter(|axis| axis.0 == AxisKind::Spatial) {
            let at = resolve(ir, binding);
            if both.is_possible_along(&at) {
                *kind = AxisKind::Ordered;
            }
        }
    }
}

/// Gives `outer` an init that runs that of `inner` over the spatial loops of the tile.
fn move_init(ir: &mut Body, inner: Block, plan: &InitPlan, top: Op, outer: Block) {
    let init = inner.init(ir).expect("it was planned for");
    let loops: Vec<_> = plan.loops.iter().copied().filter(|each| ir.contains(top, each.op())).collect();
    let (start, ops) = (ir.new_block(&[]), ir.ops(init.body(ir)).collect::<Vec<_>>());
    let builder = &mut Builder::new(ir, Place::End(outer.body(ir)), ir.loc(init));
    Init::build(builder, start);
    let name = inner.name(builder);
    let (frame, _) = inner.copy_spatial_frame(&mut builder.inside(start), name, &loops, &plan.guard);
    let kept = inner.axes(ir).into_iter().filter(|axis| axis.kind != AxisKind::Reduce);
    let point: Vec<_> = kept.zip(frame.axes(ir)).map(|(old, new)| (old.variable, new.binding)).collect();
    let copies = ir.ancestors(frame.op()).filter_map(|op| ir.cast::<For>(op));
    let mut mapping: Mapping =
        loops.iter().rev().zip(copies).map(|(old, new)| (old.variable(ir), new.variable(ir))).collect();
    let (guard, body) = (frame.guard(ir), ir.block_of(frame.op()).expect("just placed"));
    instantiate(&mut Builder::before(ir, frame), &ops, &point, &mut mapping);
    ir.erase(frame);
    ir.erase(init);
    sweep(ir, body);
    add_guard(ir, body, &guard);
}

impl Schedule<'_> {
    /// `sched.blockize`
    pub fn blockize(&mut self, target: LoopHandle) -> Result<BlockHandle> {
        self.run_for_block(|b| Blockize::build(b, target.0))
    }
}
