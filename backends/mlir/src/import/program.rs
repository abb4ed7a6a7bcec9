//! A whole module: upstream's passes, and the choice of `te` or `tir` for each function.

use super::Imported;
use super::function::import_function;
use super::importer::{Mode, Stop};
use crate::upstream::{Op, Places, Session, Val};
use melior::ir::{Module, Operation};
use std::cell::LazyCell;
use terrace_dialects::builtin;
use terrace_ir::{Body, Diagnostic, Loc, Map, Name, Place, Set, Severity, error};

/// Leaves `linalg.generic` as the one op for all that has indexing maps.
const NORMALIZE: &str = "convert-elementwise-to-linalg,linalg-generalize-named-ops";
const LIFT_BRANCHES: &str = "lift-cf-to-scf,canonicalize";
const LOWER_TOSA: &str = "func.func(tosa-optional-decompositions,tosa-to-linalg-named,tosa-to-linalg,tosa-to-scf,\
    tosa-to-arith{include-apply-rescale},tosa-to-tensor),canonicalize";
/// Signatures stay on tensors, so that upstream never writes to a parameter.
const BUFFERIZE: &str = "one-shot-bufferize{allow-unknown-ops allow-return-allocs-from-loops \
    unknown-type-conversion=identity-layout-map},canonicalize,cse,canonicalize";
const GLOBALS: [&str; 2] = ["memref.global", "ml_program.global"];
/// Attributes that upstream declares, and that ask for something which we decide ourselves.
const DECLARED_HINTS: [&str; 4] = ["library_call", "mapping", "no_inline", "nontemporal"];

/// A normalised module.
pub(super) struct Program<'m> {
    pub(super) places: &'m Places,
    pub(super) symbols: Map<Name, Op<'m>>,
    /// Whether bufferization may have given the iterations of an `scf.parallel` or an `affine.parallel` one
    /// buffer for their tensors. What the source claims of those loops then no longer holds.
    pub(super) shares_temporaries: bool,
}

impl<'m> Program<'m> {
    fn new(module: &'m Module<'m>, places: &'m Places) -> Program<'m> {
        let symbols = Op::of(module).body().ops().into_iter().filter_map(|op| Some((symbol_name(op)?, op)));
        Program { places, symbols: symbols.collect(), shares_temporaries: false }
    }

    /// Whether a function, or one that it calls, has such an op.
    fn reaches(&self, function: Op<'m>, test: fn(Op<'m>) -> bool) -> bool {
        let (mut seen, mut pending) = (Set::default(), vec![function]);
        while let Some(function) = pending.pop() {
            for op in function.walk() {
                if test(op) {
                    return true;
                }
                pending.extend(
                    callee(op).filter(|&name| seen.insert(name)).and_then(|name| self.symbols.get(&name)),
                );
            }
        }
        false
    }
}

fn defines<'m>(op: Op<'m>, test: fn(Val<'m>) -> bool) -> bool {
    op.blocks().into_iter().flat_map(|block| block.arguments()).chain(op.results()).any(test)
}

/// Upstream's bufferization keeps the iterations apart only in an `scf.forall`.
fn is_parallel_over_tensors(op: Op<'_>) -> bool {
    ["scf.parallel", "affine.parallel"].contains(&op.name())
        && op.walk().into_iter().any(|inner| defines(inner, Val::is_tensor))
}

/// A schedule in upstream's `transform` dialect, or a module of those.
fn is_transform_script(op: Op<'_>) -> bool {
    let is_step = |op: Op<'_>| op.name().starts_with("transform.");
    let inside = if op.name() == "builtin.module" { op.body().ops() } else { vec![op] };
    !inside.is_empty() && inside.into_iter().all(is_step)
}

pub(super) fn symbol_name(op: Op<'_>) -> Option<Name> {
    op.optional_attr("sym_name")?.name()
}

pub(super) fn callee(op: Op<'_>) -> Option<Name> {
    (op.name() == "func.call").then(|| op.attr("callee").name())?
}

pub(super) fn is_public(function: Op<'_>) -> bool {
    function.optional_attr("sym_visibility").and_then(|it| it.name()).is_none_or(|word| word == "public")
}

pub(super) fn import(
    session: &Session,
    bytes: &[u8],
    only: Option<&str>,
) -> Result<Imported, Vec<Diagnostic>> {
    let (mut module, places) = (session.parse(bytes)?, &*session.places);
    let warnings = unused_hints(&module, places);
    normalize(session, &mut module)?;
    let bufferized = LazyCell::new(|| {
        let mut copy =
            Module::from_operation(Operation::clone(&module.as_operation())).expect("it is a module");
        keep_partly_written_outputs(&copy);
        session.run(BUFFERIZE, &mut copy).map(|()| copy)
    });

    let (program, top) = (Program::new(&module, places), Op::of(&module));
    let all_ops = top.walk();
    let called: Set<Name> = all_ops.iter().copied().filter_map(callee).collect();
    // Bufferization leaves such ops at the edges of functions, and refuses to run on them again.
    let is_bufferized = all_ops
        .iter()
        .any(|op| op.name() == "bufferization.to_tensor" && op.optional_attr("restrict").is_none());
    let has_body = |op: &Op<'_>| op.name() == "func.func" && op.entry(0).is_some();
    let only = only.map(Name::new).filter(|name| program.symbols.get(name).is_some_and(has_body));
    let (mut imported, mut errors) = (builtin::Module::empty(Loc::UNKNOWN), Vec::new());
    let is_wanted =
        |op: &Op<'_>| !GLOBALS.contains(&op.name()) && (only.is_none() || only == symbol_name(*op));
    for op in top.body().ops().into_iter().filter(is_wanted).filter(|&op| !is_transform_script(op)) {
        let (kind, loc) = (op.name(), places.loc(op.location()));
        let Some(name) = symbol_name(op).filter(|_| kind == "func.func") else {
            errors.push(error!(loc, "cannot import `{kind}` here: expected a function or a global"));
            continue;
        };
        // A private function that is called lives on in its callers.
        if !has_body(&op) || (only.is_none() && !is_public(op) && called.contains(&name)) {
            continue;
        }
        let has_memrefs = program.reaches(op, |op| defines(op, Val::is_memref));
        let mut attempt =
            if has_memrefs { Err(Stop::NeedsLoops) } else { import_function(&program, op, Mode::Stages) };
        if matches!(attempt, Err(Stop::NeedsLoops)) {
            let mode = Mode::Loops { may_alias: has_memrefs };
            attempt = if !is_bufferized && program.reaches(op, |op| defines(op, Val::is_tensor)) {
                let shares_temporaries = program.reaches(op, is_parallel_over_tensors);
                let program =
                    Program::new(LazyCell::force(&bufferized).as_ref().map_err(Vec::clone)?, places);
                let program = Program { shares_temporaries, ..program };
                import_function(&program, program.symbols[&name], mode)
            } else {
                import_function(&program, op, mode)
            };
        }
        match attempt {
            Ok(function) => add(&mut imported, function),
            Err(Stop::Refused(fault)) => errors.push(fault.or_at(loc)),
            Err(Stop::NeedsLoops | Stop::Restart) => {
                unreachable!("loops can say anything, and a function restarts itself")
            }
        }
    }
    errors.dedup();
    if !errors.is_empty() {
        return Err(errors);
    }
    terrace_analysis::check_imported(&imported)?;
    Ok(Imported { module: imported, warnings })
}

fn add(module: &mut Body, function: Body) {
    let (op, block) = (module.adopt(function), module.entry().expect("a module has a block"));
    module.insert(op, Place::End(block));
}

fn normalize(session: &Session, module: &mut Module<'_>) -> Result<(), Vec<Diagnostic>> {
    let names: Set<_> = Op::of(module).walk().into_iter().map(Op::name).collect();
    if names.iter().any(|name| name.starts_with("tosa.")) {
        session.run(LOWER_TOSA, module)?;
    }
    if ["cf.br", "cf.cond_br", "cf.switch"].iter().any(|name| names.contains(name)) {
        session.run(LIFT_BRANCHES, module)?;
    }
    session.run(NORMALIZE, module)
}

/// Upstream's bufferization drops the old contents of an output that the body does not read, even
/// where the map leaves some elements alone.
fn keep_partly_written_outputs<'m>(module: &'m Module<'m>) {
    for op in Op::of(module).walk().into_iter().filter(|op| op.name() == "linalg.generic") {
        let operands = op.attr("indexing_maps").elements().into_iter().zip(op.body().arguments());
        let outputs = operands.rev().take(op.results().len());
        outputs
            .filter(|(map, _)| !map.affine().is_permutation())
            .for_each(|(_, output)| op.body().touch(output));
    }
}

/// A warning at each transform script, and at the first use of each attribute that may be a directive for another compiler.
fn unused_hints<'m>(module: &'m Module<'m>, places: &Places) -> Vec<Diagnostic> {
    let (mut seen, mut warnings) = (Set::default(), Vec::new());
    let (scripts, others): (Vec<_>, Vec<_>) =
        Op::of(module).body().ops().into_iter().partition(|&op| is_transform_script(op));
    for script in scripts {
        let message = "this transform script is left out; `mlir-opt --transform-interpreter` applies it";
        warnings.push(Diagnostic::new(Severity::Warning, places.loc(script.location()), message));
    }
    for op in others.into_iter().flat_map(Op::walk) {
        let mut hints = if op.name() == "func.func" { Vec::new() } else { op.extra_attr_names() };
        hints.retain(|name| name != "linalg.memoized_indexing_maps");
        let is_set = |name: &&str| op.optional_attr(name).is_some_and(|attr| attr.text() != "false");
        hints.extend(DECLARED_HINTS.into_iter().filter(is_set).map(String::from));
        for hint in hints.into_iter().filter(|hint| seen.insert(hint.clone())) {
            let message = format!("the attribute `{hint}` is ignored, here and wherever else it stands");
            warnings.push(Diagnostic::new(Severity::Warning, places.loc(op.location()), message));
        }
    }
    warnings
}
