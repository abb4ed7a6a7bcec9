//! Interfaces: ordinary traits that any crate implements, under `#[interface]`, for any op, type
//! or attribute, and that generic code finds at run time.

use crate::{Attr, AttrKind, Body, Datum, Map, Op, OpState, Result, Symbols, Traits, Type, TypeKind, Value};
use std::any::{Any, TypeId};
use std::sync::LazyLock;

/// An op, type or attribute that can implement interfaces.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an op, a type or an attribute",
    note = "declare it with `#[op]`, `#[dialect_type]` or `#[dialect_attr]`"
)]
pub trait Subject: Sized + 'static {
    /// Its name, with the `!` of a type or the `#` of an attribute.
    const KEY: &'static str;
    /// [`Op`], [`Type`] or [`Attr`].
    type Handle;
    /// The typed form of a handle that is known to be one.
    fn from_handle(handle: Self::Handle) -> Self;
}

/// What `#[interface]` implements too. An interface that requires it cannot be implemented without that mark,
/// which would compile and never be found.
#[diagnostic::on_unimplemented(
    message = "nothing would find this implementation for `{Self}`",
    label = "put `#[interface]` above this `impl`"
)]
pub trait Registered<const INTERFACE: u64> {}

/// Stands for the name of an interface, since a trait cannot name itself among its supertraits.
pub const fn interface_key(name: &str) -> u64 {
    let (mut key, mut at) = (0u64, 0);
    while at < name.len() {
        key = key.wrapping_mul(131).wrapping_add(name.as_bytes()[at] as u64);
        at += 1;
    }
    key
}

/// One `#[interface] impl`.
pub struct Implementation {
    /// The [`Subject::KEY`].
    pub subject: &'static str,
    /// The id of `dyn Interface`.
    pub interface: fn() -> TypeId,
    /// A `fn(Handle) -> Box<dyn Interface>`.
    pub cast: &'static (dyn Any + Sync),
}

inventory::collect!(Implementation);

pub(crate) fn implementations_of(subject: &str) -> &'static [&'static Implementation] {
    static BY_SUBJECT: LazyLock<Map<&str, Vec<&Implementation>>> = LazyLock::new(|| {
        let mut by_subject: Map<_, Vec<_>> = Map::default();
        for implementation in inventory::iter::<Implementation> {
            by_subject.entry(implementation.subject).or_default().push(implementation);
        }
        by_subject
    });
    BY_SUBJECT.get(subject).map_or(&[], |found| found)
}

fn find<H: 'static, I: ?Sized + 'static>(among: &[&'static Implementation], handle: H) -> Option<Box<I>> {
    let cast: &dyn Any = among.iter().find(|found| (found.interface)() == TypeId::of::<I>())?.cast;
    Some(cast.downcast_ref::<fn(H) -> Box<I>>()?(handle))
}

impl Type {
    /// The type's implementation of an interface, as in `ty.interface::<dyn Element>()`.
    pub fn interface<I: ?Sized + 'static>(self) -> Option<Box<I>> {
        let TypeKind::Dialect { name, .. } = self.kind() else { return None };
        find(implementations_of(&format!("!{name}")), self)
    }
}

impl Attr {
    /// The attribute's implementation of an interface.
    pub fn interface<I: ?Sized + 'static>(self) -> Option<Box<I>> {
        let AttrKind::Dialect { name, .. } = self.kind() else { return None };
        find(implementations_of(&format!("#{name}")), self)
    }
}

/// Checks on an op beyond its declaration. They run if it and the ops that it depends on fit their
/// declarations, and those that it holds have passed every check.
pub trait Verify: Registered<{ interface_key("Verify") }> {
    /// Refuses an ill-formed op.
    fn verify(&self, ir: &Body) -> Result<()>;
}

/// Checks on the symbols that an op refers to. They run once the whole module is well-formed.
pub trait VerifySymbols: Registered<{ interface_key("VerifySymbols") }> {
    /// Refuses a reference that is missing or does not fit.
    fn verify_symbols(&self, ir: &Body, symbols: &Symbols<'_>) -> Result<()>;
}

/// Checks on the parameters of a type or attribute, which run when it is parsed.
pub trait Validate: Registered<{ interface_key("Validate") }> {
    /// The reason why it is ill-formed, if it is.
    fn validate(&self) -> Result<(), String>;
}

/// Computes an op's result from its operands. Several results are returned as lanes.
pub type Evaluator = Box<dyn Fn(&[Datum]) -> Datum + Send + Sync>;

/// The meaning of a pure op without regions. The interpreter and constant folding both use it.
pub trait Evaluate: Registered<{ interface_key("Evaluate") }> {
    /// Reads the op's types and attributes once, for a function that runs many times.
    fn evaluator(&self, ir: &Body) -> Evaluator;
}

/// What an op's one result is known to be.
#[derive(Clone, PartialEq, Debug)]
pub enum Folded {
    /// A value that already exists.
    Value(Value),
    /// A constant; a scalar stands for every lane.
    Constant(Datum),
}

/// Simplifications that need no new op. An op whose operands are all constant is folded through
/// [`Evaluate`] without this.
pub trait Fold: Registered<{ interface_key("Fold") }> {
    /// What the result is, if that is known.
    fn fold(&self, ir: &Body) -> Option<Folded>;
}

/// Implemented by a dialect's type whose values can be constants. Folding uses `arith.constant` for
/// the builtin types.
pub trait Materialize: Registered<{ interface_key("Materialize") }> {
    /// The op, not yet made, whose one result is this value.
    fn constant(&self, ir: &mut Body, value: &Datum) -> Option<OpState>;
}

impl Body {
    /// The op's implementation of an interface, as in `ir.interface::<dyn Fold>(op)`.
    pub fn interface<I: ?Sized + 'static>(&self, op: Op) -> Option<Box<I>> {
        find(self.name(op).implementations(), op)
    }

    /// The op's evaluator, applied lane by lane if the op is elementwise and on vectors.
    pub fn evaluator(&self, op: Op) -> Option<Evaluator> {
        let scalar = self.interface::<dyn Evaluate>(op)?.evaluator(self);
        let lanes = self.results(op).first().and_then(|&result| self.ty(result).lanes());
        let Some(lanes) = lanes.filter(|_| self.has(op, Traits::ELEMENTWISE)) else { return Some(scalar) };
        let count = self.results(op).len();
        Some(Box::new(move |operands| {
            let at = |lane: usize| -> smallvec::SmallVec<[Datum; 3]> {
                operands.iter().map(|operand| operand.lanes().get(lane).unwrap_or(operand).clone()).collect()
            };
            let all: Datum = (0..lanes).map(|lane| scalar(&at(lane))).collect();
            let result =
                |nth: usize| -> Datum { all.lanes().iter().map(|lane| lane.lanes()[nth].clone()).collect() };
            if count == 1 { all } else { (0..count).map(result).collect() }
        }))
    }
}
