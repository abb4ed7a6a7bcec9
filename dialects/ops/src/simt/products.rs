//! The instructions of tensor cores. Each thread holds a fragment of a matrix, in a local buffer.

use super::tiles::{PIECE_BYTES, WritesFirst, swizzle_of, tile_element_bytes, verify_alike, verify_element};
use crate::constraints::BUFFER;
use crate::tir::{BufferType, Scope};
use terrace::{Body, Expr, Op, Result, Type, Value, Verify, ensure, interface, op};

/// The threads of a warp.
pub const WARP: i64 = 32;
/// The threads of a group of warps.
pub const GROUP: i64 = 4 * WARP;
/// The rows of the sums that one instruction gives a warp.
pub const WARP_ROWS: i64 = 16;
/// The same for a group.
pub const GROUP_ROWS: i64 = 64;
/// The side of the squares that fragments are made of, and the columns of `simt.warp_mma`.
pub const SQUARE: i64 = 8;
/// The most columns of `simt.group_mma`.
pub const MAX_GROUP_COLUMNS: i64 = 256;

/// How many terms one instruction adds to each sum: two pieces of a row.
pub fn step_depth(element: Type) -> i64 {
    2 * PIECE_BYTES / tile_element_bytes(element).expect("verified to suit a tile")
}

/// The row and the column of one of a thread's sums. Each run of four covers the next 8 columns.
pub fn place_of_sum(lane: &Expr, number: &Expr) -> [Expr; 2] {
    let row = lane.floor_div(4) + number.floor_div(2).modulo(2) * SQUARE;
    [row, number.floor_div(4) * SQUARE + lane.modulo(4) * 2 + number.modulo(2)]
}

fn verify_sums(ir: &Body, op: Op, sums: Type, factors: Type) -> Result<()> {
    let expected = if factors.float_kind().is_some() { Type::f32() } else { Type::int(32) };
    ensure!(
        factors.int_width().is_none_or(|bits| bits == 8),
        ir.loc(op),
        "expected floats or bytes, found {factors}"
    );
    ensure!(sums == expected, ir.loc(op), "expected sums of {expected} for {factors}, found {sums}");
    Ok(())
}

/// Loads four squares of 8 rows of 16 bytes. Lane `8 q + r` of the warp names row `r` of square `q`, on a
/// multiple of 16 bytes. Lane `4 r + c` gets word `c` of row `r` of each square, one after another.
/// `transposed` turns squares of halves first. The whole warp must be here.
#[op("simt.load_squares", reads, writes, format = "$fragment[$first] from $tile[$row] {$transposed}")]
pub struct LoadSquares {
    #[operand(is = BUFFER)]
    fragment: Value,
    #[operand(is = BUFFER)]
    tile: Value,
    #[index]
    first: Vec<Expr>,
    #[index]
    row: Vec<Expr>,
    #[attr(flag)]
    transposed: bool,
}

#[interface]
impl WritesFirst for LoadSquares {}

#[interface]
impl Verify for LoadSquares {
    fn verify(&self, ir: &Body) -> Result<()> {
        let to = verify_element(ir, self.op(), self.fragment(ir), &self.first(ir), Scope::Local)?;
        let from = verify_element(ir, self.op(), self.tile(ir), &self.row(ir), Scope::Shared)?;
        let is_half = verify_alike(ir, self.op(), to, from)? == 2;
        ensure!(is_half || !self.transposed(ir), ir.loc(*self), "expected halves to transpose, found {from}");
        Ok(())
    }
}

/// Adds a product of 16 rows, 8 columns and a depth of 32 bytes to four sums in each thread of the warp,
/// all of which must be here. The factors lie as `simt.load_squares` leaves them: `left` has the upper and
/// the lower rows of the first 16 bytes and then of the second, and `right` the columns of each. Of an f32,
/// only the bits of TF32 count.
#[op(
    "simt.warp_mma",
    reads,
    writes,
    format = "$sums[$first], $left[$left_first] {$left_unsigned}, $right[$right_first] {$right_unsigned}"
)]
pub struct WarpMma {
    #[operand(is = BUFFER)]
    sums: Value,
    #[operand(is = BUFFER)]
    left: Value,
    #[operand(is = BUFFER)]
    right: Value,
    #[index]
    first: Vec<Expr>,
    #[index]
    left_first: Vec<Expr>,
    #[index]
    right_first: Vec<Expr>,
    #[attr(flag)]
    left_unsigned: bool,
    #[attr(flag)]
    right_unsigned: bool,
}

#[interface]
impl WritesFirst for WarpMma {}

#[interface]
impl Verify for WarpMma {
    fn verify(&self, ir: &Body) -> Result<()> {
        let element = |buffer, first: Vec<Expr>| verify_element(ir, self.op(), buffer, &first, Scope::Local);
        let left = element(self.left(ir), self.left_first(ir))?;
        verify_alike(ir, self.op(), left, element(self.right(ir), self.right_first(ir))?)?;
        verify_sums(ir, self.op(), element(self.sums(ir), self.first(ir))?, left)
    }
}

/// Starts to add a product of 64 rows and a depth of 32 bytes to the sums of a group of four warps, each of
/// which has 16 rows. Nothing else may touch the sums or write the factors until a `simt.wait` has seen it end.
///
/// A factor is a swizzled tile that ends in panels, rows and a row. The depth runs along a row. For a
/// `transposed` one it runs down the rows, and the side goes on from one panel to the next.
#[op(
    "simt.group_mma",
    reads,
    writes,
    format = "$sums[$first], $left[$left_first] {$left_transposed} {$left_unsigned}, \
              $right[$right_first] {$right_transposed} {$right_unsigned} columns $columns"
)]
pub struct GroupMma {
    #[operand(is = BUFFER)]
    sums: Value,
    #[operand(is = BUFFER)]
    left: Value,
    #[operand(is = BUFFER)]
    right: Value,
    #[index]
    first: Vec<Expr>,
    #[index]
    left_first: Vec<Expr>,
    #[index]
    right_first: Vec<Expr>,
    #[attr]
    columns: i64,
    #[attr(flag)]
    left_transposed: bool,
    #[attr(flag)]
    right_transposed: bool,
    #[attr(flag)]
    left_unsigned: bool,
    #[attr(flag)]
    right_unsigned: bool,
}

/// A factor of a `simt.group_mma`.
pub struct GroupFactor {
    /// The tile.
    pub buffer: Value,
    /// Its first element.
    pub first: Vec<Expr>,
    /// Whether the depth runs down its rows.
    pub is_transposed: bool,
    /// Whether its bytes have no sign.
    pub is_unsigned: bool,
    /// The rows of a panel, and the elements of a row.
    pub panel: [i64; 2],
}

impl GroupMma {
    /// The left factor and the right.
    pub fn factors(self, ir: &Body) -> [GroupFactor; 2] {
        [
            (self.left(ir), self.left_first(ir), self.left_transposed(ir), self.left_unsigned(ir)),
            (self.right(ir), self.right_first(ir), self.right_transposed(ir), self.right_unsigned(ir)),
        ]
        .map(|(buffer, first, is_transposed, is_unsigned)| {
            let shape = BufferType::of_value(ir, buffer).shape;
            let extent = |from_end| shape.iter().nth_back(from_end).and_then(Expr::as_constant).unwrap_or(0);
            GroupFactor { buffer, first, is_transposed, is_unsigned, panel: [extent(1), extent(0)] }
        })
    }
}

#[interface]
impl WritesFirst for GroupMma {}

#[interface]
impl Verify for GroupMma {
    fn verify(&self, ir: &Body) -> Result<()> {
        let (op, loc, columns, factors) = (self.op(), ir.loc(*self), self.columns(ir), self.factors(ir));
        let [left, right] =
            factors.each_ref().map(|it| verify_element(ir, op, it.buffer, &it.first, Scope::Shared));
        let (element, sums) = (left?, verify_element(ir, op, self.sums(ir), &self.first(ir), Scope::Local)?);
        let bytes = verify_alike(ir, op, element, right?)?;
        ensure!(bytes <= 2, loc, "expected halves or bytes for a group of warps, found {element}");
        verify_sums(ir, op, sums, element)?;
        for GroupFactor { buffer, is_transposed, panel: [rows, width], .. } in factors {
            let is_tile = rows > 0 && swizzle_of(ir, buffer) == Some(width * bytes);
            ensure!(is_tile, loc, "expected a swizzled tile, found {}", ir.show(&buffer));
            ensure!(bytes == 2 || !is_transposed, loc, "expected halves to transpose, found {element}");
        }
        ensure!(
            (1..=MAX_GROUP_COLUMNS).contains(&columns) && columns % WARP_ROWS == 0,
            loc,
            "expected a multiple of {WARP_ROWS} columns up to {MAX_GROUP_COLUMNS}, found {columns}"
        );
        Ok(())
    }
}

/// Orders what the thread has done to its sums before the `simt.group_mma` that follow, and after those
/// that it has waited for.
#[op("simt.fence_sums", reads, writes, format = "$sums")]
pub struct FenceSums {
    #[operand(is = BUFFER)]
    sums: Value,
}

#[interface]
impl WritesFirst for FenceSums {}

#[interface]
impl Verify for FenceSums {
    fn verify(&self, ir: &Body) -> Result<()> {
        let ty = verify_element(ir, self.op(), self.sums(ir), &[0.into()], Scope::Local)?;
        let length = BufferType::of_value(ir, self.sums(ir)).shape[0].as_constant();
        ensure!(
            [Type::f32(), Type::int(32)].contains(&ty)
                && length.is_some_and(|it| (1..=MAX_GROUP_COLUMNS).contains(&it)),
            ir.loc(*self),
            "expected at most {MAX_GROUP_COLUMNS} sums of f32 or i32, found {}",
            ir.ty(self.sums(ir))
        );
        Ok(())
    }
}
