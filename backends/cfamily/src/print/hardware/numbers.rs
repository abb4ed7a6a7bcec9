//! Choosing how an op on the vendor's numbers is spelled.

use super::super::Printer;
use crate::spell::Start;
use crate::term::{Level, Term};
use crate::types::CType;
use itertools::Itertools;
use terrace_dialects::arith::CmpI;
use terrace_dialects::hls::bits::{Window, Windowed};
use terrace_dialects::hls::fixed::{Cast, Cmp};
use terrace_dialects::number_width;
use terrace_ir::{Op, Type};

impl Printer<'_, '_> {
    /// `expand-for-vitis` leaves a position only where it keeps the part inside the word.
    fn start_of(&mut self, window: Window, position: Option<&Term>) -> Start {
        let variable = position.map(|position| {
            let low = match window.stride {
                1 if position.is_name() => return position.text.clone(),
                1 => position.text.clone(),
                stride => format!("{} * {stride}", position.within(Level::Primary)),
            };
            let name = self.unit.names.claim("low");
            self.out.definition(&name, format!("const int {name} = {low};"));
            name
        });
        Start { variable, offset: window.offset }
    }

    /// `None` for an op that C's own types and operators compute.
    pub(in crate::print) fn calculate_in_hardware(&mut self, op: Op, x: &[Term], ty: Type) -> Option<Term> {
        let ir = self.ir;
        if let Some(window) = ir.interface::<dyn Windowed>(op).map(|op| op.window(ir)) {
            let start = self.start_of(window, x.get(1));
            return Some(self.spell().slice(&x[0], &start, number_width(ty)?, ty));
        }
        let spell = self.spell();
        let is_vendor = x.iter().any(|x| x.ty.is_vendor()) || spell.type_of(ty).is_vendor();
        match ir.name(op).as_str() {
            "hls.count" | "math.ctpop" => Some(spell.count_in_hardware("count_ones", &x[0], ty)),
            "math.ctlz" => Some(spell.count_in_hardware("leading_zeros", &x[0], ty)),
            "math.cttz" => Some(spell.count_in_hardware("trailing_zeros", &x[0], ty)),
            "hls.reverse" => Some(spell.reverse(&x[0], ty)),
            "hls.bitcast" if is_vendor => {
                let word = spell.word(&x[0]);
                Some(if word.ty == spell.type_of(ty) { word } else { spell.of_word(&word, ty) })
            }
            "hls.bitcast" => spell.arithmetic("arith.bitcast", x, ty),
            "hls.cmp" => spell.compare_fixed(ir.cast::<Cmp>(op)?.predicate(ir), &x[0], &x[1]),
            "hls.cast" => {
                let [from, to] = ir.cast::<Cast>(op)?.formats(ir);
                Some(spell.cast_fixed(&x[0], [from?, to?], ty))
            }
            _ if !is_vendor => None,
            "arith.cmpi" => Some(spell.compare_ap(ir.cast::<CmpI>(op)?.predicate(ir), &x[0], &x[1])),
            name if ir.name(op).dialect() == "hls" => spell.on_fixed(name, x, ty),
            name => spell.on_ap(name, x, ty),
        }
    }

    /// Prints an op that writes ranges of a word, if it is one.
    pub(super) fn assemble_word(&mut self, op: Op) -> bool {
        let ir = self.ir;
        let replaced = ir.interface::<dyn Windowed>(op).map(|op| op.window(ir));
        let lowest = Start { variable: None, offset: 0 };
        let (base, mut start, parts) = match (ir.name(op).as_str(), replaced) {
            ("hls.concat", _) => (None, lowest, ir.operands(op).iter().rev().copied().collect_vec()),
            ("hls.pack", _) => (None, lowest, ir.operands(op).to_vec()),
            (_, Some(window)) if window.part.is_some() => {
                let position = window.position.map(|position| self.term(position));
                (Some(window.word), self.start_of(window, position.as_ref()), Vec::from_iter(window.part))
            }
            _ => return false,
        };
        let result = ir.results(op)[0];
        let (name, ty) = (self.name(result, "word"), ir.ty(result));
        let word = Term::primary(&name, CType::ap(number_width(ty).expect("checked to be a number"), false));
        let first = base.map_or("0".into(), |base| {
            let base = self.term(base);
            self.spell().word(&base).initialiser(word.ty).to_string()
        });
        let spelled = self.spell().ty(word.ty);
        self.out.declaration(&name, format!("{spelled} {name} = {first};"));
        for part in parts {
            let part = self.term(part);
            let bits = self.spell().word(&part);
            self.out.line(format!("{name}.{} = {bits};", start.range(part.width)));
            start.offset += part.width;
        }
        self.reads = false;
        let value = if self.spell().type_of(ty) == word.ty { word } else { self.spell().of_word(&word, ty) };
        self.define(result, value);
        true
    }
}
