//! Reading a program.

use crate::Failure;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use terrace_ir::{Body, Diagnostic, Loc, Result, Source, error};
use terrace_parser::ParseOptions;

const MAX_FILE_BYTES: u64 = terrace_parser::MAX_FILE_BYTES as u64;

/// Reads, parses and checks the program in a file, or on standard input for `-`.
pub fn load(path: &Path) -> Result<Body, Failure> {
    Ok(parse_checked(read_source(path)?, ParseOptions::default())?)
}

/// Parses a program and runs every check that a program must pass before anything uses it.
pub fn parse_checked(source: Source, options: ParseOptions) -> Result<Body, Vec<Diagnostic>> {
    parse_part(source, 0..source.text().len(), options)
}

pub(crate) fn parse_part(
    source: Source,
    part: Range<usize>,
    options: ParseOptions,
) -> Result<Body, Vec<Diagnostic>> {
    if source.name().ends_with(".py") {
        let name = source.name();
        let advice = format!("`terrace-translate --import-tvmscript {name}` turns it into that");
        return Err(vec![error!(Loc::UNKNOWN, "expected Terrace's own text, found Python: {advice}")]);
    }
    let module = terrace_parser::parse_range(source, part, options)?;
    check(&module)?;
    Ok(module)
}

/// Verifies a module, and checks its accesses and its claims.
pub fn check(module: &Body) -> Result<(), Vec<Diagnostic>> {
    terrace_ir::verify(module)?;
    terrace_analysis::check(module)
}

/// Reads UTF-8 text from a file, or from standard input for `-`.
pub fn read_source(path: &Path) -> Result<Source> {
    let (name, bytes) = read_file(path)?;
    terrace_parser::decode_source(&name, bytes)
}

/// The name that messages give a file, and its bytes.
pub fn read_file(path: &Path) -> Result<(String, Vec<u8>)> {
    let name = if path == Path::new("-") { "<stdin>".into() } else { path.to_string_lossy() };
    let bytes = read_bytes(path).map_err(|reason| error!(Loc::UNKNOWN, "cannot read {name}: {reason}"))?;
    Ok((name.into(), bytes))
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is larger than the limit of {MAX_FILE_BYTES} bytes"));
    let (reader, size): (Box<dyn Read>, u64) = if path == Path::new("-") {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        (Box::new(file), size)
    };
    if size > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size as usize)?;
    reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}
