//! A cursor over the tokens of one statement, or of one type's parameters.

use super::Context;
use crate::limits::MAX_DEPTH;
use crate::syntax::{Kind, Token, tokenize};
use std::ops::Range;
use terrace_ir::syntax::{Next, Parser};
use terrace_ir::{Attr, Cond, Diagnostic, Dict, Expr, Int, Loc, Name, Result, Type, error};

pub(crate) const UNCLOSED_STRING: &str = "expected `\"` to close this string, found the end of the line";

/// What `%name` means in an index expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Variables {
    /// Nothing: this is inside a type or an attribute.
    Refused,
    /// A position among an op's index operands.
    Slots,
    Values,
}

pub(crate) struct Reader<'r, 'a> {
    pub(super) context: &'r mut Context<'a>,
    /// The unread tokens.
    pub tokens: &'r [Token],
    /// The offset after the last token.
    end: u32,
    pub variables: Variables,
    /// How many results the text names.
    pub result_count: usize,
    /// Where the op last declared an argument, which a `loc(...)` after it describes.
    pub last_argument: Option<Loc>,
}

impl<'r, 'a> Reader<'r, 'a> {
    pub(super) fn new(context: &'r mut Context<'a>, tokens: &'r [Token], variables: Variables) -> Self {
        let end = tokens.last().map_or(0, |last| last.end);
        Reader { context, tokens, end, variables, result_count: 0, last_argument: None }
    }

    pub(crate) fn kind(&self) -> Kind {
        self.kind_at(0)
    }

    pub(crate) fn kind_at(&self, ahead: usize) -> Kind {
        self.tokens.get(ahead).map_or(Kind::End, |token| token.kind)
    }

    pub(crate) fn text_of(&self, token: Token) -> &'a str {
        token.text(self.context.file.text)
    }

    pub(crate) fn loc_of(&self, token: Token) -> Loc {
        self.context.file.loc(token)
    }

    /// Consumes the next token, which must exist.
    pub(crate) fn advance(&mut self) -> Token {
        let token = self.tokens[0];
        self.tokens = &self.tokens[1..];
        token
    }

    pub(crate) fn take(&mut self, kind: Kind) -> Option<Token> {
        (self.kind() == kind).then(|| self.advance())
    }

    pub(crate) fn require(&mut self, kind: Kind, what: &str) -> Result<Token> {
        self.take(kind).ok_or_else(|| self.expected(what))
    }

    /// Reads all of a range of text that the lexer folded into one token.
    pub(crate) fn inside<T>(
        &mut self,
        range: Range<u32>,
        read: impl FnOnce(&mut Reader<'_, 'a>) -> Result<T>,
    ) -> Result<T> {
        let tokens = tokenize(self.context.file, range.clone());
        let mut reader = Reader { end: range.end, ..Reader::new(self.context, &tokens, Variables::Refused) };
        let value = read(&mut reader)?;
        if reader.tokens.is_empty() { Ok(value) } else { Err(reader.expected("nothing more")) }
    }

    /// Reads from a name's `<` to its `>`.
    pub(crate) fn parameters<T>(&mut self, read: impl FnOnce(&mut Reader<'_, 'a>) -> Result<T>) -> Result<T> {
        let token = self.require(Kind::Parameters, "`<`")?;
        self.inside(token.start..token.end, |reader| {
            reader.expect("<")?;
            let value = read(reader)?;
            reader.expect(">")?;
            Ok(value)
        })
    }

    /// Reads one or more elements with commas between them, or none if `close` is next.
    pub(crate) fn list_before<T>(
        &mut self,
        close: Kind,
        mut element: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut elements = Vec::new();
        while self.kind() != close && elements.is_empty() || self.take(Kind::Comma).is_some() {
            elements.push(element(self)?);
        }
        Ok(elements)
    }
}

/// What is wrong with a token wherever it stands, if anything is.
pub(crate) fn fault_of(context: &Context<'_>, token: Token) -> Option<Diagnostic> {
    let first = context.file.span(token.start..token.start + 1);
    Some(match token.kind {
        Kind::UnclosedString => Diagnostic::error(first, UNCLOSED_STRING),
        Kind::TooDeep => error!(first, "brackets nest deeper than the limit of {MAX_DEPTH}"),
        Kind::UnclosedParameters => {
            let open = token.text(context.file.text);
            let close = match open {
                "<" => '>',
                "(" => ')',
                _ => ']',
            };
            error!(first, "expected `{close}` to close this `{open}`, after brackets that all pair up")
        }
        _ => return None,
    })
}

impl Parser for Reader<'_, '_> {
    fn peek(&self) -> Next<'_> {
        let Some(&token) = self.tokens.first() else { return Next::End };
        match token.kind {
            Kind::Value => Next::Value,
            Kind::Label => Next::Block,
            Kind::Symbol => Next::Symbol,
            Kind::String => Next::String,
            Kind::Integer | Kind::Float => Next::Number,
            Kind::Word | Kind::DottedWord => Next::Word(self.text_of(token)),
            Kind::Bang => Next::Type,
            Kind::Hash => Next::Attribute,
            Kind::OpenBrace => Next::Dictionary,
            Kind::Region => Next::Region,
            // An op's own location is no part of its format.
            Kind::Location if self.tokens.len() == 1 && self.variables == Variables::Values => Next::End,
            Kind::Location => Next::Word("loc"),
            _ => Next::Punctuation(self.text_of(token)),
        }
    }

    fn loc(&self) -> Loc {
        match self.tokens.first() {
            Some(token) if token.kind == Kind::Region => self.context.file.span(token.start..token.start + 1),
            Some(&token) => self.loc_of(token),
            None => self.context.file.span(self.end..self.end),
        }
    }

    fn eat(&mut self, literal: &str) -> bool {
        let text = self.context.file.text.as_bytes();
        let is_it =
            |token: &Token| text[token.start as usize..token.end as usize].iter().eq(literal.as_bytes());
        let found = self.tokens.first().is_some_and(is_it);
        self.tokens = &self.tokens[usize::from(found)..];
        found
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let found = match self.tokens.first() {
            Some(&token) => match fault_of(self.context, token) {
                Some(fault) => return fault,
                None => token.describe(self.context.file.text),
            },
            None if self.variables == Variables::Values => "the end of the op".to_string(),
            None => "nothing".to_string(),
        };
        error!(self.loc(), "expected {what}, found {found}")
    }

    fn word(&mut self) -> Result<Name> {
        if !self.kind().is_word() {
            return Err(self.expected("a name"));
        }
        let token = self.advance();
        Ok(self.text_of(token).into())
    }

    fn string(&mut self) -> Result<Name> {
        let token = self.require(Kind::String, "a string")?;
        self.quoted_name(token)
    }

    fn symbol(&mut self) -> Result<Name> {
        let token = self.require(Kind::Symbol, "a symbol such as `@f`")?;
        let name = Token { start: token.start + 1, ..token };
        if self.text_of(name).starts_with('"') {
            self.quoted_name(name)
        } else {
            Ok(self.text_of(name).into())
        }
    }

    fn integer(&mut self) -> Result<Int> {
        let is_negative = self.take(Kind::Minus).is_some();
        let token = self.require(Kind::Integer, "an integer")?;
        let magnitude = self.magnitude(token)?;
        Ok(if is_negative { -&magnitude } else { magnitude })
    }

    fn number(&mut self) -> Result<String> {
        if self.kind() == Kind::Word {
            return Err(self.expected("a number"));
        }
        let literal = self.literal()?;
        Ok(self.spelling(literal))
    }

    fn ty(&mut self) -> Result<Type> {
        self.any_type()
    }

    fn attr(&mut self) -> Result<Attr> {
        self.nested(Self::any_attr)
    }

    fn dictionary(&mut self) -> Result<Dict> {
        self.any_dictionary()
    }

    fn index(&mut self) -> Result<Expr> {
        self.sum()
    }

    fn condition(&mut self) -> Result<Cond> {
        self.comparison()
    }
}
