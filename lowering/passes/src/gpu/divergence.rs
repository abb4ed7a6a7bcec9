//! All threads must reach each barrier and shuffle. A branch on which they may differ is cut into
//! pieces around those, and a loop on which they may differ is refused.

use super::holds_meeting;
use super::storage::written_storages;
use crate::low::calculate::Calculate;
use itertools::Itertools;
use terrace_dialects::simt::Launch;
use terrace_dialects::te::yielded;
use terrace_dialects::tir::{Alloc, For, Holds, If, Load, While, Yield, storage_of};
use terrace_dialects::{Combiner, Shaped, arith};
use terrace_ir::{Block, Body, Builder, Cond, Op, Place, Result, Set, Traits, Use, Value, error, recurse};

/// `uniform` has values that are known to be the same in all the threads of a block.
pub(super) fn converge(ir: &mut Body, launch: Launch, uniform: &Set<Value>) -> Result<()> {
    loop {
        let divergent = divergent_values(ir, launch, uniform);
        let diverges = |&op: &Op| {
            steering(ir, op).iter().any(|value| divergent.contains(value)) && holds_meeting(ir, op)
        };
        let Some(op) = ir.post_order(launch.op()).into_iter().find(diverges) else { return Ok(()) };
        match ir.cast::<If>(op).filter(|_| ir.results(op).is_empty()) {
            Some(branch) => cut_branch(ir, branch)?,
            None => return Err(refusal(ir, op)),
        }
    }
}

fn refusal(ir: &Body, op: Op) -> terrace_ir::Diagnostic {
    let name = ir.name(op);
    let meeting = ir.pre_order(op).find(|&inner| ir.regions(inner).is_empty() && holds_meeting(ir, inner));
    error!(
        ir.loc(op),
        "threads must wait for each other inside this `{name}`, but they may take different paths through it"
    )
    .with_note(ir.loc(meeting.unwrap_or(op)), "they must wait before this")
}

/// The values that decide how often the regions of an op run.
fn steering(ir: &Body, op: Op) -> &[Value] {
    match ir.cast::<While>(op) {
        Some(repeated) => yielded(ir, repeated.test(ir)),
        None if ir.regions(op).is_empty() => &[],
        None => ir.operands(op),
    }
}

fn divergent_values(ir: &Body, launch: Launch, uniform: &Set<Value>) -> Set<Value> {
    let (mut divergent, written) =
        (Set::from_iter([launch.thread_ids(ir)[0]]), written_storages(ir, launch.op()));
    for op in ir.pre_order(launch.op()).skip(1) {
        let reads_input =
            ir.cast::<Load>(op).is_some_and(|load| !written.contains(&Some(storage_of(ir, load.buffer(ir)))));
        let follows_operands = ir.has(op, Traits::PURE) || ir.is::<For>(op) || reads_input;
        if !follows_operands || ir.operands(op).iter().any(|operand| divergent.contains(operand)) {
            let variable = ir.cast::<For>(op).map(|each| each.variable(ir));
            divergent.extend(
                ir.results(op).iter().copied().chain(variable).filter(|value| !uniform.contains(value)),
            );
        }
    }
    divergent
}

struct Test {
    condition: Option<Value>,
    guard: Vec<Cond>,
}

fn cut_branch(ir: &mut Body, branch: If) -> Result<()> {
    let taken = Test { condition: branch.condition(ir), guard: branch.guard(ir) };
    confine(ir, branch.then(ir), &taken)?;
    ir.move_ops(branch.then(ir), Place::Before(branch.op()));
    if let Some(otherwise) = branch.otherwise(ir) {
        let builder = &mut Builder::before(ir, branch);
        let holds = Holds::emit(builder, &taken.guard);
        let is_taken =
            taken.condition.map_or(holds, |condition| Combiner::And.emit(builder, holds, condition));
        let condition = Some(builder.not(is_taken));
        confine(ir, otherwise, &Test { condition, guard: Vec::new() })?;
        ir.move_ops(otherwise, Place::Before(branch.op()));
    }
    ir.erase(branch);
    Ok(())
}

/// Puts all of a block but its meetings under the test.
fn confine(ir: &mut Body, block: Block, test: &Test) -> Result<()> {
    let mut run: Vec<Op> = Vec::new();
    for op in ir.ops(block).collect_vec() {
        let is_harmless = ir.has(op, Traits::PURE) || ir.is::<Alloc>(op);
        let needs_run = ir
            .operands(op)
            .iter()
            .any(|&operand| ir.defining_op(operand).is_some_and(|op| run.contains(&op)));
        if holds_meeting(ir, op) || ir.has(op, Traits::TERMINATOR) {
            guard_run(ir, &std::mem::take(&mut run), test)?;
            ir.blocks_of(op)
                .collect_vec()
                .into_iter()
                .try_for_each(|inner| recurse(|| confine(ir, inner, test)))?;
        } else if needs_run || !is_harmless {
            run.push(op);
        } else if let Some(&first) = run.first() {
            ir.insert(op, Place::Before(first));
        }
    }
    guard_run(ir, &run, test)
}

/// What later ops use becomes a result of the branch. Threads that skip it get zeros.
fn guard_run(ir: &mut Body, run: &[Op], test: &Test) -> Result<()> {
    let (Some(&first), Some(block)) = (run.first(), run.first().and_then(|&op| ir.block_of(op))) else {
        return Ok(());
    };
    let is_later = |at: &Use| ir.ancestor_in(block, at.op).is_none_or(|user| !run.contains(&user));
    let results = run.iter().flat_map(|&op| ir.results(op));
    let results = results.map(|&value| (value, ir.uses(value).filter(is_later).collect_vec()));
    let (values, uses): (Vec<Value>, Vec<Vec<Use>>) = results.filter(|(_, uses)| !uses.is_empty()).unzip();
    if let Some(&view) = values.iter().find(|&&value| Shaped::of(ir.ty(value)).is_some()) {
        return Err(error!(
            ir.value_loc(view),
            "cannot keep {} across a barrier that its guard must not cover",
            ir.show(&view)
        ));
    }
    let (types, builder) = (ir.types(&values), &mut Builder::before(ir, first));
    let (then, otherwise) = (builder.new_block(&[]), (!values.is_empty()).then(|| builder.new_block(&[])));
    let branch = If::build(builder, test.condition, &test.guard, then, otherwise, &types);
    run.iter().for_each(|&op| builder.insert(op, Place::End(then)));
    if let Some(otherwise) = otherwise {
        Yield::build(&mut builder.inside(then), &values);
        let zeros = types.iter().map(|&ty| arith::zero(&mut builder.inside(otherwise), ty)).collect_vec();
        Yield::build(&mut builder.inside(otherwise), &zeros);
    }
    for (result, uses) in branch.results(ir).to_vec().into_iter().zip(uses) {
        uses.into_iter().for_each(|at| ir.set_operand(at, result));
    }
    Ok(())
}
