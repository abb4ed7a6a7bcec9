//! Vectors: making them, taking them apart, and moving them to and from buffers. A lane that a
//! mask turns off touches no memory.

use super::memory::verify_write;
use crate::constraints::{BUFFER, SCALAR, VECTOR};
use crate::shaped::verify_subscripts;
use crate::{Combiner, Shaped};
use terrace::{
    Body, Datum, Evaluate, Evaluator, Expr, Fold, Folded, Int, Op, Result, Type, Value, Verify, ensure,
    interface, op,
};

fn lanes_of(ir: &Body, vector: Value) -> usize {
    ir.ty(vector).lanes().expect("verified to be a vector")
}

/// Checks that `vector` holds what `scalar` is.
fn verify_holds(ir: &Body, op: Op, vector: Value, scalar: Option<Type>) -> Result<()> {
    let (found, expected) = (ir.ty(vector), ir.ty(vector).with_scalar(scalar.unwrap_or_else(Type::none)));
    ensure!(found == expected, ir.loc(op), "expected {expected} for `{}`, found {found}", ir.name(op));
    Ok(())
}

fn verify_access(ir: &Body, op: Op, buffer: Value, subscripts: usize, vector: Value) -> Result<()> {
    ensure!(subscripts > 0, ir.loc(op), "expected at least one index for `{}`", ir.name(op));
    verify_subscripts(ir, op, buffer, subscripts)?;
    verify_holds(ir, op, vector, Shaped::scalar_of(ir.ty(buffer)))
}

/// Reads consecutive elements along the last axis. Lanes that are off give those of the value
/// after `else`, or zero.
#[op(
    "tir.vload",
    reads,
    format = "$buffer[$indices] {mask $mask} {else $otherwise} attr-dict : type($result)"
)]
pub struct VLoad {
    #[operand(is = BUFFER)]
    buffer: Value,
    #[index]
    indices: Vec<Expr>,
    #[operand(type = result.with_scalar(Type::bool()))]
    mask: Option<Value>,
    #[operand(type = result)]
    otherwise: Option<Value>,
    #[result(is = VECTOR)]
    result: Value,
}

#[interface]
impl Verify for VLoad {
    fn verify(&self, ir: &Body) -> Result<()> {
        verify_access(ir, self.op(), self.buffer(ir), self.indices(ir).len(), self.result(ir))
    }
}

/// Writes consecutive elements along the last axis.
#[op("tir.vstore", writes, format = "$value, $buffer[$indices] {mask $mask}")]
pub struct VStore {
    #[operand(is = VECTOR)]
    value: Value,
    #[operand(is = BUFFER)]
    buffer: Value,
    #[index]
    indices: Vec<Expr>,
    #[operand(type = value.with_scalar(Type::bool()))]
    mask: Option<Value>,
}

#[interface]
impl Verify for VStore {
    fn verify(&self, ir: &Body) -> Result<()> {
        verify_access(ir, self.op(), self.buffer(ir), self.indices(ir).len(), self.value(ir))?;
        verify_write(ir, self.op(), self.buffer(ir), self.indices(ir).len())
    }
}

/// Reads, in each lane, the element that lies that lane's offset after the indexed position in
/// row-major order. Lanes that are off give those of the value after `else`, or zero.
#[op(
    "tir.gather",
    reads,
    format = "$buffer[$indices] offsets $offsets {mask $mask} {else $otherwise} attr-dict : type($result)"
)]
pub struct Gather {
    #[operand(is = BUFFER)]
    buffer: Value,
    #[index]
    indices: Vec<Expr>,
    #[operand(type = result.with_scalar(Type::index()))]
    offsets: Value,
    #[operand(type = result.with_scalar(Type::bool()))]
    mask: Option<Value>,
    #[operand(type = result)]
    otherwise: Option<Value>,
    #[result(is = VECTOR)]
    result: Value,
}

#[interface]
impl Verify for Gather {
    fn verify(&self, ir: &Body) -> Result<()> {
        verify_access(ir, self.op(), self.buffer(ir), self.indices(ir).len(), self.result(ir))
    }
}

/// Writes each lane where `tir.gather` would read it, the lowest lane first.
#[op("tir.scatter", writes, format = "$value, $buffer[$indices] offsets $offsets {mask $mask}")]
pub struct Scatter {
    #[operand(is = VECTOR)]
    value: Value,
    #[operand(is = BUFFER)]
    buffer: Value,
    #[index]
    indices: Vec<Expr>,
    #[operand(type = value.with_scalar(Type::index()))]
    offsets: Value,
    #[operand(type = value.with_scalar(Type::bool()))]
    mask: Option<Value>,
}

#[interface]
impl Verify for Scatter {
    fn verify(&self, ir: &Body) -> Result<()> {
        verify_access(ir, self.op(), self.buffer(ir), self.indices(ir).len(), self.value(ir))?;
        verify_write(ir, self.op(), self.buffer(ir), self.indices(ir).len())
    }
}

/// A vector with one scalar in every lane.
#[op("tir.broadcast", pure, format = "$scalar attr-dict : type($result)")]
pub struct Broadcast {
    #[operand(type = result.scalar())]
    scalar: Value,
    #[result(is = VECTOR)]
    result: Value,
}

#[interface]
impl Evaluate for Broadcast {
    fn evaluator(&self, ir: &Body) -> Evaluator {
        let lanes = lanes_of(ir, self.result(ir));
        Box::new(move |x| std::iter::repeat_n(x[0].clone(), lanes).collect())
    }
}

/// The indices `base + lane * stride`.
#[op("tir.ramp", pure, format = "$base, $stride attr-dict : type($result)")]
pub struct Ramp {
    #[operand(type = Type::index())]
    base: Value,
    #[operand(type = Type::index())]
    stride: Value,
    #[result(is = VECTOR)]
    result: Value,
}

#[interface]
impl Verify for Ramp {
    fn verify(&self, ir: &Body) -> Result<()> {
        verify_holds(ir, self.op(), self.result(ir), Some(Type::index()))
    }
}

#[interface]
impl Evaluate for Ramp {
    fn evaluator(&self, ir: &Body) -> Evaluator {
        let lanes = lanes_of(ir, self.result(ir)) as i64;
        let lane = |x: &[Datum], lane: i64| (x[0].int() + &(x[1].int() * &Int::from(lane))).wrap(64).into();
        Box::new(move |x| (0..lanes).map(|at| -> Datum { lane(x, at) }).collect())
    }
}

/// One lane of a vector.
#[op("tir.extract", pure, format = "$vector[$lane]")]
pub struct Extract {
    #[operand(is = VECTOR)]
    vector: Value,
    #[attr]
    lane: i64,
    #[result(type = vector.scalar())]
    result: Value,
}

fn verify_lane(ir: &Body, op: Op, lane: i64, lanes: usize) -> Result<()> {
    ensure!(
        (0..lanes as i64).contains(&lane),
        ir.loc(op),
        "expected a lane from 0 to {}, found {lane}",
        lanes - 1
    );
    Ok(())
}

#[interface]
impl Verify for Extract {
    fn verify(&self, ir: &Body) -> Result<()> {
        verify_lane(ir, self.op(), self.lane(ir), lanes_of(ir, self.vector(ir)))
    }
}

#[interface]
impl Evaluate for Extract {
    fn evaluator(&self, ir: &Body) -> Evaluator {
        let lane = self.lane(ir) as usize;
        Box::new(move |x| x[0].lanes()[lane].clone())
    }
}

#[interface]
impl Fold for Extract {
    fn fold(&self, ir: &Body) -> Option<Folded> {
        let source = ir.defining_op(self.vector(ir))?;
        let packed = ir.cast::<Pack>(source).map(|pack| pack.scalars(ir)[self.lane(ir) as usize]);
        packed.or_else(|| Some(ir.cast::<Broadcast>(source)?.scalar(ir))).map(Folded::Value)
    }
}

/// A vector of these scalars.
#[op("tir.pack", pure, format = "$scalars attr-dict : type($result)")]
pub struct Pack {
    #[operand(type = result.scalar())]
    scalars: Vec<Value>,
    #[result(is = VECTOR)]
    result: Value,
}

#[interface]
impl Verify for Pack {
    fn verify(&self, ir: &Body) -> Result<()> {
        let (expected, found) = (lanes_of(ir, self.result(ir)), self.scalars(ir).len());
        ensure!(
            expected == found,
            ir.loc(*self),
            "expected {expected} scalars, one for each lane, found {found}"
        );
        Ok(())
    }
}

#[interface]
impl Evaluate for Pack {
    fn evaluator(&self, _: &Body) -> Evaluator {
        Box::new(|x| x.iter().cloned().collect())
    }
}

/// The listed lanes of two vectors, whose lanes are numbered as if they were one.
#[op("tir.shuffle", pure, format = "$first, $second $lanes")]
pub struct Shuffle {
    #[operand(is = VECTOR)]
    first: Value,
    #[operand(type = first)]
    second: Value,
    #[attr]
    lanes: Vec<i64>,
    #[result(type = Type::vector(lanes.len(), first.scalar()))]
    result: Value,
}

#[interface]
impl Verify for Shuffle {
    fn verify(&self, ir: &Body) -> Result<()> {
        ensure!(!self.lanes(ir).is_empty(), ir.loc(*self), "expected at least one lane");
        self.lanes(ir)
            .into_iter()
            .try_for_each(|lane| verify_lane(ir, self.op(), lane, 2 * lanes_of(ir, self.first(ir))))
    }
}

#[interface]
impl Evaluate for Shuffle {
    fn evaluator(&self, ir: &Body) -> Evaluator {
        let (lanes, count) = (self.lanes(ir), lanes_of(ir, self.first(ir)));
        Box::new(move |x| {
            lanes.iter().map(|&at| x[at as usize / count].lanes()[at as usize % count].clone()).collect()
        })
    }
}

/// Combines the lanes of a vector. It is a declared reduction, so any order is allowed.
#[op("tir.reduce", pure, format = "$combiner $vector attr-dict : type($result)")]
pub struct Reduce {
    #[attr]
    combiner: Combiner,
    #[operand(is = VECTOR)]
    vector: Value,
    #[result(is = SCALAR)]
    result: Value,
}

#[interface]
impl Verify for Reduce {
    fn verify(&self, ir: &Body) -> Result<()> {
        let (combiner, ty) = (self.combiner(ir), ir.ty(self.result(ir)));
        ensure!(
            combiner.op_name(ty).is_some(),
            ir.loc(*self),
            "`{combiner}` cannot combine values of type {ty}"
        );
        verify_holds(ir, self.op(), self.vector(ir), Some(ty))
    }
}

#[interface]
impl Evaluate for Reduce {
    fn evaluator(&self, ir: &Body) -> Evaluator {
        let combine = self.combiner(ir).evaluator(ir.ty(self.result(ir)));
        Box::new(move |x| {
            x[0].lanes().iter().cloned().reduce(|a, b| combine(&[a, b])).expect("a vector has lanes")
        })
    }
}
