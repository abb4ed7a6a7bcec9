//! Runs register programs. All state is in explicit frames, so a run can pause and go on.

mod access;
mod claims;
mod external;
mod frame;
mod grid;
mod memory;
mod order;
mod races;
mod streams;
mod tasks;

pub(crate) use frame::Frame;
pub(crate) use memory::{Memory, Storage};

use crate::bounds::{self, Spread};
use crate::code::{Call, FloatOp, IndexOp, Instr, IntOp, Label, Origin, Program, Return, Site, sign_extend};
use claims::Claims;
use grid::Grid;
use num_integer::Integer;
use streams::Streams;
use tasks::Tasks;
use terrace_ir::{Diagnostic, Loc, Result, ensure};

const MAX_CALL_DEPTH: usize = 10_000;
const MAX_CALLS_SHOWN: usize = 4;

/// Code that is under way: a call, or the computation of an element that was demanded.
struct Activation<'p> {
    frame: usize,
    next: usize,
    call: Option<&'p Call>,
}

/// Why an activation stops running.
enum Transfer<'p> {
    Call(&'p Call),
    Return(&'p Return),
    Demand {
        storage: usize,
        position: usize,
    },
    Supply,
    Pause,
    Spawn(Label),
    /// The next instruction cannot run until another task has. The site says what it waits for.
    Wait(Option<&'p Site>),
    Exit,
}

#[derive(PartialEq, Eq)]
pub(crate) enum Status {
    Finished,
    Paused,
}

pub(crate) struct Machine<'p> {
    program: &'p Program,
    /// The first is the entry's, which stays when it has returned.
    pub frames: Vec<Frame>,
    stack: Vec<Activation<'p>>,
    pub memory: Memory,
    claims: Claims<'p>,
    /// The frames, the stack and the claims above are those of the one task that is running.
    tasks: Tasks<'p>,
    /// The launch that is under way.
    grid: Option<Box<Grid<'p>>>,
    pub streams: Streams<'p>,
    /// Roughly, the instructions run so far.
    pub steps: u64,
    /// What the entry returned.
    pub returned: Option<&'p Return>,
}

impl<'p> Machine<'p> {
    /// A machine at the start of the entry, whose inputs are still to be set.
    pub(crate) fn new(program: &'p Program) -> Result<Machine<'p>> {
        let memory = Memory::new(program)?;
        let frames = vec![Frame::new(program, 0)];
        let stack = vec![Activation { frame: 0, next: 0, call: None }];
        let (claims, tasks) = Default::default();
        let streams = Streams::new(program.mode.sizes_streams);
        Ok(Machine {
            program,
            frames,
            stack,
            memory,
            claims,
            tasks,
            grid: None,
            streams,
            steps: 0,
            returned: None,
        })
    }

    /// Runs until nothing is under way, or until `steps` passes `limit`.
    pub(crate) fn resume(&mut self, limit: u64) -> Result<Status> {
        while !self.stack.is_empty() {
            let transfer = self.execute(limit).map_err(|fault| self.with_calls(fault))?;
            match transfer {
                Transfer::Call(call) => self.call(call).map_err(|fault| self.with_calls(fault))?,
                Transfer::Return(values) => self.leave(values),
                Transfer::Demand { storage, position } => self.demand(storage, position),
                Transfer::Supply => drop(self.stack.pop()),
                Transfer::Pause => return Ok(Status::Paused),
                Transfer::Spawn(entry) => self.spawn(entry),
                Transfer::Wait(site) => self.suspend(site)?,
                Transfer::Exit => self.exit(),
            }
            if self.steps > limit && !self.stack.is_empty() {
                return Ok(Status::Paused);
            }
        }
        Ok(Status::Finished)
    }

    /// The function that is running.
    pub(crate) fn loc(&self) -> Loc {
        let frame = self.stack.last().map_or(0, |top| top.frame);
        self.program.functions[self.frames[frame].function].loc
    }

    /// Starts to compute an element, if it is one that waits to be demanded.
    pub(crate) fn demand(&mut self, storage: usize, position: usize) {
        let storage = &self.memory.storages[storage];
        if let (Origin::Demand { entry, position: reg }, false) =
            (storage.origin, storage.is_written(position))
        {
            self.frames[storage.frame].words[reg as usize] = position as u64;
            self.stack.push(Activation { frame: storage.frame, next: entry as usize, call: None });
        }
    }

    fn with_calls(&self, fault: Diagnostic) -> Diagnostic {
        use itertools::Itertools;
        let calls = self.stack.iter().rev().filter_map(|activation| Some(activation.call?.loc));
        calls.dedup().take(MAX_CALLS_SHOWN).fold(fault, |fault, loc| fault.with_note(loc, "called from here"))
    }

    fn call(&mut self, call: &'p Call) -> Result<()> {
        ensure!(
            self.stack.len() < MAX_CALL_DEPTH,
            call.loc,
            "calls are nested past the limit of {MAX_CALL_DEPTH}"
        );
        let caller = &self.frames[self.stack.last().expect("the caller is under way").frame];
        let mut frame = Frame::new(self.program, call.function);
        let function = &self.program.functions[call.function];
        frame.receive(&function.inputs, caller, &call.arguments);
        self.steps += function.code.len() as u64;
        self.stack.push(Activation { frame: self.frames.len(), next: 0, call: Some(call) });
        self.frames.push(frame);
        Ok(())
    }

    fn leave(&mut self, values: &'p Return) {
        let Activation { frame, call, .. } = self.stack.pop().expect("the callee is under way");
        let (Some(call), Some(caller)) = (call, self.stack.last()) else {
            self.returned = Some(values);
            return;
        };
        let (older, newer) = self.frames.split_at_mut(frame);
        let callee = &newer[0];
        older[caller.frame].receive(&call.results, callee, &values.values);
        // Tensors that are computed on demand need the frame, and all that it made.
        if values.storages.is_empty() || !self.program.mode.is_lazy {
            let kept: Vec<usize> =
                values.storages.iter().map(|&reg| callee.words[reg as usize] as usize).collect();
            let made = self.frames.drain(frame..).flat_map(|frame| frame.storages);
            let (kept, ended): (Vec<_>, Vec<_>) = made.partition(|number| kept.contains(number));
            self.memory.release(ended);
            self.frames[caller.frame].storages.extend(kept);
        }
    }

    /// Runs the top activation for as long as it stays on top.
    fn execute(&mut self, limit: u64) -> Result<Transfer<'p>> {
        let Machine { program, frames, stack, memory, claims, tasks, grid, streams, steps, .. } = self;
        let top = stack.last_mut().expect("something is under way");
        let frame = &mut frames[top.frame];
        let (code, tracks) = (&program.functions[frame.function].code[..], program.mode.tracks_bounds);
        let mut next = top.next;
        macro_rules! word {
            ($reg:expr) => {
                frame.words[$reg as usize]
            };
        }
        macro_rules! go_back {
            ($target:expr) => {{
                *steps += (next - $target as usize) as u64;
                next = $target as usize;
                if *steps > limit {
                    break Transfer::Pause;
                }
            }};
        }
        // The instruction runs again when the task is resumed.
        macro_rules! wait {
            ($site:expr) => {{
                next -= 1;
                break Transfer::Wait($site);
            }};
        }
        let transfer = loop {
            let instr = &code[next];
            next += 1;
            match *instr {
                Instr::Move { to, from } => {
                    word!(to) = word!(from);
                    if tracks {
                        frame.spreads[to as usize] = frame.spreads[from as usize];
                    }
                }
                Instr::MoveBoxed { to, from } => {
                    frame.boxes[to as usize] = frame.boxes[from as usize].clone();
                    if tracks {
                        frame.spreads[to as usize] = frame.spreads[from as usize];
                    }
                }
                Instr::MulAdd { to, a, b, c } => {
                    word!(to) = word!(a).wrapping_mul(word!(b)).wrapping_add(word!(c))
                }
                Instr::Index { op, to, a, b } => {
                    word!(to) = index(op, word!(a) as i64, word!(b) as i64) as u64
                }
                Instr::Int { op, width, to, a, b } => {
                    word!(to) = sign_extend(int(op, word!(a), word!(b)), width)
                }
                Instr::F32 { op, to, a, b } => {
                    let [a, b] = [word!(a), word!(b)].map(|bits| f32::from_bits(bits as u32));
                    word!(to) = float(op, a, b).to_bits().into();
                }
                Instr::F64 { op, to, a, b } => {
                    word!(to) = float(op, f64::from_bits(word!(a)), f64::from_bits(word!(b))).to_bits()
                }
                Instr::Fma { kind, to, a, b, c } => {
                    word!(to) = kind.multiply_add(word!(a), word!(b), word!(c))
                }
                Instr::Convert { source, target, to, from } => {
                    word!(to) = target.encode(source.decode(word!(from)))
                }
                Instr::Select { to, condition, a, b } => {
                    word!(to) = word!(if word!(condition) != 0 { a } else { b })
                }
                Instr::Apply(ref apply) => frame.apply(apply),

                Instr::Jump { target } if (target as usize) < next => go_back!(target),
                Instr::Jump { target } => next = target as usize,
                Instr::JumpUnless { value, relation, target } => {
                    if !relation.holds(word!(value) as i64) {
                        next = target as usize;
                    }
                }
                Instr::Enter { variable, end, target } => {
                    if word!(variable) as i64 >= word!(end) as i64 {
                        next = target as usize;
                    }
                }
                Instr::Repeat { variable, end, target } => {
                    word!(variable) = word!(variable).wrapping_add(1);
                    if word!(variable) != word!(end) {
                        go_back!(target)
                    }
                }
                Instr::Call(ref call) => break Transfer::Call(call),
                Instr::Extern(ref call) => external::Caller { frame, memory, claims }.call(call)?,
                Instr::Return(ref values) => break Transfer::Return(values),
                Instr::Supply => {
                    *steps += DEMAND_STEPS;
                    break Transfer::Supply;
                }
                Instr::Fail(ref site) => return Err(site.fault(&site.text, frame)),

                Instr::Alloc(ref alloc) => memory.alloc(alloc, frame, top.frame)?,
                Instr::Load { to, ref access } => {
                    let Some(position) = access.position(&frame.words) else {
                        return Err(access.out_of_range(frame));
                    };
                    let number = word!(access.window.storage) as usize;
                    let storage = &memory.storages[number];
                    if !storage.load(position, frame, to) {
                        if !matches!(storage.origin, Origin::Demand { .. }) {
                            return Err(access.unwritten(frame, storage));
                        }
                        next -= 1;
                        break Transfer::Demand { storage: number, position };
                    }
                    if claims.any_open() {
                        claims.touch(storage, position, access, frame, false)?;
                    }
                    if let Some(grid) = grid {
                        grid.touch(tasks.running(), storage, position, access, frame, false)?;
                    }
                }
                Instr::Store { from, ref access } => {
                    let Some(position) = access.position(&frame.words) else {
                        return Err(access.out_of_range(frame));
                    };
                    let storage = &mut memory.storages[word!(access.window.storage) as usize];
                    if !storage.store(position, frame, from) {
                        return Err(access.read_only(frame, storage));
                    }
                    if claims.any_open() {
                        claims.touch(storage, position, access, frame, true)?;
                    }
                    if let Some(grid) = grid {
                        grid.touch(tasks.running(), storage, position, access, frame, true)?;
                    }
                }

                Instr::OpenClaim { claim, ref site } => word!(claim) = claims.open(site) as u64,
                Instr::EnterInstance { claim, ref key } => {
                    let key = key.iter().map(|&reg| word!(reg) as i64).collect();
                    claims.enter(word!(claim) as usize, key, memory.next_serial());
                }
                Instr::LeaveInstance { claim } => claims.leave(word!(claim) as usize),
                Instr::CloseClaim => claims.close(),

                Instr::Spawn { entry } => break Transfer::Spawn(entry),
                Instr::Join if tasks.has_children() => wait!(None),
                Instr::Join => {}
                Instr::Exit => break Transfer::Exit,
                Instr::Flow(ref step) => {
                    if !streams.step(step, tasks, frame)? {
                        wait!(None)
                    }
                }
                Instr::Simt(ref step) => {
                    if let Some(site) = grid::step(step, grid, tasks, memory, frame)? {
                        wait!(Some(site))
                    }
                }

                Instr::Track(ref track) => bounds::track(track, frame),
                Instr::Blur(ref blur) => {
                    if blur.causes.iter().any(|&cause| !frame.bound(cause).is_exact()) {
                        blur.results.iter().for_each(|&reg| frame.spreads[reg as usize] = Spread::ANY);
                        memory.blur(blur, frame);
                    }
                }
            }
        };
        top.next = next;
        Ok(transfer)
    }
}

/// What computing one element on demand counts for, beside its loops. It touches memory at random.
const DEMAND_STEPS: u64 = 100;

#[inline]
fn index(op: IndexOp, a: i64, b: i64) -> i64 {
    match (op, b) {
        (IndexOp::Min, _) => a.min(b),
        (IndexOp::Max, _) => a.max(b),
        (IndexOp::FloorDiv, 0) | (IndexOp::Mod, -1) => 0,
        (IndexOp::FloorDiv, -1) => a.wrapping_neg(),
        (IndexOp::FloorDiv, _) => Integer::div_floor(&a, &b),
        (IndexOp::Mod, 0) => a,
        (IndexOp::Mod, _) => a.mod_floor(&b),
    }
}

#[inline]
fn int(op: IntOp, a: u64, b: u64) -> u64 {
    match op {
        IntOp::Add => a.wrapping_add(b),
        IntOp::Sub => a.wrapping_sub(b),
        IntOp::Mul => a.wrapping_mul(b),
        IntOp::And => a & b,
        IntOp::Or => a | b,
        IntOp::Xor => a ^ b,
    }
}

#[inline]
fn float<F: num_traits::NumOps>(op: FloatOp, a: F, b: F) -> F {
    match op {
        FloatOp::Add => a + b,
        FloatOp::Sub => a - b,
        FloatOp::Mul => a * b,
        FloatOp::Div => a / b,
    }
}
