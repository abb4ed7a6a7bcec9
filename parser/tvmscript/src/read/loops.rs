//! `for`.

use super::Reader;
use super::threads::thread_kind;
use crate::dtype::DType;
use crate::eval::Arguments;
use crate::object::{Item, Object};
use crate::operator::Operator;
use crate::python::{Expression, Form, Statement};
use crate::term::{Kind, Term};
use terrace_dialects::tir::{For, LoopKind, While};
use terrace_ir::{Body, Loc, Op, Result, bail, error, recurse};

const HEADS: [&str; 7] = ["range", "serial", "parallel", "vectorized", "unroll", "thread_binding", "grid"];

/// From `start` up to `stop`.
pub(super) struct Range {
    pub start: Term,
    pub stop: Term,
    pub step: i64,
    pub kind: LoopKind,
}

impl Range {
    pub(super) fn new(start: Option<&Item>, stop: &Item, kind: LoopKind) -> Result<Range> {
        let bound = |item: &Item| item.scalar().and_then(|_| item.integer());
        let start = start.map_or(Ok(Term::number(0, DType::I32, stop.loc)), bound)?;
        Ok(Range { start, stop: bound(stop)?, step: 1, kind })
    }

    /// An extent, or a pair of bounds.
    pub(super) fn of(item: &Item) -> Result<Range> {
        match &item.elements()[..] {
            [stop] => Range::new(None, stop, LoopKind::Serial),
            [start, stop] => Range::new(Some(start), stop, LoopKind::Serial),
            _ => Err(item.expected("an extent or a pair of bounds")),
        }
    }

    pub(super) fn dtype(&self) -> DType {
        if self.start.dtype.bits().max(self.stop.dtype.bits()) > 32 { DType::I64 } else { DType::I32 }
    }
}

impl Reader<'_> {
    pub(super) fn loops(&mut self, target: &Expression, over: &Expression, body: &[Statement]) -> Result<()> {
        let loc = over.loc;
        let Some((name, mut arguments)) = self.head(over, &HEADS)? else {
            let found = over.last_word().map_or("something else".into(), |word| format!("`{word}`"));
            bail!(loc, "expected a loop over `range` or `T.{}`, found {found}", HEADS[1..].join("`, `T."));
        };
        arguments.keyword("dtype");
        self.annotations(arguments.keyword("annotations"))?;
        let ranges = match name {
            "grid" => arguments.all()?.iter().map(Range::of).collect::<Result<_>>()?,
            _ => vec![range(name, arguments)?],
        };
        // No bound uses a variable of the same grid, so all are computed ahead of it.
        let ranges = ranges.into_iter().map(|range| {
            let (start, stop) = (self.out.computed(&range.start)?, range.stop.clone());
            Ok(Range { start, stop: if stop.holds.data { self.out.computed(&stop)? } else { stop }, ..range })
        });
        let (mut loops, mut variables) = (Vec::new(), Vec::new());
        for range in ranges.collect::<Result<Vec<_>>>()? {
            let (each, variable) = self.open_loop(&range, loc)?;
            loops.push(each);
            variables.push(Object::Term(variable));
        }
        let is_single = variables.len() == 1 && !matches!(target.is, Form::List(_));
        self.bind_all(target, if is_single { variables.remove(0) } else { Object::list(variables) }.at(loc))?;
        self.body(body)?;
        loops
            .into_iter()
            .rev()
            .for_each(|each| unroll_if_small(&mut self.out.ir, each, self.context.unroll_limit));
        Ok(())
    }

    /// Goes on inside a new loop, and gives it with what its name stands for.
    pub(super) fn open_loop(&mut self, range: &Range, loc: Loc) -> Result<(For, Term)> {
        let (mut lower, mut upper) = (self.out.bound(&range.start)?, self.out.bound(&range.stop)?);
        if range.step != 1 {
            (lower, upper) = (0.into(), ((upper - lower) * range.step.signum()).ceil_div(range.step.abs()));
        }
        let each = For::empty(&mut self.out.statement(loc), None, lower, upper);
        each.set_kind(&mut self.out.ir, range.kind);
        self.enter(each.body(&self.out.ir), loc)?;
        let counter = Term::leaf(Kind::Index(each.variable(&self.out.ir).into()), range.dtype(), loc);
        if range.step == 1 {
            return Ok((each, counter));
        }
        Ok((each, counter.with(Operator::Mul, range.step.into())?.binary(Operator::Add, &range.start, loc)?))
    }
}

fn range(name: &str, mut arguments: Arguments) -> Result<Range> {
    let (loc, unroll) = (arguments.loc, arguments.keyword("unroll"));
    let third = if name == "thread_binding" { "thread" } else { "step" };
    let ([first], [mut second, mut third]) = arguments.bind(["start"], ["stop", third])?;
    let kind = match name {
        "parallel" => LoopKind::Parallel,
        "vectorized" => LoopKind::Vector,
        "unroll" => LoopKind::Unroll,
        "thread_binding" => {
            let tag = third.take().or_else(|| second.take_if(|it| it.text().is_ok()));
            thread_kind(
                &tag.ok_or_else(|| error!(loc, "expected the argument `thread` for `T.thread_binding`"))?,
            )?
        }
        _ if unroll.is_some_and(|it| it.object.truth() == Some(true)) => LoopKind::Unroll,
        _ => LoopKind::Serial,
    };
    let mut range = match &second {
        Some(stop) => Range::new(Some(&first), stop, kind)?,
        None => Range::new(None, &first, kind)?,
    };
    if let Some(step) = third {
        let constant = step.constant().ok().filter(|&step| step != 0 && i32::try_from(step).is_ok());
        range.step = constant.ok_or_else(|| step.expected("a constant other than 0 as the step"))?;
    }
    Ok(range)
}

/// Follows `pragma_auto_unroll_max_step`, which counts the statements that unrolling would leave.
fn unroll_if_small(ir: &mut Body, each: For, limit: i64) {
    if limit > 0 && each.kind(ir) == LoopKind::Serial {
        each.set_kind(ir, LoopKind::Unroll);
        if unrolled_steps(ir, each.op()).is_none_or(|steps| steps > limit) {
            each.set_kind(ir, LoopKind::Serial);
        }
    }
}

/// `None` if a loop would be left.
fn unrolled_steps(ir: &Body, op: Op) -> Option<i64> {
    let copies = match ir.cast::<For>(op).map(|each| (each.kind(ir), each)) {
        Some((LoopKind::Unroll, each)) => each.extent(ir).as_constant()?,
        Some((LoopKind::Serial | LoopKind::Parallel, _)) => return None,
        _ if ir.is::<While>(op) => return None,
        _ if ir.regions(op).is_empty() => return Some(ir.effects(op).writes.into()),
        _ => 1,
    };
    let mut inner = ir.blocks_of(op).flat_map(|block| ir.ops(block));
    inner.try_fold(0i64, |sum, op| sum.checked_add(recurse(|| unrolled_steps(ir, op))?))?.checked_mul(copies)
}
