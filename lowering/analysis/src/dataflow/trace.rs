//! Following one task through its loops, branches and calls, to find its traffic on each stream.
//!
//! A loop whose variable chooses a stream, or decides whether one is used, is followed iteration
//! by iteration while that is cheap. Any other multiplies the counts by its extent.

use super::points;
use crate::facts::all_hold;
use crate::{Facts, resolve, variable_range};
use std::ops::Range;
use std::rc::Rc;
use terrace_dialects::func::{Func, call_extents, callee};
use terrace_dialects::hls::{Dataflow, Ip, Pick, Stage, StreamType, Transfer, stream_of};
use terrace_dialects::{rt, tir};
use terrace_ir::{
    Atom, Block, Body, Cond, Expr, Loc, Map, Name, Op, Result, Set, Symbol, Symbols, Value, bail, ensure,
    error, recurse,
};

/// How many iterations of a stage are followed to tell its streams apart, and to count.
const MAX_CHOOSING: i64 = 1 << 16;
const MAX_COUNTING: i64 = 1 << 10;

/// The transfers that one op makes.
pub(super) struct Traffic {
    pub stream: Value,
    /// Along each axis, the members that it may use.
    pub members: Vec<Range<i64>>,
    pub writes: bool,
    pub count: Option<Expr>,
    pub loc: Loc,
}

/// The values on which the use of streams in an op depends.
#[derive(Default)]
struct Steering {
    choosing: Set<Value>,
    counting: Set<Value>,
}

/// What is known in the stage's own function or in a callee, in the terms of the former.
struct Frame<'a> {
    ir: &'a Body,
    /// The stage, in its own function.
    stage: Option<Stage>,
    indices: Map<Value, Expr>,
    extents: Map<Name, Expr>,
    streams: Map<Value, (Value, Vec<Range<i64>>)>,
}

/// How often the current op runs, and how many like it are being followed.
#[derive(Clone)]
struct Weight {
    count: Option<Expr>,
    copies: i64,
}

pub(super) struct Tracer<'a, 's> {
    ir: &'a Body,
    symbols: &'s Symbols<'a>,
    facts: Facts,
    /// By function and op; `None` for an op that uses no stream.
    steering: Map<(Option<Name>, Op), Option<Rc<Steering>>>,
    callers: Vec<Symbol>,
    found: Vec<Traffic>,
}

impl<'a, 's> Tracer<'a, 's> {
    pub(crate) fn new(ir: &'a Body, region: Dataflow, symbols: &'s Symbols<'a>) -> Self {
        let (facts, steering) = (Facts::at(ir, region.op()), Map::default());
        Tracer { ir, symbols, facts, steering, callers: Vec::new(), found: Vec::new() }
    }

    pub(crate) fn trace(&mut self, stage: Stage, position: &[i64]) -> Result<Vec<Traffic>> {
        let ir = self.ir;
        let indices =
            stage.variables(ir).iter().zip(position).map(|(&axis, &at)| (axis, at.into())).collect();
        let (extents, streams) = Default::default();
        let frame = &mut Frame { ir, stage: Some(stage), indices, extents, streams };
        self.block(frame, stage.body(ir), &Weight { count: Some(1.into()), copies: stage.count(ir) as i64 })?;
        Ok(std::mem::take(&mut self.found))
    }

    fn block(&mut self, frame: &mut Frame<'a>, block: Block, weight: &Weight) -> Result<()> {
        for op in frame.ir.ops(block) {
            if let Some(steering) = self.steering(frame.ir, op) {
                recurse(|| self.op(frame, op, &steering, weight))?;
            }
        }
        Ok(())
    }

    fn op(&mut self, frame: &mut Frame<'a>, op: Op, steering: &Steering, weight: &Weight) -> Result<()> {
        let (ir, loc, unknown) = (frame.ir, frame.ir.loc(op), Weight { count: None, ..*weight });
        if let Some(Transfer { stream, indices, writes }) = Transfer::of(ir, op) {
            let members = frame.members(op, stream, &indices, weight)?;
            let count = weight.count.clone();
            self.found.extend(members.map(|(stream, members)| Traffic {
                stream,
                members,
                writes,
                count,
                loc,
            }));
        } else if let Some(each) = ir.cast::<tir::For>(op) {
            let (kind, name) = (each.kind(ir), || ir.show(&each.variable(ir)));
            ensure!(
                !kind.is_concurrent(),
                loc,
                "expected no use of a stream in the {kind} loop {}, as items have an order",
                name()
            );
            self.repeat(frame, each.body(ir), steering, weight)?;
        } else if let Some(stage) = ir.cast::<Stage>(op) {
            self.repeat(frame, stage.body(ir), steering, weight)?;
        } else if let Some(branch) = ir.cast::<tir::If>(op) {
            let truth =
                frame.decide(&branch.guard(ir)).filter(|&holds| !holds || branch.condition(ir).is_none());
            for (block, is_taken) in ir.blocks_of(op).zip([true, false]).filter(|&(_, it)| truth != Some(!it))
            {
                self.block(frame, block, if truth == Some(is_taken) { weight } else { &unknown })?;
            }
        } else if let Some(block) = ir.cast::<tir::Block>(op) {
            match frame.decide(&block.guard(ir)) {
                Some(false) => {}
                truth => {
                    self.block(frame, block.body(ir), if truth.is_some() { weight } else { &unknown })?
                }
            }
        } else if let Some(ip) = ir.cast::<Ip>(op) {
            self.ip(frame, ip, weight)?;
        } else if let Some(symbol) = rt::callee_of(ir, op) {
            self.call(frame, op, symbol, weight)?;
        } else {
            let weight = if ir.is::<Dataflow>(op) { weight } else { &unknown };
            ir.blocks_of(op).try_for_each(|block| self.block(frame, block, weight))?;
        }
        Ok(())
    }

    /// Follows a block that runs once for each value of its arguments.
    fn repeat(
        &mut self,
        frame: &mut Frame<'a>,
        body: Block,
        steering: &Steering,
        weight: &Weight,
    ) -> Result<()> {
        let (mut weight, mut followed, mut ranges) = (weight.clone(), Vec::new(), Vec::new());
        for &variable in frame.ir.arguments(body) {
            let (lower, upper) = variable_range(frame.ir, variable).expect("a variable of a loop or a grid");
            let (lower, extent) = (frame.evaluate(&lower), frame.evaluate(&(upper - &lower)));
            let limit = match variable {
                _ if steering.choosing.contains(&variable) => MAX_CHOOSING,
                _ if steering.counting.contains(&variable) => MAX_COUNTING,
                _ => 0,
            };
            match (lower.and_then(|lower| lower.as_constant()), extent.as_ref().and_then(Expr::as_constant)) {
                (_, Some(..=0)) => return Ok(()),
                (Some(lower), Some(extent)) if extent.saturating_mul(weight.copies) <= limit => {
                    weight.copies *= extent;
                    followed.push(variable);
                    ranges.push(lower..lower.saturating_add(extent));
                }
                _ => {
                    let trips = extent.map(|extent| self.facts.simplify(&extent.maximum(0)));
                    weight.count =
                        weight.count.zip(trips).and_then(|(count, trips)| count.checked_mul(&trips));
                }
            }
        }
        for point in points(ranges) {
            frame.indices.extend(followed.iter().copied().zip(point.into_iter().map(Expr::from)));
            self.block(frame, body, &weight)?;
        }
        followed.iter().for_each(|variable| _ = frame.indices.remove(variable));
        Ok(())
    }

    fn call(&mut self, frame: &Frame<'a>, op: Op, symbol: Symbol, weight: &Weight) -> Result<()> {
        let (ir, loc) = (frame.ir, frame.ir.loc(op));
        let (body, function): (&'a Body, Func) = callee(self.symbols, symbol, loc)?;
        ensure!(
            !self.callers.contains(&symbol),
            loc,
            "expected no recursion in {symbol}, which takes a stream"
        );
        let entry = function.entry(body);
        let entry = entry.ok_or_else(|| error!(loc, "expected a body for {symbol}, which takes a stream"))?;
        let given = call_extents(ir, op, body).unwrap_or_default().into_iter();
        let extents = given.filter_map(|(name, value)| Some((name, frame.evaluate(&value)?))).collect();
        let mut inner =
            Frame { ir: body, stage: None, indices: Map::default(), extents, streams: Map::default() };
        for (&argument, &parameter) in ir.operands(op).iter().zip(body.arguments(entry)) {
            if ir.ty(argument).is_index() {
                inner.indices.extend(frame.evaluate(&argument.into()).map(|value| (parameter, value)));
            } else if StreamType::is(ir.ty(argument)) {
                inner.streams.extend(frame.passed(op, argument, weight)?.map(|members| (parameter, members)));
            }
        }
        self.callers.push(symbol);
        self.block(&mut inner, entry, weight)?;
        self.callers.pop();
        Ok(())
    }

    fn ip(&mut self, frame: &Frame<'a>, ip: Ip, weight: &Weight) -> Result<()> {
        let (ir, loc, mut marked) = (frame.ir, frame.ir.loc(ip), Vec::new());
        for (role, value) in ip.arguments(ir).into_iter().filter(|&(_, value)| StreamType::is(ir.ty(value))) {
            let (passed, writes) = (frame.passed(ip.op(), value, weight)?, role.is_written());
            marked.extend(passed.map(|(stream, members)| Traffic {
                stream,
                members,
                writes,
                count: None,
                loc,
            }));
        }
        let Some(model) = ip.model(ir) else {
            self.found.extend(marked);
            return Ok(());
        };
        let start = self.found.len();
        self.call(frame, ip.op(), model, weight)?;
        let is_marked =
            |used: &&Traffic| marked.iter().any(|it| (it.stream, it.writes) == (used.stream, used.writes));
        let Some(stray) = self.found[start..].iter().find(|used| !is_marked(used)) else { return Ok(()) };
        let (mark, verb) = if stray.writes { ("`out`", "writes") } else { ("no mark", "reads") };
        let fault = error!(loc, "expected {mark} on {}, which {model} {verb}", self.ir.show(&stray.stream));
        Err(fault.with_note(stray.loc, format!("{model} {verb} it here")))
    }

    fn steering(&mut self, ir: &Body, op: Op) -> Option<Rc<Steering>> {
        let key = (ir.symbol_name(ir.root()), op);
        if let Some(known) = self.steering.get(&key) {
            return known.clone();
        }
        let inner: Vec<_> = ir.blocks_of(op).flat_map(|block| ir.ops(block)).collect();
        let inner: Vec<_> = inner.into_iter().filter_map(|op| recurse(|| self.steering(ir, op))).collect();
        let streams: Vec<_> = ir.operands(op).iter().filter(|&&value| StreamType::is(ir.ty(value))).collect();
        let is_used = !inner.is_empty() || (!streams.is_empty() && !ir.is::<Pick>(op));
        let steering = is_used.then(|| {
            let mut all = Steering::default();
            for part in &inner {
                all.choosing.extend(&part.choosing);
                all.counting.extend(&part.counting);
            }
            let picks = streams.iter().flat_map(|&&stream| stream_of(ir, stream).1);
            all.choosing.extend(picks.flat_map(|index| resolve(ir, &index).vars()));
            let has_array = streams.iter().any(|&&stream| StreamType::of_value(ir, stream).count() > 1);
            // The index that a write sends steers nothing.
            let own = if Transfer::of(ir, op).is_some() { ir.index_operands(op) } else { ir.operands(op) };
            let own = own.iter().filter(|&&value| ir.ty(value).is_index());
            let steered = if has_array { &mut all.choosing } else { &mut all.counting };
            steered.extend(own.flat_map(|&value| resolve(ir, &value.into()).vars()));
            Rc::new(all)
        });
        self.steering.insert(key, steering.clone());
        steering
    }
}

type Members = Option<(Value, Vec<Range<i64>>)>;

impl Frame<'_> {
    /// The expression in terms of what all stages share.
    fn evaluate(&self, expr: &Expr) -> Option<Expr> {
        let mut is_known = true;
        let value = resolve(self.ir, expr).replace_atoms(&mut |atom| {
            let (known, is_shared) = match *atom {
                Atom::Var(value) => (self.indices.get(&value), self.is_shared(value)),
                Atom::Extent(name) => (self.extents.get(&name), self.stage.is_some()),
                _ => return None,
            };
            is_known &= known.is_some() || is_shared;
            known.cloned()
        });
        is_known.then_some(value)
    }

    fn is_shared(&self, value: Value) -> bool {
        self.stage.is_some_and(|stage| !self.ir.is_defined_inside(value, stage.op()))
    }

    fn decide(&self, guard: &[Cond]) -> Option<bool> {
        let truth = |cond: &Cond| Cond::new(self.evaluate(&cond.expr)?, cond.relation).as_constant();
        all_hold(guard.iter().map(truth))
    }

    fn passed(&self, op: Op, argument: Value, weight: &Weight) -> Result<Members> {
        let (stream, indices) = stream_of(self.ir, argument);
        self.members(op, stream, &indices, weight)
    }

    /// The members that `indices` may name, or all if there are none. `None` for a stream of a region
    /// further in.
    fn members(&self, op: Op, stream: Value, indices: &[Expr], weight: &Weight) -> Result<Members> {
        let (ir, shape) = (self.ir, StreamType::of_value(self.ir, stream).shape);
        let whole = || (stream, shape.iter().map(|&extent| 0..extent).collect());
        let Some((root, mut members)) =
            self.streams.get(&stream).cloned().or_else(|| self.is_shared(stream).then(whole))
        else {
            return Ok(None);
        };
        for (axis, (index, &extent)) in indices.iter().zip(&shape).enumerate() {
            let (least, most) = match self.evaluate(index).and_then(|index| index.as_constant()) {
                Some(at) if weight.count.is_some() && !(0..extent).contains(&at) => bail!(
                    ir.loc(op),
                    "index out of range: `{}` reaches {at}, but axis {axis} of {} has {extent} streams",
                    ir.show(index),
                    ir.show(&stream)
                ),
                Some(at) => (at, at),
                None => self.bounds(op, index),
            };
            members[axis] = least.max(0)..most.min(extent - 1) + 1;
        }
        Ok(Some((root, members)))
    }

    fn bounds(&self, op: Op, index: &Expr) -> (i64, i64) {
        let constant =
            |value| self.indices.get(&value).filter(|known| known.as_constant().is_some()).cloned();
        let range = Facts::at(self.ir, op).range(&resolve(self.ir, index).substitute(constant));
        (range.min.unwrap_or(i64::MIN), range.max.unwrap_or(i64::MAX))
    }
}
