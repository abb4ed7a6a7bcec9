//! The binary operators of Python, and those that TVM spells as functions.

use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    FloorDiv,
    FloorMod,
    TruncDiv,
    TruncMod,
    Pow,
    Min,
    Max,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    And,
    Or,
    Lt,
    Le,
    Gt,
    Ge,
    Eq,
    Ne,
}

use Operator::*;

/// Each operator, how Python writes it, and its names in `T`.
const SPELLINGS: [(Operator, &str, &[&str]); 24] = [
    (Add, "+", &["Add", "add"]),
    (Sub, "-", &["Sub", "subtract"]),
    (Mul, "*", &["Mul", "multiply"]),
    (Div, "/", &[]),
    (FloorDiv, "//", &["FloorDiv", "floordiv", "indexdiv"]),
    (FloorMod, "%", &["FloorMod", "floormod", "indexmod"]),
    (TruncDiv, "T.truncdiv", &["Div", "div", "truncdiv"]),
    (TruncMod, "T.truncmod", &["Mod", "truncmod", "fmod"]),
    (Pow, "**", &["pow", "power"]),
    (Min, "T.min", &["Min", "min"]),
    (Max, "T.max", &["Max", "max"]),
    (ShiftLeft, "<<", &["LShift", "shift_left"]),
    (ShiftRight, ">>", &["RShift", "shift_right"]),
    (BitAnd, "&", &["BitwiseAnd", "bitwise_and"]),
    (BitOr, "|", &["BitwiseOr", "bitwise_or"]),
    (BitXor, "^", &["BitwiseXor", "bitwise_xor"]),
    (And, "and", &["And", "all"]),
    (Or, "or", &["Or", "any"]),
    (Lt, "<", &["LT"]),
    (Le, "<=", &["LE"]),
    (Gt, ">", &["GT"]),
    (Ge, ">=", &["GE"]),
    (Eq, "==", &["EQ"]),
    (Ne, "!=", &["NE"]),
];

impl Operator {
    pub(crate) fn of_symbol(symbol: &str) -> Option<Operator> {
        SPELLINGS.iter().find(|spelling| spelling.1 == symbol).map(|spelling| spelling.0)
    }

    pub(crate) fn of_function(name: &str) -> Option<Operator> {
        SPELLINGS.iter().find(|spelling| spelling.2.contains(&name)).map(|spelling| spelling.0)
    }

    pub(crate) fn compares(self) -> bool {
        matches!(self, Lt | Le | Gt | Ge | Eq | Ne)
    }

    pub(crate) fn needs_integers(self) -> bool {
        matches!(self, ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor)
    }

    /// Python's result for two integers, if there is one that fits.
    pub(crate) fn on_integers(self, a: i128, b: i128) -> Option<i128> {
        let rounds_down = || a.checked_rem(b).map(|rest| rest != 0 && (rest < 0) != (b < 0));
        match self {
            Add => a.checked_add(b),
            Sub => a.checked_sub(b),
            Mul => a.checked_mul(b),
            FloorDiv => Some(a.checked_div(b)? - i128::from(rounds_down()?)),
            FloorMod => Some(a.checked_rem(b)? + if rounds_down()? { b } else { 0 }),
            TruncDiv => a.checked_div(b),
            TruncMod => a.checked_rem(b),
            Pow => a.checked_pow(b.try_into().ok()?),
            Min => Some(a.min(b)),
            Max => Some(a.max(b)),
            ShiftLeft => a.checked_mul(2i128.checked_pow(b.try_into().ok()?)?),
            ShiftRight => (b >= 0).then(|| a >> b.min(127)),
            BitAnd | And => Some(a & b),
            BitOr | Or => Some(a | b),
            BitXor => Some(a ^ b),
            Div => None,
            _ => Some(self.holds(&a, &b).into()),
        }
    }

    /// Python's result for two floats.
    pub(crate) fn on_floats(self, a: f64, b: f64) -> Option<f64> {
        match self {
            Add => Some(a + b),
            Sub => Some(a - b),
            Mul => Some(a * b),
            Div | FloorDiv | FloorMod if b == 0.0 => None,
            Div => Some(a / b),
            FloorDiv => Some((a / b).floor()),
            FloorMod => Some(if a % b != 0.0 && (a < 0.0) != (b < 0.0) { a % b + b } else { a % b }),
            Pow => Some(a.powf(b)),
            Min => Some(a.min(b)),
            Max => Some(a.max(b)),
            _ => None,
        }
    }

    /// Whether a comparison holds.
    pub(crate) fn holds<T: PartialOrd>(self, a: &T, b: &T) -> bool {
        match self {
            Lt => a < b,
            Le => a <= b,
            Gt => a > b,
            Ge => a >= b,
            Eq => a == b,
            _ => a != b,
        }
    }
}

impl fmt::Display for Operator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(SPELLINGS[*self as usize].1)
    }
}
