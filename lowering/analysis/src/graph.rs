//! The stages of a function and the data between them, as a graph.

use crate::{Network, accesses};
use itertools::Itertools;
use petgraph::graph::{DiGraph, NodeIndex};
use terrace_dialects::func::{Func, Return};
use terrace_dialects::hls::{Dataflow, Stage, Stream};
use terrace_dialects::{Shaped, rt, te, tir};
use terrace_ir::{Attr, Body, Map, Op, Result, Symbols, Traits, Value};

/// Where data comes from or goes to.
#[derive(Clone, PartialEq, Debug)]
pub enum Node {
    /// A parameter, as the caller gives it.
    Input(Value),
    /// A result, or a buffer parameter as the function leaves it.
    Output(Value),
    /// A `te` stage, a `tir.block` that no other holds, a call, or a loop nest without blocks.
    Stage(Op),
    /// A stage of a dataflow region, or one member of a grid, with its name.
    Task(Stage, String),
}

/// What passes from one node to another.
#[derive(Clone, PartialEq, Debug)]
pub enum Edge {
    /// A tensor, a buffer or a scalar.
    Data(Value),
    /// The items of a stream, with the name of its member and its depth.
    Stream(String, i64),
}

/// An edge leads to each stage from every earlier one that may have made what it reads. Stages are
/// numbered in the order of the text.
pub type StageGraph = DiGraph<Node, Edge>;

/// The graph of a checked function, at any level from `te` to loops.
pub fn stage_graph(ir: &Body, symbols: &Symbols<'_>) -> Result<StageGraph> {
    let mut builder = Builder { ir, symbols, graph: StageGraph::new(), sources: Map::default() };
    let Some(entry) = Func::of(ir).and_then(|function| function.entry(ir)) else { return Ok(builder.graph) };
    for &parameter in ir.arguments(entry) {
        builder.sources.insert(parameter, vec![(builder.graph.add_node(Node::Input(parameter)), parameter)]);
    }
    ir.ops(entry).try_for_each(|op| builder.op(op))?;
    for (&parameter, input) in ir.arguments(entry).iter().zip(builder.graph.node_indices().collect_vec()) {
        if builder.sources[&parameter].iter().any(|&(source, _)| source != input) {
            builder.sources.entry(parameter).or_default().retain(|&(source, _)| source != input);
            builder.add(Node::Output(parameter), &[parameter]);
        }
    }
    let mut graph = builder.graph;
    let is_idle = |graph: &StageGraph, node| graph.neighbors_undirected(node).next().is_none();
    graph = graph.filter_map(
        |at, node| (!matches!(node, Node::Input(_)) || !is_idle(&graph, at)).then(|| node.clone()),
        |_, edge| Some(edge.clone()),
    );
    Ok(graph)
}

impl Node {
    /// Its name in the program.
    pub fn name(&self, ir: &Body) -> String {
        match self {
            Node::Input(value) | Node::Output(value) => ir.show(value),
            Node::Task(_, name) => name.clone(),
            &Node::Stage(op) => match (ir.attr(op, "name").and_then(Attr::as_str), ir.attr(op, "callee")) {
                (Some(name), _) => format!("{name:?}"),
                (_, Some(callee)) => callee.to_string(),
                _ => ir.name(op).to_string(),
            },
        }
    }
}

struct Builder<'a, 's> {
    ir: &'a Body,
    symbols: &'a Symbols<'s>,
    graph: StageGraph,
    /// For each value and storage, the nodes that it comes from, each with what that node gave.
    sources: Map<Value, Vec<(NodeIndex, Value)>>,
}

impl Builder<'_, '_> {
    fn op(&mut self, op: Op) -> Result<()> {
        let ir = self.ir;
        let is_group = |inner: Op| inner != op && (ir.is::<tir::Block>(inner) || ir.is::<Dataflow>(inner));
        let is_stage = ir.is::<te::Compute>(op) || ir.is::<te::Scan>(op) || ir.is::<te::Call>(op);
        if let Some(region) = ir.cast::<Dataflow>(op) {
            self.dataflow(region)?;
        } else if ir.is::<Return>(op) {
            ir.operands(op).iter().for_each(|&result| _ = self.add(Node::Output(result), &[result]));
        } else if !ir.is::<tir::Block>(op) && ir.pre_order(op).any(is_group) {
            let mut inner = ir.blocks_of(op).flat_map(|block| ir.ops(block));
            inner.try_for_each(|inner| terrace_ir::recurse(|| self.op(inner)))?;
        } else if is_stage
            || (!ir.has(op, Traits::PURE) && (!accesses(ir, op).is_empty() && ir.effects(op).writes))
        {
            let (read, written) = self.touched(op);
            let node = self.add(Node::Stage(op), &read);
            for value in written.into_iter().chain(ir.results(op).iter().copied()) {
                self.sources.entry(value).or_default().push((node, value));
            }
        } else {
            // A scalar op hands on what its operands came from.
            let inherited = self.sources_of(&ir.free_values(op));
            self.sources.extend(ir.results(op).iter().map(|&result| (result, inherited.clone())));
        }
        Ok(())
    }

    fn dataflow(&mut self, region: Dataflow) -> Result<()> {
        let (ir, mut nodes) = (self.ir, Vec::new());
        let network = Network::of(ir, region, self.symbols)?;
        for op in ir.ops(region.body(ir)) {
            let Some(stage) = ir.cast::<Stage>(op) else {
                self.op(op)?;
                continue;
            };
            let ((read, written), first) = (self.touched(op), nodes.len());
            let tasks = network.tasks[network.tasks_of(stage)].iter();
            nodes.extend(tasks.map(|task| self.add(Node::Task(stage, task.name.clone()), &read)));
            for value in written {
                self.sources
                    .entry(value)
                    .or_default()
                    .extend(nodes[first..].iter().map(|&node| (node, value)));
            }
        }
        for channel in network.own_channels() {
            let depth = ir.defined_by::<Stream>(channel.stream).expect("it is declared here").depth(ir);
            for (writer, reader) in itertools::iproduct!(&channel.writers, &channel.readers) {
                self.graph.add_edge(
                    nodes[writer.task],
                    nodes[reader.task],
                    Edge::Stream(channel.name.clone(), depth),
                );
            }
        }
        Ok(())
    }

    /// The values and storage that an op reads, and the storage that it writes.
    fn touched(&self, op: Op) -> (Vec<Value>, Vec<Value>) {
        let (ir, all) = (self.ir, accesses(self.ir, op));
        let used =
            ir.free_values(op).into_iter().map(|value| tir::storage_of(ir, value)).unique().collect_vec();
        let is_written = |value: &Value| {
            tir::BufferType::is(ir.ty(*value)) && tir::is_written_within(ir, op, *value, self.symbols)
        };
        let written = used.iter().copied().filter(is_written).collect_vec();
        // What an init has just written comes from nowhere else.
        let is_read = |value: &Value| {
            let own = || all.iter().filter(|access| access.storage(ir) == Some(*value));
            Shaped::of(ir.ty(*value)).is_none()
                || !written.contains(value)
                || (own().any(|access| !access.writes || rt::callee_of(ir, access.op).is_some())
                    && !own().any(|access| access.writes && access.is_in_init(ir)))
        };
        (used.into_iter().filter(is_read).collect(), written)
    }

    fn sources_of(&self, values: &[Value]) -> Vec<(NodeIndex, Value)> {
        let sources = values.iter().filter_map(|&value| self.sources.get(&tir::storage_of(self.ir, value)));
        sources.flatten().copied().unique().collect()
    }

    fn add(&mut self, node: Node, read: &[Value]) -> NodeIndex {
        let node = self.graph.add_node(node);
        for (source, value) in self.sources_of(read) {
            self.graph.add_edge(source, node, Edge::Data(value));
        }
        node
    }
}
