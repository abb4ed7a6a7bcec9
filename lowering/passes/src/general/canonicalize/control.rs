//! Branches, loops and storage. A loop or branch that writes nothing is dead, and needs no pattern.

use super::indices::undecided;
use super::{holds_block, integer, is_integer, require};
use crate::splice::replace_by_block;
use terrace_dialects::tir::{
    self, Alloc, Assert, For, If, Prefetch, Scatter, Store, VStore, View, While, users_of_storage,
};
use terrace_rewrite::{Decline, Rewriter, canonicalization};

canonicalization!(
    settle_branch,
    drop_empty_else,
    zero_trip_loop,
    never_entered,
    true_assertion,
    unread_buffer
);

/// A branch drops the tests that are true, and becomes one of its regions once all are decided.
fn settle_branch(op: If, rw: &mut Rewriter<'_>) -> Option<()> {
    let (condition, guard) = (op.condition(rw), op.guard(rw));
    let truth = condition.map_or(Some(true), |condition| Some(!integer(rw, condition)?.is_zero()));
    let left = undecided(&guard).filter(|_| truth != Some(false));
    let unknown = condition.filter(|_| truth.is_none());
    let is_decided = left.as_ref().is_none_or(|left| left.is_empty() && unknown.is_none());
    require(
        is_decided || unknown != condition || left.as_ref() != Some(&guard),
        "none of its tests is decided",
    )?;
    require(!holds_block(rw, op), "it holds a block")?;
    let (then, otherwise) = (op.then(rw), op.otherwise(rw));
    match left {
        None => replace_by_block(rw, *op, otherwise),
        Some(_) if is_decided => replace_by_block(rw, *op, Some(then)),
        Some(left) => {
            op.set_condition(rw, unknown);
            op.set_guard(rw, &left);
        }
    }
    Some(())
}

/// `else {}` goes.
fn drop_empty_else(op: If, rw: &mut Rewriter<'_>) -> Option<()> {
    require(
        rw.first_op(op.otherwise(rw).or_decline("it has no `else`")?).is_none(),
        "its `else` does something",
    )?;
    let region = rw.regions(*op)[1];
    rw.take_blocks(region);
    Some(())
}

/// A loop whose range is empty goes.
fn zero_trip_loop(op: For, rw: &mut Rewriter<'_>) -> Option<()> {
    let (lower, upper) = (op.lower(rw), op.upper(rw));
    let is_empty = upper.checked_add(&-lower)?.as_constant().or_decline("its length is not a constant")? <= 0;
    require(is_empty && !holds_block(rw, op), "its range is not empty, or it holds a block")?;
    rw.erase(op);
    Some(())
}

/// A `tir.while` whose test is false runs only that test, once.
fn never_entered(op: While, rw: &mut Rewriter<'_>) -> Option<()> {
    let test = op.test(rw);
    let exit = rw.last_op(test)?;
    require(
        is_integer(rw, rw.operands(exit)[0], 0) && !holds_block(rw, op),
        "its test is not false, or it holds a block",
    )?;
    rw.erase(exit);
    replace_by_block(rw, *op, Some(test));
    Some(())
}

/// An assertion of `true` goes.
fn true_assertion(op: Assert, rw: &mut Rewriter<'_>) -> Option<()> {
    require(is_integer(rw, op.condition(rw), -1), "its condition is not true")?;
    rw.erase(op);
    Some(())
}

/// The writes to an allocation that nothing reads go, which leaves it dead.
fn unread_buffer(op: Alloc, rw: &mut Rewriter<'_>) -> Option<()> {
    let mut writes = users_of_storage(rw, op.buffer(rw));
    writes.retain(|&user| !rw.is::<View>(user));
    for &user in &writes {
        let stores = rw.is::<Store>(user) || rw.is::<VStore>(user) || rw.is::<Scatter>(user);
        require(
            (stores || rw.is::<Prefetch>(user)) && rw.enclosing::<tir::Block>(user).is_none(),
            "the buffer is read, or is written in a block",
        )?;
    }
    writes.into_iter().for_each(|write| rw.erase(write));
    Some(())
}
