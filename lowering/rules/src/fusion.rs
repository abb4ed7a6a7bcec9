//! Which elementwise blocks are better computed inside their neighbours.

use crate::pattern::Pattern;
use crate::steps::{all_blocks, handle_of, live_block, pattern_of};
use terrace_dialects::math::Approximate;
use terrace_dialects::tir;
use terrace_ir::{Body, Op, Result};
use terrace_schedule::{BlockHandle, Schedule};

const LOAD_COST: i64 = 4;
const FUNCTION_COST: i64 = 16;
/// A block this cheap costs hardly more than the load of its result would.
const TRIVIAL_COST: i64 = LOAD_COST + 2;
/// The most that one block may grow to, so that a long chain does not take quadratic time.
const MAX_COST: i64 = 2048;

/// Inlines cheap elementwise producers, so that they run while packing, and returns the product's
/// pattern afterwards.
pub(crate) fn absorb_producers(
    s: &mut Schedule<'_>,
    product: BlockHandle,
    pattern: &Pattern,
) -> Result<Pattern> {
    let block = pattern.block;
    loop {
        let mut changed = false;
        for producer in s.producers(product)? {
            let (ir, found) = (s.ir(), live_block(s, producer));
            let is_cheap = ir.pre_order(found.op()).all(|op| ir.interface::<dyn Approximate>(op).is_none());
            let outputs = ir.all::<tir::Store>(found.op()).into_iter().map(|store| store.buffer(ir));
            let is_read_once = outputs.into_iter().all(|buffer| ir.users(buffer).len() == 2);
            let loaded = [found, block]
                .into_iter()
                .flat_map(|each| ir.all::<tir::Load>(each.op()))
                .map(|load| load.buffer(ir));
            if is_cheap && is_read_once && itertools::Itertools::all_unique(&mut loaded.into_iter()) {
                changed |= s.compute_inline(producer).is_ok();
            }
        }
        if !changed {
            return pattern_of(s, product);
        }
    }
}

/// Folds as much of the elementwise chain after a write-back into it as can be.
pub(crate) fn absorb_epilogue(s: &mut Schedule<'_>, write_back: BlockHandle) {
    if s.inline_consumers(write_back).is_err() {
        while s.attempt(|s| match s.consumers(write_back)?[..] {
            [only] => s.reverse_compute_inline(only).map(|()| true),
            _ => Ok(false),
        }) == Ok(true)
        {}
    }
}

/// Inlines each unscheduled elementwise block whose readers would repeat at most so many ops of its work.
pub(crate) fn inline_maps(s: &mut Schedule<'_>, max_repeated_cost: i64) {
    for block in all_blocks(s) {
        if Pattern::of(s.ir(), block)
            .is_some_and(|pattern| is_worth_inlining(s.ir(), &pattern, max_repeated_cost) == Some(true))
        {
            _ = s.attempt(|s| handle_of(s, block).and_then(|map| s.compute_inline(map)));
        }
    }
}

fn is_worth_inlining(ir: &Body, map: &Pattern, max_repeated_cost: i64) -> Option<bool> {
    let [output] = &map.writes[..] else { return None };
    let loads = ir.users(output.buffer).into_iter().filter_map(|user| ir.cast::<tir::Load>(user));
    // Inlining expands only one of several equal loads.
    let distinct = |load: &tir::Load| (ir.block_of(load.op()), load.indices(ir));
    let (own, mut times) = (cost(ir, map.block), 0i64);
    for load in itertools::Itertools::unique_by(loads, distinct) {
        let reader = Pattern::of(ir, ir.enclosing(load.op())?)?;
        let (points, visits) = (map.volume(0..map.axes.len())?, reader.volume(0..reader.axes.len())?);
        let repeats = match points.as_constant().zip(visits.as_constant()) {
            Some((points, visits)) => (visits / points.max(1)).max(1),
            None if points == visits => 1,
            None => i64::MAX,
        };
        times = times.saturating_add(repeats);
    }
    let is_cheap = own <= TRIVIAL_COST || (times - 1).saturating_mul(own) <= max_repeated_cost;
    Some(map.is_map() && times > 0 && own <= MAX_COST && is_cheap)
}

/// About how many plain ops one instance takes.
pub(crate) fn cost(ir: &Body, block: tir::Block) -> i64 {
    let of = |op: Op| match () {
        _ if ir.is::<tir::Load>(op) => LOAD_COST,
        _ if ir.interface::<dyn Approximate>(op).is_some() => FUNCTION_COST,
        _ => i64::from(!ir.operands(op).is_empty() && !ir.results(op).is_empty()),
    };
    ir.pre_order(block.op()).skip(1).map(of).sum()
}
