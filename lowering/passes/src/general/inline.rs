//! Inlining calls.

use crate::tensor::schedule_name;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use std::borrow::Cow;
use terrace_dialects::func::{self, Func, call_extents};
use terrace_dialects::simt::Launch;
use terrace_dialects::{te, tir};
use terrace_ir::{
    Attr, Body, Builder, DistinctNames, Map, Mapping, Name, Op, Result, Set, Symbol, Traits, Validate, Value,
    recurse,
};
use terrace_rewrite::{PassContext, pass};

pass! {
    /// Replaces calls by the bodies of their callees, and removes private callees that are left unused.
    ///
    /// A call stays if its callee is recursive, is marked `no_inline`, has several blocks or a
    /// schedule of its own, or holds ops that may not stand where the call does.
    pub static INLINE = Module("inline", inline) {
        /// The size to which a function may grow. The module may grow by this, and 64 times its own size.
        "max-ops": usize = "1000000",
    }
}

/// Calls can double at each level, in any number of functions.
const MODULE_GROWTH: usize = 64;

fn inline(module: &mut Body, context: &PassContext<'_>) -> Result<()> {
    for (_, inner) in
        module.nested_bodies_mut().filter(|(_, body)| body.has(body.root(), Traits::SYMBOL_TABLE))
    {
        recurse(|| inline(inner, context))?;
    }
    let others = module.nested_bodies().filter(|(_, body)| Func::of(body).is_none());
    let scheduled: Set<_> = others.flat_map(|(op, _)| module.referenced_symbols(op)).collect();
    let (mut callees, mut inlined) = (Map::default(), Set::default());
    let size: usize = module.nested_bodies().map(|(_, body)| body.pre_order(body.root()).count()).sum();
    let mut room = context.option::<usize>("max-ops").saturating_add(MODULE_GROWTH * size);
    for Node { op, name, is_called, is_recursive } in callees_first(module) {
        let function = module.nested_mut(op).expect("a function has a body of its own");
        inlined.extend(inline_into(function, &callees, &mut room, context));
        if is_called && !is_recursive && !scheduled.contains(&name) {
            callees.extend(Callee::of(function).map(|callee| (name, callee)));
        }
    }
    let used: Set<_> = module.referenced_symbols(module.root()).into_iter().collect();
    let is_spent = |&op: &Op| {
        let is_private = module.attr(op, terrace_ir::VISIBILITY).and_then(Attr::as_str) == Some("private");
        is_private
            && module.symbol_name(op).is_some_and(|name| inlined.contains(&name) && !used.contains(&name))
    };
    let spent: Vec<_> = module.nested_bodies().map(|(op, _)| op).filter(is_spent).collect();
    spent.into_iter().for_each(|op| module.erase(op));
    Ok(())
}

#[derive(Clone, Copy)]
struct Node {
    op: Op,
    name: Name,
    is_called: bool,
    is_recursive: bool,
}

fn callees_first(module: &Body) -> Vec<Node> {
    let (mut graph, mut by_name) = (DiGraph::<Node, ()>::new(), Map::default());
    for (op, body) in module.nested_bodies() {
        if let Some(name) = Func::of(body).map(|function| function.sym_name(body)) {
            by_name.insert(name, graph.add_node(Node { op, name, is_called: false, is_recursive: false }));
        }
    }
    for caller in graph.node_indices() {
        let body = module.nested(graph[caller].op).expect("a function has a body of its own");
        for (_, name) in calls(body) {
            if let Some(&callee) = by_name.get(&name) {
                graph.add_edge(caller, callee, ());
                graph[callee].is_called = true;
                graph[callee].is_recursive |= callee == caller;
            }
        }
    }
    let mut nodes = Vec::new();
    for cycle in kosaraju_scc(&graph) {
        let members = cycle.iter().map(|&member| graph[member]);
        nodes.extend(members.map(|node| Node { is_recursive: node.is_recursive || cycle.len() > 1, ..node }));
    }
    nodes
}

fn calls(ir: &Body) -> Vec<(Op, Name)> {
    let callee = |op: Op| {
        let symbol = ir.cast::<func::Call>(op).map(|call| call.callee(ir));
        let symbol = symbol.or_else(|| Some(ir.cast::<te::Call>(op)?.callee(ir)));
        symbol.or_else(|| Some(ir.cast::<tir::Call>(op)?.callee(ir)))
    };
    ir.pre_order(ir.root()).filter_map(|op| Some((op, callee(op)?.0))).collect()
}

/// A function that can be inlined, with its own calls inlined already.
struct Callee {
    body: Body,
    size: usize,
    /// Whether it holds tensor stages or blocks, which must not be put inside another op.
    has_stages: bool,
    has_launches: bool,
    writes: bool,
}

impl Callee {
    fn of(function: &Body) -> Option<Callee> {
        let (root, entry) = (function.root(), function.entry()?);
        function.cast::<func::Return>(function.last_op(entry)?)?;
        if function.blocks_of(root).count() > 1 || function.attr(root, "no_inline").is_some() {
            return None;
        }
        let is_stage = |op| {
            schedule_name(function, op).is_some()
                || function.is::<te::Call>(op)
                || function.is::<te::Extern>(op)
        };
        Some(Callee {
            size: function.pre_order(root).count() - 2,
            has_stages: function.pre_order(root).any(is_stage),
            has_launches: !function.all::<Launch>(root).is_empty(),
            writes: function.ops(entry).any(|op| function.effects(op).writes),
            body: function.clone(),
        })
    }

    fn may_replace(&self, ir: &Body, call: Op) -> bool {
        let is_nested = ir.parent(call) != Some(ir.root());
        let must_be_pure = ir.ancestors(call).any(|op| ir.name(op).dialect() == "te");
        let is_constant =
            |&argument: &Value| ir.defined_by::<tir::Constant>(tir::storage_of(ir, argument)).is_some();
        let may_write =
            |&parameter: &Value| self.body.uses(parameter).any(|at| !self.body.has(at.op, Traits::READS));
        let parameters = self.body.entry().map_or(&[][..], |entry| self.body.arguments(entry));
        let writes_constant =
            ir.operands(call).iter().zip(parameters).any(|(a, p)| is_constant(a) && may_write(p));
        let is_misplaced = (self.has_stages && is_nested)
            || (self.writes && must_be_pure)
            || (self.has_launches && ir.enclosing::<Launch>(call).is_some());
        !is_misplaced && !writes_constant && ir.attr(call, "no_inline").is_none()
    }

    /// Its body in terms of the caller's extents, unless the call leaves one unknown or makes a
    /// type ill-formed.
    fn specialize(&self, ir: &Body, call: Op) -> Option<Cow<'_, Body>> {
        let extents = call_extents(ir, call, &self.body).ok()?;
        if extents.is_empty() {
            return Some(Cow::Borrowed(&self.body));
        }
        let mut body = self.body.clone();
        body.substitute_extents(body.root(), &|name| extents.get(&name).cloned());
        let signature = Func::of(&body)?.function_type(&body).signature()?;
        let fits = ir.types(ir.operands(call)) == signature.0 && ir.types(ir.results(call)) == signature.1;
        let is_valid = |&value: &Value| {
            body.ty(value).interface::<dyn Validate>().is_none_or(|ty| ty.validate().is_ok())
        };
        let all_valid = body.pre_order(body.root()).all(|op| body.results(op).iter().all(is_valid));
        (fits && all_valid).then_some(Cow::Owned(body))
    }
}

/// Returns the names of the callees that it inlined, and takes their sizes from the module's `room`.
fn inline_into(
    ir: &mut Body,
    callees: &Map<Name, Callee>,
    room: &mut usize,
    context: &PassContext<'_>,
) -> Vec<Name> {
    let max_ops: usize = context.option("max-ops");
    let mut size = ir.pre_order(ir.root()).count();
    // Schedules find stages by name, so copies get new ones.
    let mut names: DistinctNames = ir.pre_order(ir.root()).filter_map(|op| schedule_name(ir, op)).collect();
    let mut inlined = Vec::new();
    for (call, name) in calls(ir) {
        let Some(callee) = callees.get(&name).filter(|callee| callee.may_replace(ir, call)) else { continue };
        if size + callee.size > max_ops || callee.size > *room {
            let (symbol, whole) = (
                Symbol(name),
                if size + callee.size > max_ops { "its caller" } else { "the module's growth" },
            );
            context
                .warn(ir.loc(call), format!("{symbol} is not inlined: {whole} would pass max-ops={max_ops}"));
        } else if let Some(body) = callee.specialize(ir, call) {
            splice(ir, call, &body, &mut names);
            size += callee.size;
            *room -= callee.size;
            inlined.push(name);
        }
    }
    inlined
}

/// Replaces one call by the body of its callee, which has a single block, whatever marks they carry.
pub(crate) fn inline_call(ir: &mut Body, call: Op, callee: &Body) -> Result<()> {
    let (extents, mut body) = (call_extents(ir, call, callee)?, callee.clone());
    body.substitute_extents(body.root(), &|name| extents.get(&name).cloned());
    splice(ir, call, &body, &mut DistinctNames::default());
    Ok(())
}

fn splice(ir: &mut Body, call: Op, callee: &Body, names: &mut DistinctNames) {
    let entry = callee.entry().expect("a callee has one block");
    let arguments = ir.operands(call).iter().copied();
    let mut mapping: Mapping = callee.arguments(entry).iter().copied().zip(arguments).collect();
    for op in callee.ops(entry) {
        if callee.is::<func::Return>(op) {
            let results: Vec<_> = callee.operands(op).iter().map(|&value| mapping.value(value)).collect();
            ir.replace_op(call, &results);
            return;
        }
        let copy = ir.import_op(callee, op, &mut mapping);
        Builder::before(ir, call).put(copy);
        for inner in ir.walk(copy) {
            // Two parameters may have become one value.
            ir.map_indices(inner, Clone::clone);
            if let Some(name) = schedule_name(ir, inner) {
                ir.set_attr(inner, "name", Attr::string(&names.claim(name)));
            }
        }
    }
}
