//! The limits on a text. Each is far above real use, and keeps reading, and later printing, quick.
//! `docs/language.md` lists them.

/// Bytes in a file. Offsets are 32 bits wide.
pub const MAX_FILE_BYTES: usize = 1 << 31;
/// Nesting of brackets, types, attributes and locations, with aliases expanded.
pub(crate) const MAX_DEPTH: usize = 256;
/// Bytes by which the aliases in one statement may expand beyond the size of the file.
pub(crate) const MAX_ALIAS_BYTES: usize = 1 << 20;
/// The width of an integer type, as in MLIR.
pub(crate) const MAX_INTEGER_WIDTH: u32 = (1 << 24) - 1;
/// Bits in an integer literal, whose conversion takes quadratic time.
pub(crate) const MAX_LITERAL_BITS: u64 = 1 << 17;
/// Bytes that the listed elements of one `dense` attribute take in memory.
pub(crate) const MAX_DENSE_BYTES: u64 = 1 << 30;
/// Results that one op may name.
pub(crate) const MAX_RESULTS: usize = 1 << 16;
/// Errors that one run reports.
pub(crate) const MAX_ERRORS: usize = 100;

/// What all the uses of aliases in a file of this size may expand to.
pub fn alias_budget(file_bytes: usize) -> usize {
    (64 << 20) + 64 * file_bytes
}

/// The refusal of a file of this size that passes its [`alias_budget`].
pub fn past_alias_budget(file_bytes: usize) -> String {
    format!(
        "the aliases up to here expand past the limit of {} bytes for this file",
        alias_budget(file_bytes)
    )
}
