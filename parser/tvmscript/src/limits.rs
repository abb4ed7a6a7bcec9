//! The limits on a text. Each is far above real use. `docs/limits.md` lists them.

/// Levels of indentation, as in CPython.
pub(crate) const MAX_INDENTS: usize = 100;
/// Open brackets, as in CPython.
pub(crate) const MAX_BRACKETS: usize = 200;
/// The depth of an expression, and of what it leads to through names and macros.
pub(crate) const MAX_DEPTH: usize = 4096;
/// Loops, blocks and branches around a statement.
pub(crate) const MAX_REGIONS: usize = 512;
/// Operations in an expression, once the names in it are expanded.
pub(crate) const MAX_TERM_SIZE: usize = 1 << 16;
/// Factors in an index expression, multiplied out.
pub(crate) const MAX_INDEX_ATOMS: usize = 256;
/// Factors in the number of elements of a buffer, multiplied out.
pub(crate) const MAX_SHAPE_FACTORS: usize = 4096;
/// Elements of a list that is made by an operator.
pub(crate) const MAX_ELEMENTS: usize = 1 << 20;
/// Lanes of a vector type.
pub(crate) const MAX_LANES: i64 = 1024;
/// The work that macros and names may expand to, beyond one step for each byte of the file.
pub(crate) const MAX_STEPS: usize = 1 << 20;
