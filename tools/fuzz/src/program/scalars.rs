//! Element types, and random arithmetic on scalars.

use super::Writer;
use crate::dice::Dice;
use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Element {
    Signless(u32),
    Signed(u32),
    Unsigned(u32),
    Index,
    Float(u32),
    BFloat,
}

use Element::*;

impl Element {
    pub(crate) fn random(dice: &mut Dice) -> Element {
        let width = dice.one_of([1, 3, 5, 8, 8, 8, 12, 16, 16, 24, 32, 33, 64, 64, 65, 128]);
        dice.weighted(&[
            (6, Float(32)),
            (5, Signless(32)),
            (1, Float(64)),
            (2, Float(16)),
            (2, BFloat),
            (1, Index),
            (1, Signless(1)),
            (3, Signless(width)),
            (1, Signed(width)),
            (2, Unsigned(width)),
        ])
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Float(_) | BFloat)
    }

    /// The type that reading an element gives.
    pub(crate) fn scalar(self) -> Element {
        match self {
            Signed(width) | Unsigned(width) => Signless(width),
            other => other,
        }
    }

    fn width(self) -> u32 {
        match self {
            Signless(width) | Signed(width) | Unsigned(width) | Float(width) => width,
            Index => 64,
            BFloat => 16,
        }
    }

    /// The name of an op that has a float and an integer form, given their names.
    pub(crate) fn either<'a>(self, float: &'a str, integer: &'a str) -> &'a str {
        if self.is_float() { float } else { integer }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Signless(width) => write!(f, "i{width}"),
            Signed(width) => write!(f, "si{width}"),
            Unsigned(width) => write!(f, "ui{width}"),
            Index => f.write_str("index"),
            Float(width) => write!(f, "f{width}"),
            BFloat => f.write_str("bf16"),
        }
    }
}

#[derive(Clone)]
pub(super) struct Scalar {
    pub name: String,
    pub ty: Element,
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

const FLOAT_OPS: [&str; 12] = [
    "addf", "addf", "addf", "subf", "subf", "mulf", "mulf", "maximumf", "minimumf", "maxnumf", "divf", "remf",
];
const USUAL_INTEGER_OPS: [&str; 6] = ["addi", "addi", "subi", "subi", "muli", "xori"];
const RARE_INTEGER_OPS: [&str; 15] = [
    "andi",
    "ori",
    "maxsi",
    "minsi",
    "maxui",
    "minui",
    "divsi",
    "divui",
    "remsi",
    "remui",
    "floordivsi",
    "ceildivsi",
    "shli",
    "shrsi",
    "shrui",
];

impl Writer<'_> {
    pub(super) fn value(&mut self, ty: Element, op: String) -> Scalar {
        let name = self.fresh("v");
        self.line(format!("{name} = {op}"));
        Scalar { name, ty: ty.scalar() }
    }

    pub(super) fn constant(&mut self, ty: Element) -> Scalar {
        let (ty, small) = (ty.scalar(), self.dice.between(-3..=3));
        let literal = match ty {
            Signless(1) => return self.value(ty, format!("arith.constant {}", small > 0)),
            Float(_) | BFloat if self.dice.percent(15) => {
                self.dice.one_of(["-0.0", "0.5", "0.1", "2048.0"]).into()
            }
            Float(_) | BFloat => format!("{small}.0"),
            _ => small.to_string(),
        };
        self.value(ty, format!("arith.constant {literal} : {ty}"))
    }

    /// Reads an element with `op`, which is `te.read` or `tir.load`.
    pub(super) fn read(
        &mut self,
        op: &str,
        array: &super::Array,
        indices: &[String],
        guard: &[String],
    ) -> Scalar {
        let mut text = format!("{op} {}[{}]", array.name, indices.join(", "));
        if !guard.is_empty() {
            text += &format!(" if [{}] else {}", guard.join(", "), self.constant(array.element));
        }
        self.value(array.element, text)
    }

    pub(super) fn convert(&mut self, value: &Scalar, to: Element) -> Scalar {
        let (from, to, is_signed) = (value.ty, to.scalar(), self.dice.percent(70));
        let signed = |yes, no| if is_signed { yes } else { no };
        let mut through = |middle| {
            let middle = self.convert(value, middle);
            self.convert(&middle, to)
        };
        let op = match (from, to) {
            _ if from == to => return value.clone(),
            (Float(16), BFloat) | (BFloat, Float(16)) => return through(Float(32)),
            (Index, Float(_) | BFloat) | (Float(_) | BFloat, Index) => return through(Signless(32)),
            (Index, _) | (_, Index) => signed("index_cast", "index_castui"),
            (Signless(narrow), Signless(wide)) if narrow < wide => signed("extsi", "extui"),
            (Signless(_), Signless(_)) => "trunci",
            (Signless(_), _) => signed("sitofp", "uitofp"),
            (_, Signless(_)) => signed("fptosi", "fptoui"),
            _ if from.width() < to.width() => "extf",
            _ => "truncf",
        };
        self.value(to, format!("arith.{op} {value} : {from} to {to}"))
    }

    pub(super) fn binary(&mut self, op: &str, a: &Scalar, b: &Scalar) -> Scalar {
        self.value(a.ty, format!("arith.{op} {a}, {b} : {}", a.ty))
    }

    pub(super) fn compare(&mut self, a: &Scalar, b: &Scalar) -> Scalar {
        let float = format!("cmpf {}", self.dice.one_of(["ogt", "olt", "oge", "une", "oeq", "ule"]));
        let integer = format!("cmpi {}", self.dice.one_of(["sgt", "slt", "sge", "ne", "ult", "uge"]));
        self.value(Signless(1), format!("arith.{}, {a}, {b} : {}", a.ty.either(&float, &integer), a.ty))
    }

    pub(super) fn select(&mut self, test: &Scalar, a: &Scalar, b: &Scalar) -> Scalar {
        self.value(a.ty, format!("arith.select {test}, {a}, {b} : {}", a.ty))
    }

    /// Any function of two scalars of one type.
    pub(super) fn mix(&mut self, a: &Scalar, b: &Scalar) -> Scalar {
        if self.dice.percent(8) {
            let test = self.compare(a, b);
            return self.select(&test, a, b);
        }
        let op = match self.dice.percent(80) {
            _ if a.ty.is_float() => self.dice.one_of(FLOAT_OPS),
            true => self.dice.one_of(USUAL_INTEGER_OPS),
            false => self.dice.one_of(RARE_INTEGER_OPS),
        };
        self.binary(op, a, b)
    }

    fn unary(&mut self, a: &Scalar) -> Scalar {
        if self.dice.percent(70) {
            let constant = self.constant(a.ty);
            return self.mix(a, &constant);
        }
        let float = self.dice.one_of([
            "arith.negf",
            "math.absf",
            "math.floor",
            "math.roundeven",
            "math.tanh",
            "math.sqrt",
        ]);
        let integer = self.dice.one_of(["math.absi", "math.ctpop", "math.ctlz"]);
        self.value(a.ty, format!("{} {a} : {}", a.ty.either(float, integer), a.ty))
    }

    /// A value of type `ty` that depends on all the operands, and sometimes on one of the `axes`.
    pub(super) fn formula(&mut self, operands: &[Scalar], axes: &[String], ty: Element) -> Scalar {
        let axis = self.dice.pick(axes).filter(|_| operands.is_empty() || self.dice.percent(12));
        let mut so_far: Option<Scalar> = None;
        for operand in operands.iter().cloned().chain(axis.map(|name| Scalar { name, ty: Index })) {
            let operand = self.convert(&operand, ty);
            so_far = Some(match so_far {
                Some(so_far) => self.mix(&so_far, &operand),
                None => operand,
            });
        }
        match so_far {
            Some(value) if self.dice.percent(35) => self.unary(&value),
            Some(value) => value,
            None => self.constant(ty),
        }
    }
}
