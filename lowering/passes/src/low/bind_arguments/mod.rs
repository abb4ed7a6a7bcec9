//! Entry points: each public function behind the checks that make a call from outside safe.

mod scalar;
mod slot;
mod tensor;

use super::calculate::Calculate;
use itertools::Itertools;
use slot::{Passing, Slot};
use tensor::Tensor;
use terrace_dialects::arith::IntPredicate;
use terrace_dialects::func::{ExtentBinding, Func, extent_bindings};
use terrace_dialects::rt::{self, Failure, literal};
use terrace_dialects::simt::launch_of;
use terrace_dialects::tir::{self, Holds, index_value};
use terrace_ir::{Body, Builder, Cond, Expr, Map, Name, Place, Result, Symbol, Symbols, Value, bail};
use terrace_rewrite::{PassContext, is_function, pass};
use terrace_runtime::ffi::entry_symbol;
use terrace_target::Kind;

pass! {
    /// Gives each public function an `rt.entry` that checks the arguments of a call (their count,
    /// kinds, devices, element types, shapes, strides, alignment and overlap) and then invokes it.
    /// Entry points that exist already are made afresh.
    pub static BIND_ARGUMENTS = Module("bind-arguments", bind_arguments)
}

fn bind_arguments(module: &mut Body, context: &PassContext<'_>) -> Result<()> {
    let Some(top) = module.entry() else { return Ok(()) };
    let stale: Vec<_> = module.ops(top).filter(|&op| module.is::<rt::Entry>(op)).collect();
    stale.into_iter().for_each(|entry| module.erase(entry));

    let symbols = Symbols::new(module);
    let functions = module.ops(top).filter_map(|op| module.nested(op));
    let public = functions.filter(|body| is_function(body) && body.is_public(body.root()));
    let is_cuda = context.target().is_ok_and(|target| target.kind() == Kind::Cuda);
    let has_kernels = module.nested_bodies().any(|(_, function)| launch_of(function).is_some());
    let entries: Vec<Body> =
        public.map(|function| entry_of(function, &symbols, is_cuda, has_kernels)).try_collect()?;
    for entry in entries {
        let stub = module.adopt(entry);
        module.insert(stub, Place::End(top));
    }
    Ok(())
}

fn entry_of(ir: &Body, symbols: &Symbols<'_>, is_cuda: bool, has_kernels: bool) -> Result<Body> {
    let function = Func::of(ir).expect("only functions are bound");
    let (name, loc) = (function.sym_name(ir), ir.loc(function));
    let symbol = Name::from(entry_symbol(&name));
    if name.contains('\0') {
        bail!(loc, "expected a name without a zero byte for a public function, found {}", Symbol(name));
    }
    if symbols.op(symbol).is_some() {
        bail!(loc, "the entry point of {} needs the name {}, which is taken", Symbol(name), Symbol(symbol));
    }
    let slots = slot::slots_of(ir, function, symbols, is_cuda)?;
    let mut entry = rt::Entry::create(symbol, slots.iter().map(|slot| slot.is_written).collect(), loc);
    let block = entry.entry().expect("an entry point has a block");
    let b = &mut Builder::new(&mut entry, Place::End(block), loc);

    let count = rt::Count::emit(b);
    let is_right = b.compare(count, IntPredicate::Eq, slots.len() as i64);
    let labels = slots.iter().map(|slot| &slot.label).join(", ");
    let noun = if slots.len() == 1 { "argument" } else { "arguments" };
    let message = format!("{}: expected {} {noun} ({labels}), found %d", literal(name), slots.len());
    rt::Check::build(b, is_right, Failure::Type, message.into(), &[count]);

    let received: Vec<Received<'_>> = slots.iter().map(|slot| Received::new(b, slot)).collect();
    let extents = Extents::bind(b, extent_bindings(ir, function), &received);
    let tensors: Vec<&Tensor<'_>> = received.iter().filter_map(Received::tensor).collect();
    tensors.iter().for_each(|tensor| tensor.check_shape(b, &extents));
    received.iter().for_each(|each| each.check_named_extent(b, &extents));
    let spans: Vec<_> = tensors.iter().map(|tensor| tensor.check_layout(b)).collect();
    spans.iter().tuple_combinations().for_each(|(first, second)| first.check_apart_from(b, second));
    if has_kernels {
        tensors.iter().for_each(|tensor| tensor.lend(b));
    }

    let (parameters, destinations) = received.split_at(function.input_types(ir).len());
    let arguments: Vec<Value> = parameters.iter().map(|parameter| parameter.argument(b)).collect();
    let values: Vec<Expr> =
        extents.bound.iter().map(|(binding, _)| extents.values[&binding.name].clone()).collect();
    let call = rt::Invoke::build(b, Symbol(name), &arguments, &values, function.result_types(ir));
    for (destination, result) in destinations.iter().zip(call.results(b).to_vec()) {
        let buffer = destination.tensor().expect("a result goes to a tensor").as_scalar_buffer(b);
        tir::Store::build(b, result, buffer, &[]);
    }
    Ok(entry)
}

/// An argument whose kind has been checked.
enum Received<'a> {
    Scalar(&'a Slot, Value),
    Tensor(Tensor<'a>),
}

impl<'a> Received<'a> {
    fn new(b: &mut Builder<'_>, slot: &'a Slot) -> Received<'a> {
        match slot.passing {
            Passing::Scalar => Received::Scalar(slot, scalar::receive(b, slot)),
            Passing::Buffer | Passing::BoxedScalar => Received::Tensor(Tensor::receive(b, slot)),
        }
    }

    fn tensor(&self) -> Option<&Tensor<'a>> {
        if let Received::Tensor(tensor) = self { Some(tensor) } else { None }
    }

    fn argument(&self, b: &mut Builder<'_>) -> Value {
        match self {
            Received::Scalar(_, value) => *value,
            Received::Tensor(tensor) if tensor.slot.passing == Passing::Buffer => tensor.handle,
            Received::Tensor(tensor) => {
                let buffer = tensor.as_scalar_buffer(b);
                tir::Load::at(b, buffer, &[])
            }
        }
    }

    /// A parameter that stands for an extent must agree with the shapes that also give it.
    fn check_named_extent(&self, b: &mut Builder<'_>, extents: &Extents) {
        if let Received::Scalar(slot, value) = self
            && let Some(name) = slot.extent
        {
            extents.check(b, slot, &Expr::extent(name), *value, "");
        }
    }
}

/// The values of a function's extents in its entry point.
struct Extents {
    values: Map<Name, Expr>,
    /// Each binding, with the words for the argument that it reads.
    bound: Vec<(ExtentBinding, String)>,
}

impl Extents {
    fn bind(b: &mut Builder<'_>, bindings: Vec<ExtentBinding>, received: &[Received<'_>]) -> Extents {
        let mut extents = Extents { values: Map::default(), bound: Vec::new() };
        for binding in bindings {
            let (slot, given, place) = match (&received[binding.parameter], binding.axis) {
                (Received::Tensor(tensor), Some(axis)) => {
                    (tensor.slot, tensor.extents[axis], format!(" on axis {axis}"))
                }
                (Received::Scalar(slot, value), None) => (*slot, *value, String::new()),
                _ => unreachable!("axes bind through buffers, and values through scalars"),
            };
            let value = (Expr::from(given) - extents.evaluate(&binding.offset)).floor_div(binding.scale);
            let value = index_value(b, &value);
            let is_natural = Holds::emit(b, &[Cond::ge(value, 0)]);
            let (name, size) =
                (literal(binding.name), Expr::extent(binding.name) * binding.scale + &binding.offset);
            let message = format!("expected {}{place} with {name} at least 0, found %d", literal(size));
            slot.check(b, is_natural, Failure::Value, &message, &[given]);
            extents.values.insert(binding.name, b.named(value, binding.name).into());
            let source = format!("{}{place}", slot.label);
            extents.bound.push((binding, source));
        }
        extents
    }

    fn evaluate(&self, expr: &Expr) -> Expr {
        expr.substitute_extents(|name| self.values.get(&name).cloned())
    }

    /// Checks that `found` is the size `declared`, and says where the names in that came from.
    fn check(&self, b: &mut Builder<'_>, slot: &Slot, declared: &Expr, found: Value, place: &str) {
        let (mut expected, text) = (self.evaluate(declared), literal(declared));
        if expected.as_var() == Some(found) {
            return;
        }
        if expected.as_var().is_none() && expected.as_constant().is_none() {
            let fits = rt::Fits::emit(b, &expected);
            slot.check(b, fits, Failure::Value, &format!("the extent {text}{place} overflows 64 bits"), &[]);
            expected = expected.maximum(0);
        }
        let expected = index_value(b, &expected);
        let agrees = b.compare(found, IntPredicate::Eq, expected);
        let names = declared.extents();
        if names.is_empty() {
            return slot.check(
                b,
                agrees,
                Failure::Value,
                &format!("expected {text}{place}, found %d"),
                &[found],
            );
        }
        let used = self.bound.iter().filter(|(binding, _)| names.contains(&binding.name));
        let sources =
            used.map(|(binding, source)| format!("{} comes from {source}", literal(binding.name))).join(", ");
        let message = format!("expected {text} = %d{place}, found %d ({sources})");
        slot.check(b, agrees, Failure::Value, &message, &[expected, found]);
    }
}
