//! Terrace's public API: all that a dialect of your own needs, and a compiler to call. It builds without LLVM,
//! unless the cargo feature `llvm` adds that target.
//!
//! | To | Use |
//! |---|---|
//! | declare ops, types and attributes | [`macro@op`], [`dialect_type`], [`dialect_attr`], [`syntax`] |
//! | give them checks and a meaning | [`interface`] with [`Verify`], [`Evaluate`] and [`Fold`] |
//! | read and edit IR | [`parse`], [`Body`], [`Builder`], [`print()`] |
//! | write patterns, passes and lowerings | [`rewrite`] |
//! | schedule a function, or add an intrinsic | [`schedule`] |
//! | run a function | [`Compiler`], [`interpret`] |
//! | give programs a function to call | [`packed`] |
//! | get commands that know your dialects | [`opt_main`], [`run_main`], [`compile_main`] |
//!
//! ```
//! use terrace::dialects::constraints::INTEGER;
//! use terrace::rewrite::{PassManager, Pipeline};
//! use terrace::{Body, Evaluate, Evaluator, Value, interface, op, passes};
//!
//! /// Gives its operand.
//! #[op("demo.same", pure, format = "$input : type($input)")]
//! pub struct Same {
//!     #[operand(is = INTEGER)]
//!     input: Value,
//!     #[result(type = input)]
//!     result: Value,
//! }
//!
//! #[interface]
//! impl Evaluate for Same {
//!     fn evaluator(&self, _: &Body) -> Evaluator {
//!         Box::new(|operands| operands[0].clone())
//!     }
//! }
//!
//! let text = "func.func @f() -> i32 {
//!   %c = arith.constant 7 : i32
//!   %r = demo.same %c : i32
//!   return %r : i32
//! }";
//! let mut module = terrace::parse("demo.mlir", text).unwrap();
//! PassManager::new(None).run(&Pipeline::new().then(&passes::CANONICALIZE), &mut module).unwrap();
//! assert!(terrace::print(&module, Default::default()).contains("return %c"));
//! ```

#![warn(missing_docs)]

mod kernel;

pub use kernel::{Call, Compiler, Kernel, interpret};

#[doc(hidden)]
pub use terrace_ir::__private;

pub use terrace_ir::{
    Atom, Attr, AttrKind, Block, Body, Builder, Cond, Constraint, Datum, Dense, Diagnostic, Diagnostics,
    Dict, Effects, Evaluate, Evaluator, Expr, FloatKind, Fold, Folded, Int, Loc, Mapping, Monomial, Name, Op,
    OpName, OpState, Place, PrintOptions, Printer, Region, Relation, Result, Severity, Sign, Symbol, Symbols,
    Traits, Type, TypeKind, TypedOp, Use, Validate, Value, ValueDef, Verify, VerifySymbols, bail,
    dialect_attr, dialect_type, ensure, error, interface, keyword_enum, op, print, syntax,
};
pub use terrace_opt_driver::{opt_main, report};
pub use terrace_run_driver::{compile_main, run_main};
pub use terrace_runtime::{Array, DType, Element as ArrayElement, Error as RuntimeError};
pub use terrace_target::{Kind as TargetKind, Target};

/// The built-in dialects that others are lowered to.
pub mod dialects {
    pub use terrace_dialects::{Combiner, Element, Shaped, arith, builtin, constraints, math, te};

    /// How `te.extern` and `tir.extern` find and call a function.
    pub mod external {
        pub use terrace_dialects::external::{Convention, Role};
    }

    /// Functions and calls.
    pub mod func {
        pub use terrace_dialects::func::{Call, Func, Return};
    }

    /// The types of the handles that a schedule's primitives take and give.
    pub mod sched {
        pub use terrace_dialects::sched::{HANDLE, block, r#loop};
    }

    /// Buffers, loops, blocks and vectors.
    pub mod tir {
        pub use terrace_dialects::tir::{
            Alloc, Assert, Axis, AxisKind, Block, Broadcast, BufferType, Call, Constant, Extern, Extract,
            For, Gather, Holds, If, Index, Init, Load, LoopKind, Pack, Prefetch, Ramp, Reduce, Scatter,
            Scope, Shuffle, Store, VLoad, VStore, View, While, Yield, index_value, replace_index,
        };
    }
}

/// Patterns, passes, pipelines and dialect conversion.
pub mod rewrite {
    pub use terrace_rewrite::{
        Anchor, Conversion, ConversionRewriter, Decline, Instrument, Legality, Materialize, Pass,
        PassContext, PassManager, Patterns, Pipeline, Rewriter, Step, TypeConverter, canonicalization,
        for_each_function, lowering, pass, rewrite_greedily,
    };
}

/// Scheduling a function in `tir` from Rust, and declaring primitives, and intrinsics for `sched.tensorize`.
pub mod schedule {
    pub use terrace_dialects::hls::{MemoryKind, PartitionKind, Protocol, Resource};
    pub use terrace_dialects::tir::StrideRule;
    pub use terrace_schedule::{
        BlockHandle, BufferName, LoopHandle, Operand, Primitive, Schedule, Side, Step, Tail, add_functions,
        intrinsic,
    };
}

/// Functions of your own, which programs call with `te.extern packed` or `tir.extern packed`.
///
/// ```
/// use terrace::packed::{self, Value};
///
/// packed::register("demo.scale", |arguments| {
///     let [Value::Tensor(x), Value::Float(factor), Value::Tensor(y)] = arguments else {
///         return Err("expected a tensor, a float and a tensor".into());
///     };
///     for (y, x) in y.as_mut_slice::<f64>()?.iter_mut().zip(x.as_slice::<f64>()?) {
///         *y = x * *factor;
///     }
///     Ok(Value::None)
/// });
/// let text = r#"func.func @f(%x: !te.tensor<[n], f64>) -> !te.tensor<[n], f64> {
///   %three = arith.constant 3.0 : f64
///   %y = te.extern packed "demo.scale"(%x, %three, out) : !te.tensor<[n], f64>
///   return %y : !te.tensor<[n], f64>
/// }"#;
/// let module = terrace::parse("demo.mlir", text).unwrap();
/// let x = terrace::Array::from_slice(&[2], &[1.0f64, 2.0]).unwrap();
/// let y = terrace::interpret(&module, "f", vec![x]).unwrap();
/// assert_eq!(y[0].as_slice::<f64>(), Some(&[3.0, 6.0][..]));
/// ```
pub mod packed {
    pub use terrace_runtime::packed::{Tensor, Value, register};
}

/// The passes that work at every level. [`rewrite::Pipeline::parse`] finds the others by name.
pub mod passes {
    pub use terrace_passes::general::{CANONICALIZE, CSE, INLINE, SYMBOL_DCE};
}

/// Parses a module and checks it, as every command does. Diagnostics call the text `name`.
pub fn parse(name: &str, text: &str) -> Result<Body, Diagnostics> {
    let source = terrace_parser::decode_source(name, text.as_bytes())?;
    Ok(terrace_opt_driver::parse_checked(source, Default::default())?)
}

/// Checks a module that was built or edited, as [`parse`] checks one that is read.
pub fn verify(module: &Body) -> Result<(), Diagnostics> {
    Ok(terrace_opt_driver::check(module)?)
}
