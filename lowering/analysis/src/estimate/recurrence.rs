//! The interval that dependences between iterations allow: the greatest latency over distance of any
//! cycle among them.

use super::Limit;
use super::circuit::{Circuit, Touch};
use super::latency::CYCLE;
use crate::{accesses, conflicts};
use itertools::Itertools;
use terrace_dialects::tir::For;
use terrace_ir::{Expr, Map, Op};

/// Cycles through more dependences than this may be missed.
const MAX_LINKS: usize = 16;

/// A load that may need what a store wrote `distance` iterations before.
struct Carried<'a> {
    store: &'a Touch,
    load: &'a Touch,
    distance: i64,
}

/// The lowest interval, if that is more than one.
pub(super) fn bound(circuit: &Circuit<'_>, each: For) -> Option<(i64, Limit)> {
    let (ir, carried) = (circuit.ir, carried(circuit, each));
    let mut culprit = too_slow(circuit, &carried, 1)?;
    let (mut low, mut high) = (1, circuit.nodes.iter().map(|node| node.latency).sum::<i64>() / CYCLE + 1);
    while high - low > 1 {
        let middle = (low + high) / 2;
        match too_slow(circuit, &carried, middle) {
            Some(found) => (low, culprit) = (middle, found),
            None => high = middle,
        }
    }
    let (name, distance) = (ir.show(&culprit.load.storage), culprit.distance);
    let ago = if distance == 1 { "the one before".into() } else { format!("the one {distance} before") };
    let cause = format!("each iteration waits for what {ago} writes to {name}");
    Some((high, Limit { cause, loc: ir.loc(culprit.store.op) }))
}

/// A dependence on a cycle that falls behind at this interval. Start times settle unless there is one.
fn too_slow<'a, 'b>(
    circuit: &Circuit<'_>,
    carried: &'b [Carried<'a>],
    interval: i64,
) -> Option<&'b Carried<'a>> {
    let (mut starts, mut ends) = (vec![0; circuit.nodes.len()], vec![0; circuit.nodes.len()]);
    let mut pushed = None;
    for _ in 0..=carried.iter().map(|it| it.load.node).unique().count().min(MAX_LINKS) {
        for (position, node) in circuit.nodes.iter().enumerate() {
            starts[position] = node.inputs.iter().map(|&input| ends[input]).fold(starts[position], i64::max);
            ends[position] = starts[position] + node.latency;
        }
        pushed = None;
        for link in carried {
            let ready = ends[link.store.node].saturating_sub(link.distance.saturating_mul(interval * CYCLE));
            if ready > starts[link.load.node] {
                starts[link.load.node] = ready;
                pushed = pushed.or(Some(link));
            }
        }
        pushed?;
    }
    pushed
}

fn carried<'a>(circuit: &'a Circuit<'_>, each: For) -> Vec<Carried<'a>> {
    let (ir, variable) = (circuit.ir, Expr::from(each.variable(circuit.ir)));
    let is_kept = |touch: &&Touch| {
        terrace_dialects::Shaped::of(ir.ty(touch.storage)).is_some()
            && !ir.is_defined_inside(touch.storage, each.op())
    };
    let (stores, loads): (Vec<&Touch>, Vec<&Touch>) =
        circuit.touches.iter().filter(is_kept).partition(|touch| touch.writes);
    let mut possible: Map<(Op, Op), bool> = Map::default();
    let mut is_possible = |store: Op, load: Op| {
        *possible.entry((store, load)).or_insert_with(|| {
            let (written, read) = (accesses(ir, store), accesses(ir, load));
            let mut all = conflicts(ir, &written, &read, each.op());
            all.any(|both| both.is_possible_along(&variable))
        })
    };
    let pairs = itertools::iproduct!(stores, loads).filter(|(store, load)| store.storage == load.storage);
    let links = pairs.filter_map(|(store, load)| {
        Some(Carried { store, load, distance: distance(circuit, each, store, load)? })
    });
    links.filter(|link| is_possible(link.store.op, link.load.op)).collect()
}

/// The fewest iterations after which the load may meet the store's element.
fn distance(circuit: &Circuit<'_>, each: For, store: &Touch, load: &Touch) -> Option<i64> {
    let mut known = None;
    for (written, read) in
        store.indices.iter().zip(&load.indices).filter(|(written, _)| !circuit.is_computed(written))
    {
        let slope = written.linear_in(each.variable(circuit.ir)).and_then(|(slope, _)| slope.as_constant());
        match slope.zip((written - read).as_constant()) {
            None | Some((0, 0)) => {}
            Some((slope, gap)) if slope != 0 && gap % slope == 0 && gap / slope >= 1 => {
                (*known.get_or_insert(gap / slope) == gap / slope).then_some(())?;
            }
            Some(_) => return None,
        }
    }
    Some(known.unwrap_or(1))
}
