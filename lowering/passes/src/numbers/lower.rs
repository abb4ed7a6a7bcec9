//! The number types and ops of `hls`, as plain integers.

use super::{bits, fixed};
use terrace_dialects::func::Func;
use terrace_dialects::hls::{self, Format, raw_type};
use terrace_dialects::{Combiner, arith, reads_as, te};
use terrace_ir::syntax::Parameter;
use terrace_ir::{Body, Builder, Op, Result, Traits, Type, TypeKind, Value, ensure};
use terrace_rewrite::{PassContext, pass};

pass! {
    /// Replaces fixed-point numbers and records by their raw integers, and the `hls` ops on them and on
    /// bits by `arith`. Buffers keep the sign of their elements, so boundaries do not change.
    pub static LOWER_NUMBERS = Any("lower-numbers", lower_numbers)
}

/// Builds an op's results from its operands, once those are integers.
pub(super) type Recipe = Box<dyn FnOnce(&mut Builder<'_>, &[Value]) -> Vec<Value>>;

pub(super) fn recipe(build: impl FnOnce(&mut Builder<'_>, &[Value]) -> Value + 'static) -> Option<Recipe> {
    Some(Box::new(move |b, operands| vec![build(b, operands)]))
}

/// The type of a value once it is lowered.
pub(super) fn lowered(ty: Type) -> Type {
    raw_type(ty).and_then(reads_as).unwrap_or_else(|| with_raw_elements(ty))
}

/// Lowers what a buffer, a tensor or any other container holds.
fn with_raw_elements(ty: Type) -> Type {
    let TypeKind::Dialect { name, parameters } = ty.kind() else { return ty };
    let lower = |element: Type| raw_type(element).unwrap_or_else(|| with_raw_elements(element)).to_attr();
    let parameters = parameters.iter().map(|&attr| Type::from_attr(attr).map_or(attr, lower)).collect();
    Type::new(TypeKind::Dialect { name: *name, parameters })
}

fn lower_numbers(ir: &mut Body, _: &PassContext<'_>) -> Result<()> {
    let Some(function) = Func::of(ir) else { return Ok(()) };
    let (ops, mut recipes) = (ir.walk(ir.root()), Vec::new());
    // Recipes read the types, so all are written before any type changes.
    for &op in &ops {
        check_reduction(ir, op)?;
        if ir.name(op).dialect() == "hls" && ir.has(op, Traits::PURE) {
            let found = constant(ir, op).or_else(|| fixed::plan(ir, op)).or_else(|| bits::plan(ir, op));
            recipes.extend(found.map(|recipe| (op, recipe)));
        }
    }
    for op in ops {
        let arguments = ir.blocks_of(op).flat_map(|block| ir.arguments(block));
        for value in arguments.chain(ir.results(op)).copied().collect::<Vec<_>>() {
            ir.set_type(value, lowered(ir.ty(value)));
        }
    }
    let [inputs, results] = [function.input_types(ir), function.result_types(ir)]
        .map(|types| types.iter().copied().map(lowered).collect());
    function.set_function_type(ir, Type::function(inputs, results));
    for (op, recipe) in recipes {
        let operands = ir.operands(op).to_vec();
        let results = recipe(&mut Builder::before(ir, op), &operands);
        ir.replace_op(op, &results);
    }
    Ok(())
}

fn constant(ir: &Body, op: Op) -> Option<Recipe> {
    let result = ir.cast::<hls::Constant>(op)?.result(ir);
    let (bits, ty) = (ir.constant(result)?, lowered(ir.ty(result)));
    recipe(move |b, _| arith::constant(b, &bits, ty))
}

/// One combiner cannot say the sign of each result, but the ops that it stands for can.
fn check_reduction(ir: &Body, op: Op) -> Result<()> {
    let Some(stage) = ir.cast::<te::Compute>(op) else { return Ok(()) };
    let is_unsigned =
        |result| Format::of(stage.accumulator(ir, result)).is_some_and(|format| !format.is_signed);
    let compares = matches!(stage.combiner(ir), Some(Combiner::Min | Combiner::Max));
    ensure!(
        !compares || !(0..stage.results(ir).len()).any(is_unsigned),
        ir.loc(op),
        "cannot lower the least or greatest of unsigned fixed point in a `te.compute`: run `te-to-tir` first"
    );
    Ok(())
}
