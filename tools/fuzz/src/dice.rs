//! Random choices.

use rand::rngs::SmallRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use std::ops::RangeInclusive;

#[derive(Clone)]
pub(crate) struct Dice(SmallRng);

impl Dice {
    pub(crate) fn new(seed: u64, case: u64) -> Dice {
        let base: u64 = SmallRng::seed_from_u64(seed).random();
        Dice(SmallRng::seed_from_u64(base.wrapping_add(case)))
    }

    pub(crate) fn percent(&mut self, chance: u32) -> bool {
        self.0.random_ratio(chance, 100)
    }

    pub(crate) fn between(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.0.random_range(range)
    }

    pub(crate) fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    /// One of the options, unless there are none.
    pub(crate) fn pick<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        (!options.is_empty()).then(|| options[self.below(options.len())].clone())
    }

    pub(crate) fn one_of<T: Clone, const N: usize>(&mut self, options: [T; N]) -> T {
        options[self.below(N)].clone()
    }

    pub(crate) fn weighted<T: Copy>(&mut self, options: &[(usize, T)]) -> T {
        let ticket = self.below(options.iter().map(|(weight, _)| weight).sum());
        let mut tickets = options.iter().flat_map(|&(weight, option)| std::iter::repeat_n(option, weight));
        tickets.nth(ticket).expect("below the sum of the weights")
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        items.shuffle(&mut self.0);
    }
}
