//! The sets of types that operands and results are drawn from.

use crate::te::TensorType;
use crate::tir::BufferType;
use terrace::{Constraint, Type};

macro_rules! constraints {
    ($($name:ident = $description:literal, $accepts:expr;)*) => {$(
        #[doc = concat!("Accepts ", $description, ".")]
        pub const $name: Constraint = Constraint { description: $description, accepts: $accepts };
    )*};
}

constraints! {
    INTEGER = "a signless integer or index", |ty| ty.scalar().is_signless();
    SIZED_INTEGER = "a signless integer", |ty| ty.scalar().is_signless() && !ty.scalar().is_index();
    FLOAT = "a float", |ty| ty.scalar().float_kind().is_some();
    NUMBER = "a signless integer, index or float", |ty| is_number(ty.scalar());
    SCALAR = "a scalar integer, index or float", is_number;
    BOOL = "i1", |ty| ty.scalar() == Type::bool();
    VECTOR = "a vector of one dimension", |ty| ty.lanes().is_some_and(|lanes| lanes > 0) && is_number(ty.scalar());
    TENSOR = "a !te.tensor", TensorType::is;
    BUFFER = "a !tir.buffer", BufferType::is;
}

fn is_number(ty: Type) -> bool {
    ty.is_signless() || ty.float_kind().is_some()
}
