//! `sched.fuse`.

use crate::nest::{blocks_with_init, check_serial, derived_name, dissolve, reduces_over};
use crate::schedule::values;
use crate::{LoopHandle, Primitive, Schedule, Step};
use itertools::Itertools;
use terrace::{Builder, Expr, Name, Op, Place, Result, Value, ensure, error, interface, op};
use terrace_analysis::Facts;
use terrace_dialects::sched::r#loop;
use terrace_dialects::tir::{For, replace_index};

/// Makes one loop of several, each directly inside the one before.
#[op("sched.fuse", format = "$targets")]
pub struct Fuse {
    #[operand(type = r#loop())]
    targets: Vec<Value>,
    #[result(type = r#loop())]
    fused: Value,
}

#[interface]
impl Primitive for Fuse {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let loops = step.distinct_loops(self.targets(step.text))?;
        ensure!(!loops.is_empty(), step.loc, "expected at least one loop");
        check(step, &loops)?;

        let (ir, outer, inner) = (&mut *step.ir, loops[0], loops[loops.len() - 1]);
        let facts = Facts::at(ir, outer.op());
        // Two negative extents must not multiply to a positive one.
        let counts: Vec<_> = loops.iter().map(|each| facts.at_least_zero(&each.extent(ir))).collect();
        let total = counts.iter().try_fold(Expr::from(1), |total, count| total.checked_mul(count));
        let total =
            total.ok_or_else(|| error!(step.loc, "the extent of the fused loop overflows 64 bits"))?;
        let name =
            Name::from(loops.iter().map(|each| derived_name(ir, each.variable(ir), "ax", "")).join("_"));
        let fused = For::empty(&mut Builder::before(ir, outer), name, 0.into(), total);
        fused.set_assume_independent(ir, loops.iter().all(|each| each.assume_independent(ir)));

        let mut rest = Expr::from(fused.variable(ir));
        // It takes what is left with no remainder, which would only hide that nothing is lost.
        let leading = counts.iter().position(|count| !count.is(1)).unwrap_or(0);
        for (position, (&each, count)) in loops.iter().zip(&counts).enumerate().rev() {
            let value = each.lower(ir) + if position == leading { rest.clone() } else { rest.modulo(count) };
            rest = rest.floor_div(count);
            if each == inner {
                dissolve(ir, each, &value, Place::End(fused.body(ir)));
            } else {
                replace_index(ir, each.variable(ir), &value);
                ir.erase(each);
            }
        }
        Ok(vec![fused.op()])
    }
}

fn check(step: &Step<'_>, loops: &[For]) -> Result<()> {
    let ir = &*step.ir;
    loops.iter().try_for_each(|&each| check_serial(step, each))?;
    for (&outer, &inner) in loops.iter().tuple_windows() {
        let [outer_name, inner_name] = [outer, inner].map(|each| step.show(each));
        if ir.only_op(outer.body(ir)) != Some(inner.op()) {
            return Err(
                step.refuse(format!("expected {outer_name} to hold {inner_name} and nothing else"), outer)
            );
        }
        if ir.operands(inner.op()).iter().any(|&bound| ir.is_defined_inside(bound, loops[0].op())) {
            return Err(
                step.refuse(format!("the bounds of {inner_name} depend on a loop to be fused"), inner)
            );
        }
        // The init runs ahead of the outermost reduce loop, which must go on meaning the same.
        let mixes = |block: &_| reduces_over(ir, *block, outer) != reduces_over(ir, *block, inner);
        if let Some(block) = blocks_with_init(ir, inner.op()).into_iter().find(mixes) {
            let (name, advice) = (step.show(block), "decompose the reduction first");
            return Err(step.refuse(
                format!("{name} reduces over only one of {outer_name} and {inner_name}; {advice}"),
                block,
            ));
        }
    }
    Ok(())
}

impl Schedule<'_> {
    /// `sched.fuse`. One loop is returned as it is.
    pub fn fuse(&mut self, targets: &[LoopHandle]) -> Result<LoopHandle> {
        match targets {
            [only] => Ok(*only),
            _ => Ok(self.run_for_loops(|b| Fuse::build(b, &values(targets)))?[0]),
        }
    }
}
