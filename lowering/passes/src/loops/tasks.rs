//! The tasks that threads claim.

use terrace_analysis::Facts;
use terrace_dialects::tir::{For, If, Index, LoopKind};
use terrace_ir::{Body, Builder, Expr, Op, Place, Result, Traits, Value, recurse};
use terrace_rewrite::{PassContext, pass};

pass! {
    /// Makes one parallel loop of those that are nested directly, so that threads share them all.
    ///
    /// Where the work depends on extents, each iteration then takes enough of the old ones to repay
    /// waking a thread. So a tiny call has one iteration, and wakes none.
    pub static FORM_TASKS = Function("form-tasks", form_tasks) {
        /// Whether to group iterations, which makes source harder to read.
        "group": bool = "true",
    }
}

fn form_tasks(ir: &mut Body, context: &PassContext<'_>) -> Result<()> {
    for each in ir.all::<For>(ir.root()) {
        if !ir.is_erased(each.op()) && each.kind(ir) == LoopKind::Parallel {
            let collapsed = collapse(ir, each);
            if context.option("group") {
                group(ir, collapsed);
            }
        }
    }
    Ok(())
}

/// The ops, on scalars or vectors, that take about as long as waking a thread.
const GRAIN: i64 = 1 << 15;
/// The most terms of an estimate that is computed at run time.
const MAX_TERMS: usize = 16;

/// A value for an expression, so that it is computed once.
fn named(builder: &mut Builder<'_>, expr: Expr) -> Expr {
    if expr.as_constant().is_some() { expr } else { Index::emit(builder, expr).into() }
}

fn new_parallel_loop(builder: &mut Builder<'_>, count: Expr) -> For {
    let each = For::empty(builder, Some("task".into()), 0.into(), count);
    each.set_kind(builder, LoopKind::Parallel);
    each.set_assume_independent(builder, true);
    each
}

/// Moves the body of a loop to the end of another, where its variable has the value `at`.
fn dissolve(ir: &mut Body, each: For, at: Expr, into: For) {
    let (end, variable) = (Place::End(into.body(ir)), each.variable(ir));
    let value: Value = Index::emit(&mut Builder::new(ir, end, ir.loc(each)), at);
    ir.set_value_name(value, ir.value_name(variable));
    ir.replace_uses(variable, value);
    ir.move_ops(each.body(ir), end);
    ir.erase(each);
}

/// The parallel loop that a loop ends with, after only pure ops, if its bounds are known outside.
fn nested(ir: &Body, outer: For) -> Option<For> {
    let inner =
        ir.cast::<For>(ir.last_op(outer.body(ir))?).filter(|inner| inner.kind(ir) == LoopKind::Parallel)?;
    let is_pure = |op: Op| op == inner.op() || (ir.has(op, Traits::PURE) && ir.regions(op).is_empty());
    let is_known = ir.operands(inner.op()).iter().all(|&value| !ir.is_defined_inside(value, outer.op()));
    (is_known && ir.ops(outer.body(ir)).all(is_pure)).then_some(inner)
}

fn collapse(ir: &mut Body, mut outer: For) -> For {
    while let Some(inner) = nested(ir, outer) {
        let [firsts, counts] =
            [For::lower, For::extent].map(|bound| [outer, inner].map(|each| bound(each, ir)));
        let builder = &mut Builder::before(ir, outer);
        let [height, width] = counts.map(|count| named(builder, count.maximum(0)));
        let both = new_parallel_loop(builder, height * &width);
        let task = Expr::from(both.variable(ir));
        dissolve(ir, outer, &firsts[0] + task.floor_div(&width), both);
        dissolve(ir, inner, &firsts[1] + task.modulo(&width), both);
        outer = both;
    }
    outer
}

/// How many iterations of a loop repay waking a thread.
pub(super) fn iterations_of_a_task(ir: &Body, each: For) -> Option<Expr> {
    Some(Expr::from(GRAIN).floor_div(work_inside(ir, each.op(), each)?.maximum(1)).maximum(1))
}

fn group(ir: &mut Body, each: For) -> Option<()> {
    let (first, count, together) = (each.lower(ir), each.extent(ir), iterations_of_a_task(ir, each)?);
    let is_decided = together.as_constant().is_some() && count.as_constant().is_some();
    (!is_decided && !together.is(1)).then_some(())?;
    let builder = &mut Builder::before(ir, each);
    let together = named(builder, together);
    let tasks = new_parallel_loop(builder, count.ceil_div(&together));
    let (start, end) = (first + together.clone() * tasks.variable(ir), each.upper(ir));
    ir.insert(each.op(), Place::End(tasks.body(ir)));
    each.set_upper(ir, (&start + together).minimum(end));
    each.set_lower(ir, &start);
    each.set_kind(ir, LoopKind::Serial);
    Some(())
}

/// About how many ops the first region of an op runs, in terms of what is known outside `task`. A call
/// or a `tir.while` may take any time.
fn work_inside(ir: &Body, op: Op, task: For) -> Option<Expr> {
    let work_of = |op: Op| match ir.cast::<For>(op) {
        Some(each) => {
            let count = Facts::at(ir, op).fixed_bound(&each.extent(ir))?;
            count.vars().into_iter().all(|value| !ir.is_defined_inside(value, task.op())).then_some(())?;
            count.checked_mul(&recurse(|| work_inside(ir, op, task))?)
        }
        None if ir.is::<If>(op) => recurse(|| work_inside(ir, op, task)),
        None => {
            let is_plain = terrace_analysis::accesses(ir, op).iter().all(|access| access.indices.is_some());
            (ir.regions(op).is_empty() && is_plain).then(|| 1.into())
        }
    };
    let mut ops = ir.ops(ir.blocks_of(op).next()?);
    let all = ops.try_fold(Expr::from(0), |all, op| all.checked_add(&work_of(op)?))?;
    (all.terms().len() <= MAX_TERMS).then_some(all)
}
