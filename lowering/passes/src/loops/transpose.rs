//! Transposing a tile that is held in vectors, by shuffles of two vectors each.

use terrace_dialects::tir::Shuffle;
use terrace_ir::{Builder, Value};

/// The span within which CPUs interleave two vectors in one instruction.
const INTERLEAVE_BITS: usize = 128;

/// Turns `rows` of `width` lanes into `width` columns of one lane for each row. `width` is a power
/// of two, and no more than the next power of two from the number of rows.
pub(super) fn rows_to_columns(builder: &mut Builder<'_>, rows: &[Value], width: usize) -> Vec<Value> {
    let padded = rows.len().next_power_of_two();
    let mut joined: Vec<_> = (0..padded).map(|row| rows[row.min(rows.len() - 1)]).collect();
    // Each vector holds several rows side by side, and so they form squares side by side.
    while joined.len() > width {
        let lanes = 2 * lanes_of(builder, joined[0]);
        let pair =
            |at: usize| (at / width * 2 * width + at % width, at / width * 2 * width + at % width + width);
        let pairs = (0..joined.len() / 2).map(pair);
        joined = pairs.map(|(a, b)| shuffle(builder, joined[a], joined[b], 0..lanes)).collect();
    }
    let columns = transpose_squares(builder, joined);
    columns.into_iter().map(|column| slice(builder, column, 0, rows.len())).collect()
}

/// The inverse of [`rows_to_columns`].
pub(super) fn columns_to_rows(builder: &mut Builder<'_>, columns: &[Value]) -> Vec<Value> {
    let (width, height) = (columns.len(), lanes_of(builder, columns[0]));
    let padded =
        columns.iter().map(|&column| slice(builder, column, 0, height.next_power_of_two())).collect();
    let joined = transpose_squares(builder, padded);
    (0..height).map(|row| slice(builder, joined[row % width], row / width * width, width)).collect()
}

/// Transposes each square of the matrix whose rows these are.
fn transpose_squares(builder: &mut Builder<'_>, mut rows: Vec<Value>) -> Vec<Value> {
    let (side, lanes) = (rows.len(), lanes_of(builder, rows[0]));
    let bits = builder.ty(rows[0]).scalar().bit_width().expect("a vector holds numbers") as usize;
    let group = (INTERLEAVE_BITS / bits.next_power_of_two()).clamp(1, side);
    // Interleaving rows half a group apart, once for each bit, transposes every group-by-group block.
    for _ in 0..group.ilog2() {
        let interleaved = |row: usize| {
            let (source, half) = (row / group * group + row % group / 2, row % 2 * group / 2);
            let pick = move |lane: usize| lane % 2 * lanes + lane / group * group + half + lane % group / 2;
            shuffle(builder, rows[source], rows[source + group / 2], (0..lanes).map(pick))
        };
        rows = (0..side).map(interleaved).collect();
    }
    // Then blocks trade places across the diagonal, in ever larger pieces.
    for distance in (group.ilog2()..side.ilog2()).map(|bit| 1usize << bit) {
        let traded = |row: usize| {
            let source = |lane: usize| if lane & distance == 0 { 0 } else { lanes };
            let pick = move |lane: usize| source(lane) + ((lane & !distance) | (row & distance));
            shuffle(builder, rows[row & !distance], rows[row | distance], (0..lanes).map(pick))
        };
        rows = (0..side).map(traded).collect();
    }
    rows
}

/// `count` lanes from `start` on. Lanes past the end repeat the last one.
fn slice(builder: &mut Builder<'_>, vector: Value, start: usize, count: usize) -> Value {
    let lanes = lanes_of(builder, vector);
    if (start, count) == (0, lanes) {
        return vector;
    }
    shuffle(builder, vector, vector, (start..start + count).map(|lane| lane.min(lanes - 1)))
}

fn shuffle(builder: &mut Builder<'_>, a: Value, b: Value, lanes: impl Iterator<Item = usize>) -> Value {
    Shuffle::emit(builder, a, b, lanes.map(|lane| lane as i64).collect())
}

fn lanes_of(builder: &Builder<'_>, vector: Value) -> usize {
    builder.ty(vector).lanes().expect("verified to be a vector")
}
