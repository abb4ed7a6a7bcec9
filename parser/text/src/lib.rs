//! Reads Terrace's text format into IR. Any bytes give a module or diagnostics; the caller verifies.
//!
//! [`syntax`] lexes a region onto a flat tape and checks the shape of its statements with a grammar that
//! names no op. [`read`] walks that tape, and hands each custom op to its declared format. A region is one
//! token until its op asks for it, which is what lets functions be read in parallel.

mod encoding;
mod file;
mod limits;
mod read;
mod syntax;

pub use encoding::{BYTECODE_MAGIC, decode_source};
pub use limits::{MAX_FILE_BYTES, alias_budget, past_alias_budget};

use std::ops::Range;
use terrace_ir::{Body, Diagnostic, Source};

/// How to parse.
#[derive(Clone, Copy, Default, Debug)]
pub struct ParseOptions {
    /// Accept ops in generic form, types and attributes that no linked dialect declares.
    pub allow_unregistered: bool,
}

/// The module that a source holds, or its errors in the order of the text. Ops that are not in one
/// `module` are put in one.
pub fn parse(source: Source, options: ParseOptions) -> Result<Body, Vec<Diagnostic>> {
    parse_range(source, 0..source.text().len(), options)
}

/// As [`parse`], for some of a source's bytes. The range must lie on character boundaries.
pub fn parse_range(
    source: Source,
    range: Range<usize>,
    options: ParseOptions,
) -> Result<Body, Vec<Diagnostic>> {
    encoding::check_size(&source.name(), range.end).map_err(|error| vec![error])?;
    let text = source.text();
    let mark = if text[range.clone()].starts_with('\u{FEFF}') { '\u{FEFF}'.len_utf8() } else { 0 };
    read::module(&file::File::new(source, &text[..range.end], range.start + mark, options))
}

/// Registers a text under the name that messages show, and parses it with the default options.
pub fn parse_text(name: &str, text: &str) -> Result<Body, Vec<Diagnostic>> {
    parse(Source::new(name, text), ParseOptions::default())
}
