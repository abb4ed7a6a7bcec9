//! Buffers, and access to single elements.

use crate::constraints::BUFFER;
use crate::shaped::{self, Shaped};
use terrace::syntax::{Parameter, Parser};
use terrace::{
    Attr, Body, Cond, Expr, Op, Result, Type, Validate, Value, Verify, dialect_type, ensure, error,
    interface, keyword_enum, op,
};

/// Marks the buffer parameters, last in the list, that stand for a `te` function's results.
pub const RESULT_ATTR: &str = "tir.result";

keyword_enum! {
    /// Where a buffer lives. It never changes what a program computes.
    pub enum Scope {
        /// Main memory.
        Global = "global",
        /// Memory that the threads of a GPU block share.
        Shared = "shared",
        /// Registers, or a thread's own stack.
        Local = "local",
    }
}

/// A mutable, dense, row-major array: `!tir.buffer<[n, 16], f32, scope = local>`. Parameters that
/// are written overlap no other parameter.
#[dialect_type("tir.buffer")]
pub struct BufferType {
    /// The extent of each axis.
    pub shape: Vec<Expr>,
    /// The type of the elements.
    pub element: Type,
    /// Where it lives.
    #[default(Scope::Global)]
    pub scope: Scope,
}

impl BufferType {
    /// The type of a value that is known to be a buffer.
    pub fn of_value(ir: &Body, buffer: Value) -> BufferType {
        BufferType::of(ir.ty(buffer)).expect("verified to be a buffer")
    }
}

impl From<Shaped> for BufferType {
    fn from(Shaped { shape, element }: Shaped) -> BufferType {
        BufferType { shape, element, scope: Scope::Global }
    }
}

#[interface]
impl Validate for BufferType {
    fn validate(&self) -> Result<(), String> {
        shaped::validate(&self.shape, self.element)
    }
}

/// Fresh storage, which lasts to the end of the enclosing block. An element must be written
/// before it is read, unless the storage is `overread`. An extent below 0 counts as 0.
#[op("tir.alloc", allocates, format = "{stride $stride} {$overread} attr-dict : type($buffer)")]
pub struct Alloc {
    /// Padding that is yet to be added to its shape.
    #[attr]
    stride: Option<StrideRule>,
    /// Allows reads of elements that were never written, and claims that no result depends on them.
    #[attr(flag)]
    overread: bool,
    #[result(is = BUFFER)]
    buffer: Value,
}

#[interface]
impl Verify for Alloc {
    fn verify(&self, ir: &Body) -> Result<()> {
        let checked = self.stride(ir).map_or(Ok(()), |rule| rule.check(ir.ty(self.buffer(ir))));
        checked.map_err(|reason| error!(ir.loc(*self), "{reason}"))?;
        crate::simt::verify_layout(ir, *self)
    }
}

/// Asks for the stride of an axis, in elements, to be `offset` more than a multiple of `multiple`.
/// It is written `[axis, multiple, offset]`.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct StrideRule {
    /// The axis, which must be the one before the last.
    pub axis: i64,
    /// What the stride is rounded up to.
    pub multiple: i64,
    /// What is added to that.
    pub offset: i64,
}

impl StrideRule {
    /// The reason why a buffer of this type cannot follow the rule, if there is one.
    pub fn check(self, buffer: Type) -> Result<(), String> {
        let StrideRule { axis, multiple, offset } = self;
        let rank = Shaped::of(buffer).map_or(0, |shaped| shaped.shape.len()) as i64;
        if axis < 0 || axis != rank - 2 {
            return Err(format!("expected the axis before the last of {buffer}, found axis {axis}"));
        }
        if !(1..=1 << 20).contains(&multiple) || !(0..multiple).contains(&offset) {
            return Err(format!("expected 0 <= offset < multiple <= 2^20, found {offset} and {multiple}"));
        }
        Ok(())
    }

    /// The least stride of at least `size` that follows the rule.
    pub fn padded(self, size: &Expr) -> Expr {
        (size - self.offset).ceil_div(self.multiple) * self.multiple + self.offset
    }
}

impl Parameter for StrideRule {
    fn expected() -> String {
        "[axis, multiple, offset]".into()
    }

    fn to_attr(&self) -> Attr {
        vec![self.axis, self.multiple, self.offset].to_attr()
    }

    fn from_attr(attr: Attr) -> Option<Self> {
        let [axis, multiple, offset] = Vec::from_attr(attr)?[..] else { return None };
        Some(StrideRule { axis, multiple, offset })
    }

    fn parse(parser: &mut dyn Parser) -> Result<Self> {
        let (loc, list) = (parser.loc(), Vec::<i64>::parse(parser)?.to_attr());
        Self::from_attr(list).ok_or_else(|| error!(loc, "expected {}, found {list}", Self::expected()))
    }

    fn print(&self, out: &mut String) {
        self.to_attr().print(out);
    }
}

/// A buffer of given data, which nothing may write.
#[op("tir.constant", pure, format = "attr-dict $data")]
pub struct Constant {
    #[attr]
    data: Attr,
    #[result(type = BufferType::from(Shaped::of_data(data)?).into())]
    buffer: Value,
}

/// The elements of a buffer from a row-major position on, under another shape.
#[op("tir.view", pure, format = "$source at $offset attr-dict : type($buffer)")]
pub struct View {
    #[operand(is = BUFFER)]
    source: Value,
    #[index]
    offset: Expr,
    #[result(is = BUFFER)]
    buffer: Value,
}

#[interface]
impl Verify for View {
    fn verify(&self, ir: &Body) -> Result<()> {
        let is_circular = ir.defined_by::<View>(storage_of(ir, self.source(ir))).is_some();
        ensure!(!is_circular, ir.loc(*self), "expected a view of some storage, found views of each other");
        let [source, view] =
            [self.source(ir), self.buffer(ir)].map(|buffer| BufferType::of_value(ir, buffer));
        let (expected, found) =
            (Type::from(BufferType { shape: view.shape, ..source }), ir.ty(self.buffer(ir)));
        ensure!(
            expected == found,
            ir.loc(*self),
            "expected {expected}, as a view keeps element and scope, found {found}"
        );
        Ok(())
    }
}

/// The parameter, allocation or constant whose storage a buffer is a view of.
pub fn storage_of(ir: &Body, mut buffer: Value) -> Value {
    // Bounded, since verifiers call this, and unverified views may form a circle.
    for _ in 0..ir.op_capacity() {
        let Some(view) = ir.defined_by::<View>(buffer) else { break };
        buffer = view.source(ir);
    }
    buffer
}

/// The ops that use a buffer or a view of it, the views included.
pub fn users_of_storage(ir: &Body, buffer: Value) -> Vec<Op> {
    let (mut users, mut followed) = (ir.users(buffer), 0);
    while let Some(&user) = users.get(followed) {
        users.extend(ir.cast::<View>(user).into_iter().flat_map(|view| ir.users(view.buffer(ir))));
        followed += 1;
    }
    users
}

/// The number of elements of a buffer, if it is a constant.
pub fn constant_length(ir: &Body, buffer: Value) -> Option<usize> {
    let shape = BufferType::of_value(ir, buffer).shape;
    shape.iter().try_fold(1usize, |length, extent| length.checked_mul(extent.as_constant()?.max(0) as usize))
}

/// Whether a buffer is the parameter that receives one of its function's results.
pub fn is_result(ir: &Body, buffer: Value) -> bool {
    crate::func::attrs_of_parameter(ir, buffer).is_some_and(|attrs| attrs.get(RESULT_ATTR).is_some())
}

/// Reads one element. With a guard, it reads only where the guard holds, and elsewhere gives the
/// value after `else`.
#[op("tir.load", reads, format = "$buffer[$indices] {if [$guard]} {else $otherwise}")]
pub struct Load {
    #[operand(is = BUFFER)]
    buffer: Value,
    #[index]
    indices: Vec<Expr>,
    #[index]
    guard: Vec<Cond>,
    #[operand(type = Shaped::scalar_of(buffer)?)]
    otherwise: Option<Value>,
    #[result(type = Shaped::scalar_of(buffer)?)]
    result: Value,
}

impl Load {
    /// Reads one element, with no guard.
    pub fn at(builder: &mut terrace::Builder<'_>, buffer: Value, indices: &[Expr]) -> Value {
        Load::emit(builder, buffer, indices, &[], None)
    }
}

#[interface]
impl Verify for Load {
    fn verify(&self, ir: &Body) -> Result<()> {
        shaped::verify_subscripts(ir, self.op(), self.buffer(ir), self.indices(ir).len())?;
        shaped::verify_fallback(ir, self.op(), !self.guard(ir).is_empty(), self.otherwise(ir).is_some())
    }
}

/// Writes one element: `tir.store %value, %buffer[%i]`.
#[op("tir.store", writes, format = "$value, $buffer[$indices]")]
pub struct Store {
    #[operand(type = Shaped::scalar_of(buffer)?)]
    value: Value,
    #[operand(is = BUFFER)]
    buffer: Value,
    #[index]
    indices: Vec<Expr>,
}

#[interface]
impl Verify for Store {
    fn verify(&self, ir: &Body) -> Result<()> {
        verify_write(ir, self.op(), self.buffer(ir), self.indices(ir).len())
    }
}

pub(crate) fn verify_write(ir: &Body, op: Op, buffer: Value, subscripts: usize) -> Result<()> {
    if let Some(constant) = ir.defined_by::<Constant>(storage_of(ir, buffer)) {
        let fault = error!(
            ir.loc(op),
            "expected a buffer that may be written, found the constant {}",
            ir.show(&buffer)
        );
        return Err(fault.with_note(ir.loc(constant), "defined here"));
    }
    shaped::verify_subscripts(ir, op, buffer, subscripts)
}

/// A hint that an element will soon be read. It has no meaning, so its indices may be out of range.
#[op("tir.prefetch", writes, format = "$buffer[$indices]")]
pub struct Prefetch {
    #[operand(is = BUFFER)]
    buffer: Value,
    #[index]
    indices: Vec<Expr>,
}

#[interface]
impl Verify for Prefetch {
    fn verify(&self, ir: &Body) -> Result<()> {
        shaped::verify_subscripts(ir, self.op(), self.buffer(ir), self.indices(ir).len())
    }
}
