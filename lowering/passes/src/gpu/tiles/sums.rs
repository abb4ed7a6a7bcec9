//! A tile of sums lives in registers for as long as only its product touches it. Before and after, it is
//! in shared memory, where threads can take it in any order: so an epilogue is an ordinary nest.

use super::units::Unit;
use super::{each_thread, in_loop, unrolled, when};
use crate::gpu::storage::{new_buffer, set_scope};
use itertools::Itertools;
use terrace_dialects::simt::{SQUARE, WARP, place_of_sum};
use terrace_dialects::tile::{Nest, Window};
use terrace_dialects::tir::{BufferType, For, If, Load, LoopKind, Scope, Store};
use terrace_dialects::{Combiner, Shaped, arith};
use terrace_ir::{Body, Builder, Cond, Datum, Expr, Op, Value};

/// The four rows that half a warp writes then start in different banks.
const PADDING: i64 = SQUARE;

fn subscripts(ir: &Body, Window { buffer, axes }: Window, place: [Expr; 2]) -> Vec<Expr> {
    let mut indices = vec![Expr::from(0); BufferType::of_value(ir, buffer).shape.len()];
    axes.into_iter().zip(place).for_each(|(axis, index)| indices[axis] = index);
    indices
}

/// The outermost op around the product in which nothing else touches its sums.
fn stretch(ir: &Body, unit: &Unit) -> Op {
    let (buffer, own) = (unit.product.sums.buffer, unit.op.op());
    let mut others = ir.users(buffer);
    others.retain(|&user| !ir.contains(own, user));
    let is_clear = |&op: &Op| {
        (ir.is::<For>(op) || ir.is::<If>(op))
            && !ir.is_defined_inside(buffer, op)
            && others.iter().all(|&user| !ir.contains(op, user))
    };
    ir.ancestors(own).take_while(is_clear).last().unwrap_or(own)
}

/// The nest before `stretch` that gives all the sums one constant, and that constant.
fn fill(ir: &Body, unit: &Unit, stretch: Op) -> Option<(Op, Datum)> {
    let users = ir.users(unit.product.sums.buffer);
    let mut earlier = std::iter::successors(ir.previous(stretch), |&op| ir.previous(op));
    let top = earlier.find(|&op| users.iter().any(|&user| ir.contains(op, user)))?;
    let nest = Nest::of(ir, ir.cast::<For>(top)?.op()).ok().filter(|nest| nest.axes.len() == 2)?;
    let loops: [usize; 2] = nest.loops_of(ir, nest.store.op()).try_into().ok()?;
    let window = nest.window(ir, nest.store.op(), loops).ok()?;
    let is_whole = window.buffer == unit.product.sums.buffer
        && loops.map(|at| nest.axes[at].1) == unit.product.shape[..2];
    Some((top, ir.constant(nest.store.value(ir)).filter(|_| is_whole)?))
}

/// Visits a thread's sums, each with its number and its place in the tile.
fn each_sum(
    b: &mut Builder<'_>,
    unit: &Unit,
    thread: &Expr,
    visit: impl FnOnce(&mut Builder<'_>, Expr, [Expr; 2]),
) {
    unrolled(b, "strip", unit.strips(), |b, strip| {
        unrolled(b, "pair", unit.sums_in_strip() / 2, |b, pair| {
            in_loop(b, LoopKind::Vector, "half", 2, |b, half| {
                let ([top, left], [row, column]) =
                    (unit.corner(thread, strip), place_of_sum(&thread.modulo(WARP), &(pair * 2)));
                visit(b, strip * unit.sums_in_strip() + pair * 2 + half, [top + row, left + column + half]);
            });
        });
    });
}

pub(super) fn keep_in_registers(ir: &mut Body, unit: &mut Unit) {
    let (tile, stretch, loc) = (unit.product.sums, stretch(ir, unit), ir.loc(unit.op));
    let (fill, ty) = (fill(ir, unit, stretch), Shaped::scalar_of(ir.ty(tile.buffer)).expect("a buffer"));
    set_scope(ir, tile.buffer, Scope::Shared);

    let b = &mut Builder::new(ir, terrace_ir::Place::Before(stretch), loc);
    let sums = new_buffer(b, "sums", vec![(unit.strips() * unit.sums_in_strip()).into()], ty, Scope::Local);
    unit.fragment = Some(sums);
    each_thread(b, unit.threads(), |b, thread| {
        let start = |b: &mut Builder<'_>, constant: Option<&Datum>| {
            each_sum(b, unit, thread, |b, number, place| {
                let indices = subscripts(b, tile, place);
                let value = match constant {
                    Some(constant) => arith::constant(b, constant, ty),
                    None => Load::at(b, tile.buffer, &indices),
                };
                Store::build(b, value, sums, &[number]);
            });
        };
        let (first, zero) = (fill.as_ref().map(|(_, constant)| constant), Combiner::Sum.start(ty));
        if unit.warps[2] == 1 || first == Some(&zero) {
            start(b, first);
        } else {
            start(b, Some(&Combiner::Sum.identity(ty)));
            when(b, Cond::equal(unit.part(thread), 0), |b| start(b, first));
        }
    });
    fill.into_iter().for_each(|(nest, _)| b.erase(nest));

    let next = b.next(stretch).map_or(
        terrace_ir::Place::End(b.block_of(stretch).expect("it is in a launch")),
        terrace_ir::Place::Before,
    );
    write_back(&mut b.at(next), unit);
}

fn write_back(b: &mut Builder<'_>, unit: &Unit) {
    let (tile, [rows, columns, _], parts) = (unit.product.sums, unit.product.shape, unit.warps[2]);
    let ty = Shaped::scalar_of(b.ty(tile.buffer)).expect("a buffer");
    let shape = [parts, rows, columns + PADDING].map(Expr::from);
    let partial: Option<Value> = (parts > 1).then(|| new_buffer(b, "parts", shape.into(), ty, Scope::Shared));
    each_thread(b, unit.threads(), |b, thread| {
        each_sum(b, unit, thread, |b, number, [row, column]| {
            let value = Load::at(b, unit.sums(), &[number]);
            let (buffer, indices) = match partial {
                Some(partial) => (partial, vec![unit.part(thread), row, column]),
                None => (tile.buffer, subscripts(b, tile, [row, column])),
            };
            Store::build(b, value, buffer, &indices);
        });
    });
    let Some(partial) = partial else { return };
    each_thread(b, unit.threads(), |b, thread| {
        unrolled(b, "round", (rows * columns - 1) / unit.threads() + 1, |b, round| {
            let number = round * unit.threads() + thread;
            when(b, Cond::lt(&number, rows * columns), |b| {
                let place = [number.floor_div(columns), number.modulo(columns)];
                let terms =
                    (0..parts).map(|part| Load::at(b, partial, &[&[part.into()], &place[..]].concat()));
                let total = terms.collect_vec().into_iter().tree_reduce(|x, y| Combiner::Sum.emit(b, x, y));
                let indices = subscripts(b, tile, place);
                Store::build(b, total.expect("there are parts"), tile.buffer, &indices);
            });
        });
    });
}

pub(super) fn pad_rows(ir: &mut Body, units: &[Unit]) {
    for Window { buffer, axes } in units.iter().map(|unit| unit.product.sums).unique_by(|it| it.buffer) {
        let mut ty = BufferType::of_value(ir, buffer);
        ty.shape[axes[1]] = &ty.shape[axes[1]] + PADDING;
        ir.set_type(buffer, ty.into());
    }
}
