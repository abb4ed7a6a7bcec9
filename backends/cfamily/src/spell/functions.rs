//! Operations that are not an operator, on scalars and vectors alike.

use super::Speller;
use crate::flavour::Function;
use crate::term::Term;
use crate::types::CType;
use itertools::Itertools;
use terrace_ir::Int;

impl Speller<'_> {
    /// One of the flavour's functions, on each lane.
    pub(crate) fn function(&mut self, name: &str, x: &[Term], result: CType) -> Term {
        let Some(lanes) = result.lanes.filter(|_| !self.flavour.overloads_functions()) else {
            return match self.flavour.function(name, x[0].ty) {
                Function::Library(name) => Term::call(&name, x, result),
                Function::Body(body) => self.call_helper(name, x, result, |_, _| body),
            };
        };
        if self.exceeds_register(x[0].ty) || self.exceeds_register(result) {
            return self.by_pieces(name, x, result, |spell, pieces| {
                spell.function(name, pieces, result.with_lanes(pieces[0].ty.lanes))
            });
        }
        self.call_helper(name, x, result, |spell, x| {
            let scalars = x.iter().map(|vector| spell.lane(vector, "lane")).collect_vec();
            let value = spell.function(name, &scalars, result.scalar());
            let (ty, slot) = (spell.ty(result), spell.lane(&Term::primary("result", result), "lane"));
            let each = format!("for (int lane = 0; lane < {lanes}; lane++) {slot} = {value};");
            spell.with_shortcuts(name, x[0].ty, format!("{ty} result = {{0}};\n{each}\nreturn result;"))
        })
    }

    /// `min` or `max` of integers.
    pub(crate) fn extreme(&mut self, name: &str, x: &Term, y: &Term, is_signed: bool) -> Term {
        let operands = [x, y].map(|each| self.signed_as(each, is_signed));
        let ty = operands[0].ty;
        let extreme = self.call_helper(name, &operands, ty, |spell, x| {
            let [a, b] = [0, 1].map(|at| x[at].clone().exact(ty.bits()));
            let wins = spell.relate(&a, if name == "min" { "<" } else { ">" }, &b);
            format!("return {};", spell.select(&wins, &a, &b))
        });
        extreme.exact(x.width)
    }

    /// The same for the program's own numbers, which may be negations. NVIDIA's assembler in CUDA 13.0
    /// loses one when it joins two of these in one instruction, and does not join a compare and a select.
    pub(super) fn guarded_extreme(&mut self, name: &str, x: &Term, y: &Term, is_signed: bool) -> Term {
        let is_at_risk = !x.ty.is_vector() && x.ty.bits() <= 32;
        let Some(condition) = self.flavour.ptx_macro().filter(|_| is_at_risk) else {
            return self.extreme(name, x, y, is_signed);
        };
        let operands = [x, y].map(|each| self.signed_as(each, is_signed));
        let ((relation, test), (word, kind)) = (
            if name == "min" { ("<", "lt") } else { (">", "gt") },
            if is_signed { ("int", "s32") } else { ("unsigned", "u32") },
        );
        let extreme = self.call_helper(&format!("pick_{name}"), &operands, operands[0].ty, |_, _| {
            let ptx = format!("{{ .reg .pred p; setp.{test}.{kind} p, %1, %2; selp.b32 %0, %1, %2, p; }}");
            format!(
                "#ifdef {condition}\n{word} chosen;\n\
                 asm(\"{ptx}\" : \"=r\"(chosen) : \"r\"(({word})a), \"r\"(({word})b));\n\
                 return chosen;\n#else\nreturn a {relation} b ? a : b;\n#endif"
            )
        });
        extreme.exact(x.width)
    }

    /// `minimum` or `maximum` of floats: NaN wins, and -0 is below +0.
    pub(super) fn float_extreme(&mut self, name: &str, x: &[Term]) -> Term {
        let (ty, (relation, merge)) = (x[0].ty, if name == "minimum" { ("<", "|") } else { (">", "&") });
        self.call_helper(name, x, ty, |spell, x| {
            let (beats, is_nan) = (spell.relate(&x[0], relation, &x[1]), spell.relate(&x[0], "!=", &x[0]));
            let wins = spell.bitwise(&beats, "|", &is_nan);
            let winner = spell.select(&wins, &x[0], &x[1]);
            let [a, b] = [0, 1].map(|at| spell.reinterpret(&x[at], ty.with_sign(false)));
            let (merged, are_equal) =
                (spell.reinterpret(&a.infix(merge, &b), ty), spell.relate(&x[0], "==", &x[1]));
            let chosen = spell.select(&are_equal, &Term::primary("tied", ty), &Term::primary("winner", ty));
            let (is_single, ty) = (ty.bits() == 32 && !ty.is_vector(), spell.ty(ty));
            let portable = format!("{ty} winner = {winner};\n{ty} tied = {merged};\nreturn {chosen};");
            if !is_single || spell.flavour.target() != "cuda" {
                return portable;
            }
            let asm =
                format!("asm(\"{}.NaN.f32 %0, %1, %2;\" : \"=f\"(a) : \"f\"(a), \"f\"(b));", &name[..3]);
            format!("#if __CUDA_ARCH__ >= 800\n{asm}\nreturn a;\n#else\n{portable}\n#endif")
        })
    }

    /// `fabs` of one float, or `copysign` of two.
    pub(super) fn change_sign(&mut self, name: &str, x: &[Term]) -> Term {
        let (ty, bits) = (x[0].ty, x[0].ty.with_sign(false));
        if !ty.is_vector() {
            return self.function(name, x, ty);
        }
        self.call_helper(name, x, ty, |spell, x| {
            let masks = [Int::range(ty.bits(), true).1, Int::power_of_two(ty.bits() - 1)];
            let parts = x.iter().zip(masks).map(|(x, mask)| {
                let (x, mask) = (spell.reinterpret(x, bits), spell.int(mask, bits));
                spell.operate(&x, "&", &mask)
            });
            let merged = parts.reduce(|magnitude, sign| magnitude.infix("|", &sign)).expect("an operand");
            format!("return {};", spell.reinterpret(&merged, ty))
        })
    }

    /// The magnitude of a signed integer, which is unsigned so that the least has one.
    pub(super) fn magnitude(&mut self, x: &Term) -> Term {
        let signed = self.signed_as(x, true);
        let ty = signed.ty;
        let magnitude = self.call_helper("abs", &[signed], ty.with_sign(false), |spell, x| {
            let (x, zero) = (x[0].clone().exact(ty.bits()), spell.int(0i64, ty));
            let (is_negative, negated) = (spell.relate(&x, "<", &zero), spell.wrapping(&zero, "-", &x));
            format!("return {};", spell.select(&is_negative, &negated, &x))
        });
        magnitude.exact(x.width)
    }

    /// Counts bits in the whole of the C type, and then discounts those that the value lacks.
    pub(super) fn count_bits(&mut self, name: &str, x: &Term) -> Term {
        let value = self.signed_as(x, false);
        let (ty, spare) = (value.ty, value.ty.bits() - x.width);
        let count = self.function(name, &[value], ty);
        let count = match name {
            "leading_zeros" if spare > 0 => {
                let spare = self.int(i64::from(spare), ty);
                self.operate(&count, "-", &spare)
            }
            "trailing_zeros" if spare > 0 => {
                let width = self.int(i64::from(x.width), ty);
                self.extreme("min", &count, &width, false)
            }
            _ => count,
        };
        count.exact(x.width)
    }

    /// `floor_div` or `floor_mod` of indices, defined for every divisor.
    pub(crate) fn floored(&mut self, name: &str, x: &Term, y: &Term) -> Term {
        self.call_helper(name, &[x.clone(), y.clone()], x.ty, |spell, _| {
            let (signed, unsigned) = (spell.ty(x.ty), spell.ty(x.ty.with_sign(false)));
            let rounded_up = "(b > 0 ? a % b < 0 : a % b > 0)";
            if name == "floor_div" {
                format!(
                    "if (b == 0 || b == -1) return ({signed})(({unsigned})a * ({unsigned})b);\n\
                     return a / b - {rounded_up};"
                )
            } else {
                format!("if (b == 0 || b == -1) return b ? 0 : a;\nreturn a % b + ({rounded_up} ? b : 0);")
            }
        })
    }

    /// `add`, `sub` or `mul` of indices, which sets the variable `flag` if it overflows.
    pub(crate) fn checked(&mut self, name: &str, x: &Term, y: &Term, flag: &str) -> Term {
        let helper = self.helper(&format!("checked_{name}"), CType::INDEX, |spell| {
            let ty = spell.ty(CType::INDEX);
            let body = format!("*overflow |= __builtin_{name}_overflow(a, b, &a);\nreturn a;");
            (ty.clone(), format!("{ty} a, {ty} b, bool *overflow"), body)
        });
        Term::call(&helper, [&x.text, &y.text, &format!("&{flag}")], CType::INDEX)
    }
}
