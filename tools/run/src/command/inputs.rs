//! From `--input` and `--dim` to arguments.

use super::flags::Flags;
use crate::Failure;
use crate::literal::{is_literal, parse_literal};
use itertools::Itertools;
use std::path::Path;
use terrace_interp::{Arguments, Extents, Port, Signature};
use terrace_ir::{Body, Name, error};
use terrace_runtime::{Array, npy};

pub(super) fn arguments(flags: &Flags, module: &Body, signature: &Signature) -> Result<Arguments, Failure> {
    let known = dimensions(&flags.dim, signature)?;
    if flags.input.is_empty() {
        require_extents(signature, &known)?;
        return Ok(signature.random_arguments(module, &known, flags.seed.unwrap_or(0), flags.values())?);
    }
    let mut inputs = Vec::new();
    for (port, text) in signature.parameters.iter().zip(assign(&flags.input, signature)?) {
        inputs.push(text.map(|text| read(text, port, &known)).transpose()?);
    }
    let may_be_left_out = |port: &Port| port.is_written || port.extent.is_some();
    // A missing input is the better complaint, and binding makes it.
    if signature.parameters.iter().zip(&inputs).all(|(port, input)| input.is_some() || may_be_left_out(port))
    {
        require_extents(signature, &signature.infer_extents(&inputs, &known)?)?;
    }
    Ok(signature.bind(inputs, &known)?)
}

/// The extents of `--dim`, which must give a value to each of a function's.
pub fn given_extents(given: &[(Name, i64)], signature: &Signature) -> Result<Extents, Failure> {
    let extents = dimensions(given, signature)?;
    require_extents(signature, &extents).map(|()| extents)
}

fn dimensions(given: &[(Name, i64)], signature: &Signature) -> Result<Extents, Failure> {
    let names = signature.extent_names();
    if let Some((name, _)) = given.iter().find(|(name, _)| !names.contains(name)) {
        let known = if names.is_empty() { "none".into() } else { names.iter().join(", ") };
        let function = signature.name;
        return Err(Failure::usage(format!(
            "--dim names `{name}`, which is no extent of @{function}; it has: {known}"
        )));
    }
    if let Some(name) = given.iter().unique().map(|(name, _)| name).duplicates().next() {
        return Err(Failure::usage(format!("--dim gives `{name}` two values")));
    }
    Ok(given.iter().copied().unique().collect())
}

fn require_extents(signature: &Signature, extents: &Extents) -> Result<(), Failure> {
    let missing: Vec<_> =
        signature.extent_names().into_iter().filter(|&name| extents.get(name).is_none()).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let names = missing.iter().map(|name| format!("`{name}`")).join(", ");
    let flags = missing.iter().map(|name| format!("--dim {name}=N")).join(" ");
    Err(Failure::Usage(error!(signature.loc, "nothing gives a value to {names}: pass {flags}")))
}

/// The input of each parameter. Named ones come first, and the others fill the gaps in order.
fn assign<'a>(inputs: &'a [String], signature: &Signature) -> Result<Vec<Option<&'a str>>, Failure> {
    let (ports, function) = (&signature.parameters, signature.name);
    let (mut assigned, mut positional) = (vec![None; ports.len()], Vec::new());
    for input in inputs {
        let Some((name, value)) = input.split_once('=').filter(|_| !input.starts_with('[')) else {
            positional.push(input.as_str());
            continue;
        };
        let label = format!("%{}", name.strip_prefix('%').unwrap_or(name));
        match ports.iter().position(|port| port.label == label) {
            Some(at) if assigned[at].is_some() => {
                return Err(Failure::usage(format!("--input gives {label} twice")));
            }
            Some(at) => assigned[at] = Some(value),
            None if name.contains('/') || Path::new(input).exists() => positional.push(input),
            None => {
                let known = if ports.is_empty() {
                    "none".into()
                } else {
                    ports.iter().map(|port| &port.label).join(", ")
                };
                let message =
                    format!("--input names {label}, which is no parameter of @{function}; it has: {known}");
                return Err(Failure::usage(message));
            }
        }
    }
    let (expected, found) = (ports.len(), inputs.len());
    if found > expected {
        return Err(error!(
            signature.loc,
            "too many inputs for @{function}: expected at most {expected}, found {found}"
        )
        .into());
    }
    assigned
        .iter_mut()
        .filter(|input| input.is_none())
        .zip(positional)
        .for_each(|(gap, text)| *gap = Some(text));
    Ok(assigned)
}

fn read(text: &str, port: &Port, known: &Extents) -> terrace_ir::Result<Array> {
    if is_literal(text) {
        return parse_literal(text, port, known);
    }
    npy::load(Path::new(text))
        .map_err(|reason| error!(port.loc, "cannot read the input for {}: {reason}", port.label))
}
