//! Thread loops that combine one value from each thread: shuffles where the device has them and the
//! threads line up with its warps, and a tree in shared memory elsewhere.

use super::layout::{Layout, thread_loop, width};
use super::new_loop;
use super::reductions::regrouped;
use super::storage::new_buffer;
use super::widths::set_width;
use crate::splice::replace_by_block;
use itertools::Itertools;
use terrace_analysis::{Update, combined_updates};
use terrace_dialects::simt::{Launch, ShuffleXor, WARP};
use terrace_dialects::tir::{For, If, Load, Scope, Store};
use terrace_ir::{Body, Builder, Cond, Expr, Place, Set, Value};

/// Threads that combine by shuffles.
struct Row {
    length: i64,
    /// How far apart their numbers are.
    stride: i64,
    /// Whether shuffles alone bring the total to every thread that goes on to use it.
    tells_all: bool,
}

/// Returns the cells in which shuffles leave their results. Each thread has its own, and all of a
/// row hold the same.
pub(super) fn lower_combines(ir: &mut Body, launch: Launch, has_shuffles: bool) -> Set<Value> {
    let layout = Layout::of(ir, launch);
    let combining = |op| {
        let (each, axis) = thread_loop(ir, op)?;
        let (updates, shape) = (combined_updates(ir, each)?, layout.team(ir, op).shape?);
        let is_word = |update: &Update| matches!(ir.ty(update.term).bit_width(), Some(32 | 64));
        let (row, stride) = (shape[axis], shape[..axis].iter().product::<i64>());
        let is_aligned = if row * stride <= WARP {
            (row * stride).count_ones() == 1
        } else {
            stride == 1 && row % WARP == 0
        };
        let can_shuffle = has_shuffles && is_aligned && updates.iter().all(is_word);
        // Outside a nest, even the threads that it has no use for must learn the total.
        let size: i64 = shape.iter().product();
        let is_nested = ir.ancestors(op).any(|outer| thread_loop(ir, outer).is_some());
        let tells_all = row <= WARP && (is_nested || (size == layout.threads() && size % WARP == 0));
        Some((each, updates, can_shuffle.then_some(Row { length: row, stride, tells_all })))
    };
    let mut cells = Set::default();
    for (each, updates, lanes) in ir.pre_order(launch.op()).filter_map(combining).collect_vec() {
        let totals = match lanes {
            Some(row) => by_shuffles(ir, each, &updates, row, &mut cells),
            None => by_tree(ir, each, &updates),
        };
        // What is left of the loop runs once, with the total for its term.
        updates
            .iter()
            .zip(totals)
            .for_each(|(update, total)| ir.replace_uses_within(each.op(), update.term, total));
        replace_by_block(ir, each.op(), Some(each.body(ir)));
    }
    cells
}

/// A loop like `each` but of this extent, just before it. Returns its variable and a builder in it.
fn phase(ir: &mut Body, each: For, extent: i64) -> (Expr, Builder<'_>) {
    let (kind, name, loc) = (each.kind(ir), ir.value_name(each.variable(ir)), ir.loc(each));
    let phase = new_loop(&mut Builder::before(ir, each), kind, name, extent.into());
    let (variable, body) = (phase.variable(ir), phase.body(ir));
    (variable.into(), Builder::new(ir, Place::End(body), loc))
}

/// A first phase, to which the loads of the terms move.
fn gather<'b>(ir: &'b mut Body, each: For, updates: &[Update]) -> (Expr, Builder<'b>) {
    let (thread, mut builder) = phase(ir, each, width(ir, each));
    for update in updates {
        let (load, variable) =
            (builder.defining_op(update.term).expect("a term is a load"), each.variable(&builder));
        builder.put(load);
        builder.map_indices(load, |index| index.with(variable, &thread));
    }
    (thread, builder)
}

fn scratch(ir: &mut Body, each: For, updates: &[Update], length: i64, scope: Scope) -> Vec<Value> {
    let buffer = |update: &Update| {
        let ty = ir.ty(update.term);
        new_buffer(&mut Builder::before(ir, each), "totals", vec![length.into()], ty, scope)
    };
    updates.iter().map(buffer).collect()
}

fn by_tree(ir: &mut Body, each: For, updates: &[Update]) -> Vec<Value> {
    let mut length = width(ir, each);
    let buffers = scratch(ir, each, updates, length, Scope::Shared);
    let (thread, mut builder) = gather(ir, each, updates);
    for (update, &buffer) in updates.iter().zip(&buffers) {
        Store::build(&mut builder, update.term, buffer, std::slice::from_ref(&thread));
    }
    // The last few are cheaper to read than another barrier is.
    while length > 4 {
        let half = (length + 1) / 2;
        let (thread, mut builder) = phase(ir, each, length - half);
        for (update, &buffer) in updates.iter().zip(&buffers) {
            let [own, other] = [0, half].map(|offset| Load::at(&mut builder, buffer, &[&thread + offset]));
            let both = regrouped(&mut builder, update.combiner, own, other);
            Store::build(&mut builder, both, buffer, std::slice::from_ref(&thread));
        }
        length = half;
    }
    read_totals(ir, each, updates, &buffers, length)
}

fn by_shuffles(ir: &mut Body, each: For, updates: &[Update], row: Row, cells: &mut Set<Value>) -> Vec<Value> {
    set_width(ir, each, row.length);
    let warps = (row.length + WARP - 1) / WARP;
    let buffers = scratch(ir, each, updates, warps, if row.tells_all { Scope::Local } else { Scope::Shared });
    let (thread, mut builder) = gather(ir, each, updates);
    let masks = (0..row.length.min(WARP).ilog2()).rev().map(|bit| row.stride << bit);
    let butterfly = |update: &Update| {
        masks.clone().fold(update.term, |own, mask| {
            let other = ShuffleXor::emit(&mut builder, own, mask);
            regrouped(&mut builder, update.combiner, own, other)
        })
    };
    let sums = updates.iter().map(butterfly).collect_vec();
    let (place, slot) = if row.tells_all {
        cells.extend(&buffers);
        (builder.place(), 0.into())
    } else {
        let first_lane = If::guarded(&mut builder, &[Cond::equal(thread.modulo(WARP), 0)]);
        (Place::End(first_lane.then(&builder)), thread.floor_div(WARP))
    };
    for (sum, &buffer) in sums.into_iter().zip(&buffers) {
        Store::build(&mut builder.at(place), sum, buffer, std::slice::from_ref(&slot));
    }
    read_totals(ir, each, updates, &buffers, warps)
}

/// Combines the first elements of each buffer, just before the loop.
fn read_totals(ir: &mut Body, each: For, updates: &[Update], buffers: &[Value], count: i64) -> Vec<Value> {
    let builder = &mut Builder::before(ir, each);
    let total = |(update, &buffer): (&Update, &Value)| {
        let parts = (0..count).map(|at| Load::at(builder, buffer, &[at.into()])).collect_vec();
        parts
            .into_iter()
            .tree_reduce(|a, b| regrouped(builder, update.combiner, a, b))
            .expect("there is a thread")
    };
    updates.iter().zip(buffers).map(total).collect()
}
