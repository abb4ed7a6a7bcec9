//! Expanding unrolled loops.

use super::nests::{expandable_trip_count, keep_claims, loops_of_kind, unrolled_size};
use terrace_dialects::tir::{For, Index, LoopKind, replace_index};
use terrace_ir::{Body, Builder, Mapping, Result, ensure};
use terrace_rewrite::{PassContext, pass};

pass! {
    /// Replaces each `unroll` loop by a copy of its body for each iteration.
    pub static UNROLL_LOOPS = Function("unroll-loops", unroll_loops) {
        /// The number of ops to which one nest may grow.
        "max-ops": u64 = "65536",
    }
}

fn unroll_loops(ir: &mut Body, context: &PassContext<'_>) -> Result<()> {
    let max_ops: u64 = context.option("max-ops");
    let loops = loops_of_kind(ir, LoopKind::Unroll);
    let mut counts = Vec::new();
    for &each in &loops {
        counts.push(expandable_trip_count(ir, each, &format!("{max_ops} ops"))?);
        let (size, variable) = (unrolled_size(ir, each.op()), ir.show(&each.variable(ir)));
        ensure!(
            size <= max_ops,
            ir.loc(each),
            "unrolling {variable} gives {size} ops, and the limit is {max_ops}"
        );
    }
    if !loops.is_empty() {
        keep_claims(ir);
    }
    loops.into_iter().zip(counts).for_each(|(each, count)| unroll(ir, each, count));
    Ok(())
}

fn unroll(ir: &mut Body, each: For, count: u64) {
    let (lower, variable) = (each.lower(ir), each.variable(ir));
    let body: Vec<_> = ir.ops(each.body(ir)).collect();
    for iteration in 0..count as i64 {
        let (index, builder) = (&lower + iteration, &mut Builder::before(ir, each));
        let placeholder = Index::build(builder, &index);
        let mut mapping = Mapping::from_iter([(variable, placeholder.result(builder))]);
        body.iter().for_each(|&op| _ = builder.copy(op, &mut mapping));
        replace_index(ir, placeholder.result(ir), &index);
        ir.erase(placeholder);
    }
    ir.erase(each);
}
