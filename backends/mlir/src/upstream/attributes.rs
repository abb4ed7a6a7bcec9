//! Upstream's attributes as ours: numbers, constant data, and affine maps and sets.

use super::{Op, Ty};
use melior::ir::attribute::{
    ArrayAttribute, DenseElementsAttribute, DenseI32ArrayAttribute, DenseI64ArrayAttribute,
    DictionaryAttribute, IntegerAttribute,
};
use melior::ir::r#type::RankedTensorType;
use melior::ir::{AffineExpr, AffineMap, AttributeLike};
use mlir_sys::*;
use terrace_ir::{Attr, AttrKind, Cond, Dense, Expr, Name, Relation, Type, TypeKind};

/// In a list of static sizes or offsets, stands for the op's next operand.
pub(crate) const DYNAMIC: i64 = i64::MIN;
const VERIFIED: &str = "the op is verified";

#[derive(Clone, Copy)]
pub(crate) struct Attribute<'m>(pub(super) melior::ir::Attribute<'m>);

/// An affine map.
#[derive(Clone, Copy)]
pub(crate) struct Affine<'m>(AffineMap<'m>);

impl<'m> Attribute<'m> {
    /// As upstream prints it.
    pub(crate) fn text(self) -> String {
        self.0.to_string()
    }

    pub(crate) fn is_unit(self) -> bool {
        self.0.is_unit()
    }

    pub(crate) fn integer(self) -> i64 {
        IntegerAttribute::try_from(self.0).expect(VERIFIED).value()
    }

    /// The text of a string, or the name that a symbol reference starts with.
    pub(crate) fn name(self) -> Option<Name> {
        // SAFETY: each getter is called on its own kind, and gives bytes that the context owns.
        // melior's getters panic on bytes that are not UTF-8.
        let bytes = unsafe {
            let text = match (self.0.is_string(), self.0.is_symbol_ref()) {
                (true, _) => mlirStringAttrGetValue(self.0.to_raw()),
                (_, true) => mlirSymbolRefAttrGetRootReference(self.0.to_raw()),
                _ => return None,
            };
            if text.length == 0 {
                &[][..]
            } else {
                std::slice::from_raw_parts(text.data.cast::<u8>(), text.length)
            }
        };
        Some(String::from_utf8_lossy(bytes).as_ref().into())
    }

    pub(crate) fn elements(self) -> Vec<Attribute<'m>> {
        let array = ArrayAttribute::try_from(self.0).expect(VERIFIED);
        (0..array.len()).filter_map(|at| array.element(at).ok()).map(Attribute).collect()
    }

    pub(crate) fn entry(self, name: &str) -> Option<Attribute<'m>> {
        DictionaryAttribute::try_from(self.0).ok()?.element_by_name(name).map(Attribute)
    }

    /// A list of integers, in any of the ways that upstream's ops keep one.
    pub(crate) fn integers(self) -> Vec<i64> {
        if self.0.is_dense_i32_array() {
            let array = DenseI32ArrayAttribute::try_from(self.0).expect(VERIFIED);
            (0..array.len()).filter_map(|at| array.element(at).ok()).map(i64::from).collect()
        } else if self.0.is_dense_i64_array() {
            let array = DenseI64ArrayAttribute::try_from(self.0).expect(VERIFIED);
            (0..array.len()).filter_map(|at| array.element(at).ok()).collect()
        } else if self.0.is_dense_elements() {
            let (dense, count) = (self.dense().expect(VERIFIED), self.element_count());
            (0..count).map(|at| dense.get(at).index()).collect()
        } else {
            self.elements().into_iter().map(Attribute::integer).collect()
        }
    }

    pub(crate) fn affine(self) -> Affine<'m> {
        assert!(self.0.is_affine_map(), "{VERIFIED}");
        // SAFETY: it is an affine map.
        Affine(unsafe { AffineMap::from_raw(mlirAffineMapAttrGetValue(self.0.to_raw())) })
    }

    /// The conditions of an affine set, given its dimensions and then its symbols.
    pub(crate) fn conditions(self, inputs: &[Expr]) -> Vec<Cond> {
        assert!(self.0.is_integer_set(), "{VERIFIED}");
        // SAFETY: it is a set, and each position is below the number of its constraints.
        unsafe {
            let set = mlirIntegerSetAttrGetValue(self.0.to_raw());
            let (dims, symbols) = inputs.split_at(mlirIntegerSetGetNumDims(set) as usize);
            let constraint = |at| {
                let expr =
                    evaluate(AffineExpr::from_raw(mlirIntegerSetGetConstraint(set, at)), dims, symbols);
                Cond::new(
                    expr,
                    if mlirIntegerSetIsConstraintEq(set, at) {
                        Relation::Zero
                    } else {
                        Relation::NonNegative
                    },
                )
            };
            (0..mlirIntegerSetGetNumConstraints(set)).map(constraint).collect()
        }
    }

    fn element_count(self) -> usize {
        DenseElementsAttribute::try_from(self.0).expect(VERIFIED).len()
    }

    /// Our type for constant data of this attribute's type.
    fn data_type(self) -> Result<Type, String> {
        Ok(match Ty::of(self.0.r#type())? {
            Ty::Number(vector) => vector,
            Ty::Array(array) => {
                let shape = array.sizes.iter().map(|size| size.map(|size| size as u64)).collect();
                Type::new(TypeKind::Tensor { shape: Some(shape), element: array.element, encoding: None })
            }
        })
    }

    fn dense(self) -> Result<Dense, String> {
        let (ty, dense) = (self.data_type()?, DenseElementsAttribute::try_from(self.0).expect(VERIFIED));
        let width = ty.scalar().bit_width().expect("elements are numbers");
        let count = if dense.is_splat() { dense.len().min(1) } else { dense.len() };
        let bytes = if width == 1 {
            // SAFETY: the elements are bits, which upstream packs, and there are at least `count`.
            (0..count)
                .map(|at| unsafe { mlirDenseElementsAttrGetBoolValue(self.0.to_raw(), at as isize) }.into())
                .collect()
        } else if count == 0 {
            Vec::new()
        } else {
            // SAFETY: upstream stores one element of a splat, or else all, each in whole bytes.
            unsafe {
                std::slice::from_raw_parts(dense.raw_data().cast::<u8>(), count * width.div_ceil(8) as usize)
            }
            .to_vec()
        };
        Ok(Dense::from_bytes(ty, bytes))
    }
}

impl<'m> Op<'m> {
    /// The number or the dense data that an attribute of the op holds.
    pub(crate) fn constant(self, name: &str) -> Result<Attr, String> {
        let attr = self.attr(name);
        if attr.0.is_integer() || attr.0.is_float() {
            // Only as the element of a tensor does upstream give out every bit of a number.
            let tensor = RankedTensorType::new(&[], attr.0.r#type(), None);
            let Ty::Number(ty) = Ty::of(attr.0.r#type())? else { unreachable!("a number has a scalar type") };
            let dense = Attribute(DenseElementsAttribute::splat(tensor.into(), attr.0).into()).dense()?;
            return Ok(Attr::new(AttrKind::Scalar(dense.get(0), ty)));
        }
        // SAFETY: any attribute may be asked what it is.
        let is_resource = unsafe { mlirAttributeIsADenseResourceElements(attr.0.to_raw()) };
        let dense = match attr.0.is_dense_elements() {
            true => attr.dense()?,
            false if is_resource => self.resource(attr)?,
            false => {
                let kind = attr.text().split('<').next().unwrap_or_default().to_string();
                return Err(format!("cannot import `{kind}` data: expected `dense` or `dense_resource`"));
            }
        };
        Ok(Attr::new(AttrKind::Dense(dense)))
    }

    /// The C API reaches only some types of resource, and crashes on one that has no data. An op
    /// that stands alone is printed with its resources, in hexadecimal after four bytes of alignment.
    fn resource(self, attr: Attribute<'m>) -> Result<Dense, String> {
        let (ty, text) = (attr.data_type()?, melior::ir::Operation::clone(&self.0).to_string());
        let digits = text.split_once("{-#").and_then(|(_, resources)| resources.rsplit_once(": \"0x"));
        let Some(digits) = digits.and_then(|(_, rest)| rest.split('"').next()?.get(8..)) else {
            return Err(format!("the file has no data for `{}`", attr.text()));
        };
        let value = |digit: u8| if digit <= b'9' { digit - b'0' } else { (digit | 0x20) - b'a' + 10 };
        let bytes: Vec<_> =
            digits.as_bytes().chunks_exact(2).map(|two| value(two[0]) << 4 | value(two[1])).collect();
        let width = ty.scalar().bit_width().expect("elements are numbers");
        let count: u64 =
            ty.static_shape().ok_or("expected a static shape for constant data")?.iter().product();
        let (expected, found) = (count * u64::from(width.div_ceil(8)), bytes.len() as u64);
        if expected != found {
            return Err(format!("expected {expected} bytes for `{}`, found {found}", attr.text()));
        }
        let raw = Dense::from_bytes(ty, bytes);
        Ok(if width % 8 == 0 { raw } else { Dense::new(ty, (0..count as usize).map(|at| raw.get(at))) })
    }
}

impl Affine<'_> {
    pub(crate) fn dimensions(self) -> usize {
        self.0.dim_count()
    }

    pub(crate) fn is_permutation(self) -> bool {
        self.0.is_permutation()
    }

    /// The number of its dimensions and symbols.
    pub(crate) fn inputs(self) -> usize {
        self.0.input_count()
    }

    /// Its results, given its dimensions and then its symbols.
    pub(crate) fn apply(self, inputs: &[Expr]) -> Vec<Expr> {
        let (dims, symbols) = inputs.split_at(self.0.dim_count());
        let results = (0..self.0.result_count()).filter_map(|at| self.0.result(at).ok());
        results.map(|result| evaluate(result, dims, symbols)).collect()
    }

    /// For each result, the dimension that it is, if it is no more than that.
    pub(crate) fn plain_dimensions(self) -> Vec<Option<usize>> {
        let results = (0..self.0.result_count()).filter_map(|at| self.0.result(at).ok());
        results.map(|result| result.is_dim().then(|| result.dim_position())).collect()
    }
}

fn evaluate(expr: AffineExpr<'_>, dims: &[Expr], symbols: &[Expr]) -> Expr {
    if expr.is_dim() {
        return dims[expr.dim_position()].clone();
    } else if expr.is_symbol() {
        return symbols[expr.symbol_position()].clone();
    } else if expr.is_constant() {
        return expr.constant_value().into();
    }
    let (lhs, rhs) = (evaluate(expr.lhs(), dims, symbols), evaluate(expr.rhs(), dims, symbols));
    match () {
        _ if expr.is_add() => lhs + rhs,
        _ if expr.is_mul() => lhs * rhs,
        _ if expr.is_mod() => lhs.modulo(rhs),
        _ if expr.is_floor_div() => lhs.floor_div(rhs),
        _ => lhs.ceil_div(rhs),
    }
}
