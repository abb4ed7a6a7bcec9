//! The `rt` dialect: entry points and run-time checks, written once as IR for every target.

mod arguments;
mod kernels;
mod packed;
mod tasks;

pub use arguments::{
    Argument, ArgumentField, Buffer, Count, Extent, Field, Stride, Tensor, TensorField, TensorType,
};
pub use kernels::{callee_of, entries, kernels, reached};
pub use packed::Packed;
pub use tasks::{Awaited, Tasks, Wait};

use crate::func::{callee, extent_bindings};
use crate::regions::verify_types;
use crate::tir::BufferType;
use terrace::{
    Block, Body, Expr, Loc, Name, Result, Symbol, Symbols, Type, Value, Verify, VerifySymbols, bail, ensure,
    interface, keyword_enum, op,
};

/// A function in the entry ABI, exported under its name. The ops in it read the arguments.
#[op("rt.entry", isolated, symbol, no_terminator, format = "$sym_name writes $written $body")]
pub struct Entry {
    #[attr]
    sym_name: Name,
    /// For each argument, whether the function may write to it.
    #[attr]
    written: Vec<bool>,
    #[region]
    body: Block,
}

impl Entry {
    /// The body of a new entry point that does nothing.
    pub fn create(name: Name, written: Vec<bool>, loc: Loc) -> Body {
        let mut ir = Body::new();
        let block = ir.new_block(&[]);
        let state = Entry::state(&mut ir, name, written, block);
        ir.create_root(state, loc);
        ir
    }
}

#[interface]
impl Verify for Entry {
    fn verify(&self, ir: &Body) -> Result<()> {
        verify_types(ir, self.op(), "the arguments of its block", ir.arguments(self.body(ir)), &[])
    }
}

keyword_enum! {
    /// The kind of a failure, which is the exception that Python raises for it.
    pub enum Failure {
        /// An argument of the wrong kind or element type, or the wrong number of them.
        Type = "TypeError",
        /// An argument with the wrong shape, layout or value.
        Value = "ValueError",
        /// An access out of range.
        Index = "IndexError",
    }
}

/// Makes the call fail unless the condition is true. In the message, `%d` shows the next value as
/// a number, `%t` as a DLPack element type and `%k` as the kind of an argument; `%%` is `%`.
#[op("rt.check", writes, format = "$condition else $failure $message {($values)}")]
pub struct Check {
    #[operand(type = Type::bool())]
    condition: Value,
    #[attr]
    failure: Failure,
    #[attr]
    message: Name,
    #[operand(type = Type::index())]
    values: Vec<Value>,
}

/// The text in a message of `rt.check` that shows as `text`.
pub fn literal(text: impl ToString) -> String {
    text.to_string().replace('%', "%%").replace('\0', "\\00")
}

#[interface]
impl Verify for Check {
    fn verify(&self, ir: &Body) -> Result<()> {
        let (loc, mut letters, mut expected) = (ir.loc(*self), self.message(ir).as_str().chars(), 0);
        while letters.any(|letter| letter == '%') {
            match letters.next() {
                Some('d' | 't' | 'k') => expected += 1,
                Some('%') => {}
                other => bail!(
                    loc,
                    "expected %d, %t, %k or %% in the message, found %{}",
                    String::from_iter(other)
                ),
            }
        }
        let found = self.values(ir).len();
        ensure!(expected == found, loc, "expected {expected} values for the message, found {found}");
        Ok(())
    }
}

/// Whether the expression can be computed without overflowing 64 bits.
#[op("rt.fits", pure, format = "$expr")]
pub struct Fits {
    #[index]
    expr: Expr,
    #[result(type = Type::bool())]
    result: Value,
}

/// Calls a function with a checked `!rt.tensor` for each buffer, and the values of its extents in
/// the order in which its parameters bind them.
#[op("rt.invoke", writes, format = "$callee($arguments) {extents [$extents]} attr-dict {: type($results)}")]
pub struct Invoke {
    #[attr]
    callee: Symbol,
    #[operand]
    arguments: Vec<Value>,
    #[index]
    extents: Vec<Expr>,
    #[result]
    results: Vec<Value>,
}

#[interface]
impl VerifySymbols for Invoke {
    fn verify_symbols(&self, ir: &Body, symbols: &Symbols<'_>) -> Result<()> {
        let (loc, name) = (ir.loc(*self), self.callee(ir));
        let (body, function) = callee(symbols, name, loc)?;
        let passed = |&ty: &Type| if BufferType::is(ty) { TensorType {}.into() } else { ty };
        let inputs: Vec<Type> = function.input_types(body).iter().map(passed).collect();
        verify_types(ir, self.op(), &format!("the arguments of {name}"), self.arguments(ir), &inputs)?;
        let (expected, found) = (extent_bindings(body, function).len(), self.extents(ir).len());
        ensure!(expected == found, loc, "expected {expected} extents for {name}, found {found}");
        let results = function.result_types(body);
        verify_types(ir, self.op(), &format!("the results of {name}"), self.results(ir), results)
    }
}

/// What a call says on every target when an assertion fails.
pub fn failed_assertion(ir: &Body, assert: crate::tir::Assert) -> String {
    literal(format!("{}: assertion failed: {}", ir.loc(assert), assert.message(ir)))
}

/// What it says when a buffer's size overflows.
pub fn overflowing_size(ir: &Body, buffer: Value) -> String {
    literal(format!(
        "{}: the size of {} overflows: the limit is 2^63 bytes",
        ir.value_loc(buffer),
        ir.ty(buffer)
    ))
}
