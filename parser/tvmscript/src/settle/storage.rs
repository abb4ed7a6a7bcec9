//! Where temporaries live. TVMScript declares them at the top, with the shape of the whole computation,
//! and TVM gives a copy to each block of a GPU, each thread, or each iteration that holds all their uses.

use itertools::Itertools;
use terrace_analysis::{accesses, block_axis, resolve, thread_axis, unproved_conflicts};
use terrace_dialects::tir::{Alloc, Block, BufferType, For, Load, LoopKind, Scope, Store, StrideRule, View};
use terrace_ir::{Body, Expr, Op, Place, Value};

/// Whether its iterations are the threads of one GPU block, real or virtual.
pub(super) fn is_threads(kind: LoopKind) -> bool {
    thread_axis(kind).is_some() || kind == LoopKind::VirtualThread
}

pub(super) fn scope_of(ir: &Body, buffer: Value) -> Scope {
    BufferType::of_value(ir, buffer).scope
}

fn loops_around(ir: &Body, op: Op) -> impl Iterator<Item = For> {
    ir.ancestors(op).filter_map(|op| ir.cast::<For>(op))
}

/// Lowered code launches its axes in any order. Ours has the grid outside the threads.
pub(super) fn lift_grid_loop(ir: &mut Body, each: For) {
    let is_declaration = |ir: &Body, op: Op| op == each.op() || ir.is::<Alloc>(op) || ir.is::<View>(op);
    while block_axis(each.kind(ir)).is_some()
        && ir.operands(each.op()).is_empty()
        && let Some(outer) = ir.parent(each.op()).and_then(|op| ir.cast::<For>(op))
        && is_threads(outer.kind(ir))
        && ir.ops(outer.body(ir)).all(|op| is_declaration(ir, op))
    {
        ir.move_ops(each.body(ir), Place::Before(each.op()));
        ir.insert(each.op(), Place::Before(outer.op()));
        ir.insert(outer.op(), Place::End(each.body(ir)));
    }
}

pub(super) fn place(ir: &mut Body, alloc: Alloc) {
    let (buffer, scope) = (alloc.buffer(ir), scope_of(ir, alloc.buffer(ir)));
    if scope == Scope::Shared
        && let Some(threads) = loops_around(ir, alloc.op()).filter(|each| is_threads(each.kind(ir))).last()
    {
        return ir.insert(alloc.op(), Place::Before(threads.op()));
    }
    let users = with_views(ir, buffer);
    let accessors = users.iter().copied().filter(|&user| !ir.is::<View>(user)).collect_vec();
    let Some(&first) = accessors.first() else { return };
    let holds_all = |each: &For| {
        !ir.contains(each.op(), alloc.op()) && accessors.iter().all(|&user| ir.contains(each.op(), user))
    };
    let is_private_to = |each: &For| match (each.kind(ir), scope) {
        (kind, Scope::Shared) => {
            block_axis(kind).is_some() && loops_around(ir, each.op()).all(|outer| !is_threads(outer.kind(ir)))
        }
        (kind, Scope::Local) if block_axis(kind).is_some() => true,
        _ => is_overwritten(ir, *each, buffer),
    };
    let concurrent = loops_around(ir, first).filter(|each| each.kind(ir).is_concurrent());
    let home = concurrent.filter(holds_all).find(is_private_to);
    if let Some(home) = home {
        let keeps_state = scope != Scope::Shared
            && block_axis(home.kind(ir)).is_none()
            && outlasts_iteration(ir, alloc, home, &accessors);
        if !keeps_state || !expand(ir, alloc, &home.upper(ir), |_, _| Some(home)) {
            let views =
                users.into_iter().filter(|&user| ir.is::<View>(user) && !ir.contains(home.op(), user));
            for op in [alloc.op()].into_iter().chain(views).collect_vec().into_iter().rev() {
                ir.insert(op, Place::Start(home.body(ir)));
            }
        }
    }
    if scope == Scope::Local {
        give_threads_their_own(ir, alloc);
    }
}

/// The ops that use a buffer or a view of it, each view before its own users.
fn with_views(ir: &Body, buffer: Value) -> Vec<Op> {
    let (mut users, mut next) = (ir.users(buffer), 0);
    while let Some(&user) = users.get(next) {
        users.extend(ir.cast::<View>(user).into_iter().flat_map(|view| ir.users(view.buffer(ir))));
        next += 1;
    }
    users
}

/// Whether two iterations may write one element.
fn is_overwritten(ir: &Body, each: For, buffer: Value) -> bool {
    let mut writes = accesses(ir, each.op());
    writes.retain(|access| access.writes && access.storage(ir) == Some(buffer));
    unproved_conflicts(ir, each, &writes).next().is_some()
}

/// Whether a serial loop between the buffer and `home` may leave something in it for its next iteration.
fn outlasts_iteration(ir: &Body, alloc: Alloc, home: For, accessors: &[Op]) -> bool {
    let mut between = ir.ancestors(home.op()).take_while(|&op| !ir.contains(op, alloc.op()));
    between.any(|op| {
        let Some(each) = ir.cast::<For>(op) else { return !ir.is::<Block>(op) };
        let may_carry = |writer: &Op| {
            ir.enclosing::<Block>(*writer).is_none_or(|block| {
                let bindings = [block.reduce(ir), block.ordered(ir)].concat();
                bindings.iter().any(|binding| resolve(ir, binding).uses(each.variable(ir)))
            })
        };
        !each.kind(ir).is_concurrent() && accessors.iter().filter(|&&op| ir.effects(op).writes).any(may_carry)
    })
}

/// A local buffer is each thread's own, even where it lasts from one thread loop to the next.
fn give_threads_their_own(ir: &mut Body, alloc: Alloc) {
    let buffer = alloc.buffer(ir);
    for kind in [LoopKind::ThreadX, LoopKind::ThreadY, LoopKind::ThreadZ] {
        let loop_of = |ir: &Body, user: Op| {
            loops_around(ir, user)
                .take_while(|each| !ir.contains(each.op(), alloc.op()))
                .find(|each| each.kind(ir) == kind)
        };
        let Some(loops) =
            ir.users(buffer).into_iter().map(|user| loop_of(ir, user)).collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        if let Ok(extent) = loops.iter().map(|each| each.upper(ir)).all_equal_value()
            && loops.iter().unique().any(|&each| is_overwritten(ir, each, buffer))
        {
            expand(ir, alloc, &extent, loop_of);
        }
    }
}

/// Gives a buffer a first axis, along which each access takes the variable of a loop. It returns whether
/// it could.
pub(super) fn expand(
    ir: &mut Body,
    alloc: Alloc,
    extent: &Expr,
    loop_of: impl Fn(&Body, Op) -> Option<For>,
) -> bool {
    let buffer = alloc.buffer(ir);
    let is_element = |op: Op| ir.is::<Load>(op) || ir.is::<Store>(op);
    let copy = |user: Op| {
        let each = loop_of(ir, user).filter(|each| is_element(user) && each.lower(ir).is(0))?;
        Some((user, each.variable(ir)))
    };
    let Some(copies) = ir
        .users(buffer)
        .into_iter()
        .map(copy)
        .collect::<Option<Vec<_>>>()
        .filter(|_| extent.vars().is_empty())
    else {
        return false;
    };
    let mut ty = BufferType::of_value(ir, buffer);
    ty.shape.insert(0, extent.clone());
    ir.set_type(buffer, ty.into());
    alloc.set_stride(ir, alloc.stride(ir).map(|rule| StrideRule { axis: rule.axis + 1, ..rule }));
    for (user, variable) in copies {
        let indices = [vec![variable.into()], ir.index_field(user, "indices")].concat();
        ir.set_index_field(user, "indices", indices);
    }
    true
}
