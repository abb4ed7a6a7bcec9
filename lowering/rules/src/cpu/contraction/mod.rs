//! The rule for contractions. It chooses among kernels by the number of rows and by the depth, at run
//! time if need be.

mod dots;
mod registers;
mod sliced;
mod whole;

use super::{filling, lanes, threads};
use crate::pattern::{Pattern, Subscripts};
use crate::product::{Product, Roles, in_groups, no_product, variant};
use crate::steps::{
    continues_from_output, innermost, is_first_read, live_block, pattern_of, size_of, start_afresh,
    written_by,
};
use terrace_analysis::{fits_signed, updates};
use terrace_dialects::Combiner;
use terrace_dialects::arith::MulI;
use terrace_dialects::tir::Scope;
use terrace_ir::{Body, Cond, Result, Type};
use terrace_schedule::{BlockHandle, BufferName, LoopHandle, Schedule};
use terrace_target::{Arch, Cpu};

/// Below this many multiply-adds, tiles do not pay.
const MIN_WORK: i64 = 1 << 12;
/// Multiply-adds in a register tile are about this much faster than plain ops in a loop.
const SPEED: i64 = 2;

/// One variant of a product, before its loops are touched.
struct Kernel<'a> {
    product: Product,
    pattern: Pattern,
    roles: Roles,
    cpu: &'a Cpu,
    /// The lanes of a vector of sums, and the bytes of one sum.
    lanes: i64,
    bytes: i64,
    is_float: bool,
    /// Whether it adds up products of 16 bits in 32, which x86 does two steps at a time.
    has_pairs: bool,
}

type Steps = fn(&mut Schedule<'_>, &Kernel<'_>) -> Result<()>;

pub(super) fn schedule(s: &mut Schedule<'_>, pattern: &Pattern, cpu: &Cpu) -> Option<Result<()>> {
    (pattern.widest() <= 64 && pattern.work().is_none_or(|work| work >= MIN_WORK)).then_some(())?;
    if in_groups(s, pattern, |s, grouped| schedule(s, grouped, cpu)) {
        return Some(Ok(()));
    }
    Roles::of(s.ir(), pattern)?;
    if continues_from_output(s.ir(), pattern) {
        return match start_afresh(s, pattern) {
            Ok(partial) => schedule(s, &partial, cpu),
            Err(refusal) => Some(Err(refusal)),
        };
    }
    Some(steps(s, pattern, cpu))
}

fn steps(s: &mut Schedule<'_>, pattern: &Pattern, cpu: &Cpu) -> Result<()> {
    let (product, ..) = Product::with_neighbours(s, pattern, Scope::Global)?;
    let mut rest = Some(product);
    if let Some(condition) = Kernel::of(s, product, cpu)?.has_rows_further_out()
        && let Some(product) = variant(s, &mut rest, condition)?
    {
        choose_kernels(s, product, cpu)?;
    }
    rest.into_iter().try_for_each(|product| choose_kernels(s, product, cpu))
}

fn choose_kernels(s: &mut Schedule<'_>, product: Product, cpu: &Cpu) -> Result<()> {
    let (kernel, mut rest) = (Kernel::of(s, product, cpu)?, Some(product));
    let choices: [(Option<Cond>, Steps); 4] = [
        // One row is the commonest size of a language model, and would run in the guarded edge of a tile.
        (dots::pays(&kernel, 1), dots::steps),
        (dots::pays(&kernel, dots::MAX_ROWS), dots::steps),
        (sliced::streaming_pays(&kernel), sliced::streaming),
        (whole::pays(&kernel), whole::steps),
    ];
    for (condition, steps) in choices {
        let Some(product) = condition.map(|it| variant(s, &mut rest, it)).transpose()?.flatten() else {
            continue;
        };
        let kernel = Kernel::of(s, product, cpu)?;
        s.attempt(|s| steps(s, &kernel)).or_else(|_| sliced::packed(s, &kernel))?;
    }
    rest.into_iter().try_for_each(|product| Kernel::of(s, product, cpu).and_then(|it| sliced::packed(s, &it)))
}

impl<'a> Kernel<'a> {
    fn of(s: &Schedule<'_>, product: Product, cpu: &'a Cpu) -> Result<Kernel<'a>> {
        let pattern = pattern_of(s, product.sum)?;
        let mut roles = Roles::of(s.ir(), &pattern).ok_or_else(no_product)?;
        // Tiles go along the last axis of the rows, which should have more than one point.
        if roles.rows.len() > 1 {
            roles.rows.sort_by_cached_key(|&axis| pattern.most(s.ir(), &[axis]).is_none_or(|most| most > 1));
        }
        let bits = pattern.writes[0].bits.next_power_of_two().max(8);
        let lanes = lanes(cpu, bits);
        // Lanes go along the axis that the result is stored in, unless they would be mostly empty.
        let filled = |axes: &[usize]| filling(pattern.size(axes[axes.len() - 1]), lanes);
        if filled(&roles.columns) <= 0.5 && filled(&roles.rows) > filled(&roles.columns) {
            std::mem::swap(&mut roles.rows, &mut roles.columns);
        }
        let is_float = !s.ir().ty(s.ir().operands(pattern.writes[0].op)[0]).is_signless();
        let has_pairs = cpu.arch == Arch::X86_64
            && pattern.reads.len() == 2
            && pattern.count(&roles.depth) != Some(1)
            && adds_short_products(s.ir(), &pattern);
        Ok(Kernel { product, pattern, roles, cpu, lanes, bytes: bits as i64 / 8, is_float, has_pairs })
    }

    fn row(&self) -> usize {
        self.roles.rows[self.roles.rows.len() - 1]
    }

    /// When the last of several axes of rows has one point, as when a batch of sequences each gain a token.
    fn has_rows_further_out(&self) -> Option<Cond> {
        let is_open = self.roles.rows.len() > 1 && self.wide_depth().len() == 1;
        is_open.then(|| Cond::le(&self.pattern.axes[self.row()].extent, 1))
    }

    fn column(&self) -> usize {
        self.roles.columns[self.roles.columns.len() - 1]
    }

    /// The axes of the depth that may have more than one point.
    fn wide_depth(&self) -> Vec<usize> {
        self.roles.depth.iter().copied().filter(|&axis| self.pattern.size(axis) != Some(1)).collect()
    }

    /// The reads that change along the depth.
    fn operands(&self) -> impl Iterator<Item = &Subscripts> {
        self.pattern.reads.iter().filter(|read| read.axes.iter().any(|axis| self.roles.depth.contains(axis)))
    }

    fn runs_deep(&self, read: &Subscripts) -> bool {
        self.wide_depth().last().is_some_and(|axis| read.contiguous.contains(axis))
    }

    /// Packs the operands that follow an axis, and gives each copy to `arrange`, which may be refused.
    fn pack(
        &self,
        s: &mut Schedule<'_>,
        (axis, at): (usize, LoopHandle),
        is_narrow: bool,
        is_wanted: impl Fn(&Subscripts) -> bool,
        arrange: impl Fn(&mut Schedule<'_>, BlockHandle, &Subscripts) -> Result<()>,
    ) -> Result<()> {
        for read in self.operands().filter(|read| read.axes.contains(&axis) && is_wanted(read)) {
            if is_first_read(s.ir(), self.pattern.block, read) {
                let buffer = BufferName::of(s.ir(), self.pattern.block, read.buffer);
                let copy = match is_narrow {
                    true => s.pack_narrow(self.product.sum, buffer, at)?,
                    false => s.pack(self.product.sum, buffer, Scope::Global, Some(at))?,
                };
                _ = s.attempt(|s| arrange(s, copy, read));
            }
        }
        Ok(())
    }

    /// Lays the sums out with the columns last, where the result has them elsewhere, so that only the
    /// write-back crosses the lanes.
    fn store_along_lanes(&self, s: &mut Schedule<'_>) {
        let (ir, store) = (s.ir(), &self.pattern.writes[0]);
        let (indices, column) =
            (ir.index_field(store.op, "indices"), self.pattern.block.variables(ir)[self.column()]);
        let axis = indices.iter().position(|index| index.as_var() == Some(column));
        if let Some(axis) = axis.filter(|_| !store.contiguous.contains(&self.column())) {
            let buffer = written_by(s, self.product.sum);
            _ = s.transform_layout(self.product.sum, buffer, indices.len(), |at| {
                [&at[..axis], &at[axis + 1..], &at[axis..=axis]].concat()
            });
        }
    }

    fn share_among_threads(&self, s: &mut Schedule<'_>, tasks: &[LoopHandle]) -> Result<()> {
        threads::share(s, tasks, self.pattern.work().map(|work| work / SPEED))
    }
}

fn adds_short_products(ir: &Body, pattern: &Pattern) -> bool {
    let is_short =
        |product: MulI| ir.operands(product.op()).iter().all(|&factor| fits_signed(ir, factor, 16));
    updates(ir, pattern.block).into_iter().flatten().any(|update| {
        update.combiner == Combiner::Sum
            && ir.ty(update.term) == Type::int(32)
            && ir.defined_by(update.term).is_some_and(is_short)
    })
}

/// Vectorizes the innermost loop of a block that has more than one iteration.
fn vectorize_innermost(s: &mut Schedule<'_>, block: BlockHandle, lanes: i64) -> Result<()> {
    let (loops, [last]) = (s.loops(block)?, innermost(s, block)?);
    let own = terrace_analysis::own_nest(s.ir(), live_block(s, block)).1.len();
    let last = loops.into_iter().rev().take(own).find(|&each| size_of(s, each) != Some(1)).unwrap_or(last);
    let lane =
        if size_of(s, last).is_some_and(|size| size <= lanes) { last } else { s.split(last, lanes)?[1] };
    s.vectorize(lane)
}

/// Copies an operand whose `steps` are contiguous and whose `columns` are not, as squares that are
/// transposed in registers. `between` are the loops between those two.
fn transpose_in_squares(
    s: &mut Schedule<'_>,
    [step, column]: [LoopHandle; 2],
    between: &[LoopHandle],
    lanes: i64,
) -> Result<()> {
    let side = lanes.min(8);
    let ([steps, step], [columns, column]) = (s.split(step, side)?, s.split(column, side)?);
    s.reorder(&[between, &[columns, steps, step, column]].concat())?;
    s.unroll(step)?;
    s.vectorize(column)
}
