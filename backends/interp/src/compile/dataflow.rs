//! Dataflow regions, and transfers on streams.

use super::Compiler;
use crate::code::{Class, Instr};
use crate::flow::{Declaration, Flow, Line, Member, Plan};
use itertools::Itertools;
use terrace_analysis::{End, Network};
use terrace_dialects::hls::{Dataflow, Ip, Pick, Read, Stage, Stream, StreamType, Write, stream_of};
use terrace_ir::{Expr, Op, Result, Value, recurse};

impl Compiler<'_, '_> {
    pub(super) fn dataflow(&mut self, op: Dataflow) -> Result<()> {
        let (ir, region) = (self.ir, self.out.register());
        let (network, handovers) =
            (Network::of(ir, op, &self.unit.symbols)?, op.handovers(ir, &self.unit.symbols));
        let mut declarations = Vec::new();
        for inner in ir.ops(op.body(ir)).filter(|&inner| !ir.is::<Stage>(inner)) {
            let Some(declaration) = ir.cast::<Stream>(inner) else {
                self.statement(inner)?;
                continue;
            };
            let (stream, slot) = (declaration.stream(ir), self.out.slot(Class::Boxed));
            super::check_type(
                terrace_dialects::reads_as(StreamType::of_value(ir, stream).element)
                    .expect("verified to be an element"),
                ir.loc(inner),
            )?;
            self.bind(stream, [slot]);
            let (name, loc, depth) = (ir.show(&stream), ir.loc(inner), declaration.depth(ir) as usize);
            declarations.push(Declaration { name, loc, depth, slot, first: network.first_channel(stream) });
        }
        let task = |ends: &[End]| ends.first().map(|end| end.task);
        let lines = network.own_channels().iter().enumerate().map(|(at, channel)| Line {
            name: channel.name.clone(),
            declaration: declarations.partition_point(|declaration| declaration.first <= at) - 1,
            writer: task(&channel.writers),
            reader: task(&channel.readers),
        });
        let (lines, tasks) = (lines.collect(), network.tasks.iter().map(|task| task.name.clone()).collect());
        self.flow(Flow::Open { region, plan: Plan { loc: ir.loc(op), tasks, lines, declarations } });
        for stage in op.stages(ir) {
            let ends = stage.grid(ir).into_iter().map(|extent| self.out.number(extent));
            let axes = stage.variables(ir).iter().copied().zip(ends).rev().collect_vec();
            self.each_position(&axes, &|this| {
                this.spawn(|this| {
                    for handover in handovers.iter().filter(|handover| handover.to == stage) {
                        this.flow(Flow::Await {
                            region,
                            tasks: network.tasks_of(handover.from),
                            loc: ir.loc(stage),
                        });
                    }
                    recurse(|| this.statements(stage.body(ir)))?;
                    this.flow(Flow::End { region });
                    Ok(())
                })
            })?;
        }
        self.flow(Flow::Close { region });
        Ok(())
    }

    /// A pick is pure and cannot fail, so its indices are checked where it is used.
    pub(super) fn pick(&mut self, op: Pick) -> Result<()> {
        let ir = self.ir;
        let (from, to) = (self.member(op.op(), op.array(ir), &op.indices(ir)), self.out.slot(Class::Boxed));
        self.bind(op.stream(ir), [to]);
        self.flow(Flow::Pick { from, to });
        Ok(())
    }

    pub(super) fn stream_read(&mut self, op: Read) -> Result<()> {
        let ir = self.ir;
        let (from, to) =
            (self.member(op.op(), op.stream(ir), &op.indices(ir)), self.define(op.item(ir))?.slots()[0]);
        self.flow(Flow::Read { from, to });
        Ok(())
    }

    pub(super) fn stream_write(&mut self, op: Write) -> Result<()> {
        let ir = self.ir;
        let to = self.member(op.op(), op.stream(ir), &op.indices(ir));
        self.flow(Flow::Write { from: self.scalar(op.item(ir)), to });
        Ok(())
    }

    pub(super) fn ip(&mut self, op: Ip) -> Result<()> {
        self.call(op.op(), op.model_for(self.ir, "interp")?)
    }

    fn member(&mut self, op: Op, stream: Value, indices: &[Expr]) -> Member {
        let ir = self.ir;
        let axes = indices
            .iter()
            .map(|index| self.index(index))
            .zip(StreamType::of_value(ir, stream).shape)
            .collect();
        Member { stream: self.scalar(stream), axes, name: ir.show(&stream_of(ir, stream).0), loc: ir.loc(op) }
    }

    fn flow(&mut self, step: Flow) {
        self.out.push(Instr::Flow(Box::new(step)));
    }
}
