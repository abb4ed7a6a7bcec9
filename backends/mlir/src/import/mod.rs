//! From upstream's dialects to `te` and `tir`.
//!
//! A function is walked once, op by op, and what each value [is known to be](known::Known) stands in
//! for it. Indices stay expressions, and slices, reshapes and transposes stay [views](array::Array),
//! so both end up in the subscripts of whatever reads them. A function of tensors becomes `te`
//! stages. One that needs loops is first bufferized by upstream, and becomes plain loops in which
//! [`terrace_passes::recover`] then finds blocks.

mod array;
mod branches;
mod carried;
mod extents;
mod function;
mod generic;
mod importer;
mod indices;
mod known;
mod loops;
mod memref;
mod named;
mod program;
mod reduction;
mod scalar;
mod stages;
mod tensor;
mod vector;
mod views;

pub(crate) use function::SHAPE_ATTR;

use crate::upstream::{Places, with_session};
use terrace_ir::{Body, Diagnostic};

/// A module that has passed every check, and warnings about what it no longer says.
pub struct Imported {
    /// The program in `func`, `arith`, `math`, `te` and `tir`.
    pub module: Body,
    /// The hints that were not carried over.
    pub warnings: Vec<Diagnostic>,
}

/// Imports the text or bytecode of a file. The locations of a text's ops are spans of that text. If
/// a function is named `only`, the others are left out.
pub fn import(name: &str, bytes: &[u8], only: Option<&str>) -> Result<Imported, Vec<Diagnostic>> {
    if bytes.starts_with(terrace_parser::BYTECODE_MAGIC) {
        return with_session(Places::default(), |session| program::import(session, bytes, only));
    }
    let places = Places::new(terrace_parser::decode_source(name, bytes).map_err(|fault| vec![fault])?);
    let text = places.text_without_locations().map_err(|fault| vec![fault])?;
    with_session(places, |session| program::import(session, &text, only))
}
