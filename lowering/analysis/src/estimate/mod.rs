//! Estimates of what a design costs as hardware: intervals, cycles and memory.

mod circuit;
mod latency;
mod ports;
mod recurrence;

use crate::{Facts, resolve, variable_range};
use circuit::Circuit;
use terrace_dialects::func::call_extents;
use terrace_dialects::hls::{Dataflow, Ip, Stage, Stream, StreamType};
use terrace_dialects::tir::{self, For, LoopKind};
use terrace_dialects::{Shaped, number_width, rt};
use terrace_ir::{Block, Body, Cond, Expr, Loc, Name, Op, Symbols, Type, recurse};

/// What a function costs, with all that it calls.
pub struct Estimate {
    /// In the order of the text, with those of a callee at its first call.
    pub loops: Vec<LoopEstimate>,
    /// `None` if that depends on data.
    pub cycles: Option<Expr>,
    /// Of temporaries, constants and streams.
    pub memory_bits: Option<Expr>,
}

/// What one loop costs.
pub struct LoopEstimate {
    /// The function that holds it.
    pub function: Name,
    /// The loop there.
    pub op: For,
    /// As in `%i`.
    pub name: String,
    /// Its place in the source.
    pub loc: Loc,
    /// How many loops of its function are around it.
    pub depth: usize,
    /// The greatest number of its iterations, or `None` if that depends on data.
    pub trips: Option<Expr>,
    /// The interval that it asks for.
    pub asked: Option<i64>,
    /// Whether it becomes copies of its body, so that it has no interval.
    pub is_unrolled: bool,
    /// The lowest interval at which it could be pipelined, unless it cannot be.
    pub interval: Option<i64>,
    /// Why it cannot be pipelined, or not at a lower interval.
    pub limit: Option<Limit>,
}

/// What keeps an interval from being lower.
#[derive(Clone)]
pub struct Limit {
    /// As in `3 reads of %x, whose memory has 2 ports`.
    pub cause: String,
    /// An op that takes part.
    pub loc: Loc,
}

/// The first op inside a loop that cannot be unrolled into a pipeline.
pub fn pipeline_obstacle(ir: &Body, each: For) -> Option<Op> {
    let is_open = |inner: For| resolve(ir, &inner.extent(ir)).as_constant().is_none();
    let mut inside = ir.pre_order(each.op()).skip(1);
    inside.find(|&op| ir.is::<tir::While>(op) || ir.is::<Dataflow>(op) || ir.cast(op).is_some_and(is_open))
}

/// Estimates a function whose blocks have been lowered to loops.
pub fn estimate(ir: &Body, symbols: &Symbols<'_>) -> Estimate {
    let mut estimator = Estimator { symbols, loops: Vec::new(), callers: Vec::new() };
    let Cost { cycles, bits } = estimator.function(ir);
    Estimate { loops: estimator.loops, cycles, memory_bits: bits }
}

#[derive(Clone)]
struct Cost {
    cycles: Option<Expr>,
    bits: Option<Expr>,
}

fn sum(a: Option<Expr>, b: Option<Expr>) -> Option<Expr> {
    a?.checked_add(&b?)
}

fn product(a: Option<Expr>, b: Option<Expr>) -> Option<Expr> {
    a?.checked_mul(&b?)
}

fn number(count: i64) -> Option<Expr> {
    Some(count.into())
}

fn greater(a: Option<Expr>, b: Option<Expr>) -> Option<Expr> {
    let (a, b) = (a?, b?);
    // Among counts that grow alike, such as those of a chain of stages, the constants decide.
    let covers = |a: &Expr, b: &Expr| {
        let surplus = a - b;
        surplus.terms().iter().all(|&(_, coefficient)| coefficient > 0)
            && (surplus.as_constant().is_none_or(|it| it >= 0))
    };
    let constant = a.constant_term().max(b.constant_term());
    match [(&a, &b), (&b, &a)].into_iter().find(|(a, b)| covers(a, b)) {
        Some((larger, _)) => Some(larger - larger.constant_term() + constant),
        None => Some(a.maximum(&b)),
    }
}

struct Estimator<'a, 's> {
    symbols: &'s Symbols<'a>,
    loops: Vec<LoopEstimate>,
    callers: Vec<Name>,
}

impl Estimator<'_, '_> {
    fn function(&mut self, ir: &Body) -> Cost {
        let name = ir.symbol_name(ir.root()).expect("a function has a name");
        let Some(entry) = ir.entry().filter(|_| !self.callers.contains(&name)) else {
            return Cost { cycles: None, bits: number(0) };
        };
        self.callers.push(name);
        let cost = self.block(ir, entry, false);
        self.callers.pop();
        cost
    }

    /// Statements with loops or calls run one after another, and the rest as one circuit.
    fn block(&mut self, ir: &Body, block: Block, is_pipelined: bool) -> Cost {
        let is_control = |op: Op| {
            ir.is::<For>(op)
                || ir.is::<tir::While>(op)
                || ir.is::<Dataflow>(op)
                || ir.is::<Ip>(op)
                || rt::callee_of(ir, op).is_some()
        };
        let (mut total, mut plain) = (Cost { cycles: number(0), bits: number(0) }, Vec::new());
        for op in ir.ops(block) {
            if ir.pre_order(op).any(is_control) {
                let cost = recurse(|| self.statement(ir, op, is_pipelined));
                total = Cost { cycles: sum(total.cycles, cost.cycles), bits: sum(total.bits, cost.bits) };
            } else {
                total.bits = ir.pre_order(op).map(|op| storage_bits(ir, op)).fold(total.bits, sum);
                plain.push(op);
            }
        }
        let own = if is_pipelined { number(0) } else { straight_cycles(ir, &plain) };
        Cost { cycles: sum(total.cycles, own), ..total }
    }

    fn statement(&mut self, ir: &Body, op: Op, is_pipelined: bool) -> Cost {
        if let Some(each) = ir.cast::<For>(op) {
            return self.each(ir, each, is_pipelined);
        } else if let Some(region) = ir.cast::<Dataflow>(op) {
            return self.dataflow(ir, region);
        } else if let Some(callee) = rt::callee_of(ir, op).and_then(|symbol| self.symbols.body(symbol.0)) {
            let (Cost { cycles, bits }, extents) =
                (self.function(callee), call_extents(ir, op, callee).unwrap_or_default());
            let here =
                |count: Option<Expr>| Some(count?.substitute_extents(|name| extents.get(&name).cloned()));
            return Cost { cycles: here(cycles), bits: here(bits) };
        }
        let mut total = Cost { cycles: number(0).filter(|_| ir.is::<tir::If>(op)), bits: number(0) };
        for block in ir.blocks_of(op) {
            let cost = self.block(ir, block, is_pipelined);
            total = Cost { cycles: greater(total.cycles, cost.cycles), bits: sum(total.bits, cost.bits) };
        }
        total
    }

    fn each(&mut self, ir: &Body, each: For, is_pipelined: bool) -> Cost {
        let (function, asked) = (*self.callers.last().expect("inside a function"), each.interval(ir));
        let is_unrolled = is_pipelined || matches!(each.kind(ir), LoopKind::Unroll | LoopKind::Vector);
        let (trips, circuit) =
            (trip_count(ir, each), (!is_unrolled).then(|| Circuit::of_iteration(ir, each)));
        let (interval, limit) = match &circuit {
            None => (None, None),
            Some(Err(obstacle)) => (None, Some(obstacle.clone())),
            Some(Ok(circuit)) => {
                let worst = recurrence::bound(circuit, each)
                    .into_iter()
                    .chain(ports::bound(circuit))
                    .max_by_key(|it| it.0);
                worst.map_or((Some(1), None), |(interval, limit)| (Some(interval), Some(limit)))
            }
        };
        if !self.loops.iter().any(|known| (known.function, known.op) == (function, each)) {
            let depth = ir.ancestors(each.op()).filter(|&op| ir.is::<For>(op)).count();
            let (name, loc, trips) = (ir.show(&each.variable(ir)), ir.loc(each), trips.clone());
            self.loops.push(LoopEstimate {
                function,
                op: each,
                name,
                loc,
                depth,
                trips,
                asked,
                is_unrolled,
                interval,
                limit,
            });
        }
        let achieved = asked.zip(interval).map(|(asked, lowest)| asked.max(lowest));
        let body = self.block(ir, each.body(ir), is_pipelined || achieved.is_some());
        let turns = trips.clone().map(|trips| trips.ceil_div(each.unroll_factor(ir).unwrap_or(1)));
        let has_control =
            ir.pre_order(each.op()).skip(1).any(|op| ir.is::<For>(op) || rt::callee_of(ir, op).is_some());
        let cycles = match (circuit, achieved) {
            (Some(Ok(circuit)), Some(interval)) => {
                sum(product(turns, number(interval)), number((circuit.cycles() - interval).max(0)))
            }
            (Some(Ok(circuit)), None) if !has_control => product(turns, number(busy_cycles(&circuit).max(1))),
            // The pipeline around it accounts for its time.
            (None, _) if is_pipelined => number(0),
            (None, _) => straight_cycles(ir, &[each.op()]).or_else(|| product(trips, body.cycles)),
            _ => product(trips, sum(body.cycles, number(1))),
        };
        Cost { cycles, bits: body.bits }
    }

    /// A stage starts when those whose buffers it reads have ended, and overlaps with the rest.
    fn dataflow(&mut self, ir: &Body, region: Dataflow) -> Cost {
        let handovers = region.handovers(ir, self.symbols);
        let (mut total, mut ends) =
            (Cost { cycles: number(0), bits: number(0) }, Vec::<(Stage, Option<Expr>)>::new());
        for op in ir.ops(region.body(ir)) {
            let Some(stage) = ir.cast::<Stage>(op) else {
                total.bits = sum(total.bits, storage_bits(ir, op));
                continue;
            };
            let cost = self.block(ir, stage.body(ir), false);
            let awaited =
                ends.iter().filter(|(from, _)| handovers.iter().any(|it| (it.from, it.to) == (*from, stage)));
            let end = sum(awaited.map(|(_, end)| end.clone()).fold(number(0), greater), cost.cycles);
            total.bits = sum(total.bits, product(cost.bits, number(stage.count(ir) as i64)));
            total.cycles = greater(total.cycles, end.clone());
            ends.push((stage, end));
        }
        total
    }
}

/// From start to end, unless the ports take longer.
fn busy_cycles(circuit: &Circuit<'_>) -> i64 {
    circuit.cycles().max(ports::bound(circuit).map_or(0, |(cycles, _)| cycles))
}

fn straight_cycles(ir: &Body, ops: &[Op]) -> Option<Expr> {
    number(busy_cycles(&Circuit::of_ops(ir, ops).ok()?))
}

fn storage_bits(ir: &Body, op: Op) -> Option<Expr> {
    let width = |element: Type| number(number_width(element).unwrap_or(64).into());
    if let Some(stream) = ir.cast::<Stream>(op) {
        let ty = StreamType::of_value(ir, stream.stream(ir));
        product(number(stream.depth(ir) * ty.count() as i64), width(ty.element))
    } else if ir.is::<tir::Alloc>(op) || ir.is::<tir::Constant>(op) {
        let Shaped { shape, element } = Shaped::of(ir.ty(ir.results(op)[0]))?;
        shape.into_iter().map(Some).fold(width(element), product)
    } else {
        number(0)
    }
}

/// The extent, at the corner of the loops around it where it is greatest.
fn trip_count(ir: &Body, each: For) -> Option<Expr> {
    let (facts, mut count) = (Facts::at(ir, each.op()), resolve(ir, &each.extent(ir)));
    if let Some(bound) = facts.fixed_bound(&count) {
        return Some(if bound.as_constant().is_some() { bound.maximum(0) } else { bound });
    }
    for &variable in
        ir.ancestors(each.op()).flat_map(|op| ir.blocks_of(op)).flat_map(|block| ir.arguments(block))
    {
        if count.uses(variable) {
            let ((first, end), (slope, _)) = (variable_range(ir, variable)?, count.linear_in(variable)?);
            count = count.with(variable, &if facts.proves(&Cond::lt(slope, 0)) { first } else { end - 1 });
        }
    }
    count.vars().is_empty().then_some(count)
}
