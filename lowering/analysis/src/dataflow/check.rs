//! The rules that make a dataflow region give one answer, however its stages take turns.

use super::ports::check_ports;
use super::{Channel, End, Network};
use crate::{Facts, accesses, conflicts};
use itertools::Itertools;
use terrace_dialects::hls::{Dataflow, Handover, Memory, Stage, StreamType};
use terrace_dialects::tir::{self, is_written_within, storage_of};
use terrace_dialects::{func, simt};
use terrace_ir::{Body, Cond, Diagnostic, Expr, Loc, Op, Result, Symbols, Value, ensure, error};

/// The faults in the dataflow regions, memories and ports of one verified function.
pub(crate) fn check_hardware(ir: &Body, symbols: &Symbols<'_>) -> Vec<Diagnostic> {
    let mut faults = Vec::from_iter(check_ports(ir, symbols).err());
    for op in ir.pre_order(ir.root()) {
        faults.extend(check_use(ir, op).err());
        if let Some(region) = ir.cast::<Dataflow>(op) {
            faults.extend(check_buffers(ir, region, symbols).err());
            match Network::of(ir, region, symbols) {
                Ok(network) => faults.extend(check_streams(ir, region, &network)),
                Err(fault) => faults.push(fault),
            }
        } else if let Some(memory) = ir.cast::<Memory>(op) {
            faults.extend(check_memory(ir, memory, symbols).err());
        }
    }
    // A fault in a region within a region is found from both.
    faults.into_iter().unique_by(|fault| (fault.loc(), fault.message().to_owned())).collect()
}

/// Every transfer must lead back to one declaration.
fn check_use(ir: &Body, op: Op) -> Result<()> {
    let is_stream = |&value: &Value| StreamType::is(ir.ty(value));
    if !ir.operands(op).iter().chain(ir.results(op)).any(is_stream) {
        return Ok(());
    }
    let (name, loc) = (ir.name(op), ir.loc(op));
    let is_known = name.dialect() == "hls" || ir.is::<tir::Call>(op) || ir.is::<func::Call>(op);
    ensure!(is_known, loc, "expected a stream to be read, written, picked or passed on, found `{name}`");
    Ok(())
}

fn check_memory(ir: &Body, memory: Memory, symbols: &Symbols<'_>) -> Result<()> {
    let (kind, buffer) = (memory.kind(ir), memory.buffer(ir));
    ensure!(
        !kind.is_read_only() || !is_written_within(ir, ir.root(), storage_of(ir, buffer), symbols),
        ir.loc(memory),
        "expected a RAM for {}, which is written, found `{kind}`",
        ir.show(&buffer)
    );
    Ok(())
}

/// The first fault of each stream or array.
fn check_streams(ir: &Body, region: Dataflow, network: &Network) -> Vec<Diagnostic> {
    let facts = Facts::at(ir, region.op());
    let faults = network.channels.iter().enumerate().filter_map(|(position, channel)| {
        let is_own = position < network.own_channels().len();
        let fault = second_user(network, channel)
            .or_else(|| is_own.then(|| mismatch(ir, network, channel, &facts)).flatten());
        Some((channel.stream, fault?))
    });
    faults.unique_by(|&(stream, _)| stream).map(|(_, fault)| fault).collect()
}

fn second_user(network: &Network, channel: &Channel) -> Option<Diagnostic> {
    let sides = [(&channel.writers, "writer", "writes"), (&channel.readers, "reader", "reads")];
    sides.into_iter().find_map(|(ends, noun, verb)| {
        let [first, second, ..] = &ends[..] else { return None };
        let [one, other] = [first, second].map(|end| &network.tasks[end.task].name);
        let fault = error!(second.loc, "expected one {noun} for {}, found {one} and {other}", channel.name);
        Some(fault.with_note(first.loc, format!("{one} {verb} it here")))
    })
}

/// An error if the items written and those read differ in number whenever no extent is 0.
fn mismatch(ir: &Body, network: &Network, channel: &Channel, facts: &Facts) -> Option<Diagnostic> {
    let (writer, reader, name) = (channel.writers.first(), channel.readers.first(), &channel.name);
    let task = |end: &End| &network.tasks[end.task].name;
    let (writer, reader) = match (writer, reader) {
        (Some(writer), Some(reader)) => (writer, reader),
        // A member that an index may choose need never be chosen.
        (Some(end), None) | (None, Some(end)) if end.count.is_some() || *name == ir.show(&channel.stream) => {
            let (noun, verb) = if writer.is_some() { ("reader", "writes") } else { ("writer", "reads") };
            return Some(error!(
                end.loc,
                "expected a {noun} for {name}, which {} {verb}, found none",
                task(end)
            ));
        }
        _ => return None,
    };
    let (written, read) = (writer.count.as_ref()?, reader.count.as_ref()?);
    let surplus = written.checked_add(&-read.clone())?;
    let positive = surplus.extents().into_iter().map(|name| Cond::ge(Expr::extent(name), 1)).collect_vec();
    (!surplus.is(0) && facts.with(&positive).decide(&Cond::equal(surplus, 0)) == Some(false)).then_some(())?;
    let (written, read) = (ir.show(written), ir.show(read));
    let fault = error!(
        ir.value_loc(channel.stream),
        "expected as many reads of {name} as writes, found {written} written and {read} read"
    );
    let fault = fault.with_note(writer.loc, format!("{} writes {written}", task(writer)));
    Some(fault.with_note(reader.loc, format!("{} reads {read}", task(reader))))
}

fn check_buffers(ir: &Body, region: Dataflow, symbols: &Symbols<'_>) -> Result<()> {
    for Handover { buffer, from, to } in region.handovers(ir, symbols) {
        let (name, writer, other) = (ir.show(&buffer), from.name(ir), to.name(ir));
        let (message, hint) =
            match (is_written_within(ir, to.op(), buffer, symbols), ir.is_before(*from, *to)) {
                (true, _) => {
                    (format!("expected one stage to write {name}, found {writer:?} and {other:?}"), None)
                }
                (false, false) => (
                    format!("{other:?} reads {name}, which the later stage {writer:?} writes"),
                    Some("a buffer passes from a stage to later ones; use a stream to feed data back"),
                ),
                (false, true) => continue,
            };
        let fault = Diagnostic::error(first_use(ir, to, buffer), message)
            .with_note(first_use(ir, from, buffer), format!("{writer:?} uses it here"));
        return Err(hint.into_iter().fold(fault, |fault, hint| fault.with_note(Loc::UNKNOWN, hint)));
    }
    region.stages(ir).into_iter().try_for_each(|stage| check_stage(ir, region, stage, symbols))
}

fn first_use(ir: &Body, stage: Stage, buffer: Value) -> Loc {
    let uses = |op: &Op| ir.operands(*op).iter().any(|&operand| storage_of(ir, operand) == buffer);
    ir.loc(ir.pre_order(stage.op()).find(uses).unwrap_or(stage.op()))
}

/// Its buffers must be known apart, and the members of a grid may not share an element that one writes.
fn check_stage(ir: &Body, region: Dataflow, stage: Stage, symbols: &Symbols<'_>) -> Result<()> {
    let is_launch = |&op: &Op| ir.is::<simt::Launch>(op);
    if let Some(launch) = ir.pre_order(stage.op()).find(is_launch) {
        return Err(error!(ir.loc(launch), "expected no `simt.launch` in a stage of a dataflow region"));
    }
    let mut written = stage.buffers(ir);
    for &buffer in &written {
        let is_known = |op: Op| ir.is::<tir::Alloc>(op) || ir.is::<tir::Constant>(op);
        ensure!(
            ir.defining_op(buffer).is_none_or(is_known),
            first_use(ir, stage, buffer),
            "cannot tell which storage {} is, so stages may not share it",
            ir.show(&buffer)
        );
    }
    written.retain(|&buffer| stage.count(ir) > 1 && is_written_within(ir, stage.op(), buffer, symbols));
    let mut all = if written.is_empty() { Vec::new() } else { accesses(ir, stage.op()) };
    all.retain(|access| access.storage(ir).is_some_and(|storage| written.contains(&storage)));
    let race = conflicts(ir, &all, &all, region.op()).find(|both| {
        let differs = |&axis: &Value| both.is_possible_along(&axis.into());
        stage.variables(ir).iter().any(differs)
    });
    let message =
        || format!("cannot prove that the members of {:?} write different elements", stage.name(ir));
    race.map_or(Ok(()), |both| Err(both.refuse(ir.loc(stage), &message())))
}
