//! The `te` dialect: pure tensor expressions. A tensor is a value, defined element by element.

mod compute;
mod external;
mod scan;

pub use compute::Compute;
pub use external::Extern;
pub use scan::Scan;

use crate::constraints::TENSOR;
use crate::func::{Func, verify_substituting_call};
use crate::regions::verify_types;
use crate::shaped::{self, Shaped};
use terrace::syntax::{OpParser, separated};
use terrace::{
    Attr, Block, Body, Cond, Expr, Op, Printer, Result, Symbol, Symbols, Type, Validate, Value, Verify,
    VerifySymbols, bail, dialect_type, ensure, error, interface, op,
};

/// An immutable array: `!te.tensor<[n, 2048], f32>`.
#[dialect_type("te.tensor")]
pub struct TensorType {
    /// The extent of each axis.
    pub shape: Vec<Expr>,
    /// The type of the elements.
    pub element: Type,
}

#[interface]
impl Validate for TensorType {
    fn validate(&self) -> Result<(), String> {
        shaped::validate(&self.shape, self.element)
    }
}

/// One element of a tensor. With a guard, the element is read only where the guard holds, and
/// elsewhere the result is the value after `else`.
///
/// ```mlir
/// %left = te.read %x[%i - 1] if [%i >= 1] else %zero
/// ```
#[op("te.read", reads, format = "$tensor[$indices] {if [$guard]} {else $otherwise}")]
pub struct Read {
    #[operand(is = TENSOR)]
    tensor: Value,
    #[index]
    indices: Vec<Expr>,
    #[index]
    guard: Vec<Cond>,
    #[operand(type = Shaped::scalar_of(tensor)?)]
    otherwise: Option<Value>,
    #[result(type = Shaped::scalar_of(tensor)?)]
    result: Value,
}

#[interface]
impl Verify for Read {
    fn verify(&self, ir: &Body) -> Result<()> {
        shaped::verify_subscripts(ir, self.op(), self.tensor(ir), self.indices(ir).len())?;
        shaped::verify_fallback(ir, self.op(), !self.guard(ir).is_empty(), self.otherwise(ir).is_some())
    }
}

/// Gives the values of one point of a `te.compute` or `te.scan`, or the result of a combiner.
#[op("te.yield", pure, terminator, format = "$values")]
pub struct Yield {
    #[operand]
    values: Vec<Value>,
}

/// A tensor of given data: `te.constant dense<[1.0, 2.0]> : tensor<2xf32>`.
#[op("te.constant", pure, format = "attr-dict $data")]
pub struct Constant {
    #[attr]
    data: Attr,
    #[result(type = Shaped::of_data(data).map(|Shaped { shape, element }| TensorType { shape, element })?.into())]
    result: Value,
}

/// Calls a function on tensors. The shapes of the arguments give the callee's extents their values.
/// It counts as an effect, since the callee may make an external call.
#[op("te.call", writes, format = "$callee($arguments) attr-dict : type($results)")]
pub struct Call {
    #[attr]
    callee: Symbol,
    #[operand]
    arguments: Vec<Value>,
    #[result]
    results: Vec<Value>,
}

#[interface]
impl Verify for Call {
    fn verify(&self, ir: &Body) -> Result<()> {
        if let Some(buffer) =
            self.arguments(ir).iter().find(|&&value| crate::tir::BufferType::is(ir.ty(value)))
        {
            bail!(
                ir.loc(*self),
                "expected tensors and scalars, found the buffer {}; use `tir.call`",
                ir.show(buffer)
            );
        }
        ensure!(!self.results(ir).is_empty(), ir.loc(*self), "expected at least one result for `te.call`");
        verify_is_stage(ir, self.op())
    }
}

#[interface]
impl VerifySymbols for Call {
    fn verify_symbols(&self, ir: &Body, symbols: &Symbols<'_>) -> Result<()> {
        verify_substituting_call(ir, self.op(), self.callee(ir), symbols)
    }
}

/// The values that a block of a `te` op yields.
pub fn yielded(ir: &Body, block: Block) -> &[Value] {
    ir.last_op(block).map_or(&[], |last| ir.operands(last))
}

fn verify_is_stage(ir: &Body, op: Op) -> Result<()> {
    let (name, parent) = (ir.name(op), ir.parent(op).unwrap_or(op));
    ensure!(
        ir.is::<Func>(parent),
        ir.loc(op),
        "expected `{name}` directly inside a function, found it inside `{}`",
        ir.name(parent)
    );
    Ok(())
}

/// Checks that the results are tensors of one shape, and returns it with their scalar types.
fn verify_results(ir: &Body, op: Op) -> Result<(Vec<Expr>, Vec<Type>)> {
    verify_is_stage(ir, op)?;
    let types = ir.types(ir.results(op));
    let mut shapes = types.iter().filter_map(|&ty| TensorType::of(ty)).map(|tensor| tensor.shape);
    let Some(shape) = shapes.next() else {
        bail!(ir.loc(op), "expected at least one result for `{}`", ir.name(op))
    };
    ensure!(
        shapes.all(|other| other == shape),
        ir.loc(op),
        "expected one shape for all results of `{}`",
        ir.name(op)
    );
    Ok((shape, types.into_iter().filter_map(Shaped::scalar_of).collect()))
}

/// Checks a block that must take `arguments`, write nothing and yield `scalars`.
fn verify_pure_block(ir: &Body, op: Op, block: Block, arguments: &[Type], scalars: &[Type]) -> Result<()> {
    verify_types(ir, op, "the arguments of its block", ir.arguments(block), arguments)?;
    if let Some(writer) =
        ir.ops(block).find(|&inner| ir.effects(inner).writes && !ir.is::<crate::func::Call>(inner))
    {
        bail!(ir.loc(writer), "expected no effects inside `{}`, found `{}`", ir.name(op), ir.name(writer));
    }
    for call in ir.all::<crate::func::Call>(op) {
        let takes_buffer = call.arguments(ir).iter().any(|&value| crate::tir::BufferType::is(ir.ty(value)));
        ensure!(
            !takes_buffer,
            ir.loc(call),
            "expected no buffer among the arguments of a call inside `{}`",
            ir.name(op)
        );
    }
    let last = ir.last_op(block).expect("the verifier found a terminator");
    ensure!(ir.is::<Yield>(last), ir.loc(last), "expected `te.yield`, found `{}`", ir.name(last));
    verify_types(ir, last, "the values yielded", yielded(ir, block), scalars)
}

/// Parses `: f32, i32` as the types of tensors of this shape.
fn parse_elements(parser: &mut dyn OpParser, shape: &[Expr]) -> Result<Vec<Type>> {
    parser.expect(":")?;
    separated(parser, |parser| {
        let (loc, tensor) = (parser.loc(), TensorType { shape: shape.to_vec(), element: parser.ty()? });
        tensor.validate().map_err(|reason| error!(loc, "{reason}"))?;
        Ok(tensor.into())
    })
}

fn print_elements(printer: &mut Printer<'_>, tensors: &[Value]) {
    let ir = printer.ir();
    printer
        .text(" : ")
        .list(tensors.iter().filter_map(|&t| TensorType::of(ir.ty(t))), |p, tensor| p.ty(tensor.element));
}

fn shape_of(ir: &Body, op: Op) -> Vec<Expr> {
    TensorType::of(ir.ty(ir.results(op)[0])).expect("the op is verified").shape
}
