//! Making statements the stages of a dataflow region, and proving that the region cannot deadlock.

use super::label;
use crate::Step;
use crate::nest::run_of;
use itertools::Itertools;
use petgraph::algo::astar;
use petgraph::graph::{EdgeReference, NodeIndex, UnGraph};
use petgraph::visit::{EdgeFiltered, EdgeRef};
use terrace::{Body, Builder, Loc, Name, Op, Place, Result, Traits, Value, error};
use terrace_analysis::{Access, accesses};
use terrace_dialects::hls::{self, Dataflow, Stage, StreamType, Transfer};
use terrace_dialects::tir::{Alloc, Assert, Constant, For};

/// The region whose stages hold all the users of a temporary, which are in the order of the text.
/// Regions among them are joined, and each other statement from the first to the last becomes a stage.
pub(super) fn gather(step: &mut Step<'_>, alloc: Alloc, users: &[Op]) -> Result<Dataflow> {
    let ir = &*step.ir;
    let home = ir.block_of(alloc.op()).expect("it is in the function");
    let [first, last] =
        [users[0], users[users.len() - 1]].map(|op| ir.ancestor_in(home, op).expect("it sees the buffer"));
    let existing = ir.owner(home).and_then(|op| ir.cast(op)).or(ir.cast(first).filter(|_| first == last));
    if let Some(region) = existing {
        return Ok(region);
    }
    let run = run_of(ir, first, last);
    let is_shared = |op: Op| ir.has(op, Traits::PURE) || ir.is::<Alloc>(op) || hls::is_directive(ir, op);
    let (shared, statements): (Vec<_>, Vec<_>) = run.into_iter().partition(|&op| is_shared(op));
    if let Some(&op) = statements.iter().find(|&&op| !ir.results(op).is_empty()) {
        return Err(step.refuse(format!("{} gives a value, so it cannot be a stage", step.show(op)), op));
    }

    let ir = &mut *step.ir;
    shared.into_iter().for_each(|op| ir.insert(op, Place::Before(first)));
    let body = ir.new_block(&[]);
    let region = Dataflow::build(&mut Builder::new(ir, Place::Before(first), step.loc), body);
    let mut open: Option<Stage> = None;
    for op in statements {
        if let Some(old) = ir.cast::<Dataflow>(op) {
            ir.move_ops(old.body(ir), Place::End(body));
            ir.erase(old);
            open = None;
            continue;
        }
        // An init and its reduction stay together, since a buffer has one writer.
        let stage =
            open.filter(|stage| written(ir, op).iter().any(|it| written(ir, stage.op()).contains(it)));
        let stage = stage.unwrap_or_else(|| {
            let (inside, name, loc) = (ir.new_block(&[]), label(ir, op), ir.loc(op));
            Stage::build(
                &mut Builder::new(ir, Place::End(body), loc),
                name.as_str().into(),
                Vec::new(),
                inside,
            )
        });
        ir.insert(op, Place::End(stage.body(ir)));
        open = Some(stage);
    }
    let mut taken: Vec<Name> = Vec::new();
    for stage in region.stages(ir) {
        let mut name = stage.name(ir);
        while taken.contains(&name) {
            name = format!("{name}_").into();
        }
        stage.set_name(ir, name);
        taken.push(name);
    }
    check_effects(ir, region, step.loc).map(|()| region)
}

fn written(ir: &Body, op: Op) -> Vec<Value> {
    accesses(ir, op).iter().filter(|access| access.writes).filter_map(|access| access.storage(ir)).collect()
}

/// Stages have no order, so they may do nothing that the world outside could see the order of.
fn check_effects(ir: &Body, region: Dataflow, step: Loc) -> Result<()> {
    let is_own = |op: Op| Transfer::of(ir, op).is_some_and(|it| ir.is_defined_inside(it.stream, region.op()));
    let outside = accesses(ir, region.op()).into_iter().filter(|it| it.buffer.is_none() && !is_own(it.op));
    let assertions = ir.all::<Assert>(region.op()).into_iter().map(Op::from);
    match outside.map(|access| access.op).chain(assertions).next() {
        Some(op) => Err(error!(step, "`{}` must keep its order, so it cannot go into a stage", ir.name(op))
            .with_note(ir.loc(op), "it is here")),
        None => Ok(()),
    }
}

/// Checks the regions that steps made. `streams` come with their numbers of items.
pub(super) fn check_regions(
    ir: &Body,
    streams: &[(Value, Option<i64>)],
    regions: &[Op],
    step: Loc,
) -> Result<()> {
    for region in regions.iter().filter(|&&op| !ir.is_erased(op)).filter_map(|&op| ir.cast::<Dataflow>(op)) {
        let transfers = ir.pre_order(region.op()).filter(|&op| Transfer::of(ir, op).is_some());
        let mut around = transfers.flat_map(|op| ir.ancestors(op)).filter_map(|op| ir.cast::<For>(op));
        if let Some(each) = around.find(|each| each.kind(ir).is_concurrent()) {
            let (kind, name) = (each.kind(ir), ir.show(&each.variable(ir)));
            return Err(error!(step, "the {kind} loop {name} cannot use a stream, as items have an order"));
        }
        check_cycles(ir, &links(ir, region, step)?, streams, step)?;
    }
    Ok(())
}

/// The stages, joined by each stream and each buffer that passes from one to another.
fn links(ir: &Body, region: Dataflow, step: Loc) -> Result<UnGraph<Stage, Value>> {
    let mut graph = UnGraph::default();
    let mut seen: Vec<(_, Vec<Access>, Vec<Value>)> = Vec::new();
    for stage in region.stages(ir) {
        let is_known = |op: Op| ir.is::<Alloc>(op) || ir.is::<Constant>(op);
        if let Some(buffer) =
            stage.buffers(ir).into_iter().find(|&it| !ir.defining_op(it).is_none_or(is_known))
        {
            return Err(error!(
                step,
                "cannot tell which storage {} is, so stages may not share it",
                ir.show(&buffer)
            ));
        }
        let (node, own) = (graph.add_node(stage), accesses(ir, stage.op()));
        let used = ir.free_values(stage.op()).into_iter().filter(|&value| StreamType::is(ir.ty(value)));
        let streams = used.map(|stream| hls::stream_of(ir, stream).0).unique().collect_vec();
        for (earlier, theirs, their_streams) in &seen {
            let pairs = itertools::iproduct!(theirs, &own).filter(|(a, b)| {
                (a.writes || b.writes) && a.buffer.is_some() && a.storage(ir) == b.storage(ir)
            });
            if let Some((first, second)) = pairs.clone().find(|(_, second)| second.writes) {
                return Err(error!(step, "a stage may not write a buffer that an earlier one uses")
                    .with_note(ir.loc(first.op), first.describe(ir))
                    .with_note(ir.loc(second.op), second.describe(ir)));
            }
            let shared = streams.iter().copied().filter(|stream| their_streams.contains(stream));
            for value in pairs.filter_map(|(first, _)| first.storage(ir)).unique().chain(shared) {
                graph.add_edge(*earlier, node, value);
            }
        }
        seen.push((node, own, streams));
    }
    Ok(graph)
}

/// Stages can only wait in a cycle where two paths join them. That is safe if no stream on such a
/// path can fill, or if all go in step: each stage then uses each of them once in every turn.
fn check_cycles(
    ir: &Body,
    graph: &UnGraph<Stage, Value>,
    counts: &[(Value, Option<i64>)],
    step: Loc,
) -> Result<()> {
    let detour = |edge: EdgeReference<'_, Value>| {
        let others = EdgeFiltered::from_fn(graph, |other: EdgeReference<'_, Value>| other.id() != edge.id());
        astar(&others, edge.source(), |node| node == edge.target(), |_| 1, |_| 0).map(|(_, path)| path)
    };
    let cyclic = graph.edge_references().filter_map(|edge| Some((edge, detour(edge)?))).collect_vec();
    let count_of = |stream: Value| counts.iter().find(|(own, _)| *own == stream).map(|&(_, count)| count);
    let may_fill = |stream: Value| {
        let depth = ir.defined_by::<hls::Stream>(stream).map(|it| it.depth(ir));
        StreamType::is(ir.ty(stream))
            && count_of(stream).flatten().zip(depth).is_none_or(|(count, depth)| count > depth)
    };
    let goes_in_step = |&stage: &Stage| {
        let users = cyclic.iter().flat_map(|(edge, _)| ir.users(*edge.weight()));
        let mut turns = users.filter(|&op| ir.contains(stage.op(), op)).map(|op| ir.block_of(op));
        turns.all_equal()
    };
    let is_in_step = cyclic.iter().all(|(edge, _)| count_of(*edge.weight()).is_some())
        && graph.node_weights().all(goes_in_step);
    let Some((edge, path)) = cyclic.iter().find(|(edge, _)| may_fill(*edge.weight())).filter(|_| !is_in_step)
    else {
        return Ok(());
    };
    let (stream, name) = (*edge.weight(), |node: NodeIndex| format!("{:?}", graph[node].name(ir)));
    let (writer, reader, shown) = (name(edge.source()), name(edge.target()), ir.show(&stream));
    let mut fault = error!(
        step,
        "the stages may deadlock: {writer} may fill {shown} while {reader} waits for something else"
    );
    for (&from, &to) in path.iter().tuple_windows() {
        let other = graph.edges_connecting(from, to).find(|other| other.id() != edge.id());
        let value = *other.expect("the path leads along it").weight();
        let note = format!("{} also joins {} and {}", ir.show(&value), name(from), name(to));
        fault = fault.with_note(ir.value_loc(value), note);
    }
    let hint = count_of(stream).flatten().map(|count| format!("a depth of {count} holds all of {shown}"));
    Err(hint.into_iter().fold(fault, |fault, hint| fault.with_note(Loc::UNKNOWN, hint)))
}
