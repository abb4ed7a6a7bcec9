//! Reads TVMScript into `tir`. The text is parsed, and never run.
//!
//! | Module | Job |
//! |---|---|
//! | `python` | text to a small syntax tree |
//! | `find`, `scope` | the `prim_func`s of a file, and the names that each can see |
//! | `eval` | a Python expression to an `Object`: a constant, a buffer, or a typed `Term` |
//! | `read` | a function's statements to ops |
//! | `emit` | a `Term` to a value, an index or a guard |
//! | `settle` | from what TVM means by those ops to what Terrace does |

mod buffer;
mod dtype;
mod emit;
mod eval;
mod find;
mod limits;
mod object;
mod operator;
mod program;
mod python;
mod read;
mod scope;
mod settle;
mod term;

use terrace_ir::{Body, Diagnostic, Source};

/// A module that has passed every check, and what could not be carried over into it.
pub struct Imported {
    /// One function for each `prim_func`.
    pub module: Body,
    /// Warnings and remarks.
    pub diagnostics: Vec<Diagnostic>,
}

/// Imports the `prim_func`s of a Python file. If one is named `only`, the others are left out unless
/// it calls them.
pub fn import(source: Source, only: Option<&str>) -> Result<Imported, Vec<Diagnostic>> {
    let statements = python::parse(source).map_err(|fault| vec![fault])?;
    program::Program::new(source, &statements).import(only)
}
