//! The kernels of a product on tensor cores.
//!
//! ```text
//! a block for each tile of the result
//!   for each slice of the depth
//!     the operands' slices are copied to shared memory, several slices ahead
//!     the warps multiply them
//!   all threads write the tile back through the epilogue, 16 bytes at a time
//! ```

use super::frame::{Frame, SpareTerms, fetch_together, one_axis_each, runs_deep};
use super::{BLOCK_THREADS, covering, lanes, vectorize};
use crate::pattern::{Pattern, Subscripts};
use crate::product::{Product, Roles, no_product, variant_if};
use crate::steps::{ceil_div, live_block, pattern_of, size_of};
use itertools::Itertools;
use terrace_analysis::updates;
use terrace_dialects::Combiner;
use terrace_dialects::simt::{GROUP_ROWS, PIECE_BYTES, SWIZZLE_WIDTHS, WARP_ROWS};
use terrace_dialects::tile::{INTRINSICS, Widening};
use terrace_dialects::tir::{BufferType, LoopKind};
use terrace_ir::{Body, Cond, Expr, Result};
use terrace_schedule::{BlockHandle, BufferName, LoopHandle, Schedule};
use terrace_target::{Gpu, TensorCores};

/// The writes back that a thread has under way at once.
const ROUNDS_IN_FLIGHT: i64 = 8;
/// What a kernel needs beside its ring of tiles.
const SPARE_BYTES: i64 = 2 << 10;
/// The shared memory with which two blocks still fit on one of Hopper's cores.
const SHARED_BY_TWO: i64 = 112 << 10;
/// Below this depth or side, most of each instruction would be padding.
const MIN_SIDE: i64 = 8;

/// A tile of the result, with the bytes of each operand's row in one slice, and the most slices in flight.
#[derive(Clone, Copy)]
struct Shape {
    rows: i64,
    columns: i64,
    row_bytes: i64,
    stages: i64,
}

const fn shape(rows: i64, columns: i64, row_bytes: i64, stages: i64) -> Shape {
    Shape { rows, columns, row_bytes, stages }
}

/// Each has half the area of the one before. Small tiles wait for memory, so they keep much of the depth in flight.
const SHAPES: [Shape; 8] = [
    shape(128, 256, 128, 4),
    shape(128, 128, 128, 4),
    shape(128, 64, 256, 4),
    shape(64, 64, 256, 4),
    shape(64, 32, 256, 8),
    shape(32, 32, 512, 4),
    shape(32, 16, 512, 8),
    shape(16, 16, 512, 8),
];
/// For operands that threads must load and store themselves.
const UNALIGNED_SHAPES: [Shape; 3] = [shape(128, 128, 64, 1), shape(64, 64, 128, 1), shape(32, 32, 128, 1)];

/// The bytes of a stored factor, if the block sums products that tensor cores take.
pub(super) fn factor_bytes(ir: &Body, pattern: &Pattern) -> Option<i64> {
    let [update] = updates(ir, pattern.block)?[..] else { return None };
    let multiply =
        ir.defining_op(update.term).filter(|&op| Combiner::of(ir, op) == Some(Combiner::Product))?;
    let narrow = ir.operands(multiply).iter().map(|&factor| Widening::of(ir, factor).map(|it| ir.ty(it.1)));
    let element = { narrow }.all_equal_value().ok()?.filter(|_| update.combiner == Combiner::Sum)?;
    Some(terrace_dialects::element_bytes(element))
}

/// Whether a product is large enough along all that is known of it. One of few rows is, by its other side.
pub(super) fn suits(pattern: &Pattern, roles: &Roles) -> bool {
    let is_long = |axes: &[usize]| pattern.count(axes).is_none_or(|count| count >= MIN_SIDE);
    is_long(&roles.depth) && (is_long(&roles.rows) || is_long(&roles.columns))
}

pub(super) fn steps(
    s: &mut Schedule<'_>,
    (product, pattern, roles): (Product, Pattern, Roles),
    (gpu, cores): (&Gpu, TensorCores),
) -> Result<()> {
    let bytes = factor_bytes(s.ir(), &pattern).ok_or_else(no_product)?;
    let volume = |axes: &[usize]| pattern.volume(axes.iter().copied()).ok_or_else(no_product);
    let (batch, height, width) = (volume(&roles.batch)?, volume(&roles.rows)?, volume(&roles.columns)?);
    let row_length = |read: &Subscripts| BufferType::of_value(s.ir(), read.buffer).shape.pop();
    let factors = operands(&pattern, &[&roles.rows[..], &roles.columns].concat(), &roles.depth);
    let has_groups = takes_groups(cores, bytes, factors.iter().all(|read| runs_deep(read, &roles)));
    let lengths = factors.into_iter().filter_map(row_length);
    let aligned =
        lengths.unique().map(|length| Cond::equal(length.modulo(PIECE_BYTES / bytes), 0)).collect_vec();

    let mut rest = Some(product);
    let fast = variant_if(s, &mut rest, &aligned)?;
    for (mut rest, shapes) in [(fast, &SHAPES[..]), (rest, &UNALIGNED_SHAPES[..])] {
        // Single warps need registers for their operands too.
        let shapes = shapes.iter().filter(|shape| has_groups || shape.columns <= 128).collect_vec();
        for (position, &shape) in shapes.iter().enumerate() {
            let blocks = [height.ceil_div(shape.rows), width.ceil_div(shape.columns)];
            let blocks = blocks.iter().try_fold(batch.clone(), |all, count| all.checked_mul(count));
            // A tile should be more than half used, and the next would need a second wave of blocks.
            let mut wanted = vec![Cond::gt(&height, shape.rows / 2), Cond::gt(&width, shape.columns / 2)];
            wanted.extend(blocks.map(|blocks| Cond::gt(blocks, gpu.cores / 2)));
            let wanted = if position + 1 == shapes.len() { &[][..] } else { &wanted };
            if let Some(product) = variant_if(s, &mut rest, wanted)? {
                let pattern = pattern_of(s, product.sum)?;
                let roles = Roles::of(s.ir(), &pattern).expect("it is a copy of a product");
                let kernel = Kernel { shape: *shape, bytes, cores };
                // Symbolic extents may hide that the points of a fused axis are distinct.
                s.attempt(|s| kernel.steps(s, product, &pattern, &roles))
                    .or_else(|_| kernel.steps(s, product, &pattern, &roles.narrowed()))?;
            }
        }
    }
    Ok(())
}

/// A read that follows only the depth, such as a gather's index, goes along with the factor that uses it.
fn operands<'a>(pattern: &'a Pattern, sides: &[usize], depth: &[usize]) -> Vec<&'a Subscripts> {
    let follows = |read: &Subscripts, axes: &[usize]| read.axes.iter().any(|axis| axes.contains(axis));
    pattern.reads.iter().filter(|read| follows(read, sides) && follows(read, depth)).collect()
}

/// Groups of warps can turn only halves.
fn takes_groups(cores: TensorCores, bytes: i64, all_run_deep: bool) -> bool {
    cores.has_groups && (bytes == 2 || (bytes == 1 && all_run_deep))
}

struct Kernel {
    shape: Shape,
    bytes: i64,
    cores: TensorCores,
}

impl Kernel {
    fn steps(&self, s: &mut Schedule<'_>, product: Product, pattern: &Pattern, roles: &Roles) -> Result<()> {
        let deep_reads =
            pattern.reads.iter().filter(|read| runs_deep(read, roles)).map(|read| read.op).collect_vec();
        let (product, axes @ [row, column, depth]) = one_axis_each(s, product, pattern, roles)?;
        let (sum, pattern) = (product.sum, pattern_of(s, product.sum)?);
        let narrowest = SWIZZLE_WIDTHS[2] / self.bytes;
        let [rows, columns] = [self.shape.rows, self.shape.columns].map(|side| side.max(narrowest));
        let terms = covering(pattern.size(depth), self.shape.row_bytes / self.bytes).max(narrowest);
        let frame = Frame::new(s, product, &pattern, axes, [rows, columns, terms], SpareTerms::Zeros)?;

        let mut copies = Vec::new();
        for read in operands(&pattern, &[row, column], &[depth]) {
            let block = live_block(s, sum);
            // An earlier operand may have taken it along.
            if s.ir().is_erased(read.op) {
                continue;
            }
            // The order of the loops is that of the tile's axes. Only halves can be turned as they are loaded.
            let is_deep = deep_reads.contains(&read.op);
            let order = [frame.rows, frame.columns, frame.step];
            s.reorder(&if is_deep || self.bytes != 2 { order } else { [order[2], order[0], order[1]] })?;
            let copy = s.pack_unwidened(sum, BufferName::of(s.ir(), block, read.buffer), frame.slice)?;
            copies.push((copy, read, is_deep));
        }
        s.decompose_reduction(sum, None)?;
        let [by_pieces, in_bulk, by_warps, by_groups] = INTRINSICS;
        let all_run_deep = copies.iter().all(|&(.., is_deep)| is_deep);
        let uses_groups = rows % GROUP_ROWS == 0 && takes_groups(self.cores, self.bytes, all_run_deep);
        s.tensorize(sum, if uses_groups { by_groups } else { by_warps })?;

        let all_in_bulk =
            |s: &mut Schedule<'_>| copies.iter().try_for_each(|&(copy, ..)| s.tensorize(copy, in_bulk));
        let (mut fetches, mut is_pipelined) = (Vec::new(), true);
        let is_bulk = self.cores.has_bulk_copies && rows >= GROUP_ROWS && s.attempt(all_in_bulk).is_ok();
        if !is_bulk {
            let count = copies.len();
            copies.retain(|&(copy, ..)| s.tensorize(copy, by_pieces).is_err());
            is_pipelined = copies.len() < count;
            for (copy, read, is_deep) in copies {
                let crosses = !is_deep && self.bytes != 2;
                fetches.extend(fetch_together(s, copy, read, crosses, frame.slice, [1, BLOCK_THREADS])?);
            }
        }
        let slices = size_of(s, frame.slice).unwrap_or(i64::MAX);
        // Warps that also copy or load have gaps, which a second block on the core can fill.
        let budget = if (is_bulk && uses_groups) || rows < 2 * GROUP_ROWS { i64::MAX } else { SHARED_BY_TWO };
        let room =
            (self.cores.shared_bytes.min(budget) - SPARE_BYTES) / ((rows + columns) * terms * self.bytes);
        if is_pipelined && slices > 1 {
            s.pipeline_copies(frame.slice, self.shape.stages.min(room).min(slices).max(2))?;
        }
        if !fetches.is_empty() && slices > 1 {
            _ = s.run_ahead(&fetches, frame.slice, 1, true);
        }
        share_write_back(s, product.write_back, axes, [rows, columns])?;
        frame.bind(s)
    }
}

/// Neighbouring threads take neighbouring pieces of a row, and each a piece of every so many rows.
fn share_write_back(
    s: &mut Schedule<'_>,
    write_back: BlockHandle,
    [row, column, spatial_axes]: [usize; 3],
    [rows, columns]: [i64; 2],
) -> Result<()> {
    let (ir, block) = (s.ir(), live_block(s, write_back));
    let stores = ir.all::<terrace_dialects::tir::Store>(block.op());
    let bits = stores.iter().filter_map(|store| ir.ty(store.value(ir)).bit_width()).min().unwrap_or(u32::MAX);
    let lanes = lanes(bits as usize).min(ceil_div(rows * columns, BLOCK_THREADS)).min(WARP_ROWS);
    let loops = s.loops(write_back)?;
    let own: &[LoopHandle] = &loops[loops.len() - spatial_axes..];
    let together = BLOCK_THREADS / (columns / lanes);
    let down = s.split_into(
        own[row],
        &[ROUNDS_IN_FLIGHT.min(rows / together), together].map(Expr::from),
        terrace_schedule::Tail::Guard,
    )?;
    s.name_loops([down[0], down[1], down[2]], ["batch", "round", "ty"]);
    let [piece, lane] = s.split(own[column], lanes)?;
    s.name_loops([piece, lane], ["tx", "lane"]);
    s.reorder(&[down[2], piece, down[0], down[1], lane])?;
    s.bind(down[2], LoopKind::ThreadY)?;
    s.bind(piece, LoopKind::ThreadX)?;
    s.unroll(down[1])?;
    vectorize(s, lane)
}
