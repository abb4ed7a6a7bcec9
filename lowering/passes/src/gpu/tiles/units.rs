//! Sharing a `tile.mma` among warps, or among groups of them.

use super::panels::{Tiles, check_whole};
use super::unrolled;
use crate::gpu::storage::new_buffer;
use terrace_dialects::simt::{
    Commit, FenceSums, GROUP, GROUP_ROWS, GroupMma, Launch, LoadSquares, Queue, SQUARE, WARP, WARP_ROWS,
    Wait, WarpMma, step_depth,
};
use terrace_dialects::tile::{Mma, Product, RoundTf32, Widening};
use terrace_dialects::tir::{Load, Scope, Store};
use terrace_ir::{Body, Builder, Expr, Loc, Result, Set, Value, ensure};

const MAX_WARPS: i64 = 8;
/// The sums that leave a thread enough registers for all else.
const MAX_SUMS: i64 = 128;
/// The registers of a core, and those that a thread needs beside its sums.
const REGISTERS: i64 = 1 << 16;
const SPARE_REGISTERS: i64 = 32;
/// A warp with a shorter side spends more time on loads than on products.
const GOOD_SIDE: i64 = 32;
/// Up to this many sums, adding up the parts of the depth costs less than idle warps do.
const FEW_SUMS: i64 = 2048;

pub(super) struct Unit {
    pub op: Mma,
    pub product: Product,
    pub is_group: bool,
    /// How many warps share the rows, the columns and the depth.
    pub warps: [i64; 3],
    /// Each thread's sums, once they have been made.
    pub fragment: Option<Value>,
}

/// The threads of a block share a core's registers equally, in whole groups of warps and in eights.
pub(super) fn check_registers(loc: Loc, sums: i64, threads: i64) -> Result<()> {
    let most = REGISTERS / ((sums + SPARE_REGISTERS + 7) / 8 * 8) / GROUP * GROUP;
    ensure!(
        threads <= most,
        loc,
        "with {sums} sums in each thread, registers allow {most} threads in a block, and another nest of this kernel has {threads}"
    );
    Ok(())
}

fn share_among_warps(Product { shape, element, .. }: &Product) -> [i64; 3] {
    let (mut warps, units) = ([1; 3], [WARP_ROWS, WARP_ROWS, step_depth(*element)]);
    while warps.iter().product::<i64>() < MAX_WARPS {
        let part = |axis: usize| shape[axis] / warps[axis];
        let can_halve = |&axis: &usize| part(axis) % (2 * units[axis]) == 0;
        let side = [0, 1].into_iter().filter(can_halve).max_by_key(|&axis| part(axis));
        let depth = Some(2).filter(|axis| can_halve(axis) && shape[0] * shape[1] <= FEW_SUMS);
        let Some(axis) = side.filter(|&axis| part(axis) >= 2 * GOOD_SIDE).or(depth).or(side) else { break };
        warps[axis] *= 2;
    }
    warps
}

impl Unit {
    pub(crate) fn new(ir: &Body, launch: Launch, op: Mma) -> Result<Unit> {
        let (product, is_group) = (op.product(ir)?, op.groups(ir));
        let [rows, columns, _] = product.shape;
        check_whole(ir, launch, op.op(), product.sums.buffer, product.sums.axes, [rows, columns])?;
        let groups = if rows % (2 * GROUP_ROWS) == 0 { 2 } else { 1 };
        let warps = if is_group { [groups * GROUP / WARP, 1, 1] } else { share_among_warps(&product) };
        let unit = Unit { op, product, is_group, warps, fragment: None };
        let sums = unit.sums_in_thread();
        ensure!(
            sums <= MAX_SUMS,
            ir.loc(op),
            "a tile of {rows} x {columns} leaves {sums} sums to a thread, and the limit is {MAX_SUMS}"
        );
        Ok(unit)
    }

    pub(crate) fn threads(&self) -> i64 {
        self.warps.iter().product::<i64>() * WARP
    }

    pub(crate) fn sums(&self) -> Value {
        self.fragment.expect("the sums are in registers")
    }

    /// How many strips of 16 rows a warp has.
    pub(crate) fn strips(&self) -> i64 {
        self.product.shape[0] / self.warps[0] / WARP_ROWS
    }

    /// How many sums of one strip a thread has.
    pub(crate) fn sums_in_strip(&self) -> i64 {
        self.product.shape[1] / self.warps[1] * WARP_ROWS / WARP
    }

    pub(crate) fn sums_in_thread(&self) -> i64 {
        self.strips() * self.sums_in_strip()
    }

    /// Which part of the depth a thread's warp takes.
    pub(crate) fn part(&self, thread: &Expr) -> Expr {
        if self.warps[2] == 1 { 0.into() } else { thread.floor_div(WARP * self.warps[0] * self.warps[1]) }
    }

    /// The first row and column of one of the strips of a thread's warp.
    pub(crate) fn corner(&self, thread: &Expr, strip: &Expr) -> [Expr; 2] {
        let ([down, across, _], warp) = (self.warps, thread.floor_div(WARP));
        if self.is_group {
            return [self.group_row(thread, strip) + warp.modulo(GROUP / WARP) * WARP_ROWS, 0.into()];
        }
        let row = (warp.floor_div(across).modulo(down) * self.strips() + strip) * WARP_ROWS;
        [row, warp.modulo(across) * (self.product.shape[1] / across)]
    }

    fn group_row(&self, thread: &Expr, strip: &Expr) -> Expr {
        (thread.floor_div(GROUP) * self.strips() + strip) * GROUP_ROWS
    }

    fn is_transposed(&self, tiles: &Tiles, factor: usize) -> bool {
        let tile = self.product.factors[factor].tile;
        tiles[tile.buffer].axes != tile.axes
    }

    fn element(&self, tiles: &Tiles, factor: usize, side: &Expr, depth: &Expr) -> Vec<Expr> {
        let panels = &tiles[self.product.factors[factor].tile.buffer];
        let (row, column) = if self.is_transposed(tiles, factor) { (depth, side) } else { (side, depth) };
        panels.subscripts(&panels.slot, row, column)
    }

    fn has_halves(&self) -> bool {
        self.product.factors[0].widening == Widening::Float
    }

    pub(crate) fn check_layout(&self, ir: &Body, tiles: &Tiles) -> Result<()> {
        let crossed = (0..2).find(|&factor| self.is_transposed(tiles, factor));
        match crossed.filter(|_| self.is_group && !self.has_halves()) {
            None => Ok(()),
            Some(factor) => Err(terrace_ir::error!(
                ir.loc(self.op),
                "groups of warps need bytes that lie along the depth, and those of {} do not: use \"mma\"",
                ir.show(&self.product.factors[factor].tile.buffer)
            )),
        }
    }

    /// Multiplies, or for a group starts to.
    pub(crate) fn start(
        &self,
        b: &mut Builder<'_>,
        tiles: &Tiles,
        thread: &Expr,
        registers: &mut Set<Value>,
    ) {
        let step = step_depth(self.product.element);
        let steps = self.product.shape[2] / step / self.warps[2];
        if self.is_group {
            FenceSums::build(b, self.sums());
            unrolled(b, "step", steps, |b, number| self.group_step(b, tiles, thread, &(number * step)));
            Commit::build(b, Queue::Products);
        } else {
            unrolled(b, "step", steps, |b, number| {
                let depth = (self.part(thread) * steps + number) * step;
                let fragments = [0, 1].map(|factor| self.load_factor(b, tiles, factor, thread, &depth));
                registers.extend(fragments);
                self.warp_step(b, fragments);
            });
        }
    }

    /// Waits for all that has been started.
    pub(crate) fn finish(&self, b: &mut Builder<'_>) {
        if self.is_group {
            Wait::build(b, Queue::Products, 0);
            FenceSums::build(b, self.sums());
        }
    }

    fn unsigned(&self) -> [bool; 2] {
        self.product.factors.map(|factor| factor.widening == Widening::Unsigned)
    }

    fn group_step(&self, b: &mut Builder<'_>, tiles: &Tiles, thread: &Expr, depth: &Expr) {
        let [left, right] = self.product.factors.map(|factor| factor.tile.buffer);
        unrolled(b, "strip", self.strips(), |b, strip| {
            let rows = self.element(tiles, 0, &self.group_row(thread, strip), depth);
            let (columns, first) = (self.element(tiles, 1, &0.into(), depth), [strip * self.sums_in_strip()]);
            let op =
                GroupMma::build(b, self.sums(), left, right, &first, &rows, &columns, self.product.shape[1]);
            op.set_left_transposed(b, self.is_transposed(tiles, 0));
            op.set_right_transposed(b, self.is_transposed(tiles, 1));
            op.set_left_unsigned(b, self.unsigned()[0]);
            op.set_right_unsigned(b, self.unsigned()[1]);
        });
    }

    /// Loads a warp's share of one step of a factor, in runs of four squares that cover 16 of its side.
    fn load_factor(
        &self,
        b: &mut Builder<'_>,
        tiles: &Tiles,
        factor: usize,
        thread: &Expr,
        depth: &Expr,
    ) -> Value {
        let (Product { factors, shape, element, .. }, lane) = (self.product, thread.modulo(WARP));
        let (half, runs) = (step_depth(element) / 2, shape[factor] / self.warps[factor] / WARP_ROWS);
        let (tile, word) = (factors[factor].tile.buffer, half / 4);
        let fragment =
            new_buffer(b, ["left", "right"][factor], vec![(runs * half).into()], element, Scope::Local);
        let is_transposed = self.is_transposed(tiles, factor);
        unrolled(b, "run", runs, |b, run| {
            let side = &self.corner(thread, &0.into())[factor] + run * WARP_ROWS;
            // The left factor's squares go down first, and the right one's along the depth.
            let at = |square: &Expr, across: Expr, deep: Expr| {
                let halves = [square.modulo(2), square.floor_div(2)];
                let (side, depth) = (&side + &halves[factor] * SQUARE, depth + &halves[1 - factor] * half);
                self.element(tiles, factor, &(side + across), &(depth + deep))
            };
            if self.has_halves() || !is_transposed {
                let (square, row) = (lane.floor_div(SQUARE), lane.modulo(SQUARE));
                let row = if is_transposed { at(&square, 0.into(), row) } else { at(&square, row, 0.into()) };
                LoadSquares::build(b, fragment, tile, &[run * half], &row).set_transposed(b, is_transposed);
            } else {
                unrolled(b, "element", half, |b, number| {
                    let deep = lane.modulo(4) * word + number.modulo(word);
                    let value = Load::at(b, tile, &at(&number.floor_div(word), lane.floor_div(4), deep));
                    Store::build(b, value, fragment, &[run * half + number]);
                });
            }
        });
        if factors[factor].widening == Widening::Tf32 {
            unrolled(b, "element", runs * half, |b, number| {
                let value = Load::at(b, fragment, std::slice::from_ref(number));
                let rounded = RoundTf32::emit(b, value);
                Store::build(b, rounded, fragment, std::slice::from_ref(number));
            });
        }
        fragment
    }

    fn warp_step(&self, b: &mut Builder<'_>, [left, right]: [Value; 2]) {
        let run = step_depth(self.product.element) / 2;
        unrolled(b, "strip", self.strips(), |b, strip| {
            unrolled(b, "square", self.sums_in_strip() / 4, |b, square| {
                let first = [strip * self.sums_in_strip() + square * 4];
                let op = WarpMma::build(
                    b,
                    self.sums(),
                    left,
                    right,
                    &first,
                    &[strip * run],
                    &[square * (run / 2)],
                );
                op.set_left_unsigned(b, self.unsigned()[0]);
                op.set_right_unsigned(b, self.unsigned()[1]);
            });
        });
    }
}
