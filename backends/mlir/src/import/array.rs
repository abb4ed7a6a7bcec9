//! Tensors and memrefs alike, as a shape and a rule for each element.

use super::importer::{Importer, Step};
use super::known::Known;
use terrace_analysis::Facts;
use terrace_dialects::te::{Read, TensorType};
use terrace_dialects::{Shaped, arith, reads_as, tir};
use terrace_ir::{Body, Cond, Expr, Name, Type, Value, error};

#[derive(Clone, PartialEq)]
pub(super) struct Array {
    pub(super) shape: Vec<Expr>,
    pub(super) element: Type,
    pub(super) contents: Contents,
}

#[derive(Clone, PartialEq)]
pub(super) enum Contents {
    Undefined,
    /// One scalar is every element.
    Uniform(Box<Known>),
    /// Elements of a `!te.tensor` or a `!tir.buffer`, at subscripts that are written over [`axes`].
    Stored {
        storage: Value,
        subscripts: Vec<Expr>,
    },
}

/// Stand-ins for the subscripts of an array. No extent has such a name.
pub(super) fn axes(rank: usize) -> Vec<Expr> {
    (0..rank).map(|axis| Expr::extent(format!("${axis}"))).collect()
}

pub(super) fn axis_of(name: Name) -> Option<usize> {
    name.strip_prefix('$')?.parse().ok()
}

/// An expression over [`axes`], at a point.
pub(super) fn at_point(expr: &Expr, point: &[Expr]) -> Expr {
    expr.substitute_extents(|name| Some(point[axis_of(name)?].clone()))
}

/// The point at a row-major position, which is taken to be in range.
pub(super) fn delinearize(position: &Expr, shape: &[Expr]) -> Vec<Expr> {
    let subscript = |(axis, extent): (usize, &Expr)| {
        let quotient = position.floor_div(shape[axis + 1..].iter().product::<Expr>());
        let is_outermost = !extent.is(1) && shape[..axis].iter().all(|outer| outer.is(1));
        if is_outermost { quotient } else { quotient.modulo(extent) }
    };
    shape.iter().enumerate().map(subscript).collect()
}

impl Array {
    pub(super) fn whole(ir: &Body, storage: Value) -> Array {
        let Shaped { shape, element } = Shaped::of(ir.ty(storage)).expect("a tensor or a buffer");
        Array { contents: Contents::Stored { storage, subscripts: axes(shape.len()) }, shape, element }
    }

    pub(super) fn uniform(shape: Vec<Expr>, element: Type, scalar: Known) -> Array {
        Array { shape, element, contents: Contents::Uniform(scalar.into()) }
    }

    /// The type of a value read from it.
    pub(super) fn scalar(&self) -> Type {
        reads_as(self.element).expect("elements are numbers")
    }

    pub(super) fn storage(&self) -> Option<Value> {
        if let Contents::Stored { storage, .. } = self.contents { Some(storage) } else { None }
    }

    pub(super) fn subscripts(&self) -> &[Expr] {
        if let Contents::Stored { subscripts, .. } = &self.contents { subscripts } else { &[] }
    }

    /// Its storage, if it is all of that in the same order.
    pub(super) fn as_whole(&self, ir: &Body) -> Option<Value> {
        let whole = Array::whole(ir, self.storage()?);
        let is_same =
            |((own, plain), extent): ((&Expr, &Expr), &Expr)| own == plain || (extent.is(1) && own.is(0));
        let is_in_order = self.subscripts().iter().zip(whole.subscripts()).zip(&whole.shape).all(is_same);
        self.storage().filter(|_| is_in_order && whole.shape == self.shape && whole.element == self.element)
    }

    /// An array of another shape, whose element at [`axes`] is this one's at `point`.
    pub(super) fn view(&self, shape: Vec<Expr>, point: &[Expr]) -> Array {
        let mut contents = self.contents.clone();
        if let Contents::Stored { subscripts, .. } = &mut contents {
            let bounds: Vec<_> =
                axes(shape.len()).into_iter().zip(&shape).map(|(at, end)| Cond::lt(at, end)).collect();
            let facts = Facts::default().with(&bounds);
            subscripts
                .iter_mut()
                .for_each(|subscript| *subscript = facts.simplify(&at_point(subscript, point)));
        }
        Array { shape, element: self.element, contents }
    }

    /// The subscripts in its storage of the element at a point.
    pub(super) fn locate(&self, point: &[Expr]) -> Vec<Expr> {
        self.subscripts().iter().map(|subscript| at_point(subscript, point)).collect()
    }
}

impl Importer<'_, '_> {
    pub(super) fn read(&mut self, array: &Array, point: &[Expr]) -> Known {
        match &array.contents {
            Contents::Undefined => Known::zero(array.element),
            Contents::Uniform(scalar) => (**scalar).clone(),
            Contents::Stored { storage, .. } => {
                Known::Value(self.access(*storage, &array.locate(point), &[], None))
            }
        }
    }

    pub(super) fn read_value(&mut self, array: &Array, point: &[Expr]) -> Value {
        let known = self.read(array, point);
        self.emit(&known)
    }

    /// The element at a point where the conditions hold, and elsewhere another value.
    pub(super) fn read_if(
        &mut self,
        array: &Array,
        point: &[Expr],
        guard: Vec<Cond>,
        otherwise: Value,
    ) -> Value {
        let facts = self.facts();
        let guard = facts.residue(guard);
        if guard.is_empty() {
            return self.read_value(array, point);
        } else if !facts.with(&guard).is_possible() {
            return otherwise;
        } else if let Some(storage) = array.storage() {
            return self.access(storage, &array.locate(point), &guard, Some(otherwise));
        }
        let (holds, inside) = (self.emit(&Known::Holds(guard)), self.read_value(array, point));
        arith::Select::emit(&mut self.builder(), holds, inside, otherwise)
    }

    fn access(
        &mut self,
        storage: Value,
        subscripts: &[Expr],
        guard: &[Cond],
        otherwise: Option<Value>,
    ) -> Value {
        let builder = &mut self.builder();
        match TensorType::is(builder.ty(storage)) {
            true => Read::emit(builder, storage, subscripts, guard, otherwise),
            false => tir::Load::emit(builder, storage, subscripts, guard, otherwise),
        }
    }

    /// The buffer that an array lies in, for an op that writes it.
    pub(super) fn writable(&self, array: &Array) -> Step<Value> {
        let fault =
            || error!(self.loc, "cannot import a write to a global or a constant: make it a parameter");
        let buffer = array.storage().ok_or_else(fault)?;
        match self.ir.defined_by::<tir::Constant>(tir::storage_of(&self.ir, buffer)) {
            Some(constant) => Err(fault().with_note(self.ir.loc(constant), "it is first read here").into()),
            None => Ok(buffer),
        }
    }

    pub(super) fn write(&mut self, array: &Array, point: &[Expr], value: Value) -> Step<()> {
        let buffer = self.writable(array)?;
        tir::Store::build(&mut self.builder(), value, buffer, &array.locate(point));
        Ok(())
    }
}
