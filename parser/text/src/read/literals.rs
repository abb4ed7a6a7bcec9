//! Numbers and strings.

use super::reader::Reader;
use crate::limits::MAX_LITERAL_BITS;
use crate::syntax::{Kind, Token};
use num_bigint::BigInt;
use std::borrow::Cow;
use terrace_ir::syntax::Parser;
use terrace_ir::{Datum, FloatKind, Int, Loc, Name, Result, Sign, Type, TypeKind, bail, ensure, error};

/// A number, `true` or `false` whose type is not yet known.
#[derive(Clone, Copy)]
pub(crate) struct Literal {
    pub token: Token,
    is_negative: bool,
    loc: Loc,
}

/// The byte that two hex digits spell.
pub(crate) fn hex_byte(digits: &[u8]) -> Option<u8> {
    let digit = |at: usize| char::from(*digits.get(at)?).to_digit(16);
    Some((digit(0)? * 16 + digit(1)?) as u8)
}

/// Whether a type holds an integer. A signless one takes the values of either sign.
fn fits(int: &Int, width: u32, sign: Sign) -> bool {
    let bits = match int.to_i64() {
        Some(small) => u64::from(64 - (if small < 0 { !small } else { small }).leading_zeros()),
        None if int.is_negative() => (!&*int.to_big()).bits(),
        None => int.to_big().bits(),
    };
    let needs_sign_bit = int.is_negative() || sign == Sign::Signed && !int.is_zero();
    !(int.is_negative() && sign == Sign::Unsigned) && bits + u64::from(needs_sign_bit) <= u64::from(width)
}

fn describe_range(width: u32, sign: Sign) -> String {
    if width == 0 {
        return "only 0".to_string();
    }
    let (negative, positive) = (width - 1, if sign == Sign::Signed { width - 1 } else { width });
    let (least, greatest) = match width {
        ..=64 => (format!("-{}", 1u128 << negative), ((1u128 << positive) - 1).to_string()),
        _ => (format!("-2^{negative}"), format!("2^{positive} - 1")),
    };
    format!("{} to {greatest}", if sign == Sign::Unsigned { "0" } else { &least })
}

impl<'a> Reader<'_, 'a> {
    pub(crate) fn literal(&mut self) -> Result<Literal> {
        let minus = self.take(Kind::Minus);
        let is_truth = |&token: &Token| minus.is_none() && matches!(self.text_of(token), "true" | "false");
        if !matches!(self.kind(), Kind::Integer | Kind::Float) && !self.tokens.first().is_some_and(is_truth) {
            return Err(self.expected("a number"));
        }
        let token = self.advance();
        let loc = self.context.file.span(minus.unwrap_or(token).start..token.end);
        Ok(Literal { token, is_negative: minus.is_some(), loc })
    }

    pub(crate) fn spelling(&self, literal: Literal) -> String {
        format!("{}{}", if literal.is_negative { "-" } else { "" }, self.text_of(literal.token))
    }

    fn shown(&self, literal: Literal) -> String {
        let shown = literal.token.describe(self.context.file.text);
        if literal.is_negative { shown.replacen('`', "`-", 1) } else { shown }
    }

    /// The value of an integer token.
    pub(crate) fn magnitude(&self, token: Token) -> Result<Int> {
        let text = self.text_of(token);
        let (digits, radix) = text.strip_prefix("0x").map_or((text, 10), |digits| (digits, 16));
        if let Ok(small) = u64::from_str_radix(digits, radix) {
            return Ok(small.into());
        }
        // A digit gives more than three bits.
        let digits =
            Some(digits.trim_start_matches('0')).filter(|digits| digits.len() as u64 <= MAX_LITERAL_BITS / 3);
        match digits.and_then(|digits| BigInt::parse_bytes(digits.as_bytes(), radix)) {
            Some(big) if big.bits() <= MAX_LITERAL_BITS => Ok(big.into()),
            _ => {
                bail!(self.loc_of(token), "this integer is longer than the limit of {MAX_LITERAL_BITS} bits")
            }
        }
    }

    /// The value of a literal in an integer, index or float type.
    pub(crate) fn scalar(&self, literal: Literal, ty: Type) -> Result<Datum> {
        let loc = literal.loc;
        let (width, sign) = match (ty.kind(), literal.token.kind) {
            (TypeKind::Int { width: 1, .. }, Kind::Word) => {
                return Ok((self.text_of(literal.token) == "true").into());
            }
            (_, Kind::Word) => bail!(loc, "expected a number of type {ty}, found {}", self.shown(literal)),
            (&TypeKind::Float(kind), _) => return self.float(literal, kind).map(Datum::Float),
            (&TypeKind::Int { width, sign }, _) => (width, sign),
            (TypeKind::Index, _) => (64, Sign::Signed),
            _ => bail!(loc, "expected the type of a number to be an integer, index or float, found {ty}"),
        };
        ensure!(
            literal.token.kind == Kind::Integer,
            loc,
            "expected an integer for {ty}, found {}",
            self.shown(literal)
        );
        let magnitude = self.magnitude(literal.token)?;
        let int = if literal.is_negative { -&magnitude } else { magnitude };
        ensure!(
            fits(&int, width, sign),
            loc,
            "expected an integer that fits {ty} ({}), found {}",
            describe_range(width, sign),
            self.shown(literal)
        );
        Ok(int.wrap(width).into())
    }

    fn float(&self, literal: Literal, kind: FloatKind) -> Result<u64> {
        let (text, loc, name) = (self.text_of(literal.token), literal.loc, kind.name());
        if literal.token.kind == Kind::Integer {
            let found = self.shown(literal);
            ensure!(
                text.starts_with("0x"),
                loc,
                "expected a float for {name}, found the integer {found}; add `.0`"
            );
            let bits = self.magnitude(literal.token)?;
            let is_valid = !literal.is_negative && fits(&bits, kind.width(), Sign::Unsigned);
            ensure!(
                is_valid,
                loc,
                "expected the {} bits of {name}, with no sign, found {found}",
                kind.width()
            );
            return Ok(bits.low_bits());
        }
        match kind.encode_decimal(text).filter(|&bits| kind.decode(bits).is_finite()) {
            Some(bits) => Ok(if literal.is_negative { bits | kind.sign_bit() } else { bits }),
            None => {
                let infinity =
                    kind.encode(if literal.is_negative { f64::NEG_INFINITY } else { f64::INFINITY });
                let error =
                    error!(loc, "expected a float in the range of {name}, found {}", self.shown(literal));
                Err(error.with_note(Loc::UNKNOWN, format!("infinity is written as its bits: 0x{infinity:X}")))
            }
        }
    }

    /// The bytes that a string token spells.
    pub(crate) fn unquote(&self, token: Token) -> Result<Cow<'a, [u8]>> {
        let text = self.text_of(token);
        let mut rest = &text[1..text.len() - 1];
        if !rest.contains('\\') {
            return Ok(rest.as_bytes().into());
        }
        let mut bytes = Vec::with_capacity(rest.len());
        while let Some((plain, escape)) = rest.split_once('\\') {
            bytes.extend(plain.bytes());
            let (byte, length) = match (escape.chars().next(), hex_byte(escape.as_bytes())) {
                (_, Some(byte)) => (byte, 2),
                (Some('n'), _) => (b'\n', 1),
                (Some('t'), _) => (b'\t', 1),
                (Some(same @ ('"' | '\\')), _) => (same as u8, 1),
                (found, _) => {
                    let (at, found) = (token.end - 2 - escape.len() as u32, found.unwrap_or('"'));
                    bail!(
                        self.context.file.span(at..at + 1 + found.len_utf8() as u32),
                        "expected `n`, `t`, `\"`, `\\` or two hex digits after `\\`, found `{found}`"
                    )
                }
            };
            bytes.push(byte);
            rest = &escape[length..];
        }
        bytes.extend(rest.bytes());
        Ok(bytes.into())
    }

    /// A string token that must be text.
    pub(crate) fn quoted_name(&self, token: Token) -> Result<Name> {
        match std::str::from_utf8(&self.unquote(token)?) {
            Ok(text) => Ok(text.into()),
            Err(_) => {
                bail!(self.loc_of(token), "expected a name in UTF-8, found escapes that spell other bytes")
            }
        }
    }
}
