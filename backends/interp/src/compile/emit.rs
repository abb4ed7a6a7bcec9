//! Registers, constants and jumps of the function being compiled.

use crate::code::{Class, Function, Instr, Label, Reg, Slot};
use terrace_ir::{Datum, Loc, Map, Relation};

/// A forward jump whose target is not yet known.
#[must_use]
pub(crate) struct Pending(usize);

#[derive(Default)]
pub(crate) struct Emitter {
    code: Vec<Instr>,
    words: Vec<u64>,
    boxes: Vec<Datum>,
    constants: Map<u64, Reg>,
}

impl Emitter {
    pub(crate) fn push(&mut self, instr: Instr) {
        self.code.push(instr);
    }

    /// A fresh register that starts as `word`.
    pub(crate) fn variable(&mut self, word: u64) -> Reg {
        self.words.push(word);
        self.words.len() as Reg - 1
    }

    pub(crate) fn register(&mut self) -> Reg {
        self.variable(0)
    }

    pub(crate) fn slot(&mut self, class: Class) -> Slot {
        let reg = self.register();
        if class == Class::Boxed {
            self.boxes.resize(self.words.len(), 0.into());
        }
        Slot { reg, class }
    }

    /// A register that always holds `number`.
    pub(crate) fn number(&mut self, number: i64) -> Reg {
        let reg =
            self.constants.get(&(number as u64)).copied().unwrap_or_else(|| self.variable(number as u64));
        self.constants.insert(number as u64, reg);
        reg
    }

    pub(crate) fn constant(&mut self, datum: &Datum, class: Class) -> Slot {
        if class != Class::Boxed {
            return Slot { reg: self.number(class.word(datum) as i64), class };
        }
        let slot = self.slot(class);
        self.boxes[slot.reg as usize] = datum.clone();
        slot
    }

    pub(crate) fn assign(&mut self, to: Slot, from: Slot) {
        let (is_boxed, to, from) = (to.class == Class::Boxed, to.reg, from.reg);
        self.push(if is_boxed { Instr::MoveBoxed { to, from } } else { Instr::Move { to, from } });
    }

    pub(crate) fn copy(&mut self, from: Slot) -> Slot {
        let to = self.slot(from.class);
        self.assign(to, from);
        to
    }

    pub(crate) fn here(&self) -> Label {
        self.code.len() as Label
    }

    fn forward(&mut self, instr: Instr) -> Pending {
        self.push(instr);
        Pending(self.code.len() - 1)
    }

    pub(crate) fn jump(&mut self) -> Pending {
        self.forward(Instr::Jump { target: 0 })
    }

    pub(crate) fn jump_unless(&mut self, value: Reg, relation: Relation) -> Pending {
        self.forward(Instr::JumpUnless { value, relation, target: 0 })
    }

    /// Jumps if `variable >= end`.
    pub(crate) fn jump_unless_below(&mut self, variable: Reg, end: Reg) -> Pending {
        self.forward(Instr::Enter { variable, end, target: 0 })
    }

    /// Makes the next instruction the target of these jumps.
    pub(crate) fn land(&mut self, jumps: impl IntoIterator<Item = Pending>) {
        let here = self.here();
        for Pending(at) in jumps {
            match &mut self.code[at] {
                Instr::Jump { target } | Instr::JumpUnless { target, .. } | Instr::Enter { target, .. } => {
                    *target = here
                }
                _ => unreachable!("only jumps are pending"),
            }
        }
    }

    pub(crate) fn finish(mut self, inputs: Vec<Slot>, loc: Loc) -> Function {
        if !self.boxes.is_empty() {
            self.boxes.resize(self.words.len(), 0.into());
        }
        Function { code: self.code, words: self.words, boxes: self.boxes, inputs, loc }
    }
}
