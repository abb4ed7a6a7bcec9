//! Puts a barrier between any two accesses that different threads may make to one element, at least
//! one of them writing. Each goes as late as it can, so that it serves as many pairs as it can.
//!
//! Two accesses in one run of a thread loop are taken to be in one iteration: the loop claims that
//! different iterations are independent.

use super::layout::{Layout, Team, thread_loop};
use super::shared::Plan;
use super::storage::{scope_of, written_storages};
use super::tiles::Lowered;
use itertools::Itertools;
use terrace_analysis::{Access, Facts, accesses, conflicts};
use terrace_dialects::simt::{Barrier, Launch};
use terrace_dialects::tir::{For, Scope, While};
use terrace_ir::{Block, Body, Builder, Cond, Expr, Op, Place, recurse};

pub(super) fn insert_barriers(
    ir: &mut Body,
    launch: Launch,
    layout: &Layout,
    memory: &Plan,
    tiles: &Lowered,
) {
    let written = written_storages(ir, launch.op());
    let is_contested = |access: &Access| {
        let is_private =
            |storage| scope_of(ir, storage) == Scope::Local && ir.is_defined_inside(storage, launch.op());
        written.contains(&access.storage(ir))
            && access.storage(ir).is_some_and(|storage| !is_private(storage))
    };
    let all = accesses(ir, launch.op()).into_iter().filter(is_contested);
    let all = all.map(|access| (layout.team(ir, access.op), access)).collect();
    let mut planner = Planner { ir, launch, layout, memory, tiles, all, places: Vec::new() };
    planner.sequence(launch.body(ir), None);
    for (place, beside) in planner.places {
        let loc = ir.loc(beside);
        Barrier::build(&mut Builder::new(ir, place, loc));
    }
}

/// The accesses of some code that no barrier inside it shields, by their positions in the planner's list.
#[derive(Clone, Default)]
struct Exposed {
    /// From what comes before.
    head: Vec<usize>,
    /// From what comes after.
    tail: Vec<usize>,
    /// Whether every run of the code passes a barrier.
    is_cut: bool,
}

impl Exposed {
    const BARRIER: Exposed = Exposed { head: Vec::new(), tail: Vec::new(), is_cut: true };

    fn then(mut self, next: &Exposed) -> Exposed {
        self.head.extend(next.head.iter().filter(|_| !self.is_cut));
        self.tail.retain(|_| !next.is_cut);
        self.tail.extend(&next.tail);
        Exposed { is_cut: self.is_cut || next.is_cut, ..self }
    }
}

/// How the two accesses of a pair are related, beyond sharing the iterations of the loops further out.
#[derive(Clone, Copy)]
enum Gap {
    None,
    NextIteration(For),
    LaterIteration(For),
}

struct Planner<'a> {
    ir: &'a Body,
    launch: Launch,
    layout: &'a Layout,
    memory: &'a Plan,
    tiles: &'a Lowered,
    all: Vec<(Team, Access)>,
    /// Where each barrier goes, and the op whose line it takes.
    places: Vec<(Place, Op)>,
}

impl Planner<'_> {
    fn op(&mut self, op: Op) -> Exposed {
        let ir = self.ir;
        if ir.is::<Barrier>(op) {
            return Exposed::BARRIER;
        }
        if ir.regions(op).is_empty() || self.layout.team(ir, op).free.is_empty() {
            let inside = self.all.iter().positions(|(_, access)| ir.contains(op, access.op)).collect_vec();
            return Exposed { head: inside.clone(), tail: inside, is_cut: false };
        }
        if let Some((each, _)) = thread_loop(ir, op) {
            return self.sequence(each.body(ir), None);
        }
        if let Some(each) = ir.cast::<For>(op) {
            let body = self.sequence(each.body(ir), Some(each));
            let is_cut = body.is_cut && Facts::at(ir, op).proves(&Cond::ge(each.extent(ir), 1));
            return Exposed { is_cut, ..body };
        }
        let parts = ir.blocks_of(op).map(|block| Exposed { is_cut: false, ..self.sequence(block, None) });
        let whole = parts.fold(Exposed::default(), |whole, part| whole.then(&part));
        if let Some(repeated) =
            ir.cast::<While>(op).filter(|_| self.may_race(&whole.tail, &whole.head, op, Gap::None))
        {
            self.places.extend([Place::Start, Place::End].map(|end| (end(repeated.body(ir)), op)));
        }
        whole
    }

    /// Plans the barriers of a block, which is the body of `repeated` if that is given.
    fn sequence(&mut self, block: Block, repeated: Option<For>) -> Exposed {
        let (ir, owner) = (self.ir, self.ir.owner(block).expect("it is in a launch"));
        let parts = ir.ops(block).map(|op| (op, recurse(|| self.op(op)))).collect_vec();
        let (mut cuts, mut whole) = (vec![false; parts.len()], Exposed::default());
        let append = |whole: Exposed, is_cut: bool, part: &Exposed| {
            if is_cut { whole.then(&Exposed::BARRIER).then(part) } else { whole.then(part) }
        };
        for (position, (_, part)) in parts.iter().enumerate() {
            cuts[position] = self.may_race(&whole.tail, &part.head, owner, Gap::None);
            whole = append(whole, cuts[position], part);
        }
        if let Some(each) = repeated {
            // If every iteration passes a barrier, only neighbours can meet.
            let gap = if whole.is_cut { Gap::NextIteration(each) } else { Gap::LaterIteration(each) };
            let is_exposed =
                |&position: &usize| !cuts[position] && (position == 0 || !parts[position - 1].1.is_cut);
            let mut exposed = (0..parts.len()).take_while(is_exposed);
            if let Some(position) =
                exposed.find(|&position| self.may_race(&whole.tail, &parts[position].1.head, owner, gap))
            {
                cuts[position] = true;
                whole = parts
                    .iter()
                    .zip(&cuts)
                    .fold(Exposed::default(), |whole, ((_, part), &is_cut)| append(whole, is_cut, part));
            }
        }
        let cut = parts.iter().zip(cuts).filter(|&(_, is_cut)| is_cut);
        self.places.extend(cut.map(|(&(op, _), _)| (Place::Before(op), op)));
        whole
    }

    /// Whether one of the earlier accesses and one of the later, all inside `owner`, need a barrier.
    fn may_race(&self, earlier: &[usize], later: &[usize], owner: Op, gap: Gap) -> bool {
        let ir = self.ir;
        let around = [owner].into_iter().chain(ir.ancestors(owner)).take_while(|&op| op != self.launch.op());
        let is_held = |&op: &Op| op != owner || matches!(gap, Gap::None);
        let loops = around.filter(is_held).filter_map(|op| ir.cast::<For>(op)).collect_vec();
        itertools::iproduct!(earlier, later).any(|(&first, &second)| {
            let ((mine, first), (theirs, second)) = (&self.all[first], &self.all[second]);
            if self.tiles.are_ordered(ir, [first, second]) {
                return false;
            }
            let storages = first.storage(ir).zip(second.storage(ir));
            let [firsts, seconds] = [first, second].map(std::slice::from_ref);
            storages.is_some_and(|(a, b)| self.memory.are_overlaid(ir, a, b))
                || conflicts(ir, firsts, seconds, self.launch.op()).any(|both| {
                    let mut relation = both.same_iteration(&loops);
                    let ids = self.launch.block_ids(ir).iter().map(|&id| Expr::from(id));
                    relation.extend(ids.map(|id| Cond::equal(both.in_second(&id), id)));
                    let step = |each: For| both.in_second(&each.variable(ir).into()) - each.variable(ir);
                    relation.extend(match gap {
                        Gap::None => None,
                        Gap::NextIteration(each) => Some(Cond::equal(step(each), 1)),
                        Gap::LaterIteration(each) => Some(Cond::ge(step(each), 1)),
                    });
                    mine.may_race(theirs, &both, &relation)
                })
        })
    }
}
