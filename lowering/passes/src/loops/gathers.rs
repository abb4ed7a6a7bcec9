//! Cheaper forms of gathers and scatters whose offsets are known.

use super::nests::keep_claims;
use super::storage::{flat_view, pins_reads, pins_writes, position};
use super::transpose::{columns_to_rows, rows_to_columns};
use terrace_analysis::Facts;
use terrace_dialects::tir::{Access, BufferType, Load, Pack, Ramp, Shuffle, VLoad, VStore, known_index};
use terrace_ir::{Block, Body, Builder, Cond, Expr, Op, Type, Value};
use terrace_rewrite::pass;

pass! {
    /// Replaces unmasked gathers and scatters by cheaper accesses.
    ///
    /// Those that together cover a tile, column by column, become row accesses and a transposition
    /// by shuffles. Another gather of elements narrower than 32 bits, which no CPU gathers, becomes
    /// scalar loads.
    pub static SPLIT_GATHERS = Function("split-gathers", |ir, _| {
        split_gathers(ir);
        Ok(())
    });
}

/// Fewer rows or columns than this do not repay their shuffles.
const MIN_SIDE: usize = 4;
/// More lanes than this would become too much code.
const MAX_LANES: usize = 64;
/// How many ops apart the columns of one tile are looked for, which keeps the search linear.
const MAX_REACH: usize = 2048;

/// An unmasked gather or scatter: one column of a tile.
struct Column {
    op: Op,
    buffer: Value,
    /// The row-major position from which the offsets count.
    start: Expr,
    offsets: Vec<Expr>,
    /// What a scatter writes.
    stored: Option<Value>,
}

impl Column {
    fn of(ir: &Body, op: Op) -> Option<Column> {
        let Access { buffer, value, offsets, mask, .. } = Access::of(ir, op)?;
        let offsets = known_offsets(ir, offsets?).filter(|_| mask.is_none())?;
        let stored = ir.results(op).is_empty().then_some(value);
        Some(Column {
            op,
            buffer,
            start: position(ir, buffer, &ir.index_field(op, "indices")),
            offsets,
            stored,
        })
    }

    /// Whether `other` is the same access, moved by this many elements.
    fn is_followed_by(&self, other: &Column, distance: usize) -> bool {
        self.buffer == other.buffer
            && self.stored.is_some() == other.stored.is_some()
            && self.offsets == other.offsets
            && &self.start + distance as i64 == other.start
    }

    /// The position of each lane's element.
    fn positions(&self) -> impl Iterator<Item = Expr> {
        self.offsets.iter().map(|offset| &self.start + offset)
    }
}

fn known_offsets(ir: &Body, offsets: Value) -> Option<Vec<Expr>> {
    let lanes = ir.ty(offsets).lanes().filter(|&lanes| lanes <= MAX_LANES)?;
    if let Some(constant) = ir.constant(offsets) {
        return Some(constant.lanes().iter().map(|offset| offset.index().into()).collect());
    }
    let ramp = ir.defined_by::<Ramp>(offsets)?;
    let [base, stride] = [ramp.base(ir), ramp.stride(ir)].map(|it| known_index(ir, it).unwrap_or(it.into()));
    Some((0..lanes as i64).map(|lane| &base + &stride * lane).collect())
}

fn split_gathers(ir: &mut Body) {
    let blocks: Vec<_> = ir.pre_order(ir.root()).flat_map(|op| ir.blocks_of(op)).collect();
    let before = ir.op_capacity();
    blocks.into_iter().for_each(|block| split_in_block(ir, block));
    if ir.op_capacity() > before {
        keep_claims(ir);
    }
}

fn split_in_block(ir: &mut Body, block: Block) {
    for op in ir.ops(block).collect::<Vec<_>>() {
        let Some(first) = (!ir.is_erased(op)).then(|| Column::of(ir, op)).flatten() else { continue };
        let tile = grow_tile(ir, first);
        match (&tile[..], tile[0].stored) {
            ([only], None) => load_lane_by_lane(ir, only),
            ([_], Some(_)) => {}
            (_, None) => load_rows(ir, &tile),
            (_, Some(_)) => store_rows(ir, &tile),
        }
    }
}

/// The columns that follow one, side by side, and can all be accessed at one place. Their number is
/// a power of two, and is 1 if no tile is worth forming.
fn grow_tile(ir: &Body, first: Column) -> Vec<Column> {
    let (height, buffer, is_store) = (first.offsets.len(), first.buffer, first.stored.is_some());
    let later = std::iter::successors(ir.next(first.op), |&op| ir.next(op));
    let pins = if is_store { pins_writes } else { pins_reads };
    let mut tile = vec![first];
    for op in later.take(MAX_REACH) {
        if tile.len() == height.next_power_of_two() {
            break;
        }
        match Column::of(ir, op).filter(|column| tile[0].is_followed_by(column, tile.len())) {
            Some(column) => tile.push(column),
            None if pins(ir, op, buffer) => break,
            None => {}
        }
    }
    let width = 1 << tile.len().ilog2();
    let pays = height >= MIN_SIDE && (width >= MIN_SIDE || (is_store && is_interleaving(&tile[..width])));
    tile.truncate(if pays && (!is_store || rows_are_apart(ir, &tile[0], width)) { width } else { 1 });
    tile
}

/// Whether two columns fill one run of memory.
fn is_interleaving(tile: &[Column]) -> bool {
    tile.len() == 2 && tile[0].offsets.windows(2).all(|pair| (&pair[1] - &pair[0]).is(2))
}

/// Whether no two rows of a tile overlap, so that the order in which they are written is free.
fn rows_are_apart(ir: &Body, first: &Column, width: usize) -> bool {
    let stride = &first.offsets[1] - &first.offsets[0];
    let is_even = first.offsets.windows(2).all(|pair| &pair[1] - &pair[0] == stride);
    let is_wide = stride.as_constant().is_some_and(|stride| stride.unsigned_abs() >= width as u64);
    // Whole rows of the buffer are apart by at least their length, which holds the tile's width.
    let shape = BufferType::of_value(ir, first.buffer).shape;
    let is_whole_rows = (1..shape.len()).any(|axis| stride == shape[axis..].iter().product());
    let is_within_row = || {
        let last = ir.index_field(first.op, "indices").pop().expect("a scatter has an index");
        let fits = Cond::le(last + width as i64, &shape[shape.len() - 1]);
        Facts::at(ir, first.op).proves(&fits)
    };
    is_even && (is_wide || (is_whole_rows && is_within_row()))
}

fn load_rows(ir: &mut Body, tile: &[Column]) {
    let (first, width) = (&tile[0], tile.len());
    let ty = Type::vector(width, ir.ty(ir.results(first.op)[0]).scalar());
    let flat = flat_view(ir, first.buffer);
    let builder = &mut Builder::before(ir, first.op);
    let rows: Vec<_> =
        first.positions().map(|at| VLoad::emit(builder, flat, &[at], None, None, ty)).collect();
    for (column, value) in tile.iter().zip(rows_to_columns(builder, &rows, width)) {
        ir.replace_op(column.op, &[value]);
    }
}

fn store_rows(ir: &mut Body, tile: &[Column]) {
    let columns: Vec<_> = tile.iter().filter_map(|column| column.stored).collect();
    let flat = flat_view(ir, tile[0].buffer);
    let builder = &mut Builder::before(ir, tile[tile.len() - 1].op);
    let rows = if is_interleaving(tile) {
        let height = tile[0].offsets.len() as i64;
        let lanes = (0..height).flat_map(|row| [row, height + row]).collect();
        vec![Shuffle::emit(builder, columns[0], columns[1], lanes)]
    } else {
        columns_to_rows(builder, &columns)
    };
    for (row, at) in rows.into_iter().zip(tile[0].positions()) {
        VStore::build(builder, row, flat, &[at], None);
    }
    tile.iter().for_each(|column| ir.erase(column.op));
}

fn load_lane_by_lane(ir: &mut Body, column: &Column) {
    let ty = ir.ty(ir.results(column.op)[0]);
    if ty.scalar().bit_width().is_some_and(|bits| bits < 32) {
        let flat = flat_view(ir, column.buffer);
        let builder = &mut Builder::before(ir, column.op);
        let scalars: Vec<_> = column.positions().map(|at| Load::at(builder, flat, &[at])).collect();
        let packed = Pack::emit(builder, &scalars, ty);
        ir.replace_op(column.op, &[packed]);
    }
}
