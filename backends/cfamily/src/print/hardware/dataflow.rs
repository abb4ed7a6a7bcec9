//! Dataflow regions in the form that Vitis calls canonical: a function that holds only declarations and
//! calls, with one function for each stage.

use super::super::Printer;
use crate::text::{comment, string_literal};
use itertools::Itertools;
use terrace_analysis::{Facts, Network};
use terrace_dialects::hls::{Dataflow, Pick, Stage, Stream, StreamType};
use terrace_dialects::tir::{BufferType, is_written_within};
use terrace_ir::{Body, Cond, Expr, Op, Result, Traits, Value, ensure};

/// A member of an array of streams, with the value that it is named after.
struct Member {
    array: Value,
    indices: Vec<Expr>,
    namesake: Value,
}

/// The members that only a stage's position chooses. Passing them one by one shows Vitis that each
/// has one writer and one reader.
fn fixed_members(ir: &Body, stage: Stage) -> Vec<Member> {
    let Some(facts) = ir.first_op(stage.body(ir)).map(|first| Facts::at(ir, first)) else {
        return Vec::new();
    };
    let member = |op: Op| {
        let array = *ir.operands(op).iter().find(|&&value| StreamType::is(ir.ty(value)))?;
        let is_subscripted = matches!(ir.name(op).as_str(), "hls.pick" | "hls.read" | "hls.write");
        let indices = is_subscripted.then(|| ir.index_field(op, "indices")).filter(|all| !all.is_empty())?;
        let is_fixed = indices.iter().zip(StreamType::of_value(ir, array).shape).all(|(index, size)| {
            index.vars().into_iter().all(|value| stage.variables(ir).contains(&value))
                && facts.proves(&Cond::ge(index, 0))
                && facts.proves(&Cond::lt(index, size))
        });
        let namesake = ir.cast::<Pick>(op).map_or(array, |pick| pick.stream(ir));
        (is_fixed && !ir.is_defined_inside(array, stage.op())).then_some(Member { array, indices, namesake })
    };
    ir.pre_order(stage.op()).filter_map(member).unique_by(|it| (it.array, it.indices.clone())).collect()
}

impl<'a> Printer<'_, 'a> {
    pub(super) fn dataflow(&mut self, region: Dataflow) -> Result<()> {
        let (ir, loc) = (self.ir, self.ir.loc(region));
        ensure!(
            self.is_on_chip(),
            loc,
            "expected `hls.dataflow` in code that is synthesised, found it on the host"
        );
        self.finish_reads();
        let (name, arguments) = self.outline(region.op(), &[], &[], |inner| {
            inner.pragma("DATAFLOW");
            ir.ops(region.body(ir)).filter(|&op| !ir.is::<Stage>(op)).try_for_each(|op| inner.op(op))?;
            inner.describe_for_simulation(region)?;
            region.stages(ir).into_iter().try_for_each(|stage| inner.start_members(stage, 0))?;
            inner.out.line("TERRACE_JOIN();");
            Ok(())
        })?;
        self.out.line(format!("{name}({arguments});"));
        Ok(())
    }

    /// What simulation needs to keep to depths, to order stages and to explain a deadlock.
    fn describe_for_simulation(&mut self, region: Dataflow) -> Result<()> {
        let (ir, symbols) = (self.ir, self.unit.design().symbols);
        let (network, place) =
            (Network::of(ir, region, symbols)?, |op: Op| string_literal(&ir.loc(op).to_string()));
        self.out.line("#ifdef TERRACE_SIMULATION");
        self.out.line(format!("terrace_sim::Region terrace_region({});", place(region.op())));
        for op in ir.ops(region.body(ir)).filter_map(|op| ir.cast::<Stream>(op)) {
            let stream = op.stream(ir);
            let channels = network.own_channels().iter().filter(|channel| channel.stream == stream);
            let ends = channels.flat_map(|channel| [channel.writers.first(), channel.readers.first()]);
            let ends = ends.map(|end| end.map_or(-1, |end| end.task as i64)).join(", ");
            let (name, shown) = (&self.wiring.streams[&stream], string_literal(&ir.show(&stream)));
            let (place, depth) = (place(op.op()), op.depth(ir));
            self.out.line(format!("terrace_region.stream({name}, {shown}, {place}, {depth}, {{{ends}}});"));
        }
        let handovers = region.handovers(ir, symbols);
        for stage in region.stages(ir) {
            let earlier =
                handovers.iter().filter(|it| it.to == stage).flat_map(|it| network.tasks_of(it.from));
            let (name, place) = (string_literal(&format!("{:?}", stage.name(ir))), place(stage.op()));
            let (grid, earlier) = (stage.grid(ir).iter().join(", "), earlier.unique().join(", "));
            self.out.line(format!("terrace_region.stage({name}, {place}, {{{grid}}}, {{{earlier}}});"));
        }
        self.out.line("#endif");
        Ok(())
    }

    /// Unrolled loops over the axes of the stage's grid from `axis` on, around its call.
    fn start_members(&mut self, stage: Stage, axis: usize) -> Result<()> {
        let (ir, variables) = (self.ir, stage.variables(self.ir));
        let Some(&variable) = variables.get(axis) else {
            let body = |inner: &mut Printer<'_, 'a>| inner.block(stage.body(ir), |_, _| ());
            let (name, arguments) = self.outline(stage.op(), variables, &fixed_members(ir, stage), body)?;
            self.out.line(format!("TERRACE_STAGE({name})({arguments});"));
            return Ok(());
        };
        let mark = self.unit.names.mark();
        let (name, size) = (self.name(variable, "i"), stage.grid(ir)[axis]);
        let label = self.loop_label(&name);
        self.receive(variable, &name);
        self.out.declaration(&name, format!("{label}for (int64_t {name} = 0; {name} < {size}; {name}++) {{"));
        self.pragma("UNROLL");
        self.nested(|printer| printer.start_members(stage, axis + 1))?;
        self.out.line("}");
        self.unit.names.release(mark);
        Ok(())
    }

    /// Prints the inside of an op as a function, which takes what it uses of the values from outside, the
    /// `variables`, the `members` and the extents. Returns its name, and the arguments for it.
    fn outline(
        &mut self,
        op: Op,
        variables: &[Value],
        members: &[Member],
        body: impl FnOnce(&mut Printer<'_, 'a>) -> Result<()>,
    ) -> Result<(String, String)> {
        let ir = self.ir;
        let constant = |value: Value| ir.defining_op(value).filter(|&op| ir.has(op, Traits::CONSTANT));
        let (constants, mut values): (Vec<_>, Vec<_>) =
            ir.free_values(op).into_iter().partition(|&value| constant(value).is_some());
        values.extend(variables);
        let extents = self.extents.keys().copied().sorted_by_key(|name| name.as_str()).collect_vec();
        let mut arguments =
            members.iter().map(|member| self.queue(member.array, &member.indices)).collect_vec();
        arguments.extend(values.iter().map(|&value| self.argument(value)));
        arguments.extend(extents.iter().map(|name| self.extents[name].text.clone()));

        let design = self.unit.design();
        let (name, symbols, globals) = (design.outlined[&op].clone(), design.symbols, design.globals.clone());
        let outer_names = std::mem::replace(&mut self.unit.names, globals);
        let (mut inner, mut parameters) = (Printer::new(self.unit, ir), Vec::new());
        for Member { array, indices, namesake } in members {
            let (name, ty) = (inner.name(*namesake, "stream"), StreamType::of_value(ir, *array));
            parameters
                .push((name.clone(), inner.stream_parameter(&StreamType { shape: Vec::new(), ..ty }, &name)));
            inner.wiring.members.push((*array, indices.clone(), name));
        }
        for value in values {
            let is_written = BufferType::is(ir.ty(value)) && is_written_within(ir, op, value, symbols);
            parameters.push(inner.parameter(value, is_written)?);
        }
        parameters.extend(extents.into_iter().map(|extent| inner.extent_parameter(extent)));
        constants.into_iter().filter_map(constant).try_for_each(|op| inner.op(op))?;
        body(&mut inner)?;
        let (text, used) = inner.out.finish();
        let is_used = |((name, _), _): &((String, String), String)| used.contains(name.as_str());
        let (parameters, arguments): (Vec<_>, Vec<_>) =
            parameters.into_iter().zip(arguments).filter(is_used).unzip();
        let (origin, list) =
            (comment(&format!("From {}", ir.loc(op))), parameters.iter().map(|it| &it.1).join(", "));
        self.unit.names = outer_names;
        self.unit.add_function(&format!("{origin}\nstatic void {name}({list}) {{\n{text}}}"));
        Ok((name, arguments.join(", ")))
    }
}
