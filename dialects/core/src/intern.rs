//! Process-wide interning. Entries are never freed, which is what lets handles be plain `Copy`
//! references that any thread reads without a context or a lock.

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

/// A fixed number, since asking for that of the cores reads several files at start-up.
const SHARDS: usize = 32;

pub(crate) type Table<K, V> = LazyLock<DashMap<K, V, FxBuildHasher>>;

pub(crate) const fn table<K: Hash + Eq, V>() -> Table<K, V> {
    LazyLock::new(|| DashMap::with_hasher_and_shard_amount(FxBuildHasher, SHARDS))
}

pub(crate) struct Interner<T: 'static>(Table<&'static T, ()>);

impl<T: Hash + Eq + Sync> Interner<T> {
    pub(crate) const fn new() -> Self {
        Interner(table())
    }

    pub(crate) fn intern(&self, value: T) -> Interned<T> {
        if let Some(found) = self.0.get(&value) {
            return Interned(*found.key());
        }
        // Another thread may have been first, and then its entry stands.
        Interned(*self.0.entry(Box::leak(Box::new(value))).or_default().key())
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
