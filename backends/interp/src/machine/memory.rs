//! The elements of tensors and buffers.

use super::Frame;
use crate::bounds::{Bound, Spread};
use crate::code::{Alloc, Blur, Class, NO_STORAGE, Origin, Program, Slot};
use bytemuck::allocation::try_zeroed_vec;
use terrace_ir::{Datum, Loc, Result, bail, error};

/// The most elements that may exist at once.
const MAX_ELEMENTS: usize = 1 << 30;

const UNWRITTEN: u32 = 0;
const WRITTEN: u32 = 1;
/// The mark of the element whose spread is the first in the list.
const FIRST_SPREAD: u32 = 2;

pub(crate) struct Storage {
    pub class: Class,
    /// The elements, unless they are boxed.
    pub words: Vec<u64>,
    boxes: Vec<Datum>,
    /// The state of each element. Empty if all are given.
    marks: Vec<u32>,
    spreads: Vec<Spread>,
    pub origin: Origin,
    /// The frame whose code made it.
    pub frame: usize,
    /// Counts up with each allocation, so that storage which is reused is a different one.
    pub serial: u64,
    pub loc: Loc,
}

impl Storage {
    fn empty(class: Class, origin: Origin, loc: Loc) -> Storage {
        let (words, boxes, marks, spreads) = Default::default();
        Storage { class, words, boxes, marks, spreads, origin, frame: 0, serial: 0, loc }
    }

    pub(crate) fn len(&self) -> usize {
        self.words.len() + self.boxes.len()
    }

    /// Makes it `len` elements, none of them written. `None` if memory runs out.
    fn reset(&mut self, len: usize) -> Option<()> {
        self.spreads.clear();
        if len == self.len() {
            self.marks.fill(UNWRITTEN);
            return Some(());
        }
        self.marks = try_zeroed_vec(if self.origin == Origin::Given { 0 } else { len }).ok()?;
        if self.class == Class::Boxed {
            self.boxes.try_reserve_exact(len.saturating_sub(self.boxes.len())).ok()?;
            self.boxes.resize(len, 0.into());
        } else {
            self.words = try_zeroed_vec(len).ok()?;
        }
        Some(())
    }

    pub(crate) fn is_written(&self, position: usize) -> bool {
        self.marks.get(position) != Some(&UNWRITTEN)
    }

    /// Declares that every element has been given its first value.
    pub(crate) fn mark_written(&mut self) {
        self.marks.fill(WRITTEN);
    }

    pub(crate) fn get(&self, position: usize) -> Datum {
        match self.class {
            Class::Boxed => self.boxes[position].clone(),
            class => class.datum(self.words[position]),
        }
    }

    /// Gives an element its first value.
    pub(crate) fn fill(&mut self, position: usize, datum: Datum) {
        match self.class {
            Class::Boxed => self.boxes[position] = datum,
            class => self.words[position] = class.word(&datum),
        }
    }

    pub(crate) fn bound(&self, position: usize) -> Bound {
        match self.marks.get(position) {
            Some(&mark @ FIRST_SPREAD..) => {
                let word = self.words.get(position).copied().unwrap_or(0);
                self.spreads[(mark - FIRST_SPREAD) as usize].bound(self.class, word)
            }
            _ => Bound::Exact,
        }
    }

    /// False if the element has not been written.
    #[inline(always)]
    pub(crate) fn load(&self, position: usize, frame: &mut Frame, to: Slot) -> bool {
        let mark = self.marks.get(position).copied().unwrap_or(WRITTEN);
        match self.words.get(position) {
            Some(&word) => frame.words[to.reg as usize] = word,
            None => frame.boxes[to.reg as usize] = self.boxes[position].clone(),
        }
        if let Some(spread) = frame.spreads.get_mut(to.reg as usize) {
            match mark.checked_sub(FIRST_SPREAD) {
                Some(at) => *spread = self.spreads[at as usize],
                None => *spread = Spread::EXACT,
            }
        }
        mark != UNWRITTEN
    }

    /// False if the storage may not be written.
    #[inline(always)]
    pub(crate) fn store(&mut self, position: usize, frame: &Frame, from: Slot) -> bool {
        if self.origin == Origin::Given {
            return false;
        }
        match self.words.get_mut(position) {
            Some(word) => *word = frame.words[from.reg as usize],
            None => self.boxes[position] = frame.boxes[from.reg as usize].clone(),
        }
        match frame.spreads.get(from.reg as usize) {
            Some(spread) => self.set_spread(position, spread),
            None => self.marks[position] = WRITTEN,
        }
        true
    }

    /// As [`Storage::store`], for a value that is in no register.
    pub(crate) fn put(&mut self, position: usize, datum: Datum, spread: &Spread) -> bool {
        if self.origin == Origin::Given {
            return false;
        }
        self.fill(position, datum);
        self.set_spread(position, spread);
        true
    }

    #[inline]
    fn set_spread(&mut self, position: usize, spread: &Spread) {
        match (self.marks[position], spread) {
            (mark @ FIRST_SPREAD.., _) => self.spreads[(mark - FIRST_SPREAD) as usize] = *spread,
            (_, Spread::Bound(Bound::Exact)) => self.marks[position] = WRITTEN,
            _ => {
                self.marks[position] = FIRST_SPREAD + self.spreads.len() as u32;
                self.spreads.push(*spread);
            }
        }
    }

    fn blur(&mut self, position: usize) {
        if self.origin != Origin::Given && self.is_written(position) {
            self.set_spread(position, &Spread::ANY);
        }
    }
}

#[derive(Default)]
pub(crate) struct Memory {
    pub storages: Vec<Storage>,
    /// The numbers of the storages that were released.
    free: Vec<usize>,
    live_elements: usize,
    allocations: u64,
}

impl Memory {
    /// A memory that holds the program's constants.
    pub(crate) fn new(program: &Program) -> Result<Memory> {
        let mut memory = Memory::default();
        for constant in &program.constants {
            let class = Class::of(constant.data.ty().scalar());
            let number = memory.add(class, Origin::Given, &constant.shape, "a constant", constant.loc)?;
            let storage = &mut memory.storages[number];
            (0..storage.len()).for_each(|position| storage.fill(position, constant.data.get(position)));
        }
        Ok(memory)
    }

    /// The serial number that the next allocation will get.
    pub(crate) fn next_serial(&self) -> u64 {
        self.allocations
    }

    /// Makes a storage, and returns its number.
    pub(crate) fn add(
        &mut self,
        class: Class,
        origin: Origin,
        shape: &[usize],
        name: &str,
        loc: Loc,
    ) -> Result<usize> {
        self.storages.push(Storage::empty(class, origin, loc));
        self.reset(self.storages.len() - 1, shape, name)?;
        Ok(self.storages.len() - 1)
    }

    fn reset(&mut self, number: usize, shape: &[usize], name: &str) -> Result<()> {
        let storage = &mut self.storages[number];
        let (others, loc) = (self.live_elements - storage.len(), storage.loc);
        let len =
            if shape.contains(&0) { 0 } else { shape.iter().fold(1, |len, &size| size.saturating_mul(len)) };
        if len > MAX_ELEMENTS - others {
            bail!(
                loc,
                "cannot allocate {name} of shape {shape:?}: the interpreter's limit is {MAX_ELEMENTS} elements at \
                 once, and {others} are in use"
            );
        }
        storage.reset(len).ok_or_else(|| error!(loc, "out of memory for {name} of shape {shape:?}"))?;
        storage.serial = self.allocations;
        (self.live_elements, self.allocations) = (others + len, self.allocations + 1);
        Ok(())
    }

    pub(crate) fn alloc(&mut self, alloc: &Alloc, frame: &mut Frame, frame_number: usize) -> Result<()> {
        let shape: smallvec::SmallVec<[usize; 4]> =
            alloc.shape.iter().map(|&size| frame.words[size as usize] as usize).collect();
        let number = &mut frame.words[alloc.window.storage as usize];
        if *number == NO_STORAGE {
            let empty = Storage::empty(alloc.class, alloc.origin, alloc.site.loc);
            let (fresh, place) = (Storage { frame: frame_number, ..empty }, self.free.pop());
            *number = place.unwrap_or(self.storages.len()) as u64;
            frame.storages.push(*number as usize);
            match place {
                Some(place) => self.storages[place] = fresh,
                None => self.storages.push(fresh),
            }
        }
        let number = *number as usize;
        self.reset(number, &shape, &alloc.site.text)?;
        if alloc.origin == Origin::Overread {
            self.storages[number].mark_written();
        }
        frame.words[alloc.window.end as usize] = self.storages[number].len() as u64;
        Ok(())
    }

    pub(crate) fn release(&mut self, numbers: impl IntoIterator<Item = usize>) {
        for number in numbers {
            let storage = &mut self.storages[number];
            self.live_elements -= storage.len();
            *storage = Storage::empty(storage.class, storage.origin, storage.loc);
            self.free.push(number);
        }
    }

    pub(crate) fn blur(&mut self, blur: &Blur, frame: &Frame) {
        let word = |reg: u32| frame.words[reg as usize] as usize;
        for access in &blur.elements {
            let storage = &mut self.storages[word(access.window.storage)];
            access.position(&frame.words).into_iter().for_each(|position| storage.blur(position));
        }
        for window in &blur.buffers {
            let storage = &mut self.storages[word(window.storage)];
            let positions = word(window.start) as isize..word(window.end) as isize;
            positions.for_each(|position| storage.blur(position as usize));
        }
    }
}
