//! Functions and calls. A function takes its parameters, then the extents that their shapes give, then a
//! pointer for each result.

use super::super::{Printer, Unit};
use super::Side;
use crate::term::Term;
use crate::text::comment;
use crate::types::CType;
use itertools::Itertools;
use terrace_dialects::func::{Func, call_extents, extent_bindings};
use terrace_dialects::hls::{Dataflow, Ip, Port, Stage, StreamType};
use terrace_dialects::rt;
use terrace_dialects::tir::{BufferType, written_parameters};
use terrace_ir::{Body, Name, Op, Result, Symbol, Type, Value, ensure};

/// How a function takes a parameter or gives a result.
#[derive(Clone)]
pub(crate) struct Passing {
    /// The number, or the element of a buffer or a stream.
    pub element: Type,
    /// The same in C++.
    pub spelled: String,
    pub is_pointer: bool,
    /// The type that an array of arrays decays to.
    pub rows: Option<String>,
    pub is_written: bool,
}

/// A function that has been printed.
#[derive(Clone)]
pub(crate) struct Callee {
    pub symbol: Symbol,
    pub name: String,
    /// Its declaration, without the semicolon.
    pub head: String,
    pub parameters: Vec<Passing>,
    pub extents: Vec<Name>,
    pub results: Vec<Passing>,
}

impl<'a> Unit<'a> {
    /// A root has its name already, and is not static.
    pub(super) fn add_hardware_function(
        &mut self,
        ir: &'a Body,
        function: Func,
        root: Option<String>,
    ) -> Result<()> {
        let (symbol, loc, design) = (Symbol(function.sym_name(ir)), ir.loc(function), self.design());
        let (is_top, linkage) =
            (root.is_some() && design.side == Side::Chip, if root.is_some() { "" } else { "static " });
        let name = root.unwrap_or_else(|| design.globals.claim(&symbol.0));
        design.outlined.clear();
        for op in ir.pre_order(ir.root()) {
            let stage = ir.cast::<Stage>(op).map(|stage| format!("{}_stage", stage.name(ir)));
            let wish = stage.or_else(|| ir.is::<Dataflow>(op).then(|| format!("{name}_dataflow")));
            design.outlined.extend(wish.map(|wish| (op, design.globals.claim(&wish))));
        }
        let written = written_parameters(ir, design.symbols);
        self.names = design.globals.clone();
        let printer = &mut Printer::new(self, ir);
        let (mut declarations, mut parameters, mut results) = (Vec::new(), Vec::new(), Vec::new());
        for (position, (&value, is_written)) in function.parameters(ir).iter().zip(written).enumerate() {
            let (name, declaration) = printer.parameter(value, is_written)?;
            let port = Port::among(function.parameter_attrs(ir, position));
            let outside = is_top.then(|| printer.port_pragma(Some(value), &name, port)).transpose()?;
            let buffer = BufferType::of(ir.ty(value));
            let mut passing = printer.scalar_passing(ir.ty(value));
            if let Some(BufferType { element, .. }) = buffer {
                printer.buffer_directives(value, outside);
                let (item, rows) = (printer.buffers[&value].item, printer.row_pointer(value));
                passing = Passing {
                    element,
                    spelled: printer.spell().ty(item),
                    is_pointer: true,
                    rows,
                    is_written,
                };
            }
            declarations.push(declaration);
            parameters.push(passing);
        }
        let (mut extents, mut registers) = (Vec::new(), Vec::new());
        for binding in extent_bindings(ir, function) {
            if binding.axis.is_none() {
                let given = printer.terms[&function.parameters(ir)[binding.parameter]].clone();
                printer.extents.insert(binding.name, given);
                continue;
            }
            let (name, declaration) = printer.extent_parameter(binding.name);
            declarations.push(declaration);
            extents.push(binding.name);
            registers.push((name, None));
        }
        let (mut destinations, ports) = (Vec::new(), function.res_attrs(ir).unwrap_or_default());
        for (position, &ty) in function.result_types(ir).iter().enumerate() {
            printer.check_type(ty, loc)?;
            ensure!(
                !BufferType::is(ty),
                loc,
                "expected numbers as results, as storage ends with its block, found {ty}"
            );
            let (name, passing) = (printer.unit.names.claim("result"), printer.scalar_passing(ty));
            declarations.push(format!("{} *{name}", passing.spelled));
            destinations.push(format!("*{name}"));
            results.push(Passing { is_pointer: true, is_written: true, ..passing });
            registers.push((name, ports.get(position).copied().and_then(Port::among)));
        }
        for (name, port) in registers.into_iter().chain([("return".into(), None)]).filter(|_| is_top) {
            printer.port_pragma(None, &name, port)?;
        }
        let entry = function.entry(ir).expect("checked to have a body");
        printer.block(entry, |printer, values| printer.assign(destinations, values))?;
        let (head, body) = (format!("void {name}({})", declarations.join(", ")), printer.out.finish().0);
        self.add_function(&format!(
            "{}\n{linkage}{head} {{\n{body}}}",
            comment(&format!("{symbol}, from {loc}"))
        ));
        self.design().callees.insert(symbol, Callee { symbol, name, head, parameters, extents, results });
        Ok(())
    }
}

impl Printer<'_, '_> {
    /// Receives a value as a parameter, and returns its name and its declaration.
    pub(super) fn parameter(&mut self, value: Value, is_written: bool) -> Result<(String, String)> {
        let (name, ty) = (self.name(value, "argument"), self.ir.ty(value));
        self.check_type(ty, self.ir.value_loc(value))?;
        let declaration = match StreamType::of(ty) {
            Some(stream) => {
                self.wiring.streams.insert(value, name.clone());
                self.stream_parameter(&stream, &name)
            }
            None if BufferType::is(ty) => self.array_parameter(value, &name, is_written),
            None => {
                self.receive(value, &name);
                format!("{} {name}", self.scalar_passing(ty).spelled)
            }
        };
        Ok((name, declaration))
    }

    /// The same for an extent.
    pub(super) fn extent_parameter(&mut self, extent: Name) -> (String, String) {
        let name = self.unit.names.claim(&extent);
        self.extents.insert(extent, Term::primary(&name, CType::INDEX));
        let declaration = format!("{} {name}", self.spell().ty(CType::INDEX));
        (name, declaration)
    }

    /// It is spelled only if it is a number.
    fn scalar_passing(&mut self, element: Type) -> Passing {
        let held = terrace_dialects::number_width(element).map(|_| self.spell().type_of(element));
        let spelled = held.map(|held| self.spell().ty(held)).unwrap_or_default();
        Passing { element, spelled, is_pointer: false, rows: None, is_written: false }
    }

    /// A value for a parameter of its own type.
    pub(super) fn argument(&mut self, value: Value) -> String {
        let whole = self.buffers.get(&value).map(|buffer| &buffer.name).or(self.wiring.streams.get(&value));
        whole.cloned().unwrap_or_else(|| self.canonical(value).text)
    }

    pub(super) fn call_in_hardware(&mut self, op: Op) -> Result<()> {
        let (ir, design) = (self.ir, self.unit.design());
        let callee = design.callees[&rt::callee_of(ir, op).expect("matched as a call")].clone();
        let extents =
            call_extents(ir, op, design.symbols.body(callee.symbol.0).expect("it has been printed"))?;
        let mut arguments = Vec::new();
        for (&value, passing) in ir.plain_operands(op).iter().zip(&callee.parameters) {
            arguments.push(match passing.is_pointer {
                true => self.array_argument(value, passing.rows.as_deref()),
                false => self.argument(value),
            });
        }
        arguments.extend(callee.extents.iter().map(|name| self.index(&extents[name]).text));
        arguments.extend(ir.results(op).iter().map(|&result| format!("&{}", self.variable(result))));
        self.statement(format!("{}({});", callee.name, arguments.join(", ")));
        Ok(())
    }

    pub(super) fn call_ip(&mut self, ip: Ip) {
        let ir = self.ir;
        self.unit.design().printed.includes.push((ip.source(ir).to_string(), ir.loc(ip)));
        let arguments = ip.values(ir).iter().map(|&value| self.argument(value)).join(", ");
        let target =
            ip.returned(ir).filter(|&value| ir.is_used(value)).map(|value| self.variable(value) + " = ");
        self.statement(format!("{}::{}({arguments});", target.unwrap_or_default(), ip.name(ir)));
    }
}
