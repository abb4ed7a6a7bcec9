//! What a custom syntax may ask of the parser. The grammar names no op: it groups the text into
//! items, and each op's format pulls those items through these traits.

use crate::{Attr, Block, Body, Cond, Diagnostic, Dict, Expr, Int, Loc, Name, Region, Result, Type, Value};

/// The kind of the next item.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Next<'a> {
    /// The end of the op, or of a type's or attribute's parameters.
    End,
    /// `%name`
    Value,
    /// `^name`
    Block,
    /// `@name`
    Symbol,
    /// `"text"`
    String,
    /// An integer or float literal, without its sign.
    Number,
    /// A bare identifier. Builtin types such as `f32` are words too.
    Word(&'a str),
    /// A bracket other than a brace, or an operator.
    Punctuation(&'a str),
    /// `!name`
    Type,
    /// `#name`
    Attribute,
    /// `{name = value}`. An empty `{}` reads as a [`Next::Region`].
    Dictionary,
    /// `{ ops }`
    Region,
}

/// Reads the parameters of a type or attribute, or the text of an op.
pub trait Parser {
    /// The kind of the next item, which stays unread.
    fn peek(&self) -> Next<'_>;
    /// The place of the next item.
    fn loc(&self) -> Loc;
    /// Consumes the next item if it is this word or punctuation.
    fn eat(&mut self, literal: &str) -> bool;
    /// The error "expected `what`, found ..." at the next item.
    fn expected(&self, what: &str) -> Diagnostic;
    /// A bare identifier.
    fn word(&mut self) -> Result<Name>;
    /// A quoted UTF-8 string.
    fn string(&mut self) -> Result<Name>;
    /// `@name` or `@"name"`.
    fn symbol(&mut self) -> Result<Name>;
    /// An integer literal, which may be negative.
    fn integer(&mut self) -> Result<Int>;
    /// The text of an integer or float literal, with its sign.
    fn number(&mut self) -> Result<String>;
    /// Any type.
    fn ty(&mut self) -> Result<Type>;
    /// Any attribute, with its `: type` where it has one.
    fn attr(&mut self) -> Result<Attr>;
    /// `{name = value, flag}`, or `{}`.
    fn dictionary(&mut self) -> Result<Dict>;
    /// An index expression: literals, extent names, `+ - *`, `floordiv`, `ceildiv`, `mod`,
    /// `min(a, b)` and `max(a, b)`. In the text of an op it may also use values of type `index`.
    fn index(&mut self) -> Result<Expr>;
    /// Two index expressions around one of `< <= == != >= >`.
    fn condition(&mut self) -> Result<Cond>;

    /// Consumes this word or punctuation, or fails.
    fn expect(&mut self, literal: &str) -> Result<()> {
        if self.eat(literal) { Ok(()) } else { Err(self.expected(&format!("`{literal}`"))) }
    }
}

/// A value that the text declares for a region to define, such as a loop variable.
#[derive(Clone, Copy, Debug)]
pub struct Argument {
    /// The name, without its `%`.
    pub name: Name,
    /// Where it is declared.
    pub loc: Loc,
    /// Its type.
    pub ty: Type,
}

/// Reads the text of one op, from after its name.
pub trait OpParser: Parser {
    /// The body that holds the op's operands and regions.
    fn ir(&mut self) -> &mut Body;
    /// How many results the text names before the `=`.
    fn result_count(&self) -> usize;
    /// A use of a value. One that is not defined yet has type `none` until [`Self::check_type`].
    fn operand(&mut self) -> Result<Value>;
    /// Refuses an operand, used at `loc`, whose type is not the one that the text states.
    fn check_type(&mut self, operand: Value, ty: Type, loc: Loc) -> Result<()>;
    /// Declares `%name`, of this type, for a later call of [`Self::region`].
    fn argument(&mut self, ty: Type) -> Result<Argument>;
    /// Consumes a `loc(...)` if one is next.
    fn optional_location(&mut self) -> Result<Option<Loc>>;
    /// A region whose entry block takes `arguments`. It has a block even if it is written `{}`.
    fn region(&mut self, arguments: &[Argument]) -> Result<Region>;
    /// `^name`
    fn successor(&mut self) -> Result<Block>;
}

/// Parses `open element, element, ... close`.
pub fn delimited<P: Parser + ?Sized, T>(
    parser: &mut P,
    [open, close]: [&str; 2],
    mut element: impl FnMut(&mut P) -> Result<T>,
) -> Result<Vec<T>> {
    parser.expect(open)?;
    let mut elements = Vec::new();
    while !parser.eat(close) {
        if !elements.is_empty() && !parser.eat(",") {
            return Err(parser.expected(&format!("`,` or `{close}`")));
        }
        elements.push(element(parser)?);
    }
    Ok(elements)
}

/// Parses one or more elements with commas between them.
pub fn separated<P: Parser + ?Sized, T>(
    parser: &mut P,
    mut element: impl FnMut(&mut P) -> Result<T>,
) -> Result<Vec<T>> {
    let mut elements = vec![element(parser)?];
    while parser.eat(",") {
        elements.push(element(parser)?);
    }
    Ok(elements)
}
