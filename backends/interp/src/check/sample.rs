//! The order in which the elements of a large output are checked.

use num_integer::Integer;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

/// Neighbours are checked together, since lanes of one vector go wrong in different ways.
const RUN: usize = 4;
/// Tails of tiles and vectors lie within this distance of the end of an axis.
const TAIL: usize = 64;
/// Corners are taken over at most this many axes, and the others follow them.
const MAX_CORNER_AXES: usize = 5;
const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;

/// Every position at least once, and some more often: the corners, then edges and the interior by
/// turns. So any prefix is a fair sample.
pub(crate) fn positions(sizes: &[usize]) -> impl Iterator<Item = usize> + use<> {
    let sizes: Vec<usize> = sizes.iter().copied().filter(|&size| size != 1).collect();
    let count = if sizes.contains(&0) { 0 } else { sizes.iter().product() };
    let position = |sizes: &[usize], index: &mut dyn FnMut(usize, usize) -> usize| {
        sizes.iter().enumerate().fold(0, |outer, (axis, &size)| outer * size + index(axis, size))
    };
    let corner_count = if count == 0 { 0 } else { 1 << sizes.len().min(MAX_CORNER_AXES) };
    let corner =
        |bits: usize| position(&sizes, &mut |axis, size| (bits >> (axis % MAX_CORNER_AXES) & 1) * (size - 1));
    let corners: Vec<usize> = (0..corner_count).map(corner).collect();

    // Stepping by a coprime near the golden section visits every run, evenly from the start.
    let runs = usize::div_ceil(count, RUN);
    let stride = ((runs as f64 * GOLDEN_RATIO) as usize..).find(|stride| stride.gcd(&runs) == 1).unwrap_or(1);
    let mut random = SmallRng::seed_from_u64(0);
    let turns = (0..runs).flat_map(move |turn| {
        let start = (turn as u128 * stride as u128 % runs as u128) as usize * RUN;
        let edges: [usize; 2] = std::array::from_fn(|_| {
            let pinned = random.random_range(0..sizes.len().max(1));
            position(&sizes, &mut |axis, size| match (axis == pinned, random.random_range(0..4)) {
                (true, 0) => 0,
                (true, 1 | 2) => size - 1,
                (true, _) | (false, 0) => size - 1 - random.random_range(0..size.min(TAIL)),
                (false, _) => random.random_range(0..size),
            })
        });
        (start..count.min(start + RUN)).chain(edges)
    });
    corners.into_iter().chain(turns)
}
