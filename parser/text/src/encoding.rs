//! From the bytes of a file to a text.

use crate::limits::MAX_FILE_BYTES;
use terrace_ir::{Loc, Result, Source, bail, ensure};

/// What a file of MLIR's bytecode starts with.
pub const BYTECODE_MAGIC: &[u8] = b"ML\xEFR";

/// Registers the bytes of a file as a source, or says why they are not text.
pub fn decode_source(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Source> {
    let mut bytes = bytes.into();
    check_size(name, bytes.len())?;
    let at_start = || Loc::new(Source::new(name, ""), 0..0);
    if let [0xFF, 0xFE, ..]
    | [0xFE, 0xFF, ..]
    | [1..=0x7F, 0, 1..=0x7F, 0, ..]
    | [0, 1..=0x7F, 0, 1..=0x7F, ..] = bytes[..]
    {
        let bits = if bytes.starts_with(&[0xFF, 0xFE, 0, 0]) { 32 } else { 16 };
        bail!(
            at_start(),
            "expected UTF-8 text, found UTF-{bits}, which PowerShell's `>` and some editors write; \
             save the file as UTF-8, or convert it with `iconv -f UTF-{bits} -t UTF-8`"
        );
    }
    ensure!(
        !bytes.starts_with(BYTECODE_MAGIC),
        at_start(),
        "expected text, found MLIR bytecode; `mlir-opt --mlir-print-op-generic` turns it into text"
    );
    // A carriage return alone ends a line too. Otherwise a comment would swallow the rest of such a file.
    let alone: Vec<_> =
        memchr::memchr_iter(b'\r', &bytes).filter(|at| bytes.get(at + 1) != Some(&b'\n')).collect();
    alone.into_iter().for_each(|at| bytes[at] = b'\n');
    match String::from_utf8(bytes) {
        Ok(text) => Ok(Source::new(name, text)),
        Err(error) => {
            let (at, bytes) = (error.utf8_error().valid_up_to(), error.as_bytes());
            let shown = Source::new(name, String::from_utf8_lossy(&bytes[..=at]));
            let loc = Loc::new(shown, at..at + char::REPLACEMENT_CHARACTER.len_utf8());
            bail!(loc, "expected UTF-8 text, found the byte 0x{:02X}; save the file as UTF-8", bytes[at])
        }
    }
}

pub(crate) fn check_size(name: &str, bytes: usize) -> Result<()> {
    ensure!(
        bytes <= MAX_FILE_BYTES,
        Loc::UNKNOWN,
        "{name} has {bytes} bytes, past the limit of {MAX_FILE_BYTES}"
    );
    Ok(())
}
