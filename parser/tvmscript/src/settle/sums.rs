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
    let sums = half_sums(ir, block);
    if sums.is_empty() {
        return Ok(());
    }
    let is_part =
        ir.ancestors(block.op()).filter_map(|op| ir.cast::<Block>(op)).any(|it| !it.reduce(ir).is_empty());
    let is_regroupable = updates(ir, block).is_some() && !is_part;
    let plan = plan(ir, block)
        .filter(|plan| is_regroupable && sums.iter().all(|sum| is_private(ir, block, plan, sum.store)));
    let Some(plan) = plan else { return sums.into_iter().try_for_each(|sum| shadow(ir, block, sum)) };
    let name = Name::from(format!("{}_round", block.name(ir)));
    let builder = &mut Builder::new(ir, Place::After(plan.before), ir.loc(block));
    let (rounding, mapping) = block.copy_spatial_frame(builder, name, &plan.loops, &plan.guard);
    for each in &plan.loops {
        For::of_variable(ir, mapping.value(each.variable(ir)))
            .expect("it was copied")
            .set_kind(ir, each.kind(ir));
    }
    for sum in sums {
        let wide = allocate(ir, sum.store.buffer(ir), Some(plan.before));
        round(ir, sum.store, wide, rounding, &mapping);
        start(ir, block, sum.store, wide);
        accumulate(ir, sum, wide);
        erase_narrow(ir, sum);
    }
    Ok(())
}

/// The statements `B[i] = B[i] + term` of a block with reduce axes, where `B` has 16 bits.
fn half_sums(ir: &Body, block: Block) -> Vec<Update> {
    let sum = |store: Store| {
        let add = ir
            .defined_by::<AddF>(store.value(ir))
            .filter(|add| ir.ty(add.result(ir)).bit_width() == Some(16))?;
        let so_far = |value| {
            let is_same =
                |load: &Load| (load.buffer(ir), load.indices(ir)) == (store.buffer(ir), store.indices(ir));
            ir.defined_by::<Load>(value).filter(|load| is_same(load) && load.guard(ir).is_empty())
        };
        let (a, b) = (add.lhs(ir), add.rhs(ir));
        let (load, term) = so_far(a).zip(Some(b)).or(so_far(b).zip(Some(a)))?;
        Some(Update { load, combine: add.op(), combiner: Combiner::Sum, term, store })
    };
    let stores = ir.ops(block.body(ir)).filter_map(|op| ir.cast::<Store>(op));
    stores.filter(|_| !block.reduce(ir).is_empty()).filter_map(sum).collect()
}

/// Where no one place follows the whole sum, as when a consumer is inside its loops, every store to the
/// buffer also goes to the accumulator, and each step of the sum rounds that into the buffer.
fn shadow(ir: &mut Body, block: Block, sum: Update) -> Result<()> {
    let (narrow, users) = (sum.store.buffer(ir), ir.users(sum.store.buffer(ir)));
    let others =
        users.iter().filter_map(|&op| ir.cast::<Store>(op)).filter(|&store| store != sum.store).collect_vec();
    let outermost =
        ir.ancestors(sum.store.op()).filter(|&op| ir.is::<Block>(op)).last().unwrap_or(block.op());
    let is_started = ir.defined_by::<Alloc>(narrow).is_some()
        || others.iter().any(|store| ir.contains(outermost, store.op()));
    let is_plain =
        storage_of(ir, narrow) == narrow && users.iter().all(|&op| ir.is::<Load>(op) || ir.is::<Store>(op));
    let is_next = ir.ops(block.body(ir)).filter(|&op| ir.is::<Store>(op) && users.contains(&op)).count() == 1;
    if !is_started || !is_plain || !is_next {
        let reason = "its loops leave no place for an accumulator";
        let message = format!("the sum in {:?} is rounded to 16 bits at each step: {reason}", block.name(ir));
        return Err(Diagnostic::new(Severity::Warning, ir.loc(block), message));
    }
    let wide = allocate(ir, narrow, None);
    for store in others {
        let (value, at) = (store.value(ir), store.indices(ir));
        let builder = &mut Builder::after(ir, store);
        let widened = ExtF::emit(builder, value, Type::f32());
        Store::build(builder, widened, wide, &at);
    }
    let (total, at, ty) = (accumulate(ir, sum, wide), sum.store.indices(ir), ir.ty(sum.term));
    let builder = &mut Builder::before(ir, sum.store);
    let rounded = TruncF::emit(builder, total, ty);
    Store::build(builder, rounded, narrow, &at);
    erase_narrow(ir, sum);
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
fn allocate(ir: &mut Body, narrow: Value, nest: Option<Op>) -> Value {
    let place = match (nest, ir.defining_op(narrow)) {
        (Some(nest), _) if ir.parent(nest) == Some(ir.root()) => Place::Before(nest),
        (_, Some(definition)) => Place::After(definition),
        _ => Place::Start(ir.entry().expect("a function has a body")),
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
fn accumulate(ir: &mut Body, Update { term, store, .. }: Update, wide: Value) -> Value {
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
    sum
}

fn erase_narrow(ir: &mut Body, Update { load, term, store, .. }: Update) {
    let (total, so_far) = (store.value(ir), load.result(ir));
    ir.erase(store);
    [total, so_far, term].into_iter().unique().for_each(|value| erase_if_dead(ir, value));
}

fn erase_if_dead(ir: &mut Body, value: Value) {
    if let Some(op) = ir.defining_op(value).filter(|&op| !ir.is_used(value) && !ir.effects(op).writes) {
        ir.erase(op);
    }
}
