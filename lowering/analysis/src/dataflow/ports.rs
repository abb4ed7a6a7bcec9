//! What a port asks of the accesses behind it.

use super::tops::may_have_ports;
use crate::{Facts, accesses, resolve};
use itertools::Itertools;
use terrace_dialects::func::{Func, callee};
use terrace_dialects::hls::{self, Port, Protocol};
use terrace_dialects::{Shaped, rt, tir};
use terrace_ir::{Body, Cond, Expr, Op, Result, Symbol, Symbols, Value, ensure, error};

pub(super) fn check_ports(ir: &Body, symbols: &Symbols<'_>) -> Result<()> {
    let Some(function) = Func::of(ir) else { return Ok(()) };
    let all = [function.arg_attrs(ir), function.res_attrs(ir)].into_iter().flatten().flatten();
    ensure!(
        may_have_ports(ir) || all.filter_map(Port::among).next().is_none(),
        ir.loc(function),
        "expected ports only on a public function or one marked `hls.top`, but {} is private",
        Symbol(function.sym_name(ir))
    );
    for (attrs, &parameter) in function.arg_attrs(ir).into_iter().flatten().zip(function.parameters(ir)) {
        if Port::among(attrs).is_some_and(|port| port.protocol == Protocol::Stream) {
            let checked = check_order(ir, parameter, symbols, &mut Vec::new());
            checked.map_err(|fault| fault.with_note(ir.value_loc(parameter), "the port is here"))?;
        }
    }
    Ok(())
}

/// Refuses a buffer whose only access, in a plain nest, does not visit its elements in order.
fn check_order(ir: &Body, buffer: Value, symbols: &Symbols<'_>, callers: &mut Vec<Symbol>) -> Result<()> {
    let Ok(only) = ir.uses(buffer).filter(|at| !hls::is_directive(ir, at.op)).exactly_one() else {
        return Ok(());
    };
    let (Some(loops), loc) = (plain_nest(ir, only.op), ir.loc(only.op)) else { return Ok(()) };
    if let Some(symbol) = rt::callee_of(ir, only.op).filter(|it| loops.is_empty() && !callers.contains(it)) {
        let (body, function) = callee(symbols, symbol, loc)?;
        callers.push(symbol);
        let parameter = function.parameters(body).get(only.position as usize);
        return parameter.map_or(Ok(()), |&parameter| check_order(body, parameter, symbols, callers));
    }
    let is_element = ir.is::<tir::Load>(only.op) || ir.is::<tir::Store>(only.op);
    let access = accesses(ir, only.op).pop().filter(|access| is_element && access.guard.is_empty());
    let Some(indices) = access.and_then(|access| access.indices) else { return Ok(()) };
    let count = |before: Expr, each: &tir::For| before * each.extent(ir) + each.variable(ir) - each.lower(ir);
    let turn = resolve(ir, &loops.iter().rev().fold(Expr::from(0), count));
    let position = Shaped::of(ir.ty(buffer)).expect("it is loaded or stored").position(&indices).recombine();
    let never_runs = loops.iter().any(|each| each.extent(ir).is(0));
    if never_runs || Facts::at(ir, only.op).proves(&Cond::equal(&position, &turn)) {
        return Ok(());
    }
    let (name, turn, position) = (ir.show(&buffer), ir.show(&turn), ir.show(&position));
    Err(error!(
        loc,
        "expected {name} to be accessed in order, as its port is `axis`: access number `{turn}` is to element `{position}`"
    ))
}

/// The loops around an op, innermost first, if it runs once in each iteration of them all.
fn plain_nest(ir: &Body, op: Op) -> Option<Vec<tir::For>> {
    let mut loops = Vec::new();
    for outer in ir.ancestors(op) {
        match ir.cast::<tir::For>(outer) {
            Some(each) if resolve(ir, &each.extent(ir)).vars().is_empty() => loops.push(each),
            _ if outer == ir.root() || ir.is::<hls::Dataflow>(outer) => {}
            _ if ir.cast::<hls::Stage>(outer).is_some_and(|stage| stage.count(ir) == 1) => {}
            _ if ir.cast::<tir::Block>(outer).is_some_and(|block| block.guard(ir).is_empty()) => {}
            _ => return None,
        }
    }
    Some(loops)
}
