//! Reading the arguments of an `rt.entry`. Each op is valid only once checks have shown that what
//! it reads exists, so none of them may run early.

use super::Entry;
use crate::constraints::BUFFER;
use terrace::{Body, Op, Result, Type, Value, Verify, dialect_type, ensure, interface, keyword_enum, op};

/// A caller's DLPack tensor.
#[dialect_type("rt.tensor")]
pub struct TensorType {}

/// The number of arguments.
#[op("rt.count", reads, format = "attr-dict")]
pub struct Count {
    #[result(type = Type::index())]
    result: Value,
}

keyword_enum! {
    /// A part of an argument.
    pub enum ArgumentField {
        /// Its tvm-ffi type index.
        Kind = "kind",
        /// An integer, or the bits of an f64.
        Payload = "payload",
    }
}

/// A part of the argument at a position: `%kind = rt.argument kind of 0`.
#[op("rt.argument", reads, format = "$field of $position")]
pub struct Argument {
    #[attr]
    field: ArgumentField,
    #[attr]
    position: i64,
    #[result(type = Type::index())]
    result: Value,
}

/// The tensor at a position, whether it was passed as a pointer or as an object.
#[op("rt.tensor", reads, format = "$position")]
pub struct Tensor {
    #[attr]
    position: i64,
    #[result(type = TensorType {}.into())]
    result: Value,
}

keyword_enum! {
    /// A part of a tensor.
    pub enum TensorField {
        /// Its DLPack device type.
        Device = "device",
        /// Its number of axes.
        Rank = "rank",
        /// Its `DLDataType`, read as one little-endian word.
        DType = "dtype",
        /// The address of its first element, byte offset included.
        Address = "address",
    }
}

/// A part of a tensor: `%rank = rt.field rank of %a`.
#[op("rt.field", reads, format = "$field of $tensor")]
pub struct Field {
    #[attr]
    field: TensorField,
    #[operand(type = TensorType {}.into())]
    tensor: Value,
    #[result(type = Type::index())]
    result: Value,
}

/// The extent of one axis of a tensor.
#[op("rt.extent", reads, format = "$tensor[$axis]")]
pub struct Extent {
    #[operand(type = TensorType {}.into())]
    tensor: Value,
    #[attr]
    axis: i64,
    #[result(type = Type::index())]
    result: Value,
}

/// The stride in elements of one axis of a tensor, or the value after `else` if it has no strides.
#[op("rt.stride", reads, format = "$tensor[$axis] else $dense")]
pub struct Stride {
    #[operand(type = TensorType {}.into())]
    tensor: Value,
    #[attr]
    axis: i64,
    #[operand(type = Type::index())]
    dense: Value,
    #[result(type = Type::index())]
    result: Value,
}

/// The elements of a tensor, as a buffer.
#[op("rt.buffer", reads, format = "$tensor attr-dict : type($buffer)")]
pub struct Buffer {
    #[operand(type = TensorType {}.into())]
    tensor: Value,
    #[result(is = BUFFER)]
    buffer: Value,
}

fn verify_position(ir: &Body, op: Op, position: Option<i64>) -> Result<()> {
    let Some(entry) = ir.cast::<Entry>(ir.root()) else {
        terrace::bail!(ir.loc(op), "expected `{}` inside an `rt.entry`", ir.name(op));
    };
    let count = entry.written(ir).len() as i64;
    if let Some(position) = position {
        ensure!(
            (0..count).contains(&position),
            ir.loc(op),
            "expected a position below {count}, found {position}"
        );
    }
    Ok(())
}

#[interface]
impl Verify for Count {
    fn verify(&self, ir: &Body) -> Result<()> {
        verify_position(ir, self.op(), None)
    }
}

#[interface]
impl Verify for Argument {
    fn verify(&self, ir: &Body) -> Result<()> {
        verify_position(ir, self.op(), Some(self.position(ir)))
    }
}

#[interface]
impl Verify for Tensor {
    fn verify(&self, ir: &Body) -> Result<()> {
        verify_position(ir, self.op(), Some(self.position(ir)))
    }
}
