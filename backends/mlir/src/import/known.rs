//! What an upstream value is known to be. Only a use as an operand makes an op of it.

use super::array::{Array, Contents};
use super::importer::{Importer, Mode, Step, Stop};
use crate::upstream::{DYNAMIC, Op, Ty, Val};
use terrace_dialects::{arith, te, tir};
use terrace_ir::{
    Attr, AttrKind, Builder, Cond, Datum, Expr, Place, Relation, Type, Value, bail, ensure, error,
};

#[derive(Clone, PartialEq)]
pub(super) enum Known {
    Value(Value),
    Constant(Attr),
    /// An integer of this type whose signed value is exactly the expression.
    Index(Expr, Type),
    /// An `i1` that says whether all the conditions hold.
    Holds(Vec<Cond>),
    Array(Array),
}

impl Known {
    pub(super) fn index(expr: Expr) -> Known {
        Known::Index(expr, Type::index())
    }

    pub(super) fn truth(is_true: bool) -> Known {
        Known::Holds(if is_true { Vec::new() } else { vec![Cond::ge(-1, 0)] })
    }

    /// A scalar, or a vector with it in every lane.
    pub(super) fn of_datum(datum: &Datum, ty: Type) -> Known {
        let ty = terrace_dialects::reads_as(ty).unwrap_or(ty);
        match ty.int_width() {
            Some(1) => Known::truth(datum.is_true()),
            Some(..=64) => Known::Index(datum.index().into(), ty),
            _ => Known::Constant(Attr::from_datum(datum, ty).expect("the type is of numbers")),
        }
    }

    pub(super) fn zero(ty: Type) -> Known {
        Known::of_datum(&terrace_dialects::zero_of(ty), ty)
    }

    /// Its value, if it is a constant.
    pub(super) fn datum(&self) -> Option<Datum> {
        match self {
            Known::Constant(attr) => attr.datum(),
            Known::Index(expr, _) => expr.as_constant().map(Datum::from),
            Known::Holds(conds) => {
                let truths: Vec<_> = conds.iter().map(Cond::as_constant).collect::<Option<_>>()?;
                Some((!truths.contains(&false)).into())
            }
            Known::Value(_) | Known::Array(_) => None,
        }
    }

    pub(super) fn replace_storage(&mut self, old: Value, new: Value) {
        if let Known::Array(Array { contents: Contents::Stored { storage, .. }, .. }) = self
            && *storage == old
        {
            *storage = new;
        }
    }
}

impl<'m> Importer<'_, 'm> {
    pub(super) fn known(&self, value: Val<'m>) -> &Known {
        self.values.get(&value).expect("a definition comes before its uses")
    }

    pub(super) fn all_known(&self, values: &[Val<'m>]) -> Vec<Known> {
        values.iter().map(|&value| self.known(value).clone()).collect()
    }

    /// Records what a value is. An array takes on the static sizes of the value's type.
    pub(super) fn bind(&mut self, value: Val<'m>, mut known: Known) -> Step<()> {
        match (&mut known, self.ty(value)?) {
            (Known::Array(array), Ty::Array(ty)) => {
                for (extent, size) in array.shape.iter_mut().zip(ty.sizes) {
                    if let Some(size) = size.filter(|&size| !extent.is(size)) {
                        self.require_equal(&size.into(), &std::mem::replace(extent, size.into()))?;
                    }
                }
            }
            (Known::Value(ours), _) if self.ir.value_name(*ours).is_none() => {
                let name = self.name_of(value);
                self.ir.set_value_name(*ours, name);
            }
            _ => {}
        }
        self.values.insert(value, known);
        Ok(())
    }

    pub(super) fn bind_all(
        &mut self,
        values: &[Val<'m>],
        known: impl IntoIterator<Item = Known>,
    ) -> Step<()> {
        values.iter().zip(known).try_for_each(|(&value, known)| self.bind(value, known))
    }

    /// A scalar or vector as a value here.
    pub(super) fn emit(&mut self, known: &Known) -> Value {
        let builder = &mut self.builder();
        match (known, known.datum()) {
            (Known::Value(value), _) => *value,
            (Known::Constant(attr), _) => arith::Constant::emit(builder, *attr),
            (Known::Index(_, ty), Some(datum)) => arith::constant(builder, &datum, *ty),
            (Known::Index(expr, ty), None) => {
                let index = tir::index_value(builder, expr);
                if ty.is_index() { index } else { arith::IndexCast::emit(builder, index, *ty) }
            }
            (Known::Holds(_), Some(datum)) => arith::constant(builder, &datum, Type::bool()),
            (Known::Holds(conds), None) => tir::Holds::emit(builder, conds),
            (Known::Array(_), _) => unreachable!("its type was checked to be of numbers"),
        }
    }

    pub(super) fn value(&mut self, value: Val<'m>) -> Value {
        self.emit(&self.known(value).clone())
    }

    /// An integer as an index, sign-extended.
    pub(super) fn index(&mut self, value: Val<'m>) -> Expr {
        if let Known::Index(expr, _) = self.known(value) {
            return expr.clone();
        }
        let value = self.value(value);
        let is_index = self.ir.ty(value).is_index();
        if is_index { value } else { arith::IndexCast::emit(&mut self.builder(), value, Type::index()) }
            .into()
    }

    pub(super) fn indices(&mut self, values: &[Val<'m>]) -> Vec<Expr> {
        values.iter().map(|&value| self.index(value)).collect()
    }

    /// A list that an attribute gives, but for the entries that it leaves to operands.
    pub(super) fn mixed(&mut self, op: Op<'m>, attr: &str, operands: &[Val<'m>]) -> Vec<Expr> {
        let mut given = self.indices(operands).into_iter();
        let entry = |entry| {
            if entry == DYNAMIC { given.next().expect("the op is verified") } else { Expr::from(entry) }
        };
        op.attr(attr).integers().into_iter().map(entry).collect()
    }

    /// The shape of a result whose `?` sizes are operands.
    pub(super) fn shape_from(&mut self, result: Val<'m>, operands: &[Val<'m>]) -> Step<Vec<Expr>> {
        let mut given = self.indices(operands).into_iter();
        let extent =
            |size: Option<i64>| size.map(Expr::from).or_else(|| given.next()).expect("the op is verified");
        Ok(self.array_type(result)?.sizes.into_iter().map(extent).collect())
    }

    pub(super) fn array(&self, value: Val<'m>) -> Array {
        let Known::Array(array) = self.known(value) else {
            unreachable!("the op is verified to take an array")
        };
        array.clone()
    }

    pub(super) fn undefined(&mut self, value: Val<'m>) -> Step<Known> {
        Ok(match self.ty(value)? {
            Ty::Number(ty) => Known::zero(ty),
            Ty::Array(ty) => {
                let shape = ty.sizes.iter().map(|size| size.unwrap_or(0).into()).collect();
                Known::Array(Array { shape, element: ty.element, contents: Contents::Undefined })
            }
        })
    }

    /// The number or the data that an attribute holds.
    pub(super) fn constant(&mut self, op: Op<'m>, attr: &str) -> Step<Known> {
        let attr = op.constant(attr).map_err(|reason| error!(self.loc, "{reason}"))?;
        let dense = match attr.kind() {
            AttrKind::Scalar(datum, ty) => return Ok(Known::of_datum(datum, *ty)),
            AttrKind::Dense(dense) if dense.ty().lanes().is_none() => dense,
            _ => return Ok(Known::Constant(attr)),
        };
        let sizes = dense.ty().static_shape().expect("data has a static shape").into_iter();
        let (shape, element): (Vec<Expr>, _) =
            (sizes.map(|size| (size as i64).into()).collect(), dense.ty().scalar());
        if dense.is_splat() && op.name() != "memref.global" {
            return Ok(Known::Array(Array::uniform(shape, element, Known::of_datum(&dense.get(0), element))));
        }
        let builder = &mut Builder::new(&mut self.ir, Place::Start(self.entry), self.loc);
        let data = match self.mode {
            Mode::Stages => te::Constant::emit(builder, attr),
            Mode::Loops { .. } => tir::Constant::emit(builder, attr),
        };
        builder.named(data, self.stage_name);
        Ok(Known::Array(Array::whole(&self.ir, data)))
    }

    /// A global is read as the constant that it starts as, and whatever would write it is refused.
    pub(super) fn global(&mut self, op: Op<'m>) -> Step<Known> {
        let (symbol, data) =
            if op.result().is_memref() { ("name", "initial_value") } else { ("global", "value") };
        let name = op.optional_attr(symbol).and_then(|it| it.name()).unwrap_or_else(|| "".into());
        if let Some(known) = self.globals.get(&name) {
            return Ok(known.clone());
        }
        let has_data = |global: &Op<'m>| global.optional_attr(data).is_some_and(|attr| !attr.is_unit());
        let Some(global) = self.program.symbols.get(&name).copied().filter(has_data) else {
            bail!(
                self.loc,
                "cannot import the global @{name}, which has no initial value: make it a parameter"
            );
        };
        let known = self.constant(global, data)?;
        let rank = |known: &Known| {
            if let Known::Array(array) = known { Some((array.shape.len(), array.element)) } else { None }
        };
        let expected = rank(&self.undefined(op.result())?);
        ensure!(
            rank(&known) == expected,
            self.loc,
            "expected the initial value of @{name} to have the global's type"
        );
        self.globals.insert(name, known.clone());
        Ok(known)
    }

    /// Makes two extents agree: by giving them one name, or else by a check at run time.
    pub(super) fn require_equal(&mut self, expected: &Expr, found: &Expr) -> Step<()> {
        let difference = expected - found;
        // In a branch the op may not run, and sizes that vary are the program's own business.
        if difference.is(0) || self.is_conditional() {
            return Ok(());
        }
        self.promote_parameters(&difference)?;
        if !difference.vars().is_empty() || self.extents.unify(expected, found) {
            return Ok(());
        }
        let [expected, found] = [expected, found].map(|extent| self.extents.resolve(extent));
        let message =
            format!("expected an extent of {}, found {}", self.ir.show(&expected), self.ir.show(&found));
        let agree = Cond::new(expected - found, Relation::Zero);
        match self.facts().decide(&agree) {
            Some(true) => Ok(()),
            Some(false) => bail!(self.loc, "{message}"),
            None => self.assert_that(Known::Holds(vec![agree]), message.into()),
        }
    }

    pub(super) fn is_conditional(&self) -> bool {
        let owner = self.ir.owner(self.current).expect("the block is in an op");
        std::iter::once(owner).chain(self.ir.ancestors(owner)).any(|op| self.ir.is::<tir::If>(op))
    }

    /// Starts again with the `index` parameters that an expression uses as extents, if there are any.
    pub(super) fn promote_parameters(&mut self, expr: &Expr) -> Step<()> {
        let parameters = self.ir.arguments(self.entry);
        let used: Vec<_> =
            expr.vars().iter().filter_map(|var| parameters.iter().position(|it| it == var)).collect();
        self.extents.counts.extend(&used);
        if used.is_empty() { Ok(()) } else { Err(Stop::Restart) }
    }

    /// A shape as a type may hold it.
    pub(super) fn fixed_shape(&mut self, shape: &[Expr]) -> Step<Vec<Expr>> {
        for extent in shape {
            self.promote_parameters(extent)?;
            let message = "expected sizes that follow from the parameters' shapes and `index` parameters";
            ensure!(extent.vars().is_empty(), self.loc, "{message}, found one that depends on data");
            if let Some(negative) = extent.as_constant().filter(|&size| size < 0) {
                bail!(self.loc, "expected a size of at least 0, found {negative}");
            }
        }
        let size = shape
            .iter()
            .filter_map(Expr::as_constant)
            .try_fold(512i64, |all, size| all.checked_mul(size.max(1)));
        ensure!(size.is_some(), self.loc, "the size of [{}] overflows", itertools::join(shape, ", "));
        Ok(shape.to_vec())
    }
}
