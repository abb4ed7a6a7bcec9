//! Running a hardware design on a CPU.

mod outline;
mod rings;

pub(crate) use rings::check_member;

use crate::general::inline_call;
use terrace_analysis::Network;
use terrace_dialects::func::{Func, callee};
use terrace_dialects::hls::{self, Dataflow, Ip, StreamType};
use terrace_dialects::{rt, tir};
use terrace_ir::{Body, Builder, Name, Op, Place, Result, Set, Symbol, Symbols, ensure, unused_name};
use terrace_rewrite::{PassContext, pass};

pass! {
    /// Removes the directives that only hardware heeds, and calls the model of each `hls.ip`.
    pub static DROP_HARDWARE = Function("drop-hardware", drop_hardware);
}

pass! {
    /// Turns streams into ring buffers, and the stages of each dataflow region into a function
    /// that `rt.tasks` runs as coroutines.
    pub static LOWER_DATAFLOW = Module("lower-dataflow", lower_dataflow);
}

fn drop_hardware(ir: &mut Body, context: &PassContext<'_>) -> Result<()> {
    for op in ir.walk(ir.root()) {
        if hls::is_directive(ir, op) {
            ir.erase(op);
        } else if let Some(each) = ir.cast::<tir::For>(op).filter(|each| each.has_directive(ir)) {
            each.set_interval(ir, None);
            each.set_unroll_factor(ir, None);
        } else if let Some(ip) = ir.cast::<Ip>(op) {
            let model = ip.model_for(ir, context.target().map_or("interp", |target| target.kind().name()))?;
            let (arguments, types) = (ip.values(ir).to_vec(), ir.types(ir.results(op)));
            let call = tir::Call::build(&mut Builder::before(ir, op), model, &arguments, &types);
            let results = call.results(ir).to_vec();
            ir.replace_op(op, &results);
        }
    }
    Ok(())
}

fn lower_dataflow(module: &mut Body, _: &PassContext<'_>) -> Result<()> {
    let (symbols, mut lowered) = (Symbols::new(module), Vec::new());
    let mut taken: Set<Name> = symbols.names().map(Name::from).collect();
    for (op, ir) in module.nested_bodies() {
        // A function that takes a stream is lowered as part of each caller.
        let is_whole = |function: Func| !function.input_types(ir).iter().any(|&ty| StreamType::is(ty));
        if Func::of(ir).is_some_and(is_whole) && ir.pre_order(ir.root()).any(|op| ir.is::<Dataflow>(op)) {
            let mut function = ir.clone();
            let outlined = lower_function(&mut function, &symbols, &mut taken)?;
            lowered.push((op, function, outlined));
        }
    }
    for (op, function, outlined) in lowered {
        *module.nested_mut(op).expect("it was found there") = function;
        for body in outlined {
            let stub = module.adopt(body);
            module.insert(stub, Place::Before(op));
        }
    }
    Ok(())
}

/// Returns the functions that now hold its stages.
fn lower_function(ir: &mut Body, symbols: &Symbols<'_>, taken: &mut Set<Name>) -> Result<Vec<Body>> {
    inline_stream_calls(ir, symbols, &mut Vec::new())?;
    let mut regions = Vec::new();
    for region in ir.all::<Dataflow>(ir.root()) {
        regions.push((region, Network::of(ir, region, symbols)?, region.handovers(ir, symbols)));
    }
    let regions: Vec<_> = regions
        .into_iter()
        .map(|(op, network, handovers)| rings::Region::new(ir, op, network, handovers))
        .collect();
    rings::lower_transfers(ir, &regions);
    let stem = format!("{}_stages", ir.symbol_name(ir.root()).expect("a function has a name"));
    let mut claim = || unused_name(&stem, |name| !taken.insert(name));
    Ok(regions.iter().rev().map(|region| outline::outline(ir, region, claim())).collect())
}

/// Afterwards each transfer names its stream's declaration, so that its depth is a constant.
fn inline_stream_calls(ir: &mut Body, symbols: &Symbols<'_>, callers: &mut Vec<Symbol>) -> Result<()> {
    let passes_stream = |ir: &Body, op: Op| ir.operands(op).iter().any(|&value| StreamType::is(ir.ty(value)));
    for op in ir.walk(ir.root()) {
        let loc = ir.loc(op);
        ensure!(!ir.is::<Ip>(op), loc, "expected no `hls.ip`: run --drop-hardware first");
        let Some(symbol) = rt::callee_of(ir, op).filter(|_| passes_stream(ir, op)) else { continue };
        ensure!(!callers.contains(&symbol), loc, "expected no recursion in {symbol}, which takes a stream");
        let mut body = callee(symbols, symbol, loc)?.0.clone();
        callers.push(symbol);
        terrace_ir::recurse(|| inline_stream_calls(&mut body, symbols, callers))?;
        callers.pop();
        ensure!(
            body.blocks_of(body.root()).count() == 1,
            loc,
            "expected one block in {symbol}, which takes a stream"
        );
        inline_call(ir, op, &body)?;
    }
    Ok(())
}
