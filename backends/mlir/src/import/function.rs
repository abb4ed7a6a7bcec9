//! One function: its parameters, its results, and the calls that are inlined into it.

use super::array::Array;
use super::extents::Extents;
use super::importer::{Importer, Mode, Step, Stop};
use super::known::Known;
use super::program::{Program, callee, is_public, symbol_name};
use crate::upstream::{ArrayType, Attribute, Op, Ty, Val};
use terrace_dialects::func::{EXTENT_ATTR, Func, Return};
use terrace_dialects::te::TensorType;
use terrace_dialects::tir::{Alloc, BufferType, RESULT_ATTR};
use terrace_dialects::{Shaped, reads_as};
use terrace_ir::{Atom, Attr, Body, Expr, Name, Symbol, Type, Value, bail, ensure};
use terrace_passes::general::eliminate_common_subexpressions;

/// On a tensor or memref parameter, `{te.shape = "n, n + 1"}` gives the extent of each axis.
pub(crate) const SHAPE_ATTR: &str = "te.shape";

pub(super) fn import_function<'m>(program: &Program<'m>, function: Op<'m>, mode: Mode) -> Step<Body> {
    let mut extents = Extents::default();
    loop {
        let mut importer = Importer::new(program, function, mode, extents);
        let outcome = importer.function(function);
        let Importer { mut ir, checks, extents: learnt, .. } = importer;
        extents = learnt;
        // Even a refusal may come only of extents that were not yet known to be equal.
        if extents.finish_attempt() || matches!(outcome, Err(Stop::Restart)) {
            continue;
        }
        outcome?;
        if mode != Mode::Stages {
            terrace_passes::recover::recover(&mut ir)?;
        }
        eliminate_common_subexpressions(&mut ir);
        checks.into_iter().for_each(|check| super::generic::skip_unused_axes(&mut ir, check));
        return Ok(ir);
    }
}

impl<'m> Importer<'_, 'm> {
    fn signature(&self) -> Func {
        Func::of(&self.ir).expect("the body is a function")
    }

    fn function(&mut self, function: Op<'m>) -> Step<()> {
        let attrs = function.optional_attr("arg_attrs").map(Attribute::elements).unwrap_or_default();
        for (position, argument) in function.body().arguments().into_iter().enumerate() {
            self.parameter(position, argument, |name| attrs.get(position)?.entry(name))?;
        }
        if !is_public(function) {
            self.signature().set_sym_visibility(&mut self.ir, Some("private".into()));
        }
        self.calls.extend(symbol_name(function));
        let exit = self.block(function.body())?;
        self.at(exit);
        let mut returned = Vec::new();
        for result in exit.operands() {
            self.stage_name =
                result.definition().and(self.name_of(result)).unwrap_or_else(|| "result".into());
            match self.mode {
                Mode::Stages => returned.push(self.returned_value(result)?),
                Mode::Loops { .. } => self.result_parameter(result)?,
            }
        }
        Return::build(&mut self.builder(), &returned);
        let (signature, types) = (self.signature(), self.ir.types(&returned));
        signature.update_type(&mut self.ir, &types);
        Ok(())
    }

    fn add_parameter(&mut self, ty: Type, name: Name, attr: Option<(&str, Attr)>) -> Value {
        let (signature, value) = (self.signature(), self.ir.add_argument(self.entry, ty, self.loc));
        self.ir.set_value_name(value, name);
        if let Some((name, attr)) = attr {
            signature.update_type(&mut self.ir, &[]);
            let last = signature.parameters(&self.ir).len() - 1;
            signature.set_parameter_attr(&mut self.ir, last, name, Some(attr));
        }
        value
    }

    fn parameter(
        &mut self,
        position: usize,
        argument: Val<'m>,
        attr: impl Fn(&str) -> Option<Attribute<'m>>,
    ) -> Step<()> {
        self.move_to(argument.location());
        let name = self.name_of(argument).unwrap_or_else(|| format!("arg{position}").into());
        let given = attr(EXTENT_ATTR).and_then(Attribute::name);
        let known = match self.ty(argument)? {
            Ty::Number(ty)
                if ty.is_index() && (given.is_some() || self.extents.counts.contains(&position)) =>
            {
                let extent = match given {
                    Some(given) => self.written_shape(given, 1, true)?.remove(0),
                    None => self.extents.fresh(&name, true),
                };
                let Some(&Atom::Extent(bound)) = extent.as_atom() else {
                    bail!(self.loc, "expected a name in `{EXTENT_ATTR}`, found {extent}");
                };
                self.add_parameter(ty, name, Some((EXTENT_ATTR, Attr::string(&bound))));
                Known::Index(extent, ty)
            }
            Ty::Number(ty) => Known::Value(self.add_parameter(reads_as(ty).unwrap_or(ty), name, None)),
            Ty::Array(ty) => {
                let shape = self.parameter_shape(name, &ty, attr(SHAPE_ATTR).and_then(Attribute::name))?;
                let ours = match self.mode {
                    Mode::Stages => TensorType { shape, element: ty.element }.into(),
                    Mode::Loops { .. } => BufferType::from(Shaped { shape, element: ty.element }).into(),
                };
                let mark =
                    attr(RESULT_ATTR).filter(|_| argument.is_memref()).map(|_| (RESULT_ATTR, Attr::unit()));
                let value = self.add_parameter(ours, name, mark);
                self.relaid.extend((!ty.is_dense).then_some(value));
                Known::Array(Array::whole(&self.ir, value))
            }
        };
        self.bind(argument, known)
    }

    fn parameter_shape(&mut self, name: Name, ty: &ArrayType, written: Option<Name>) -> Step<Vec<Expr>> {
        if let Some(written) = written {
            return self.written_shape(written, ty.sizes.len(), false);
        }
        let extent = |(axis, size): (usize, &Option<i64>)| {
            size.map_or_else(|| self.extents.fresh(&format!("{name}_{axis}"), false), Expr::from)
        };
        Ok(ty.sizes.iter().enumerate().map(extent).collect())
    }

    /// Reads extents that an attribute spells in our own syntax.
    fn written_shape(&mut self, text: Name, rank: usize, is_count: bool) -> Step<Vec<Expr>> {
        let declaration = format!("func.func private @f(!te.tensor<[{text}], i1>)");
        let shape = terrace_parser::parse_text(SHAPE_ATTR, &declaration).ok().and_then(|module| {
            let (_, body) = module.nested_bodies().next()?;
            Some(Shaped::of(*Func::of(body)?.input_types(body).first()?)?.shape)
        });
        let Some(shape) = shape.filter(|shape| shape.len() == rank) else {
            bail!(self.loc, "expected {rank} extents, such as `n` or `2 * n + 1`, found {text:?}");
        };
        shape.iter().flat_map(Expr::extents).for_each(|name| self.extents.declare(name, is_count));
        Ok(shape.iter().map(|extent| self.extents.resolve(extent)).collect())
    }

    fn returned_value(&mut self, result: Val<'m>) -> Step<Value> {
        let Known::Array(array) = self.known(result).clone() else { return Ok(self.value(result)) };
        if let Some(tensor) = array.as_whole(&self.ir) {
            return Ok(tensor);
        }
        self.move_to(result.location());
        Ok(self.materialize(&array)?.storage().expect("it was just stored"))
    }

    /// Gives a result a trailing parameter, which takes the place of its buffer where it can.
    fn result_parameter(&mut self, result: Val<'m>) -> Step<()> {
        let array = match self.known(result).clone() {
            Known::Array(array) => array,
            scalar => {
                let element = self.number_type(result)?;
                ensure!(
                    element.lanes().is_none(),
                    self.loc,
                    "cannot import a vector as a result: store it in a memref"
                );
                Array::uniform(Vec::new(), element, scalar)
            }
        };
        let (shape, element) = (self.fixed_shape(&array.shape)?, array.element);
        let ty = BufferType::from(Shaped { shape, element }).into();
        let parameter = self.add_parameter(ty, self.stage_name, Some((RESULT_ATTR, Attr::unit())));
        let whole = array.as_whole(&self.ir).and_then(|buffer| self.ir.defined_by::<Alloc>(buffer));
        let Some(alloc) = whole.filter(|alloc| !alloc.overread(&self.ir)) else {
            return self.copy_as_it_is(&array, &Array::whole(&self.ir, parameter));
        };
        let buffer = alloc.buffer(&self.ir);
        self.values.values_mut().for_each(|known| known.replace_storage(buffer, parameter));
        self.ir.replace_op(alloc, &[parameter]);
        Ok(())
    }

    /// Imports the callee's body in the call's place.
    pub(super) fn call(&mut self, op: Op<'m>) -> Step<Vec<Known>> {
        let name = callee(op).expect("a call has a callee");
        let Some(body) = self.program.symbols.get(&name).and_then(|function| function.entry(0)) else {
            bail!(self.loc, "cannot import a call of {}, which has no body", Symbol(name));
        };
        ensure!(!self.calls.contains(&name), self.loc, "cannot import a recursive call of {}", Symbol(name));
        let (loc, arguments) = (self.loc, self.all_known(&op.operands()));
        self.calls.push(name);
        let results = self.region(body, arguments).map_err(|stop| match stop {
            Stop::Refused(fault) => fault.with_note(loc, "called here").into(),
            other => other,
        });
        self.calls.pop();
        results
    }
}
