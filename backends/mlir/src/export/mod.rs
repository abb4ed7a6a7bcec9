//! From `te` to `linalg` on tensors, and from `tir` to `scf`, `memref` and `vector`.

mod function;
mod indices;
mod loops;
mod memory;
mod stages;
mod vectors;
mod writer;

use crate::upstream::{Places, Session, with_session};
use melior::ir::operation::{OperationLike, OperationPrintingFlags};
use melior::ir::{Location, Module};
use terrace_analysis::threads_reduced_over;
use terrace_dialects::func::Func;
use terrace_dialects::sched::Sequence;
use terrace_dialects::tir::{Block, LoopKind};
use terrace_ir::{Body, Diagnostic, Severity, Symbols, error};
use terrace_passes::gpu::DISSOLVE_TILES;
use terrace_passes::loops::LOWER_BLOCKS;
use terrace_passes::low::{EXPAND_ARITH, GUARD_UNDEFINED};
use terrace_passes::numbers::LOWER_NUMBERS;
use terrace_rewrite::{PassManager, Pipeline};
use writer::Writer;

const DIALECTS: [&str; 9] = ["arith", "cf", "func", "linalg", "math", "memref", "scf", "tensor", "vector"];

/// A program that upstream has verified, and warnings about what it leaves out.
pub struct Exported {
    /// As upstream prints it.
    pub text: String,
    /// One for each schedule.
    pub warnings: Vec<Diagnostic>,
}

/// Writes a checked module in upstream's dialects, with or without the location of each op.
pub fn export(mut module: Body, prints_locations: bool) -> Result<Exported, Vec<Diagnostic>> {
    module.nested_bodies_mut().for_each(|(_, body)| reduce_serially(body));
    // Divisions that round become plain ones first, so that they get guards too.
    let pipeline = Pipeline::from_iter([
        &DISSOLVE_TILES,
        &LOWER_BLOCKS,
        &LOWER_NUMBERS,
        &EXPAND_ARITH,
        &GUARD_UNDEFINED,
    ]);
    let mut warnings = PassManager::new(None).run(&pipeline, &mut module)?;
    for (_, body) in module.nested_bodies().filter(|(_, body)| body.is::<Sequence>(body.root())) {
        let message = "this schedule is not exported; `terrace-opt --apply-schedule` puts it into the loops";
        warnings.push(Diagnostic::new(Severity::Warning, body.loc(body.root()), message));
    }
    let text = with_session(Places::default(), |session| write(session, &module, prints_locations))?;
    Ok(Exported { text, warnings })
}

/// A reduction across threads is declared by its block, and blocks are about to go.
fn reduce_serially(ir: &mut Body) {
    for block in ir.all::<Block>(ir.root()) {
        threads_reduced_over(ir, block).into_iter().for_each(|each| each.set_kind(ir, LoopKind::Serial));
    }
}

fn write(session: &Session, module: &Body, prints_locations: bool) -> Result<String, Vec<Diagnostic>> {
    DIALECTS.into_iter().for_each(|dialect| _ = session.context.get_or_load_dialect(dialect));
    let (mut theirs, symbols) = (Module::new(Location::unknown(&session.context)), Symbols::new(module));
    let mut errors = Vec::new();
    for op in module.entry().into_iter().flat_map(|block| module.ops(block)) {
        match module.nested(op).map(|body| (body, Func::of(body))) {
            Some((body, Some(function))) => {
                errors.extend(Writer::new(session, &symbols, body, theirs.body()).function(function).err());
            }
            Some((body, None)) if body.is::<Sequence>(body.root()) => {}
            _ => errors.push(error!(
                module.loc(op),
                "cannot export `{}` here: expected a function",
                module.name(op)
            )),
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    session.verify(&theirs)?;
    session.run("cse", &mut theirs)?;
    let flags = OperationPrintingFlags::new().enable_debug_info(prints_locations, false);
    Ok(theirs.as_operation().to_string_with_flags(flags).expect("upstream prints ASCII"))
}
