//! What ops do besides giving results, by their traits.

use crate::{Body, Op, Traits};

/// What running an op may do besides giving its results.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct Effects {
    /// It may read, or fail on a bad address.
    pub reads: bool,
    /// It may write, or do anything else that must not be lost.
    pub writes: bool,
    /// It may make fresh storage.
    pub allocates: bool,
}

impl Body {
    /// The effects of an op, computed from what it holds where it is declared recursive.
    pub fn effects(&self, op: Op) -> Effects {
        let traits = self.name(op).traits();
        let declared = Traits::PURE | Traits::READS | Traits::WRITES | Traits::ALLOCATES | Traits::RECURSIVE;
        let unknown = !traits.intersects(declared);
        let mut effects = Effects {
            reads: unknown || traits.contains(Traits::READS),
            writes: unknown || traits.contains(Traits::WRITES),
            allocates: traits.contains(Traits::ALLOCATES),
        };
        if traits.contains(Traits::RECURSIVE) {
            for inner in self.blocks_of(op).flat_map(|block| self.ops(block)) {
                let inner = crate::recurse(|| self.effects(inner));
                effects.reads |= inner.reads;
                effects.writes |= inner.writes;
                effects.allocates |= inner.allocates;
            }
        }
        effects
    }

    /// Whether erasing the op would change nothing.
    pub fn is_dead(&self, op: Op) -> bool {
        self.results(op).iter().all(|&result| !self.is_used(result))
            && !self.has(op, Traits::TERMINATOR)
            && !self.effects(op).writes
    }

    /// Whether clean-ups must move nothing into or out of the op: it is sealed, or nothing is known of it.
    pub fn is_sealed(&self, op: Op) -> bool {
        self.has(op, Traits::SEALED) || self.name(op).def().is_none()
    }
}
