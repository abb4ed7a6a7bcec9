//! One stage as a buffer, a nest and a block.

use super::buffer_for;
use super::nest::{NestAxis, build_nest, point, unused_name};
use terrace_dialects::Shaped;
use terrace_dialects::arith::{self, ExtF, MulF, TruncF};
use terrace_dialects::builtin::UnrealizedCast;
use terrace_dialects::te::{self, Compute, Scan};
use terrace_dialects::tir::{Alloc, AxisKind, BufferType, Init, Load, Store};
use terrace_ir::{Block, Body, Builder, Expr, Mapping, Op, Place, Result, Traits, Use, Value};
use terrace_rewrite::ConversionRewriter;

pub(super) fn lower_compute(stage: Compute, rw: &mut ConversionRewriter<'_>) -> Result<()> {
    let (shape, reduced, results) = (stage.shape(rw), stage.reduced(rw), stage.results(rw).to_vec());
    let extents = shape.iter().map(|extent| (AxisKind::Spatial, extent));
    let extents = extents.chain(reduced.iter().map(|extent| (AxisKind::Reduce, extent)));
    let axes = nest_axes(rw, rw.arguments(stage.body(rw)), extents);

    let targets: Vec<_> = (0..results.len()).map(|result| allocate_accumulator(rw, stage, result)).collect();
    (0..results.len()).for_each(|result| widen_term(rw, stage, result));
    let name = stage.name(rw);
    let block = build_nest(rw, name, &axes);
    let (at, source, body) = (point(rw, block, shape.len()), stage.body(rw), block.body(rw));
    let variables = block.variables(rw).to_vec();
    let terms = splice(rw, source, &variables, body);
    let inside = &mut rw.inside(body);
    let values =
        if stage.is_reduction(inside) { combine(inside, stage, &targets, &at, &terms) } else { terms };
    store_all(inside, &values, &targets, &at);
    adopt_constants(rw, block.op(), body);
    if stage.is_reduction(rw) {
        build_init(&mut rw.at(Place::Start(body)), stage, &targets, &at);
    }

    let buffers = round_accumulators(rw, stage, &targets, &axes[..shape.len()]);
    rw.replace(stage, &buffers);
    Ok(())
}

pub(super) fn lower_scan(stage: Scan, rw: &mut ConversionRewriter<'_>) -> Result<()> {
    let (shape, results) = (stage.shape(rw), stage.results(rw).to_vec());
    let axes = nest_axes(rw, stage.arguments(rw).0, shape.iter().map(|extent| (AxisKind::Ordered, extent)));
    let buffers: Vec<_> = results.iter().map(|&result| allocate(rw, result)).collect();
    let so_far: Vec<_> = (buffers.iter().zip(rw.types(&results)))
        .map(|(&buffer, tensor)| UnrealizedCast::single(rw, buffer, tensor))
        .collect();
    let name = stage.name(rw);
    let block = build_nest(rw, name, &axes);
    let (at, source, body) = (point(rw, block, shape.len()), stage.body(rw), block.body(rw));
    let arguments = [block.variables(rw), &so_far].concat();
    let values = splice(rw, source, &arguments, body);
    store_all(&mut rw.inside(body), &values, &buffers, &at);
    adopt_constants(rw, block.op(), body);
    rw.replace(stage, &buffers);
    Ok(())
}

fn nest_axes<'a>(
    ir: &Body,
    variables: &[Value],
    extents: impl Iterator<Item = (AxisKind, &'a Expr)>,
) -> Vec<NestAxis> {
    let axis = |(&variable, (kind, extent)): (&Value, (AxisKind, &Expr))| NestAxis {
        kind,
        name: ir.value_name(variable),
        extent: extent.clone(),
    };
    variables.iter().zip(extents).map(axis).collect()
}

pub(super) fn allocate(builder: &mut Builder<'_>, tensor: Value) -> Value {
    let (ty, name) = (buffer_for(builder.ty(tensor)).expect("a tensor"), builder.value_name(tensor));
    let buffer = Alloc::emit(builder, ty);
    builder.set_value_name(buffer, name);
    buffer
}

fn is_widened(ir: &Body, stage: Compute, result: usize) -> bool {
    Some(stage.accumulator(ir, result)) != Shaped::scalar_of(ir.ty(stage.results(ir)[result]))
}

/// The buffer that the stage's own block writes for one result.
fn allocate_accumulator(builder: &mut Builder<'_>, stage: Compute, result: usize) -> Value {
    let tensor = stage.results(builder)[result];
    if !is_widened(builder, stage, result) {
        return allocate(builder, tensor);
    }
    let wide = Shaped { shape: stage.shape(builder), element: stage.accumulator(builder, result) };
    let name = builder.value_name(tensor).unwrap_or_else(|| "sum".into());
    let buffer = Alloc::emit(builder, BufferType::from(wide).into());
    builder.named(buffer, format!("{name}_acc"))
}

/// Makes the stage yield a term in the type of its accumulator.
fn widen_term(ir: &mut Body, stage: Compute, result: usize) {
    if !is_widened(ir, stage, result) {
        return;
    }
    let (wide, product) = (stage.accumulator(ir, result), stage.widened_product(ir, result));
    let exit = ir.last_op(stage.body(ir)).expect("the block yields");
    let narrow = ir.operands(exit)[result];
    let builder = &mut Builder::before(ir, product.map_or(exit, MulF::op));
    let term = match product {
        None => ExtF::emit(builder, narrow, wide),
        Some(product) => {
            let factors = [product.lhs(builder), product.rhs(builder)];
            let [lhs, rhs] = factors.map(|factor| ExtF::emit(builder, factor, wide));
            let (widened, attrs) = (MulF::build(builder, lhs, rhs), builder.attrs(product.op()));
            builder.set_attrs(widened.op(), attrs);
            widened.result(builder)
        }
    };
    ir.set_operand(Use { op: exit, position: result as u32 }, term);
    if let Some(unused) = product.filter(|product| ir.is_dead(product.op())) {
        ir.replace_op(unused, &[term]);
    }
}

/// Moves a `te` block to the end of another with these arguments, and returns what it yielded.
fn splice(ir: &mut Body, from: Block, arguments: &[Value], to: Block) -> Vec<Value> {
    for (old, &new) in ir.arguments(from).to_vec().into_iter().zip(arguments) {
        ir.replace_uses(old, new);
    }
    let (values, exit) = (te::yielded(ir, from).to_vec(), ir.last_op(from).expect("the block yields"));
    ir.erase(exit);
    ir.move_ops(from, Place::End(to));
    values
}

fn store_all(builder: &mut Builder<'_>, values: &[Value], buffers: &[Value], at: &[Expr]) {
    for (&value, &buffer) in values.iter().zip(buffers) {
        Store::build(builder, value, buffer, at);
    }
}

/// The accumulators' next values.
fn combine(
    builder: &mut Builder<'_>,
    stage: Compute,
    targets: &[Value],
    at: &[Expr],
    terms: &[Value],
) -> Vec<Value> {
    let old: Vec<_> = targets.iter().map(|&target| Load::at(builder, target, at)).collect();
    match (stage.combiner(builder), stage.combine(builder)) {
        (Some(combiner), _) => {
            old.iter().zip(terms).map(|(&old, &term)| combiner.emit(builder, old, term)).collect()
        }
        (None, custom) => {
            let (body, _) = builder.resolve(builder.place());
            splice(builder, custom.expect("a reduction combines"), &[&old, terms].concat(), body)
        }
    }
}

fn build_init(builder: &mut Builder<'_>, stage: Compute, targets: &[Value], at: &[Expr]) {
    let body = builder.new_block(&[]);
    let init = Init::build(builder, body);
    let inside = &mut builder.inside(body);
    for (result, &target) in targets.iter().enumerate() {
        let ty = stage.accumulator(inside, result);
        let start = match stage.init(inside).get(result).copied() {
            Some(given) if inside.ty(given) == ty => given,
            Some(given) => ExtF::emit(inside, given, ty),
            None => {
                let identity = stage.combiner(inside).expect("a custom combiner has `init`").start(ty);
                arith::constant(inside, &identity, ty)
            }
        };
        Store::build(inside, start, target, at);
    }
    stage.set_init(builder, &[]);
    adopt_constants(builder, init.op(), body);
}

/// Copies the constants that an op uses to the start of its block, so that it can move freely.
fn adopt_constants(ir: &mut Body, op: Op, body: Block) {
    for value in ir.free_values(op).into_iter().rev() {
        let Some(constant) = ir.defining_op(value).filter(|&op| ir.has(op, Traits::CONSTANT)) else {
            continue;
        };
        let copy = ir.clone_op(constant, &mut Mapping::default());
        ir.insert(copy, Place::Start(body));
        ir.replace_uses_within(op, value, ir.results(copy)[0]);
        if ir.is_dead(constant) {
            ir.erase(constant);
        }
    }
}

/// The buffer of each result. Those that were accumulated in a wider type are rounded by a second
/// block, `NAME_round`.
fn round_accumulators(
    builder: &mut Builder<'_>,
    stage: Compute,
    targets: &[Value],
    axes: &[NestAxis],
) -> Vec<Value> {
    let mut buffers = targets.to_vec();
    let widened: Vec<_> = (0..targets.len()).filter(|&result| is_widened(builder, stage, result)).collect();
    if widened.is_empty() {
        return buffers;
    }
    for &result in &widened {
        let tensor = stage.results(builder)[result];
        buffers[result] = allocate(builder, tensor);
    }
    let name = unused_name(builder, &format!("{}_round", stage.name(builder)));
    let block = build_nest(builder, name, axes);
    let (at, body) = (point(builder, block, axes.len()), block.body(builder));
    let inside = &mut builder.inside(body);
    for result in widened {
        let narrow = BufferType::of_value(inside, buffers[result]).element;
        let sum = Load::at(inside, targets[result], &at);
        let rounded = TruncF::emit(inside, sum, narrow);
        Store::build(inside, rounded, buffers[result], &at);
    }
    buffers
}
