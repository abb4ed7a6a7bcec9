//! A wide integer as a way to get each of its limbs, and the loops that visit them.

use crate::low::calculate::Calculate;
use itertools::Itertools;
use std::rc::Rc;
use terrace_dialects::arith::{self, IndexCast, OrI, ShLI, ShRSI, ShRUI};
use terrace_dialects::tir::{self, Alloc, BufferType, For, Holds, Load, Scope, Store};
use terrace_ir::{Attr, AttrKind, Builder, Cond, Dense, Expr, Int, Sign, Type, TypeKind, Value};

pub(super) const LIMB_BITS: u32 = 64;
/// Up to this many limbs are values of their own, with straight-line code. More need loops.
const MAX_UNROLLED: i64 = 8;
/// A long integer whose limbs each take more reads than this is computed once, into memory.
const MAX_READS: u32 = 8;

type Reader = Rc<dyn Fn(&mut Builder<'_>, &Expr) -> Value>;

/// The code for a limb is made where the limb is asked for, so a slice of a shift of a load reads
/// only what it needs. The bits of the top limb beyond the width may hold anything.
#[derive(Clone)]
pub(super) struct Wide {
    pub width: u32,
    reader: Reader,
    /// How many limbs of other integers one limb is made from.
    pub reads: u32,
    /// The limbs from this one on are known to be zero.
    pub significant: i64,
    pub constant: Option<Int>,
    is_in_memory: bool,
}

pub(super) fn limb_count(width: u32) -> i64 {
    width.div_ceil(LIMB_BITS).into()
}

pub(super) fn is_long(width: u32) -> bool {
    limb_count(width) > MAX_UNROLLED
}

/// The element of buffers of limbs, which is how wide integers cross a boundary too.
pub(super) fn limb_type() -> Type {
    Type::new(TypeKind::Int { width: LIMB_BITS, sign: Sign::Unsigned })
}

pub(super) fn word(b: &mut Builder<'_>, value: impl Into<Int>) -> Value {
    arith::int(b, value, Type::i64())
}

pub(super) fn limbs_of(int: &Int, width: u32) -> impl Iterator<Item = Int> {
    (0..width).step_by(LIMB_BITS as usize).map(move |bit| (int >> bit).wrap(LIMB_BITS))
}

pub(super) fn table(shape: impl Iterator<Item = u64>, limbs: impl IntoIterator<Item = Int>) -> Attr {
    let shape = Some(shape.map(Some).collect());
    let ty = Type::new(TypeKind::Tensor { shape, element: limb_type(), encoding: None });
    Attr::new(AttrKind::Dense(Dense::new(ty, limbs.into_iter().map(Into::into))))
}

pub(super) fn local_array(b: &mut Builder<'_>, name: &str, length: i64, element: Type) -> Value {
    let array =
        Alloc::emit(b, BufferType { shape: vec![length.into()], element, scope: Scope::Local }.into());
    b.named(array, name)
}

/// Runs `body` for each index below `count`.
pub(super) fn repeat(
    b: &mut Builder<'_>,
    count: impl Into<Expr>,
    mut body: impl FnMut(&mut Builder<'_>, &Expr),
) {
    let count = count.into();
    if let Some(count) = count.as_constant().filter(|&count| count <= MAX_UNROLLED) {
        return (0..count).for_each(|at| body(b, &at.into()));
    }
    let each = For::empty(b, Some("limb".into()), 0.into(), count);
    let (variable, block) = (each.variable(b), each.body(b));
    body(&mut b.inside(block), &variable.into());
}

/// As [`repeat`], carrying a value from each step to the next.
pub(super) fn fold(
    b: &mut Builder<'_>,
    count: impl Into<Expr>,
    start: Value,
    mut step: impl FnMut(&mut Builder<'_>, &Expr, Value) -> Value,
) -> Value {
    let count = count.into();
    if let Some(count) = count.as_constant().filter(|&count| count <= MAX_UNROLLED) {
        return (0..count).fold(start, |carried, at| step(b, &at.into(), carried));
    }
    let (ty, only) = (b.ty(start), [Expr::from(0)]);
    let cell = local_array(b, "carried", 1, ty);
    Store::build(b, start, cell, &only);
    repeat(b, count, |b, at| {
        let before = Load::at(b, cell, &only);
        let after = step(b, at, before);
        Store::build(b, after, cell, &only);
    });
    Load::at(b, cell, &only)
}

/// `value`, or `replacement` where the condition holds.
fn except(b: &mut Builder<'_>, value: Value, condition: Cond, replacement: Value) -> Value {
    match condition.as_constant() {
        Some(holds) => [value, replacement][usize::from(holds)],
        None => {
            let holds = Holds::emit(b, &[condition]);
            b.unless(value, holds, replacement)
        }
    }
}

/// The value of the last run that starts at or before `at`.
fn pick(b: &mut Builder<'_>, runs: &[(i64, Value)], at: &Expr) -> Value {
    runs[1..].iter().fold(runs[0].1, |picked, &(start, value)| except(b, picked, Cond::ge(at, start), value))
}

fn subscripts(element: &[Expr], limb: &Expr) -> Vec<Expr> {
    element.iter().chain([limb]).cloned().collect()
}

impl Wide {
    pub(crate) fn lazy(
        width: u32,
        reads: u32,
        reader: impl Fn(&mut Builder<'_>, &Expr) -> Value + 'static,
    ) -> Wide {
        let (reader, significant) = (Rc::new(reader), limb_count(width));
        Wide { width, reader, reads, significant, constant: None, is_in_memory: false }
    }

    pub(crate) fn from_limbs(width: u32, limbs: Vec<Value>) -> Wide {
        let runs = (0..).zip(limbs).collect_vec();
        Wide::lazy(width, 1, move |b, at| match at.as_constant() {
            Some(at) => runs[at as usize].1,
            None => pick(b, &runs, at),
        })
    }

    /// An element of a buffer of limbs, which must not change while the integer is in use.
    pub(crate) fn stored(width: u32, buffer: Value, element: Vec<Expr>) -> Wide {
        let loads = Wide::lazy(width, 1, move |b, at| Load::at(b, buffer, &subscripts(&element, at)));
        Wide { is_in_memory: true, ..loads }
    }

    pub(crate) fn constant(width: u32, int: &Int) -> Wide {
        let limbs = limbs_of(int, width).collect_vec();
        let significant = limbs.iter().rposition(|limb| !limb.is_zero()).map_or(0, |top| top as i64 + 1);
        let known = Wide::lazy(width, 1, move |b, at| {
            if let Some(at) = at.as_constant() {
                return word(b, limbs[at as usize].clone());
            }
            let runs = (0..).zip(&limbs).dedup_by(|first, second| first.1 == second.1).collect_vec();
            if runs.len() as i64 <= MAX_UNROLLED {
                let runs = runs.into_iter().map(|(start, limb)| (start, word(b, limb.clone()))).collect_vec();
                return pick(b, &runs, at);
            }
            let data = tir::Constant::emit(b, table([limbs.len() as u64].into_iter(), limbs.clone()));
            Load::at(b, data, std::slice::from_ref(at))
        });
        Wide { significant, constant: Some(int.clone()), ..known }
    }

    /// The limbs of a scalar that the target has.
    pub(crate) fn split(b: &mut Builder<'_>, value: Value) -> Wide {
        let value = if b.ty(value).is_index() { IndexCast::emit(b, value, Type::i64()) } else { value };
        let width = b.width(value);
        let limb = |bit: u32| {
            let lowered = if bit == 0 { value } else { b.binary::<ShRUI>(value, i64::from(bit)) };
            b.resize(lowered, LIMB_BITS)
        };
        Wide::from_limbs(width, (0..width).step_by(LIMB_BITS as usize).map(limb).collect())
    }

    /// The scalar that it is, which the target has.
    pub(crate) fn join(&self, b: &mut Builder<'_>, ty: Type) -> Value {
        let lowest = self.limb(b, 0);
        if ty.is_index() {
            return IndexCast::emit(b, lowest, ty);
        }
        (1..self.count()).fold(b.resize(lowest, self.width), |joined, at| {
            let limb = self.limb(b, at);
            let limb = b.resize(limb, self.width);
            let placed = b.binary::<ShLI>(limb, at * i64::from(LIMB_BITS));
            b.binary::<OrI>(joined, placed)
        })
    }

    /// Makes the limbs from the lowest up. Each step gives a limb and what it carries to the next.
    pub(crate) fn scan(
        b: &mut Builder<'_>,
        width: u32,
        carry: Value,
        mut step: impl FnMut(&mut Builder<'_>, &Expr, Value) -> (Value, Value),
    ) -> Wide {
        let (count, mut limbs) = (limb_count(width), Vec::new());
        let array = is_long(width).then(|| local_array(b, "limbs", count, limb_type()));
        fold(b, count, carry, |b, at, carry| {
            let (limb, carry) = step(b, at, carry);
            match array {
                Some(array) => _ = Store::build(b, limb, array, std::slice::from_ref(at)),
                None => limbs.push(limb),
            }
            carry
        });
        array.map_or_else(|| Wide::from_limbs(width, limbs), |array| Wide::stored(width, array, Vec::new()))
    }

    pub(crate) fn count(&self) -> i64 {
        limb_count(self.width)
    }

    pub(crate) fn limb(&self, b: &mut Builder<'_>, at: impl Into<Expr>) -> Value {
        (self.reader)(b, &at.into())
    }

    pub(crate) fn write(&self, b: &mut Builder<'_>, buffer: Value, element: &[Expr]) {
        repeat(b, self.count(), |b, at| {
            let limb = self.limb(b, at);
            Store::build(b, limb, buffer, &subscripts(element, at));
        });
    }

    /// The same integer, with every limb read here.
    pub(crate) fn in_values(&self, b: &mut Builder<'_>) -> Wide {
        let limbs = (0..self.count()).map(|at| self.limb(b, at)).collect();
        Wide { significant: self.significant, ..Wide::from_limbs(self.width, limbs) }
    }

    /// The same integer, in an array of its own.
    pub(crate) fn copied(&self, b: &mut Builder<'_>) -> Wide {
        let array = local_array(b, "limbs", self.count(), limb_type());
        self.write(b, array, &[]);
        Wide { significant: self.significant, ..Wide::stored(self.width, array, Vec::new()) }
    }

    /// The same integer, where any limb costs one load.
    pub(crate) fn in_memory(&self, b: &mut Builder<'_>) -> Wide {
        if self.is_in_memory { self.clone() } else { self.copied(b) }
    }

    /// The form in which an op's result is kept.
    pub(crate) fn settled(self, b: &mut Builder<'_>) -> Wide {
        match is_long(self.width) {
            _ if self.constant.is_some() => self,
            false => self.in_values(b),
            true if self.reads > MAX_READS => self.copied(b),
            true => self,
        }
    }

    /// The same number in a whole count of limbs, read as signed or not.
    pub(crate) fn filled(&self, is_signed: bool) -> Wide {
        let (x, top) = (self.clone(), self.count() - 1);
        let spare = self.count() * i64::from(LIMB_BITS) - i64::from(self.width);
        if spare == 0 {
            return x;
        }
        let filled = Wide::lazy(self.width + spare as u32, self.reads, move |b, at| {
            let limb = x.limb(b, at);
            let raised = b.binary::<ShLI>(limb, spare);
            let extended =
                if is_signed { b.binary::<ShRSI>(raised, spare) } else { b.binary::<ShRUI>(raised, spare) };
            except(b, limb, Cond::equal(at, top), extended)
        });
        Wide { significant: self.significant, ..filled }
    }

    /// A limb of ones if it is negative, else of zeros.
    pub(crate) fn sign(&self, b: &mut Builder<'_>) -> Value {
        let top = self.filled(true).limb(b, self.count() - 1);
        b.binary::<ShRSI>(top, i64::from(LIMB_BITS) - 1)
    }

    /// The same number with a limb at every position: zeros below it, and its extension above.
    pub(crate) fn endless(&self, b: &mut Builder<'_>, is_signed: bool) -> Wide {
        let (x, count, zero) = (self.filled(is_signed), self.count(), word(b, 0i64));
        let extension = if is_signed { self.sign(b) } else { zero };
        Wide::lazy(self.width, self.reads + 1, move |b, at| {
            let limb = x.limb(b, at.maximum(0).minimum(count - 1));
            let limb = except(b, limb, Cond::ge(at, count), extension);
            except(b, limb, Cond::lt(at, 0), zero)
        })
    }

    /// Its low bits, or its extension.
    pub(crate) fn resized(&self, b: &mut Builder<'_>, width: u32, is_signed: bool) -> Wide {
        if width <= self.width {
            let significant = self.significant.min(limb_count(width));
            return Wide { width, significant, constant: None, ..self.clone() };
        }
        let significant = if is_signed { limb_count(width) } else { self.significant };
        Wide { width, significant, ..self.endless(b, is_signed) }
    }
}
