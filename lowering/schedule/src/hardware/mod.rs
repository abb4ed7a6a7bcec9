//! Primitives that turn an algorithm into a hardware design.

mod buffer_at;
mod design;
mod directives;
mod function;
mod order;
mod outline;
mod place;
mod region;
mod requantize;
mod reuse;
mod stream;
mod widen;

pub(crate) use design::Design;
pub use function::add_functions;
pub use place::Side;
pub use requantize::changes_results;

use crate::Step;
use terrace::{Body, Builder, Cond, Expr, Op, Result, Value, error};
use terrace_analysis::may_have_ports;
use terrace_dialects::func::{Func, position_of_parameter};
use terrace_dialects::tir::{Block, For, If, Load, Yield};
use terrace_dialects::{Shaped, arith, hls};

/// The op that holds `op` directly in the function or in a dataflow stage.
fn statement_of(ir: &Body, op: Op) -> Op {
    let is_inside = |&outer: &Op| outer != ir.root() && !ir.is::<hls::Stage>(outer);
    ir.ancestors(op).take_while(is_inside).last().unwrap_or(op)
}

/// The name of the block that a statement is there for: the last, unless that only copies.
fn label(ir: &Body, statement: Op) -> String {
    let only_copies = |block: Block| {
        let moves = |op: Op| ir.name(op).dialect() == "tir" || hls::Transfer::of(ir, op).is_some();
        ir.pre_order(block.op()).all(|op| moves(op) || ir.operands(op).is_empty())
    };
    let blocks = ir.all::<Block>(statement);
    let computing = blocks.iter().rev().find(|&&block| !only_copies(block));
    let named = computing.or(blocks.last()).map_or(statement, |block| block.op());
    match ir.attr(named, "name").and_then(terrace::Attr::as_str) {
        Some(name) => name.to_owned(),
        None => ir.name(named).to_string(),
    }
}

/// The position of a buffer among the function's parameters.
fn parameter_position(step: &Step<'_>, buffer: Value) -> Result<(Func, usize)> {
    let ir = &*step.ir;
    let function = Func::of(ir).expect("only functions are scheduled");
    let position = position_of_parameter(ir, buffer);
    let name = ir.show(&buffer);
    if !may_have_ports(ir) {
        return Err(error!(
            step.loc,
            "expected a public function or one marked `hls.top`, since only those have ports"
        ));
    }
    position.map(|position| (function, position)).ok_or_else(|| {
        error!(step.loc, "expected a parameter or a result, but {name} is neither")
            .with_note(ir.value_loc(buffer), format!("{name} is defined here"))
    })
}

/// What the user claimed about the loops and blocks around `op` did not cover the state that it now keeps.
fn forget_assumptions(ir: &mut Body, op: Op) {
    for outer in ir.ancestors(op).collect::<Vec<_>>() {
        if let Some(each) = ir.cast::<For>(outer) {
            each.set_assume_independent(ir, false);
        } else if let Some(block) = ir.cast::<Block>(outer) {
            block.set_assume_independent(ir, false);
        }
    }
}

/// Loads a number, or gives zero unless the conditions hold.
fn load_or_zero(builder: &mut Builder<'_>, buffer: Value, indices: &[Expr], guard: &[Cond]) -> Value {
    let ty = Shaped::scalar_of(builder.ty(buffer)).expect("a buffer");
    let zero = (!guard.is_empty()).then(|| arith::zero(builder, ty));
    Load::emit(builder, buffer, indices, guard, zero)
}

/// Replaces a load by what `read` makes, under the load's own guard.
fn replace_load(ir: &mut Body, load: Load, read: impl FnOnce(&mut Builder<'_>) -> Value) {
    let (guard, otherwise, old) = (load.guard(ir), load.otherwise(ir), load.result(ir));
    let (name, ty) = (ir.value_name(old), ir.ty(old));
    let builder = &mut Builder::before(ir, load);
    let value = match otherwise {
        None => read(builder),
        Some(otherwise) => {
            let (then, other) = (builder.new_block(&[]), builder.new_block(&[]));
            let branch = If::build(builder, None, &guard, then, Some(other), &[ty]);
            let value = read(&mut builder.inside(then));
            Yield::build(&mut builder.inside(then), &[value]);
            Yield::build(&mut builder.inside(other), &[otherwise]);
            branch.results(builder)[0]
        }
    };
    ir.set_value_name(value, name);
    ir.replace_op(load, &[value]);
}
