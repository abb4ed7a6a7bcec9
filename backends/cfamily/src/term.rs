//! Expressions as text that knows its type and where it needs parentheses.

use crate::types::CType;
use itertools::Itertools;
use std::fmt;
use std::rc::Rc;
use terrace_ir::Datum;

/// How tightly an expression binds, tightest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Level {
    Primary,
    Unary,
    Product,
    Sum,
    Shift,
    Comparison,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
    Choice,
}

impl Level {
    fn of(operator: &str) -> Level {
        match operator {
            "*" | "/" | "%" => Level::Product,
            "+" | "-" => Level::Sum,
            "<<" | ">>" => Level::Shift,
            "&" => Level::BitAnd,
            "^" => Level::BitXor,
            "|" => Level::BitOr,
            "&&" => Level::And,
            "||" => Level::Or,
            _ => Level::Comparison,
        }
    }

    /// The loosest operand of another level that stands bare. Beyond what the grammar needs,
    /// parentheses go where readers doubt the order and compilers warn of it.
    fn loosest_operand(self) -> Level {
        match self {
            Level::Sum => Level::Product,
            Level::Comparison => Level::Sum,
            Level::And | Level::Or => Level::Comparison,
            _ => Level::Unary,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Term {
    pub text: String,
    pub level: Level,
    /// A scalar narrower than `int` may already be promoted, and a literal may be narrower.
    pub ty: CType,
    /// How many of the low bits are the value in the IR.
    pub width: u32,
    /// Whether the other bits extend those as the sign of `ty` calls for, rather than being junk.
    pub is_exact: bool,
    /// What it is in every lane, if it is a literal.
    pub constant: Option<Datum>,
    /// A way to write the opposite of a truth without `!`.
    negation: Option<Rc<Term>>,
    /// What it converts, if an assignment to its type would convert that alike.
    unconverted: Option<Rc<str>>,
}

impl Term {
    pub(crate) fn new(text: impl Into<String>, level: Level, ty: CType) -> Term {
        let width = if ty == CType::BOOL { 1 } else { ty.bits() };
        Term {
            text: text.into(),
            level,
            ty,
            width,
            is_exact: true,
            constant: None,
            negation: None,
            unconverted: None,
        }
    }

    /// A name, a subscript or the like.
    pub(crate) fn primary(text: impl Into<String>, ty: CType) -> Term {
        Term::new(text, Level::Primary, ty)
    }

    pub(crate) fn call<T: fmt::Display>(
        function: &str,
        arguments: impl IntoIterator<Item = T>,
        ty: CType,
    ) -> Term {
        Term::primary(format!("{function}({})", arguments.into_iter().join(", ")), ty)
    }

    /// `TYPE(value)`, for a class that also converts implicitly.
    pub(crate) fn construct(spelled: &str, value: &str, ty: CType) -> Term {
        Term { unconverted: Some(value.into()), ..Term::call(spelled, [value], ty) }
    }

    /// The text that gives this value to a place of this type.
    pub(crate) fn initialiser(&self, place: CType) -> &str {
        self.unconverted.as_deref().filter(|_| place == self.ty).unwrap_or(&self.text)
    }

    /// An exact value of this width.
    pub(crate) fn exact(self, width: u32) -> Term {
        Term { width, is_exact: true, ..self }
    }

    /// A value of this width with junk in the other bits, if there are any.
    pub(crate) fn low_bits(self, width: u32) -> Term {
        Term { width, is_exact: width == self.ty.bits() || self.ty == CType::BOOL, ..self }
    }

    /// Takes the width and exactness of `other`.
    pub(crate) fn like(self, other: &Term) -> Term {
        Term { width: other.width, is_exact: other.is_exact, ..self }
    }

    /// The same text, known to be of another type.
    pub(crate) fn typed(self, ty: CType) -> Term {
        Term { ty, ..self }
    }

    /// Whether it costs nothing to repeat, and reads no memory.
    pub(crate) fn is_name(&self) -> bool {
        self.level == Level::Primary && !self.text.contains(['(', '[', '.', '>'])
    }

    pub(crate) fn with_constant(self, constant: Datum) -> Term {
        Term { constant: Some(constant), ..self }
    }

    pub(crate) fn with_negation(self, negation: Term) -> Term {
        Term { negation: Some(Rc::new(Term { negation: None, ..negation })), ..self }
    }

    /// The text, in parentheses if it binds more loosely than `level`.
    pub(crate) fn within(&self, level: Level) -> String {
        if self.level <= level { self.text.clone() } else { format!("({self})") }
    }

    /// A unary operator or a cast, which keeps the type.
    pub(crate) fn prefixed(&self, prefix: &str) -> Term {
        let would_merge = prefix == "-" && self.text.starts_with('-');
        let operand = self.within(if would_merge { Level::Primary } else { Level::Unary });
        Term::new(format!("{prefix}{operand}"), Level::Unary, self.ty).like(self)
    }

    /// A binary operator, with the type of the left operand.
    pub(crate) fn infix(&self, operator: &str, right: &Term) -> Term {
        let level = Level::of(operator);
        let loosest = level.loosest_operand();
        let left = match level {
            Level::Comparison if self.text.starts_with('!') => self.within(Level::Primary),
            Level::Comparison | Level::Shift => self.within(loosest),
            _ if self.level == level => self.text.clone(),
            _ => self.within(loosest),
        };
        let regroups = right.level == level && matches!(level, Level::And | Level::Or);
        let right = right.within(if regroups { level } else { loosest });
        Term::new(format!("{left} {operator} {right}"), level, self.ty).like(self)
    }

    /// The statement that gives this place a value.
    pub(crate) fn assigned(&self, value: &Term) -> String {
        format!("{self} = {};", value.initialiser(self.ty))
    }

    /// The opposite of a scalar truth.
    pub(crate) fn not(&self) -> Term {
        let opposite = self.negation.as_deref().cloned().unwrap_or_else(|| self.prefixed("!"));
        opposite.with_negation(self.clone())
    }

    pub(crate) fn and(&self, other: &Term) -> Term {
        self.infix("&&", other).with_negation(self.not().infix("||", &other.not()))
    }

    pub(crate) fn or(&self, other: &Term) -> Term {
        self.not().and(&other.not()).not()
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parentheses_go_where_the_grammar_or_a_reader_needs_them() {
        let [a, b, c] = ["a", "b", "c"].map(|name| Term::primary(name, CType::INDEX));
        assert_eq!(a.infix("*", &b).infix("+", &c).infix("-", &a).text, "a * b + c - a");
        assert_eq!(a.infix("+", &b.infix("+", &c)).text, "a + (b + c)");
        assert_eq!(a.infix("+", &b).infix(">>", &c).infix("&", &a).text, "((a + b) >> c) & a");
        assert_eq!(a.prefixed("-").prefixed("-").text, "-(-a)");
        assert_eq!(a.and(&b).or(&c).text, "(a && b) || c");
        assert_eq!(a.or(&b).not().text, "!a && !b");
    }
}
