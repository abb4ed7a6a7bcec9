//! `sched.place`: cutting the graph of a function's stages into a host's part and a device's.

use super::function::{captures, extract, unfit};
use super::{Design, label};
use crate::checks::first_check;
use crate::{Primitive, Schedule, Step};
use itertools::Itertools;
use petgraph::algo::astar;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::Dfs;
use terrace::{
    Attr, Body, Diagnostic, Loc, Map, Op, Place, Result, Set, Traits, Value, ensure, error, interface,
    keyword_enum, op,
};
use terrace_analysis::{TOP_ATTR, accesses};
use terrace_dialects::func::Func;
use terrace_dialects::hls::{self, PORT_ATTR, Port, Protocol, Transfer};
use terrace_dialects::sched::HANDLE;
use terrace_dialects::tir::{self, BufferType};

keyword_enum! {
    /// Where a stage runs.
    pub enum Side {
        /// As software.
        Host = "host",
        /// As hardware.
        Device = "device",
    }
}

/// Puts the nests that hold these blocks or loops on the host or on the device. Those that no step
/// names are on the host if any is named for the device, and else on the device. When the schedule
/// ends, the device's part becomes a private function marked `hls.top`, with a port for all that crosses.
///
/// ```mlir
/// sched.place %conv, %pool on device
/// ```
#[op("sched.place", format = "$targets on $side")]
pub struct PlaceOn {
    #[operand(is = HANDLE)]
    targets: Vec<Value>,
    #[attr]
    side: Side,
}

#[interface]
impl Primitive for PlaceOn {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (targets, side) = (self.targets(step.text), self.side(step.text));
        ensure!(!targets.is_empty(), step.loc, "expected a block or a loop to place, found none");
        let placed = targets.iter().map(|&handle| (step.op(handle), side)).collect_vec();
        step.design.placed.extend(placed);
        Ok(Vec::new())
    }
}

/// The statements of the function, with an edge to each from those that it must follow. The edge
/// has what they share, unless that is the world outside.
type Graph = DiGraph<Op, Option<Value>>;

fn graph_of(ir: &Body, statements: &[Op]) -> Graph {
    let mut graph = Graph::new();
    let nodes = statements.iter().map(|&op| (graph.add_node(op), op, accesses(ir, op))).collect_vec();
    for ((from, first, earlier), (to, second, later)) in nodes.iter().tuple_combinations() {
        let given = ir
            .results(*first)
            .iter()
            .find(|&&value| ir.users(value).iter().any(|&it| ir.contains(*second, it)));
        let shared = itertools::iproduct!(earlier, later)
            .find(|(a, b)| (a.writes || b.writes) && a.storage(ir) == b.storage(ir))
            .map(|(access, _)| access.storage(ir));
        let checks = |op: &Op| first_check(ir, &[*op]).is_some();
        let is_checked = || checks(first) && (checks(second) || later.iter().any(|it| !it.is_in_range(ir)));
        if let Some(reason) =
            given.map(|&value| Some(value)).or(shared).or_else(|| is_checked().then_some(None))
        {
            graph.add_edge(*from, *to, reason);
        }
    }
    graph
}

/// A way to run the device's statements as one call.
pub(super) struct Cut {
    device: Vec<Op>,
    /// The host's statements that stand among those, and must wait for the call.
    delayed: Vec<Op>,
}

impl Cut {
    pub(super) fn find(ir: &Body, design: &Design, step: Loc) -> Result<Cut> {
        ensure!(ir.blocks_of(ir.root()).count() == 1, step, "expected a function of one block to place");
        let entry = ir.entry().expect("it has one");
        let statements = ir.ops(entry).filter(|&op| !ir.has(op, Traits::TERMINATOR)).collect_vec();
        let mut named: Map<Op, (Op, Side)> = Map::default();
        for &(op, side) in &design.placed {
            let statement = ir.ancestor_in(entry, op).expect("it is in the function");
            let (other, other_side) = *named.entry(statement).or_insert((op, side));
            if other_side != side {
                return Err(inseparable(ir, [(other, other_side), (op, side)], step));
            }
        }
        let external = |op: Op| ir.all::<tir::Extern>(op).first().copied();
        let takes_rest = design.placed.iter().all(|&(_, side)| side == Side::Host);
        let is_work =
            |op: Op| ir.results(op).is_empty() && !hls::is_directive(ir, op) && !ir.is::<tir::Assert>(op);
        let is_on_device = |op: Op| match named.get(&op) {
            Some(&(_, side)) => side == Side::Device,
            None => takes_rest && is_work(op) && external(op).is_none(),
        };
        let device = statements.iter().copied().filter(|&op| is_on_device(op)).collect_vec();
        ensure!(
            !device.is_empty(),
            step,
            "expected something to be left for the device, found all on the host"
        );
        for &op in &device {
            let refuse = |reason: String, loc| {
                Err(error!(step, "cannot put {:?} on the device: {reason}", label(ir, op))
                    .with_note(loc, "it is here"))
            };
            if let Some(call) = external(op) {
                return refuse(
                    format!("only the host can make the external call {:?}", call.name(ir)),
                    ir.loc(call),
                );
            } else if !ir.results(op).is_empty() {
                return refuse(format!("the `{}` that holds it gives a value", ir.name(op)), ir.loc(op));
            } else if let Some((buffer, why)) = unfit(ir, op) {
                return refuse(
                    format!("{} cannot be passed, as {why}", ir.show(&buffer)),
                    ir.value_loc(buffer),
                );
            }
        }
        let on_host =
            |op: Op| !device.contains(&op) && !design.copies.iter().any(|&copy| ir.contains(op, copy));
        for &bus in &design.buses {
            let mut users = ir.users(bus).into_iter().filter_map(|op| ir.ancestor_in(entry, op));
            if let Some(user) = users.find(|&op| on_host(op) && !hls::is_directive(ir, op)) {
                let fault =
                    error!(step, "{:?} is on the host, but uses the bus {}", label(ir, user), ir.show(&bus));
                return Err(fault.with_note(ir.loc(user), "it is here"));
            }
        }

        let graph = graph_of(ir, &statements);
        let (mut delayed, mut search) = (Vec::new(), Dfs::empty(&graph));
        for source in graph.node_indices().filter(|&node| is_on_device(graph[node])) {
            search.move_to(source);
            while let Some(node) = search.next(&graph) {
                if is_on_device(graph[node]) {
                    continue;
                }
                if let Some((_, back)) = astar(&graph, node, |it| is_on_device(graph[it]), |_| 1, |_| 0) {
                    let (_, out) =
                        astar(&graph, source, |it| it == node, |_| 1, |_| 0).expect("it was reached");
                    return Err(round_trip(ir, &graph, &[&out[..], &back[1..]].concat(), &device, step));
                }
                delayed.push(node);
            }
        }
        let is_early = |&op: &Op| ir.is_before(op, device[device.len() - 1]);
        let delayed = delayed.into_iter().sorted().map(|node| graph[node]).filter(is_early).collect();
        Ok(Cut { device, delayed })
    }

    /// `calls` lead from statements that have been outlined to what replaced them.
    pub(super) fn apply(
        self,
        ir: &mut Body,
        design: &Design,
        calls: &Map<Op, Op>,
        functions: &mut Vec<Body>,
    ) {
        let current = |op: &Op| *calls.get(op).unwrap_or(op);
        let (device, entry) =
            (self.device.iter().map(current).collect_vec(), ir.entry().expect("it has one"));
        let last = device[device.len() - 1];
        self.delayed.iter().rev().for_each(|op| ir.insert(current(op), Place::After(last)));

        // The device takes the directives on its buffers, and the temporaries that it alone uses.
        let captures = captures(ir, &device);
        let mut moved: Set<Op> = device.iter().copied().collect();
        for &value in captures.passed.iter().chain(captures.repeated.iter().flat_map(|&op| ir.results(op))) {
            let users = ir.users(value).into_iter().filter_map(|op| ir.ancestor_in(entry, op));
            let (directives, users): (Vec<_>, Vec<_>) = users.partition(|&op| hls::is_directive(ir, op));
            moved.extend(directives.into_iter().filter(|&op| ir.is_before(op, last)));
            let is_own = users.iter().all(|op| device.contains(op))
                && ir
                    .users(value)
                    .iter()
                    .all(|&op| ir.ancestor_in(entry, op).is_some_and(|it| moved.contains(&it)));
            moved.extend(ir.defined_by::<tir::Alloc>(value).filter(|_| is_own).map(Op::from));
        }
        let ops = ir.ops(entry).filter(|op| moved.contains(op)).collect_vec();
        let (_, passed) = extract(ir, &ops, "device", functions);

        let (host, body) = (Func::of(ir).expect("a function"), functions.last_mut().expect("just made"));
        let top = Func::of(body).expect("a function");
        body.set_attr(top.op(), TOP_ATTR, Attr::unit());
        for (position, &ty) in top.input_types(body).iter().enumerate() {
            let outside = passed.get(position);
            let own = host.parameters(ir).iter().position(|parameter| Some(parameter) == outside);
            let given = own.and_then(|own| Port::among(host.parameter_attrs(ir, own)));
            own.into_iter().for_each(|own| host.set_parameter_attr(ir, own, PORT_ATTR, None));
            let port =
                given.or_else(|| design.ports.get(outside?).cloned()).unwrap_or_else(
                    || match BufferType::is(ty) {
                        true => Port { protocol: Protocol::Master, bundle: format!("port{position}").into() },
                        false => Port { protocol: Protocol::Lite, bundle: "".into() },
                    },
                );
            top.set_parameter_attr(body, position, PORT_ATTR, Some(port.into()));
        }
    }
}

/// The refusal for two ops of one statement that are to be on different sides.
fn inseparable(ir: &Body, pair: [(Op, Side); 2], step: Loc) -> Diagnostic {
    let stages = pair.map(|(op, _)| ir.enclosing::<hls::Stage>(op));
    let streams = |stage: Option<hls::Stage>| {
        let ops = stage.into_iter().flat_map(|stage| ir.pre_order(stage.op()));
        ops.filter_map(|op| Some(Transfer::of(ir, op)?.stream)).collect_vec()
    };
    let reason = match streams(stages[0]).into_iter().find(|stream| streams(stages[1]).contains(stream)) {
        _ if stages[0] == stages[1] => "they are in one nest".into(),
        Some(stream) => format!("the stream {} would cross the cut", ir.show(&stream)),
        None => "they are stages of one dataflow region".into(),
    };
    let [first, second] = pair.map(|(op, side)| format!("{:?} on the {side}", label(ir, op)));
    let fault = error!(step, "cannot put {first} and {second}: {reason}");
    pair.iter()
        .fold(fault, |fault, &(op, _)| fault.with_note(ir.loc(op), format!("{:?} is here", label(ir, op))))
}

fn round_trip(ir: &Body, graph: &Graph, path: &[NodeIndex], device: &[Op], step: Loc) -> Diagnostic {
    let name = |node: NodeIndex| format!("{:?}", label(ir, graph[node]));
    let names = path.iter().map(|&node| name(node)).join(" -> ");
    let mut fault = error!(step, "the device runs once, but this path leaves it and comes back: {names}");
    for (position, &node) in path.iter().enumerate() {
        let side = if device.contains(&graph[node]) { Side::Device } else { Side::Host };
        let shared = position.checked_sub(1).and_then(|before| graph[graph.find_edge(path[before], node)?]);
        let through = shared.map(|value| format!(", and waits for {}", ir.show(&value))).unwrap_or_default();
        fault = fault.with_note(ir.loc(graph[node]), format!("{} is on the {side}{through}", name(node)));
    }
    fault
}

impl Schedule<'_> {
    /// `sched.place`
    pub fn place(&mut self, targets: &[impl Into<Value> + Copy], side: Side) -> Result<()> {
        self.run(|b| PlaceOn::build(b, &crate::schedule::values(targets), side)).map(drop)
    }
}
