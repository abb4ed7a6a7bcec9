//! What differs between the languages of the family. Types arrive already spelled where a method
//! only places them. The defaults are those of a plain C with no threads and no vector operators.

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

/// The memory that a pointer points into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Space {
    /// The function's own arrays.
    Private,
    /// That of a GPU's block.
    Shared,
    Global,
}

pub(crate) trait Flavour {
    /// The target's name, for refusals.
    fn target(&self) -> &'static str;

    /// The widest integer that the language computes with.
    fn max_int_width(&self) -> u32;

    /// The one spelling of a type, and the definition that it needs, if any.
    fn spell(&self, ty: CType) -> (String, Option<String>);

    /// What stands before the result type of a helper function.
    fn helper_qualifiers(&self) -> &'static str;

    /// What stands before the type of a pointer's target, with a space after it.
    fn address_space(&self, _: Space) -> &'static str {
        ""
    }

    fn restrict(&self) -> &'static str {
        "restrict"
    }

    /// The lines before a loop of this kind and length, or `None` if the language cannot run one.
    fn loop_pragmas(&self, kind: LoopKind, _extent: &Term) -> Option<Vec<String>> {
        (kind == LoopKind::Serial).then(Vec::new)
    }

    /// A positive f32 or f64 NaN with this fraction.
    fn nan(&self, kind: FloatKind, fraction: u64) -> String;

    /// The positive infinity of f32.
    fn infinity(&self) -> &'static str {
        "INFINITY"
    }

    /// A function of libm by its name for doubles, or `leading_zeros`, `trailing_zeros`, `count_ones`,
    /// `widen` (from f16) or `narrow` (to f16), for operands of this scalar type.
    fn function(&self, name: &str, operand: CType) -> Function;

    /// The macro that is defined where the source is compiled to NVIDIA's PTX, if it can be.
    fn ptx_macro(&self) -> Option<&'static str> {
        None
    }

    /// Whether [`Flavour::function`] has `add`, `sub` and `mul` of f16, and `estimate_exp2` and `estimate_inverse`.
    fn computes_f16(&self) -> bool {
        false
    }

    /// Whether its library functions also take vectors.
    fn overloads_functions(&self) -> bool {
        false
    }

    /// The bits of a float as an integer, or the reverse.
    fn reinterpret_scalar(&self, _from: CType, to: CType) -> Function {
        Function::Body(format!("{} bits;\nmemcpy(&bits, &a, sizeof bits);\nreturn bits;", self.spell(to).0))
    }

    /// A vector of these lanes.
    fn vector(&self, ty: CType, lanes: &[String]) -> String;

    /// One lane.
    fn lane(&self, vector: &Term, lane: &str) -> String;

    /// The same bits as another vector type, if the language has a word for that.
    fn reinterpret_vector(&self, _vector: &Term, _to: CType) -> Option<Term> {
        None
    }

    /// What it offers if it computes on vectors of every type. Otherwise `split-lanes` has run.
    fn simd(&self) -> Option<&dyn SimdFlavour> {
        None
    }

    /// Whether it describes hardware, and so has the vendor's types for numbers that C lacks.
    fn is_hardware(&self) -> bool {
        false
    }

    /// What it offers if its functions are kernels, which have no heap and cannot return a failure.
    fn gpu(&self) -> Option<&dyn GpuFlavour> {
        None
    }
}

/// A language with operators on every vector, whose lanes may be assigned and chosen by a variable.
pub(crate) trait SimdFlavour {
    /// The size of the longest vector that is a single register.
    fn register_bytes(&self) -> usize;

    /// Faster forms of a [`Flavour::function`] on this vector type, or of `load_masked` or `store_masked`.
    fn shortcuts(&self, name: &str, operand: CType) -> Vec<Shortcut>;

    /// A vector with each lane converted as a cast would.
    fn convert_vector(&self, vector: &Term, to: &str) -> Term;

    /// The listed lanes of two vectors, numbered as if they were one.
    fn shuffle(&self, first: &Term, second: &Term, lanes: &[u32]) -> String;
}

/// A language for the threads of a GPU.
pub(crate) trait GpuFlavour: Flavour {
    /// What starts the source.
    fn prelude(&self, uses_f64: bool) -> String;

    /// All that stands before the name of a kernel with these counts of threads.
    fn kernel_qualifiers(&self, threads: &[i64]) -> String;

    fn block_id(&self, axis: usize) -> String;

    fn thread_id(&self, axis: usize) -> String;

    /// Declares `TYPE NAME[LENGTH]` in shared memory, on a multiple of so many bytes.
    fn shared_array(&self, declarator: &str, alignment: i64) -> String;

    /// The statement.
    fn barrier(&self) -> &'static str;

    /// `simt.shuffle_xor` of 32 or 64 bits, if the language has it.
    fn shuffle_xor(&self, value: &Term, mask: i64) -> Option<String>;

    /// Atomically sets the `int` at a global address to `code` if it is 0, and says whether it was.
    fn claim(&self, pointer: &str, code: i64) -> String;
}
