//! The IR core: storage, interned types and attributes, op definitions, the verifier and the
//! printer. It names no dialect, except that the printer shortens `builtin.module` and `func` ops as MLIR does.

mod attr;
mod body;
mod builder;
mod definition;
mod diagnostic;
mod diagnostics;
mod dominance;
mod draft;
mod effects;
mod index;
mod interface;
mod intern;
mod loc;
mod name;
mod number;
mod parametric;
mod print;
mod symbols;
pub mod syntax;
mod types;
mod verify;

pub use attr::{Attr, AttrKind, Dense, Dict};
pub use body::{Block, Body, Captures, Change, Mapping, Op, OpState, Place, Region, Use, Value, ValueDef};
pub use builder::Builder;
pub use definition::{
    Arity, Constraint, Field, FieldKind, OpDef, OpName, Presence, Syntax, Traits, TypeRule, TypedOp,
};
pub use diagnostic::{Diagnostic, Result, Severity, nearest};
pub use diagnostics::Diagnostics;
pub use dominance::Dominance;
pub use draft::IndexShape;
pub use effects::Effects;
pub use index::{Atom, Cond, Expr, Monomial, Relation};
pub use interface::{Evaluate, Evaluator, Fold, Folded, Materialize, Validate, Verify, VerifySymbols};
pub use loc::{Loc, Source};
pub use name::{DistinctNames, Name, is_name_letter, unused_name};
pub use number::{Datum, FloatKind, Int};
pub use parametric::{ParametricDef, Sigil};
pub use print::{PrintOptions, Printer, print};
pub use symbols::{SYMBOL_NAME, Symbol, Symbols, VISIBILITY};
pub use terrace_macros::{dialect_attr, dialect_type, interface, op};
pub use types::{Sign, Type, TypeKind};
pub use verify::{MAX_NESTING, verify};

/// The longest vector that anything computes with. Longer types parse and print.
pub const MAX_LANES: usize = 1 << 16;
/// Values, extents and operations in the text of an index expression, once its products are multiplied out.
pub const MAX_INDEX_ATOMS: usize = 512;

/// Hash map with a fast hasher that is the same in every run.
pub type Map<K, V> = rustc_hash::FxHashMap<K, V>;
/// Hash set with a fast hasher that is the same in every run.
pub type Set<T> = rustc_hash::FxHashSet<T>;

/// Runs one level of a recursion whose depth follows the input, growing the stack as needed.
pub fn recurse<R>(level: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(128 << 10, 2 << 20, level)
}

/// What the declaration macros expand to. Not for direct use.
#[doc(hidden)]
pub mod __private {
    pub use crate::definition::{AttrCodec, FormatCache, Known};
    pub use crate::draft::{Draft, IndexField};
    pub use crate::interface::{Implementation, Registered, Subject, interface_key};
    pub use crate::parametric::ParameterDef;
    pub use crate::syntax::{CustomSyntax, Next, OpParser, Parameter, Parser};
    pub use crate::*;
    pub use inventory;
}
