//! `arith` and `math`, op by op. Earlier passes have guarded what C leaves undefined.

use super::Speller;
use crate::term::Term;
use crate::types::{CType, Number, container};
use terrace_ir::{FloatKind, Type};

/// The functions that `math` and libm both call by one name.
const LIBRARY: &str = "ceil floor trunc round sqrt fma cbrt exp exp2 expm1 log log2 log10 log1p erf erfc sin cos \
                       tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh";

impl Speller<'_> {
    /// An op that has no attribute to read. `None` if no pass has lowered it for these types.
    pub(crate) fn arithmetic(&mut self, name: &str, x: &[Term], result: Type) -> Option<Term> {
        let (from, to) = (x.first()?.ty, CType::of(result));
        let is_half = |ty: CType| matches!(ty.number, Number::Float(kind) if kind.width() == 16);
        let (f16, f32) = (Number::Float(FloatKind::F16), Number::Float(FloatKind::F32));
        Some(match name {
            "arith.select" => self.select(&x[0], &x[1], &x[2]),
            "arith.bitcast"
                if !matches!((from.number, to.number), (Number::Float(_), _) | (_, Number::Float(_))) =>
            {
                x[0].clone()
            }
            "arith.bitcast" if to.is_int() => self.reinterpret(&x[0], to.with_sign(false)),
            "arith.bitcast" if from.is_int() => {
                let bits = self.signed_as(&x[0], false);
                self.reinterpret(&bits, to)
            }
            "arith.bitcast" => self.reinterpret(&x[0], to),
            "arith.extf" if (from.number, to.number) == (f16, f32) => self.function("widen", x, to),
            "arith.truncf" if (from.number, to.number) == (f32, f16) => self.function("narrow", x, to),
            "arith.addf" | "arith.subf" | "arith.mulf"
                if from.number == f16 && self.flavour.computes_f16() =>
            {
                self.function(&name["arith.".len()..][..3], x, to)
            }
            _ if is_half(from) || is_half(to) => return None,
            _ if from.is_real() => self.on_floats(name, x, result)?,
            _ => self.on_integers(name, x, result)?,
        })
    }

    fn on_floats(&mut self, name: &str, x: &[Term], result: Type) -> Option<Term> {
        let to = CType::of(result);
        Some(match name {
            "arith.addf" => self.operate(&x[0], "+", &x[1]),
            "arith.subf" => self.operate(&x[0], "-", &x[1]),
            "arith.mulf" => self.operate(&x[0], "*", &x[1]),
            "arith.divf" => self.operate(&x[0], "/", &x[1]),
            "arith.remf" => self.function("fmod", x, to),
            "arith.negf" => x[0].prefixed("-"),
            "arith.maximumf" => self.float_extreme("maximum", x),
            "arith.minimumf" => self.float_extreme("minimum", x),
            "arith.extf" | "arith.truncf" => self.convert(&x[0], to),
            "arith.fptosi" | "arith.fptoui" => {
                let width = result.scalar().int_width()?;
                self.convert(&x[0], to.int(container(width), name == "arith.fptosi")).exact(width)
            }
            "math.absf" => self.change_sign("fabs", x),
            "math.copysign" => self.change_sign("copysign", x),
            "math.powf" => self.function("pow", x, to),
            // Nothing changes the rounding mode.
            "math.roundeven" => self.function("rint", x, to),
            _ => {
                let name =
                    name.strip_prefix("math.").filter(|&name| LIBRARY.split(' ').any(|f| f == name))?;
                self.function(name, x, to)
            }
        })
    }

    fn on_integers(&mut self, name: &str, x: &[Term], result: Type) -> Option<Term> {
        let is_signed = !name.ends_with("ui");
        Some(match name {
            "arith.addi" => self.wrapping(&x[0], "+", &x[1]),
            "arith.subi" => self.wrapping(&x[0], "-", &x[1]),
            "arith.muli" => self.wrapping(&x[0], "*", &x[1]),
            "arith.divsi" | "arith.divui" => self.by_sign(&x[0], "/", &x[1], is_signed),
            "arith.remsi" | "arith.remui" => self.by_sign(&x[0], "%", &x[1], is_signed),
            "arith.shrsi" | "arith.shrui" => self.by_sign(&x[0], ">>", &x[1], is_signed),
            "arith.shli" => self.shift_left(&x[0], &x[1]),
            "arith.andi" => self.bitwise(&x[0], "&", &x[1]),
            "arith.ori" => self.bitwise(&x[0], "|", &x[1]),
            "arith.xori" => self.bitwise(&x[0], "^", &x[1]),
            "arith.maxsi" | "arith.maxui" => self.guarded_extreme("max", &x[0], &x[1], is_signed),
            "arith.minsi" | "arith.minui" => self.guarded_extreme("min", &x[0], &x[1], is_signed),
            "arith.extsi" | "arith.extui" | "arith.trunci" | "arith.index_cast" | "arith.index_castui" => {
                self.resize(&x[0], result, is_signed)
            }
            "arith.sitofp" | "arith.uitofp" => {
                let value = self.signed_as(&x[0], name == "arith.sitofp");
                self.convert(&value, CType::of(result))
            }
            "math.absi" => self.magnitude(&x[0]),
            "math.ctlz" => self.count_bits("leading_zeros", &x[0]),
            "math.cttz" => self.count_bits("trailing_zeros", &x[0]),
            "math.ctpop" => self.count_bits("count_ones", &x[0]),
            // It only adds or drops the sign of a type.
            "builtin.unrealized_conversion_cast"
                if x.len() == 1 && result.int_width() == Some(x[0].width) =>
            {
                x[0].clone()
            }
            _ => return None,
        })
    }
}
