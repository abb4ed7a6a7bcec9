//! A declared sum of f16 or bf16 accumulates in f32, and is rounded once, as one from `te` is.

use itertools::Itertools;
use terrace_analysis::{Update, accesses, own_nest, updates};
use terrace_dialects::Combiner;
use terrace_dialects::arith::{self, AddF, ExtF, MulF, TruncF};
use terrace_dialects::tir::{
    Alloc, Block, BufferType, For, Init, InitPlan, Load, LoopKind, Store, storage_of,
};
use terrace_ir::{Body, Builder, Diagnostic, Mapping, Name, Op, Place, Result, Severity, Type, Value};

/// The error is a warning that the sum stays as it is.
pub(super) fn widen(ir: &mut Body, block: Block) -> Result<()> {
    let is_half_sum = |update: &Update| {
        update.combiner == Combiner::Sum
            && ir.ty(update.term).float_kind().is_some_and(|kind| kind.width() == 16)
    };
    let sums = updates(ir, block).unwrap_or_default().into_iter().filter(is_half_sum).collect_vec();
    if sums.is_empty() {
        return Ok(());
    }
    let plan = plan(ir, block).filter(|plan| sums.iter().all(|sum| is_private(ir, block, plan, sum.store)));
    let Some(plan) = plan else {
        let message = format!(
            "the sum in {:?} is rounded to 16 bits at each step, since its loops leave no place for an accumulator",
            block.name(ir)
        );
        return Err(Diagnostic::new(Severity::Warning, ir.loc(block), message));
    };
    let name = Name::from(format!("{}_round", block.name(ir)));
    let builder = &mut Builder::new(ir, Place::After(plan.before), ir.loc(block));
    let (rounding, mapping) = block.copy_spatial_frame(builder, name, &plan.loops, &plan.guard);
    for each in &plan.loops {
        For::of_variable(ir, mapping.value(each.variable(ir)))
            .expect("it was copied")
            .set_kind(ir, each.kind(ir));
    }
    for sum in sums {
        let wide = allocate(ir, sum.store.buffer(ir), plan.before);
        round(ir, sum.store, wide, rounding, &mapping);
        start(ir, block, sum.store, wide);
        accumulate(ir, sum, wide);
    }
    Ok(())
}

/// The loops to accumulate across. Those of an unscheduled nest are all taken, so that it stays whole.
fn plan(ir: &Body, block: Block) -> Option<InitPlan> {
    let (top, loops) = own_nest(ir, block);
    let is_plain =
        ir.parent(top) == Some(ir.root()) && loops.iter().all(|each| each.kind(ir) == LoopKind::Serial);
    let is_whole = is_plain && loops.len() == block.variables(ir).len();
    let whole = block.init_plan(ir, loops.first().copied()).ok().filter(|_| is_whole);
    whole.or_else(|| block.init_plan(ir, None).ok())
}

/// Whether nothing else sees the sum before it ends, and its element can be named afterwards.
fn is_private(ir: &Body, block: Block, plan: &InitPlan, store: Store) -> bool {
    let (buffer, storage) = (store.buffer(ir), storage_of(ir, store.buffer(ir)));
    let is_known = |value: &Value| {
        !ir.is_defined_inside(*value, plan.before)
            || block.variables(ir).contains(value)
            || plan.loops.iter().any(|each| each.variable(ir) == *value)
    };
    let mut all = accesses(ir, plan.before).into_iter().filter(|access| access.storage(ir) == Some(storage));
    all.all(|access| ir.contains(block.op(), access.op))
        && is_known(&buffer)
        && ir.index_operands(store.op()).iter().all(is_known)
}

/// The accumulator lives wherever the sum does, so that the same threads share it.
fn allocate(ir: &mut Body, narrow: Value, nest: Op) -> Value {
    let place = match ir.defining_op(narrow) {
        _ if ir.parent(nest) == Some(ir.root()) => Place::Before(nest),
        Some(definition) => Place::After(definition),
        None => Place::Start(ir.entry().expect("a function has a body")),
    };
    let ty = BufferType { element: Type::f32(), ..BufferType::of_value(ir, narrow) };
    let (name, loc) = (ir.value_name(narrow).unwrap_or("sum".into()), ir.value_loc(narrow));
    let builder = &mut Builder::new(ir, place, loc);
    let wide = Alloc::emit(builder, ty.into());
    builder.named(wide, format!("{name}_acc"))
}

fn round(ir: &mut Body, store: Store, wide: Value, rounding: Block, mapping: &Mapping) {
    let at = store.indices(ir).iter().map(|index| mapping.index(index)).collect_vec();
    let (narrow, buffer) = (ir.ty(store.value(ir)), store.buffer(ir));
    let builder = &mut Builder::new(ir, Place::End(rounding.body(ir)), ir.loc(store));
    let sum = Load::at(builder, wide, &at);
    let rounded = TruncF::emit(builder, sum, narrow);
    Store::build(builder, rounded, buffer, &at);
}

/// The accumulator starts as what the init would leave in the buffer, or else as what is there.
fn start(ir: &mut Body, block: Block, update: Store, wide: Value) {
    let (buffer, at, loc) = (update.buffer(ir), update.indices(ir), ir.loc(update));
    let init = block.init(ir).unwrap_or_else(|| {
        let (inside, place) = (ir.new_block(&[]), Place::Start(block.body(ir)));
        Init::build(&mut Builder::new(ir, place, loc), inside)
    });
    let touches = ir.users(buffer).into_iter().filter(|&user| ir.contains(init.op(), user)).collect_vec();
    let is_start = |store: &Store| store.indices(ir) == at && ir.parent(store.op()) == Some(init.op());
    let only = touches.iter().exactly_one().ok().and_then(|&op| ir.cast::<Store>(op)).filter(is_start);
    let builder = &mut Builder::new(ir, Place::End(init.body(ir)), loc);
    let first = match only {
        Some(store) => store.value(builder),
        None => Load::at(builder, buffer, &at),
    };
    let widened = match builder.constant(first).zip(builder.ty(first).float_kind()) {
        Some((constant, kind)) => arith::float(builder, kind.decode(constant.bits()), Type::f32()),
        None => ExtF::emit(builder, first, Type::f32()),
    };
    Store::build(builder, widened, wide, &at);
    only.into_iter().for_each(|store| ir.erase(store));
    erase_if_dead(ir, first);
}

/// A product is formed from its widened factors, and so is exact.
fn accumulate(ir: &mut Body, Update { load, combine, term, store, .. }: Update, wide: Value) {
    let (at, product) = (store.indices(ir), ir.defined_by::<MulF>(term));
    let builder = &mut Builder::before(ir, store);
    let widened = match product {
        Some(product) => {
            let [a, b] = [product.lhs(builder), product.rhs(builder)]
                .map(|factor| ExtF::emit(builder, factor, Type::f32()));
            MulF::emit(builder, a, b)
        }
        None => ExtF::emit(builder, term, Type::f32()),
    };
    let so_far = Load::at(builder, wide, &at);
    let sum = AddF::emit(builder, so_far, widened);
    Store::build(builder, sum, wide, &at);
    [store.op(), combine, load.op()].into_iter().for_each(|op| ir.erase(op));
    erase_if_dead(ir, term);
}

fn erase_if_dead(ir: &mut Body, value: Value) {
    if let Some(op) = ir.defining_op(value).filter(|&op| ir.is_dead(op)) {
        ir.erase(op);
    }
}
