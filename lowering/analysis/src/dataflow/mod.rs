//! Dataflow regions: who writes and reads each stream, and how often.

mod check;
mod ports;
mod tops;
mod trace;

pub(crate) use check::check_hardware;
pub use tops::{TOP_ATTR, is_top, may_have_ports};

use itertools::Itertools;
use std::ops::Range;
use terrace_dialects::hls::{Dataflow, Stage, Stream, StreamType};
use terrace_ir::{Body, Expr, Loc, Map, Result, Symbols, Value};
use trace::Tracer;

/// A stage, or one member of a grid.
pub struct Task {
    /// Its code.
    pub stage: Stage,
    /// The values of the stage's variables.
    pub position: Vec<i64>,
    /// As in `"pe"[1, 2]`.
    pub name: String,
}

/// What one task does at one end of a channel.
pub struct End {
    /// The task's position in the network.
    pub task: usize,
    /// Its first transfer, which may be in another function.
    pub loc: Loc,
    /// The number of its transfers, unless that depends on data.
    pub count: Option<Expr>,
}

/// A stream, or one member of an array.
pub struct Channel {
    /// The declaration or parameter.
    pub stream: Value,
    /// As in `%across[1, 2]`.
    pub name: String,
    /// The tasks that may write it. A checked program has at most one.
    pub writers: Vec<End>,
    /// The tasks that may read it. A checked program has at most one.
    pub readers: Vec<End>,
}

/// The tasks of a dataflow region, and the channels between them. The stages of a region inside a
/// stage count as part of that stage.
pub struct Network {
    /// In the order of the text, and each grid in row-major order.
    pub tasks: Vec<Task>,
    /// Those that the region declares, in the same order, then those that it uses from outside.
    pub channels: Vec<Channel>,
    declared: usize,
    firsts: Map<Value, usize>,
}

impl Network {
    /// Follows each task through its loops and calls. Refuses a use of a stream that has no meaning.
    pub fn of(ir: &Body, region: Dataflow, symbols: &Symbols<'_>) -> Result<Network> {
        let mut network =
            Network { tasks: Vec::new(), channels: Vec::new(), declared: 0, firsts: Map::default() };
        for stream in ir.ops(region.body(ir)).filter_map(|op| ir.cast::<Stream>(op)) {
            network.add_channels(ir, stream.stream(ir));
        }
        network.declared = network.channels.len();
        let mut tracer = Tracer::new(ir, region, symbols);
        for stage in region.stages(ir) {
            for position in points(stage.grid(ir).into_iter().map(|extent| 0..extent)) {
                for traffic in tracer.trace(stage, &position)? {
                    network.record(ir, traffic);
                }
                let name = subscripted(format!("{:?}", stage.name(ir)), &position);
                network.tasks.push(Task { stage, position, name });
            }
        }
        Ok(network)
    }

    /// The channels that the region declares.
    pub fn own_channels(&self) -> &[Channel] {
        &self.channels[..self.declared]
    }

    /// The position of a declared stream's first channel.
    pub fn first_channel(&self, stream: Value) -> usize {
        self.firsts[&stream]
    }

    /// The positions of a stage's tasks.
    pub fn tasks_of(&self, stage: Stage) -> Range<usize> {
        let first = self.tasks.iter().take_while(|task| task.stage != stage).count();
        first..first + self.tasks[first..].iter().take_while(|task| task.stage == stage).count()
    }

    fn add_channels(&mut self, ir: &Body, stream: Value) -> usize {
        *self.firsts.entry(stream).or_insert_with(|| {
            let (first, shape) = (self.channels.len(), StreamType::of_value(ir, stream).shape);
            self.channels.extend(points(shape.into_iter().map(|extent| 0..extent)).map(|position| Channel {
                stream,
                name: subscripted(ir.show(&stream), &position),
                writers: Vec::new(),
                readers: Vec::new(),
            }));
            first
        })
    }

    /// Adds to what the next task does.
    fn record(&mut self, ir: &Body, traffic: trace::Traffic) {
        let trace::Traffic { stream, members, writes, count, loc } = traffic;
        let (task, first, shape) =
            (self.tasks.len(), self.add_channels(ir, stream), StreamType::of_value(ir, stream).shape);
        let count = count.filter(|_| members.iter().all(|axis| axis.end - axis.start == 1));
        for position in points(members) {
            let offset = shape.iter().zip(position).fold(0, |outer, (extent, at)| outer * extent + at);
            let channel = &mut self.channels[first + offset as usize];
            let ends = if writes { &mut channel.writers } else { &mut channel.readers };
            match ends.last_mut().filter(|end| end.task == task) {
                Some(end) => {
                    end.count = end.count.as_ref().zip(count.as_ref()).and_then(|(a, b)| a.checked_add(b))
                }
                None => ends.push(End { task, loc, count: count.clone() }),
            }
        }
    }
}

/// The points of a box, in row-major order. A box of no axes has one.
fn points(axes: impl IntoIterator<Item = Range<i64>>) -> impl Iterator<Item = Vec<i64>> {
    axes.into_iter().multi_cartesian_product()
}

fn subscripted(name: String, position: &[i64]) -> String {
    if position.is_empty() { name } else { format!("{name}{position:?}") }
}
