//! `sched.split` and `sched.tile`.

use crate::nest::{
    add_guard, blocks_with_init, build_loops, check_serial, copy_renamed, derived_name, dissolve,
};
use crate::reductions::split_off_init;
use crate::schedule::values;
use crate::{LoopHandle, Primitive, Schedule, Step};
use terrace::{Builder, Cond, Expr, Mapping, Op, Place, Result, Value, ensure, interface, keyword_enum, op};
use terrace_analysis::Facts;
use terrace_dialects::sched::r#loop;
use terrace_dialects::tir::For;

/// Keeps the products of factors far from overflow.
const MAX_FACTOR: i64 = 1 << 32;

keyword_enum! {
    /// What becomes of the iterations that do not fill a tile.
    pub enum Tail {
        /// The last tile is whole, and a guard skips what lies past the end.
        Guard = "guard",
        /// A loop of their own follows, whose blocks are named `NAME_tail`.
        Peel = "peel",
    }
}

/// Splits a loop into an outer loop and one inner loop for each factor.
///
/// ```mlir
/// %io, %ii = sched.split %i by [16]
/// %a, %b, %c = sched.split %j by [4, 8] tail peel
/// ```
#[op("sched.split", format = "$target by [$factors] {tail $tail}")]
pub struct Split {
    #[operand(type = r#loop())]
    target: Value,
    /// The extents of the inner loops: numbers, or expressions of extents.
    #[index]
    factors: Vec<Expr>,
    #[attr(default = Tail::Guard)]
    tail: Tail,
    #[result(type = r#loop())]
    loops: Vec<Value>,
}

#[interface]
impl Primitive for Split {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (each, factors) = (step.get_loop(self.target(step.text)), self.factors(step.text));
        Ok(split(step, each, &factors, self.tail(step.text))?.into_iter().map(Op::from).collect())
    }
}

fn split(step: &mut Step<'_>, each: For, factors: &[Expr], tail: Tail) -> Result<Vec<For>> {
    check_serial(step, each)?;
    ensure!(!factors.is_empty(), step.loc, "expected at least one factor");
    let (facts, mut tile) = (Facts::at(step.ir, each.op()), Expr::from(1));
    for factor in factors {
        step.check_extents(factor)?;
        ensure!(
            facts.proves(&Cond::gt(factor, 0)),
            step.loc,
            "expected a factor of at least 1, found {factor}"
        );
        let product =
            tile.checked_mul(factor).filter(|tile| tile.as_constant().is_none_or(|c| c <= MAX_FACTOR));
        tile = product.ok_or_else(|| {
            terrace::error!(step.loc, "the factors multiply past the limit of {MAX_FACTOR}")
        })?;
    }
    let (lower, extent) = (each.lower(step.ir), each.extent(step.ir));
    let divides = facts.proves(&Cond::equal(extent.modulo(&tile), 0));
    let tiles = facts.simplify(&if divides || tail == Tail::Peel {
        extent.floor_div(&tile)
    } else {
        extent.ceil_div(&tile)
    });
    if tail == Tail::Peel && !divides {
        peel(step, each, &(&lower + facts.simplify(&tiles.maximum(0)) * &tile))?;
    }

    let ir = &mut *step.ir;
    let suffix = |position: usize| match (factors.len(), position) {
        (_, 0) => "o".to_string(),
        (1, _) => "i".to_string(),
        _ => position.to_string(),
    };
    let counts = std::iter::once(&tiles).chain(factors).enumerate();
    let specs: Vec<_> = counts
        .map(|(at, count)| (derived_name(ir, each.variable(ir), "ax", &suffix(at)), count.clone()))
        .collect();
    let (loops, inside) = build_loops(&mut Builder::before(ir, each), specs);
    let scales = std::iter::once(Expr::from(1)).chain(factors.iter().cloned());
    let offset =
        loops.iter().zip(scales).fold(Expr::from(0), |outer, (new, scale)| outer * scale + new.variable(ir));
    let is_assumed = each.assume_independent(ir);
    loops.iter().for_each(|new| new.set_assume_independent(ir, is_assumed));
    dissolve(ir, each, &(lower + &offset), inside);
    if tail == Tail::Guard && !divides {
        add_guard(ir, ir.resolve(inside).0, &[Cond::lt(offset, extent)]);
    }
    Ok(loops)
}

/// Puts a copy of the loop, starting at `from`, after it.
fn peel(step: &mut Step<'_>, each: For, from: &Expr) -> Result<()> {
    // A copy of an init that runs ahead of the loop would start the reduction again.
    for block in blocks_with_init(step.ir, each.op()) {
        if step.ir.contains(block.init_plan(step.ir, None)?.before, each.op()) {
            split_off_init(step, block, None)?;
        }
    }
    let copy = copy_renamed(step.ir, each.op(), Place::After(each.op()), &mut Mapping::default(), "_tail");
    step.ir.cast::<For>(copy).expect("a copy of a loop").set_lower(step.ir, from);
    Ok(())
}

/// Splits perfectly nested loops, each by its size, and puts all the outer loops first.
///
/// ```mlir
/// %io, %jo, %ii, %ji = sched.tile %i, %j by [32, 64]
/// ```
#[op("sched.tile", format = "$targets by [$sizes]")]
pub struct Tile {
    #[operand(type = r#loop())]
    targets: Vec<Value>,
    #[index]
    sizes: Vec<Expr>,
    #[result(type = r#loop())]
    loops: Vec<Value>,
}

#[interface]
impl Primitive for Tile {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (targets, sizes) = (step.distinct_loops(self.targets(step.text))?, self.sizes(step.text));
        let (expected, found) = (targets.len(), sizes.len());
        ensure!(expected == found, step.loc, "expected {expected} sizes, one for each loop, found {found}");
        let (mut outer, mut inner) = (Vec::new(), Vec::new());
        for (each, size) in targets.into_iter().zip(sizes) {
            let halves = split(step, each, &[size], Tail::Guard)?;
            outer.push(halves[0]);
            inner.push(halves[1]);
        }
        outer.extend(inner);
        super::reorder::reorder(step, &outer)?;
        Ok(outer.into_iter().map(Op::from).collect())
    }
}

impl Schedule<'_> {
    /// `sched.split` in two, with a guarded tail.
    pub fn split(&mut self, target: LoopHandle, factor: impl Into<Expr>) -> Result<[LoopHandle; 2]> {
        let loops = self.split_into(target, &[factor.into()], Tail::Guard)?;
        Ok([loops[0], loops[1]])
    }

    /// `sched.split`
    pub fn split_into(
        &mut self,
        target: LoopHandle,
        factors: &[Expr],
        tail: Tail,
    ) -> Result<Vec<LoopHandle>> {
        self.run_for_loops(|b| {
            let op = Split::build(b, target.0, factors, &vec![r#loop(); factors.len() + 1]);
            op.set_tail(b, tail);
            op
        })
    }

    /// `sched.tile`
    pub fn tile(&mut self, targets: &[LoopHandle], sizes: &[Expr]) -> Result<Vec<LoopHandle>> {
        self.run_for_loops(|b| Tile::build(b, &values(targets), sizes, &vec![r#loop(); 2 * targets.len()]))
    }
}
