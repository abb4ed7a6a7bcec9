//! Binding arrays to parameters.

use super::{Port, Signature};
use itertools::Itertools;
use terrace_dialects::func::{EXTENT_ATTR, ExtentBinding, Func, extent_bindings};
use terrace_dialects::te::TensorType;
use terrace_ir::{Atom, Attr, Diagnostic, Expr, Loc, Name, Result, Type, bail, ensure, error};
use terrace_runtime::{Array, DType};

/// Results start as this byte, so that an element which a target leaves out does not pass as zero.
const UNSET_BYTE: u8 = 0x7b;

/// The values of named extents.
#[derive(Clone, Default, Debug)]
pub struct Extents(Vec<Bound>);

#[derive(Clone, Debug)]
struct Bound {
    name: Name,
    value: i64,
    /// The parameter that gave it, and in what way.
    source: Option<(Loc, String)>,
}

impl Extents {
    /// The value of one extent.
    pub fn get(&self, name: Name) -> Option<i64> {
        self.find(name).map(|bound| bound.value)
    }

    fn find(&self, name: Name) -> Option<&Bound> {
        self.0.iter().find(|bound| bound.name == name)
    }

    /// Each name with its value.
    pub fn iter(&self) -> impl Iterator<Item = (Name, i64)> {
        self.0.iter().map(|bound| (bound.name, bound.value))
    }

    /// The value of an expression of extents, unless one is missing or it overflows.
    pub fn evaluate(&self, expr: &Expr) -> Option<i64> {
        expr.evaluate(&mut |atom| if let Atom::Extent(name) = atom { self.get(*name) } else { None })
    }

    /// Says where the extents of `expr` got their values.
    fn explain(&self, expr: &Expr, fault: Diagnostic) -> Diagnostic {
        expr.extents().into_iter().filter_map(|name| self.find(name)).fold(fault, |fault, bound| {
            let Bound { name, value, source } = bound;
            match source {
                Some((loc, reason)) => fault.with_note(*loc, format!("{name} = {value}, since {reason}")),
                None => fault.with_note(Loc::UNKNOWN, format!("{name} = {value} was asked for")),
            }
        })
    }
}

impl FromIterator<(Name, i64)> for Extents {
    fn from_iter<I: IntoIterator<Item = (Name, i64)>>(values: I) -> Extents {
        Extents(values.into_iter().map(|(name, value)| Bound { name, value, source: None }).collect())
    }
}

/// All that one call reads and writes. A scalar is an array of rank zero.
#[derive(Debug)]
pub struct Arguments {
    /// The values of the function's extents.
    pub extents: Extents,
    /// One for each of [`Signature::parameters`].
    pub parameters: Vec<Array>,
    /// One for each of [`Signature::results`], which a run fills.
    pub results: Vec<Array>,
}

impl Arguments {
    /// A copy, for another run on the same inputs.
    pub fn try_clone(&self) -> Result<Arguments> {
        let copy = |arrays: &[Array]| -> Result<Vec<Array>> {
            arrays
                .iter()
                .map(|array| array.try_clone().map_err(|reason| error!(Loc::UNKNOWN, "{reason}")))
                .collect()
        };
        Ok(Arguments {
            extents: self.extents.clone(),
            parameters: copy(&self.parameters)?,
            results: copy(&self.results)?,
        })
    }
}

impl Signature {
    /// The extents that `known` and the given inputs decide, which may not be all of them.
    pub fn infer_extents(&self, inputs: &[Option<Array>], known: &Extents) -> Result<Extents> {
        let (expected, found) = (self.parameters.len(), inputs.len());
        ensure!(found <= expected, self.loc, "expected {expected} inputs for @{}, found {found}", self.name);
        let given =
            self.parameters.iter().zip(inputs).filter_map(|(port, array)| Some((port, array.as_ref()?)));
        let given: Vec<(&Port, &Array)> = given.collect();
        given.iter().try_for_each(|(port, array)| port.check_kind(array))?;
        if let Some((name, value)) = known.iter().find(|(_, value)| *value < 0) {
            bail!(self.loc, "expected at least 0 for the extent `{name}`, found {value}");
        }
        let mut extents = known.clone();
        for ExtentBinding { name, parameter, axis, scale, offset } in bindings(&given, known) {
            let (port, array) = given[parameter];
            let (found, place) = port.given_size(array, axis);
            let scaled = i128::from(found) - i128::from(port.evaluate(&offset, &extents)?);
            let value =
                i64::try_from(scaled / i128::from(scale)).ok().filter(|_| scaled % i128::from(scale) == 0);
            let Some(value @ 0..) = value else {
                let size = Expr::extent(name) * scale + &offset;
                let fault = error!(
                    port.loc,
                    "expected {size} for {place}, with a whole `{name}` of at least 0, found {found}"
                );
                return Err(extents.explain(&offset, fault));
            };
            extents.0.push(Bound { name, value, source: Some((port.loc, format!("{place} is {found}"))) });
        }
        Ok(extents)
    }

    /// Checks the inputs against the parameters, and makes room for the results. A written buffer
    /// that has no input starts as zeros.
    pub fn bind(&self, mut inputs: Vec<Option<Array>>, known: &Extents) -> Result<Arguments> {
        let extents = self.infer_extents(&inputs, known)?;
        inputs.resize_with(self.parameters.len(), || None);
        let found = inputs.iter().flatten().count();
        let mut parameters = Vec::new();
        for (port, input) in self.parameters.iter().zip(inputs) {
            let array = match (input, port.extent.and_then(|name| extents.get(name))) {
                (Some(array), _) => port.adopt(array),
                (None, Some(value)) => {
                    Array::from_slice(&[], &[value]).map_err(|reason| error!(port.loc, "{reason}"))?
                }
                (None, None) if port.is_written => port.zeros(&port.sizes(&extents)?)?,
                (None, None) => {
                    let expected = self.parameters.iter().filter(|port| !port.is_written).count();
                    bail!(
                        port.loc,
                        "expected an input for {}: @{} needs {expected}, found {found}",
                        port.label,
                        self.name
                    )
                }
            };
            port.check_sizes(&array, &extents)?;
            parameters.push(array);
        }
        let mut results = Vec::new();
        for port in &self.results {
            let mut array = port.zeros(&port.sizes(&extents)?)?;
            array.bytes_mut().fill(UNSET_BYTE);
            results.push(array);
        }
        Ok(Arguments { extents, parameters, results })
    }

    /// Checks arguments that may have been bound for another stage of the function.
    pub fn check(&self, arguments: &Arguments) -> Result<()> {
        let lists = [
            ("parameters", &self.parameters, &arguments.parameters),
            ("results", &self.results, &arguments.results),
        ];
        for (what, ports, arrays) in lists {
            let (expected, found) = (ports.len(), arrays.len());
            ensure!(
                expected == found,
                self.loc,
                "expected arrays for {expected} {what} of @{}, found {found}",
                self.name
            );
            for (port, array) in ports.iter().zip(arrays) {
                port.check_kind(array)?;
                let (expected, found) = (port.sizes(&arguments.extents)?, port.sizes_of(array));
                ensure!(
                    expected == found,
                    port.loc,
                    "expected the shape {expected:?} for {}, found {found:?}",
                    port.label
                );
            }
        }
        Ok(())
    }
}

/// How the given parameters bind the extents that are not known: as they would in a function that
/// had only them.
fn bindings(given: &[(&Port, &Array)], known: &Extents) -> Vec<ExtentBinding> {
    let type_of = |port: &Port| match port.extent {
        Some(_) => Type::index(),
        None => {
            let shape =
                port.shape.iter().map(|size| size.substitute_extents(|name| Some(known.get(name)?.into())));
            TensorType { shape: shape.collect(), element: port.number }.into()
        }
    };
    let types: Vec<Type> = given.iter().map(|(port, _)| type_of(port)).collect();
    let mut ir = Func::create("given".into(), &types, &[], Loc::UNKNOWN);
    let function = Func::of(&ir).expect("it was made as a function");
    for (position, (port, _)) in given.iter().enumerate() {
        let name = port.extent.filter(|&name| known.get(name).is_none());
        function.set_parameter_attr(&mut ir, position, EXTENT_ATTR, name.map(|name| Attr::string(&name)));
    }
    extent_bindings(&ir, function)
}

impl Port {
    /// Checks the element type and the rank.
    fn check_kind(&self, array: &Array) -> Result<()> {
        let Port { label, loc, boundary, element, .. } = self;
        let is_bf16_bits = (boundary.dtype, array.dtype()) == (DType::BF16, DType::U16);
        let found = array.dtype();
        if !boundary.accepts(found) && !is_bf16_bits {
            let cure = match boundary.dtype {
                DType::BF16 => "NumPy has no bfloat16: save its bits, as array.view(numpy.uint16)".into(),
                wanted => format!("nothing is converted unasked; in NumPy, use array.astype(numpy.{wanted})"),
            };
            let fault =
                error!(*loc, "expected {boundary} for the {element} elements of {label}, found {found}");
            return Err(fault.with_note(Loc::UNKNOWN, cure));
        }
        let (rank, shape) = (self.shape.len() + usize::from(boundary.limbs.is_some()), array.shape());
        if shape.len() != rank || boundary.limbs.is_some_and(|limbs| shape.last() != Some(&limbs)) {
            let sizes =
                self.shape.iter().map(Expr::to_string).chain(boundary.limbs.map(|limbs| limbs.to_string()));
            let limbs = if boundary.limbs.is_some() { ", whose last axis holds 64-bit limbs" } else { "" };
            bail!(
                *loc,
                "expected rank {rank} for {label}, of shape [{}]{limbs}, found rank {}, of shape {shape:?}",
                sizes.format(", "),
                shape.len()
            );
        }
        Ok(())
    }

    /// The size of an axis, or else the value of a scalar, and the words for it.
    fn given_size(&self, array: &Array, axis: Option<usize>) -> (i64, String) {
        match axis {
            Some(axis) => (array.shape()[axis] as i64, format!("axis {axis} of {}", self.label)),
            None => (array.bits(0) as i64, self.label.clone()),
        }
    }

    fn check_sizes(&self, array: &Array, extents: &Extents) -> Result<()> {
        let axes = self.shape.iter().cloned().enumerate().map(|(axis, size)| (Some(axis), size));
        for (axis, size) in axes.chain(self.extent.map(|name| (None, Expr::extent(name)))) {
            let (expected, (found, place)) = (self.evaluate(&size, extents)?, self.given_size(array, axis));
            if expected != found {
                let named = if size.as_constant().is_some() { String::new() } else { format!("{size} = ") };
                let fault = error!(self.loc, "expected {named}{expected} for {place}, found {found}");
                return Err(extents.explain(&size, fault));
            }
        }
        Ok(())
    }

    /// An accepted array under the type in which it comes out.
    fn adopt(&self, array: Array) -> Array {
        let mut array = array.reinterpret(self.boundary.dtype).expect("accepted types have one size");
        let has_spare_bits =
            self.number.int_width().is_some_and(|width| width as usize != 8 * self.boundary.size());
        if self.is_written && has_spare_bits {
            // The elements that the function leaves alone come out like those that it writes.
            for position in 0..self.count(&array) {
                let element = self.get(&array, position);
                self.set(&mut array, position, &element);
            }
        }
        array
    }
}
