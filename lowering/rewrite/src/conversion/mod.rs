//! Dialect conversion: rewriting until every op is legal, while types change along the way.
//!
//! Patterns edit the IR at once. Casts bridge converted and unconverted values, so the IR is well
//! typed between any two patterns, and they cancel at the end.

mod casts;
mod legality;
mod rewriter;
mod types;

pub use casts::reconcile_casts;
pub use legality::Legality;
pub use rewriter::ConversionRewriter;
pub use types::TypeConverter;

use crate::bodies::map_bodies;
use crate::pattern::ByOp;
use crate::{Root, trace};
use itertools::Itertools;
use terrace_ir::{
    Body, Builder, Change, Diagnostic, MAX_NESTING, Op, OpName, Result, Set, TypedOp, ensure, error, recurse,
};

/// How many patterns may follow one another, each on what the last one made.
const MAX_CHAIN: usize = 2 * MAX_NESTING;

type Apply<'a> = dyn Fn(Op, &mut ConversionRewriter<'_>) -> Result<()> + Send + Sync + 'a;

/// A legality target, a type converter, and the patterns that lead to them.
///
/// ```ignore
/// Conversion::new(Legality::all().forbid_dialect("cx"))
///     .types(TypeConverter::new().rule(complex_to_parts))
///     .functions()
///     .with(lower_add)
///     .apply(module)
/// ```
pub struct Conversion<'a> {
    legality: Legality<'a>,
    converter: TypeConverter<'a>,
    patterns: ByOp<Apply<'a>>,
    retyped: Set<OpName>,
    converts_signatures: bool,
}

impl<'a> Conversion<'a> {
    /// A conversion with no patterns, which changes no type.
    pub fn new(legality: Legality<'a>) -> Conversion<'a> {
        let (converter, patterns, retyped) = Default::default();
        Conversion { legality, converter, patterns, retyped, converts_signatures: false }
    }

    /// Sets what types become.
    #[must_use]
    pub fn types(self, converter: TypeConverter<'a>) -> Conversion<'a> {
        Conversion { converter, ..self }
    }

    /// Adds a pattern, which runs only on illegal ops. If it fails, its edits are undone and the
    /// next one is tried; if all fail, their errors say why. What it makes is converted in turn.
    #[must_use]
    pub fn with<T: Root<Kind>, Kind, F>(mut self, pattern: F) -> Conversion<'a>
    where
        F: Fn(T, &mut ConversionRewriter<'_>) -> Result<()> + Send + Sync + 'a,
    {
        let path = std::any::type_name::<F>();
        self.patterns.add(T::name(), path, Box::new(move |op, rw| pattern(T::of(op), rw)));
        self
    }

    /// Says that a `T` merely carries values, so that it is rebuilt on their converted types.
    #[must_use]
    pub fn retyping<T: TypedOp>(self) -> Conversion<'a> {
        self.retyping_named(T::op_name())
    }

    fn retyping_named(mut self, name: OpName) -> Conversion<'a> {
        self.retyped.insert(name);
        self
    }

    /// Converts the signatures of functions, with `func.call` and `func.return`. Apply it to the
    /// module, so that callers and callees change together.
    #[must_use]
    pub fn functions(self) -> Conversion<'a> {
        let with_signatures = Conversion { converts_signatures: true, ..self };
        ["func.call", "func.return"].into_iter().map(OpName::new).fold(with_signatures, Self::retyping_named)
    }

    /// Converts all that a body holds, nested bodies included. If an op stays illegal, the error
    /// names it and the IR is as it was.
    pub fn apply(&self, ir: &mut Body) -> Result<()> {
        let was_logging = ir.log_changes(true);
        let outcome = ir.transaction(|ir| {
            self.convert_own_ops(ir)?;
            // A transaction does not reach into nested bodies, so those are converted as copies.
            let copies = map_bodies(ir.nested_bodies().map(|(_, body)| body).collect(), |body| {
                let mut copy = body.clone();
                recurse(|| self.apply(&mut copy)).map(|()| copy)
            });
            let copies: Vec<_> = copies.into_iter().try_collect()?;
            ir.nested_bodies_mut().zip(copies).for_each(|((_, body), copy)| *body = copy);
            Ok(())
        });
        ir.log_changes(was_logging);
        outcome
    }

    fn convert_own_ops(&self, ir: &mut Body) -> Result<()> {
        let first_new = ir.op_capacity();
        if self.converts_signatures {
            rewriter::convert_signature(ir, &self.converter);
        }
        let mut pending: Vec<_> = ir.pre_order(ir.root()).skip(1).map(|op| (op, 0)).collect();
        pending.reverse();
        let mut changes = Vec::new();
        while let Some((op, chain)) = pending.pop() {
            if ir.is_erased(op) || ir.block_of(op).is_none() || casts::is_cast(ir, op) {
                continue;
            }
            let first_made = ir.op_capacity();
            let Some(pattern) = self.legalize(ir, op)? else { continue };
            let name = ir.name(op);
            ensure!(
                chain < MAX_CHAIN,
                ir.loc(op),
                "converting `{name}` does not converge: `{pattern}` kept firing"
            );
            pending.push((op, chain + 1));
            ir.take_changes(&mut changes);
            pending.extend(changes.drain(..).rev().filter_map(|change| match change {
                Change::Inserted(made) if made.index() >= first_made => Some((made, chain + 1)),
                _ => None,
            }));
        }
        self.settle_casts(ir, first_new)
    }

    /// Takes one step on an illegal op, and names the pattern. A legal op gives `None`.
    fn legalize(&self, ir: &mut Body, op: Op) -> Result<Option<&'static str>> {
        let (converter, loc, name) = (&self.converter, ir.loc(op), ir.name(op));
        if self.retyped.contains(&name) && !converter.keeps_types_of(ir, op) {
            ConversionRewriter { builder: Builder::before(ir, op), converter }.retype(op);
            trace::event(loc, name, "retyped");
            return Ok(Some("retype"));
        }
        if self.legality.allows(ir, op) {
            return Ok(None);
        }
        let mut reasons = Vec::new();
        for pattern in self.patterns.get(name) {
            let attempt = |ir: &mut Body| {
                (pattern.function)(
                    op,
                    &mut ConversionRewriter { builder: Builder::before(ir, op), converter },
                )
            };
            let Err(reason) = ir.transaction(attempt) else {
                trace::fired(loc, name, pattern.name());
                return Ok(Some(pattern.name()));
            };
            trace::give(reason.message().into());
            trace::declined(loc, name, pattern.name());
            reasons.push(reason.or_at(loc));
        }
        let mut reasons = reasons.into_iter();
        let first = reasons.next().unwrap_or_else(|| error!(loc, "it is illegal, and no pattern applies"));
        let first = first.prefixed(format_args!("cannot convert `{name}`"));
        Err(reasons.fold(first, |error, reason| error.with_note(reason.loc(), reason.message())))
    }

    fn settle_casts(&self, ir: &mut Body, first_new: usize) -> Result<()> {
        for cast in reconcile_casts(ir) {
            let is_replaced = cast.index() >= first_new && self.converter.materialize(ir, cast);
            if !is_replaced && !self.legality.allows(ir, cast) {
                return Err(stranded(ir, cast));
            }
        }
        Ok(())
    }
}

fn stranded(ir: &Body, cast: Op) -> Diagnostic {
    let types = |values| ir.types(values).into_iter().join(", ");
    let (from, to) = (types(ir.operands(cast)), types(ir.results(cast)));
    let error =
        error!(ir.loc(cast), "the conversion leaves a cast from ({from}) to ({to}), which is illegal");
    match ir.results(cast).iter().find_map(|&result| ir.users(result).first().copied()) {
        Some(user) => error.with_note(ir.loc(user), format!("`{}` needs it", ir.name(user))),
        None => error,
    }
}
