//! Constants, with their exact bits.

use super::Speller;
use crate::term::Term;
use crate::types::{CType, Number};
use itertools::Itertools;
use terrace_dialects::number_width;
use terrace_ir::{Datum, FloatKind, Int, Type};

/// From here on, an unsigned number is more likely a pattern of bits than a count.
const LEAST_HEXADECIMAL: u64 = 1 << 15;

impl Speller<'_> {
    /// A scalar or vector constant of the IR.
    pub(crate) fn constant(&mut self, datum: &Datum, ty: Type) -> Term {
        let (spelled, width) = (self.type_of(ty), number_width(ty.scalar()).expect("a number"));
        if let Some(scalar) = datum.splat() {
            return self.literal(scalar, spelled, width);
        }
        let lanes =
            datum.lanes().iter().map(|lane| self.literal(lane, spelled.scalar(), width)).collect_vec();
        self.vector_of(&lanes, spelled).exact(width)
    }

    pub(crate) fn int(&mut self, value: impl Into<Int>, ty: CType) -> Term {
        self.literal(&value.into().wrap(ty.bits()).into(), ty, ty.bits())
    }

    pub(crate) fn zero(&mut self, ty: CType) -> Term {
        if ty.is_int() { self.int(0i64, ty) } else { self.literal(&Datum::Float(0), ty, ty.bits()) }
    }

    /// A scalar of this width, in every lane of `ty`.
    pub(crate) fn literal(&mut self, scalar: &Datum, ty: CType, width: u32) -> Term {
        let term = match ty.number {
            _ if ty.is_vector() => {
                let lane = self.literal(scalar, ty.scalar(), width);
                self.splat(&lane, ty)
            }
            Number::Ap { is_signed, .. } => return self.ap_literal(scalar.int(), width, is_signed),
            Number::Fixed(format) => return self.fixed_literal(scalar.int(), format, ty),
            Number::Bool => Term::primary(scalar.is_true().to_string(), ty),
            Number::Int { is_signed: true, .. } => self.signed_literal(&scalar.int().wrap(width), ty),
            Number::Int { .. } => self.unsigned_literal(&scalar.int().unsigned(width), ty),
            Number::Float(kind) => self.float_literal(kind, scalar.bits(), ty),
        };
        term.exact(width).with_constant(scalar.clone())
    }

    fn signed_literal(&mut self, value: &Int, ty: CType) -> Term {
        match value.to_i64() {
            // The magnitudes of these are not of their own type.
            Some(least @ (i64::MIN | -0x8000_0000)) if self.flavour.gpu().is_some() => {
                Term::primary(format!("({} - 1)", least + 1), ty)
            }
            Some(i64::MIN) => Term::primary("INT64_MIN", ty),
            Some(-0x8000_0000) => Term::primary("INT32_MIN", ty),
            Some(small @ ..0) => Term::primary(small.unsigned_abs().to_string(), ty).prefixed("-"),
            Some(small) => Term::primary(small.to_string(), ty),
            None => {
                let bits = self.unsigned_literal(&value.unsigned(ty.bits()), ty.with_sign(false));
                self.convert(&bits, ty)
            }
        }
    }

    fn unsigned_literal(&mut self, value: &Int, ty: CType) -> Term {
        // A narrower type is promoted to `int`, and so its literals are of that type too.
        let suffix = if ty.bits() < 32 { "" } else { "u" };
        let word = |word: u64| match word < LEAST_HEXADECIMAL {
            true => Term::primary(format!("{word}{suffix}"), ty),
            false => Term::primary(format!("{word:#x}{suffix}"), ty),
        };
        let (high, low) = ((value >> 64).low_bits(), word(value.low_bits()));
        if high == 0 {
            return low;
        }
        word(high)
            .prefixed(&format!("({})", self.ty(ty)))
            .infix("<<", &Term::primary("64", ty))
            .infix("|", &low)
    }

    /// Rust prints the shortest decimal that reads back as the same float.
    fn float_literal(&mut self, kind: FloatKind, bits: u64, ty: CType) -> Term {
        let magnitude = kind.decode(bits & !kind.sign_bit());
        if !ty.is_real() {
            return Term::primary(format!("{bits:#06x} /* {:?} */", kind.decode(bits) as f32), ty);
        }
        let term = match kind {
            _ if magnitude.is_nan() => {
                Term::primary(self.flavour.nan(kind, bits & ((1 << (kind.precision() - 1)) - 1)), ty)
            }
            FloatKind::F32 if magnitude.is_infinite() => Term::primary(self.flavour.infinity(), ty),
            FloatKind::F32 => Term::primary(format!("{:?}f", magnitude as f32), ty),
            _ if magnitude.is_infinite() => Term::primary(self.flavour.infinity(), ty).prefixed("(double)"),
            _ => Term::primary(format!("{magnitude:?}"), ty),
        };
        if bits & kind.sign_bit() == 0 { term } else { term.prefixed("-") }
    }
}
