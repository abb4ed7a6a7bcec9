//! Vectors, each as a term that gives any one lane.

use super::Arguments;
use crate::dtype::DType;
use crate::limits::MAX_LANES;
use crate::object::Item;
use crate::operator::Operator;
use crate::term::{Kind, Term};
use terrace_dialects::arith::Select;
use terrace_ir::{Loc, Result, TypedOp, ensure, error};

/// One of [`FUNCTIONS`].
pub(super) fn call(name: &str, arguments: Arguments) -> Result<Term> {
    let loc = arguments.loc;
    match name {
        "Ramp" | "ramp" => {
            let [base, stride, lanes] = arguments.exactly(["base", "stride", "lanes"])?;
            ramp(&base.scalar()?, &stride.scalar()?, &lanes)
        }
        "Broadcast" | "broadcast" => {
            let [value, lanes] = arguments.exactly(["value", "lanes"])?;
            let value = value.scalar()?;
            value.cast(value.dtype.with_lanes(lane_count(&lanes)?))
        }
        "Shuffle" => {
            let [vectors, indices] = arguments.exactly(["vectors", "indices"])?;
            let all = lanes_of(&vectors.elements())?;
            let pick = |index: &Item| {
                let found = usize::try_from(index.constant()?).ok().and_then(|position| all.get(position));
                found.cloned().ok_or_else(|| index.expected(&format!("a lane below {}", all.len())))
            };
            pack(&indices.elements().iter().map(pick).collect::<Result<Vec<_>>>()?, loc)
        }
        "vectorcombine" => pack(&lanes_of(&arguments.exactly(["dtype", "low", "high"])?[1..])?, loc),
        _ => {
            let all = lanes_of(&arguments.exactly(["dtype", "vector"])?[1..])?;
            let (low, high) = all.split_at(all.len() / 2);
            pack(if name == "vectorlow" { low } else { high }, loc)
        }
    }
}

pub(super) const FUNCTIONS: [&str; 8] =
    ["Ramp", "ramp", "Broadcast", "broadcast", "Shuffle", "vectorcombine", "vectorlow", "vectorhigh"];

fn lane_count(item: &Item) -> Result<i64> {
    let count = item.constant().ok().filter(|count| (1..=MAX_LANES).contains(count));
    count.ok_or_else(|| item.expected(&format!("a constant number of lanes from 1 to {MAX_LANES}")))
}

pub(crate) fn ramp(base: &Term, stride: &Term, lanes: &Item) -> Result<Term> {
    let (loc, count) = (lanes.loc, lane_count(lanes)?);
    if count == 1 {
        return Ok(base.clone());
    }
    let lane = Term::leaf(Kind::Lane, DType::I32.with_lanes(count), loc).cast(base.dtype)?;
    base.binary(Operator::Add, &lane.binary(Operator::Mul, &stride.cast(base.dtype)?, loc)?, loc)
}

pub(super) fn lane(vector: &Term, lane: i64, loc: Loc) -> Result<Term> {
    let lanes = vector.dtype.lanes;
    ensure!((0..lanes).contains(&lane), loc, "expected a lane below {lanes}, found {lane}");
    Term::new(Kind::AtLane(vector.clone(), lane), vector.dtype.with_lanes(1), loc)
}

fn lanes_of(vectors: &[Item]) -> Result<Vec<Term>> {
    let mut all = Vec::new();
    for item in vectors {
        let vector = item.term()?;
        (0..vector.dtype.lanes).try_for_each(|at| lane(&vector, at, item.loc).map(|each| all.push(each)))?;
    }
    Ok(all)
}

fn pack(scalars: &[Term], loc: Loc) -> Result<Term> {
    let count = scalars.len() as i64;
    let (last, earlier) = (scalars.split_last().filter(|_| count <= MAX_LANES))
        .ok_or_else(|| error!(loc, "expected from 1 to {MAX_LANES} lanes, found {count}"))?;
    let lane = Term::leaf(Kind::Lane, DType::I32.with_lanes(count), loc);
    earlier.iter().enumerate().try_fold(last.clone(), |others, (position, scalar)| {
        // Every lane exists, so none needs a guard.
        let kind = Kind::Op(
            Select::op_name(),
            vec![lane.with(Operator::Eq, position as i128)?, scalar.cast(last.dtype)?, others],
        );
        Term::new(kind, last.dtype, loc)
    })
}
