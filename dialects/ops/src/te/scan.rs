//! `te.scan`.

use crate::constraints::TENSOR;
use crate::regions::{entry_of, parse_axes, print_axes};
use terrace::syntax::{CustomSyntax, OpParser, separated};
use terrace::{
    Block, Body, Expr, Name, OpState, Printer, Result, Type, Value, Verify, ensure, interface, op,
};

/// Defines tensors in row-major order, where each point may read the points before it.
///
/// ```mlir
/// %sums = te.scan "cumsum" [%i : n] as %done : f32 {
///   %before = te.read %done[%i - 1] if [%i >= 1] else %zero
///   ...
/// }
/// ```
#[op("te.scan", recursive, custom_syntax)]
pub struct Scan {
    /// The name by which schedules find it.
    #[attr]
    name: Name,
    /// Takes the axes, then the results so far.
    #[region]
    body: Block,
    #[result(is = TENSOR)]
    results: Vec<Value>,
}

impl Scan {
    /// The extents of the axes.
    pub fn shape(self, ir: &Body) -> Vec<Expr> {
        super::shape_of(ir, self.op())
    }

    /// The variables of the axes, and the tensors through which the body reads earlier points.
    pub fn arguments(self, ir: &Body) -> (&[Value], &[Value]) {
        let arguments = ir.arguments(self.body(ir));
        arguments.split_at(arguments.len() - self.results(ir).len())
    }
}

impl CustomSyntax for Scan {
    fn parse(parser: &mut dyn OpParser) -> Result<OpState> {
        let (name, mut arguments) = (parser.string()?, Vec::new());
        let shape = parse_axes(parser, &mut arguments)?;
        parser.expect("as")?;
        let (loc, earlier) = (parser.loc(), separated(parser, |parser| parser.argument(Type::none()))?);
        let results = super::parse_elements(parser, &shape)?;
        let (expected, found) = (results.len(), earlier.len());
        ensure!(
            expected == found,
            loc,
            "expected {expected} names after `as`, one for each result, found {found}"
        );
        arguments.extend(
            earlier.into_iter().zip(&results).map(|(name, &ty)| terrace::syntax::Argument { ty, ..name }),
        );
        let body = entry_of(parser, &arguments)?;
        Ok(Scan::state(parser.ir(), name, body, &results))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let ir = printer.ir();
        let (axes, earlier) = self.arguments(ir);
        print_axes(printer.text(" ").parameter(&self.name(ir)), axes, &self.shape(ir));
        super::print_elements(printer.text(" as ").values(earlier), self.results(ir));
        printer.text(" ").block(self.body(ir));
    }
}

#[interface]
impl Verify for Scan {
    fn verify(&self, ir: &Body) -> Result<()> {
        let (shape, scalars) = super::verify_results(ir, self.op())?;
        let arguments = [vec![Type::index(); shape.len()], ir.types(self.results(ir))].concat();
        super::verify_pure_block(ir, self.op(), self.body(ir), &arguments, &scalars)?;
        for at in self.arguments(ir).1.iter().flat_map(|&earlier| ir.uses(earlier)) {
            let name = ir.name(at.op);
            ensure!(
                ir.is::<super::Read>(at.op),
                ir.loc(at.op),
                "expected `te.read` of a scan's own result, found `{name}`"
            );
        }
        Ok(())
    }
}
