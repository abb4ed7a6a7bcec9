//! Contractions, as every device sees them: reductions in which some operands do not depend on the
//! rows, and the others do not depend on the columns. Rows, columns and depth may each be several axes.

use crate::fusion::{absorb_epilogue, absorb_producers};
use crate::pattern::Pattern;
use crate::steps::{handle_of, pattern_of, written_by};
use terrace_analysis::updates;
use terrace_dialects::tir::{AxisKind, Scope};
use terrace_ir::{Atom, Body, Cond, Diagnostic, Result};
use terrace_schedule::{BlockHandle, Schedule};

/// The fewest filters in a group that make tiles worthwhile.
const MIN_GROUP: i64 = 8;

/// The positions of a contraction's axes. No operand depends on both a row and a column axis.
#[derive(Clone)]
pub(crate) struct Roles {
    pub(crate) batch: Vec<usize>,
    pub(crate) rows: Vec<usize>,
    /// They include the axis that the result is stored along, if any does.
    pub(crate) columns: Vec<usize>,
    pub(crate) depth: Vec<usize>,
}

impl Roles {
    pub(crate) fn of(ir: &Body, pattern: &Pattern) -> Option<Roles> {
        let ([_], [output]) = (&updates(ir, pattern.block)?[..], &pattern.writes[..]) else { return None };
        let (wide, depth) = (pattern.wide_spatial_axes(), pattern.positions(AxisKind::Reduce));
        let operands =
            || pattern.reads.iter().filter(|read| read.axes.iter().any(|axis| depth.contains(axis)));
        let users = |axis: usize| operands().map(|read| read.axes.contains(&axis)).collect::<Vec<_>>();
        let are_apart = |&(column, row): &(usize, usize)| {
            let (across, down) = (users(column), users(row));
            across.contains(&true) && down.contains(&true) && across.iter().zip(down).all(|(&a, b)| !(a && b))
        };
        let merit = |&(column, row): &(usize, usize)| (output.contiguous.contains(&column), column, row);
        let pairs = itertools::iproduct!(wide.clone(), wide.clone());
        let (column, row) = pairs.filter(are_apart).max_by_key(merit)?;
        let like = |axis: usize| wide.iter().copied().filter(|&other| users(other) == users(axis)).collect();
        let (rows, columns): (Vec<_>, Vec<_>) = (like(row), like(column));
        let mut batch = pattern.positions(AxisKind::Spatial);
        batch.retain(|axis| !rows.contains(axis) && !columns.contains(axis));
        Some(Roles { batch, rows, columns, depth: depth.clone() })
    }

    /// With only the innermost axis of the rows and of the columns, and the others as batch axes.
    pub(crate) fn narrowed(mut self) -> Roles {
        for group in [&mut self.rows, &mut self.columns] {
            self.batch.extend(group.drain(..group.len() - 1));
        }
        self
    }
}

/// A product, and the block that writes its result back through the epilogue.
#[derive(Clone, Copy)]
pub(crate) struct Product {
    pub(crate) sum: BlockHandle,
    pub(crate) write_back: BlockHandle,
}

impl Product {
    /// Takes cheap producers into the product's loads, and its consumers into a write-back.
    pub(crate) fn with_neighbours(
        s: &mut Schedule<'_>,
        pattern: &Pattern,
        scope: Scope,
    ) -> Result<(Product, Pattern, Roles)> {
        let sum = handle_of(s, pattern.block)?;
        let pattern = absorb_producers(s, sum, pattern)?;
        let roles = Roles::of(s.ir(), &pattern).ok_or_else(no_product)?;
        let write_back = s.cache_write(sum, scope, None)?;
        absorb_epilogue(s, write_back);
        Ok((Product { sum, write_back }, pattern, roles))
    }
}

/// Takes from `rest` the product as it runs where a condition holds, and leaves what runs elsewhere.
pub(crate) fn variant(
    s: &mut Schedule<'_>,
    rest: &mut Option<Product>,
    condition: Cond,
) -> Result<Option<Product>> {
    variant_if(s, rest, &[condition])
}

/// The same for where all of several conditions hold.
pub(crate) fn variant_if(
    s: &mut Schedule<'_>,
    rest: &mut Option<Product>,
    conditions: &[Cond],
) -> Result<Option<Product>> {
    let open: Vec<Cond> =
        conditions.iter().filter(|cond| cond.as_constant() != Some(true)).cloned().collect();
    let Some(product) = rest.filter(|_| open.iter().all(|cond| cond.as_constant().is_none())) else {
        return Ok(None);
    };
    if open.is_empty() {
        return Ok(rest.take());
    }
    let others = s.specialize(&[product.sum, product.write_back], &open)?;
    Ok(rest.replace(Product { sum: others[0], write_back: others[1] }))
}

/// Whether `rule` scheduled the block with its groups as a batch. If not, the block is as it was.
pub(crate) fn in_groups(
    s: &mut Schedule<'_>,
    pattern: &Pattern,
    rule: impl FnOnce(&mut Schedule<'_>, &Pattern) -> Option<Result<()>>,
) -> bool {
    let Some((axis, group)) = grouped_axis(s.ir(), pattern) else { return false };
    let outcome = s.attempt(|s| {
        let grouped = split_groups(s, pattern, axis, group)?;
        rule(s, &grouped).unwrap_or_else(|| Err(no_product()))
    });
    outcome.is_ok()
}

pub(crate) fn no_product() -> Diagnostic {
    terrace_ir::error!(terrace_ir::Loc::UNKNOWN, "it is no product in this form")
}

/// A spatial axis that an operand follows only in whole groups, as the channels of a grouped
/// convolution's input follow its filters, with the size of a group.
fn grouped_axis(ir: &Body, pattern: &Pattern) -> Option<(usize, i64)> {
    updates(ir, pattern.block)?;
    let (variables, mut found) = (pattern.block.variables(ir), None);
    for index in pattern.reads.iter().flat_map(|read| ir.index_field(read.op, "indices")) {
        index.for_each_atom(|atom| {
            if let Atom::FloorDiv(dividend, divisor) = atom
                && let Some(axis) = pattern
                    .wide_spatial_axes()
                    .into_iter()
                    .find(|&axis| dividend.as_var() == Some(variables[axis]))
                && let Some(group @ MIN_GROUP..) = divisor.as_constant()
                && pattern.size(axis).is_some_and(|size| size % group == 0)
            {
                found = Some((axis, group));
            }
        });
    }
    found
}

fn split_groups(s: &mut Schedule<'_>, pattern: &Pattern, axis: usize, group: i64) -> Result<Pattern> {
    let sum = handle_of(s, pattern.block)?;
    let loops = s.loops(sum)?;
    s.split(loops[axis], group)?;
    s.rebind(sum)?;
    let write_back = s.reindex(sum, written_by(s, sum))?;
    absorb_epilogue(s, write_back);
    pattern_of(s, sum)
}
