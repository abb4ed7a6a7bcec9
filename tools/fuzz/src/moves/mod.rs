//! Random schedules. A move takes one step or a few, with arguments that often suit the program
//! and sometimes do not.

mod blocks;
mod gpu;
mod hardware;
mod loops;
mod staging;
mod tiles;

use crate::dice::Dice;
use crate::program::Program;
use crate::tally::Tally;
use terrace_dialects::tir::{Block, For};
use terrace_ir::{Body, Diagnostic, Loc, Name, PrintOptions, Result, error, print, verify};
use terrace_schedule::{BlockHandle, LoopHandle, Schedule};
use terrace_target::{Kind, Target};

/// A schedule stops once the function has this many ops.
const MAX_OPS: usize = 400;
/// Or once a nest has this many iterations: each split by more than a loop's extent multiplies them.
const MAX_ITERATIONS: i64 = 100_000;

/// `None` if nothing suited it, or a step was refused.
type Move = fn(&mut Player<'_, '_>) -> Option<()>;

pub(crate) struct Player<'a, 'b> {
    schedule: &'a mut Schedule<'b>,
    dice: &'a mut Dice,
    tally: &'a mut Tally,
    extents: &'a [(Name, i64)],
    /// Every handle so far, those that were consumed included.
    loops: Vec<LoopHandle>,
    blocks: Vec<BlockHandle>,
    fault: Option<Diagnostic>,
}

/// Takes random steps. It fails if one leaves invalid IR, or is refused and still changes the IR.
pub(crate) fn play(
    schedule: &mut Schedule<'_>,
    dice: &mut Dice,
    tally: &mut Tally,
    program: &Program,
    target: &Target,
) -> Result<()> {
    let is_for_gpu = target.gpu().is_some();
    let is_design = !is_for_gpu && dice.percent(if target.kind() == Kind::Hls { 85 } else { 25 });
    let own = if is_for_gpu {
        gpu::MOVES
    } else if is_design {
        hardware::MOVES
    } else {
        &[]
    };
    let (moves, count) = (
        [loops::MOVES, blocks::MOVES, staging::MOVES, tiles::MOVES, own].concat(),
        dice.one_of([1, 2, 4, 6, 8, 10, 14, 18]),
    );
    let extents = &program.extents;
    let mut player =
        Player { schedule, dice, tally, extents, loops: Vec::new(), blocks: Vec::new(), fault: None };
    let tensorize_at = program.is_tileable.then(|| player.dice.one_of([0, 0, 0, 1]));
    for turn in 0..count {
        if tensorize_at == Some(turn) {
            tiles::tensorize(&mut player);
        } else if is_for_gpu && turn == 0 {
            player.dice.weighted(gpu::OPENINGS)(&mut player);
        } else if is_design && turn == 0 {
            player.dice.weighted(hardware::OPENINGS)(&mut player);
        } else if is_small(player.ir()) {
            player.dice.weighted(&moves)(&mut player);
        }
        player.fault.take().map_or(Ok(()), Err)?;
    }
    Ok(())
}

fn is_small(ir: &Body) -> bool {
    let iterations = |each: For| {
        let nest = ir.ancestors(each.op()).filter_map(|op| ir.cast::<For>(op)).chain([each]);
        nest.filter_map(|each| each.extent(ir).as_constant()).fold(1, i64::saturating_mul)
    };
    ir.pre_order(ir.root()).count() < MAX_OPS
        && ir.all::<For>(ir.root()).into_iter().all(|each| iterations(each) < MAX_ITERATIONS)
}

impl Player<'_, '_> {
    fn ir(&self) -> &Body {
        self.schedule.ir()
    }

    /// Tries the primitive `sched.NAME`.
    fn step<T>(&mut self, name: &str, take: impl FnOnce(&mut Schedule<'_>) -> Result<T>) -> Option<T> {
        self.fault.is_none().then_some(())?;
        let before = print(self.ir(), PrintOptions::default());
        let outcome = take(self.schedule);
        self.tally.count_step(name, outcome.is_ok());
        self.fault = match &outcome {
            Ok(_) => verify(self.ir())
                .err()
                .map(|faults| faults[0].clone().prefixed(format!("after sched.{name}"))),
            Err(_) if print(self.ir(), PrintOptions::default()) == before => None,
            Err(refusal) => {
                Some(error!(Loc::UNKNOWN, "sched.{name} changed the IR, but refused: {}", refusal.message()))
            }
        };
        outcome.ok().filter(|_| self.fault.is_none())
    }

    fn step_for_loops(
        &mut self,
        name: &str,
        take: impl FnOnce(&mut Schedule<'_>) -> Result<Vec<LoopHandle>>,
    ) -> Option<Vec<LoopHandle>> {
        self.step(name, take).inspect(|made| self.loops.extend(made))
    }

    fn step_for_block(
        &mut self,
        name: &str,
        take: impl FnOnce(&mut Schedule<'_>) -> Result<BlockHandle>,
    ) -> Option<BlockHandle> {
        self.step(name, take).inspect(|&made| self.blocks.push(made))
    }

    fn block_handle(&mut self, block: Block) -> Option<BlockHandle> {
        let known = self.blocks.iter().copied().find(|&handle| self.schedule.block_of(handle) == Some(block));
        let name = block.name(self.ir());
        known.or_else(|| self.step_for_block("block", |s| s.block(name)))
    }

    fn loop_handle(&mut self, each: For) -> Option<LoopHandle> {
        let known =
            |this: &Self| this.loops.iter().copied().find(|&h| this.schedule.loop_of(h) == Some(each));
        if known(self).is_none() {
            if let Some(&block) = self.ir().all::<Block>(each.op()).first() {
                let block = self.block_handle(block)?;
                self.step_for_loops("loops", |s| s.loops(block));
            } else {
                let name = self.ir().value_name(each.variable(self.ir()))?;
                self.step_for_loops("loop", |s| Ok(vec![s.find_loop(name)?]));
            }
        }
        known(self)
    }

    /// One that passes the test, or now and then any.
    fn suitable<T: Copy>(&mut self, mut all: Vec<T>, test: impl Fn(&Body, T) -> bool) -> Option<T> {
        if self.dice.percent(92) {
            all.retain(|&each| test(self.ir(), each));
        }
        self.dice.pick(&all)
    }

    fn some_block(&mut self, test: impl Fn(&Body, Block) -> bool) -> Option<BlockHandle> {
        if self.dice.percent(2) {
            return self.dice.pick(&self.blocks);
        }
        let block = self.suitable(self.ir().all(self.ir().root()), test)?;
        self.block_handle(block)
    }

    fn some_loop(&mut self, test: impl Fn(&Body, For) -> bool) -> Option<LoopHandle> {
        if self.dice.percent(2) {
            return self.dice.pick(&self.loops);
        }
        let each = self.suitable(self.ir().all(self.ir().root()), test)?;
        self.loop_handle(each)
    }

    /// One of the loops around a block.
    fn loop_around(&mut self, block: BlockHandle) -> Option<LoopHandle> {
        let block = self.schedule.block_of(block)?;
        let around: Vec<For> = self.ir().ancestors(block.op()).filter_map(|op| self.ir().cast(op)).collect();
        let each = self.dice.pick(&around)?;
        self.loop_handle(each)
    }
}
