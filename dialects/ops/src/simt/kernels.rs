//! Kernels, and how host code starts them.
//!
//! A kernel is a private function marked `simt.kernel`, whose body is one `simt.launch`. Its first
//! parameters are the extents that it names.

use super::threads::verify_in_launch;
use super::{DeviceBufferType, Launch};
use crate::constraints::BUFFER;
use crate::func::{Func, callee};
use crate::regions::verify_types;
use crate::tir::{self, BufferType, For};
use terrace::{
    Body, Expr, Result, Set, Symbol, Symbols, Type, Value, Verify, VerifySymbols, ensure, interface, op,
};

/// Marks a function that runs on the device.
pub const KERNEL_ATTR: &str = "simt.kernel";
/// Marks a vector access whose position in its storage is a multiple of its lanes.
pub const ALIGNED_ATTR: &str = "simt.aligned";
/// Marks a `math.exp2` or a division of 1 in a CUDA kernel that may be 2 ulp off, and may flush denormals.
pub const ESTIMATE_ATTR: &str = "simt.estimate";

/// The launch that a kernel consists of, if this function is a kernel.
pub fn launch_of(function: &Body) -> Option<Launch> {
    function.attr(function.root(), KERNEL_ATTR)?;
    let (entry, is_private) = (function.entry()?, !function.is_public(function.root()));
    let first = function.first_op(entry)?;
    function.cast(first).filter(|_| is_private && function.next(first) == function.last_op(entry))
}

/// The indices of a kernel whose size follows from its parameters, whatever its buffers hold: those
/// parameters, positions in the grid, and the loop variables and `tir.index` made of these alone.
pub fn bounded_indices(kernel: &Body) -> Set<Value> {
    let mut bounded = Set::default();
    for op in kernel.pre_order(kernel.root()) {
        let defines = kernel.is::<Func>(op) || kernel.is::<Launch>(op) || kernel.is::<For>(op);
        if (defines || kernel.is::<tir::Index>(op))
            && kernel.index_operands(op).iter().all(|operand| bounded.contains(operand))
        {
            let arguments = kernel.blocks_of(op).flat_map(|block| kernel.arguments(block));
            bounded.extend(arguments.chain(kernel.results(op)).filter(|&&value| kernel.ty(value).is_index()));
        }
    }
    bounded
}

/// Runs a kernel on a grid of blocks, with a `!simt.buffer` for each of its buffers. It may return
/// before the kernel ends, but the device does everything in order.
///
/// `narrow` claims that every index made of `bounded_indices` fits in 32 bits.
#[op("simt.dispatch", writes, format = "$kernel($arguments) blocks [$blocks] narrow $narrow")]
pub struct Dispatch {
    #[attr]
    kernel: Symbol,
    #[operand(type = Type::bool())]
    narrow: Value,
    #[operand]
    arguments: Vec<Value>,
    #[index]
    blocks: Vec<Expr>,
}

#[interface]
impl VerifySymbols for Dispatch {
    fn verify_symbols(&self, ir: &Body, symbols: &Symbols<'_>) -> Result<()> {
        let (loc, name, axes) = (ir.loc(*self), self.kernel(ir), self.blocks(ir).len());
        let (body, function) = callee(symbols, name, loc)?;
        ensure!(launch_of(body).is_some(), loc, "expected a kernel, found the host function {name}");
        ensure!(axes == 3, loc, "expected 3 axes of blocks, found {axes}");
        let passed = |&ty: &Type| BufferType::of(ty).map_or(ty, |ty| DeviceBufferType::from(ty).into());
        let inputs: Vec<Type> = function.input_types(body).iter().map(passed).collect();
        let what = format!("the arguments of {name}");
        verify_types(ir, self.op(), &what, self.arguments(ir), &inputs)
    }
}

/// Ends the thread. If the first element of the report is 0, it becomes `code`, and the values follow it.
#[op("simt.fail", reads, writes, format = "$code to $report {($values)}")]
pub struct Fail {
    #[attr]
    code: i64,
    #[operand(is = BUFFER)]
    report: Value,
    #[operand(type = Type::index())]
    values: Vec<Value>,
}

impl Fail {
    /// The type of a report with room for this many values.
    pub fn report_type(values: usize) -> Type {
        let shape = vec![(values as i64 + 1).into()];
        BufferType { shape, element: Type::index(), scope: tir::Scope::Global }.into()
    }
}

#[interface]
impl Verify for Fail {
    fn verify(&self, ir: &Body) -> Result<()> {
        let (loc, code, values) = (ir.loc(*self), self.code(ir), self.values(ir).len());
        ensure!((1..1 << 31).contains(&code), loc, "expected a positive code of 32 bits, found {code}");
        let BufferType { shape, element, .. } = BufferType::of_value(ir, self.report(ir));
        let has_room = matches!(&shape[..], [length] if length.as_constant() > Some(values as i64));
        let (expected, found) = (Fail::report_type(values), ir.ty(self.report(ir)));
        ensure!(has_room && element.is_index(), loc, "expected at least {expected}, found {found}");
        verify_in_launch(ir, self.op())
    }
}
