//! The tile of sums that stays in registers.

use super::Kernel;
use crate::cpu::filling;
use itertools::iproduct;

/// More rows than this need more addresses than there are registers for.
const MAX_ROWS: i64 = 8;
const MAX_VECTORS: i64 = 4;
/// Narrow elements are gathered and scattered lane by lane, which takes LLVM minutes for more columns.
const MAX_COLUMNS: i64 = 64;
/// Two units that each take four or five cycles need this many independent sums, with some to spare.
const SUMS_IN_FLIGHT: f64 = 11.0;
/// What a load costs beside a multiply-add, although the two overlap.
const LOAD_COST: f64 = 0.25;

/// Each of `rows` has `lines` times `vectors` vectors.
#[derive(Clone, Copy)]
pub(super) struct RegisterTile {
    pub(super) rows: i64,
    /// Along the last axis but one of the columns, such as the lines of a narrow image.
    pub(super) lines: i64,
    pub(super) vectors: i64,
}

impl RegisterTile {
    /// The tile that wastes the least on edges, latency and loads.
    pub(super) fn best(kernel: &Kernel<'_>, rows: Option<i64>, has_lines: bool) -> RegisterTile {
        let (pattern, columns) = (&kernel.pattern, &kernel.roles.columns);
        let line = columns.iter().rev().nth(1).filter(|_| has_lines);
        // Beside the sums: the vectors of one operand, one for the other, and one for a product.
        let is_fused = kernel.cpu.has_fma() && kernel.is_float;
        let registers = kernel.cpu.vector_registers() as i64 - 1 - i64::from(!is_fused);
        let speed = |tile: &RegisterTile| {
            let (vectors, sums) = (tile.lines * tile.vectors, (tile.rows * tile.lines * tile.vectors) as f64);
            let filled = filling(rows, tile.rows)
                * filling(pattern.size(kernel.column()), tile.vectors * kernel.lanes)
                * line.map_or(1.0, |&axis| filling(pattern.size(axis), tile.lines));
            // A vector comes from further away than a broadcast does.
            let loads = tile.rows as f64 + 2.0 * vectors as f64 + 0.6 * tile.lines as f64;
            filled * (sums / SUMS_IN_FLIGHT).min(1.0) / (1.0 + LOAD_COST * loads / sums)
        };
        iproduct!(1..=MAX_ROWS, 1..=if line.is_some() { MAX_VECTORS } else { 1 }, 1..=MAX_VECTORS)
            .filter(|(rows, lines, vectors)| (rows + 1) * lines * vectors <= registers)
            .filter(|(.., vectors)| vectors * kernel.lanes <= MAX_COLUMNS)
            .map(|(rows, lines, vectors)| RegisterTile { rows, lines, vectors })
            .max_by(|a, b| speed(a).total_cmp(&speed(b)))
            .expect("one vector fits")
    }
}
