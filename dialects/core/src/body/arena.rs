//! A growing array that can undo its changes.

use rustc_hash::FxHashMap;
use std::ops::Range;

/// Consecutive items of an arena.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    #[inline]
    pub(super) fn new(start: usize, len: usize) -> Span {
        Span { start: start as u32, end: u32::try_from(start + len).expect("ids fit 32 bits") }
    }

    #[inline]
    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// What a body does to all of its arenas alike.
pub(super) trait Journalled {
    fn begin(&mut self);
    fn end(&mut self, keep: bool);
    fn shrink_to_fit(&mut self);
}

#[derive(Clone)]
pub(super) struct Arena<T> {
    items: Vec<T>,
    /// One for each open transaction, the innermost last.
    journals: Vec<Journal<T>>,
}

#[derive(Clone)]
struct Journal<T> {
    len: usize,
    originals: FxHashMap<usize, T>,
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Arena { items: Vec::new(), journals: Vec::new() }
    }
}

impl<T: Clone> Arena<T> {
    pub(super) fn len(&self) -> usize {
        self.items.len()
    }

    pub(super) fn push(&mut self, item: T) -> usize {
        self.items.push(item);
        self.items.len() - 1
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> &T {
        &self.items[index]
    }

    #[inline]
    pub(super) fn slice(&self, span: Span) -> &[T] {
        &self.items[span.range()]
    }

    #[inline]
    pub(super) fn get_mut(&mut self, index: usize) -> &mut T {
        if self.in_transaction() {
            self.record(index);
        }
        &mut self.items[index]
    }

    #[inline(never)]
    fn record(&mut self, index: usize) {
        if let Some(journal) = self.journals.last_mut().filter(|journal| index < journal.len) {
            journal.originals.entry(index).or_insert_with(|| self.items[index].clone());
        }
    }

    pub(super) fn in_transaction(&self) -> bool {
        !self.journals.is_empty()
    }

    pub(super) fn reserve(&mut self, additional: usize) {
        _ = self.items.try_reserve(additional);
    }
}

impl<T> Journalled for Arena<T> {
    fn begin(&mut self) {
        self.journals.push(Journal { len: self.items.len(), originals: FxHashMap::default() });
    }

    fn end(&mut self, keep: bool) {
        let journal = self.journals.pop().expect("a transaction is open");
        if !keep {
            self.items.truncate(journal.len);
            for (index, original) in journal.originals {
                self.items[index] = original;
            }
        } else if let Some(outer) = self.journals.last_mut() {
            for (index, original) in journal.originals {
                if index < outer.len {
                    outer.originals.entry(index).or_insert(original);
                }
            }
        }
    }

    /// Shrinking copies, so a little spare room is left alone.
    fn shrink_to_fit(&mut self) {
        if self.items.capacity() - self.items.len() > self.items.len() / 8 {
            self.items.shrink_to_fit();
        }
    }
}
