//! `cx.constant`: an op with a hand-written syntax and a verifier.

use crate::Complex;
use terrace::rewrite::Materialize;
use terrace::syntax::{CustomSyntax, OpParser};
use terrace::{
    Attr, Body, Datum, OpState, Printer, Result, Type, Value, Verify, bail, ensure, interface, op,
};

/// A complex number, as its real and imaginary parts: `cx.constant (0.0 : f32, 1.0 : f32)`.
#[op("cx.constant", pure, constant, custom_syntax)]
pub struct Constant {
    /// A vector of the two parts.
    #[attr]
    value: Attr,
    #[result(type = Complex { part: value.ty()?.scalar() }.into())]
    result: Value,
}

impl Constant {
    /// The two parts, as scalar attributes.
    pub fn parts(self, ir: &Body) -> Option<[Attr; 2]> {
        let value = self.value(ir);
        let ty = value.ty().filter(|ty| ty.lanes() == Some(2) && ty.scalar().float_kind().is_some())?;
        let part = |lane: usize| Attr::from_datum(&value.datum()?.lanes()[lane], ty.scalar());
        Some([part(0)?, part(1)?])
    }
}

#[interface]
impl Verify for Constant {
    fn verify(&self, ir: &Body) -> Result<()> {
        let found = self.value(ir);
        ensure!(self.parts(ir).is_some(), ir.loc(*self), "expected a vector of two floats, found {found}");
        Ok(())
    }
}

impl CustomSyntax for Constant {
    fn parse(parser: &mut dyn OpParser) -> Result<OpState> {
        let (re, part) = parse_part(parser, "(")?;
        let loc = parser.loc();
        let (im, other) = parse_part(parser, ",")?;
        ensure!(part == other, loc, "expected {part} for the imaginary part too, found {other}");
        parser.expect(")")?;
        let state = Complex { part }.constant(parser.ir(), &Datum::from_iter([re, im]));
        Ok(state.expect("both parts are floats"))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let [re, im] = self.parts(printer.ir()).expect("the op is verified");
        printer.text(" (").parameter(&re).text(", ").parameter(&im).text(")");
    }
}

fn parse_part(parser: &mut dyn OpParser, after: &str) -> Result<(Datum, Type)> {
    parser.expect(after)?;
    let (loc, attr) = (parser.loc(), parser.attr()?);
    match attr.ty().filter(|ty| ty.float_kind().is_some()).and_then(|ty| Some((attr.datum()?, ty))) {
        Some(part) => Ok(part),
        None => bail!(loc, "expected a float, found {attr}"),
    }
}

/// Lets folding turn a complex value that it has computed into an op.
#[interface]
impl Materialize for Complex {
    fn constant(&self, ir: &mut Body, value: &Datum) -> Option<OpState> {
        Some(Constant::state(ir, Attr::from_datum(value, Type::vector(2, self.part))?))
    }
}
