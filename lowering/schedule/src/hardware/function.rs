//! Moving statements into a function of their own, and that function into the module.

use itertools::Itertools;
use terrace::{
    Attr, Body, Builder, Expr, Mapping, Name, Op, Place, Set, Symbol, Symbols, Traits, Type, VISIBILITY,
    Value, recurse,
};
use terrace_analysis::Facts;
use terrace_dialects::func::{EXTENT_ATTR, Func, Return, extent_bindings};
use terrace_dialects::tir::{self, BufferType, View, index_value};

/// What statements need from outside.
#[derive(Default)]
pub(super) struct Captures {
    pub(super) passed: Vec<Value>,
    /// Pure ops, each after those that it uses. Repeating them keeps constants known, and keeps a
    /// view from being a second parameter for one storage.
    pub(super) repeated: Vec<Op>,
    seen: Set<Value>,
}

impl Captures {
    pub(super) fn of(ir: &Body, ops: &[Op]) -> Captures {
        let mut captures = Captures::default();
        captures.seen.extend(ops.iter().flat_map(|&op| ir.results(op)));
        ops.iter().flat_map(|&op| ir.free_values(op)).for_each(|value| captures.add(ir, value));
        let parameters = ir.entry().map_or(&[][..], |entry| ir.arguments(entry));
        captures
            .passed
            .sort_by_key(|value| parameters.iter().position(|it| it == value).unwrap_or(usize::MAX));
        captures
    }

    fn add(&mut self, ir: &Body, value: Value) {
        if !self.seen.insert(value) {
            return;
        }
        let is_repeated = |&op: &Op| ir.has(op, Traits::PURE) && ir.regions(op).is_empty();
        let Some(op) = ir.defining_op(value).filter(is_repeated) else { return self.passed.push(value) };
        self.seen.extend(ir.results(op));
        ir.operands(op).iter().for_each(|&operand| recurse(|| self.add(ir, operand)));
        self.repeated.push(op);
    }

    /// A buffer that cannot be a parameter, with the reason.
    pub(super) fn unfit(&self, ir: &Body) -> Option<(Value, &'static str)> {
        let chosen = self.repeated.iter().filter(|&&op| !ir.is::<View>(op) && !ir.is::<tir::Constant>(op));
        let chosen = chosen.flat_map(|&op| ir.results(op)).find(|&&value| BufferType::is(ir.ty(value)));
        let is_padded =
            |value: &&Value| ir.defined_by::<tir::Alloc>(**value).is_some_and(|it| it.stride(ir).is_some());
        let padded = self.passed.iter().find(is_padded).map(|&value| (value, "its rows are to be padded"));
        padded.or(chosen.map(|&value| (value, "which storage it is depends on data")))
    }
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
    let (captures, loc, facts) = (Captures::of(ir, ops), ir.loc(last), Facts::at(ir, last));
    let mut taken = ir.referenced_symbols(ir.root());
    taken.extend(functions.iter().flat_map(|it| it.referenced_symbols(it.root())));
    let own = ir.symbol_name(ir.root()).expect("a function has a name");
    let name =
        unused(&format!("{own}_{}", suffix.replace(|c: char| !c.is_ascii_alphanumeric(), "_")), |it| {
            taken.contains(&it)
        });

    let outside = &mut Builder::before(ir, last);
    let mut arguments =
        captures.passed.iter().map(|&value| as_argument(outside, value, &facts)).collect_vec();
    let mut body = Func::create(name, &outside.types(&arguments), &[], loc);
    let (function, entry) = (Func::of(&body).expect("just made"), body.entry().expect("just made"));
    body.set_attr(function.op(), VISIBILITY, Attr::string("private"));
    body.set_attr(function.op(), "no_inline", Attr::unit());
    let (inside, mut mapping) = (&mut Builder::new(&mut body, Place::End(entry), loc), Mapping::default());
    for (position, &value) in captures.passed.iter().enumerate() {
        let (ty, parameter) = (outside.ty(value), inside.arguments(entry)[position]);
        inside.set_value_name(parameter, outside.value_name(value));
        inside.set_argument_loc(entry, position, outside.value_loc(value));
        mapping.insert(
            value,
            if inside.ty(parameter) == ty { parameter } else { View::emit(inside, parameter, 0, ty) },
        );
    }
    for &original in captures.repeated.iter().chain(ops) {
        let copy = inside.import_op(outside, original, &mut mapping);
        inside.put(copy);
    }
    Return::build(inside, &[]);
    // An extent is a parameter of its own only if no shape gives it.
    for extent in extents_used(&body) {
        if extent_bindings(&body, function).iter().all(|binding| binding.name != extent) {
            let parameter = body.add_argument(entry, Type::index(), loc);
            body.set_value_name(parameter, extent);
            function.update_type(&mut body, &[]);
            function.set_parameter_attr(&mut body, arguments.len(), EXTENT_ATTR, Some(Attr::string(&extent)));
            arguments.push(index_value(outside, &Expr::extent(extent)));
        }
    }
    let call = tir::Call::build(outside, Symbol(name), &arguments, &[]);
    ops.iter().rev().for_each(|&op| ir.erase(op));
    for &op in captures.repeated.iter().rev() {
        if ir.is_dead(op) {
            ir.erase(op);
        }
    }
    functions.push(body);
    (call.op(), captures.passed)
}

fn unused(stem: &str, is_taken: impl Fn(Name) -> bool) -> Name {
    let mut names =
        (0..).map(|count| Name::from(if count == 0 { stem.to_owned() } else { format!("{stem}_{count}") }));
    names.find(|&name| !is_taken(name)).expect("finitely many are taken")
}

/// A temporary's extent may be below 0, which a parameter's may not.
fn as_argument(builder: &mut Builder<'_>, value: Value, facts: &Facts) -> Value {
    let Some(ty) = BufferType::of(builder.ty(value)) else { return value };
    let clamped =
        |size: &Expr| if facts.proves(&terrace::Cond::ge(size, 0)) { size.clone() } else { size.maximum(0) };
    let passed = Type::from(BufferType { shape: ty.shape.iter().map(clamped).collect(), ..ty });
    if passed == builder.ty(value) { value } else { View::emit(builder, value, 0, passed) }
}

fn extents_used(ir: &Body) -> Vec<Name> {
    let mut names = Vec::new();
    let note = &mut |expr: &Expr| {
        names.extend(expr.extents());
        expr.clone()
    };
    for op in ir.pre_order(ir.root()) {
        ir.attrs(op).map_indices(note);
        ir.results(op).iter().for_each(|&result| _ = ir.ty(result).map_indices(note));
    }
    names.into_iter().sorted().dedup().collect()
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
        let new =
            unused(&old, |name| symbols.op(name).is_some() || functions.iter().any(|it| name_of(it) == name));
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
