//! Loops whose copies run ahead into a ring of slots.
//!
//! ```text
//! by pieces                                  in bulk
//!   start the first slots                      one thread                 the other warps
//!   for each iteration                           for each iteration         for each iteration
//!     wait for its slot, then a barrier            await `empty`              await `full`
//!     start to refill the previous slot            refill, for `full`         multiply
//!     the rest of the body                                                    arrive at `empty`
//! ```

use super::panels::Tiles;
use super::units::Unit;
use super::{barrier, each_thread, unrolled, when};
use crate::gpu::storage::{new_buffer, written_storages};
use crate::gpu::{empty_copy, new_loop};
use itertools::Itertools;
use terrace_analysis::Route;
use terrace_dialects::simt::{
    Arrive, Await, Commit, CopyAsync, CopyBulk, Expect, GROUP, Launch, PIECE_BYTES, Queue, SetSignal, WARP,
    Wait,
};
use terrace_dialects::tile::{Copy, is_tile_op};
use terrace_dialects::tir::{Alloc, For, LoopKind, Scope, Store, replace_index, storage_of};
use terrace_ir::{Body, Builder, Cond, Expr, Op, Place, Result, Set, Traits, Type, Value, bail, ensure};

const FULL: i64 = 0;
const EMPTY: i64 = 1;

pub(super) struct Pipeline {
    pub each: For,
    pub copies: Vec<(Copy, Route)>,
    pub stages: i64,
    is_bulk: bool,
}

fn is_passive(ir: &Body, op: Op) -> bool {
    ir.has(op, Traits::PURE) || ir.is::<Alloc>(op)
}

/// The loop that a copy runs ahead in. A loop that ran once may be gone, and has nothing to run ahead to.
fn own_loop(ir: &Body, copy: Copy) -> Option<For> {
    let each = ir.cast::<For>(ir.parent(copy.op())?)?;
    (copy.stages(ir) > 1).then_some(each)
}

/// Puts a copy, and the tile ops that directly follow it, in a loop that runs once.
fn loop_once(ir: &mut Body, copy: Copy) -> For {
    let belongs = |op: Op| match ir.cast::<Copy>(op) {
        Some(other) => own_loop(ir, other).is_none() && other.bulk(ir) == copy.bulk(ir),
        None => is_tile_op(ir, op) || is_passive(ir, op),
    };
    let following = std::iter::successors(Some(copy.op()), |&op| ir.next(op)).take_while(|&op| belongs(op));
    let run = following.filter(|&op| is_tile_op(ir, op)).collect_vec();
    let copies = run.iter().take_while(|&&op| ir.is::<Copy>(op)).count();
    let run = &run[..copies + run[copies..].iter().take_while(|&&op| !ir.is::<Copy>(op)).count()];
    let once = new_loop(&mut Builder::after(ir, run[run.len() - 1]), LoopKind::Serial, None, 1.into());
    run.iter().for_each(|&op| ir.insert(op, Place::End(once.body(ir))));
    once
}

pub(super) fn find(ir: &mut Body, launch: Launch, units: &[Unit]) -> Result<Vec<Pipeline>> {
    let mut found: Vec<Pipeline> = Vec::new();
    for copy in ir.all::<Copy>(launch.op()) {
        if found.iter().any(|pipeline| ir.parent(copy.op()) == Some(pipeline.each.op())) {
            continue;
        }
        let (each, stages) = own_loop(ir, copy)
            .map(|each| (each, copy.stages(ir)))
            .unwrap_or_else(|| (loop_once(ir, copy), 1));
        let copies = ir.ops(each.body(ir)).filter_map(|op| ir.cast::<Copy>(op));
        let copies = copies.map(|copy| Route::of(ir, copy).map(|route| (copy, route))).try_collect()?;
        let pipeline = Pipeline { each, copies, stages, is_bulk: copy.bulk(ir) };
        pipeline.check(ir, launch, units)?;
        found.push(pipeline);
    }
    Ok(found)
}

impl Pipeline {
    fn check(&self, ir: &Body, launch: Launch, units: &[Unit]) -> Result<()> {
        let (each, written) = (self.each, written_storages(ir, launch.op()));
        for (copy, route) in &self.copies {
            let (loc, [source, tile]) = (ir.loc(*copy), [route.source, route.tile].map(|it| ir.show(&it)));
            let is_alike =
                copy.bulk(ir) == self.is_bulk && (self.stages == 1 || copy.stages(ir) == self.stages);
            ensure!(is_alike, loc, "expected the copies of one loop to be of one kind, with as many stages");
            let storage = storage_of(ir, route.source);
            let is_given =
                !written.contains(&Some(storage)) && !ir.is_defined_inside(route.source, each.op());
            ensure!(
                is_given,
                loc,
                "a tile is copied in the background, so its kernel must not write {source}"
            );
            let stores = ir.users(route.tile).into_iter().filter(|&user| ir.is::<Store>(user)).count();
            ensure!(stores == 1, loc, "expected nothing but this copy to write {tile}");
            let is_of_iteration = ir.defining_block(route.tile) == Some(each.body(ir));
            ensure!(
                self.stages == 1 || is_of_iteration,
                loc,
                "{tile} cannot be filled ahead: it outlives an iteration"
            );
            let used =
                route.indices.iter().chain(route.guard.iter().map(|cond| &cond.expr)).flat_map(Expr::vars);
            let is_late = |&value: &Value| ir.defining_op(value).is_some_and(|op| ir.contains(each.op(), op));
            if let Some(value) = { used }.find(is_late) {
                bail!(loc, "the copy cannot run ahead: it uses {}, which its loop computes", ir.show(&value));
            }
        }
        if !self.is_bulk {
            return Ok(());
        }
        let loc = ir.loc(self.copies[0].0);
        let refuse = |message: &str, culprit: Op| {
            Err(terrace_ir::error!(loc, "{message}").with_note(ir.loc(culprit), "this is in the way"))
        };
        if let Some(other) = ir.ops(each.body(ir)).find(|&op| !is_tile_op(ir, op) && !is_passive(ir, op)) {
            return refuse("expected only bulk copies and products of tiles in their loop", other);
        }
        let around = ir.ancestors(each.op()).take_while(|&op| op != launch.op());
        if let Some(outer) = { around }.find(|&op| !ir.is::<terrace_dialects::tir::If>(op)) {
            return refuse(
                "expected bulk copies in one loop, which a block runs once, and which has stages",
                outer,
            );
        }
        let own = units.iter().filter(|unit| self.takes_over(ir, unit));
        let is_uniform = own.clone().map(|unit| (unit.threads(), unit.is_group)).all_equal_value().is_ok();
        let are_apart = own.map(|unit| unit.product.sums.buffer).all_unique();
        ensure!(
            is_uniform && are_apart,
            loc,
            "expected products after bulk copies, which take the same warps and different sums"
        );
        Ok(())
    }

    /// Whether it runs this product itself, in the warps that do not copy.
    pub(crate) fn takes_over(&self, ir: &Body, unit: &Unit) -> bool {
        self.is_bulk && !ir.is_erased(unit.op.op()) && ir.contains(self.each.op(), unit.op.op())
    }

    pub(crate) fn fills(&self, tile: Value) -> bool {
        self.copies.iter().any(|(_, route)| route.tile == tile)
    }

    pub(crate) fn slot(&self, ir: &Body, time: &Expr) -> Expr {
        (time - self.each.lower(ir)).modulo(self.stages)
    }

    /// Returns the ops that it now consists of, and the buffers whose accesses they keep in order.
    pub(crate) fn build(
        &self,
        ir: &mut Body,
        tiles: &Tiles,
        units: &[Unit],
        under_way: &[Op],
        registers: &mut Set<Value>,
    ) -> (Vec<Op>, Set<Value>) {
        let (each, loc) = (self.each, ir.loc(self.copies[0].0));
        let mut buffers: Set<Value> = self.copies.iter().map(|(_, route)| route.tile).collect();
        let is_leaving =
            |&op: &Op| ir.is::<Alloc>(op) && (self.is_bulk || buffers.contains(&ir.results(op)[0]));
        for alloc in ir.ops(each.body(ir)).filter(is_leaving).collect_vec() {
            ir.insert(alloc, Place::Before(each.op()));
        }
        barrier(&mut Builder::new(ir, Place::After(each.op()), loc), false);
        let b = &mut Builder::new(ir, Place::Before(each.op()), loc);
        let ops = if self.is_bulk {
            let signals =
                new_buffer(b, "signals", vec![2.into(), self.stages.into()], Type::int(64), Scope::Shared);
            buffers.insert(signals);
            let own = units.iter().filter(|unit| self.takes_over(b, unit)).collect_vec();
            self.in_bulk(b, tiles, &own, signals, registers)
        } else {
            self.by_pieces(b, tiles, units, under_way)
        };
        (ops, buffers)
    }

    /// An expression of a copy, for one element of one iteration.
    fn at(&self, ir: &Body, route: &Route, time: &Expr, place: [&Expr; 2]) -> impl Fn(&Expr) -> Expr + use<> {
        let values = [self.each.variable(ir), route.variables[0], route.variables[1]];
        let replacements = [time, place[0], place[1]].map(Expr::clone);
        move |expr| {
            expr.substitute(|value| Some(replacements[values.iter().position(|&own| own == value)?].clone()))
        }
    }

    fn by_pieces(&self, b: &mut Builder<'_>, tiles: &Tiles, units: &[Unit], under_way: &[Op]) -> Vec<Op> {
        let (each, ahead) = (self.each, self.stages - 1);
        let (time, lower, upper) = (Expr::from(each.variable(b)), each.lower(b), each.upper(b));
        let threads = units.iter().map(Unit::threads).max().unwrap_or(GROUP);
        let start = |b: &mut Builder<'_>, thread: &Expr, time: &Expr| {
            when(b, Cond::lt(time, &upper), |b| {
                self.copies
                    .iter()
                    .for_each(|(_, route)| self.start_pieces(b, tiles, route, time, thread, threads));
            });
            // An empty batch keeps the count in step.
            Commit::build(b, Queue::Copies);
        };
        let first = each_thread(b, threads, |b, thread| {
            unrolled(b, "first", ahead.max(1), |b, number| start(b, thread, &(&lower + number)));
        });
        let top = b.first_op(each.body(b)).expect("it has a copy");
        let b = &mut b.at(Place::Before(top));
        each_thread(b, threads, |b, _| _ = Wait::build(b, Queue::Copies, (ahead - 1).max(0)));
        barrier(b, units.iter().any(|unit| unit.is_group));
        if ahead > 0 {
            // Working out the addresses costs nothing while a product is under way.
            let refill = each_thread(b, threads, |b, thread| start(b, thread, &(time + ahead)));
            if let Some(&product) = under_way.iter().find(|&&op| b.parent(op) == Some(each.op())) {
                b.insert(refill, Place::After(product));
            }
        }
        vec![first, each.op()]
    }

    fn start_pieces(
        &self,
        b: &mut Builder<'_>,
        tiles: &Tiles,
        route: &Route,
        time: &Expr,
        thread: &Expr,
        threads: i64,
    ) {
        let lanes = PIECE_BYTES / route.element_bytes;
        let (across, count) = (route.extents[1] / lanes, route.extents[0] * route.extents[1] / lanes);
        unrolled(b, "round", (count - 1) / threads + 1, |b, round| {
            let piece = round * threads + thread;
            let (row, column) = (piece.floor_div(across), piece.modulo(across) * lanes);
            let (here, to) = (
                self.at(b, route, time, [&row, &column]),
                tiles[route.tile].subscripts(&self.slot(b, time), &row, &column),
            );
            let (from, guard) = (
                route.indices.iter().map(&here).collect_vec(),
                route.guard.iter().map(|cond| cond.map(&here)),
            );
            when(b, Cond::lt(piece, count), |b| {
                CopyAsync::build(b, route.tile, route.source, &to, &from, &guard.collect_vec());
            });
        });
    }

    fn in_bulk(
        &self,
        b: &mut Builder<'_>,
        tiles: &Tiles,
        units: &[&Unit],
        signals: Value,
        registers: &mut Set<Value>,
    ) -> Vec<Op> {
        let (each, consumers) = (self.each, units[0].threads());
        let setup = each_thread(b, consumers + WARP, |b, thread| {
            when(b, Cond::equal(thread, consumers), |b| {
                unrolled(b, "slot", self.stages, |b, slot| {
                    SetSignal::build(b, signals, &[FULL.into(), slot.clone()], 1);
                    SetSignal::build(b, signals, &[EMPTY.into(), slot.clone()], consumers / WARP);
                });
            });
        });
        barrier(b, true);
        let roles = each_thread(b, consumers + WARP, |b, thread| {
            when(b, Cond::equal(thread, consumers), |b| self.produce(b, tiles, signals));
            when(b, Cond::lt(thread, consumers), |b| {
                self.consume(b, tiles, units, signals, thread, registers)
            });
        });
        b.erase(each);
        vec![setup, roles]
    }

    /// How often the ring has been gone round before an iteration.
    fn lap(&self, ir: &Body, time: &Expr) -> Expr {
        (time - self.each.lower(ir)).floor_div(self.stages)
    }

    fn produce(&self, b: &mut Builder<'_>, tiles: &Tiles, signals: Value) {
        let own = empty_copy(b, self.each);
        let (time, body) = (Expr::from(own.variable(b)), own.body(b));
        let (slot, lap, b) = (self.slot(b, &time), self.lap(b, &time), &mut b.inside(body));
        // In the first lap this names the phase before the first, which counts as ended.
        Await::build(b, signals, &[EMPTY.into(), slot.clone()], (lap + 1).modulo(2));
        let full = [FULL.into(), slot.clone()];
        let bytes =
            self.copies.iter().map(|(_, route)| route.extents[0] * route.extents[1] * route.element_bytes);
        Expect::build(b, signals, &full, bytes.sum());
        for (_, route) in &self.copies {
            let (panels, mut extents) = (&tiles[route.tile], vec![1; route.indices.len()]);
            extents[route.source_row_axis().expect("checked to be a box")] = route.extents[0];
            extents[route.indices.len() - 1] = panels.width;
            unrolled(b, "panel", route.extents[1] / panels.width, |b, panel| {
                let (row, column) = (Expr::from(0), panel * panels.width);
                let from = route.indices.iter().map(self.at(b, route, &time, [&row, &column])).collect_vec();
                let to = panels.subscripts(&slot, &row, &column);
                CopyBulk::build(b, route.tile, signals, route.source, &to, &full, &from, extents);
            });
        }
    }

    fn consume(
        &self,
        b: &mut Builder<'_>,
        tiles: &Tiles,
        units: &[&Unit],
        signals: Value,
        thread: &Expr,
        registers: &mut Set<Value>,
    ) {
        let (own, time) = (empty_copy(b, self.each), Expr::from(self.each.variable(b)));
        let (body, lower) = (own.body(b), own.lower(b));
        let inside = &mut b.inside(body);
        let release = |b: &mut Builder<'_>, time: &Expr| {
            let slot = self.slot(b, time);
            Arrive::build(b, signals, &[EMPTY.into(), slot]);
        };
        let (slot, lap) = (self.slot(inside, &time), self.lap(inside, &time));
        Await::build(inside, signals, &[FULL.into(), slot], lap.modulo(2));
        units.iter().for_each(|unit| unit.start(inside, tiles, thread, registers));
        if units[0].is_group && self.stages > 1 {
            // The products of this iteration keep the tensor cores busy while the last one's slot is released.
            Wait::build(inside, Queue::Products, units.len() as i64);
            when(inside, Cond::gt(&time, lower), |b| release(b, &(&time + (self.stages - 1))));
        } else {
            units.iter().for_each(|unit| unit.finish(inside));
            release(inside, &time);
        }
        units.iter().for_each(|unit| unit.finish(b));
        let (old, new) = (self.each.variable(b), Expr::from(own.variable(b)));
        replace_index(b, old, &new);
    }
}
