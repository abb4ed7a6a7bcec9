//! `--round-to-tf32`.

use terrace_analysis::updates;
use terrace_dialects::arith::MulF;
use terrace_dialects::tile::{RoundTf32, Widening};
use terrace_dialects::{Combiner, te, tir};
use terrace_ir::{Body, Builder, Op, Set, Type, Use, Value};
use terrace_rewrite::pass;

pass! {
    /// Rounds the factors of each f32 matrix product and convolution to TF32, so that tensor cores can take it.
    /// This changes the result, on every target alike.
    pub static ROUND_TO_TF32 = Function("round-to-tf32", |ir, _| {
        let terms: Vec<MulF> = ir.pre_order(ir.root()).flat_map(|stage| contracted_terms(ir, stage)).collect();
        for (term, position) in itertools::iproduct!(terms, 0..2) {
            let factor = ir.operands(term.op())[position as usize];
            if ir.defined_by::<RoundTf32>(factor).is_none() {
                let rounded = RoundTf32::emit(&mut Builder::before(ir, term), factor);
                ir.set_operand(Use { op: term.op(), position }, rounded);
            }
        }
        Ok(())
    });
}

/// The products of f32 that a stage sums, and whose factors each have an axis that the other lacks.
fn contracted_terms(ir: &Body, stage: Op) -> Vec<MulF> {
    let mut summed = Vec::new();
    if let Some(compute) = ir.cast::<te::Compute>(stage).filter(|it| it.combiner(ir) == Some(Combiner::Sum)) {
        summed.extend(te::yielded(ir, compute.body(ir)));
    } else if let Some(all) = ir.cast::<tir::Block>(stage).and_then(|block| updates(ir, block)) {
        summed.extend(all.iter().filter(|update| update.combiner == Combiner::Sum).map(|update| update.term));
    }
    let is_contracted = |term: &MulF| {
        let [left, right] = [term.lhs(ir), term.rhs(ir)].map(|factor| axes_of(ir, stage, factor));
        ir.ty(term.result(ir)) == Type::f32() && !left.is_subset(&right) && !right.is_subset(&left)
    };
    let terms = summed.into_iter().filter_map(|term| ir.defined_by(term));
    terms.filter(|term| is_contracted(term) && !has_halves(ir, *term)).collect()
}

/// Rounding leaves halves as they are, and tensor cores have a faster way with two of one type.
fn has_halves(ir: &Body, term: MulF) -> bool {
    let half = |factor| Widening::of(ir, factor).filter(|it| it.0 == Widening::Float).map(|it| ir.ty(it.1));
    half(term.lhs(ir)).is_some_and(|ty| half(term.rhs(ir)) == Some(ty))
}

fn axes_of(ir: &Body, stage: Op, value: Value) -> Set<Value> {
    let (mut pending, mut seen) = (vec![value], Set::default());
    while let Some(value) = pending.pop() {
        if ir.is_defined_inside(value, stage) && seen.insert(value) {
            pending.extend(ir.defining_op(value).into_iter().flat_map(|op| ir.free_values(op)));
        }
    }
    seen.into_iter().filter(|&value| ir.binding_op(value) == Some(stage)).collect()
}
