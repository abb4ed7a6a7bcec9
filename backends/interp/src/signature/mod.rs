//! What a function takes and gives, in a form that lowering does not change.

mod binding;
mod port;
mod random;

pub use binding::{Arguments, Extents};
pub use port::Port;
pub use random::Values;

use terrace_dialects::func::{self, EXTENT_ATTR};
use terrace_dialects::tir::{BufferType, RESULT_ATTR, written_parameters};
use terrace_ir::{Attr, Body, Loc, Name, Result, Symbol, Symbols, ensure};
use terrace_runtime::Array;

/// The parameters and results of a function. Buffers marked `tir.result` count as results, so
/// every stage of a program runs on the same [`Arguments`].
#[derive(Clone, Debug)]
pub struct Signature {
    /// The function.
    pub name: Name,
    /// Where it is declared.
    pub loc: Loc,
    /// Its parameters, without those that stand for results.
    pub parameters: Vec<Port>,
    /// Its result buffers, then the values that it returns.
    pub results: Vec<Port>,
}

impl Signature {
    /// The signature of a function of a verified module.
    pub fn of(module: &Body, name: Name) -> Result<Signature> {
        let symbols = Symbols::new(module);
        let (ir, function) = func::callee(&symbols, Symbol(name), Loc::UNKNOWN)?;
        let (loc, written) = (ir.loc(function), written_parameters(ir, &symbols));
        ensure!(
            function.entry(ir).is_some(),
            loc,
            "cannot run @{name}: expected a body, found only a declaration"
        );
        let (mut parameters, mut results) = (Vec::new(), Vec::new());
        for (position, &parameter) in function.parameters(ir).iter().enumerate() {
            let (attrs, loc, ty) =
                (function.parameter_attrs(ir, position), ir.value_loc(parameter), ir.ty(parameter));
            let label = ir.value_name(parameter).map_or(format!("%arg{position}"), |name| format!("%{name}"));
            if attrs.get(RESULT_ATTR).is_some() && BufferType::is(ty) {
                results.push(Port::new(format!("result {}", results.len()), loc, ty, true)?);
                continue;
            }
            ensure!(
                results.is_empty(),
                loc,
                "expected `{RESULT_ATTR}` buffers last, found {label} after one"
            );
            let extent =
                attrs.get(EXTENT_ATTR).and_then(Attr::as_str).filter(|_| ty.is_index()).map(Name::from);
            parameters.push(Port { extent, ..Port::new(label, loc, ty, written[position])? });
        }
        for &ty in function.result_types(ir) {
            results.push(Port::new(format!("result {}", results.len()), loc, ty, true)?);
        }
        Ok(Signature { name, loc, parameters, results })
    }

    /// The results, then the parameters that the function writes.
    pub fn outputs(&self) -> impl Iterator<Item = &Port> {
        self.results.iter().chain(self.parameters.iter().filter(|port| port.is_written))
    }

    /// The arrays of [`Signature::outputs`].
    pub fn output_arrays<'a>(&self, arguments: &'a Arguments) -> Vec<&'a Array> {
        let written = self.parameters.iter().zip(&arguments.parameters).filter(|(port, _)| port.is_written);
        arguments.results.iter().chain(written.map(|(_, array)| array)).collect()
    }

    /// The names of its extents, by first use.
    pub fn extent_names(&self) -> Vec<Name> {
        use itertools::Itertools;
        let ports = self.parameters.iter().chain(&self.results);
        ports
            .flat_map(|port| port.shape.iter().flat_map(|extent| extent.extents()).chain(port.extent))
            .unique()
            .collect()
    }
}
