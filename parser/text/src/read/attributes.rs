//! Attributes and dictionaries.

use super::reader::{Reader, Variables};
use super::types::is_type_word;
use crate::syntax::Kind;
use terrace_ir::syntax::{Parser, delimited, separated};
use terrace_ir::{Attr, AttrKind, Dict, Loc, Name, OpName, Result, Sigil, Type, TypeKind, ensure, error};

impl Reader<'_, '_> {
    pub(crate) fn any_attr(&mut self) -> Result<Attr> {
        Ok(Attr::new(match self.kind() {
            Kind::Integer | Kind::Float | Kind::Minus => self.number()?,
            Kind::String => {
                let token = self.advance();
                AttrKind::String(self.unquote(token)?.into(), self.optional_type()?)
            }
            Kind::Symbol => {
                let mut path = vec![self.symbol()?];
                while self.take(Kind::DoubleColon).is_some() {
                    path.push(self.symbol()?);
                }
                AttrKind::Symbol(path)
            }
            Kind::OpenSquare => AttrKind::Array(delimited(self, ["[", "]"], |reader| reader.attr())?),
            Kind::OpenBrace | Kind::Region => AttrKind::Dict(self.dictionary()?),
            Kind::Bang | Kind::OpenParen => AttrKind::Type(self.ty()?),
            Kind::Location => AttrKind::Verbatim(format!("loc({})", self.location_text()?).into(), None),
            Kind::Hash => return self.dialect_attr(),
            Kind::Word => return self.keyword_attr(),
            _ => return Err(self.expected("an attribute")),
        }))
    }

    fn optional_type(&mut self) -> Result<Option<Type>> {
        self.take(Kind::Colon).map(|_| self.ty()).transpose()
    }

    fn number(&mut self) -> Result<AttrKind> {
        let literal = self.literal()?;
        let default = if literal.token.kind == Kind::Float { Type::f64() } else { Type::i64() };
        let ty = self.optional_type()?.unwrap_or(default);
        Ok(match ty.kind() {
            TypeKind::ForeignFloat(_) => AttrKind::Verbatim(self.spelling(literal).into(), Some(ty)),
            _ => AttrKind::Scalar(self.scalar(literal, ty)?, ty),
        })
    }

    fn keyword_attr(&mut self) -> Result<Attr> {
        let word = self.text_of(self.tokens[0]);
        Ok(Attr::new(match word {
            "unit" | "true" | "false" => {
                self.advance();
                return Ok(if word == "unit" {
                    Attr::unit()
                } else {
                    Attr::int(i64::from(word == "true"), Type::bool())
                });
            }
            "array" => self.dense_array()?,
            "dense" => self.dense()?,
            "affine_map" | "affine_set" | "strided" | "distinct" | "sparse" | "dense_resource" => {
                if self.kind_at(1) != Kind::Parameters {
                    self.advance();
                    return Err(self.expected(if word == "distinct" { "`[`" } else { "`<`" }));
                }
                let text = self.verbatim()?;
                let has_type = matches!(word, "sparse" | "dense_resource");
                AttrKind::Verbatim(
                    text,
                    has_type.then(|| self.expect(":").and_then(|()| self.ty())).transpose()?,
                )
            }
            _ if is_type_word(word) => AttrKind::Type(self.ty()?),
            _ => return Err(self.expected("an attribute")),
        }))
    }

    fn dialect_attr(&mut self) -> Result<Attr> {
        if self.at_alias() {
            let token = self.advance();
            return self.alias(token);
        }
        let name = self.text_of(self.tokens[0]);
        if let "#terrace.index" | "#terrace.guard" = name {
            return self.memoized(|context| &mut context.attrs, |reader| reader.inline_indices(name));
        }
        match self.declaration(Sigil::Attr)? {
            Some(def) => self.memoized(
                |context| &mut context.attrs,
                |reader| reader.declared_parameters(|reader| def.parse_attr(reader)),
            ),
            None => Ok(Attr::new(AttrKind::Verbatim(self.verbatim()?, self.optional_type()?))),
        }
    }

    fn inline_indices(&mut self, name: &str) -> Result<Attr> {
        self.advance();
        self.parameters(|reader| {
            reader.variables = Variables::Slots;
            Ok(Attr::new(match name {
                "#terrace.index" => {
                    AttrKind::Index(reader.list_before(Kind::Greater, |reader| reader.index())?)
                }
                _ => AttrKind::Guard(reader.list_before(Kind::Greater, |reader| reader.relation())?),
            }))
        })
    }

    pub(crate) fn any_dictionary(&mut self) -> Result<Dict> {
        // What the lexer took for a region may be `{}`, or a dictionary with a mistake in its first entry.
        if let Some(token) = self.take(Kind::Region) {
            return self.inside(token.start + 1..token.end, |reader| reader.entries());
        }
        self.require(Kind::OpenBrace, "a dictionary such as `{name = 1}`")?;
        self.entries()
    }

    /// Reads from after a dictionary's `{`.
    fn entries(&mut self) -> Result<Dict> {
        if self.take(Kind::CloseBrace).is_some() {
            return Ok(Dict::default());
        }
        let mut entries = separated(self, Self::entry)?;
        self.require(Kind::CloseBrace, "`,` or `}`")?;
        entries.sort_by_key(|&(name, ..)| name);
        if let Some([(name, first, _), (_, second, _)]) =
            entries.windows(2).find(|pair| pair[0].0 == pair[1].0)
        {
            return Err(error!(*second, "the attribute `{name}` is given twice")
                .with_note(*first, "first given here"));
        }
        Ok(entries.into_iter().map(|(name, _, attr)| (name, attr)).collect())
    }

    fn entry(&mut self) -> Result<(Name, Loc, Attr)> {
        let loc = self.loc();
        let name = match self.kind() {
            Kind::String => self.string()?,
            Kind::Word | Kind::DottedWord => self.word()?,
            _ => return Err(self.expected("the name of an attribute")),
        };
        ensure!(
            !name.is_empty() && !OpName::is_reserved(&name),
            loc,
            "an attribute cannot be named {name:?}"
        );
        let attr = match self.kind() {
            Kind::Comma | Kind::CloseBrace => Attr::unit(),
            _ => self.require(Kind::Equals, "`=`, `,` or `}`").and_then(|_| self.attr())?,
        };
        Ok((name, loc, attr))
    }
}
