//! Integers in the vendor's `ap_int` and `ap_uint`. Their operators widen, so each result is converted to
//! its own width, and a value is brought to a sign only when an op depends on one.

use super::Speller;
use crate::term::{Level, Term};
use crate::types::{CType, Number};
use terrace_dialects::arith::IntPredicate;
use terrace_ir::{Int, Type};

/// The helper templates: the name of each after its prefix, its head with `@` for that, and its statements.
const TEMPLATES: [(&str, &str, &str); 8] = [
    ("min", "<class R, class A, class B>\nstatic R @(A a, B b)", "return a < b ? R(a) : R(b);"),
    ("max", "<class R, class A, class B>\nstatic R @(A a, B b)", "return a > b ? R(a) : R(b);"),
    ("abs", "<int W>\nstatic ap_uint<W> @(ap_int<W> a)", "return a < 0 ? ap_uint<W>(-a) : ap_uint<W>(a);"),
    ("reverse", "<int W>\nstatic ap_uint<W> @(ap_uint<W> a)", "a.reverse();\n  return a;"),
    (
        "from_bits",
        "<class T>\nstatic T @(ap_uint<T::width> a)",
        "T value = 0;\n  value.range() = a;\n  return value;",
    ),
    ("count_ones", COUNTER, "int count = 0;\n  EACH_BIT count += a.test(bit);\n  }\n  return count;"),
    (
        "leading_zeros",
        COUNTER,
        "int count = W;\n  EACH_BIT if (a.test(bit)) count = W - 1 - bit;\n  }\n  return count;",
    ),
    (
        "trailing_zeros",
        COUNTER,
        "int count = W;\n  EACH_BIT if (a.test(W - 1 - bit)) count = W - 1 - bit;\n  }\n  return count;",
    ),
];
const COUNTER: &str = "<int W>\nstatic int @(ap_uint<W> a)";
const EACH_BIT: &str = "for (int bit = 0; bit < W; bit++) {\n#pragma HLS UNROLL\n   ";

impl Speller<'_> {
    /// Defines a helper template, and returns its name.
    pub(super) fn template(&mut self, stem: &str) -> String {
        let (_, head, body) = TEMPLATES.iter().find(|each| each.0 == stem).expect("it is listed");
        let body = body.replace("EACH_BIT", EACH_BIT);
        self.declare(&format!("{}{stem}", self.template_prefix), |name| {
            format!("template {} {{\n  {body}\n}}", head.replace('@', name))
        })
    }

    /// Records the width of a result that the vendor's operator makes on the way.
    pub(super) fn reach(&mut self, width: u32) {
        self.widest = self.widest.max(width);
    }

    pub(crate) fn construct(&mut self, value: &str, ty: CType) -> Term {
        Term::construct(&self.ty(ty), value, ty)
    }

    /// Text is parsed at run time, so a large number is no constant to the printer, and gets a name.
    pub(super) fn ap_literal(&mut self, value: &Int, width: u32, is_signed: bool) -> Term {
        let (ty, signed, unsigned) = (CType::ap(width, is_signed), value.wrap(width), value.unsigned(width));
        let small = unsigned.to_i64().filter(|_| !is_signed).or(signed.to_i64());
        match small.filter(|&small| small != i64::MIN) {
            Some(small) => self.construct(&small.to_string(), ty).with_constant(signed.into()),
            None => Term::call(&self.ty(ty), [format!("\"{:#x}\", 16", *unsigned.to_big())], ty),
        }
    }

    /// A value in another of the vendor's types: an integer is extended as its own type says.
    pub(super) fn as_vendor(&mut self, x: &Term, ty: CType) -> Term {
        match &x.constant {
            _ if x.ty == ty => x.clone(),
            Some(constant) if x.width == ty.bits() && matches!(ty.number, Number::Ap { .. }) => {
                self.literal(constant, ty, x.width)
            }
            _ => self.construct(&x.text, ty),
        }
    }

    /// The signed or the unsigned value of any integer, as an `ap_int` or `ap_uint` of its own width.
    pub(super) fn as_ap(&mut self, x: &Term, is_signed: bool) -> Term {
        self.as_vendor(x, CType::ap(x.width, is_signed))
    }

    /// The low bits of an `ap_int`, an `ap_uint` or a range, or its extension, as an integer of this type.
    pub(super) fn narrowed(&mut self, x: &Term, to: CType) -> Term {
        if to.is_vendor() {
            return self.construct(&x.text, to);
        }
        let x = x.within(Level::Primary);
        if to == CType::BOOL {
            return Term::primary(format!("{x}.test(0)"), to);
        }
        self.convert(&Term::primary(format!("{x}.to_uint64()"), CType::INDEX.with_sign(false)), to)
    }

    /// `leading_zeros`, `trailing_zeros` or `count_ones` of any integer.
    pub(crate) fn count_in_hardware(&mut self, name: &str, x: &Term, result: Type) -> Term {
        let (word, ty) = (self.as_ap(x, false), self.type_of(result));
        let count = Term::call(&self.template(name), [word], CType::INDEX.int(32, true));
        if ty.is_vendor() { self.construct(&count.text, ty) } else { self.resize(&count, result, false) }
    }

    pub(crate) fn reverse(&mut self, x: &Term, result: Type) -> Term {
        let word = self.as_ap(x, false);
        let reversed = Term::call(&self.template("reverse"), [&word], word.ty);
        self.of_word(&reversed, result)
    }

    pub(crate) fn compare_ap(&mut self, predicate: IntPredicate, x: &Term, y: &Term) -> Term {
        let [x, y] = match predicate {
            IntPredicate::Eq | IntPredicate::Ne => self.unify(x, y),
            _ => [x, y].map(|each| self.as_ap(each, !predicate.is_unsigned())),
        };
        self.compare_values(predicate, &x, &y)
    }

    /// Compares by the operands' own types, whatever sign the predicate names.
    pub(super) fn compare_values(&mut self, predicate: IntPredicate, x: &Term, y: &Term) -> Term {
        let operator = super::compare::operator_of(predicate);
        x.infix(operator, y).typed(CType::BOOL).exact(1)
    }

    /// An op of `arith` or `math` that has an `ap_int` operand or result.
    pub(crate) fn on_ap(&mut self, name: &str, x: &[Term], result: Type) -> Option<Term> {
        let (to, width, is_signed) = (self.type_of(result), x[0].width, !name.ends_with("ui"));
        let (operator, reach) = match name {
            "arith.addi" => ("+", width + 1),
            "arith.subi" => ("-", width + 1),
            "arith.muli" => ("*", 2 * width),
            "arith.andi" => ("&", width),
            "arith.ori" => ("|", width),
            "arith.xori" => ("^", width),
            "arith.shli" => ("<<", width),
            "arith.shrsi" | "arith.shrui" => (">>", width),
            "arith.divsi" | "arith.divui" => ("/", width + 1),
            "arith.remsi" | "arith.remui" => ("%", width + 1),
            _ => return self.convert_or_call(name, x, result, to),
        };
        self.reach(reach);
        let [left, right] = match operator {
            "<<" => [x[0].clone(), self.shift_amount(&x[1])],
            ">>" => [self.as_ap(&x[0], is_signed), self.shift_amount(&x[1])],
            "/" | "%" => [&x[0], &x[1]].map(|each| self.as_ap(each, is_signed)),
            _ => self.unify(&x[0], &x[1]),
        };
        let in_limbs = match operator {
            "*" if width > 128 => "product",
            "/" if width > 64 => "quotient",
            "%" if width > 64 => "remainder",
            _ => return Some(self.construct(&left.infix(operator, &right).text, left.ty)),
        };
        // The vendor's simulation of these loses carries.
        let helper = self.declare(&format!("{}{in_limbs}", self.template_prefix), |name| {
            format!(
                "template <class T>\nstatic T {name}(T a, T b) {{\n#ifdef TERRACE_SIMULATION\n  \
                 return terrace_sim::{in_limbs}(a, b);\n#else\n  return a {operator} b;\n#endif\n}}"
            )
        });
        Some(Term::call(&helper, [&left, &right], left.ty))
    }

    /// A guarded amount, as an `int` or an `unsigned`.
    fn shift_amount(&mut self, amount: &Term) -> Term {
        let text = match &amount.constant {
            Some(constant) => constant.int().unsigned(amount.width).to_string(),
            None => format!("{}.to_uint()", self.as_ap(amount, false).within(Level::Primary)),
        };
        Term::primary(text, CType::INDEX.int(32, false))
    }

    fn convert_or_call(&mut self, name: &str, x: &[Term], result: Type, to: CType) -> Option<Term> {
        let is_signed = !name.ends_with("ui") && name != "arith.uitofp";
        let machine = CType::INDEX.with_sign(is_signed);
        Some(match name {
            "arith.select" => self.select(&x[0], &x[1], &x[2]),
            "arith.bitcast" => x[0].clone(),
            "arith.maxsi" | "arith.maxui" | "arith.minsi" | "arith.minui" => {
                let operands = [&x[0], &x[1]].map(|each| self.as_ap(each, is_signed));
                self.extreme_as(&name["arith.".len()..][..3], &operands, operands[0].ty)
            }
            "arith.extsi" | "arith.extui" | "arith.trunci" | "arith.index_cast" | "arith.index_castui" => {
                let extends = result.int_width()? > x[0].width;
                let value =
                    if x[0].ty.is_vendor() && !extends { x[0].clone() } else { self.as_ap(&x[0], is_signed) };
                self.narrowed(&value, to)
            }
            // `expand-arith` has left no conversion of more than 64 bits.
            "arith.sitofp" | "arith.uitofp" => {
                let value = self.as_ap(&x[0], is_signed);
                let value = self.narrowed(&value, machine);
                self.convert(&value, to)
            }
            "arith.fptosi" | "arith.fptoui" => {
                let value = self.convert(&x[0], machine);
                self.construct(&value.text, to)
            }
            "math.absi" => {
                self.reach(x[0].width + 1);
                let value = self.as_ap(&x[0], true);
                Term::call(&self.template("abs"), [value], to)
            }
            _ => return None,
        })
    }

    /// `min` or `max` of two values, converted to a type.
    pub(super) fn extreme_as(&mut self, name: &str, operands: &[Term], ty: CType) -> Term {
        Term::call(&format!("{}<{}>", self.template(name), self.ty(ty)), operands, ty)
    }
}
