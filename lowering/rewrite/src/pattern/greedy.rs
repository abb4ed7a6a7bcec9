//! The greedy driver. It visits each op once, top down, and after that only the ops that an edit
//! touched, so its time is linear in the ops and the edits.

use super::constants::{Pool, fold, materialize};
use super::{Patterns, Rewriter};
use crate::trace;
use itertools::{Either, Itertools};
use smallvec::SmallVec;
use std::collections::VecDeque;
use terrace_ir::{Block, Body, Change, Folded, Map, Op, OpState, Result, Set, Traits, Value, error};

/// Patterns may fire this often for each op of the input, and `SPARE_REWRITES` times more.
const REWRITES_PER_OP: usize = 32;
const SPARE_REWRITES: usize = 1 << 16;
/// The patterns that fired in this many last rewrites are blamed for not converging.
const BLAMED_REWRITES: usize = 64;

/// Applies patterns, folds, removes dead ops and pools constants until nothing changes. Nested
/// bodies are left alone. It fails only if the patterns do not converge.
pub fn rewrite_greedily(ir: &mut Body, patterns: &Patterns<'_>) -> Result<()> {
    let mut worklist = Worklist { marks: vec![Mark::Idle; ir.op_capacity()], ..Worklist::default() };
    worklist.urgent = ir.pre_order(ir.root()).skip(1).collect();
    worklist.urgent.reverse();
    worklist.urgent.iter().for_each(|op| worklist.marks[op.index()] = Mark::Urgent);
    let budget = worklist.urgent.len() * REWRITES_PER_OP + SPARE_REWRITES;
    let cyclic = worklist.urgent.iter().filter_map(|&op| block_with_forward_use(ir, op)).collect();
    let (pool, anchors, changes, blamed) = Default::default();
    let (was_logging, is_traced) = (ir.log_changes(true), trace::is_on());
    let outcome =
        Driver { patterns, worklist, cyclic, pool, anchors, changes, budget, blamed, is_traced }.run(ir);
    ir.log_changes(was_logging);
    outcome
}

/// Whether a clean-up may erase the op: it is dead, and neither is nor holds a sealed op, which
/// others may refer to by name.
pub fn is_removable(ir: &Body, op: Op) -> bool {
    ir.is_dead(op) && !ir.pre_order(op).any(|inner| ir.has(inner, Traits::SEALED))
}

/// For ops that cannot be removed, an op inside that is the reason. Without this, asking at each
/// level of a nest would be quadratic. It holds until a pattern fires, which may move ops.
#[derive(Default)]
struct Anchors(Map<Op, Op>);

impl Anchors {
    fn is_removable(&mut self, ir: &Body, op: Op) -> bool {
        if !ir.has(op, Traits::RECURSIVE) {
            return is_removable(ir, op);
        }
        if self.0.get(&op).is_some_and(|&anchor| !ir.is_erased(anchor)) {
            return false;
        }
        let writes = |&inner: &Op| !ir.has(inner, Traits::RECURSIVE) && ir.effects(inner).writes;
        let Some(anchor) = ir.pre_order(op).find(|inner| writes(inner) || ir.has(*inner, Traits::SEALED))
        else {
            return is_removable(ir, op);
        };
        // Only a recursive op has the effects of what it holds.
        let holders = ir.ancestors(anchor).take_while(|&holder| ir.has(holder, Traits::RECURSIVE));
        self.0.extend(holders.map(|holder| (holder, anchor)));
        self.0.get(&op) != Some(&anchor) && is_removable(ir, op)
    }
}

/// The op's block, if the op uses a value that is defined later in it, as a graph region allows.
fn block_with_forward_use(ir: &Body, op: Op) -> Option<Block> {
    let block = ir.block_of(op);
    let is_later = |definer: Op| ir.block_of(definer) == block && !ir.is_before(definer, op);
    block.filter(|_| ir.operands(op).iter().filter_map(|&value| ir.defining_op(value)).any(is_later))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Idle,
    Urgent,
    Deferred,
}

/// Ops that an edit touched come first. Those for which it merely changed the surroundings, such
/// as the loop around it, wait until the rest is done, so that many edits cost them one visit.
#[derive(Default)]
struct Worklist {
    urgent: Vec<Op>,
    deferred: VecDeque<Op>,
    marks: Vec<Mark>,
}

impl Worklist {
    fn push(&mut self, op: Op) {
        if std::mem::replace(&mut self.marks[op.index()], Mark::Urgent) != Mark::Urgent {
            self.urgent.push(op);
        }
    }

    fn defer(&mut self, op: Op) {
        if self.marks[op.index()] == Mark::Idle {
            self.marks[op.index()] = Mark::Deferred;
            self.deferred.push_back(op);
        }
    }

    fn pop(&mut self) -> Option<Op> {
        loop {
            let op = self.urgent.pop().or_else(|| self.deferred.pop_front())?;
            if std::mem::replace(&mut self.marks[op.index()], Mark::Idle) != Mark::Idle {
                return Some(op);
            }
        }
    }
}

struct Driver<'a> {
    patterns: &'a Patterns<'a>,
    worklist: Worklist,
    /// Blocks whose ops may define each other in a circle, which patterns would follow for ever.
    cyclic: Set<Block>,
    pool: Pool,
    anchors: Anchors,
    changes: Vec<Change>,
    budget: usize,
    blamed: Vec<&'static str>,
    is_traced: bool,
}

impl Driver<'_> {
    fn run(mut self, ir: &mut Body) -> Result<()> {
        while let Some(op) = self.worklist.pop() {
            let Some(parent) = ir.parent(op).filter(|_| !ir.is_erased(op)) else { continue };
            if self.anchors.is_removable(ir, op) {
                self.trace(ir, op, "erased, since it is dead");
                ir.erase(op);
            } else if ir.has(op, Traits::CONSTANT) {
                self.pool.adopt(ir, op);
            } else if !self.is_cyclic(ir, op) && self.replace_by_fold(ir, op).is_none() {
                self.apply_patterns(ir, op)?;
            }
            ir.take_changes(&mut self.changes);
            if !self.changes.is_empty() {
                self.follow_changes(ir);
                self.worklist.defer(parent);
            }
        }
        Ok(())
    }

    fn trace(&self, ir: &Body, op: Op, what: &str) {
        if self.is_traced {
            trace::event(ir.loc(op), ir.name(op), what);
        }
    }

    fn is_cyclic(&self, ir: &Body, op: Op) -> bool {
        ir.block_of(op).is_some_and(|block| self.cyclic.contains(&block))
    }

    fn replace_by_fold(&mut self, ir: &mut Body, op: Op) -> Option<()> {
        // No constant is made until it is known that all can be.
        let mut replacements = SmallVec::<[Either<Value, OpState>; 1]>::new();
        for (position, folded) in fold(ir, op)?.into_iter().enumerate() {
            let ty = ir.ty(ir.results(op)[position]);
            replacements.push(match folded {
                Folded::Value(value) => Either::Left(value),
                Folded::Constant(datum) => Either::Right(materialize(ir, &datum, ty)?),
            });
        }
        let values: SmallVec<[Value; 2]> = replacements
            .into_iter()
            .map(|each| each.left_or_else(|state| self.pool.get(ir, state, op)))
            .collect();
        self.trace(ir, op, "folded");
        ir.replace_op(op, &values);
        Some(())
    }

    fn apply_patterns(&mut self, ir: &mut Body, op: Op) -> Result<()> {
        let (loc, name) = (ir.loc(op), ir.name(op));
        for pattern in self.patterns.0.get(name) {
            // The log, not the returned value, says whether it fired.
            (pattern.function)(op, &mut Rewriter::before(ir, op));
            ir.take_changes(&mut self.changes);
            if self.is_traced {
                let outcome = if self.changes.is_empty() { trace::declined } else { trace::fired };
                outcome(loc, name, pattern.name());
            }
            if self.changes.is_empty() {
                continue;
            }
            if self.budget <= BLAMED_REWRITES {
                self.blamed.push(pattern.name());
            }
            self.budget -= 1;
            if self.budget == 0 {
                let names = self.blamed.iter().sorted().dedup().map(|name| format!("`{name}`")).join(", ");
                return Err(error!(loc, "rewriting `{name}` does not converge: {names} kept firing"));
            }
            self.anchors = Anchors::default();
            self.changes.push(Change::Inserted(op));
            break;
        }
        Ok(())
    }

    fn follow_changes(&mut self, ir: &Body) {
        let worklist = &mut self.worklist;
        worklist.marks.resize(ir.op_capacity(), Mark::Idle);
        // In reverse, so that new ops are visited in the order in which they were made.
        for change in self.changes.drain(..).rev() {
            match change {
                Change::Inserted(op) => worklist.push(op),
                Change::Modified(op) => {
                    worklist.push(op);
                    ir.results(op).iter().flat_map(|&v| ir.uses(v)).for_each(|at| worklist.defer(at.op));
                    ir.parent(op).into_iter().for_each(|parent| worklist.defer(parent));
                }
                Change::Released(value) => match ir.defining_op(value) {
                    Some(op) if !ir.is_used(value) => worklist.push(op),
                    Some(op) if !ir.has(op, Traits::CONSTANT) => worklist.defer(op),
                    _ => {}
                },
                Change::Erased(_) => {}
            }
        }
    }
}
