//! Upstream's types as ours.

use melior::ir::r#type::{IntegerType, MemRefType, RankedTensorType};
use melior::ir::{ShapedTypeLike, TypeLike};
use mlir_sys::{mlirShapedTypeGetDimSize, mlirShapedTypeGetElementType, mlirShapedTypeGetRank};
use terrace_dialects::MAX_INT_WIDTH;
use terrace_ir::{FloatKind, Sign, Type, TypeKind};

pub(crate) enum Ty {
    /// A scalar, or a vector of one dimension.
    Number(Type),
    Array(ArrayType),
}

/// A ranked tensor or memref.
pub(crate) struct ArrayType {
    /// `None` is `?`.
    pub(crate) sizes: Vec<Option<i64>>,
    pub(crate) element: Type,
    /// Whether its elements lie in row-major order from the start of its storage.
    pub(crate) is_dense: bool,
}

impl Ty {
    pub(super) fn of(ty: melior::ir::Type<'_>) -> Result<Ty, String> {
        let refuse = |expected: &str| format!("cannot import the type `{ty}`: expected {expected}");
        let number =
            |ty| scalar(ty).ok_or_else(|| refuse("integers of 1 to 4096 bits, index, f16, bf16, f32 or f64"));
        if !ty.is_shaped() {
            return number(ty).map(Ty::Number);
        }
        if ty.is_unranked_tensor() || ty.is_unranked_mem_ref() {
            return Err(refuse("a rank"));
        }
        // SAFETY: the type is shaped and ranked. melior has no view of a vector type.
        let (element, sizes) = unsafe {
            let (raw, rank) = (ty.to_raw(), mlirShapedTypeGetRank(ty.to_raw()) as isize);
            let sizes = (0..rank).map(|axis| mlirShapedTypeGetDimSize(raw, axis));
            (melior::ir::Type::from_raw(mlirShapedTypeGetElementType(raw)), sizes.collect::<Vec<_>>())
        };
        let (element, mut is_dense) = (number(element)?, true);
        if ty.is_vector() {
            let (&[lanes], false) = (&sizes[..], ty.is_scalable_vector()) else {
                return Err(refuse("a vector of one fixed dimension"));
            };
            return Ok(Ty::Number(Type::vector(lanes as usize, element)));
        } else if ty.is_mem_ref() {
            let memref = MemRefType::try_from(ty).expect("it is one");
            is_dense = memref.rank() == 0 || memref.affine_map().is_identity();
        } else if !ty.is_ranked_tensor()
            || RankedTensorType::try_from(ty).is_ok_and(|it| it.encoding().is_some())
        {
            return Err(refuse("a tensor without an encoding"));
        }
        let bytes = i64::from(element.bit_width().unwrap_or(8).div_ceil(8));
        if sizes.iter().try_fold(bytes, |product, &size| product.checked_mul(size.max(1))).is_none() {
            return Err(refuse("a size of less than 2^63 bytes"));
        }
        let sizes = sizes.into_iter().map(|size| (size >= 0).then_some(size)).collect();
        Ok(Ty::Array(ArrayType { sizes, element, is_dense }))
    }
}

fn scalar(ty: melior::ir::Type<'_>) -> Option<Type> {
    if ty.is_integer() {
        let int = IntegerType::try_from(ty).ok()?;
        let signs = [(int.is_signed(), Sign::Signed), (int.is_unsigned(), Sign::Unsigned)];
        let sign = signs.into_iter().find(|(is_it, _)| *is_it).map_or(Sign::Signless, |(_, sign)| sign);
        let width = int.width();
        return (1..=MAX_INT_WIDTH).contains(&width).then(|| Type::new(TypeKind::Int { width, sign }));
    }
    let floats = [
        (ty.is_f32(), FloatKind::F32),
        (ty.is_f16(), FloatKind::F16),
        (ty.is_bf16(), FloatKind::BF16),
        (ty.is_f64(), FloatKind::F64),
    ];
    let float = floats.into_iter().find(|(is_it, _)| *is_it).map(|(_, kind)| Type::float(kind));
    float.or_else(|| ty.is_index().then(Type::index))
}
