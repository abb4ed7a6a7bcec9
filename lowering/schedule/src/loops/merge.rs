//! Loop fusion and fission.

use crate::checks::check_stays_checked;
use crate::nest::{blocks_with_init, check_can_pass, check_serial, dissolve, hoist_definitions, run_of};
use crate::reductions::split_off_init;
use crate::{LoopHandle, Primitive, Schedule, Step};
use terrace::{Builder, Cond, Expr, Op, Place, Result, Traits, Value, ensure, interface, op};
use terrace_analysis::{Facts, accesses, conflicts, own_nest};
use terrace_dialects::sched::{HANDLE, r#loop};
use terrace_dialects::tir::{self, For};

/// Loop fusion: moves the body of the second loop to the end of the first, a loop of the same
/// extent in the same place. An init that ran between them moves ahead of both.
#[op("sched.merge", format = "$first, $second")]
pub struct Merge {
    #[operand(type = r#loop())]
    first: Value,
    #[operand(type = r#loop())]
    second: Value,
}

#[interface]
impl Primitive for Merge {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let loops = step.distinct_loops(&[self.first(step.text), self.second(step.text)])?;
        let (ir, first, second) = (&*step.ir, loops[0], loops[1]);
        let [first_name, second_name] = [first, second].map(|each| step.show(each));
        let follows =
            ir.block_of(first.op()) == ir.block_of(second.op()) && ir.is_before(first.op(), second.op());
        ensure!(follows, step.loc, "expected {second_name} to follow {first_name} in the same block");
        let [expected, found] = [first, second].map(|each| each.extent(ir));
        let is_equal = Facts::at(ir, first.op()).proves(&Cond::equal(&expected, &found));
        ensure!(
            is_equal,
            step.loc,
            "expected equal extents, found {} and {}",
            ir.show(&expected),
            ir.show(&found)
        );
        if second.kind(ir) != first.kind(ir) {
            check_serial(step, second)?;
        }
        for block in blocks_with_init(ir, second.op()) {
            if block.init_plan(step.ir, None)?.before == second.op() {
                start_ahead(step, block, first)?;
            }
        }
        let ir = &*step.ir;
        let between = run_of(ir, first.op(), second.op());
        let message = format!("{second_name} cannot move up past what lies between the loops");
        let own = accesses(ir, second.op());
        check_can_pass(step, &own, &between[1..between.len() - 1], &message)?;
        check_stays_checked(step, &own, &between[..between.len() - 1])?;

        let used = ir.free_values(second.op());
        hoist_definitions(step, &used, first.op())?;
        let (body, ir) = (first.body(step.ir), &mut *step.ir);
        let kept: Vec<_> = ir.ops(body).collect();
        dissolve(ir, second, &(second.lower(ir) - first.lower(ir) + first.variable(ir)), Place::End(body));
        first.set_assume_independent(ir, false);
        let moved: Vec<_> = ir.ops(body).skip(kept.len()).collect();
        check_separable(step, first, &kept, &moved, "merging may swap two accesses to one element")?;
        Ok(Vec::new())
    }
}

/// Moves an init that runs between the loops ahead of the first.
fn start_ahead(step: &mut Step<'_>, block: tir::Block, first: For) -> Result<()> {
    let init = split_off_init(step, block, None)?;
    let (ir, top) = (&*step.ir, own_nest(step.ir, init).0);
    let (passed, used) = (run_of(ir, first.op(), top), ir.free_values(top));
    let message = format!("the init of {} cannot move ahead of {}", step.show(block), step.show(first));
    check_can_pass(step, &accesses(ir, top), &passed[..passed.len() - 1], &message)?;
    check_stays_checked(step, &accesses(ir, top), &passed[..passed.len() - 1])?;
    hoist_definitions(step, &used, first.op())?;
    step.ir.insert(top, Place::Before(first.op()));
    Ok(())
}

/// Running all of `front` before all of `back` must equal running them in turn.
fn check_separable(step: &Step<'_>, each: For, front: &[Op], back: &[Op], message: &str) -> Result<()> {
    let (ir, variable) = (&*step.ir, Expr::from(each.variable(step.ir)));
    let [front, back] =
        [front, back].map(|ops| ops.iter().flat_map(|&op| accesses(ir, op)).collect::<Vec<_>>());
    let mut all = conflicts(ir, &back, &front, each.op());
    let swapped = all.find(|both| both.is_possible_along(&variable));
    swapped.map_or(Ok(()), |both| Err(both.refuse(step.loc, message)))
}

/// Loop fission: moves what follows a block or loop, in the body of a loop, to a copy of that loop.
///
/// ```mlir
/// %second = sched.fission %i after %block
/// ```
#[op("sched.fission", format = "$target after $last")]
pub struct Fission {
    #[operand(type = r#loop())]
    target: Value,
    #[operand(is = HANDLE)]
    last: Value,
    #[result(type = r#loop())]
    second: Value,
}

#[interface]
impl Primitive for Fission {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (each, marker) = (step.get_loop(self.target(step.text)), step.op(self.last(step.text)));
        let (ir, name) = (&*step.ir, step.show(each));
        let all: Vec<_> = ir.ops(each.body(ir)).collect();
        let position = all.iter().position(|&op| ir.contains(op, marker)).filter(|&at| at + 1 < all.len());
        let Some(position) = position else {
            terrace::bail!(step.loc, "expected {} inside {name}, with something after it", step.show(marker));
        };
        let (front, back) = all.split_at(position + 1);
        check_separable(step, each, front, back, "fission may swap two accesses to one element")?;
        check_stays_checked(step, &front.iter().flat_map(|&op| accesses(ir, op)).collect::<Vec<_>>(), back)?;

        let ir = &mut *step.ir;
        let (variable, lower, upper) = (each.variable(ir), each.lower(ir), each.upper(ir));
        let variable_name = ir.value_name(variable);
        let second = For::empty(&mut Builder::after(ir, each), variable_name, lower, upper);
        second.set_kind(ir, each.kind(ir));
        second.inherit_directives(ir, each);
        second.set_assume_independent(ir, each.assume_independent(ir));
        back.iter().for_each(|&op| ir.insert(op, Place::End(second.body(ir))));
        for &op in front.iter().rev() {
            carry_over(step, op, second)?;
        }
        step.ir.replace_uses_within(second.op(), variable, second.variable(step.ir));
        Ok(vec![second.op()])
    }
}

/// Gives the second loop what it uses of an op that stays in the first.
fn carry_over(step: &mut Step<'_>, op: Op, second: For) -> Result<()> {
    let ir = &*step.ir;
    let users: Vec<_> = ir.results(op).iter().flat_map(|&result| ir.users(result)).collect();
    let moved = users.iter().filter(|&&user| ir.contains(second.op(), user)).count();
    let start = Place::Start(second.body(ir));
    if moved == 0 {
    } else if ir.is::<tir::Alloc>(op) && moved == users.len() {
        step.ir.insert(op, start);
    } else if ir.has(op, Traits::PURE) {
        let copy = step.ir.clone_op(op, &mut Default::default());
        step.ir.insert(copy, start);
        for (old, new) in step.ir.results(op).to_vec().into_iter().zip(step.ir.results(copy).to_vec()) {
            step.ir.replace_uses_within(second.op(), old, new);
        }
    } else {
        return Err(step.refuse(format!("both parts of the loop use {}", ir.show(ir.results(op))), op));
    }
    Ok(())
}

impl Schedule<'_> {
    /// `sched.merge`
    pub fn merge(&mut self, first: LoopHandle, second: LoopHandle) -> Result<()> {
        self.run(|b| Merge::build(b, first.0, second.0)).map(drop)
    }

    /// `sched.fission`, after a block or a loop.
    pub fn fission(&mut self, target: LoopHandle, last: impl Into<Value>) -> Result<LoopHandle> {
        Ok(self.run_for_loops(|b| Fission::build(b, target.0, last.into()))?[0])
    }
}
