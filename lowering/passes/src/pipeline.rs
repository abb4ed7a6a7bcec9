//! The order of the passes for a target.

use crate::buffers::{COMPACT_BUFFERS, SHARE_STORAGE};
use crate::dataflow::{DROP_HARDWARE, LOWER_DATAFLOW};
use crate::estimate::CHECK_INTERVALS;
use crate::general::{CANONICALIZE, CHECK_OVERLAPS, CSE, INLINE, SYMBOL_DCE};
use crate::gpu::{DISSOLVE_TILES, FIT_LAUNCHES, FORM_LAUNCHES, SPLIT_THREAD_REDUCTIONS};
use crate::loops::*;
use crate::low;
use crate::numbers::LOWER_NUMBERS;
use crate::supported::CHECK_SUPPORTED;
use crate::tensor::TE_TO_TIR;
use crate::{device, hardware};
use terrace_rewrite::Pipeline;
use terrace_target::{Kind, Target};

/// From any program in our dialects to blocks under loops, the level that is scheduled. It leaves a
/// program that is already there as it is.
pub fn to_blocks() -> Pipeline {
    Pipeline::new()
        // Early, while every op is still the one that the user wrote.
        .then(&CHECK_SUPPORTED)
        // While the calls are still there.
        .then(&CHECK_OVERLAPS)
        // Before buffers exist, so that a schedule sees the stages of callees as its own.
        .then(&INLINE)
        .then(&TE_TO_TIR)
}

/// From `te`, or from `tir` with or without a schedule applied, to what the target's emitter takes.
pub fn lower(target: &Target) -> Pipeline {
    lower_around(target, Pipeline::new())
}

/// As [`lower`], for code that checks every access as the interpreter does.
pub fn lower_with_bounds_checks(target: &Target) -> Pipeline {
    lower_around(target, Pipeline::new().then(&low::BOUNDS_CHECKS))
}

fn lower_around(target: &Target, checks: Pipeline) -> Pipeline {
    let for_emitter = match target.kind() {
        Kind::Interp => Pipeline::new(),
        Kind::Hls => hardware::for_hls_emitter(),
        Kind::OpenCl | Kind::Cuda => device::for_gpu_emitter(),
        Kind::Llvm => low::for_host_emitter().then(low::SPLIT_VECTORS.with("uneven-only", true)).then(&CSE),
        // Vectors are split last, since expanding halves doubles their size.
        Kind::C => Pipeline::new()
            .then(&VERSION_SHORT_LOOPS)
            .chain(low::for_host_emitter())
            .then(&low::SPLIT_VECTORS)
            .then(&CSE)
            .then(&SHARE_INDICES),
    };
    let simulation = match target.kind() {
        Kind::Interp => Pipeline::new(),
        Kind::Hls => Pipeline::new().then(&CHECK_INTERVALS).then(&hardware::MOVE_INTO_STAGES),
        _ => Pipeline::new().then(&DROP_HARDWARE).then(&LOWER_DATAFLOW).then(&SYMBOL_DCE),
    };
    to_loops(target, simulation, checks).chain(for_emitter)
}

/// All of [`lower`] that leaves a program which the interpreter can run.
pub fn lower_for_interpreter(target: &Target) -> Pipeline {
    to_loops(target, Pipeline::new(), Pipeline::new())
}

fn to_loops(target: &Target, simulation: Pipeline, checks: Pipeline) -> Pipeline {
    let on_gpu = |passes: Pipeline| if target.gpu().is_some() { passes } else { Pipeline::new() };
    let on_cpu = |passes: Pipeline| if target.gpu().is_none() { passes } else { Pipeline::new() };
    // Hardware has these numbers. Elsewhere they go after the schedule, and before vectors are made.
    let numbers =
        if target.kind() == Kind::Hls { Pipeline::new() } else { Pipeline::new().then(&LOWER_NUMBERS) };
    let compact = to_blocks()
        .then(&SYMBOL_DCE)
        // While blocks still say what may be regrouped.
        .chain(on_gpu(Pipeline::new().then(&SPLIT_THREAD_REDUCTIONS)))
        .then(&LOWER_BLOCKS)
        // Early, so that every later pass sees only buffers, loops and calls.
        .chain(simulation)
        .chain(numbers)
        // Folds `tir.index` into subscripts and guards, where the next steps can reason about it.
        .then(&CANONICALIZE)
        // Unit loops and needless guards go, so that they neither hide a stride nor cost a version.
        .then(&SIMPLIFY_INDICES)
        // While loops are still rectangular, so that a tile's size is a constant.
        .then(&COMPACT_BUFFERS);
    if target.kind() == Kind::Hls {
        // Synthesis needs the loops and the axes that directives name, and does the rest itself.
        return compact.chain(checks);
    }
    compact
        // While accesses are few and scalar. The passes that follow then shape each thread's own code.
        .chain(on_gpu(Pipeline::new().then(&FORM_LAUNCHES).then(&CANONICALIZE).then(&SIMPLIFY_INDICES)))
        .chain(if target.kind() == Kind::Interp {
            Pipeline::new().then(&DISSOLVE_TILES)
        } else {
            Pipeline::new()
        })
        // A bound is free, so guards become bounds before any is paid for with a copy or a mask.
        .then(&TIGHTEN_LOOPS)
        // While each nest is still small, and its loops still say which iterations there are.
        .then(&VERSION_EDGES)
        .chain(on_cpu(Pipeline::new().then(&REDUCE_LANES)))
        // Vectors come before copies, so that each body is vectorized once.
        .then(&VECTORIZE_LOOPS)
        .then(&UNROLL_LOOPS)
        // Accesses still have their axes, and no loop is left for a check to keep from vectorizing.
        .chain(checks)
        // In each copy the unrolled variable is a constant, which decides more guards.
        .then(&SIMPLIFY_INDICES)
        // The columns of a tile now stand side by side, and their buffers still have rows.
        .then(&SPLIT_GATHERS)
        // Last of the steps on subscripts, since one axis tells the analyses less than several.
        .then(&FLATTEN_BUFFERS)
        // After the proofs about indices, which are easier for a grid that is in one piece.
        .chain(on_gpu(Pipeline::new().then(&FIT_LAUNCHES)))
        .then(&FORM_FMA)
        .then(&CANONICALIZE)
        // Copies repeat their broadcasts and masks; hoisting brings them together for `cse`.
        .then(&HOIST_INVARIANTS)
        .then(&CSE)
        // Once nothing moves any more, since views of one pool look as if they overlapped.
        .then(&SHARE_STORAGE)
        // Last, since no analysis can see through its divisions.
        .chain(on_cpu(Pipeline::new().then(FORM_TASKS.with("group", target.kind() != Kind::C))))
}
