//! Primitives that say how a loop is carried out.

use crate::nest::check_serial;
use crate::{LoopHandle, Primitive, Schedule, Step};
use terrace::{Op, Result, Value, bail, ensure, interface, op};
use terrace_analysis::claim_conflict;
use terrace_dialects::sched::r#loop;
use terrace_dialects::tir::{For, LoopKind};

fn set_kind(step: &mut Step<'_>, handle: Value, kind: LoopKind) -> Result<Vec<Op>> {
    let each: For = step.get_loop(handle);
    let (ir, name) = (&*step.ir, step.show(each));
    check_serial(step, each)?;
    if kind.is_concurrent() && !each.assume_independent(ir) {
        let message = format!("cannot make {name} `{kind}`: two of its iterations may touch one element");
        claim_conflict(ir, each, kind, step.loc, &message).map_or(Ok(()), Err)?;
    }
    if matches!(kind, LoopKind::Vector | LoopKind::Unroll | LoopKind::VirtualThread)
        && each.extent(ir).as_constant().is_none()
    {
        bail!(
            step.loc,
            "expected a constant extent for `{kind}`, but {name} has {}; split it first",
            ir.show(&each.extent(ir))
        );
    }
    let related = ir.ancestors(each.op()).chain(ir.pre_order(each.op())).filter_map(|op| ir.cast::<For>(op));
    let is_exclusive = kind == LoopKind::Vector || (kind.is_bound() && kind < LoopKind::ThreadX);
    if let Some(other) = related.into_iter().find(|other| is_exclusive && other.kind(ir) == kind) {
        return Err(step.refuse(format!("{} in the same nest is already `{kind}`", step.show(other)), other));
    }
    each.set_kind(step.ir, kind);
    Ok(Vec::new())
}

macro_rules! kind_ops {
    ($($(#[$doc:meta])* $op:ident $name:literal $method:ident $kind:ident;)*) => {$(
        $(#[$doc])*
        #[op($name, format = "$target")]
        pub struct $op {
            #[operand(type = r#loop())]
            target: Value,
        }

        #[interface]
        impl Primitive for $op {
            fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
                set_kind(step, self.target(step.text), LoopKind::$kind)
            }
        }

        impl Schedule<'_> {
            $(#[$doc])*
            pub fn $method(&mut self, target: LoopHandle) -> Result<()> {
                self.run(|b| $op::build(b, target.0)).map(drop)
            }
        }
    )*};
}

kind_ops! {
    /// Runs a loop's iterations on the host's threads.
    Parallel "sched.parallel" parallel Parallel;
    /// Runs the iterations of a loop of constant extent as the lanes of vectors.
    Vectorize "sched.vectorize" vectorize Vector;
    /// Replaces a loop of constant extent by copies of its body.
    Unroll "sched.unroll" unroll Unroll;
}

/// Binds a loop to a GPU's blocks, threads or virtual threads: `sched.bind %i to thread_x`. Its
/// iterations must be independent, except that threads may share a declared reduction.
#[op("sched.bind", format = "$target to $axis")]
pub struct Bind {
    #[operand(type = r#loop())]
    target: Value,
    #[attr]
    axis: LoopKind,
}

#[interface]
impl Primitive for Bind {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let axis = self.axis(step.text);
        ensure!(
            axis.is_bound(),
            step.loc,
            "expected block_x, thread_x, their y and z, or vthread, found {axis}"
        );
        set_kind(step, self.target(step.text), axis)
    }
}

impl Schedule<'_> {
    /// `sched.bind`
    pub fn bind(&mut self, target: LoopHandle, axis: LoopKind) -> Result<()> {
        self.run(|b| Bind::build(b, target.0, axis)).map(drop)
    }
}
