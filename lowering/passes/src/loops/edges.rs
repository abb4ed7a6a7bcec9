//! Fast edges: a copy without guards for the tiles that lie wholly inside.

use super::extremes::{in_every_iteration, is_invariant};
use super::guards::{essential, guard_of, is_read, set_guard};
use super::nests::{is_expanded, unrolled_size};
use crate::gpu::holds_meeting;
use terrace_analysis::Facts;
use terrace_dialects::tir::{self, For, If, LoopKind};
use terrace_ir::{Body, Builder, Cond, Mapping, Op, Place, Result, recurse};
use terrace_rewrite::{PassContext, pass};

pass! {
    /// Gives each nest of vector and unrolled loops a second version without guards, which runs
    /// when they hold in every iteration.
    ///
    /// A nest is copied at most once. The test moves out of the serial loops that hold nothing else
    /// and that it does not depend on.
    pub static VERSION_EDGES = Function("version-edges", version_edges) {
        /// The size, once unrolled, above which a nest keeps its one guarded version.
        "max-ops": u64 = "8192",
    }
}

fn version_edges(ir: &mut Body, context: &PassContext<'_>) -> Result<()> {
    let max_ops: u64 = context.option("max-ops");
    let mut nests = Vec::new();
    find_nests(ir, ir.root(), &mut nests);
    for nest in nests {
        let holds_block = ir.pre_order(nest.op()).any(|op| ir.is::<tir::Block>(op));
        if !holds_block && unrolled_size(ir, nest.op()) <= max_ops {
            version(ir, nest);
        }
    }
    Ok(())
}

/// The outermost vector and unrolled loops in which threads, which may differ on a test, never meet.
fn find_nests(ir: &Body, op: Op, nests: &mut Vec<For>) {
    match ir.cast::<For>(op).filter(|&each| is_expanded(ir, each) && !holds_meeting(ir, op)) {
        Some(nest) => nests.push(nest),
        None => {
            let inner = ir.blocks_of(op).flat_map(|block| ir.ops(block));
            inner.for_each(|inner| recurse(|| find_nests(ir, inner, nests)));
        }
    }
}

fn version(ir: &mut Body, nest: For) {
    let facts = Facts::at(ir, nest.op());
    let (mut interior, mut test) = (facts.clone(), Vec::new());
    // Each guarded op, with the conditions that it keeps in the fast version.
    let mut lightened = Vec::new();
    for op in ir.pre_order(nest.op()) {
        let Some(mut guard) = guard_of(ir, op) else { continue };
        let count = guard.len();
        guard.retain(|cond| {
            let Some(sufficient) = throughout(ir, nest, op, cond) else { return true };
            if test.contains(&sufficient) {
                return false;
            }
            let truth = interior.decide(&sufficient);
            if truth.is_none() {
                interior.assume(&sufficient);
                test.push(sufficient);
            }
            truth == Some(false)
        });
        lightened.extend((guard.len() < count).then_some((op, guard)));
    }
    let Some(test) = essential(&facts, &test) else { return };
    if !test.is_empty() {
        let top = widest_scope(ir, nest, &test);
        let branch = If::guarded(&mut Builder::before(ir, top), &test);
        let (edge, otherwise) = (ir.clone_op(top.op(), &mut Mapping::default()), branch.ensure_otherwise(ir));
        ir.insert(edge, Place::End(otherwise));
        ir.insert(top.op(), Place::End(branch.then(ir)));
    }
    // Inner ops come first, since a branch that loses its test drops its second region.
    lightened.into_iter().rev().for_each(|(op, guard)| set_guard(ir, op, guard));
}

/// A test before the nest under which one condition of `op` always holds. A branch that does not
/// follow the lanes or the copies is no edge: both of its outcomes deserve fast code.
fn throughout(ir: &Body, nest: For, op: Op, cond: &Cond) -> Option<Cond> {
    let around = ir.ancestors(op).take_while(|&outer| Some(outer) != ir.parent(nest.op()));
    let loops: Vec<For> = around.filter_map(|outer| ir.cast(outer)).collect();
    let follows = |&each: &For| is_expanded(ir, each) && cond.expr.uses(each.variable(ir));
    (is_read(ir, op) || loops.iter().any(follows)).then_some(())?;
    loops.into_iter().try_fold(cond.clone(), |cond, each| in_every_iteration(ir, each, &cond))
}

/// The outermost loop that holds no other nest or branch, and throughout which the test is fixed.
fn widest_scope(ir: &Body, nest: For, test: &[Cond]) -> For {
    let outward = |inner: &For| {
        let outer = ir.cast::<For>(ir.parent(inner.op())?)?;
        let is_alone = ir.ops(outer.body(ir)).all(|op| op == inner.op() || ir.regions(op).is_empty())
            && !holds_meeting(ir, outer.op());
        let is_fixed = test.iter().all(|cond| is_invariant(ir, outer, cond));
        (outer.kind(ir) == LoopKind::Serial && is_alone && is_fixed).then_some(outer)
    };
    std::iter::successors(Some(nest), outward).last().unwrap_or(nest)
}
