//! A table from the names of values to what they stand for.

use terrace_ir::{Map, Value};

#[derive(Clone, Copy)]
pub struct Binding {
    /// The first of the values that share the name, or `None` if their op had an error.
    pub first: Option<Value>,
    pub count: u32,
    /// The offset of the name.
    pub at: u32,
    pub region: u32,
}

/// Printed text numbers its values in order, and an array finds those without the cache misses of a
/// hash table.
#[derive(Default)]
pub struct Bindings<'a> {
    /// The numbers from `base` on.
    numbered: Vec<Option<Binding>>,
    base: u32,
    others: Map<&'a str, Option<Binding>>,
    /// `others` holds a number past the end of the array, which therefore must not grow.
    has_other_numbers: bool,
}

/// The number that a name is, if it is written as numbers are printed.
pub fn number_of(name: &str) -> Option<u32> {
    match name.as_bytes() {
        [b'0'] => Some(0),
        digits @ [b'1'..=b'9', ..] if digits.len() < 10 => digits.iter().try_fold(0, |number, digit| {
            digit.is_ascii_digit().then(|| number * 10 + u32::from(digit - b'0'))
        }),
        _ => None,
    }
}

impl<'a> Bindings<'a> {
    fn position(&self, name: &str) -> Option<usize> {
        Some(number_of(name)?.checked_sub(self.base)? as usize)
    }

    pub fn get(&self, name: &str) -> Option<&Binding> {
        match self.position(name).and_then(|position| self.numbered.get(position)) {
            Some(slot) => slot.as_ref(),
            None => self.others.get(name)?.as_ref(),
        }
    }

    /// The entry of a name, which is added if there is none.
    pub fn slot(&mut self, name: &'a str) -> &mut Option<Binding> {
        if self.numbered.is_empty() {
            self.base = number_of(name).unwrap_or_default();
        }
        // An op's results are defined after the values in its regions, but numbered before them.
        const WIDEST_GAP: usize = 16;
        match self.position(name) {
            Some(position) if position < self.numbered.len() => &mut self.numbered[position],
            Some(position) if position <= self.numbered.len() + WIDEST_GAP && !self.has_other_numbers => {
                self.numbered.resize(position + 1, None);
                &mut self.numbered[position]
            }
            position => {
                self.has_other_numbers |= position.is_some();
                self.others.entry(name).or_default()
            }
        }
    }

    /// The names that could be misspelled.
    pub fn words(&self) -> impl Iterator<Item = &'a str> {
        self.others.keys().copied()
    }
}
