//! Choosing the function to run.

use crate::Failure;
use itertools::Itertools;
use terrace_dialects::func::Func;
use terrace_ir::{Body, Name, Symbol};

/// The function of this name; without one, the only function, else the only public one.
pub fn entry_function(module: &Body, name: Option<&str>) -> Result<Name, Failure> {
    let functions = module.nested_bodies().filter_map(|(_, ir)| Some((ir, Func::of(ir)?)));
    let (mut defined, mut public) = (Vec::new(), Vec::new());
    for (ir, function) in functions.filter(|(ir, function)| function.entry(ir).is_some()) {
        defined.push(function.sym_name(ir));
        public.extend(ir.is_public(function.op()).then(|| function.sym_name(ir)));
    }
    let names = defined.iter().copied().map(Symbol).join(", ");
    match (name.map(|name| Name::from(name.strip_prefix('@').unwrap_or(name))), &defined[..], &public[..]) {
        (_, [], _) => Err(Failure::refused("expected a function with a body to run, found none")),
        (Some(name), ..) if defined.contains(&name) => Ok(name),
        (Some(name), ..) => {
            Err(Failure::usage(format!("expected one of {names} for --entry, found {}", Symbol(name))))
        }
        (None, &[only], _) | (None, _, &[only]) => Ok(only),
        (None, ..) => Err(Failure::usage(format!("choose a function with --entry: one of {names}"))),
    }
}
