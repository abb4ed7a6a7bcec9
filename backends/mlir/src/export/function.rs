//! Functions and calls. Upstream's types have `?` for each named extent, so a function measures its parameters.

use super::writer::{Theirs, Writer, type_text};
use crate::import::SHAPE_ATTR;
use itertools::Itertools;
use melior::ir::{Region, ValueLike};
use terrace_dialects::Shaped;
use terrace_dialects::func::{EXTENT_ATTR, Func, callee, extent_bindings};
use terrace_dialects::tir::{BufferType, RESULT_ATTR, View, written_parameters};
use terrace_ir::syntax::Parameter;
use terrace_ir::{Attr, Dict, Expr, Op, Result, Symbol, Type, ensure};

fn texts(types: &[Type]) -> Vec<String> {
    types.iter().copied().map(type_text).collect()
}

impl<'c> Writer<'c> {
    pub(super) fn function(&mut self, function: Func) -> Result<()> {
        let (ir, root) = (self.ir, self.ir.root());
        let (inputs, results) = (function.input_types(ir), function.result_types(ir));
        inputs.iter().chain(results).try_for_each(|&ty| self.check_type(ty))?;
        ensure!(ir.blocks_of(root).count() <= 1, self.loc, "cannot export a function of several blocks");
        let body = match function.entry(ir) {
            None => Region::new(),
            Some(entry) => self.region(&texts(inputs), "func.return", |this, parameters| {
                this.bind(ir.arguments(entry), parameters);
                this.measure(function, parameters);
                this.ops(entry)
            })?,
        };
        let signature = format!("({}) -> ({})", texts(inputs).join(", "), texts(results).join(", "));
        let marks = (0..inputs.len()).map(|position| self.marks(function, position)).collect_vec();
        let mut attrs = vec![("function_type", signature)];
        attrs.extend(
            marks.iter().any(|marks| !marks.is_empty()).then(|| ("arg_attrs", marks.to_attr().to_string())),
        );
        let kept = ["sym_name", "sym_visibility", "no_inline"].into_iter();
        attrs.extend(kept.filter_map(|name| Some((name, ir.attr(root, name)?.to_string()))));
        self.add("func.func", &[], &[], &attrs, vec![body]);
        Ok(())
    }

    /// What the importer needs to give a parameter its extents and its role again.
    fn marks(&self, function: Func, position: usize) -> Dict {
        let own = function.parameter_attrs(self.ir, position);
        let shape = Shaped::of(function.input_types(self.ir)[position]).map(|shaped| shaped.shape);
        let named = shape.filter(|shape| shape.iter().any(|extent| extent.as_constant().is_none()));
        let marks =
            Dict::default().with(SHAPE_ATTR, named.map(|shape| Attr::string(&shape.iter().join(", "))));
        marks.with(EXTENT_ATTR, own.get(EXTENT_ATTR)).with(RESULT_ATTR, own.get(RESULT_ATTR))
    }

    fn measure(&mut self, function: Func, parameters: &[Theirs<'c>]) {
        for binding in extent_bindings(self.ir, function) {
            let mut given = parameters[binding.parameter];
            if let Some(axis) = binding.axis {
                let is_buffer = BufferType::is(function.input_types(self.ir)[binding.parameter]);
                let axis = self.index(&(axis as i64).into());
                given = self.value(
                    if is_buffer { "memref.dim" } else { "tensor.dim" },
                    &[given, axis],
                    "index",
                    &[],
                );
            }
            // For a moment the name stands for the size that gives it.
            self.extents.insert(binding.name, given);
            let value = self.index(&(Expr::extent(binding.name) - binding.offset).floor_div(binding.scale));
            self.extents.insert(binding.name, value);
        }
    }

    /// The same array under a type with more or fewer static sizes.
    fn cast(&mut self, array: Theirs<'c>, ty: String) -> Theirs<'c> {
        let name = if ty.starts_with("memref") { "memref.cast" } else { "tensor.cast" };
        if array.r#type().to_string() == ty { array } else { self.value(name, &[array], ty, &[]) }
    }

    pub(super) fn call(&mut self, op: Op) -> Result<Vec<Theirs<'c>>> {
        let ir = self.ir;
        let symbol = ir.attr(op, "callee").and_then(Symbol::from_attr).expect("a call has a callee");
        let (body, function) = callee(self.symbols, symbol, self.loc)?;
        let (inputs, results) = (function.input_types(body), function.result_types(body));
        inputs.iter().chain(results).try_for_each(|&ty| self.check_type(ty))?;
        let (written, mut arguments, mut copies) =
            (written_parameters(body, self.symbols), Vec::new(), Vec::new());
        for (position, (&argument, ty)) in ir.operands(op).iter().zip(texts(inputs)).enumerate() {
            let mut passed = self.get(argument);
            // A parameter has no offset. A copy does as well, since what is written overlaps nothing.
            if ir.defined_by::<View>(argument).is_some() {
                let copy = self.allocate(ir.ty(argument));
                self.statement("memref.copy", &[passed, copy], &[]);
                copies.push((copy, written.get(position).is_none_or(|&it| it).then_some(passed)));
                passed = copy;
            }
            arguments.push(self.cast(passed, ty));
        }
        let mut attrs = vec![("callee", symbol.to_attr().to_string())];
        attrs.extend(ir.attr(op, "no_inline").map(|flag| ("no_inline", flag.to_string())));
        let returned = self.add("func.call", &arguments, &texts(results), &attrs, Vec::new());
        for (copy, view) in copies {
            view.into_iter().for_each(|view| self.statement("memref.copy", &[copy, view], &[]));
            self.statement("memref.dealloc", &[copy], &[]);
        }
        Ok(returned
            .into_iter()
            .zip(self.types_of(ir.results(op)))
            .map(|(result, ty)| self.cast(result, ty))
            .collect())
    }
}
