//! The registers of one call.

use crate::bounds::{Bound, Spread};
use crate::code::{Apply, Class, Group, Program, Slot};
use smallvec::SmallVec;
use terrace_ir::Datum;

#[derive(Clone)]
pub(crate) struct Frame {
    pub function: usize,
    pub words: Vec<u64>,
    pub boxes: Vec<Datum>,
    /// One for each register, or none if bounds are not tracked.
    pub spreads: Vec<Spread>,
    /// The storages that end with the call.
    pub storages: Vec<usize>,
}

impl Frame {
    pub(crate) fn new(program: &Program, function: usize) -> Frame {
        let (words, boxes) =
            (program.functions[function].words.clone(), program.functions[function].boxes.clone());
        let spreads = vec![Spread::EXACT; if program.mode.tracks_bounds { words.len() } else { 0 }];
        Frame { function, words, boxes, spreads, storages: Vec::new() }
    }

    #[inline]
    pub(crate) fn get(&self, slot: Slot) -> Datum {
        match slot.class {
            Class::Boxed => self.boxes[slot.reg as usize].clone(),
            class => class.datum(self.words[slot.reg as usize]),
        }
    }

    /// Sets a register to a value that is certain.
    #[inline]
    pub(crate) fn set(&mut self, slot: Slot, datum: &Datum) {
        match slot.class {
            Class::Boxed => self.boxes[slot.reg as usize] = datum.clone(),
            class => self.words[slot.reg as usize] = class.word(datum),
        }
        if let Some(spread) = self.spreads.get_mut(slot.reg as usize) {
            *spread = Spread::EXACT;
        }
    }

    #[inline]
    pub(crate) fn bound(&self, slot: Slot) -> Bound {
        let at = slot.reg as usize;
        self.spreads.get(at).map_or(Bound::Exact, |spread| spread.bound(slot.class, self.words[at]))
    }

    /// Copies values from another frame.
    pub(crate) fn receive(&mut self, targets: &[Slot], other: &Frame, sources: &[Slot]) {
        for (&to, &from) in targets.iter().zip(sources) {
            self.set(to, &other.get(from));
            if let Some(&spread) = other.spreads.get(from.reg as usize) {
                self.spreads[to.reg as usize] = spread;
            }
        }
    }

    pub(crate) fn apply(&mut self, apply: &Apply) {
        let get = |group: &Group| match group.is_vector {
            true => group.slots.iter().map(|&slot| self.get(slot)).collect(),
            false => self.get(group.slots[0]),
        };
        let outcome = match &apply.operands[..] {
            [a] => (apply.kernel)(&[get(a)]),
            [a, b] => (apply.kernel)(&[get(a), get(b)]),
            operands => (apply.kernel)(&operands.iter().map(get).collect::<SmallVec<[Datum; 4]>>()),
        };
        let results = if apply.results.len() == 1 { std::slice::from_ref(&outcome) } else { outcome.lanes() };
        for (group, result) in apply.results.iter().zip(results) {
            let lanes = if group.is_vector { result.lanes() } else { std::slice::from_ref(result) };
            group.slots.iter().zip(lanes).for_each(|(&slot, lane)| self.set(slot, lane));
        }
    }
}
