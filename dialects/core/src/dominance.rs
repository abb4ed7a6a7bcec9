//! Which definitions reach which uses.

use crate::{Block, Body, Map, Op, Region, Traits, Value, ValueDef};
use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};
use std::ops::Range;

/// Answers dominance queries. It stays valid while no block or branch is added or removed.
#[derive(Default)]
pub struct Dominance {
    /// For each block of a region, its span in a walk of the dominator tree, if it is reachable.
    trees: Map<Region, Vec<Option<Range<u32>>>>,
}

impl Dominance {
    /// Whether `user` may use `value`.
    pub fn reaches(&mut self, ir: &Body, value: Value, user: Op) -> bool {
        let region = ir.defining_block(value).and_then(|block| ir.region_of(block));
        let in_region = |&op: &Op| ir.block_of(op).and_then(|block| ir.region_of(block)) == region;
        let ancestor = std::iter::once(user).chain(ir.ancestors(user)).find(in_region);
        region.is_some() && ancestor.is_some_and(|ancestor| self.reaches_in_region(ir, value, ancestor))
    }

    /// The same, for a `user` that is directly in the region that defines `value`.
    pub(crate) fn reaches_in_region(&mut self, ir: &Body, value: Value, user: Op) -> bool {
        let (Some(defining), Some(using)) = (ir.defining_block(value), ir.block_of(user)) else {
            return false;
        };
        match ir.def(value) {
            _ if defining != using => self.dominates(ir, defining, using),
            ValueDef::Argument(..) => true,
            ValueDef::Result(op, _) => ir.is_before(op, user) || ir.is_graph(using),
        }
    }

    /// Whether every path to `block` passes through `dominator`, a block of the same region. As
    /// in MLIR, everything dominates a block that nothing reaches.
    pub fn dominates(&mut self, ir: &Body, dominator: Block, block: Block) -> bool {
        let Some(region) = ir.region_of(block) else { return false };
        let spans = self.trees.entry(region).or_insert_with(|| tree_spans(ir, region));
        match (&spans[ir.block_position(dominator)], &spans[ir.block_position(block)]) {
            (_, None) => true,
            (None, _) => false,
            (Some(outer), Some(inner)) => outer.contains(&inner.start),
        }
    }
}

impl Body {
    /// Whether a use in this block may come before its definition. An unregistered op's only
    /// block gets the benefit of the doubt.
    pub fn is_graph(&self, block: Block) -> bool {
        let is_only = self.region_of(block).is_some_and(|region| self.blocks(region).len() == 1);
        self.owner(block)
            .is_some_and(|op| self.has(op, Traits::GRAPH) || (is_only && self.name(op).def().is_none()))
    }
}

fn tree_spans(ir: &Body, region: Region) -> Vec<Option<Range<u32>>> {
    let blocks = ir.blocks(region);
    let mut graph = DiGraph::<(), ()>::new();
    blocks.iter().for_each(|_| _ = graph.add_node(()));
    for (position, &block) in blocks.iter().enumerate() {
        let successors = ir.last_op(block).map_or(&[][..], |last| ir.successors(last));
        for &target in successors.iter().filter(|&&target| ir.region_of(target) == Some(region)) {
            graph.add_edge(NodeIndex::new(position), NodeIndex::new(ir.block_position(target)), ());
        }
    }
    let dominators = simple_fast(&graph, NodeIndex::new(0));
    let mut children = vec![Vec::new(); blocks.len()];
    for node in graph.node_indices() {
        if let Some(parent) = dominators.immediate_dominator(node) {
            children[parent.index()].push(node.index());
        }
    }
    let mut spans = vec![None; blocks.len()];
    let (mut clock, mut path) = (1, vec![(0, 0)]);
    while let Some(&(node, entered)) = path.last() {
        if let Some(child) = children[node].pop() {
            path.push((child, clock));
            clock += 1;
        } else {
            spans[node] = Some(entered..clock);
            path.pop();
        }
    }
    spans
}
