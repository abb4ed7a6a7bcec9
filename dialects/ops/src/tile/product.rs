//! `tile.mma`.

use super::{Nest, RoundTf32, Window};
use crate::arith::{AddF, AddI, ExtF, ExtSI, ExtUI, FastMath, MulF, MulI};
use crate::regions::verify_statements;
use crate::simt::{GROUP_ROWS, MAX_GROUP_COLUMNS, MAX_TILE_SIDE, WARP_ROWS, step_depth};
use crate::tir::{BufferType, Load, Scope};
use terrace::{Block, Body, Op, Result, Type, Value, Verify, bail, ensure, error, interface, op};

/// Adds the product of two tiles in shared memory to a tile of sums, on tensor cores. The factors are both
/// f16, bf16 or f32 that `tile.round_tf32` rounds, with f32 sums, or 8-bit integers with i32 sums.
///
/// ```mlir
/// tile.mma groups {
///   tir.for %i : 128 {
///     tir.for %j : 128 {
///       tir.for %k : 64 { ... sums[%i, %j] += extf(a[%i, %k]) * extf(b[%j, %k]) ... }
///     }
///   }
/// }
/// ```
#[op("tile.mma", recursive, sealed, no_terminator, format = "{$groups} $body")]
pub struct Mma {
    /// Groups of four warps multiply straight from shared memory. Otherwise each warp loads its own factors.
    #[attr(flag)]
    groups: bool,
    #[region]
    body: Block,
}

/// How a stored element becomes a factor.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Widening {
    /// `arith.extf` of a half.
    Float,
    /// `tile.round_tf32`.
    Tf32,
    /// `arith.extsi` of a byte.
    Signed,
    /// `arith.extui` of a byte.
    Unsigned,
}

impl Widening {
    /// How a factor comes from a narrower value, and that value, if tensor cores take such.
    pub fn of(ir: &Body, factor: Value) -> Option<(Widening, Value)> {
        let op = ir.defining_op(factor)?;
        let &[narrow] = ir.operands(op) else { return None };
        let types = (ir.ty(narrow), ir.ty(factor));
        let is_byte = types == (Type::int(8), Type::int(32));
        let widening = match () {
            _ if ir.is::<ExtF>(op) && types.1 == Type::f32() => Widening::Float,
            _ if ir.is::<RoundTf32>(op) => Widening::Tf32,
            _ if ir.is::<ExtSI>(op) && is_byte => Widening::Signed,
            _ if ir.is::<ExtUI>(op) && is_byte => Widening::Unsigned,
            _ => return None,
        };
        Some((widening, narrow))
    }
}

/// One operand of a product.
#[derive(Clone, Copy)]
pub struct Factor {
    /// Its side, and then the depth.
    pub tile: Window,
    /// What is done to its elements.
    pub widening: Widening,
}

/// What a `tile.mma` computes.
#[derive(Clone, Copy)]
pub struct Product {
    /// The rows, and then the columns, which are the later axis.
    pub sums: Window,
    /// The factor that has the rows, and the one that has the columns.
    pub factors: [Factor; 2],
    /// The numbers of rows, of columns and of terms.
    pub shape: [i64; 3],
    /// The scalar that the factors are stored as.
    pub element: Type,
}

/// The load of the old sum, and the two factors of the term.
fn update(ir: &Body, nest: &Nest) -> Option<(Load, Op, [Value; 2])> {
    let add = ir.defining_op(nest.store.value(ir)).filter(|&op| ir.is::<AddF>(op) || ir.is::<AddI>(op))?;
    let &[a, b] = ir.operands(add) else { return None };
    let (old, term) =
        ir.defined_by::<Load>(a).map(|old| (old, b)).or_else(|| Some((ir.defined_by(b)?, a)))?;
    let multiply = ir.defining_op(term).filter(|&op| ir.is::<MulF>(op) || ir.is::<MulI>(op))?;
    let is_same = (old.buffer(ir), old.indices(ir)) == (nest.store.buffer(ir), nest.store.indices(ir));
    let is_plain = is_same && nest.loads.contains(&old) && old.guard(ir).is_empty();
    is_plain.then(|| (old, add, [0, 1].map(|at| ir.operands(multiply)[at])))
}

impl Mma {
    /// Takes it apart, or says what is wrong with its form.
    pub fn product(self, ir: &Body) -> Result<Product> {
        let (nest, loc) = (Nest::of(ir, self.op())?, ir.loc(self));
        nest.check_depth(ir, self.op(), 3)?;
        let (old, add, values) =
            update(ir, &nest).ok_or_else(|| error!(loc, "expected a sum to which a product is added"))?;
        ensure!(
            ir.is::<AddI>(add) || FastMath::of(ir, add).contains(FastMath::REASSOC | FastMath::CONTRACT),
            loc,
            "tensor cores regroup a sum, so it needs fastmath<reassoc,contract> or a declared reduction"
        );
        let [row, column] = match nest.loops_of(ir, old.op())[..] {
            [row, column] if row != column => [row, column],
            _ => bail!(loc, "expected sums that follow two of the three loops"),
        };
        let (depth, sums) = (3 - row - column, nest.window(ir, old.op(), [row, column])?);

        let [first, second] = values.map(|value| loaded_factor(ir, &nest, value, self));
        let mut loads = [first?, second?];
        loads.sort_by_key(|(load, _)| !nest.loops_of(ir, load.op()).contains(&row));
        let [element, other] = loads.map(|(load, _)| ir.ty(load.result(ir)));
        ensure!(element == other, loc, "expected factors of one type, found {element} and {other}");
        let factor = |(load, widening): (Load, Widening), side: usize| {
            nest.window(ir, load.op(), [side, depth]).map(|tile| Factor { tile, widening })
        };
        let factors = [factor(loads[0], row)?, factor(loads[1], column)?];
        let product =
            Product { sums, factors, shape: [row, column, depth].map(|at| nest.axes[at].1), element };
        self.check_shape(ir, &product).map(|()| product)
    }

    fn check_shape(self, ir: &Body, product: &Product) -> Result<()> {
        let (loc, [rows, columns, depth]) = (ir.loc(self), product.shape);
        let is_tf32 = product.factors[0].widening == Widening::Tf32;
        ensure!(
            !(self.groups(ir) && is_tf32),
            loc,
            "expected halves or bytes for groups of warps, found f32"
        );
        let (height, widest) =
            if self.groups(ir) { (GROUP_ROWS, MAX_GROUP_COLUMNS) } else { (WARP_ROWS, MAX_TILE_SIDE) };
        let step = step_depth(product.element);
        ensure!(
            rows % height == 0 && columns % WARP_ROWS == 0 && depth % step == 0,
            loc,
            "expected rows, columns and depth in multiples of {height}, {WARP_ROWS} and {step}, found {rows}, \
             {columns} and {depth}"
        );
        ensure!(
            columns <= widest && rows.max(depth) <= MAX_TILE_SIDE,
            loc,
            "expected at most {MAX_TILE_SIDE} rows and terms and {widest} columns, found {rows}, {depth} and {columns}"
        );
        Ok(())
    }
}

fn loaded_factor(ir: &Body, nest: &Nest, value: Value, mma: Mma) -> Result<(Load, Widening)> {
    let found =
        Widening::of(ir, value).and_then(|(widening, narrow)| Some((ir.defined_by(narrow)?, widening)));
    let Some((load, widening)) = found.filter(|(load, _): &(Load, _)| nest.loads.contains(load)) else {
        bail!(
            ir.loc(mma),
            "expected each factor to be a loaded half that is widened to f32, a byte that is widened to i32, or \
             an f32 that `tile.round_tf32` rounds, found {}",
            ir.defining_op(value).map_or(ir.show(&value), |op| format!("`{}`", ir.name(op)))
        );
    };
    let buffer = load.buffer(ir);
    ensure!(
        BufferType::of_value(ir, buffer).scope == Scope::Shared && load.guard(ir).is_empty(),
        ir.loc(mma),
        "expected a whole tile in shared memory, found {}: `pack` it `in shared` and `unwidened`",
        ir.show(&buffer)
    );
    Ok((load, widening))
}

#[interface]
impl Verify for Mma {
    fn verify(&self, ir: &Body) -> Result<()> {
        verify_statements(ir, self.op(), self.body(ir), &[])?;
        self.product(ir).map(drop)
    }
}
