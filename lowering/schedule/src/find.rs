//! Steps that only find things.

use crate::{BlockHandle, LoopHandle, Primitive, Schedule, Step};
use itertools::Itertools;
use terrace::{Body, Name, Op, Result, Value, bail, interface, nearest, op};
use terrace_analysis::accesses;
use terrace_dialects::sched::{block, r#loop};
use terrace_dialects::tir::{self, For};

/// The block of this name.
#[op("sched.block", format = "$name")]
pub struct FindBlock {
    #[attr]
    name: Name,
    #[result(type = block())]
    found: Value,
}

#[interface]
impl Primitive for FindBlock {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let ir = &*step.ir;
        let named = ir.all::<tir::Block>(ir.root()).into_iter().map(|each| (each.name(ir), each.op()));
        only_one(step, "block", self.name(step.text), named.collect())
    }
}

/// The loop whose variable has this name. It finds loops that hold no block. Of several with one
/// name, `number` picks one, counting from 0 in the order of the text.
#[op("sched.loop", format = "$name {number $number}")]
pub struct FindLoop {
    #[attr]
    name: Name,
    #[attr]
    number: Option<i64>,
    #[result(type = r#loop())]
    found: Value,
}

#[interface]
impl Primitive for FindLoop {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (name, all) = (self.name(step.text), named_loops(step.ir));
        let Some(number) = self.number(step.text) else { return only_one(step, "loop", name, all) };
        let namesakes: Vec<_> = all.iter().filter(|(other, _)| *other == name).collect();
        match usize::try_from(number).ok().and_then(|number| namesakes.get(number)) {
            Some((_, found)) => Ok(vec![*found]),
            None => bail!(
                step.loc,
                "there is no loop {name:?} number {number}: {} have that name",
                namesakes.len()
            ),
        }
    }
}

fn named_loops(ir: &Body) -> Vec<(Name, Op)> {
    let named = |each: For| Some((ir.value_name(each.variable(ir))?, each.op()));
    ir.all::<For>(ir.root()).into_iter().filter_map(named).collect()
}

fn only_one(step: &Step<'_>, noun: &str, name: Name, all: Vec<(Name, Op)>) -> Result<Vec<Op>> {
    let found: Vec<_> = all.iter().filter(|(other, _)| *other == name).map(|&(_, op)| op).collect();
    let names = || all.iter().map(|(name, _)| name.as_str()).unique();
    match (&found[..], nearest(&name, names()).first()) {
        ([_], _) => Ok(found),
        ([], Some(near)) => bail!(step.loc, "there is no {noun} {name:?}; did you mean {near:?}?"),
        ([], None) => {
            bail!(step.loc, "there is no {noun} {name:?}; there are: {:?}", names().take(20).format(", "))
        }
        _ => {
            let fault =
                terrace::error!(step.loc, "expected one {noun} named {name:?}, found {}", found.len());
            Err(found.iter().fold(fault, |fault, &op| fault.with_note(step.ir.loc(op), "one is here")))
        }
    }
}

/// The loops around a block, outermost first, as far out as the block that holds it.
#[op("sched.loops", format = "$of")]
pub struct Loops {
    #[operand(type = block())]
    of: Value,
    #[result(type = r#loop())]
    loops: Vec<Value>,
}

pub(crate) fn loops_around(ir: &Body, op: Op) -> Vec<For> {
    let mut loops: Vec<_> =
        ir.ancestors(op).take_while(|&op| !ir.is::<tir::Block>(op)).filter_map(|op| ir.cast(op)).collect();
    loops.reverse();
    loops
}

#[interface]
impl Primitive for Loops {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        Ok(loops_around(step.ir, step.op(self.of(step.text))).into_iter().map(Op::from).collect())
    }
}

/// The other blocks that write a buffer which `block` reads, or that read one which it writes.
pub(crate) fn neighbours(ir: &Body, block: tir::Block, writers: bool) -> Vec<tir::Block> {
    let buffers =
        accesses(ir, block.op()).into_iter().filter(|own| own.writes != writers).filter_map(|own| own.buffer);
    let users =
        buffers.unique().flat_map(|buffer| ir.users(buffer).into_iter().map(move |user| (buffer, user)));
    let is_match = |&(buffer, user): &(Value, Op)| match (ir.is::<tir::Load>(user), ir.is::<tir::Store>(user))
    {
        (false, false) => {
            accesses(ir, user).iter().any(|access| access.writes == writers && access.buffer == Some(buffer))
        }
        (_, writes) => writes == writers,
    };
    let found = users.filter(is_match).filter_map(|(_, user)| ir.enclosing::<tir::Block>(user));
    let mut found: Vec<_> = found.filter(|other| !ir.contains(block.op(), other.op())).unique().collect();
    found.sort_by(|a, b| crate::nest::text_order(ir, a.op(), b.op()));
    found
}

macro_rules! neighbour_op {
    ($(#[$doc:meta])* $op:ident $name:literal $method:ident $writers:literal) => {
        $(#[$doc])*
        #[op($name, format = "$of")]
        pub struct $op {
            #[operand(type = block())]
            of: Value,
            #[result(type = block())]
            blocks: Vec<Value>,
        }

        #[interface]
        impl Primitive for $op {
            fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
                Ok(neighbours(step.ir, step.block(self.of(step.text)), $writers).into_iter().map(Op::from).collect())
            }
        }

        impl Schedule<'_> {
            $(#[$doc])*
            pub fn $method(&mut self, of: BlockHandle) -> Result<Vec<BlockHandle>> {
                let count = self.block_of(of).map_or(0, |found| neighbours(self.ir(), found, $writers).len());
                Ok(self.run(|b| $op::build(b, of.0, &vec![block(); count]))?.into_iter().map(BlockHandle).collect())
            }
        }
    };
}

neighbour_op! {
    /// The other blocks that write what a block reads, in the order of the text.
    Producers "sched.producers" producers true
}

neighbour_op! {
    /// The other blocks that read what a block writes, in the order of the text.
    Consumers "sched.consumers" consumers false
}

impl Schedule<'_> {
    /// `sched.block`
    pub fn block(&mut self, name: impl Into<Name>) -> Result<BlockHandle> {
        self.run_for_block(|b| FindBlock::build(b, name.into()))
    }

    /// `sched.loop`
    pub fn find_loop(&mut self, name: impl Into<Name>) -> Result<LoopHandle> {
        Ok(self.run_for_loops(|b| FindLoop::build(b, name.into()))?[0])
    }

    /// `sched.loop`, for a loop of the function as it is now.
    pub fn handle_of_loop(&mut self, each: For) -> Result<LoopHandle> {
        let ir = self.ir();
        let Some(name) = ir.value_name(each.variable(ir)) else {
            bail!(ir.loc(each), "expected a loop whose variable has a name")
        };
        let namesakes: Vec<_> = named_loops(ir).into_iter().filter(|(other, _)| *other == name).collect();
        let number = namesakes.iter().position(|&(_, op)| op == each.op()).filter(|_| namesakes.len() > 1);
        let build = |b: &mut terrace::Builder<'_>| {
            let op = FindLoop::build(b, name);
            op.set_number(b, number.map(|number| number as i64));
            op
        };
        Ok(self.run_for_loops(build)?[0])
    }

    /// `sched.loops`
    pub fn loops(&mut self, of: BlockHandle) -> Result<Vec<LoopHandle>> {
        let count = self.block_of(of).map_or(0, |found| loops_around(self.ir(), found.op()).len());
        self.run_for_loops(|b| Loops::build(b, of.0, &vec![r#loop(); count]))
    }
}
