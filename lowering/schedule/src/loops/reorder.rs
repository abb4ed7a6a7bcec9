//! `sched.reorder`.

use crate::nest::reduces_over;
use crate::schedule::values;
use crate::{LoopHandle, Primitive, Schedule, Step};
use terrace::{Body, Cond, Expr, Op, Place, Result, Value, interface, op};
use terrace_analysis::{Conflict, accesses, conflicts, updates};
use terrace_dialects::sched::r#loop;
use terrace_dialects::tir::{Block, For, Init};

/// Puts loops of one perfect nest in this order, in the places that they held among them.
#[op("sched.reorder", format = "$order")]
pub struct Reorder {
    #[operand(type = r#loop())]
    order: Vec<Value>,
}

#[interface]
impl Primitive for Reorder {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        reorder(step, &step.distinct_loops(self.order(step.text))?).map(|()| Vec::new())
    }
}

pub(super) fn reorder(step: &mut Step<'_>, order: &[For]) -> Result<()> {
    let old = nest_through(step, order)?;
    let mut listed = order.iter();
    let new: Vec<_> = old
        .iter()
        .map(|each| *if order.contains(each) { listed.next().expect("as many") } else { each })
        .collect();
    // Loops that stay outermost or innermost need not be perfectly nested with the rest.
    let Some(start) = old.iter().zip(&new).position(|(a, b)| a != b) else { return Ok(()) };
    let end = old.iter().zip(&new).rposition(|(a, b)| a != b).unwrap_or(start) + 1;
    let (old, new) = (&old[start..end], &new[start..end]);
    check_shape(step, old, new)?;
    check_dependences(step, old, new)?;

    let ir = &mut *step.ir;
    let (block, next) = ir.resolve(Place::After(old[0].op()));
    let contents = ir.new_block(&[]);
    ir.move_ops(old[old.len() - 1].body(ir), Place::End(contents));
    old.iter().for_each(|each| ir.detach(each.op()));
    let mut place = next.map_or(Place::End(block), Place::Before);
    for (position, each) in new.iter().enumerate() {
        ir.insert(each.op(), place);
        place = Place::End(each.body(ir));
        // The mark spoke of iterations that agree on every loop that was outside this one.
        if old.iter().take_while(|other| *other != each).any(|outer| !new[..position].contains(outer)) {
            each.set_assume_independent(ir, false);
        }
    }
    ir.move_ops(contents, place);
    Ok(())
}

/// The loops from the outermost of `listed` to the innermost.
fn nest_through(step: &Step<'_>, listed: &[For]) -> Result<Vec<For>> {
    let ir = &*step.ir;
    let Some(&innermost) = listed.iter().max_by_key(|each| ir.ancestors(each.op()).count()) else {
        return Ok(Vec::new());
    };
    let mut nest: Vec<For> = std::iter::once(innermost.op())
        .chain(ir.ancestors(innermost.op()))
        .filter_map(|op| ir.cast(op))
        .collect();
    if let Some(&stray) = listed.iter().find(|each| !nest.contains(each)) {
        return Err(step.refuse(
            format!("{} and {} are not in one nest", step.show(stray), step.show(innermost)),
            stray,
        ));
    }
    nest.truncate(nest.iter().rposition(|each| listed.contains(each)).map_or(0, |last| last + 1));
    nest.reverse();
    Ok(nest)
}

fn check_shape(step: &Step<'_>, old: &[For], new: &[For]) -> Result<()> {
    let ir = &*step.ir;
    for pair in old.windows(2) {
        if let Some(other) = ir.ops(pair[0].body(ir)).find(|&op| op != pair[1].op()) {
            let [outer, inner] = [pair[0], pair[1]].map(|each| step.show(each));
            return Err(step.refuse(format!("expected {outer} to hold {inner} and nothing else"), other));
        }
    }
    for (position, each) in new.iter().enumerate() {
        if let Some(&inner) =
            new[position..].iter().find(|inner| ir.operands(each.op()).contains(&inner.variable(ir)))
        {
            return Err(step.refuse(
                format!("the bounds of {} depend on {}", step.show(*each), step.show(inner)),
                *each,
            ));
        }
    }
    Ok(())
}

/// No two instances that touch one element may change places, except updates of one reduction.
fn check_dependences(step: &Step<'_>, old: &[For], new: &[For]) -> Result<()> {
    let (ir, all) = (&*step.ir, accesses(step.ir, old[0].op()));
    let is_reversed = |both: &Conflict<'_>| {
        let later_now = |depth: usize| {
            let variable = Expr::from(new[depth].variable(ir));
            [both.same_iteration(&new[..depth]), vec![Cond::gt(&variable, both.in_second(&variable))]]
                .concat()
        };
        let mut earlier_before = both.earlier_iteration(old).into_iter().filter(|way| both.is_possible(way));
        earlier_before
            .any(|way| (0..new.len()).any(|depth| both.is_possible(&[&way[..], &later_now(depth)].concat())))
    };
    let is_broken = |both: &Conflict<'_>| match started_block(ir, both) {
        Some(block) => {
            // The init follows the reduce loops wherever they go, provided that each point of the
            // other loops has elements of its own.
            let others: Vec<_> = old.iter().copied().filter(|&each| !reduces_over(ir, block, each)).collect();
            if others.len() == old.len() {
                return is_reversed(both);
            }
            both.earlier_iteration(&others).iter().any(|way| both.is_possible(way))
        }
        None => !are_updates(ir, both) && is_reversed(both),
    };
    match conflicts(ir, &all, &all, old[0].op()).find(is_broken) {
        Some(both) => Err(both.refuse(step.loc, "this order may swap two accesses to one element")),
        None => Ok(()),
    }
}

/// The block that holds both accesses, at any depth, and has one of them in its init.
fn started_block(ir: &Body, both: &Conflict<'_>) -> Option<Block> {
    let ops = [both.first.op, both.second.op];
    let mut blocks = ops.iter().filter_map(|&op| ir.enclosing::<Block>(ir.enclosing::<Init>(op)?.op()));
    blocks.find(|block| ops.iter().all(|&op| ir.contains(block.op(), op)))
}

fn are_updates(ir: &Body, both: &Conflict<'_>) -> bool {
    let found = both.common_block().and_then(|block| updates(ir, block)).unwrap_or_default();
    found.iter().any(|update| {
        [both.first.op, both.second.op].iter().all(|op| [update.load.op(), update.store.op()].contains(op))
    })
}

impl Schedule<'_> {
    /// `sched.reorder`
    pub fn reorder(&mut self, order: &[LoopHandle]) -> Result<()> {
        self.run(|b| Reorder::build(b, &values(order))).map(drop)
    }
}
