//! In TVM the threads of a block run a loop's body together, with barriers between its statements. Our
//! thread loops mean what serial loops mean. So a loop whose threads exchange data is cut into one loop
//! for each statement, and moves inside the loops and branches that all its threads take alike.

use super::storage::{expand, is_threads, scope_of};
use itertools::Itertools;
use terrace_analysis::{Access, Conflict, accesses, thread_axis, threads_reduced_over, unproved_conflicts};
use terrace_dialects::Shaped;
use terrace_dialects::tir::{Alloc, Block, BufferType, For, If, Load, Scope, Store, While, replace_index};
use terrace_ir::{Body, Builder, Diagnostic, Op, Place, Result, Value, ensure, error};

pub(super) fn separate(ir: &mut Body, has_barrier: bool) -> Result<()> {
    let loops = ir.post_order(ir.root()).into_iter().filter_map(|op| ir.cast::<For>(op));
    let mut pending = loops.filter(|each| is_threads(each.kind(ir))).collect_vec();
    pending.reverse();
    while let Some(each) = pending.pop() {
        pending.extend(step(ir, each, has_barrier)?);
    }
    Ok(())
}

/// Takes one step for a loop, and returns the loops that may need another.
fn step(ir: &mut Body, each: For, has_barrier: bool) -> Result<Vec<For>> {
    let (all, rebound) = (accesses(ir, each.op()), rebinders(ir, each));
    if !ir.is_used(each.variable(ir)) && (!rebound.is_empty() || is_redundant(ir, each, &all)) {
        ir.move_ops(each.body(ir), Place::Before(each.op()));
        ir.erase(each);
        return Ok(Vec::new());
    }
    let exchange = exchange(ir, each, &all, has_barrier);
    if exchange.is_none() && rebound.is_empty() {
        return Ok(Vec::new());
    }
    let refusal = exchange.unwrap_or_else(|| {
        error!(ir.loc(rebound[0]), "cannot import this loop on an axis that is already bound")
    });
    let stuck = || refusal.clone();
    let Some(statement) = lift_start(ir, each) else { return Err(stuck()) };
    if let Some(next) = ir.next(statement) {
        return cut(ir, each, next).ok_or_else(stuck);
    }
    let is_first = ir.previous(statement).is_none();
    if is_first && let Some(loops) = move_inside(ir, each, statement) {
        return Ok(loops);
    }
    if !rebound.is_empty() {
        return rebound.into_iter().try_for_each(|inner| unify(ir, each, inner)).map(|()| vec![each]);
    }
    // With `x = S[t + 1]`, a barrier, and `S[t] = x`, all load before any stores.
    if has_barrier && overwrites_loaded(ir, each, statement) {
        return cut(ir, each, statement).ok_or_else(stuck);
    }
    let inside = accesses(ir, statement);
    let is_one_store =
        inside.iter().filter(|access| access.writes).count() <= 1 && ir.all::<For>(statement).is_empty();
    if is_one_store || self::exchange(ir, each, &inside, has_barrier).is_none() {
        Ok(Vec::new())
    } else {
        Err(stuck())
    }
}

/// Whether the statement may write what another thread loads before it.
fn overwrites_loaded(ir: &Body, each: For, statement: Op) -> bool {
    let all = accesses(ir, each.op());
    let is_across =
        |both: &Conflict<'_>| ir.contains(statement, both.first.op) != ir.contains(statement, both.second.op);
    unproved_conflicts(ir, each, &all).any(|both| is_across(&both))
}

/// The loops inside that bind the same axis again, as those of a cooperative fetch do.
fn rebinders(ir: &Body, each: For) -> Vec<For> {
    let is_same_axis = |inner: &For| {
        *inner != each && thread_axis(each.kind(ir)).is_some() && inner.kind(ir) == each.kind(ir)
    };
    ir.all::<For>(each.op()).into_iter().filter(is_same_axis).collect()
}

/// Whether threads that cannot tell themselves apart all write the same, so that one may do it.
fn is_redundant(ir: &Body, each: For, all: &[Access]) -> bool {
    let is_repeatable = |write: &Access| {
        write.storage(ir).is_some_and(|storage| {
            scope_of(ir, storage) != Scope::Global
                || ir.defining_op(storage).is_some()
                || all.iter().all(|other| other.writes || other.storage(ir) != Some(storage))
        })
    };
    all.iter().filter(|access| access.writes).all(is_repeatable)
        && unproved_conflicts(ir, each, all).next().is_some()
}

/// Two accesses that TVM would put a barrier between, as the refusal for when we cannot.
fn exchange(ir: &Body, each: For, all: &[Access], has_barrier: bool) -> Option<Diagnostic> {
    let reduces = |access: &Access| {
        access.block(ir).is_some_and(|block| threads_reduced_over(ir, block).contains(&each))
    };
    let is_exchange = |both: &Conflict<'_>| {
        let Some(storage) = both.first.storage(ir) else { return false };
        let is_one_stage = both.common_block().is_some_and(|block| ir.all::<For>(block.op()).is_empty());
        !is_one_stage
            && (has_barrier
                || scope_of(ir, storage) == Scope::Shared
                || reduces(both.first)
                || reduces(both.second))
    };
    let message = "cannot import this exchange between threads: it lies in a loop or a branch that they may not all take alike";
    unproved_conflicts(ir, each, all).find(is_exchange).map(|both| both.refuse(ir.loc(each), message))
}

/// Moves out what the first statement starts with that is the same for all threads, and the buffers of
/// each. It returns that statement.
fn lift_start(ir: &mut Body, each: For) -> Option<Op> {
    for op in ir.ops(each.body(ir)).collect_vec() {
        if let Some(alloc) = ir.cast::<Alloc>(op) {
            expand(ir, alloc, &each.upper(ir), |_, _| Some(each)).then_some(())?;
        } else if ir.pre_order(op).any(|inner| ir.effects(inner).writes) {
            return Some(op);
        } else if !is_uniform(ir, each, &ir.free_values(op)) {
            continue;
        }
        ir.insert(op, Place::Before(each.op()));
    }
    None
}

fn is_uniform(ir: &Body, each: For, values: &[Value]) -> bool {
    values.iter().all(|&value| !ir.is_defined_inside(value, each.op()))
}

/// A loop like `each` at a place, which takes over these ops.
fn copy_around(ir: &mut Body, each: For, place: Place, ops: &[Op]) -> For {
    let (name, lower, upper, loc) =
        (ir.value_name(each.variable(ir)), each.lower(ir), each.upper(ir), ir.loc(each));
    let copy = For::empty(&mut Builder::new(ir, place, loc), name, lower, upper);
    copy.set_kind(ir, each.kind(ir));
    ops.iter().for_each(|&op| ir.insert(op, Place::End(copy.body(ir))));
    ir.replace_uses_within(copy.op(), each.variable(ir), copy.variable(ir));
    copy
}

/// Puts the ops from `first` on in a second loop. A value that they need waits in a buffer.
fn cut(ir: &mut Body, each: For, first: Op) -> Option<Vec<For>> {
    let later = std::iter::successors(Some(first), |&op| ir.next(op)).collect_vec();
    let second = copy_around(ir, each, Place::After(each.op()), &later);
    for value in ir.free_values(second.op()) {
        let Some(definition) = ir.defining_op(value).filter(|&op| ir.contains(each.op(), op)) else {
            continue;
        };
        (Shaped::of(ir.ty(value)).is_none() && each.upper(ir).vars().is_empty()).then_some(())?;
        let ty = BufferType { shape: vec![each.upper(ir)], element: ir.ty(value), scope: Scope::Local };
        let [own, theirs] = [each, second].map(|each| [each.variable(ir).into()]);
        let kept = Alloc::emit(&mut Builder::before(ir, each), ty.into());
        ir.set_value_name(kept, ir.value_name(value));
        Store::build(&mut Builder::after(ir, definition), value, kept, &own);
        for user in ir.users(value).into_iter().filter(|&user| ir.contains(second.op(), user)).collect_vec() {
            let loaded = Load::at(&mut Builder::before(ir, user), kept, &theirs);
            ir.replace_uses_within(user, value, loaded);
        }
    }
    Some(vec![second, each])
}

/// Moves the loop inside its only statement, if all threads take that alike.
fn move_inside(ir: &mut Body, each: For, statement: Op) -> Option<Vec<For>> {
    let bodies = match (ir.cast::<For>(statement), ir.cast::<While>(statement)) {
        _ if !is_uniform(ir, each, ir.operands(statement)) => return None,
        (Some(inner), _) if inner.kind(ir) == each.kind(ir) && thread_axis(each.kind(ir)).is_some() => {
            return None;
        }
        (Some(inner), _) => {
            // An init that runs just before the inner loop would end up inside it.
            let plans = ir.all::<Block>(statement).into_iter().filter(|block| block.init(ir).is_some());
            let plan = plans
                .filter_map(|block| block.init_plan(ir, None).ok())
                .find(|plan| plan.before == statement);
            if let Some(plan) = plan {
                plan.apply(ir);
                return Some(vec![each]);
            }
            vec![inner.body(ir)]
        }
        (_, Some(repeat)) => {
            let test = ir.ops(repeat.test(ir)).flat_map(|op| ir.free_values(op));
            if !is_uniform(
                ir,
                each,
                &test.filter(|&value| !ir.is_defined_inside(value, statement)).collect_vec(),
            ) {
                return None;
            }
            vec![repeat.body(ir)]
        }
        _ if ir.is::<If>(statement) && ir.results(statement).is_empty() => ir.blocks_of(statement).collect(),
        _ => return None,
    };
    ir.insert(statement, Place::Before(each.op()));
    let copy = |body| {
        let ops = ir.ops(body).collect_vec();
        copy_around(ir, each, Place::End(body), &ops)
    };
    let copies = bodies.into_iter().map(copy).collect();
    ir.erase(each);
    Some(copies)
}

/// Where a statement uses both loops on one axis, each thread takes its own iteration of the inner.
fn unify(ir: &mut Body, each: For, inner: For) -> Result<()> {
    let [expected, found] = [each, inner].map(|it| it.extent(ir));
    ensure!(
        expected == found && each.lower(ir) == inner.lower(ir),
        ir.loc(inner),
        "expected {} threads, as in the loop around it on the same axis, found {}",
        ir.show(&expected),
        ir.show(&found)
    );
    replace_index(ir, inner.variable(ir), &each.variable(ir).into());
    ir.move_ops(inner.body(ir), Place::Before(inner.op()));
    ir.erase(inner);
    Ok(())
}
