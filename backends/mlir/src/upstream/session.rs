//! An MLIR context, with its parser, verifier and passes reporting in our diagnostics.

use super::Places;
use super::crash::guarded;
use melior::Context;
use melior::diagnostic::DiagnosticSeverity;
use melior::dialect::DialectRegistry;
use melior::ir::operation::OperationLike;
use melior::ir::{Location, Module};
use melior::pass::PassManager;
use melior::utility::{parse_pass_pipeline, register_all_dialects, register_all_passes};
use mlir_sys::{MlirStringRef, mlirModuleCreateParse};
use std::cell::RefCell;
use std::rc::Rc;
use terrace_ir::{Diagnostic, Loc};

/// MLIR recurses over its input.
const STACK_BYTES: usize = 1 << 28;
/// Bytecode asks for its resources to be aligned in memory as they are in the file.
const PAGE_BYTES: usize = 4096;

pub(crate) struct Session {
    pub(crate) context: Context,
    pub(crate) places: Rc<Places>,
    errors: Rc<RefCell<Vec<Diagnostic>>>,
}

/// Runs a job with a fresh context, on a thread with a deep stack.
pub(crate) fn with_session<T: Send>(places: Places, job: impl FnOnce(&Session) -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let running = thread.spawn_scoped(scope, || job(&Session::new(places))).expect("a thread can start");
        running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

impl Session {
    fn new(places: Places) -> Session {
        let registry = DialectRegistry::new();
        register_all_dialects(&registry);
        register_all_passes();
        let context = Context::new_with_registry(&registry, false);
        // An op of an unknown dialect is then refused by its name, and an attribute of one does no harm.
        context.set_allow_unregistered_dialects(true);
        let (places, errors) = (Rc::new(places), Rc::new(RefCell::new(Vec::new())));
        let (known, found) = (places.clone(), errors.clone());
        context.attach_diagnostic_handler(move |diagnostic| {
            if matches!(diagnostic.severity(), DiagnosticSeverity::Error) {
                let mut error = Diagnostic::error(known.loc(diagnostic.location()), first_line(&diagnostic));
                for note in (0..diagnostic.note_count()).filter_map(|at| diagnostic.note(at).ok()) {
                    let text = first_line(&note);
                    if !text.starts_with("see current operation") {
                        error = error.with_note(known.loc(note.location()), text);
                    }
                }
                found.borrow_mut().push(error);
            }
            true
        });
        Session { context, places, errors }
    }

    fn failure(&self, otherwise: &str) -> Vec<Diagnostic> {
        let errors = self.errors.take();
        if errors.is_empty() { vec![Diagnostic::error(Loc::UNKNOWN, otherwise)] } else { errors }
    }

    /// Parses and verifies text or bytecode.
    pub(crate) fn parse(&self, bytes: &[u8]) -> Result<Module<'_>, Vec<Diagnostic>> {
        // The lexer looks for a zero after the text.
        let mut storage = vec![0; bytes.len() + PAGE_BYTES + 1];
        let start = storage.as_ptr().align_offset(PAGE_BYTES);
        storage[start..][..bytes.len()].copy_from_slice(bytes);
        let source = MlirStringRef { data: storage[start..].as_ptr().cast(), length: bytes.len() };
        // SAFETY: the bytes outlive the call, which copies what it keeps. melior's own `parse` takes only text.
        let parse =
            || unsafe { Module::from_option_raw(mlirModuleCreateParse(self.context.to_raw(), source)) };
        guarded(parse).ok_or_else(|| self.failure("upstream MLIR cannot read this file"))
    }

    pub(crate) fn verify(&self, module: &Module<'_>) -> Result<(), Vec<Diagnostic>> {
        let is_valid = guarded(|| module.as_operation().verify());
        if is_valid { Ok(()) } else { Err(self.failure("upstream MLIR's verifier refuses the module")) }
    }

    /// Runs upstream's passes, written as for `--pass-pipeline` inside `builtin.module(...)`.
    pub(crate) fn run(&self, passes: &str, module: &mut Module<'_>) -> Result<(), Vec<Diagnostic>> {
        let manager = PassManager::new(&self.context);
        parse_pass_pipeline(manager.as_operation_pass_manager(), &format!("builtin.module({passes})"))
            .expect("the pipeline is our own");
        guarded(|| manager.run(module)).map_err(|_| self.failure(&format!("upstream's `{passes}` failed")))
    }

    /// One of our places as upstream writes it.
    pub(crate) fn location(&self, loc: Loc) -> Location<'_> {
        loc.span().map_or(Location::unknown(&self.context), |(source, range)| {
            let (line, column) = source.line_column(range.start);
            Location::new(&self.context, &source.name(), line, column)
        })
    }
}

/// Some of upstream's messages go on to list every dialect. Those about damaged input may not be UTF-8.
fn first_line(diagnostic: &melior::diagnostic::Diagnostic<'_>) -> String {
    let mut text = String::new();
    _ = std::fmt::write(&mut text, format_args!("{diagnostic}"));
    text.lines().next().unwrap_or("upstream MLIR cannot read this").to_string()
}
