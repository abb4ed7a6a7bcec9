//! A growing array that can undo its changes.

use rustc_hash::FxHashMap;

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
    pub(super) fn get_mut(&mut self, index: usize) -> &mut T {
        let item = &mut self.items[index];
        if let Some(journal) = self.journals.last_mut()
            && index < journal.len
        {
            journal.originals.entry(index).or_insert_with(|| item.clone());
        }
        item
    }

    pub(super) fn in_transaction(&self) -> bool {
        !self.journals.is_empty()
    }

    pub(super) fn begin(&mut self) {
        self.journals.push(Journal { len: self.items.len(), originals: FxHashMap::default() });
    }

    pub(super) fn end(&mut self, keep: bool) {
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

    pub(super) fn reserve(&mut self, additional: usize) {
        _ = self.items.try_reserve(additional);
    }

    /// Shrinking copies, so a little spare room is left alone.
    pub(super) fn shrink_to_fit(&mut self) {
        if self.items.capacity() - self.items.len() > self.items.len() / 8 {
            self.items.shrink_to_fit();
        }
    }
}
