//! A table from the names of values to what they stand for.

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use terrace_ir::Value;

#[derive(Clone, Copy)]
pub(crate) struct Binding {
    /// The first of the values that share the name, or `None` if their op had an error.
    pub first: Option<Value>,
    pub count: u32,
    /// The offset of the name.
    pub at: u32,
    pub region: u32,
}

#[derive(Default)]
pub(crate) struct Bindings<'a> {
    /// In the order of the text, so that only the small table of positions is touched at random.
    entries: Vec<(&'a str, Binding)>,
    positions: HashTable<u32>,
}

/// Printers count in the ends of names, as in `%7` and `%cst_12`. Those that differ only in the last
/// byte get neighbouring places, which spares a long function most of its cache misses.
fn hash(name: &str) -> u64 {
    let (&last, stem) = name.as_bytes().split_last().unwrap_or((&0, &[]));
    // The table takes a place from the low bits, and a tag from the top seven.
    FxBuildHasher.hash_one(stem).wrapping_add(u64::from(last).wrapping_mul(1 << 57 | 1))
}

impl<'a> Bindings<'a> {
    pub(crate) fn reserve(&mut self, names: usize) {
        _ = self.entries.try_reserve(names);
        _ = self.positions.try_reserve(names, |&at| hash(self.entries[at as usize].0));
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Binding> {
        let entry = |&at: &u32| &self.entries[at as usize];
        self.positions.find(hash(name), |at| entry(at).0 == name).map(|at| &entry(at).1)
    }

    /// Adds a name, or returns the binding that it already has.
    pub(crate) fn insert(&mut self, name: &'a str, binding: Binding) -> Option<&mut Binding> {
        let (fresh, name_at) = (self.entries.len() as u32, |&at: &u32| self.entries[at as usize].0);
        let entry = self.positions.entry(hash(name), |at| name_at(at) == name, |at| hash(name_at(at)));
        match *entry.or_insert(fresh).get() {
            at if at == fresh => {
                self.entries.push((name, binding));
                None
            }
            at => Some(&mut self.entries[at as usize].1),
        }
    }

    /// The names that could be misspelled.
    pub(crate) fn words(&self) -> impl Iterator<Item = &'a str> {
        let is_word = |name: &&str| !name.starts_with(|first: char| first.is_ascii_digit());
        self.entries.iter().map(|&(name, _)| name).filter(is_word)
    }
}
