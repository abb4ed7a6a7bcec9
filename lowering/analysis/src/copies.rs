//! Whether the hardware can make a `tile.copy`, and which way its tile then lies.

use crate::{Facts, known_factor, origin, position_in_storage, resolve};
use itertools::Itertools;
use terrace_dialects::Shaped;
use terrace_dialects::simt::{MAX_BULK_RANK, MAX_BULK_SIDE, PIECE_BYTES, SWIZZLE_ROWS, SWIZZLE_WIDTHS};
use terrace_dialects::tile::{Copy, Transfer};
use terrace_dialects::tir::For;
use terrace_ir::{Atom, Body, Cond, Expr, Relation, Result, Value, bail, ensure};

/// A copy whose rows are aligned pieces of 16 bytes, each of which is read whole or not at all.
pub struct Route {
    pub source: Value,
    /// The element that is read, and where it is. Both are resolved.
    pub indices: Vec<Expr>,
    pub guard: Vec<Cond>,
    pub tile: Value,
    /// For the loop over rows and the one along a row: its variable, its extent, and its axis of the tile.
    pub variables: [Value; 2],
    pub extents: [i64; 2],
    pub axes: [usize; 2],
    pub element_bytes: i64,
}

impl Route {
    pub fn of(ir: &Body, copy: Copy) -> Result<Route> {
        let Transfer { nest, load, tile, element_bytes } = copy.transfer(ir)?;
        let (source, loc, facts) = (load.buffer(ir), ir.loc(copy), Facts::at(ir, load.op()));
        // A loop that runs once would hide that a subscript is aligned.
        let runs_once = |each: &For| each.extent(ir).is(1) && !ir.contains(copy.op(), each.op());
        let only_value = |value| For::of_variable(ir, value).filter(runs_once).map(|each| each.lower(ir));
        let settle = |expr: &Expr| resolve(ir, &resolve(ir, expr).substitute(only_value));
        let indices = load.indices(ir).iter().map(settle).collect_vec();
        let guard = load.guard(ir).iter().map(|cond| cond.map(settle)).collect_vec();
        let shown = format!("{}[{}]", ir.show(&source), ir.show(&indices));
        let is_fixed = |value: Value| {
            !ir.is_defined_inside(value, copy.op())
                || nest.axes.iter().any(|&(variable, _)| variable == value)
        };
        let mut used = indices.iter().chain(guard.iter().map(|cond| &cond.expr)).flat_map(Expr::vars);
        ensure!(
            used.all(is_fixed),
            loc,
            "expected subscripts that need no arithmetic on data, found {shown}"
        );

        let position = position_in_storage(ir, source, &indices);
        let pieces = |at: usize| Pieces {
            variable: nest.axes[at].0,
            lanes: PIECE_BYTES / element_bytes,
            facts: &facts,
        };
        let Some(along) = [1, 0].into_iter().find(|&at| pieces(at).slope(&position) == Some(1)) else {
            bail!(loc, "expected consecutive elements along one loop of the copy, found {shown}");
        };
        ensure!(
            pieces(along).is_aligned(&position),
            loc,
            "cannot prove that the rows of {shown} start on multiples of {PIECE_BYTES} bytes; `specialize` on their length"
        );
        if let Some(cond) = guard.iter().find(|cond| !pieces(along).is_decided(cond)) {
            bail!(loc, "{} may hold for only a part of {PIECE_BYTES} bytes of {shown}", ir.show(cond));
        }
        let order = [1 - along, along];
        let ([rows, length], narrowest) = (order.map(|at| nest.axes[at].1), SWIZZLE_WIDTHS[2]);
        ensure!(
            rows % SWIZZLE_ROWS == 0 && length * element_bytes % narrowest == 0,
            loc,
            "expected a multiple of {SWIZZLE_ROWS} rows of a multiple of {narrowest} bytes, found {rows} of {}",
            length * element_bytes
        );
        let (variables, axes) = (order.map(|at| nest.axes[at].0), order.map(|at| tile.axes[at]));
        let route = Route {
            source,
            indices,
            guard,
            tile: tile.buffer,
            variables,
            extents: [rows, length],
            axes,
            element_bytes,
        };
        if copy.bulk(ir) {
            route
                .check_box(ir, &facts)
                .map_err(|reason| terrace_ir::error!(loc, "{reason}, found {shown}"))?;
        }
        Ok(route)
    }

    /// The axis of the source that the rows of a bulk copy run down.
    pub fn source_row_axis(&self) -> Option<usize> {
        self.indices.iter().positions(|index| index.uses(self.variables[0])).exactly_one().ok()
    }

    /// The engine reads a box, and gives zeros just where that leaves the buffer.
    fn check_box(&self, ir: &Body, facts: &Facts) -> Result<(), String> {
        let shaped = Shaped::of(ir.ty(self.source)).expect("verified to be a buffer");
        let (last, [down, along]) = (shaped.shape.len() - 1, self.variables);
        let steps =
            |axis: usize, variable| self.indices[axis].linear_in(variable).is_some_and(|it| it.0.is(1));
        let is_box = self.source_row_axis().is_some_and(|axis| axis != last && steps(axis, down))
            && steps(last, along)
            && !self.indices[..last].iter().any(|index| index.uses(along));
        let lanes = PIECE_BYTES / self.element_bytes;
        let inside = facts.with(&shaped.bounds(&self.indices));
        Err(match self.guard.iter().find(|cond| !inside.proves(cond)) {
            _ if !is_box || !origin(ir, self.source).is(0) => "expected a box of a whole buffer".into(),
            _ if last >= MAX_BULK_RANK || self.extents[0] > MAX_BULK_SIDE => {
                format!("expected at most {MAX_BULK_RANK} axes and {MAX_BULK_SIDE} rows")
            }
            _ if known_factor(&shaped.shape[last], lanes, facts) < lanes => {
                format!("expected a buffer whose rows are provably multiples of {PIECE_BYTES} bytes")
            }
            Some(cond) => format!("expected a guard that holds in all of the buffer, not {}", ir.show(cond)),
            None => return Ok(()),
        })
    }
}

/// A loop from 0, cut into runs of so many lanes.
struct Pieces<'a> {
    variable: Value,
    lanes: i64,
    facts: &'a Facts,
}

impl Pieces<'_> {
    /// Whether an expression is a multiple of the lanes at the start of each piece.
    fn is_aligned(&self, expr: &Expr) -> bool {
        let at_start = expr.with(self.variable, &(Expr::from(self.variable) * self.lanes));
        known_factor(&at_start, self.lanes, self.facts) == self.lanes
    }

    /// By how much an expression grows from each lane of a piece to the next, if that is constant.
    fn slope(&self, expr: &Expr) -> Option<i64> {
        expr.terms().iter().try_fold(0i64, |sum, (atoms, coefficient)| {
            let slopes: Vec<i64> =
                atoms.iter().map(|atom| self.slope_of_atom(atom)).collect::<Option<_>>()?;
            match slopes[..] {
                [slope] => sum.checked_add(slope.checked_mul(*coefficient)?),
                _ => slopes.iter().all(|&slope| slope == 0).then_some(sum),
            }
        })
    }

    fn slope_of_atom(&self, atom: &Atom) -> Option<i64> {
        let Some((a, b)) = atom.operands() else { return Some(atom.uses(self.variable).into()) };
        let stays_in_period =
            || self.is_aligned(a) && b.as_constant().is_some_and(|b| b > 0 && b % self.lanes == 0);
        match (atom, terrace_ir::recurse(|| self.slope(a))?, terrace_ir::recurse(|| self.slope(b))?) {
            (_, 0, 0) => Some(0),
            (Atom::FloorDiv(..), 1, 0) if stays_in_period() => Some(0),
            (Atom::Mod(..), 1, 0) if stays_in_period() => Some(1),
            _ => None,
        }
    }

    /// Whether all the lanes of a piece agree on a condition.
    fn is_decided(&self, Cond { expr, relation }: &Cond) -> bool {
        match (self.slope(expr), relation) {
            (Some(0), _) => true,
            (Some(1), Relation::NonNegative) => self.is_aligned(expr),
            (Some(-1), Relation::NonNegative) => self.is_aligned(&(expr + 1)),
            _ => false,
        }
    }
}
