//! Which of a function's buffers it writes, computed from its body.

use super::{BufferType, Prefetch, View};
use crate::func::{self, Func};
use crate::{hls, simt};
use terrace::{Body, Name, Op, Set, Symbol, Symbols, Value, syntax::Parameter};

/// For each parameter of a function, whether it or a function that it calls may write to it.
pub fn written_parameters(function: &Body, symbols: &Symbols<'_>) -> Vec<bool> {
    let parameters = Func::of(function).map_or(&[][..], |func| func.parameters(function));
    let is_written = |&value| {
        BufferType::is(function.ty(value)) && is_written_within(function, function.root(), value, symbols)
    };
    parameters.iter().map(is_written).collect()
}

/// Whether an op of a function, or anything that it holds or calls, may write to a buffer.
pub fn is_written_within<'a>(function: &'a Body, scope: Op, buffer: Value, symbols: &Symbols<'a>) -> bool {
    let mut followed: Set<(Name, u32)> = Set::default();
    let mut pending = vec![(function, scope, buffer)];
    while let Some((ir, scope, buffer)) = pending.pop() {
        for at in ir.uses(buffer) {
            if let Some(view) = ir.cast::<View>(at.op) {
                pending.push((ir, scope, view.buffer(ir)));
            } else if hls::is_directive(ir, at.op) || (scope != ir.root() && !ir.contains(scope, at.op)) {
            } else if let Some(ip) = ir.cast::<hls::Ip>(at.op) {
                if ip.roles(ir)[at.position as usize].is_written() {
                    return true;
                }
            } else if ir.is::<super::Call>(at.op)
                || ir.is::<func::Call>(at.op)
                || ir.is::<crate::rt::Tasks>(at.op)
            {
                let name =
                    ir.attr(at.op, "callee").and_then(Symbol::from_attr).expect("a call has a callee").0;
                let parameter = symbols.body(name).and_then(|callee| {
                    Some((
                        callee,
                        callee.root(),
                        *Func::of(callee)?.parameters(callee).get(at.position as usize)?,
                    ))
                });
                let Some(parameter) = parameter else { return true };
                pending.extend(followed.insert((name, at.position)).then_some(parameter));
            } else if let Some(call) = ir.cast::<super::Extern>(at.op) {
                if call.roles(ir)[at.position as usize].is_written() {
                    return true;
                }
            } else if let Some(call) = ir.cast::<crate::rt::Packed>(at.op) {
                if call.writes(ir, at.position as usize) {
                    return true;
                }
            } else {
                // An op that hands the buffer on, such as a select, loses track of it.
                let escapes = ir.results(at.op).iter().any(|&result| BufferType::is(ir.ty(result)));
                let only_reads =
                    ir.is::<Prefetch>(at.op) || ir.is::<simt::Upload>(at.op) || simt::is_only_read(ir, at);
                if escapes || (ir.effects(at.op).writes && !only_reads) {
                    return true;
                }
            }
        }
    }
    false
}
