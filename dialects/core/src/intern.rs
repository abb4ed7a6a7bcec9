//! Process-wide interning. Entries are never freed, which is what lets handles be plain `Copy`
//! references that any thread reads without a context or a lock.

use dashmap::DashSet;
use rustc_hash::FxBuildHasher;
use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

pub(crate) struct Interner<T: 'static>(LazyLock<DashSet<&'static T, FxBuildHasher>>);

impl<T: Hash + Eq + Sync> Interner<T> {
    pub(crate) const fn new() -> Self {
        Interner(LazyLock::new(DashSet::default))
    }

    pub(crate) fn intern(&self, value: T) -> Interned<T> {
        if let Some(found) = self.0.get(&value) {
            return Interned(*found);
        }
        let fresh: &'static T = Box::leak(Box::new(value));
        if self.0.insert(fresh) {
            return Interned(fresh);
        }
        Interned(*self.0.get(fresh).expect("another thread inserted it, and nothing is removed"))
    }
}

/// Equal values share one address, so the address is the identity. It differs between runs:
/// nothing that reaches the output may depend on the order of a map keyed by it.
pub(crate) struct Interned<T: 'static>(pub(crate) &'static T);

impl<T> Clone for Interned<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Interned<T> {}

impl<T> PartialEq for Interned<T> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl<T> Eq for Interned<T> {}

impl<T> Hash for Interned<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}
