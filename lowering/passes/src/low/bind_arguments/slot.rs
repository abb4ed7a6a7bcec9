//! What a function expects at each position of a call.

use crate::numbers::LIMBS_ATTR;
use terrace_dialects::func::{EXTENT_ATTR, Func};
use terrace_dialects::rt::{self, Check, Failure, literal};
use terrace_dialects::simt::launch_of;
use terrace_dialects::tir::{self, BufferType, RESULT_ATTR};
use terrace_dialects::{MAX_INT_WIDTH, Shaped, boundary_of};
use terrace_ir::syntax::Parameter;
use terrace_ir::{Body, Builder, Expr, Loc, Name, Result, Symbol, Symbols, Type, Value, bail};
use terrace_runtime::Boundary;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Passing {
    Buffer,
    /// A number in the argument itself.
    Scalar,
    /// A number in a tensor: a result, or an integer of more than 64 bits.
    BoxedScalar,
}

/// Where a tensor may be.
pub(super) enum Home {
    Host,
    /// On the host, since host code touches it here.
    HostFor(Loc),
    /// There or on a CUDA device, since only kernels touch it.
    Either,
}

/// The first use of a buffer that is not as an argument of a kernel.
fn host_use(ir: &Body, buffer: Value, symbols: &Symbols<'_>) -> Option<Loc> {
    let is_launch =
        |user| rt::callee_of(ir, user).and_then(|name| launch_of(symbols.body(name.0)?)).is_some();
    let mut users = tir::users_of_storage(ir, buffer).into_iter();
    users.find(|&user| !ir.is::<tir::View>(user) && !is_launch(user)).map(|user| ir.loc(user))
}

pub(super) struct Slot {
    pub position: i64,
    pub passing: Passing,
    pub shape: Vec<Expr>,
    pub element: Type,
    pub boundary: Boundary,
    pub is_written: bool,
    pub home: Home,
    /// The extent that a scalar parameter stands for.
    pub extent: Option<Name>,
    /// The parameter's own name.
    pub name: Option<Name>,
    /// What messages call it, escaped for `rt.check`.
    pub label: String,
    function: Name,
}

impl Slot {
    /// Fails the call, naming this argument, unless the condition is true.
    pub(crate) fn check(
        &self,
        b: &mut Builder<'_>,
        condition: Value,
        failure: Failure,
        message: &str,
        values: &[Value],
    ) {
        let message = format!("{}: argument {}: {message}", literal(self.function), self.label);
        Check::build(b, condition, failure, message.into(), values);
    }
}

/// The function's parameters, then the destinations of its results.
pub(super) fn slots_of(ir: &Body, function: Func, symbols: &Symbols<'_>, is_cuda: bool) -> Result<Vec<Slot>> {
    let (parameters, written) = (function.parameters(ir), tir::written_parameters(ir, symbols));
    let types = function.input_types(ir).iter().chain(function.result_types(ir));
    let mut slots = Vec::new();
    for (position, &ty) in types.enumerate() {
        let (parameter, attrs) = (parameters.get(position).copied(), function.parameter_attrs(ir, position));
        let mut buffer = Shaped::of(ty).filter(|_| BufferType::is(ty) && parameter.is_some());
        if let (Some(limbs), Some(wide)) = (&mut buffer, attrs.get(LIMBS_ATTR).and_then(Type::from_attr))
            && boundary_of(wide)
                .and_then(|it| it.limbs)
                .is_some_and(|count| limbs.shape.last().is_some_and(|last| last.is(count as i64)))
        {
            limbs.shape.pop();
            limbs.element = wide;
        }
        let element = buffer.as_ref().map_or(ty, |buffer| buffer.element);
        let Some(boundary) = boundary_of(element) else {
            bail!(
                parameter.map_or(ir.loc(function), |parameter| ir.value_loc(parameter)),
                "expected the public function {} to take buffers and numbers of 1 to {MAX_INT_WIDTH} bits and to \
                 return numbers, found {ty}",
                Symbol(function.sym_name(ir))
            );
        };
        let passing = match buffer {
            Some(_) => Passing::Buffer,
            None if parameter.is_some() && boundary.limbs.is_none() => Passing::Scalar,
            None => Passing::BoxedScalar,
        };
        let name = parameter.and_then(|parameter| ir.value_name(parameter));
        let is_named = parameter.and_then(|parameter| ir.value_word(parameter));
        slots.push(Slot {
            position: position as i64,
            passing,
            home: match parameter.filter(|_| is_cuda && passing == Passing::Buffer) {
                Some(buffer) => host_use(ir, buffer, symbols).map_or(Home::Either, Home::HostFor),
                None => Home::Host,
            },
            shape: buffer.map(|buffer| buffer.shape).unwrap_or_default(),
            element,
            boundary,
            is_written: written.get(position) != Some(&false) || attrs.get(RESULT_ATTR).is_some(),
            extent: attrs
                .get(EXTENT_ATTR)
                .and_then(|attr| attr.as_str())
                .filter(|_| ty.is_index())
                .map(Name::new),
            name,
            label: is_named.map_or(format!("#{position}"), |name| format!("'{}'", literal(name))),
            function: function.sym_name(ir),
        });
    }
    Ok(slots)
}
