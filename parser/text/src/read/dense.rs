//! `dense<...>` and `array<...>`.

use super::literals::hex_byte;
use super::reader::Reader;
use super::types::is_number;
use crate::limits::MAX_DENSE_BYTES;
use crate::syntax::{Kind, Token};
use terrace_ir::syntax::{Parser, separated};
use terrace_ir::{AttrKind, Datum, Dense, Int, Result, Type, TypeKind, bail, ensure};

impl Reader<'_, '_> {
    pub(crate) fn dense_array(&mut self) -> Result<AttrKind> {
        let start = self.tokens;
        self.advance();
        let array = self.parameters(|reader| {
            let (loc, ty) = (reader.loc(), reader.ty()?);
            ensure!(is_number(ty), loc, "expected an integer or a float as the element type, found {ty}");
            let literals =
                if reader.eat(":") { separated(reader, |reader| reader.literal())? } else { Vec::new() };
            if ty.bit_width().is_none() {
                return Ok(None);
            }
            let elements = literals.into_iter().map(|literal| reader.scalar(literal, ty));
            Ok(Some(AttrKind::DenseArray(ty, elements.collect::<Result<_>>()?)))
        })?;
        array.map(Ok).unwrap_or_else(|| {
            self.tokens = start;
            Ok(AttrKind::Verbatim(self.verbatim()?, None))
        })
    }

    /// The type comes last but says how to read the elements, so it is read first.
    pub(crate) fn dense(&mut self) -> Result<AttrKind> {
        let start = self.tokens;
        self.advance();
        self.require(Kind::Parameters, "`<`")?;
        self.require(Kind::Colon, "`:` and the type of the elements")?;
        let (loc, ty) = (self.loc(), self.ty()?);
        let shape = ty.static_shape();
        let is_shaped = shape.is_some() || matches!(ty.kind(), TypeKind::MemRef { shape: Some(_), .. });
        ensure!(
            is_shaped,
            loc,
            "expected a builtin type with fixed sizes, such as tensor<2x3xf32>, found {ty}"
        );

        let after = std::mem::replace(&mut self.tokens, start);
        let attr = match shape.zip(ty.scalar().bit_width()) {
            Some((shape, width)) => {
                self.advance();
                self.parameters(|reader| reader.elements(ty, &shape, width)).map(AttrKind::Dense)
            }
            // Complex numbers, strings and the floats that Terrace does not compute with.
            None => self.verbatim().map(|text| AttrKind::Verbatim(text, Some(ty))),
        };
        self.tokens = after;
        attr
    }

    fn elements(&mut self, ty: Type, shape: &[u64], width: u32) -> Result<Dense> {
        let count = shape.iter().fold(1, |count: u64, &size| count.saturating_mul(size));
        let mut elements = Vec::new();
        match self.kind() {
            Kind::Greater if count == 0 => {}
            Kind::String => {
                let token = self.advance();
                return self.hex_elements(token, ty, count, width);
            }
            Kind::OpenSquare => {
                let bytes = count.min(self.tokens.len() as u64 / 2) * u64::from(width.div_ceil(8));
                ensure!(
                    bytes <= MAX_DENSE_BYTES,
                    self.loc(),
                    "these elements are past the limit of {MAX_DENSE_BYTES} bytes"
                );
                ensure!(!shape.is_empty(), self.loc(), "expected the one element of {ty}, found a list");
                self.rows(ty, shape, &mut elements)?;
            }
            _ => self.rows(ty, &[], &mut elements)?,
        }
        Ok(Dense::new(ty, elements.into_iter().filter(|_| count > 0)))
    }

    /// Reads lists that nest as `shape` says.
    fn rows(&mut self, ty: Type, shape: &[u64], elements: &mut Vec<Datum>) -> Result<()> {
        let Some((&size, inner)) = shape.split_first() else {
            let literal = self.literal()?;
            elements.push(self.scalar(literal, ty.scalar())?);
            return Ok(());
        };
        let loc = self.loc();
        if self.take(Kind::OpenSquare).is_none() {
            return Err(self.expected(&format!("a list of {size} for the next size of {ty}")));
        }
        let found = self.list_before(Kind::CloseSquare, |reader| reader.rows(ty, inner, elements))?.len();
        self.require(Kind::CloseSquare, "`,` or `]`")?;
        ensure!(
            found as u64 == size,
            loc,
            "expected a list of {size} for this size of {ty}, found a list of {found}"
        );
        Ok(())
    }

    fn hex_elements(&self, token: Token, ty: Type, count: u64, width: u32) -> Result<Dense> {
        let (text, loc) = (self.text_of(token), self.loc_of(token));
        let digits = text[1..text.len() - 1].strip_prefix("0x");
        let bytes =
            digits.and_then(|digits| digits.as_bytes().chunks(2).map(hex_byte).collect::<Option<Vec<_>>>());
        let Some(bytes) = bytes else {
            bail!(
                loc,
                "expected `0x` and pairs of hex digits, found {}",
                token.describe(self.context.file.text)
            );
        };
        let (size, found) = (width.div_ceil(8).max(1) as usize, bytes.len() as u64);
        // Upstream packs `i1` eight to a byte.
        if width == 1 && found == count.div_ceil(8) {
            let bit = |position: usize| Datum::from(bytes[position / 8] >> (position % 8) & 1 == 1);
            return Ok(Dense::new(ty, (0..count as usize).map(bit)));
        }
        let expected = count.saturating_mul(size as u64);
        ensure!(
            found == expected || found == size as u64,
            loc,
            "expected {expected} bytes for {ty}, or {size} for one repeated element, found {found}"
        );
        let is_float = ty.scalar().float_kind().is_some();
        let element = |bytes: &[u8]| match Int::from_le_bytes(bytes) {
            bits if is_float => Datum::Float(bits.unsigned(width).low_bits()),
            int => Datum::Int(int.wrap(width)),
        };
        Ok(Dense::new(ty, bytes.chunks(size).map(element).filter(|_| count > 0)))
    }
}
