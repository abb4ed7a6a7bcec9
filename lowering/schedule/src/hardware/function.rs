//! Moving statements into a function of their own, and that function into the module.

use terrace::{Attr, Body, Builder, Captures, Op, Place, Set, Symbol, Symbols, Traits, Value, unused_name};
use terrace_analysis::Facts;
use terrace_dialects::func::{Func, Outline, extent_bindings, extents_used, position_of_parameter};
use terrace_dialects::tir::{self, BufferType, View};

/// What statements need from outside, with parameters in their order. Repeating pure ops keeps constants known, and
/// keeps a view from being a second parameter for one storage.
pub(super) fn captures(ir: &Body, ops: &[Op]) -> Captures {
    let own: Set<Value> = ops.iter().flat_map(|&op| ir.results(op)).copied().collect();
    let used = ops.iter().flat_map(|&op| ir.free_values(op)).filter(|value| !own.contains(value));
    let mut captures = Captures::of(ir, used, &|op| ir.has(op, Traits::PURE) && ir.regions(op).is_empty());
    captures.passed.sort_by_key(|&value| position_of_parameter(ir, value).unwrap_or(usize::MAX));
    captures
}

/// A buffer of the statement that cannot be a parameter, with the reason.
pub(super) fn unfit(ir: &Body, statement: Op) -> Option<(Value, &'static str)> {
    let captures = captures(ir, &[statement]);
    let chosen = captures.repeated.iter().filter(|&&op| !ir.is::<View>(op) && !ir.is::<tir::Constant>(op));
    let chosen = chosen.flat_map(|&op| ir.results(op)).find(|&&value| BufferType::is(ir.ty(value)));
    let is_padded =
        |value: &&Value| ir.defined_by::<tir::Alloc>(**value).is_some_and(|it| it.stride(ir).is_some());
    let padded = captures.passed.iter().find(is_padded).map(|&value| (value, "its rows are to be padded"));
    padded.or(chosen.map(|&value| (value, "which storage it is depends on data")))
}

/// Replaces ops of one block by a call at the place of the last. Returns the call, and the values
/// that the first parameters of the new function stand for. The function goes last in `functions`.
pub(super) fn extract(
    ir: &mut Body,
    ops: &[Op],
    suffix: &str,
    functions: &mut Vec<Body>,
) -> (Op, Vec<Value>) {
    let last = *ops.last().expect("there is something to move");
    let (captures, loc, facts) = (captures(ir, ops), ir.loc(last), Facts::at(ir, last));
    let mut taken = ir.referenced_symbols(ir.root());
    taken.extend(functions.iter().flat_map(|it| it.referenced_symbols(it.root())));
    let own = ir.symbol_name(ir.root()).expect("a function has a name");
    let name =
        unused_name(&format!("{own}_{}", suffix.replace(|c: char| !c.is_ascii_alphanumeric(), "_")), |it| {
            taken.contains(&it)
        });

    let outside = &mut Builder::before(ir, last);
    let mut outline = Outline::new(name, loc);
    outline.body.set_attr(outline.body.root(), "no_inline", Attr::unit());
    captures.passed.iter().for_each(|&value| outline.pass(outside, value, |size| facts.at_least_zero(size)));
    outline.copy(outside, captures.repeated.iter().chain(ops).copied());
    // An extent is a parameter of its own only if no shape gives it.
    for extent in extents_used(&outline.body, outline.body.root(), &[]) {
        if extent_bindings(&outline.body, outline.function()).iter().all(|binding| binding.name != extent) {
            outline.pass_extent(outside, extent);
        }
    }
    let call = tir::Call::build(outside, Symbol(name), &outline.arguments, &[]);
    ops.iter().rev().for_each(|&op| ir.erase(op));
    for &op in captures.repeated.iter().rev() {
        if ir.is_dead(op) {
            ir.erase(op);
        }
    }
    functions.push(outline.body);
    (call.op(), captures.passed)
}

/// Puts the functions that a schedule made into the module, ahead of the function at `scheduled`.
/// One whose name is taken gets another.
pub fn add_functions(module: &mut Body, scheduled: Op, mut functions: Vec<Body>) {
    let name_of = |body: &Body| body.symbol_name(body.root()).expect("a function has a name");
    for position in 0..functions.len() {
        let (symbols, old) = (Symbols::new(module), name_of(&functions[position]));
        if symbols.op(old).is_none() {
            continue;
        }
        let new = unused_name(&old, |name| {
            symbols.op(name).is_some() || functions.iter().any(|it| name_of(it) == name)
        });
        let renamed = &mut functions[position];
        Func::of(renamed).expect("a function").set_sym_name(renamed, new);
        for caller in functions.iter_mut().chain(module.nested_mut(scheduled)) {
            for call in caller.all::<tir::Call>(caller.root()) {
                if call.callee(caller).0 == old {
                    call.set_callee(caller, Symbol(new));
                }
            }
        }
    }
    for function in functions {
        let stub = module.adopt(function);
        module.insert(stub, Place::Before(scheduled));
    }
}
