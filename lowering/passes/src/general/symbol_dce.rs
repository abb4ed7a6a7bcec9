//! Removing symbols that nothing can reach.

use terrace_ir::{Attr, Body, Op, Set, Symbols, Traits, VISIBILITY, recurse};
use terrace_rewrite::pass;

pass! {
    /// Removes private functions, and other private symbols, that nothing public leads to.
    pub static SYMBOL_DCE = Module("symbol-dce", |module, _| {
        remove_dead_symbols(module, true);
        Ok(())
    });
}

fn remove_dead_symbols(module: &mut Body, is_outermost: bool) {
    for (_, inner) in
        module.nested_bodies_mut().filter(|(_, body)| body.has(body.root(), Traits::SYMBOL_TABLE))
    {
        recurse(|| remove_dead_symbols(inner, false));
    }
    let ops: Vec<_> = module.entry().into_iter().flat_map(|block| module.ops(block)).collect();
    // A `nested` symbol is visible to the modules around its own.
    let is_hidden = |op: Op| match module.attr(op, VISIBILITY).and_then(Attr::as_str) {
        Some("private") => true,
        Some("nested") => is_outermost,
        _ => false,
    };
    let is_removable =
        |op: Op| module.has(op, Traits::SYMBOL) && is_hidden(op) && module.results(op).is_empty();
    let symbols = Symbols::new(module);
    let mut pending: Vec<_> = ops.iter().copied().filter(|&op| !is_removable(op)).collect();
    if pending.len() == ops.len() {
        return;
    }
    let mut live: Set<_> = pending.iter().copied().collect();
    while let Some(op) = pending.pop() {
        let referenced = module.referenced_symbols(op).into_iter().filter_map(|name| symbols.op(name));
        pending.extend(referenced.filter(|&symbol| live.insert(symbol)));
    }
    ops.into_iter().filter(|op| !live.contains(op)).for_each(|op| module.erase(op));
}
