//! Index expressions and conditions. From the loosest: `+ -`, then `* floordiv ceildiv mod`, then
//! unary `-`. Binary operators group to the left.

use super::reader::{Reader, Variables};
use crate::limits::MAX_RESULTS;
use crate::syntax::Kind;
use terrace_ir::syntax::{OpParser, Parser, parse_keyword};
use terrace_ir::{Cond, Expr, Loc, MAX_INDEX_ATOMS, Relation, Result, Type, Value, bail, ensure};

/// Refuses the result of an operator if it overflowed or has grown too large.
fn checked(result: Option<Expr>, operator: Loc) -> Result<Expr> {
    let Some(expr) = result else { bail!(operator, "this index arithmetic overflows 64 bits") };
    ensure!(
        expr.size(MAX_INDEX_ATOMS + 1) <= MAX_INDEX_ATOMS,
        operator,
        "multiplied out, this index expression is past the limit of {MAX_INDEX_ATOMS} factors"
    );
    Ok(expr)
}

/// `a + sign * b`, unless a coefficient or the constant overflows.
fn add(a: &Expr, sign: i64, b: &Expr) -> Option<Expr> {
    let fits = |a: i64, b: i64| b.checked_mul(sign).and_then(|b| a.checked_add(b)).is_some();
    let in_a = |monomial| a.terms().iter().find(|(other, _)| other == monomial).map_or(0, |&(_, c)| c);
    let all_fit = fits(a.constant_term(), b.constant_term())
        && b.terms().iter().all(|(monomial, coefficient)| fits(in_a(monomial), *coefficient));
    all_fit.then(|| if sign < 0 { a - b } else { a + b })
}

impl Reader<'_, '_> {
    pub(crate) fn sum(&mut self) -> Result<Expr> {
        let mut sum = self.product()?;
        loop {
            let loc = self.loc();
            let Some((_, sign)) = [("+", 1), ("-", -1)].into_iter().find(|(operator, _)| self.eat(operator))
            else {
                return Ok(sum);
            };
            sum = checked(add(&sum, sign, &self.product()?), loc)?;
        }
    }

    fn product(&mut self) -> Result<Expr> {
        let mut left = self.factor()?;
        loop {
            let loc = self.loc();
            if self.eat("/") {
                bail!(loc, "expected `floordiv` or `ceildiv`, which say how to round, found `/`");
            }
            let Some(operator) = ["*", "floordiv", "ceildiv", "mod"].into_iter().find(|word| self.eat(word))
            else {
                return Ok(left);
            };
            let right = self.factor()?;
            let result = match operator {
                "*" => left.checked_mul(&right),
                "floordiv" => Some(left.floor_div(right)),
                "ceildiv" => add(&left, 1, &right).map(|_| left.ceil_div(right)),
                _ => Some(left.modulo(right)),
            };
            left = checked(result, loc)?;
        }
    }

    fn factor(&mut self) -> Result<Expr> {
        let loc = self.loc();
        match (self.kind(), self.kind_at(1)) {
            (Kind::Integer, _) | (Kind::Minus, Kind::Integer) => {
                let literal = self.literal()?;
                Ok(self.scalar(literal, Type::index())?.index().into())
            }
            (Kind::Minus, _) => {
                self.advance();
                checked(add(&0.into(), -1, &self.nested(Self::factor)?), loc)
            }
            (Kind::OpenParen, _) => {
                self.advance();
                let inner = self.nested(Self::sum)?;
                self.require(Kind::CloseParen, "an operator or `)`")?;
                Ok(inner)
            }
            (Kind::Value, _) => self.variable().map(Expr::from),
            (Kind::Word, next) => match self.text_of(self.tokens[0]) {
                name @ ("min" | "max") if next == Kind::OpenParen => {
                    self.tokens = &self.tokens[2..];
                    let a = self.nested(Self::sum)?;
                    self.expect(",")?;
                    let b = self.nested(Self::sum)?;
                    self.expect(")")?;
                    checked(Some(if name == "min" { a.minimum(b) } else { a.maximum(b) }), loc)
                }
                "floordiv" | "ceildiv" | "mod" => Err(self.expected("an index expression")),
                _ => self.word().map(Expr::extent),
            },
            _ => Err(self.expected("an index expression")),
        }
    }

    fn variable(&mut self) -> Result<Value> {
        match self.variables {
            Variables::Refused => {
                Err(self.expected("a number or an extent, as a type or attribute holds no value"))
            }
            Variables::Slots => match self.text_of(self.tokens[0])[1..].parse() {
                Ok(slot) if slot < MAX_RESULTS => {
                    self.advance();
                    Ok(Value::from_index(slot))
                }
                _ => Err(self.expected("the position of an index operand, such as `%0`")),
            },
            Variables::Values => {
                let (loc, value) = (self.loc(), self.operand()?);
                self.check_type(value, Type::index(), loc)?;
                Ok(value)
            }
        }
    }

    pub(crate) fn comparison(&mut self) -> Result<Cond> {
        let (left, loc) = (self.sum()?, self.loc());
        let Some(operator) =
            ["<", "<=", "==", "!=", ">=", ">"].into_iter().find(|operator| self.eat(operator))
        else {
            return Err(self.expected("one of `<`, `<=`, `==`, `!=`, `>=` and `>`"));
        };
        let right = self.sum()?;
        let (difference, relation) = match operator {
            "==" => (add(&left, -1, &right), Relation::Zero),
            "!=" => (add(&left, -1, &right), Relation::NonZero),
            ">" | ">=" => (add(&left, -1, &right), Relation::NonNegative),
            _ => (add(&right, -1, &left), Relation::NonNegative),
        };
        let margin = Expr::from(i64::from(matches!(operator, "<" | ">")));
        Ok(Cond::new(
            checked(difference.and_then(|difference| add(&difference, -1, &margin)), loc)?,
            relation,
        ))
    }

    /// `ge(expr)`, `eq(expr)` or `ne(expr)`: a comparison with zero, as `#terrace.guard` holds it.
    pub(crate) fn relation(&mut self) -> Result<Cond> {
        let relation = [Relation::NonNegative, Relation::Zero, Relation::NonZero]
            [parse_keyword(self, &["ge", "eq", "ne"])?];
        self.expect("(")?;
        let expr = self.sum()?;
        self.expect(")")?;
        Ok(Cond::new(expr, relation))
    }
}
