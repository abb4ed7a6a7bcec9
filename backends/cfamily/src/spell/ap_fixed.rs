//! Fixed point in the vendor's `ap_fixed`, and the bits of any number. The vendor's sums and products are
//! exact, and converting one rounds and overflows it, as the `hls` ops do.

use super::Speller;
use crate::term::{Level, Term};
use crate::types::{CType, Number};
use terrace_dialects::hls::Format;
use terrace_dialects::hls::fixed::Predicate;
use terrace_ir::{Int, Type};

/// Within these, a value is a normal `double`.
const DOUBLE_BITS: u32 = 53;
const MAX_DOUBLE_FRACTION: i64 = 900;

fn format_of(x: &Term) -> Option<Format> {
    if let Number::Fixed(format) = x.ty.number { Some(format) } else { None }
}

/// The width of the vendor's sum of two numbers, which has room for a sign and a carry.
fn aligned_width(a: Format, b: Format) -> u32 {
    let whole = |format: Format| i64::from(format.width) - format.fraction;
    (whole(a).max(whole(b)) + a.fraction.max(b.fraction) + 2) as u32
}

/// The lowest bit of a part of a word: a number, after the value of a variable if there is one.
pub(crate) struct Start {
    pub variable: Option<String>,
    pub offset: u32,
}

impl Start {
    fn plus(&self, bits: u32) -> String {
        match (&self.variable, self.offset + bits) {
            (None, offset) => offset.to_string(),
            (Some(variable), 0) => variable.clone(),
            (Some(variable), offset) => format!("{variable} + {offset}"),
        }
    }

    /// The call that selects a part of this width.
    pub(crate) fn range(&self, width: u32) -> String {
        format!("range({}, {})", self.plus(width - 1), self.plus(0))
    }
}

impl Speller<'_> {
    /// It is converted at run time, so it is no constant to the printer, and gets a name.
    pub(super) fn fixed_literal(&mut self, bits: &Int, format: Format, ty: CType) -> Term {
        let is_double =
            |raw: &i64| raw.unsigned_abs() < 1 << DOUBLE_BITS && format.fraction.abs() < MAX_DOUBLE_FRACTION;
        match format.raw(bits).to_i64().filter(is_double) {
            Some(raw) => {
                self.construct(&format!("{:?}", raw as f64 * 0.5f64.powi(format.fraction as i32)), ty)
            }
            None => {
                let word = self.ap_literal(bits, format.width, false);
                self.fixed_of_word(&word, ty)
            }
        }
    }

    fn fixed_of_word(&mut self, word: &Term, ty: CType) -> Term {
        Term::call(&format!("{}<{}>", self.template("from_bits"), self.ty(ty)), [word], ty)
    }

    /// The bits of any scalar, as an `ap_uint`.
    pub(crate) fn word(&mut self, x: &Term) -> Term {
        match x.ty.number {
            Number::Fixed(_) => {
                self.construct(&format!("{}.range()", x.within(Level::Primary)), CType::ap(x.width, false))
            }
            Number::Float(_) => {
                let bits = self.reinterpret(x, x.ty.with_sign(false));
                self.construct(&bits.text, CType::ap(x.width, false))
            }
            _ => self.as_ap(x, false),
        }
    }

    /// The scalar whose bits are an `ap_uint`, or a range of one.
    pub(crate) fn of_word(&mut self, word: &Term, ty: Type) -> Term {
        let to = self.type_of(ty);
        match to.number {
            Number::Fixed(_) => self.fixed_of_word(word, to),
            Number::Float(_) => {
                let bits = self.narrowed(word, to.with_sign(false));
                self.reinterpret(&bits, to)
            }
            _ => self.narrowed(word, to),
        }
    }

    /// The value whose bits start at `start`.
    pub(crate) fn slice(&mut self, whole: &Term, start: &Start, width: u32, ty: Type) -> Term {
        let word = if whole.ty.is_vendor() { whole.clone() } else { self.word(whole) }.within(Level::Primary);
        if ty == Type::bool() {
            return Term::primary(format!("{word}[{}]", start.plus(0)), CType::BOOL).prefixed("(bool)");
        }
        let range = Term::primary(format!("{word}.{}", start.range(width)), CType::ap(width, false));
        self.of_word(&range, ty)
    }

    /// The same two values, with one sign. As C does, the vendor compares a signed number as unsigned
    /// if the other is unsigned, no narrower, and has 32 bits or more.
    fn comparable(&mut self, x: &Term, y: &Term) -> Option<[Term; 2]> {
        let (a, b) = (format_of(x)?, format_of(y)?);
        self.reach(aligned_width(a, b) + u32::from(a.is_signed != b.is_signed));
        Some([(x, a), (y, b)].map(|(value, own)| {
            if own.is_signed || a.is_signed == b.is_signed {
                return value.clone();
            }
            let signed = Format { width: own.width + 1, is_signed: true, ..own };
            self.as_vendor(value, CType { number: Number::Fixed(signed), lanes: None })
        }))
    }

    pub(crate) fn compare_fixed(&mut self, predicate: Predicate, x: &Term, y: &Term) -> Option<Term> {
        let [x, y] = self.comparable(x, y)?;
        Some(self.compare_values(predicate.of_integers(true), &x, &y))
    }

    /// An `hls.cast` without a float. An integer has a format too.
    pub(crate) fn cast_fixed(&mut self, x: &Term, [from, to]: [Format; 2], result: Type) -> Term {
        let value = if format_of(x).is_some() { x.clone() } else { self.as_ap(x, from.is_signed) };
        let converted = self.as_vendor(&value, CType { number: Number::Fixed(to), lanes: None });
        if Format::of(result).is_some() {
            return converted;
        }
        // Unlike the vendor's conversions to integers, this floors.
        let word = self.word(&converted);
        self.of_word(&word, result)
    }

    /// Arithmetic on fixed point. `expand-for-vitis` has expanded division and clamped shifts.
    pub(crate) fn on_fixed(&mut self, name: &str, x: &[Term], result: Type) -> Option<Term> {
        let (to, a) = (self.type_of(result), format_of(x.first()?)?);
        let b = x.get(1).and_then(format_of).unwrap_or(a);
        self.reach(if name == "hls.mul" { a.width + b.width } else { aligned_width(a, b) });
        let exact = match name {
            "hls.add" => x[0].infix("+", &x[1]),
            "hls.sub" => x[0].infix("-", &x[1]),
            "hls.mul" => x[0].infix("*", &x[1]),
            "hls.neg" => x[0].prefixed("-"),
            "hls.shl" | "hls.shr" => {
                let amount = self.signed_as(&x[1], false);
                x[0].infix(if name == "hls.shl" { "<<" } else { ">>" }, &amount)
            }
            "hls.min" | "hls.max" => {
                let operands = self.comparable(&x[0], &x[1])?;
                return Some(self.extreme_as(&name["hls.".len()..], &operands, to));
            }
            _ => return None,
        };
        Some(self.construct(&exact.text, to))
    }
}
