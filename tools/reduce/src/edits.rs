//! The ways to make IR smaller. An edit need not keep the IR valid: the search sees to that.

use itertools::Itertools;
use std::ops::RangeInclusive;
use terrace_dialects::func::{Func, Return};
use terrace_dialects::tir::{self, replace_index};
use terrace_dialects::{Shaped, arith, te};
use terrace_ir::{Body, Builder, Expr, Op, Place, Traits, Value};

/// Changes an op, or returns `None` and changes nothing.
pub(crate) type Edit = fn(&mut Body, Op) -> Option<()>;

/// Those that remove most come first.
pub(crate) const EDITS: &[Edit] = &[
    erase_with_users,
    return_early,
    |ir, op| drop_returned(ir, op, 0),
    |ir, op| drop_returned(ir, op, 1),
    |ir, op| drop_returned(ir, op, 2),
    replace_by_parameter,
    |ir, op| replace_by_operand(ir, op, 0),
    |ir, op| replace_by_operand(ir, op, 1),
    |ir, op| replace_by_constant(ir, op, 0),
    |ir, op| replace_by_constant(ir, op, 1),
    unwrap,
    drop_guard,
    drop_unused_parameters,
];

fn is_movable(ir: &Body, op: Op) -> bool {
    op != ir.root() && !ir.has(op, Traits::TERMINATOR)
}

/// Erases a function, a statement, an unused stage, or a step with the steps that need its handles.
fn erase_with_users(ir: &mut Body, op: Op) -> Option<()> {
    let (mut doomed, mut next) = (vec![op], 0);
    while let Some(&op) = doomed.get(next) {
        is_movable(ir, op).then_some(())?;
        let users = ir.results(op).iter().flat_map(|&result| ir.users(result)).unique();
        doomed.extend(users.filter(|user| !doomed.contains(user)).collect_vec());
        next += 1;
    }
    for op in doomed.into_iter().rev() {
        if !ir.is_erased(op) {
            ir.erase(op);
        }
    }
    Some(())
}

fn set_returned(ir: &mut Body, function: Func, values: &[Value]) -> Option<()> {
    let last = ir.last_op(function.entry(ir)?).filter(|&last| ir.is::<Return>(last))?;
    ir.set_operands(last, values);
    function.update_type(ir, &ir.types(values));
    Some(())
}

/// The function whose entry block holds the op directly.
fn function_of(ir: &Body, op: Op) -> Option<Func> {
    Func::of(ir).filter(|function| op != ir.root() && function.entry(ir) == ir.block_of(op))
}

/// Makes the function return what a stage computes, and nothing else.
fn return_early(ir: &mut Body, op: Op) -> Option<()> {
    let (function, results) = (function_of(ir, op)?, ir.results(op).to_vec());
    results.first().filter(|&&result| te::TensorType::is(ir.ty(result)))?;
    set_returned(ir, function, &results)
}

fn drop_returned(ir: &mut Body, op: Op, position: usize) -> Option<()> {
    let (function, mut values) = (function_of(ir, op)?, ir.operands(op).to_vec());
    (ir.is::<Return>(op) && position < values.len()).then(|| values.remove(position))?;
    set_returned(ir, function, &values)
}

/// Cuts off a stage, and so the stages before it.
fn replace_by_parameter(ir: &mut Body, op: Op) -> Option<()> {
    let (function, types) = (function_of(ir, op)?, ir.types(ir.results(op)));
    (!types.is_empty() && types.iter().all(|&ty| Shaped::of(ty).is_some())).then_some(())?;
    let (entry, loc) = (function.entry(ir)?, ir.loc(op));
    let parameters = types.into_iter().map(|ty| ir.add_argument(entry, ty, loc)).collect_vec();
    ir.replace_op(op, &parameters);
    function.update_type(ir, function.result_types(ir));
    Some(())
}

fn drop_unused_parameters(ir: &mut Body, op: Op) -> Option<()> {
    let function = Func::of(ir).filter(|_| op == ir.root())?;
    let (entry, count) = (function.entry(ir)?, function.parameters(ir).len());
    let unused = (0..count).rev().filter(|&at| !ir.is_used(function.parameters(ir)[at])).collect_vec();
    let binds = |ir: &Body| terrace_dialects::func::extent_bindings(ir, function).len();
    let is_needless = |&position: &usize| {
        let mut without = ir.clone();
        remove_parameter(&mut without, function, entry, position);
        binds(&without) == binds(ir)
    };
    let position = unused.into_iter().find(is_needless)?;
    remove_parameter(ir, function, entry, position);
    Some(())
}

fn remove_parameter(ir: &mut Body, function: Func, entry: terrace_ir::Block, position: usize) {
    let mut attrs = function.arg_attrs(ir);
    attrs.iter_mut().for_each(|all| _ = all.remove(position));
    function.set_arg_attrs(ir, attrs);
    ir.remove_argument(entry, position);
    function.update_type(ir, function.result_types(ir));
}

/// Replaces each result by the value at this position among those of its type that the op uses.
fn replace_by_operand(ir: &mut Body, op: Op, position: usize) -> Option<()> {
    (is_movable(ir, op) && !ir.results(op).is_empty()).then_some(())?;
    let used = ir.operands(op).iter().copied().chain(ir.free_values(op)).unique().collect_vec();
    let stand_in =
        |&result: &Value| used.iter().copied().filter(|&value| ir.ty(value) == ir.ty(result)).nth(position);
    let values: Vec<_> = ir.results(op).iter().map(stand_in).collect::<Option<_>>()?;
    ir.replace_op(op, &values);
    Some(())
}

fn replace_by_constant(ir: &mut Body, op: Op, number: i8) -> Option<()> {
    let types = ir.types(ir.results(op));
    let is_number = |ty: &terrace_ir::Type| ty.is_signless() || ty.is_index() || ty.float_kind().is_some();
    (!ir.is::<arith::Constant>(op) && !types.is_empty() && types.iter().all(is_number)).then_some(())?;
    let builder = &mut Builder::before(ir, op);
    let constant = |ty: terrace_ir::Type| match ty.float_kind() {
        Some(_) => arith::float(builder, number.into(), ty),
        None => arith::int(builder, i64::from(number), ty),
    };
    let values = types.into_iter().map(constant).collect_vec();
    ir.replace_op(op, &values);
    Some(())
}

/// Replaces a loop by its first iteration, a branch by its first arm, or a block by its body.
fn unwrap(ir: &mut Body, op: Op) -> Option<()> {
    let (body, values) = match (ir.cast::<tir::For>(op), ir.cast::<tir::If>(op), ir.cast::<tir::Block>(op)) {
        (Some(each), ..) => (each.body(ir), vec![each.lower(ir)]),
        (_, Some(branch), _) if ir.results(op).is_empty() => (branch.then(ir), Vec::new()),
        (.., Some(block)) => (block.body(ir), block.axes(ir).into_iter().map(|axis| axis.binding).collect()),
        _ => return None,
    };
    ir.move_ops(body, Place::Before(op));
    for (variable, value) in ir.arguments(body).to_vec().into_iter().zip(values) {
        replace_index(ir, variable, &value);
    }
    ir.erase(op);
    Some(())
}

fn drop_guard(ir: &mut Body, op: Op) -> Option<()> {
    if let Some(block) = ir.cast::<tir::Block>(op).filter(|block| !block.guard(ir).is_empty()) {
        block.set_guard(ir, &[]);
    } else if let Some(load) = ir.cast::<tir::Load>(op).filter(|load| load.otherwise(ir).is_some()) {
        load.set_guard(ir, &[]);
        load.set_otherwise(ir, None);
    } else {
        let read = ir.cast::<te::Read>(op).filter(|read| read.otherwise(ir).is_some())?;
        read.set_guard(ir, &[]);
        read.set_otherwise(ir, None);
    }
    Some(())
}

/// Rewrites the constant terms of all index expressions, in types and in ops.
fn map_numbers(ir: &mut Body, rewrite: &mut dyn FnMut(i64) -> i64) {
    fn in_expr(expr: &Expr, rewrite: &mut dyn FnMut(i64) -> i64) -> Expr {
        let constant = expr.constant_term();
        let rest = (expr - constant).map_atoms(|atom| atom.map_operands(|inner| in_expr(inner, rewrite)));
        rest + rewrite(constant)
    }
    for op in ir.walk(ir.root()) {
        let rewrite = &mut |expr: &Expr| in_expr(expr, rewrite);
        ir.set_attrs(op, ir.attrs(op).map_indices(rewrite));
        let arguments = ir.blocks_of(op).flat_map(|block| ir.arguments(block));
        for value in ir.results(op).iter().chain(arguments).copied().collect_vec() {
            ir.set_type(value, ir.ty(value).map_indices(rewrite));
        }
    }
    ir.nested_bodies_mut().for_each(|(_, nested)| terrace_ir::recurse(|| map_numbers(nested, rewrite)));
}

/// The magnitudes of those constant terms.
pub(crate) fn numbers(module: &Body) -> Vec<i64> {
    let mut found = Vec::new();
    map_numbers(&mut module.clone(), &mut |number| {
        found.push(number.saturating_abs());
        number
    });
    found
}

/// Moves the constant terms whose magnitudes lie in a range towards zero. Neighbouring sizes, such
/// as those before and after a stencil, keep their distance.
pub(crate) fn shrink_numbers(module: &mut Body, range: RangeInclusive<i64>, by: i64) -> bool {
    let mut is_changed = false;
    map_numbers(module, &mut |number| {
        let is_chosen = range.contains(&number.saturating_abs());
        is_changed |= is_chosen;
        if is_chosen { number - by * number.signum() } else { number }
    });
    is_changed
}
