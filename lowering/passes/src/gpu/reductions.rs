//! `--split-thread-reductions`.

use super::storage::new_buffer;
use super::widths::{DEFAULT_WIDTHS, longest, set_width};
use super::{empty_copy, gpu_of, run_serially};
use itertools::Itertools;
use terrace_analysis::{
    Facts, Update, accesses, block_axis, resolve, thread_axis, threads_reduced_over, updates,
};
use terrace_dialects::arith::{self, AddF, FastMath, MulF};
use terrace_dialects::tir::{Block, BufferType, For, If, Load, Scope, Store, storage_of};
use terrace_dialects::{Combiner, Shaped};
use terrace_ir::syntax::Parameter;
use terrace_ir::{Body, Builder, Cond, Expr, Mapping, Op, Place, Result, Use, Value};
use terrace_rewrite::{PassContext, pass};

pass! {
    /// Gives each thread of a reduction across threads a partial result of its own, and combines
    /// those afterwards in a thread loop that does nothing else.
    ///
    /// A reduction that may not be regrouped, such as one with a custom combiner, runs serially.
    pub static SPLIT_THREAD_REDUCTIONS = Function("split-thread-reductions", split_thread_reductions);
}

fn split_thread_reductions(ir: &mut Body, context: &PassContext<'_>) -> Result<()> {
    let gpu = gpu_of(context)?;
    for block in ir.all::<Block>(ir.root()) {
        let across = threads_reduced_over(ir, block);
        let Some(&outermost) = across.first() else { continue };
        // An init runs before the reduce loops, so it cannot stay in a nest that is about to change.
        for op in ir.post_order(outermost.op()) {
            if let Some(inner) = ir.cast::<Block>(op).filter(|inner| inner.init(ir).is_some()) {
                inner.init_plan(ir, None)?.apply(ir);
            }
        }
        if let Err(reason) = Split::plan(ir, block, &across) {
            let reason = format!("\"{}\" {reason}", block.name(ir));
            across.into_iter().for_each(|each| run_serially(ir, each, &reason, context));
            continue;
        }
        for &each in &across {
            let axis = thread_axis(each.kind(ir)).expect("it is a thread loop");
            set_width(ir, each, longest(ir, each).unwrap_or(DEFAULT_WIDTHS[axis]).min(gpu.threads));
        }
        Split::plan(ir, block, &across).expect("only the reduce loops have changed").apply(ir);
    }
    Ok(())
}

struct Split {
    updates: Vec<Update>,
    /// The loop through which the partial results last.
    top: For,
    /// The loops from `top` inwards that choose the element, and those across threads that do not.
    spatial: Vec<For>,
    threads: Vec<For>,
}

impl Split {
    /// The error completes a sentence about the block.
    fn plan(ir: &Body, block: Block, across: &[For]) -> Result<Split, &'static str> {
        let updates = updates(ir, block).ok_or("has a combiner that may not be regrouped")?;
        let subscripts = updates.iter().flat_map(|update| update.store.indices(ir));
        let used = subscripts.flat_map(|index| resolve(ir, &index).vars()).collect_vec();
        let is_spatial = |each: &For| used.contains(&each.variable(ir));
        let between = |top: For| {
            let around = ir.ancestors(block.op()).take_while(|&op| ir.contains(top.op(), op));
            around.filter_map(|op| ir.cast::<For>(op)).collect_vec().into_iter().rev()
        };
        let check = |top: For| {
            let outputs = updates.iter().map(|update| storage_of(ir, update.store.buffer(ir))).collect_vec();
            let touches = accesses(ir, top.op()).into_iter().filter_map(|access| access.storage(ir));
            let is_outside = |value: Value| !ir.is_defined_inside(value, top.op());
            let is_ready = |value: Value| is_outside(value) || For::of_variable(ir, value).is_some();
            let is_boxed = |each: For| {
                each.extent(ir).vars().is_empty() && ir.operands(each.op()).iter().copied().all(is_outside)
            };
            if touches.filter(|storage| outputs.contains(storage)).count() > 2 * updates.len() {
                return Err("shares its output with another block in the loop");
            }
            let is_regular = used.iter().copied().all(is_ready)
                && updates.iter().all(|update| is_outside(update.store.buffer(ir)))
                && between(top).filter(is_spatial).all(is_boxed)
                && !across.iter().any(is_spatial);
            is_regular.then_some(top).ok_or("does not update a fixed set of elements in the loop")
        };
        let mut top = check(across[0])?;
        // Serial reduce loops further out then need no combining of their own.
        let reduced = block.reduce(ir).iter().flat_map(|binding| resolve(ir, binding).vars()).collect_vec();
        let outer = ir.ancestors(top.op()).map_while(|op| ir.cast::<For>(op));
        let is_passable = |each: &For| {
            block_axis(each.kind(ir)).is_none()
                && (!is_spatial(each) || each.extent(ir).as_constant().is_some())
        };
        for each in outer.take_while(is_passable).filter(|each| reduced.contains(&each.variable(ir))) {
            top = check(each).ok().filter(|each| !is_spatial(each)).unwrap_or(top);
        }
        let (spatial, others): (Vec<For>, Vec<For>) = between(top).partition(is_spatial);
        let threads = others.into_iter().filter(|each| thread_axis(each.kind(ir)).is_some()).collect_vec();
        let is_fixed =
            |each: &For| across.contains(each) || (each.lower(ir).is(0) && each.upper(ir).vars().is_empty());
        match threads.iter().all(is_fixed) {
            true => Ok(Split { updates, top, spatial, threads }),
            false => Err("lies in a thread loop whose bounds vary"),
        }
    }

    fn apply(self, ir: &mut Body) {
        let loops = [&self.spatial[..], &self.threads[..]].concat();
        let point = loops.iter().map(|each| Expr::from(each.variable(ir)) - each.lower(ir)).collect_vec();
        let shape = loops.iter().map(|each| each.extent(ir)).collect_vec();
        let guard = self.guard(ir);
        let outputs = self.updates.iter().map(|update| Output::of(ir, update)).collect_vec();

        let builder = &mut Builder::before(ir, self.top);
        let partials = outputs.iter().map(|output| output.partial(builder, shape.clone())).collect_vec();
        let (mut inside, mapping) = copy_loops(builder, &loops);
        let own = point.iter().map(|index| mapping.index(index)).collect_vec();
        outputs.iter().zip(&partials).for_each(|(output, &partial)| output.clear(&mut inside, partial, &own));
        for (update, &partial) in self.updates.iter().zip(&partials) {
            for (op, position) in [(update.load.op(), 0), (update.store.op(), 1)] {
                ir.set_operand(Use { op, position }, partial);
                ir.set_index_field(op, "indices", point.clone());
            }
        }

        let builder = &mut Builder::after(ir, self.top);
        let (mut builder, mapping) = copy_loops(builder, &self.spatial);
        let guard = guard.iter().map(|cond| cond.map(|expr| mapping.index(expr)));
        let guard = Facts::within(&builder, builder.resolve(builder.place()).0).residue(guard);
        let place = match guard.is_empty() {
            true => builder.place(),
            false => Place::End(If::guarded(&mut builder, &guard).then(&builder)),
        };
        let mapped = |indices: &[Expr]| indices.iter().map(|index| mapping.index(index)).collect_vec();
        let sources =
            partials.into_iter().map(|partial| (partial, mapped(&point[..self.spatial.len()]))).collect();
        let targets = outputs.iter().map(|output| (output.buffer, mapped(&output.indices))).collect();
        combine(&mut builder.at(place), &self.threads, &outputs, sources, targets);
    }

    /// Where an element has a result: the conditions of the update that do not concern the reduction.
    fn guard(&self, ir: &Body) -> Vec<Cond> {
        let is_ready = |value: Value| {
            !ir.is_defined_inside(value, self.top.op())
                || self.spatial.iter().any(|each| each.variable(ir) == value)
        };
        let mut guard = Facts::at(ir, self.updates[0].store.op()).conditions().to_vec();
        guard.retain(|cond| cond.expr.vars().into_iter().all(is_ready));
        for update in &self.updates {
            let output = Output::of(ir, update);
            guard.extend(Shaped::of(ir.ty(output.buffer)).expect("it is a buffer").bounds(&output.indices));
        }
        guard
    }
}

/// The element that an update accumulates in.
struct Output {
    buffer: Value,
    indices: Vec<Expr>,
    combiner: Combiner,
}

impl Output {
    fn of(ir: &Body, update: &Update) -> Output {
        let indices = update.store.indices(ir).iter().map(|index| resolve(ir, index)).collect();
        Output { buffer: update.store.buffer(ir), indices, combiner: update.combiner }
    }

    fn partial(&self, builder: &mut Builder<'_>, shape: Vec<Expr>) -> Value {
        let name = builder.value_name(self.buffer).map_or("partial".into(), |name| format!("{name}_partial"));
        let element = BufferType::of_value(builder, self.buffer).element;
        new_buffer(builder, &name, shape, element, Scope::Local)
    }

    fn clear(&self, builder: &mut Builder<'_>, partial: Value, at: &[Expr]) {
        let ty = Shaped::scalar_of(builder.ty(partial)).expect("it is a buffer");
        let identity = arith::constant(builder, &self.combiner.identity(ty), ty);
        Store::build(builder, identity, partial, at);
    }
}

/// Makes empty copies of loops, one inside another. Returns a builder in the innermost.
fn copy_loops<'b>(builder: &'b mut Builder<'_>, loops: &[For]) -> (Builder<'b>, Mapping) {
    let (mut place, mut mapping) = (builder.place(), Mapping::default());
    for &each in loops {
        let copy = empty_copy(&mut builder.at(place), each);
        mapping.insert(each.variable(builder), copy.variable(builder));
        place = Place::End(copy.body(builder));
    }
    (builder.at(place), mapping)
}

/// A buffer, and its leading subscripts.
type Slice = (Value, Vec<Expr>);

/// Combines each source, whose last axes are those of `threads`, into its target, one axis at a time.
fn combine(
    builder: &mut Builder<'_>,
    threads: &[For],
    outputs: &[Output],
    sources: Vec<Slice>,
    targets: Vec<Slice>,
) {
    let (&last, outer) = threads.split_last().expect("the reduction crosses threads");
    let shape = outer.iter().map(|each| each.extent(builder)).collect_vec();
    let rows: Vec<Slice> = match outer.is_empty() {
        true => targets.clone(),
        false => outputs.iter().map(|output| (output.partial(builder, shape.clone()), Vec::new())).collect(),
    };
    let (mut inside, mapping) = copy_loops(builder, outer);
    let row = outer.iter().map(|each| Expr::from(mapping.value(each.variable(&inside)))).collect_vec();
    for (output, (partial, _)) in outputs.iter().zip(&rows).filter(|_| !outer.is_empty()) {
        output.clear(&mut inside, *partial, &row);
    }
    let each = empty_copy(&mut inside, last);
    each.set_assume_independent(&mut inside, false);
    let (thread, body) = (Expr::from(each.variable(&inside)), each.body(&inside));
    let inside = &mut inside.inside(body);
    for (output, (source, from), (target, to)) in itertools::izip!(outputs, &sources, &rows) {
        let (from, to) =
            ([&from[..], &row, std::slice::from_ref(&thread)].concat(), [&to[..], &row].concat());
        let (so_far, term) = (Load::at(inside, *target, &to), Load::at(inside, *source, &from));
        let combined = regrouped(inside, output.combiner, so_far, term);
        Store::build(inside, combined, *target, &to);
    }
    if !outer.is_empty() {
        combine(builder, outer, outputs, rows, targets);
    }
}

/// Combines two values of a reduction, with the freedom that being declared gave it.
pub(super) fn regrouped(builder: &mut Builder<'_>, combiner: Combiner, a: Value, b: Value) -> Value {
    let combined = combiner.emit(builder, a, b);
    let is_inexact = |&op: &Op| builder.is::<AddF>(op) || builder.is::<MulF>(op);
    if let Some(op) = builder.defining_op(combined).filter(is_inexact) {
        builder.set_attr(op, "fastmath", FastMath::REASSOC.to_attr());
    }
    combined
}
