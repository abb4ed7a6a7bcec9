//! `--check-overlaps`.

use crate::low::calculate::Calculate;
use itertools::Itertools;
use terrace_analysis::{Facts, origin};
use terrace_dialects::tir::{self, Assert, BufferType, Holds};
use terrace_dialects::{Shaped, func};
use terrace_ir::{Body, Builder, Cond, Map, Name, Op, Result, Symbols, Traits, Value, bail};
use terrace_rewrite::{PassContext, for_each_function, pass};

pass! {
    /// Makes sure that a buffer which a call writes overlaps none of its other arguments.
    ///
    /// A callee is verified, scheduled and compiled on that promise. A call that always breaks it is
    /// refused, and one that may break it gets a `tir.assert`.
    pub static CHECK_OVERLAPS = Module("check-overlaps", check_overlaps);
}

fn check_overlaps(module: &mut Body, _: &PassContext<'_>) -> Result<()> {
    let symbols = Symbols::new(module);
    let writes = |(_, body): (Op, &Body)| {
        Some((func::Func::of(body)?.sym_name(body), tir::written_parameters(body, &symbols)))
    };
    let written: Map<Name, Vec<bool>> = module.nested_bodies().filter_map(writes).collect();
    for_each_function(module, |ir| {
        for op in ir.walk(ir.root()) {
            let Some((callee, written)) = callee_of(ir, op, &written) else { continue };
            let arguments = ir.operands(op).iter().copied().zip(written);
            let buffers = arguments.filter(|&(value, _)| BufferType::is(ir.ty(value))).collect_vec();
            for ((a, writes_a), (b, writes_b)) in buffers.into_iter().tuple_combinations() {
                if (writes_a || writes_b) && tir::storage_of(ir, a) == tir::storage_of(ir, b) {
                    keep_apart(ir, op, &callee, [a, b])?;
                }
            }
        }
        Ok(())
    })
}

/// What a call calls, as messages name it, and whether that may write each argument.
fn callee_of(ir: &Body, op: Op, written: &Map<Name, Vec<bool>>) -> Option<(String, Vec<bool>)> {
    if let Some(call) = ir.cast::<tir::Extern>(op) {
        let written = call.arguments(ir).into_iter().map(|(role, _)| role.is_written());
        return Some((format!("{:?}", call.name(ir)), written.collect()));
    }
    let symbol = ir.cast::<tir::Call>(op).map(|call| call.callee(ir));
    let symbol = symbol.or_else(|| Some(ir.cast::<func::Call>(op)?.callee(ir)))?;
    Some((symbol.to_string(), written.get(&symbol.0)?.clone()))
}

fn keep_apart(ir: &mut Body, call: Op, callee: &str, buffers: [Value; 2]) -> Result<()> {
    let starts = buffers.map(|buffer| origin(ir, buffer));
    let ends = [0, 1].map(|at| &starts[at] + Shaped::of(ir.ty(buffers[at])).expect("a buffer").size());
    let overlap = itertools::iproduct!(&starts, &ends).map(|(start, end)| Cond::lt(start, end)).collect_vec();
    let facts = Facts::at(ir, call);
    if !facts.with(&overlap).is_possible() {
        return Ok(());
    }
    let [a, b] = buffers.map(|buffer| ir.show(&buffer));
    let message =
        format!("expected separate buffers, as {callee} writes one of them, found that {a} overlaps {b}");
    let overlap = facts.residue(overlap);
    if overlap.is_empty() || buffers[0] == buffers[1] {
        bail!(ir.loc(call), "{message}");
    }
    let message = Name::from(message);
    let earlier = std::iter::successors(ir.previous(call), |&op| ir.previous(op));
    let checks = earlier.take_while(|&op| ir.has(op, Traits::PURE) || ir.is::<Assert>(op));
    if !checks.filter_map(|op| ir.cast::<Assert>(op)).any(|check| check.message(ir) == message) {
        let builder = &mut Builder::before(ir, call);
        let overlaps = Holds::emit(builder, &overlap);
        let is_apart = builder.not(overlaps);
        Assert::build(builder, is_apart, message);
    }
    Ok(())
}
