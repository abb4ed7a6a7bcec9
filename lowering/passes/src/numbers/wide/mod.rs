//! Integers that are wider than the target's, as 64-bit limbs.

mod arithmetic;
mod divide;
mod limbs;
mod memory;
mod regions;
mod values;

use crate::low::calculate::expand_each;
use crate::low::expand_arith::{expand_extended, expansion};
use limbs::{LIMB_BITS, Wide};
use terrace_dialects::Shaped;
use terrace_dialects::func::{self, Func, Return};
use terrace_dialects::simt::Launch;
use terrace_dialects::tir::{self, Extract, If, Pack, Yield};
use terrace_ir::{Block, Body, Builder, Map, Op, Result, Type, Value, recurse};
use terrace_rewrite::{PassContext, Patterns, pass, rewrite_greedily};
use terrace_target::{Kind, Target};

pass! {
    /// Replaces integers that are wider than the target's by 64-bit limbs. Up to 512 bits, each limb
    /// is a value; beyond that, ops are loops over local arrays.
    ///
    /// A buffer gains a last axis of limbs, as it does at a boundary, and wide parameters and results
    /// become such buffers. It runs after blocks are lowered and before `bind-arguments`.
    pub static EXPAND_WIDE_INTEGERS = Any("expand-wide-integers", expand_wide_integers) {
        /// The widest integer that stays, at least 64. With 0 it is the target's widest, or else 64.
        "max-width": u32 = "0",
    }
}

/// On a parameter that has become a buffer of limbs: the element that it had.
pub(crate) const LIMBS_ATTR: &str = "tir.limbs_of";

/// LLVM has every width, but beyond this its divisions go bit by bit and compiling takes seconds.
fn widest_integer(target: &Target) -> u32 {
    match target.kind() {
        Kind::Llvm | Kind::C => 128,
        Kind::Interp | Kind::OpenCl | Kind::Cuda | Kind::Hls => LIMB_BITS,
    }
}

/// The block, the operands, and whether they are signed.
type DivisionKey = (Option<Block>, Value, Value, bool);

#[derive(Default)]
struct Expander {
    max_width: u32,
    /// What stands for each wide value: one integer for each lane.
    lanes: Map<Value, Vec<Wide>>,
    /// The element that each buffer of limbs had.
    elements: Map<Value, Type>,
    /// The parameters that receive the function's wide results.
    destinations: Vec<Value>,
    /// The quotient and remainder of each lane, which one division gives together.
    divisions: Map<DivisionKey, Vec<[Wide; 2]>>,
    replaced: Vec<Op>,
}

fn expand_wide_integers(ir: &mut Body, context: &PassContext<'_>) -> Result<()> {
    let Some(function) = Func::of(ir) else { return Ok(()) };
    let max_width = match context.option::<u32>("max-width") {
        0 => context.target().map_or(LIMB_BITS, widest_integer),
        given => given.max(LIMB_BITS),
    };
    let mut expander = Expander { max_width, ..Expander::default() };
    expand_extended(ir);
    let signature = function.input_types(ir).iter().chain(function.result_types(ir)).copied();
    let made = ir.pre_order(ir.root()).flat_map(|op| ir.results(op)).map(|&result| ir.ty(result));
    if !signature.chain(made).any(|ty| expander.is_wide(Shaped::of(ty).map_or(ty, |shaped| shaped.element))) {
        return Ok(());
    }
    expand_each(ir, |b, op| expander.computes_wide(b, op).then(|| expansion(b, op))?);
    expander.signature(ir, function)?;
    expander.regions(ir, function.op())?;
    expander.replaced.into_iter().rev().for_each(|op| ir.erase(op));
    // Limbs that nothing uses go here, and so does arithmetic on those that are known.
    rewrite_greedily(ir, Patterns::canonical())
}

impl Expander {
    fn is_wide(&self, ty: Type) -> bool {
        ty.scalar().int_width().is_some_and(|width| width > self.max_width)
    }

    fn computes_wide(&self, ir: &Body, op: Op) -> bool {
        let is_wide = |value: &Value| self.is_wide(ir.ty(*value)) || self.lanes.contains_key(value);
        ir.operands(op).iter().chain(ir.results(op)).any(is_wide)
    }

    fn regions(&mut self, ir: &mut Body, op: Op) -> Result<()> {
        let inner: Vec<Op> = ir.blocks_of(op).flat_map(|block| ir.ops(block)).collect();
        inner.into_iter().try_for_each(|op| recurse(|| self.op(&mut Builder::before(ir, op), op)))
    }

    fn op(&mut self, b: &mut Builder<'_>, op: Op) -> Result<()> {
        if let Some(launch) = b.cast::<Launch>(op) {
            return self.launch(b, launch);
        }
        self.regions(b, op)?;
        if !self.computes_wide(b, op) || b.is::<Yield>(op) {
            self.retype_storage(b, op);
        } else if let Some(branch) = b.cast::<If>(op) {
            self.branch(b, branch);
        } else if b.is::<Return>(op) {
            self.leave(b, op, &self.destinations.clone());
        } else if b.is::<func::Call>(op) || b.is::<tir::Call>(op) || b.is::<terrace_dialects::rt::Tasks>(op) {
            self.call(b, op);
        } else {
            if !self.access(b, op) {
                let lanes = self.evaluate(b, op)?;
                self.define(b, b.results(op)[0], lanes);
            }
            self.replaced.push(op);
        }
        Ok(())
    }

    /// The lanes of any integer or vector of integers; a scalar has one.
    fn lanes_of(&self, b: &mut Builder<'_>, value: Value) -> Vec<Wide> {
        match (self.lanes.get(&value), b.ty(value).lanes()) {
            (Some(lanes), _) => lanes.clone(),
            (None, None) => vec![Wide::split(b, value)],
            (None, Some(count)) => (0..count as i64)
                .map(|lane| {
                    let scalar = Extract::emit(b, value, lane);
                    Wide::split(b, scalar)
                })
                .collect(),
        }
    }

    fn define(&mut self, b: &mut Builder<'_>, value: Value, lanes: Vec<Wide>) {
        let ty = b.ty(value);
        if self.is_wide(ty) {
            self.lanes.insert(value, lanes.into_iter().map(|lane| lane.settled(b)).collect());
            return;
        }
        let scalars: Vec<Value> = lanes.iter().map(|lane| lane.join(b, ty.scalar())).collect();
        let joined = if ty.lanes().is_some() { Pack::emit(b, &scalars, ty) } else { scalars[0] };
        let name = b.value_name(joined).or(b.value_name(value));
        b.set_value_name(joined, name);
        b.replace_uses(value, joined);
    }
}
