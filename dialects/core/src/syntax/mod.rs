//! Custom syntax: declared formats, hand-written ones, and the parameters that both are made of.

mod format;
mod format_parse;
mod format_print;
mod parameter;
mod parser;

pub(crate) use format::Format;
pub use parameter::{Parameter, parse_keyword};
pub use parser::{Argument, Next, OpParser, Parser, delimited, separated};

use crate::definition::Syntax;
use crate::{Dict, Op, OpName, OpState, Printer, Result, bail};

/// A hand-written custom form, for an op declared with `custom_syntax`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is declared with `custom_syntax`, and has none",
    note = "implement `CustomSyntax` for it, or give it a `format`"
)]
pub trait CustomSyntax {
    /// Reads the op from after its name. An attribute dictionary that is left over at the end is
    /// read by the caller.
    fn parse(parser: &mut dyn OpParser) -> Result<OpState>;
    /// Writes the op from after its name. Attributes that it does not declare follow by themselves.
    fn print(&self, printer: &mut Printer<'_>);
}

impl OpName {
    /// Whether the op can be written other than generically.
    pub fn has_custom_form(self) -> bool {
        self.def().is_some_and(|def| !matches!(def.syntax, Syntax::Generic))
    }

    /// Reads the op's custom form, from after its name. The caller checks that nothing follows.
    pub fn parse(self, parser: &mut dyn OpParser) -> Result<OpState> {
        let mut state = match self.def().map(|def| (def, &def.syntax)) {
            Some((def, Syntax::Format(text, cache))) => {
                Format::cached(def, text, cache).parse(self, parser)?
            }
            Some((_, Syntax::Custom(parse, _))) => parse(parser)?,
            _ => bail!(
                parser.loc(),
                "`{self}` has no custom form; write it as \"{self}\"(...) : (...) -> (...)"
            ),
        };
        if parser.peek() == Next::Dictionary {
            let extra = self.parse_undeclared(parser)?;
            state.attrs = state.attrs.entries().iter().chain(extra.entries()).copied().collect();
        }
        Ok(state)
    }

    /// Reads a dictionary that may not restate what the custom form says.
    pub fn parse_undeclared(self, parser: &mut dyn OpParser) -> Result<Dict> {
        self.parse_dictionary(parser, &[])
    }

    /// As [`OpName::parse_undeclared`], for an op whose `declared` attributes have no syntax of their own.
    pub fn parse_dictionary(self, parser: &mut dyn OpParser, declared: &[&str]) -> Result<Dict> {
        let loc = parser.loc();
        let attrs = parser.dictionary()?;
        match attrs.entries().iter().find(|(name, _)| self.declares(name) && !declared.contains(&&**name)) {
            Some((name, _)) => {
                bail!(loc, "`{name}` is part of the syntax of `{self}`, not of its dictionary")
            }
            None => Ok(attrs),
        }
    }

    pub(crate) fn print_custom(self, op: Op, printer: &mut Printer<'_>) {
        match self.def().map(|def| (def, &def.syntax)) {
            Some((def, Syntax::Format(text, cache))) => Format::cached(def, text, cache).print(op, printer),
            Some((_, Syntax::Custom(_, print))) => print(op, printer),
            _ => {}
        }
    }
}
