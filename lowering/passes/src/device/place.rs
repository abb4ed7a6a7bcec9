//! Putting buffers on the device, and copying them where host code and kernels take turns.

use super::reach::reach;
use itertools::Itertools;
use terrace_dialects::func::{Func, position_of_parameter};
use terrace_dialects::simt::{DeviceAlloc, DeviceBufferType, Dispatch, Download, Outdate, Upload, launch_of};
use terrace_dialects::tir::{self, Alloc, BufferType, Holds, View, written_parameters};
use terrace_dialects::{arith, rt};
use terrace_ir::{
    Block, Body, Builder, Cond, Expr, Map, Name, Op, Place, Result, Symbol, Symbols, Type, Value, bail,
    recurse,
};
use terrace_rewrite::{PassContext, pass};

pass! {
    /// Turns each call of a kernel into a `simt.dispatch` on device buffers, which says when the kernel's
    /// indices fit in 32 bits. A temporary that only kernels touch lives only on the device. Any other
    /// buffer gets a twin there, and is copied where host code and kernels take turns on it. Results
    /// and temporaries start with nothing to upload.
    pub static PLACE_BUFFERS = Module("place-buffers", place_buffers)
}

/// What a caller needs to know about a kernel. The expressions are over its parameters.
struct Kernel {
    parameters: Vec<Value>,
    blocks: Vec<Expr>,
    reach: Option<Expr>,
}

fn place_buffers(module: &mut Body, _: &PassContext<'_>) -> Result<()> {
    let (symbols, mut kernels, mut written) = (Symbols::new(module), Map::default(), Map::default());
    for (_, ir) in module.nested_bodies() {
        let Some(function) = Func::of(ir) else { continue };
        let name = Symbol(function.sym_name(ir));
        written.insert(name, written_parameters(ir, &symbols));
        if let Some(launch) = launch_of(ir) {
            let parameters = function.parameters(ir).to_vec();
            kernels.insert(name, Kernel { parameters, blocks: launch.blocks(ir), reach: reach(ir) });
        }
    }
    for (_, ir) in module.nested_bodies_mut() {
        let of_kernel = |op: Op| Some((op, rt::callee_of(ir, op).filter(|name| kernels.contains_key(name))?));
        let calls = ir.pre_order(ir.root()).filter_map(of_kernel).collect_vec();
        let passed = calls.iter().flat_map(|&(call, _)| ir.operands(call)).copied();
        let buffers = passed.filter(|&value| BufferType::is(ir.ty(value))).unique().sorted().collect_vec();
        let mut twins = Map::default();
        for buffer in buffers {
            let touches = touches(ir, buffer, &kernels, &written)?;
            twins.insert(buffer, place(ir, buffer, &touches));
        }
        for (call, name) in calls {
            dispatch(ir, call, name, &kernels[&name], &twins);
        }
        for alloc in ir.all::<Alloc>(ir.root()) {
            let buffer = alloc.buffer(ir);
            if twins.contains_key(&buffer) {
                erase_if_unused(ir, buffer);
            }
        }
    }
    Ok(())
}

fn erase_if_unused(ir: &mut Body, buffer: Value) {
    for view in ir.users(buffer).into_iter().filter_map(|op| ir.cast::<View>(op)).collect_vec() {
        let viewed = view.buffer(ir);
        recurse(|| erase_if_unused(ir, viewed));
    }
    if let Some(op) = ir.defining_op(buffer).filter(|_| !ir.is_used(buffer)) {
        ir.erase(op);
    }
}

fn dispatch(ir: &mut Body, call: Op, name: Symbol, kernel: &Kernel, twins: &Map<Value, Value>) {
    let arguments = ir.operands(call).iter().map(|value| *twins.get(value).unwrap_or(value)).collect_vec();
    // A kernel's extents have the names that they have in its caller.
    let on_host = |expr: &Expr| {
        expr.substitute(|value| Some(arguments[kernel.parameters.iter().position(|&it| it == value)?].into()))
    };
    let b = &mut Builder::before(ir, call);
    // A comparison may move a constant to its other side and add 1.
    let is_small =
        kernel.reach.as_ref().map(|reach| (on_host(reach), Cond::lt(on_host(reach), i64::from(i32::MAX))));
    let narrow = match is_small {
        Some((reach, is_small)) if is_small.as_constant().is_none() => {
            let (fits, then, otherwise) = (rt::Fits::emit(b, &reach), b.new_block(&[]), b.new_block(&[]));
            let holds = Holds::emit(&mut b.inside(then), &[is_small]);
            tir::Yield::build(&mut b.inside(then), &[holds]);
            tir::Yield::build(&mut b.inside(otherwise), &[fits]);
            let branch = tir::If::build(b, Some(fits), &[], then, Some(otherwise), &[Type::bool()]);
            let narrow = branch.results(b)[0];
            b.named(narrow, "is_narrow")
        }
        _ => {
            let holds = is_small.is_some_and(|(_, is_small)| is_small.as_constant() == Some(true));
            arith::constant(b, &holds.into(), Type::bool())
        }
    };
    Dispatch::build(b, name, narrow, &arguments, &kernel.blocks.iter().map(on_host).collect_vec());
    ir.erase(call);
}

/// What an op, with all that it holds, does to one buffer.
#[derive(Clone, Copy, Default)]
struct Touch {
    on_host: bool,
    on_device: bool,
    writes: Newer,
}

/// Which copies of a buffer may hold what the other lacks.
#[derive(Clone, Copy, Default)]
struct Newer {
    host: bool,
    device: bool,
}

impl Newer {
    fn or(self, other: Newer) -> Newer {
        Newer { host: self.host || other.host, device: self.device || other.device }
    }
}

fn touches(
    ir: &Body,
    storage: Value,
    kernels: &Map<Symbol, Kernel>,
    written: &Map<Symbol, Vec<bool>>,
) -> Result<Map<Op, Touch>> {
    let (mut found, mut pending) = (Map::<Op, Touch>::default(), vec![storage]);
    while let Some(buffer) = pending.pop() {
        for at in ir.uses(buffer) {
            if let Some(view) = ir.cast::<View>(at.op) {
                pending.push(view.buffer(ir));
                continue;
            }
            let (position, callee) = (at.position as usize, rt::callee_of(ir, at.op));
            let on_device = callee.is_some_and(|name| kernels.contains_key(&name));
            if on_device && buffer != storage {
                bail!(
                    ir.loc(at.op),
                    "expected whole buffers for a kernel, found the view {}",
                    ir.show(&buffer)
                );
            }
            let writes = match (callee, ir.cast::<tir::Extern>(at.op), ir.cast::<rt::Packed>(at.op)) {
                (Some(name), ..) => written[&name].get(position).is_none_or(|&is_written| is_written),
                (_, Some(call), _) => call.roles(ir)[position].is_written(),
                (_, _, Some(call)) => call.writes(ir, position),
                _ => ir.effects(at.op).writes && !ir.is::<tir::Prefetch>(at.op),
            };
            for op in std::iter::successors(Some(at.op), |&op| ir.parent(op)) {
                let touch = found.entry(op).or_default();
                touch.on_host |= !on_device;
                touch.on_device |= on_device;
                touch.writes =
                    touch.writes.or(Newer { host: writes && !on_device, device: writes && on_device });
            }
        }
    }
    Ok(found)
}

/// Makes the twin of a buffer, and the copies that keep the two in step.
fn place(ir: &mut Body, host: Value, touches: &Map<Op, Touch>) -> Value {
    let (definition, block) = (ir.defining_op(host), ir.defining_block(host).expect("it is in a function"));
    let is_result = tir::is_result(ir, host);
    let is_temporary = definition.is_some_and(|op| ir.is::<Alloc>(op));
    let first = ir.ops(block).find(|op| touches.contains_key(op)).expect("a kernel uses it");

    let (ty, loc) = (DeviceBufferType::from(BufferType::of_value(ir, host)), ir.value_loc(host));
    let b = &mut Builder::new(ir, Place::Before(first), loc);
    let alloc = DeviceAlloc::build(b, (!is_temporary).then_some(host), ty.into());
    let (device, name) = (alloc.buffer(b), format!("{}_device", b.value_word(host).unwrap_or("buffer")));
    b.set_value_name(device, Name::from(name));
    let has_contents = !is_result && !is_temporary;
    if has_contents {
        Outdate::build(b, device);
    }
    let twins = Twins { host, device, touches };
    let newer = twins.alternate(ir, block, Newer { host: has_contents, device: false });
    if newer.device && position_of_parameter(ir, host).is_some() {
        let exit = ir.last_op(block).expect("a function returns");
        Download::build(&mut Builder::before(ir, exit), host, device);
    }
    device
}

struct Twins<'a> {
    host: Value,
    device: Value,
    touches: &'a Map<Op, Touch>,
}

impl Twins<'_> {
    /// Puts a copy before each op that needs one, outside as many loops as it can be, but inside branches.
    fn alternate(&self, ir: &mut Body, block: Block, mut newer: Newer) -> Newer {
        for op in ir.ops(block).collect_vec() {
            let Some(&Touch { on_host, on_device, writes }) = self.touches.get(&op) else { continue };
            let b = &mut Builder::before(ir, op);
            if (on_host && on_device) || b.is::<tir::If>(op) {
                // Its blocks may run in any order and any number of times.
                newer = newer.or(writes);
                for inner in ir.blocks_of(op).collect_vec() {
                    recurse(|| self.alternate(ir, inner, newer));
                }
            } else if on_device {
                if newer.host {
                    Upload::build(b, self.host, self.device);
                }
                newer = Newer { host: false, device: newer.device || writes.device };
            } else {
                if newer.device {
                    Download::build(b, self.host, self.device);
                }
                if writes.host {
                    Outdate::build(b, self.device);
                }
                newer = Newer { host: newer.host || writes.host, device: false };
            }
        }
        newer
    }
}
