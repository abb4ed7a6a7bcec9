//! What differs between the languages of the family. Types arrive already spelled where a method
//! only places them.

use crate::term::Term;
use crate::types::CType;
use terrace_dialects::tir::LoopKind;
use terrace_ir::FloatKind;

/// How a language computes a function of scalars.
pub(crate) enum Function {
    /// It has one, of this name.
    Library(String),
    /// The statements of a helper function, whose parameters are `a`, `b` and `c`.
    Body(String),
}

/// A faster body for a helper function, and the preprocessor condition under which it compiles.
pub(crate) struct Shortcut {
    pub condition: String,
    pub body: String,
}

pub(crate) trait Flavour {
    /// The target's name, for refusals.
    fn target(&self) -> &'static str;

    /// The widest integer that the language computes with.
    fn max_int_width(&self) -> u32;

    /// The size of the longest vector that is a single register.
    fn register_bytes(&self) -> usize;

    /// The one spelling of a type, and the definition that it needs, if any.
    fn spell(&self, ty: CType) -> (String, Option<String>);

    /// What stands before the result type of a helper function.
    fn helper_qualifiers(&self) -> &'static str;

    /// The lines before a loop of this kind and length, or `None` if the language cannot run one.
    fn loop_pragmas(&self, kind: LoopKind, extent: &Term) -> Option<Vec<String>>;

    /// A constant expression for a positive f32 or f64 NaN with this fraction.
    fn nan(&self, kind: FloatKind, fraction: u64) -> String;

    /// A function of libm by its name for doubles, or `leading_zeros`, `trailing_zeros`, `count_ones`,
    /// `widen` (from f16) or `narrow` (to f16), for operands of this scalar type.
    fn function(&self, name: &str, operand: CType) -> Function;

    /// Faster forms of such a function on this vector type, or of `load_masked` or `store_masked`.
    fn shortcuts(&self, name: &str, operand: CType) -> Vec<Shortcut>;

    /// A vector of these lanes.
    fn vector(&self, ty: &str, lanes: &[String]) -> String;

    /// One lane, which may also be assigned.
    fn lane(&self, vector: &Term, lane: &str) -> String;

    /// A vector with each lane converted as a cast would.
    fn convert_vector(&self, vector: &Term, to: &str) -> Term;

    /// The same bits as another vector type.
    fn reinterpret_vector(&self, vector: &Term, to: &str) -> Term;

    /// The listed lanes of two vectors, numbered as if they were one.
    fn shuffle(&self, first: &Term, second: &Term, lanes: &[u32]) -> String;
}
