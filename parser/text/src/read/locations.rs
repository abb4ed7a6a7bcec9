//! `loc(...)`, which is checked and then kept as text with its aliases expanded.

use super::reader::Reader;
use crate::syntax::Kind;
use terrace_ir::syntax::{Parser, delimited};
use terrace_ir::{AttrKind, Loc, Result, bail, ensure};

impl Reader<'_, '_> {
    /// Any `loc(...)` that is next, for what stands at `place`.
    pub(crate) fn written_location(&mut self, place: Loc) -> Result<Option<Loc>> {
        let read = |reader: &mut Self| Ok(Loc::written(&reader.location_text()?));
        if self.kind() != Kind::Location {
            return Ok(None);
        }
        Ok(Some(self.memoized(|context| &mut context.locations, read)?.placed_at(place)))
    }

    /// What stands inside the `loc(...)` that is next.
    pub(crate) fn location_text(&mut self) -> Result<String> {
        let token = self.advance();
        self.inside(token.start + "loc".len() as u32..token.end, |reader| reader.bracketed_location())
    }

    fn bracketed_location(&mut self) -> Result<String> {
        self.expect("(")?;
        let text = self.location()?;
        self.expect(")")?;
        Ok(text)
    }

    fn location(&mut self) -> Result<String> {
        self.nested(|reader| {
            if let Some(token) = reader.take(Kind::Hash) {
                let attr = reader.alias(token)?;
                match attr.kind() {
                    AttrKind::Verbatim(text, None) if text.starts_with("loc(") => {
                        Ok(text[4..text.len() - 1].to_string())
                    }
                    _ => {
                        bail!(reader.loc_of(token), "expected the alias of a location, found that of {attr}")
                    }
                }
            } else if let Some(token) = reader.take(Kind::String) {
                reader.unquote(token)?;
                Ok(reader.text_of(token).to_string() + &reader.after_name()?)
            } else if reader.eat("unknown") {
                Ok("unknown".to_string())
            } else if reader.eat("callsite") {
                reader.call_site()
            } else if reader.eat("fused") {
                reader.fused()
            } else {
                Err(reader.expected(
                    "a location such as `\"file\":1:2`, `\"name\"`, `callsite`, `fused` or `unknown`",
                ))
            }
        })
    }

    /// `:line`, `:line:column`, a range that ends `to line:column` or `to :column`, or `(location)`.
    fn after_name(&mut self) -> Result<String> {
        if self.kind() == Kind::OpenParen {
            return Ok(format!("({})", self.bracketed_location()?));
        }
        let mut text = String::new();
        for what in ["a line number", "a column number"] {
            if !self.eat(":") {
                return Ok(text);
            }
            text += &format!(":{}", self.coordinate(what)?);
        }
        if self.eat("to") {
            let line =
                if self.kind() == Kind::Colon { String::new() } else { self.coordinate("a line number")? };
            self.expect(":")?;
            text += &format!(" to {line}:{}", self.coordinate("a column number")?);
        }
        Ok(text)
    }

    fn coordinate(&mut self, what: &str) -> Result<String> {
        let token = self.require(Kind::Integer, what)?;
        let number = self.magnitude(token)?;
        ensure!(
            number <= i64::from(u32::MAX).into(),
            self.loc_of(token),
            "expected {what} of at most 32 bits"
        );
        Ok(number.to_string())
    }

    fn call_site(&mut self) -> Result<String> {
        self.expect("(")?;
        let callee = self.location()?;
        self.expect("at")?;
        let caller = self.location()?;
        self.expect(")")?;
        Ok(format!("callsite({callee} at {caller})"))
    }

    fn fused(&mut self) -> Result<String> {
        let metadata = match self.kind() {
            Kind::Parameters => format!("<{}>", self.parameters(|reader| reader.attr())?),
            _ => String::new(),
        };
        Ok(format!("fused{metadata}[{}]", delimited(self, ["[", "]"], Self::location)?.join(", ")))
    }
}
