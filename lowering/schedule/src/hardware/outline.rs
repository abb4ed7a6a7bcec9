//! `sched.outline`.

use super::function::{extract, unfit};
use super::{label, statement_of};
use crate::{Primitive, Schedule, Step};
use itertools::Itertools;
use terrace::{Body, Loc, Map, Op, Result, Value, error, interface, op};
use terrace_dialects::sched::HANDLE;
use terrace_dialects::tir::{Block, For};

/// Moves the whole nest that holds a block or loop into a private function, `FUNCTION_BLOCK`, which
/// hardware builds as a module of its own. This happens when the schedule ends.
#[op("sched.outline", format = "$target")]
pub struct Outline {
    #[operand(is = HANDLE)]
    target: Value,
}

#[interface]
impl Primitive for Outline {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let target = step.op(self.target(step.text));
        let statement = statement_of(step.ir, target);
        if let Some(&other) = step.design.outlined.iter().find(|&&op| statement_of(step.ir, op) == statement)
        {
            return Err(step.refuse(format!("the nest of {} is already outlined", step.show(other)), other));
        }
        step.design.outlined.push(target);
        Ok(Vec::new())
    }
}

pub(super) fn check(ir: &Body, target: Op, step: Loc) -> Result<()> {
    let (statement, name) = (statement_of(ir, target), label(ir, target));
    let refuse = |reason: String, loc| {
        Err(error!(step, "cannot outline {name:?}: {reason}").with_note(loc, "it is here"))
    };
    if !ir.results(statement).is_empty() {
        return refuse(
            format!("the `{}` that holds it gives a value", ir.name(statement)),
            ir.loc(statement),
        );
    }
    if let Some(outer) = ir.ancestors(statement).find(|&op| ir.is::<For>(op) || ir.is::<Block>(op)) {
        return refuse("its dataflow region is inside a loop or block".into(), ir.loc(outer));
    }
    match unfit(ir, statement) {
        Some((buffer, why)) => {
            refuse(format!("{} cannot be passed, as {why}", ir.show(&buffer)), ir.value_loc(buffer))
        }
        None => Ok(()),
    }
}

/// Returns the call that replaces each statement.
pub(super) fn apply(ir: &mut Body, targets: &[Op], functions: &mut Vec<Body>) -> Map<Op, Op> {
    let statements = targets.iter().map(|&op| (statement_of(ir, op), label(ir, op))).unique_by(|(op, _)| *op);
    // Inner ones first, since a nest may hold a region.
    let statements =
        statements.sorted_by_key(|&(op, _)| std::cmp::Reverse(ir.ancestors(op).count())).collect_vec();
    statements.into_iter().map(|(op, name)| (op, extract(ir, &[op], &name, functions).0)).collect()
}

impl Schedule<'_> {
    /// `sched.outline`
    pub fn outline(&mut self, target: impl Into<Value>) -> Result<()> {
        self.run(|b| Outline::build(b, target.into())).map(drop)
    }
}
