//! Leaving nothing in a launch that a device cannot do.

use super::{failures, scratch};
use crate::general::inline_call;
use terrace_dialects::func::{self, Func};
use terrace_dialects::rt;
use terrace_dialects::simt::Launch;
use terrace_dialects::tir::{self, For, LoopKind};
use terrace_ir::{Body, Op, Place, Result, Symbol, Symbols, bail, ensure};
use terrace_rewrite::{PassContext, pass};

pass! {
    /// Makes each `simt.launch` fit to run on a device. It inlines the calls in it, gives its large or
    /// symbolic temporaries slices of a buffer outside, and makes its failed checks reach the host
    /// through a report. Parallel loops in or around it become serial. External calls in it are refused.
    pub static CONFINE_LAUNCHES = Module("confine-launches", confine_launches)
}

fn confine_launches(module: &mut Body, _: &PassContext<'_>) -> Result<()> {
    let calls = |ir: &Body| ir.all::<Launch>(ir.root()).iter().any(|it| first_call(ir, it.op()).is_some());
    let original = module.nested_bodies().any(|(_, ir)| calls(ir)).then(|| module.clone());
    for (_, ir) in module.nested_bodies_mut() {
        for launch in ir.all::<Launch>(ir.root()) {
            if let Some(original) = &original {
                inline_calls(ir, launch, &Symbols::new(original))?;
            }
            confine(ir, launch)?;
        }
    }
    Ok(())
}

fn first_call(ir: &Body, top: Op) -> Option<(Op, Symbol)> {
    ir.pre_order(top).find_map(|op| Some((op, rt::callee_of(ir, op)?)))
}

fn inline_calls(ir: &mut Body, launch: Launch, symbols: &Symbols<'_>) -> Result<()> {
    check_callees(ir, launch.op(), symbols, &mut Vec::new())?;
    while let Some((call, name)) = first_call(ir, launch.op()) {
        inline_call(ir, call, func::callee(symbols, name, ir.loc(call))?.0)?;
    }
    Ok(())
}

/// `path` holds the functions whose calls lead here.
fn check_callees(ir: &Body, top: Op, symbols: &Symbols<'_>, path: &mut Vec<Symbol>) -> Result<()> {
    for (call, name) in ir.pre_order(top).filter_map(|op| Some((op, rt::callee_of(ir, op)?))) {
        let loc = ir.loc(call);
        let (callee, function): (_, Func) = func::callee(symbols, name, loc)?;
        ensure!(
            !path.contains(&name),
            loc,
            "expected no recursion in a kernel, found that {name} calls itself"
        );
        ensure!(
            callee.blocks(function.body(callee)).len() == 1,
            loc,
            "expected a function with a body of one block in a kernel, found {name}"
        );
        ensure!(
            callee.all::<Launch>(callee.root()).is_empty(),
            loc,
            "expected no launch inside a kernel, found that {name} has one"
        );
        path.push(name);
        terrace_ir::recurse(|| check_callees(callee, callee.root(), symbols, path))?;
        path.pop();
    }
    Ok(())
}

fn confine(ir: &mut Body, launch: Launch) -> Result<()> {
    // Host threads would only queue up for the device, and a thread of the device has no threads.
    for op in ir.ancestors(launch.op()).chain(ir.pre_order(launch.op())).collect::<Vec<_>>() {
        if let Some(each) = ir.cast::<For>(op).filter(|each| each.kind(ir) == LoopKind::Parallel) {
            each.set_kind(ir, LoopKind::Serial);
        }
    }
    for op in ir.walk(launch.op()) {
        if let Some(call) = ir.cast::<tir::Extern>(op) {
            bail!(ir.loc(op), "expected no external call in a kernel, found one of \"{}\"", call.name(ir));
        } else if ir.is::<tir::Constant>(op) {
            // It is uploaded like any buffer, so it may be of any size.
            ir.insert(op, Place::Before(launch.op()));
        } else if ir.is::<tir::Prefetch>(op) {
            // A GPU hides latency behind other threads.
            ir.erase(op);
        }
    }
    scratch::move_large_temporaries(ir, launch);
    failures::report_to_host(ir, launch)
}
