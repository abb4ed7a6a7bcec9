//! Results as parameters: the caller provides the storage that a function's results go to.

use super::nest::build_copy;
use terrace_dialects::Shaped;
use terrace_dialects::builtin::Module;
use terrace_dialects::constraints::SCALAR;
use terrace_dialects::func::{self, Func, Return, extent_bindings};
use terrace_dialects::te::TensorType;
use terrace_dialects::tir::{self, Alloc, BufferType, Load, RESULT_ATTR, Store};
use terrace_ir::{Attr, Body, Builder, Dict, Loc, Map, Name, Op, Symbol, Type, TypedOp, Value, recurse};

/// How the functions of a module change. It is read before tensors become buffers.
pub(super) struct Signatures {
    functions: Map<Name, Signature>,
    modules: Map<Op, Signatures>,
}

struct Signature {
    /// Whether each result becomes a parameter.
    moves: Vec<bool>,
    /// Whether `func.call` of it becomes `tir.call`, which needs shapes to give all the extents.
    is_called_on_buffers: bool,
}

impl Signature {
    fn of(ir: &Body, function: Func) -> Signature {
        let is_public = ir.is_public(function.op());
        let moves = |&ty: &Type| TensorType::is(ty) || (is_public && (SCALAR.accepts)(ty));
        let moves: Vec<_> = function.result_types(ir).iter().map(moves).collect();
        let changes = moves.contains(&true) || function.input_types(ir).iter().any(|&ty| TensorType::is(ty));
        let shapes_suffice = extent_bindings(ir, function).iter().all(|binding| binding.axis.is_some());
        Signature { moves, is_called_on_buffers: changes && shapes_suffice }
    }

    /// Splits one thing for each result into those that move and those that stay.
    fn split<T: Copy>(&self, results: &[T]) -> (Vec<T>, Vec<T>) {
        let select = |moved| results.iter().zip(&self.moves).filter(move |(_, moves)| **moves == moved);
        (select(true).map(|(each, _)| *each).collect(), select(false).map(|(each, _)| *each).collect())
    }
}

impl Signatures {
    pub(super) fn of(module: &Body) -> Signatures {
        let (mut functions, mut modules) = (Map::default(), Map::default());
        for (op, body) in module.nested_bodies() {
            if let Some(function) = Func::of(body) {
                functions.insert(function.sym_name(body), Signature::of(body, function));
            } else if module.is::<Module>(op) {
                modules.insert(op, recurse(|| Signatures::of(body)));
            }
        }
        Signatures { functions, modules }
    }

    pub(super) fn pass_results_as_parameters(&self, module: &mut Body) {
        for (op, body) in module.nested_bodies_mut() {
            if let Some(function) = Func::of(body) {
                // Calls come first, so that a callee can write straight to its caller's result.
                body.walk(body.root()).into_iter().for_each(|op| _ = self.rewrite_call(body, op));
                rewrite_function(body, function, &self.functions[&function.sym_name(body)]);
            } else if let Some(inner) = self.modules.get(&op) {
                recurse(|| inner.pass_results_as_parameters(body));
            }
        }
    }

    fn rewrite_call(&self, ir: &mut Body, call: Op) -> Option<()> {
        let exact = ir.cast::<func::Call>(call);
        let callee: Symbol =
            exact.map(|call| call.callee(ir)).or_else(|| Some(ir.cast::<tir::Call>(call)?.callee(ir)))?;
        let signature = self.functions.get(&callee.0)?;
        let becomes_tir = exact.is_some() && signature.is_called_on_buffers;
        (becomes_tir || signature.moves.contains(&true)).then_some(())?;

        let (moved, kept) = signature.split(ir.results(call));
        let builder = &mut Builder::before(ir, call);
        let mut state = builder.state(call);
        let types = builder.types(&moved).into_iter().map(storage_type);
        let buffers: Vec<_> = types.map(|ty| Alloc::emit(builder, ty)).collect();
        state.operands.extend_from_slice(&buffers);
        state.results = builder.types(&kept).into();
        if becomes_tir {
            state.name = tir::Call::op_name();
        }
        let rewritten = builder.add(state);
        let (mut buffers, mut kept) = (buffers.into_iter(), builder.results(rewritten).to_vec().into_iter());
        let mut values = Vec::new();
        for (&moves, ty) in signature.moves.iter().zip(builder.types(builder.results(call))) {
            let value = if moves { buffers.next() } else { kept.next() }.expect("one for each result");
            values.push(if builder.ty(value) == ty { value } else { Load::at(builder, value, &[]) });
        }
        ir.replace_op(call, &values);
        Some(())
    }
}

/// The buffer that holds a result: a scalar's has rank 0.
fn storage_type(result: Type) -> Type {
    if BufferType::is(result) {
        return result;
    }
    BufferType::from(Shaped { shape: Vec::new(), element: result }).into()
}

fn rewrite_function(ir: &mut Body, function: Func, signature: &Signature) {
    if !signature.moves.contains(&true) {
        return;
    }
    let (moved, kept) = signature.split(function.result_types(ir));
    let added: Vec<_> = moved.into_iter().map(storage_type).collect();
    let inputs = function.input_types(ir);
    let all_attrs = |attrs: Option<Vec<Dict>>, count| attrs.unwrap_or_else(|| vec![Dict::default(); count]);
    let (moved_attrs, kept_attrs) =
        signature.split(&all_attrs(function.res_attrs(ir), signature.moves.len()));
    let mut parameter_attrs = all_attrs(function.arg_attrs(ir), inputs.len());
    parameter_attrs.extend(moved_attrs.into_iter().map(|attrs| attrs.with(RESULT_ATTR, Attr::unit())));
    function.set_function_type(ir, Type::function([inputs, &added].concat(), kept));
    function.set_arg_attrs(ir, Some(parameter_attrs));
    function.set_res_attrs(ir, kept_attrs.iter().any(|attrs| !attrs.is_empty()).then_some(kept_attrs));

    let Some(entry) = function.entry(ir) else { return };
    let parameters: Vec<_> = added.into_iter().map(|ty| ir.add_argument(entry, ty, Loc::UNKNOWN)).collect();
    for exit in ir.all::<Return>(function.op()) {
        // An allocation can become the parameter itself only if no other path returns.
        let is_only_exit = ir.block_of(exit.op()) == Some(entry);
        for (position, &parameter) in parameters.iter().enumerate() {
            // An earlier result may have replaced this value.
            let value = signature.split(exit.values(ir)).0[position];
            match ir.defined_by::<Alloc>(value).filter(|_| is_only_exit) {
                Some(alloc) => {
                    ir.set_argument_loc(entry, inputs.len() + position, ir.loc(alloc));
                    ir.replace_op(alloc, &[parameter]);
                }
                None => copy_out(&mut Builder::before(ir, exit), value, parameter),
            }
        }
        exit.set_values(ir, &signature.split(exit.values(ir)).1);
    }
}

/// Copies a result that has other storage, or none, to its parameter.
fn copy_out(builder: &mut Builder<'_>, value: Value, parameter: Value) {
    let name = builder.value_name(value).map_or("result".into(), |name| format!("{name}_out"));
    if BufferType::is(builder.ty(value)) {
        build_copy(builder, &name, value, parameter);
    } else {
        Store::build(builder, value, parameter, &[]);
    }
    builder.named(parameter, name);
}
