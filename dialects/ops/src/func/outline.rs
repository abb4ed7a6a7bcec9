//! Copying statements into a function of their own.

use super::{EXTENT_ATTR, Func, Return};
use crate::tir::{BufferType, View, index_value};
use itertools::Itertools;
use terrace::{Attr, Body, Builder, Expr, Loc, Mapping, Name, Op, Place, Type, VISIBILITY, Value};

/// A private function with no results that is being made, and the arguments of its call.
pub struct Outline {
    /// One for each parameter so far.
    pub arguments: Vec<Value>,
    /// The function so far.
    pub body: Body,
    mapping: Mapping,
}

impl Outline {
    /// It starts with no parameters and does nothing.
    pub fn new(name: Name, loc: Loc) -> Outline {
        let mut body = Func::create(name, &[], &[], loc);
        body.set_attr(body.root(), VISIBILITY, Attr::string("private"));
        let entry = body.entry().expect("it was made with a block");
        Return::build(&mut Builder::new(&mut body, Place::End(entry), loc), &[]);
        Outline { arguments: Vec::new(), body, mapping: Mapping::default() }
    }

    /// Adds a parameter for a value. A temporary's extent may be below 0, which a parameter's may not, so that a
    /// buffer crosses as a view, whose extents `at_least_zero` gives.
    pub fn pass(&mut self, outside: &mut Builder<'_>, value: Value, at_least_zero: impl Fn(&Expr) -> Expr) {
        let ty = outside.ty(value);
        let clamped =
            |ty: BufferType| BufferType { shape: ty.shape.iter().map(at_least_zero).collect(), ..ty };
        let passed = BufferType::of(ty).map(clamped).map_or(ty, Type::from);
        let argument = if passed == ty { value } else { View::emit(outside, value, 0, passed) };
        let parameter = self.add(argument, passed, outside.value_name(value), outside.value_loc(value));
        let inside = if passed == ty { parameter } else { View::emit(&mut self.end(), parameter, 0, ty) };
        self.mapping.insert(value, inside);
    }

    /// Adds a parameter that binds an extent.
    pub fn pass_extent(&mut self, outside: &mut Builder<'_>, extent: Name) {
        let position = self.arguments.len();
        self.add(index_value(outside, &Expr::extent(extent)), Type::index(), Some(extent), outside.loc);
        self.function().set_parameter_attr(
            &mut self.body,
            position,
            EXTENT_ATTR,
            Some(Attr::string(&extent)),
        );
    }

    /// Appends copies of ops, which use only what has been passed or copied.
    pub fn copy(&mut self, outside: &Body, ops: impl IntoIterator<Item = Op>) {
        for original in ops {
            let copy = self.body.import_op(outside, original, &mut self.mapping);
            self.end().put(copy);
        }
    }

    /// Its op.
    pub fn function(&self) -> Func {
        Func::of(&self.body).expect("it was made as one")
    }

    fn add(&mut self, argument: Value, ty: Type, name: Option<Name>, loc: Loc) -> Value {
        let parameter = self.body.add_argument(self.body.entry().expect("it has a block"), ty, loc);
        self.body.set_value_name(parameter, name);
        self.function().update_type(&mut self.body, &[]);
        self.arguments.push(argument);
        parameter
    }

    fn end(&mut self) -> Builder<'_> {
        let last = self.body.entry().and_then(|entry| self.body.last_op(entry));
        Builder::before(&mut self.body, last.expect("it returns"))
    }
}

/// The extents that an op and all that it holds name, and those in the types of `values`.
pub fn extents_used(ir: &Body, top: Op, values: &[Value]) -> Vec<Name> {
    let mut names = Vec::new();
    let note = &mut |expr: &Expr| {
        names.extend(expr.extents());
        expr.clone()
    };
    for &value in values.iter().chain(ir.pre_order(top).flat_map(|op| ir.results(op))) {
        ir.ty(value).map_indices(note);
    }
    ir.pre_order(top).for_each(|op| _ = ir.attrs(op).map_indices(note));
    names.into_iter().sorted().dedup().collect()
}
