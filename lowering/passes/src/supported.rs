//! Refusing, at the user's line, what no later step could compile.

use terrace_dialects::arith::Select;
use terrace_dialects::builtin::UnrealizedCast;
use terrace_dialects::constraints::{SCALAR, VECTOR};
use terrace_dialects::hls::StreamType;
use terrace_dialects::tir::{For, LoopKind};
use terrace_dialects::{MAX_INT_WIDTH, Shaped, hls, reads_as, simt, tile};
use terrace_ir::{Body, MAX_LANES, Op, Result, Set, Type, TypeKind, bail, ensure, error};
use terrace_rewrite::{PassContext, pass};
use terrace_target::{Kind, Target};

pass! {
    /// Refuses the types, ops and loops that cannot be compiled for the target. It changes nothing.
    pub static CHECK_SUPPORTED = Function("check-supported", check_supported);
}

/// The dialects that the pipeline lowers or the emitters translate.
const COMPILED_DIALECTS: [&str; 9] = ["arith", "func", "hls", "math", "rt", "simt", "te", "tile", "tir"];

/// Synthesis unrolls for itself, so `--unroll-loops` never counts its copies.
const MAX_HARDWARE_COPIES: i64 = 1 << 16;

/// Proofs about indices take time that grows with a high power of this.
const MAX_LOOP_DEPTH: usize = 128;
/// Each axis of an argument is checked by code of its own.
const MAX_RANK: usize = 128;

fn check_supported(ir: &mut Body, context: &PassContext<'_>) -> Result<()> {
    // Without a target, only what no target could run is refused.
    let interpreter = Target::new(Kind::Interp);
    let (target, mut seen) = (context.target().unwrap_or(&interpreter), Set::default());
    for op in ir.pre_order(ir.root()) {
        if let Err(refusal) = check_op(ir, op, target) {
            context.emit(refusal);
            continue;
        }
        let arguments = ir.blocks_of(op).flat_map(|block| ir.arguments(block));
        for &value in arguments.chain(ir.results(op)) {
            // A type is reported where it first appears, since all that follows from there has it too.
            let ty = ir.ty(value);
            let shaped = Shaped::of(ty);
            let rank = shaped.as_ref().map_or(0, |shaped| shaped.shape.len());
            let held = shaped.map(|shaped| shaped.element).or_else(|| Some(StreamType::of(ty)?.element));
            if rank > MAX_RANK && target.kind() != Kind::Interp && seen.insert(ty) {
                context
                    .emit(error!(ir.value_loc(value), "cannot compile {rank} axes: the limit is {MAX_RANK}"));
            }
            let element = held.and_then(reads_as).unwrap_or(ty);
            if seen.insert(element)
                && let Err(reason) = check_type(element, target)
            {
                context.emit(error!(ir.value_loc(value), "{reason}"));
            }
        }
    }
    Ok(())
}

fn check_op(ir: &Body, op: Op, target: &Target) -> Result<()> {
    let (name, loc) = (ir.name(op), ir.loc(op));
    ensure!(name.def().is_some(), loc, "cannot compile `{name}`: no dialect declares it");
    let is_interpreted = target.kind() == Kind::Interp && !ir.is::<UnrealizedCast>(op);
    ensure!(
        is_interpreted || COMPILED_DIALECTS.contains(&name.dialect()),
        loc,
        "cannot compile `{name}` for {target}: lower it to `arith`, `math`, `te` or `tir` first"
    );
    // Only the first loop past the limit is named.
    let depth = || ir.ancestors(op).filter(|&outer| ir.is::<For>(outer)).take(MAX_LOOP_DEPTH + 1).count();
    let is_too_deep = !is_interpreted && ir.is::<For>(op) && depth() == MAX_LOOP_DEPTH;
    ensure!(!is_too_deep, loc, "loops nest deeper than the limit of {MAX_LOOP_DEPTH}");
    ensure!(ir.nested(op).is_none(), loc, "cannot compile `{name}` inside a function");
    // Every analysis takes it that a buffer's storage can be read off the text.
    let is_choice = ir.cast::<Select>(op).is_some_and(|_| Shaped::of(ir.ty(ir.results(op)[0])).is_some());
    ensure!(
        !is_choice,
        loc,
        "cannot compile a choice between buffers or tensors: `{name}` their elements instead"
    );
    if let Some(needed) = simt::Hardware::needed_by(ir, op).filter(|_| !is_interpreted) {
        let has = target.tensor_cores().is_some_and(|cores| match needed {
            simt::Hardware::TensorCores => true,
            simt::Hardware::CopyEngine => cores.has_bulk_copies,
            simt::Hardware::Groups => cores.has_groups,
        });
        let what =
            tile::intrinsic_name(ir, op).map_or(format!("`{name}`"), |intrinsic| format!("{intrinsic:?}"));
        let found =
            target.gpu().map_or(target.to_string(), |gpu| format!("{}:{}", target.kind().name(), gpu.name));
        ensure!(has, loc, "{what} needs {needed}, and the target is {found}");
    }
    if let Some(each) = ir.cast::<For>(op).filter(|each| each.kind(ir).is_bound() && target.gpu().is_none()) {
        let (variable, kind) = (ir.show(&each.variable(ir)), each.kind(ir));
        bail!(
            loc,
            "expected a serial, parallel, vector or unroll loop for {target}, found {variable} bound to {kind}"
        );
    }
    // Pipelining a loop unrolls all that it holds.
    let is_pipelined = |outer: Op| ir.cast::<For>(outer).is_some_and(|outer| outer.interval(ir).is_some());
    let is_unrolled = |each: &For| each.kind(ir) == LoopKind::Unroll || ir.ancestors(op).any(is_pipelined);
    if let Some(each) = ir.cast::<For>(op).filter(|each| target.kind() == Kind::Hls && is_unrolled(each))
        && let Some(copies) = each.extent(ir).as_constant().filter(|&copies| copies > MAX_HARDWARE_COPIES)
    {
        let variable = ir.show(&each.variable(ir));
        let cause = if each.kind(ir) == LoopKind::Unroll { "" } else { " in a pipeline" };
        bail!(
            loc,
            "unrolling {variable}{cause} gives {copies} copies, and the limit is {MAX_HARDWARE_COPIES}"
        );
    }
    Ok(())
}

fn check_type(ty: Type, target: &Target) -> Result<(), String> {
    if let Some(width) = ty.scalar().int_width().filter(|width| !(1..=MAX_INT_WIDTH).contains(width)) {
        return Err(format!(
            "cannot compile an integer of {width} bits: the limits are 1 and {MAX_INT_WIDTH}"
        ));
    }
    if ty.lanes().is_some_and(|lanes| lanes > MAX_LANES) {
        return Err(format!("cannot compile {ty}: no target takes more than {MAX_LANES} lanes"));
    }
    let is_foreign = matches!(ty.kind(), TypeKind::Dialect { .. });
    let is_number = (SCALAR.accepts)(ty) || (VECTOR.accepts)(ty) || hls::raw_type(ty).is_some();
    if is_number || (is_foreign && target.kind() == Kind::Interp) {
        return Ok(());
    }
    Err(format!(
        "cannot compile a value of type {ty}: expected a signless integer, index, f16, bf16, f32 or f64, \
         a vector of one of them, a !te.tensor or a !tir.buffer"
    ))
}
