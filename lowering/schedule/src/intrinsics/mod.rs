//! Tiles as units: wrapping one in a block, and replacing one by a described intrinsic.

mod blockize;
mod cores;
mod matching;
mod portable;
mod tensorize;
mod tile;

use itertools::Itertools;
use std::sync::OnceLock;
use terrace::{Body, Builder, Expr, Loc, Result, Type, Value, bail, error, nearest};
use terrace_dialects::func::Func;
use terrace_dialects::tile::INTRINSICS;
use terrace_dialects::{Shaped, tir};

/// A fast way to compute a small tile. Declare one with [`intrinsic!`](crate::intrinsic!).
pub struct Intrinsic {
    name: &'static str,
    description: &'static str,
    emit: fn(&mut Builder<'_>, &[Operand]),
    parsed: OnceLock<Result<Body>>,
}

terrace::__private::inventory::collect!(&'static Intrinsic);

/// Declares an intrinsic, which `sched.tensorize` then finds by name.
///
/// The description is the text of one function over buffers of constant shape: a perfect nest of
/// loops around loads, stores and pure ops. `emit` gets an [`Operand`] for each parameter, and
/// builds ops that compute what the description does. It may round differently only as far as the
/// description's `fastmath` flags allow, and only a tile that allows as much will match.
#[macro_export]
macro_rules! intrinsic {
    ($name:expr, $description:expr, $emit:expr $(,)?) => {
        const _: () = {
            static INTRINSIC: $crate::Intrinsic = $crate::Intrinsic::new($name, $description, $emit);
            $crate::__inventory::submit!(&INTRINSIC);
        };
    };
}

impl Intrinsic {
    #[doc(hidden)]
    pub const fn new(
        name: &'static str,
        description: &'static str,
        emit: fn(&mut Builder<'_>, &[Operand]),
    ) -> Intrinsic {
        Intrinsic { name, description, emit, parsed: OnceLock::new() }
    }

    fn named(name: &str, loc: Loc) -> Result<&'static Intrinsic> {
        let all = || terrace::__private::inventory::iter::<&'static Intrinsic>.into_iter().copied();
        let names = || all().map(|each| each.name).chain(INTRINSICS).sorted();
        match (all().filter(|each| each.name == name).at_most_one(), nearest(name, names()).first()) {
            (Ok(Some(found)), _) => Ok(found),
            (Ok(None), Some(near)) => bail!(loc, "there is no intrinsic {name:?}; did you mean {near:?}?"),
            (Ok(None), None) => {
                bail!(loc, "there is no intrinsic {name:?}; there are: {:?}", names().format(", "))
            }
            (Err(_), _) => bail!(loc, "the intrinsic {name:?} is declared twice"),
        }
    }

    /// The function that describes it.
    fn function(&self) -> Result<&Body> {
        let parse = || {
            let first = |mut faults: Vec<_>| faults.swap_remove(0);
            let name = format!("<intrinsic {}>", self.name);
            let module = terrace_parser::parse_text(&name, self.description).map_err(first)?;
            terrace::verify(&module).map_err(first)?;
            terrace_analysis::check(&module).map_err(first)?;
            let bodies = module.nested_bodies().map(|(_, body)| body);
            let only = bodies.exactly_one().ok().filter(|f| Func::of(f).is_some() && f.entry().is_some());
            only.cloned().ok_or_else(|| error!(module.loc(module.root()), "expected one function"))
        };
        self.parsed.get_or_init(parse).as_ref().map_err(Clone::clone)
    }
}

/// The part of a buffer that stands for one parameter of an intrinsic's description.
#[derive(Clone, PartialEq, Debug)]
pub struct Operand {
    /// The buffer, which may have more axes than the parameter.
    pub buffer: Value,
    /// The indices in it of the parameter's first element.
    pub base: Vec<Expr>,
    /// For each axis of the parameter, the axis of the buffer that it runs along.
    pub axes: Vec<usize>,
}

impl Operand {
    /// The indices in the buffer of an element of the parameter.
    pub fn indices(&self, at: &[i64]) -> Vec<Expr> {
        let mut indices = self.base.clone();
        self.axes.iter().zip(at).for_each(|(&axis, &offset)| indices[axis] = &indices[axis] + offset);
        indices
    }

    /// Reads an element of the parameter.
    pub fn load(&self, builder: &mut Builder<'_>, at: &[i64]) -> Value {
        tir::Load::at(builder, self.buffer, &self.indices(at))
    }

    /// Writes an element of the parameter.
    pub fn store(&self, builder: &mut Builder<'_>, at: &[i64], value: Value) {
        tir::Store::build(builder, value, self.buffer, &self.indices(at));
    }

    /// Reads a vector along the parameter's last axis, whether or not the buffer has it in a row.
    pub fn load_vector(&self, builder: &mut Builder<'_>, at: &[i64], lanes: usize) -> Value {
        let ty = Type::vector(lanes, Shaped::scalar_of(builder.ty(self.buffer)).expect("a buffer"));
        if self.is_contiguous() {
            return tir::VLoad::emit(builder, self.buffer, &self.indices(at), None, None, ty);
        }
        let scalars: Vec<_> = (0..lanes).map(|lane| self.load(builder, &lane_of(at, lane))).collect();
        tir::Pack::emit(builder, &scalars, ty)
    }

    /// Writes what [`Operand::load_vector`] would read.
    pub fn store_vector(&self, builder: &mut Builder<'_>, at: &[i64], vector: Value) {
        if self.is_contiguous() {
            tir::VStore::build(builder, vector, self.buffer, &self.indices(at), None);
            return;
        }
        for lane in 0..builder.ty(vector).lanes().expect("a vector") {
            let scalar = tir::Extract::emit(builder, vector, lane as i64);
            self.store(builder, &lane_of(at, lane), scalar);
        }
    }

    fn is_contiguous(&self) -> bool {
        self.axes.last().is_some_and(|&axis| axis + 1 == self.base.len())
    }
}

fn lane_of(first: &[i64], lane: usize) -> Vec<i64> {
    let mut at = first.to_vec();
    *at.last_mut().expect("a vector runs along an axis") += lane as i64;
    at
}
