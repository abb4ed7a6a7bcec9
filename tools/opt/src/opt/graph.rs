//! `--print-graph`: the stages of each function, in Graphviz's language.

use std::fmt::Write;
use terrace_analysis::{Edge, Node, stage_graph};
use terrace_dialects::func::Func;
use terrace_dialects::{hls, te, tir};
use terrace_ir::{Body, Result, Symbol, Symbols};

/// One graph, with a cluster for each function that is public or has stages.
pub(super) fn graphviz(module: &Body) -> Result<String> {
    let (symbols, mut text) = (Symbols::new(module), String::from("digraph {\n  rankdir = LR;\n"));
    let functions = module.nested_bodies().filter_map(|(_, ir)| Some((ir, Func::of(ir)?)));
    let is_drawn = |&(ir, function): &(&Body, Func)| {
        let is_stage = |op| ir.is::<te::Compute>(op) || ir.is::<te::Scan>(op) || ir.is::<tir::Block>(op);
        let has_stages = ir.pre_order(ir.root()).any(|op| is_stage(op) || ir.is::<hls::Stage>(op));
        has_stages || ir.is_public(function.op())
    };
    for (number, (ir, function)) in functions.filter(is_drawn).enumerate() {
        let (graph, name) = (stage_graph(ir, &symbols)?, Symbol(function.sym_name(ir)).to_string());
        _ = writeln!(text, "  subgraph cluster_{number} {{\n    label = {};", quoted(&name));
        for at in graph.node_indices() {
            let shape = if matches!(graph[at], Node::Input(_) | Node::Output(_)) { "ellipse" } else { "box" };
            let label = quoted(&graph[at].name(ir).replace('"', ""));
            _ = writeln!(text, "    n{number}_{} [label = {label}, shape = {shape}];", at.index());
        }
        for edge in graph.raw_edges() {
            let (label, style) = match &edge.weight {
                Edge::Data(value) => (ir.show(value), "solid"),
                Edge::Stream(name, depth) => (format!("{name}, depth {depth}"), "bold"),
            };
            let (from, to, label) = (edge.source().index(), edge.target().index(), quoted(&label));
            _ = writeln!(text, "    n{number}_{from} -> n{number}_{to} [label = {label}, style = {style}];");
        }
        text.push_str("  }\n");
    }
    Ok(text + "}\n")
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
