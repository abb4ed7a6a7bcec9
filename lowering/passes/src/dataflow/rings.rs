//! Streams as ring buffers. A transfer that need not wait compares two counters, moves the item and
//! adds one to a counter. `tasks.c` in the runtime describes the state and the plan.

use itertools::Itertools;
use terrace_analysis::{End, Facts, Network};
use terrace_dialects::hls::{Dataflow, Handover, Pick, Stage, Stream, StreamType, Transfer};
use terrace_dialects::rt::{self, Awaited, Failure};
use terrace_dialects::tir::{Alloc, BufferType, For, Holds, If, Load, Store, index_value};
use terrace_dialects::{Shaped, arith};
use terrace_ir::{Body, Builder, Cond, Expr, Map, Name, Op, Place, Type, Value};

/// The words of the state: the runtime's own, the task that is starting, and two for each channel.
const RUNTIME_WORD: i64 = 0;
pub(super) const TASK_WORD: i64 = 1;
const FIRST_COUNTER: i64 = 2;

/// A dataflow region, with the state that its tasks share.
pub(super) struct Region {
    pub op: Dataflow,
    pub network: Network,
    pub state: Value,
    pub plan: Name,
    handovers: Vec<Handover>,
}

#[derive(Clone, Copy)]
struct Ring {
    state: Value,
    first_channel: i64,
    depth: i64,
    /// A row for each member, whose length is a power of two.
    items: Value,
    capacity: i64,
}

fn allocate(b: &mut Builder<'_>, shape: &[i64], element: Type) -> Value {
    let shape = shape.iter().map(|&extent| extent.into()).collect();
    Alloc::emit(b, BufferType::from(Shaped { shape, element }).into())
}

impl Region {
    pub(crate) fn new(ir: &mut Body, op: Dataflow, network: Network, handovers: Vec<Handover>) -> Region {
        let channels = network.own_channels();
        let task = |ends: &[End]| ends.first().map_or(-1, |end| end.task as i64);
        let mut lines = vec![format!("{} {}", network.tasks.len(), channels.len())];
        lines.extend(network.tasks.iter().map(|task| task.name.clone()));
        for channel in channels {
            lines.push(format!("{} {} {}", task(&channel.writers), task(&channel.readers), channel.name));
            lines.push(ir.value_loc(channel.stream).to_string().replace('\n', " "));
        }
        let b = &mut Builder::before(ir, op);
        let state = allocate(b, &[FIRST_COUNTER + 2 * channels.len() as i64], Type::index());
        let (state, plan) = (b.named(state, "state"), lines.join("\n").into());
        Region { op, network, state, plan, handovers }
    }

    /// Tells the runtime of a region around this one whose tasks must be able to run meanwhile.
    fn link(&self, ir: &mut Body, outer: Option<Value>) {
        let b = &mut Builder::before(ir, self.op);
        let word = match outer {
            Some(outer) => Load::at(b, outer, &[RUNTIME_WORD.into()]),
            None => arith::int(b, 0i64, Type::index()),
        };
        Store::build(b, word, self.state, &[RUNTIME_WORD.into()]);
    }

    /// Makes each stage start by waiting for those whose buffers it reads.
    fn order_stages(&self, ir: &mut Body, sharing: &Sharing) {
        for &Handover { buffer, from, to } in self.handovers.iter().rev() {
            let (tasks, shared) = (self.network.tasks_of(from), sharing.at(ir, to.op()));
            let b = &mut Builder::new(ir, Place::Start(to.body(ir)), ir.loc(to));
            let each =
                For::empty(b, Name::from("task"), (tasks.start as i64).into(), (tasks.end as i64).into());
            let (task, shared) = (each.variable(b), [shared, vec![buffer]].concat());
            rt::Wait::build(&mut b.inside(each.body(b)), self.state, Awaited::End, task, &shared);
        }
    }
}

/// For each stage, the rings that it uses with their states, and the region that declares them.
/// Other tasks change those during a wait, so the wait must name them all: compilers take a buffer
/// that a call is not given to be untouched by it.
struct Sharing(Map<Stage, Vec<(Value, Dataflow)>>);

impl Sharing {
    fn at(&self, ir: &Body, op: Op) -> Vec<Value> {
        let stages = std::iter::once(op).chain(ir.ancestors(op)).filter_map(|op| ir.cast::<Stage>(op));
        let used = stages.filter_map(|stage| self.0.get(&stage)).flatten();
        used.filter(|(_, region)| ir.contains(region.op(), op)).map(|&(buffer, _)| buffer).unique().collect()
    }
}

/// Replaces every stream, pick, read and write of a function.
pub(super) fn lower_transfers(ir: &mut Body, regions: &[Region]) {
    let mut rings = Map::default();
    for region in regions {
        let declarations = ir.ops(region.op.body(ir)).filter_map(|op| ir.cast::<Stream>(op)).collect_vec();
        for declaration in declarations {
            let (stream, depth) = (declaration.stream(ir), declaration.depth(ir));
            let (ty, capacity) =
                (StreamType::of_value(ir, stream), (depth as u64).next_power_of_two() as i64);
            let items =
                allocate(&mut Builder::before(ir, declaration), &[ty.count() as i64, capacity], ty.element);
            ir.set_value_name(items, ir.value_name(stream));
            let first_channel = region.network.first_channel(stream) as i64;
            rings.insert(
                stream,
                (Ring { state: region.state, first_channel, depth, items, capacity }, region.op),
            );
        }
    }
    let transfers = ir.pre_order(ir.root()).filter_map(|op| Some((op, Transfer::of(ir, op)?))).collect_vec();
    let (mut sharing, mut outer_states) = (Sharing(Map::default()), Map::default());
    for (op, transfer) in &transfers {
        let (ring, owner) = rings[&transfer.stream];
        for outer in ir.ancestors(*op).take_while(|&outer| outer != owner.op()) {
            match ir.cast::<Stage>(outer) {
                Some(stage) => {
                    sharing.0.entry(stage).or_default().extend([(ring.state, owner), (ring.items, owner)])
                }
                None => _ = outer_states.insert(outer, ring.state),
            }
        }
    }
    sharing.0.values_mut().for_each(|used| *used = used.iter().copied().unique().collect());
    for (op, transfer) in transfers {
        let shared = sharing.at(ir, op);
        rings[&transfer.stream].0.transfer(ir, op, &transfer, shared);
    }
    for region in regions {
        region.link(ir, outer_states.get(&region.op.op()).copied());
        region.order_stages(ir, &sharing);
    }
    let is_spent = |&op: &Op| ir.is::<Pick>(op) || ir.is::<Stream>(op);
    let spent = ir.pre_order(ir.root()).filter(is_spent).collect_vec();
    spent.into_iter().rev().for_each(|op| ir.erase(op));
}

impl Ring {
    fn transfer(self, ir: &mut Body, op: Op, transfer: &Transfer, mut shared: Vec<Value>) {
        let (ty, b) = (StreamType::of_value(ir, transfer.stream), &mut Builder::before(ir, op));
        check_member(b, op, transfer);
        let member = ty.position(&transfer.indices);
        let channel = &member + self.first_channel;
        let [written_at, read_at] = [0, 1].map(|side| [&channel * 2 + (FIRST_COUNTER + side)]);
        let [written, read] = [(&written_at, "written"), (&read_at, "read")].map(|(at, name)| {
            let count = Load::at(b, self.state, at);
            Expr::from(b.named(count, name))
        });
        let (awaited, held, own, own_at) = match transfer.writes {
            true => (Awaited::Room, self.depth, &written, &written_at),
            false => (Awaited::Item, 0, &read, &read_at),
        };
        let blocked = If::guarded(b, &[Cond::equal(&written - &read, held)]).then(b);
        let subject = index_value(&mut b.inside(blocked), &channel);
        shared.retain(|&buffer| buffer != self.state);
        rt::Wait::build(&mut b.inside(blocked), self.state, awaited, subject, &shared);
        let slot = [member, own.modulo(self.capacity)];
        let item = if transfer.writes {
            let item = b.operands(op)[0];
            Store::build(b, item, self.items, &slot);
            None
        } else {
            Some(Load::at(b, self.items, &slot))
        };
        let next = index_value(b, &(own + 1));
        Store::build(b, next, self.state, own_at);
        ir.replace_op(op, item.as_slice());
    }
}

/// A stray index would reach the runtime's own state, so it is checked even without `--bounds-checks`.
pub(crate) fn check_member(b: &mut Builder<'_>, op: Op, transfer: &Transfer) {
    let shape = StreamType::of_value(b, transfer.stream).shape;
    for (axis, (index, extent)) in transfer.indices.iter().zip(shape).enumerate() {
        let unproved = Facts::at(b, op).residue([Cond::ge(index, 0), Cond::lt(index, extent)]);
        if unproved.is_empty() {
            continue;
        }
        let (place, name) = (rt::literal(b.loc), rt::literal(b.show(&transfer.stream)));
        let message =
            format!("{place}: index out of range: found %d, but axis {axis} of {name} has {extent} streams");
        let (is_inside, found) = (Holds::emit(b, &unproved), index_value(b, index));
        rt::Check::build(b, is_inside, Failure::Index, message.into(), &[found]);
    }
}
