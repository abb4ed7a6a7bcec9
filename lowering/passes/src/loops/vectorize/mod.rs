//! Running the iterations of a vector loop as the lanes of vectors.
//!
//! The loop claims that its iterations are independent, so its body may run op by op, each op for
//! all lanes at once. Under a mask at least one lane is on, so what all lanes share stays scalar.

mod control;
mod lanes;
mod memory;

use super::nests::{expandable_trip_count, keep_claims, loops_of_kind};
use lanes::{Lanes, Varying};
use terrace_dialects::tir::{Alloc, Assert, For, Holds, If, Index, Load, LoopKind, Prefetch, Store};
use terrace_ir::{
    Block, Body, Builder, Diagnostic, Op, Result, Severity, Traits, Value, bail, ensure, recurse,
};
use terrace_rewrite::{PassContext, pass};

pass! {
    /// Replaces each `vector` loop by ops on vectors, with one lane for each iteration.
    ///
    /// Guards become masks, and a lane that is off touches no memory. A loop that holds something
    /// with no vector form becomes a serial loop, with a warning.
    pub static VECTORIZE_LOOPS = Function("vectorize-loops", vectorize_loops) {
        /// The longest vector.
        "max-lanes": u64 = "1024",
    }
}

/// The lanes that are on, as a vector of `i1`; `None` is all of them.
type Mask = Option<Value>;

fn vectorize_loops(ir: &mut Body, context: &PassContext<'_>) -> Result<()> {
    let max_lanes: u64 = context.option("max-lanes");
    let loops = loops_of_kind(ir, LoopKind::Vector);
    let mut counts = Vec::new();
    for &each in &loops {
        let count = expandable_trip_count(ir, each, &format!("{max_lanes} lanes"))?;
        let variable = ir.show(&each.variable(ir));
        ensure!(
            count <= max_lanes,
            ir.loc(each),
            "the vector loop {variable} has {count} lanes, and the limit is {max_lanes}"
        );
        counts.push(count as usize);
    }
    if !loops.is_empty() {
        keep_claims(ir);
    }
    for (each, count) in loops.into_iter().zip(counts) {
        if let Err(obstacle) = ir.transaction(|ir| vectorize(ir, each, count)) {
            each.set_kind(ir, LoopKind::Serial);
            each.set_assume_independent(ir, false);
            let message = format!("the vector loop {} runs serially", ir.show(&each.variable(ir)));
            let warning = Diagnostic::new(Severity::Warning, ir.loc(each), message);
            context.emit(warning.with_note(obstacle.loc(), obstacle.message()));
        }
    }
    Ok(())
}

fn vectorize(ir: &mut Body, each: For, count: usize) -> Result<()> {
    if count > 0 {
        let (mut lanes, body) = (Lanes::new(ir, each, count), each.body(ir));
        lanes.block(&mut Builder::before(ir, each), body, None)?;
    }
    ir.erase(each);
    Ok(())
}

impl Lanes {
    /// Emits the vector form of a block's ops, without its terminator.
    fn block(&mut self, builder: &mut Builder<'_>, block: Block, mask: Mask) -> Result<()> {
        for op in builder.ops(block).collect::<Vec<_>>() {
            if !builder.has(op, Traits::TERMINATOR) {
                let (place, loc) = (builder.place(), builder.loc(op));
                let builder = &mut Builder::new(builder, place, loc);
                recurse(|| self.op(builder, op, mask))?;
            }
        }
        Ok(())
    }

    fn op(&mut self, builder: &mut Builder<'_>, op: Op, mask: Mask) -> Result<()> {
        if let Some(alloc) = builder.cast::<Alloc>(op) {
            return self.alloc(builder, alloc);
        }
        if self.is_shared(builder, op) {
            builder.copy(op, &mut self.uniform);
        } else if let Some(index) = builder.cast::<Index>(op) {
            let expr = self.expr(&index.expr(builder));
            self.varying.insert(index.result(builder), Varying::Index(expr));
        } else if let Some(holds) = builder.cast::<Holds>(op) {
            let conditions = self.conditions(&holds.conditions(builder));
            let truth = self.mask_of(builder, &conditions, None)?.expect("a condition varies");
            let result = holds.result(builder);
            self.define(builder, result, truth);
        } else if let Some(load) = builder.cast::<Load>(op) {
            self.load(builder, load, mask)?;
        } else if let Some(store) = builder.cast::<Store>(op) {
            self.store(builder, store, mask)?;
        } else if let Some(prefetch) = builder.cast::<Prefetch>(op) {
            self.prefetch(builder, prefetch)?;
        } else if let Some(inner) = builder.cast::<For>(op) {
            self.inner_loop(builder, inner, mask)?;
        } else if let Some(branch) = builder.cast::<If>(op) {
            self.branch(builder, branch, mask)?;
        } else if let Some(assertion) = builder.cast::<Assert>(op) {
            self.assertion(builder, assertion, mask)?;
        } else {
            self.elementwise(builder, op)?;
        }
        Ok(())
    }

    /// Whether running the op once is the same as running it in each lane.
    fn is_shared(&self, ir: &Body, op: Op) -> bool {
        let effects = ir.effects(op);
        let is_repeatable = ir.is::<Store>(op) || ir.is::<Assert>(op) || ir.is::<Prefetch>(op);
        (is_repeatable || !(effects.writes || effects.allocates))
            && ir.free_values(op).iter().all(|value| !self.varying.contains_key(value))
    }

    fn elementwise(&mut self, builder: &mut Builder<'_>, op: Op) -> Result<()> {
        let name = builder.name(op);
        if !builder.has(op, Traits::ELEMENTWISE | Traits::PURE)
            || name.has_indices()
            || !builder.regions(op).is_empty()
        {
            bail!(builder.loc, "`{name}` has no vector form");
        }
        let mut state = builder.state(op);
        for operand in &mut state.operands {
            *operand = self.vector(builder, *operand)?;
        }
        for ty in &mut state.results {
            *ty = self.widen(builder, *ty)?;
        }
        let widened = builder.add(state);
        self.define_all(builder, op, widened);
        Ok(())
    }
}
