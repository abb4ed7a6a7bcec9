//! `te.compute`.

use super::{TensorType, yielded};
use crate::arith::MulF;
use crate::constraints::TENSOR;
use crate::regions::{entry_of, parse_axes, print_axes, verify_types};
use crate::{Combiner, Shaped};
use terrace::syntax::{CustomSyntax, OpParser, Parameter, delimited};
use terrace::{
    Block, Body, Builder, Expr, Name, OpState, Printer, Result, Type, Value, Verify, ensure, interface, op,
};

/// Defines tensors point by point, or by reducing over further axes.
///
/// ```mlir
/// %y = te.compute "dense" [%i : n, %j : 512] sum [%k : 2048] : f32 {
///   ...
///   te.yield %product
/// }
/// ```
///
/// A reduction starts from `init(%values)`, or else from its combiner's identity. With `reduce`
/// in place of a combiner, a second region, `combine (%accumulators, %values) {...}`, is applied
/// in row-major order. A sum of f16 or bf16 is accumulated in f32 and rounded once, and a
/// product that it yields directly is not rounded first.
#[op("te.compute", recursive, custom_syntax)]
pub struct Compute {
    /// The name by which schedules find it.
    #[attr]
    name: Name,
    /// The extents of the axes that are reduced.
    #[attr(default = Vec::new())]
    reduced: Vec<Expr>,
    #[attr]
    combiner: Option<Combiner>,
    #[operand]
    init: Vec<Value>,
    /// Takes the spatial axes, then the reduced ones.
    #[region]
    body: Block,
    #[region]
    combine: Option<Block>,
    #[result(is = TENSOR)]
    results: Vec<Value>,
}

impl Compute {
    /// Makes a stage, and returns its tensor. `point` gets the spatial axes, then any that `sum` reduces over,
    /// and gives the value there.
    pub fn define(
        builder: &mut Builder<'_>,
        name: &str,
        tensor: TensorType,
        sum: &[Expr],
        point: impl FnOnce(&mut Builder<'_>, &[Expr]) -> Value,
    ) -> Value {
        let body = builder.new_block(&vec![Type::index(); tensor.shape.len() + sum.len()]);
        let stage = Compute::build(builder, name.into(), &[], body, None, &[tensor.into()]);
        stage.set_reduced(builder, sum.to_vec());
        stage.set_combiner(builder, (!sum.is_empty()).then_some(Combiner::Sum));
        let axes: Vec<Expr> = builder.arguments(body).iter().map(|&axis| axis.into()).collect();
        let inside = &mut builder.inside(body);
        let value = point(inside, &axes);
        super::Yield::build(inside, &[value]);
        stage.results(builder)[0]
    }

    /// The extents of the spatial axes.
    pub fn shape(self, ir: &Body) -> Vec<Expr> {
        super::shape_of(ir, self.op())
    }

    /// Whether it reduces, even if over no axes.
    pub fn is_reduction(self, ir: &Body) -> bool {
        self.combiner(ir).is_some() || self.combine(ir).is_some()
    }

    /// The scalar type in which a result is accumulated.
    pub fn accumulator(self, ir: &Body, result: usize) -> Type {
        let scalar = Shaped::scalar_of(ir.ty(self.results(ir)[result])).expect("the op is verified");
        let is_half = scalar.float_kind().is_some_and(|kind| kind.width() == 16);
        if is_half && self.combiner(ir) == Some(Combiner::Sum) { Type::f32() } else { scalar }
    }

    /// The product that a result sums in a wider type, whose factors are widened instead of it.
    pub fn widened_product(self, ir: &Body, result: usize) -> Option<MulF> {
        let term = yielded(ir, self.body(ir))[result];
        let product =
            ir.defined_by::<MulF>(term).filter(|product| ir.parent(product.op()) == Some(self.op()));
        product.filter(|_| self.accumulator(ir, result) != ir.ty(term))
    }
}

impl CustomSyntax for Compute {
    fn parse(parser: &mut dyn OpParser) -> Result<OpState> {
        let (name, mut axes) = (parser.string()?, Vec::new());
        let shape = parse_axes(parser, &mut axes)?;
        let combiner = if Combiner::is_next(parser) { Some(Combiner::parse(parser)?) } else { None };
        let is_custom = combiner.is_none() && parser.eat("reduce");
        let (mut reduced, mut init) = (Vec::new(), Vec::new());
        if is_custom || combiner.is_some() {
            reduced = parse_axes(parser, &mut axes)?;
            if parser.eat("init") {
                init = delimited(parser, ["(", ")"], |parser| parser.operand())?;
            }
        } else if matches!(parser.peek(), terrace::syntax::Next::Word(_)) {
            return Err(parser.expected(&format!("`:`, `reduce` or {}", Combiner::expected())));
        }
        let results = super::parse_elements(parser, &shape)?;
        let body = entry_of(parser, &axes)?;
        let mut combine = None;
        if is_custom {
            parser.expect("combine")?;
            let mut scalars = results.iter().filter_map(|&ty| Shaped::scalar_of(ty)).cycle();
            let (loc, mut next_type) = (parser.loc(), || scalars.next().unwrap_or_else(Type::none));
            let arguments = delimited(parser, ["(", ")"], |parser| parser.argument(next_type()))?;
            let (expected, found) = (2 * results.len(), arguments.len());
            ensure!(
                expected == found,
                loc,
                "expected {expected} names, accumulators and then values, found {found}"
            );
            combine = Some(entry_of(parser, &arguments)?);
        }
        let mut state = Compute::state(parser.ir(), name, &init, body, combine, &results);
        state.attrs =
            state.attrs.with("reduced", reduced.to_attr()).with("combiner", combiner.map(|c| c.to_attr()));
        Ok(state)
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let ir = printer.ir();
        let shape = self.shape(ir);
        let (spatial, reduced) = ir.arguments(self.body(ir)).split_at(shape.len());
        print_axes(printer.text(" ").parameter(&self.name(ir)), spatial, &shape);
        if self.is_reduction(ir) {
            printer.text(" ").text(self.combiner(ir).map_or("reduce", Combiner::as_str));
            print_axes(printer, reduced, &self.reduced(ir));
        }
        if !self.init(ir).is_empty() {
            printer.text(" init(").values(self.init(ir)).text(")");
        }
        super::print_elements(printer, self.results(ir));
        printer.text(" ").block(self.body(ir));
        if let Some(combine) = self.combine(ir) {
            printer.text(" combine (").values(ir.arguments(combine)).text(") ").block(combine);
        }
    }
}

#[interface]
impl Verify for Compute {
    fn verify(&self, ir: &Body) -> Result<()> {
        let (op, loc, reduced, init) = (self.op(), ir.loc(*self), self.reduced(ir), self.init(ir));
        let (shape, scalars) = super::verify_results(ir, op)?;
        super::verify_pure_block(
            ir,
            op,
            self.body(ir),
            &vec![Type::index(); shape.len() + reduced.len()],
            &scalars,
        )?;
        if let Some(negative) = reduced.iter().filter_map(Expr::as_constant).find(|&extent| extent < 0) {
            terrace::bail!(loc, "expected an extent of at least 0, found {negative}");
        }
        if !init.is_empty() || self.combine(ir).is_some() {
            verify_types(ir, op, "the values in `init(...)`", init, &scalars)?;
        }
        match (self.combiner(ir), self.combine(ir)) {
            (None, None) => {
                ensure!(reduced.is_empty() && init.is_empty(), loc, "expected a combiner for a reduction")
            }
            (Some(_), Some(_)) => {
                terrace::bail!(loc, "expected a named combiner or a `combine` region, found both")
            }
            (None, Some(combine)) => super::verify_pure_block(ir, op, combine, &scalars.repeat(2), &scalars)?,
            (Some(combiner), None) => {
                for (&result, scalar) in self.results(ir).iter().zip(scalars) {
                    let element = TensorType::of(ir.ty(result)).map_or(scalar, |tensor| tensor.element);
                    let suits = combiner.op_name(scalar).is_some();
                    ensure!(suits, loc, "`{combiner}` cannot combine values of type {element}");
                    let loses_sign =
                        element.is_unsigned() && matches!(combiner, Combiner::Min | Combiner::Max);
                    ensure!(
                        !loses_sign,
                        loc,
                        "expected `u{combiner}` for {element}, found the signed `{combiner}`"
                    );
                }
            }
        }
        Ok(())
    }
}
