//! `--te-to-tir`: from tensor values to buffers, loops and blocks.

mod nest;
mod results;
mod stage;

pub(crate) use nest::schedule_name;

use results::Signatures;
use terrace_dialects::Shaped;
use terrace_dialects::builtin::UnrealizedCast;
use terrace_dialects::te::{self, TensorType};
use terrace_dialects::tir::{self, BufferType};
use terrace_ir::{Body, Op, Result, Type, TypedOp, bail};
use terrace_rewrite::{Conversion, ConversionRewriter, Legality, TypeConverter, for_each_function, pass};

pass! {
    /// Gives each `te` stage a buffer, a nest of serial loops and a `tir.block`.
    ///
    /// Tensor results, and the scalar results of public functions, become trailing buffer
    /// parameters marked `tir.result`.
    pub static TE_TO_TIR = Module("te-to-tir", |module, _| te_to_tir(module));
}

/// Does the work of `--te-to-tir`. A module that is already in `tir` is left as it is.
fn te_to_tir(module: &mut Body) -> Result<()> {
    let signatures = Signatures::of(module);
    for_each_function(module, |function| {
        nest::give_stages_distinct_names(function);
        check_users_of_tensors(function)
    })?;
    let legality = Legality::all()
        .forbid_dialect("te")
        .allow_if(|ir, cast: UnrealizedCast| !touches_tensor(ir, cast.op()));
    Conversion::new(legality)
        .types(TypeConverter::new().rule(|ty| Some(vec![buffer_for(ty)?])))
        .functions()
        .with(stage::lower_compute)
        .with(stage::lower_scan)
        .with(lower_read)
        .with(lower_constant)
        .with(lower_call)
        .with(lower_extern)
        .apply(module)?;
    signatures.pass_results_as_parameters(module);
    Ok(())
}

/// Refuses an op that takes a tensor and has no counterpart on buffers.
fn check_users_of_tensors(ir: &Body) -> Result<()> {
    for op in ir.pre_order(ir.root()).filter(|&op| !["te", "func"].contains(&ir.name(op).dialect())) {
        if let Some(tensor) = ir.operands(op).iter().find(|&&value| TensorType::is(ir.ty(value))) {
            let (tensor, name) = (ir.show(tensor), ir.name(op));
            bail!(
                ir.loc(op),
                "expected a `te` op, a call or `return` to take the tensor {tensor}, found `{name}`"
            );
        }
    }
    Ok(())
}

fn buffer_for(tensor: Type) -> Option<Type> {
    let TensorType { shape, element } = TensorType::of(tensor)?;
    Some(BufferType::from(Shaped { shape, element }).into())
}

fn touches_tensor(ir: &Body, op: Op) -> bool {
    ir.operands(op).iter().chain(ir.results(op)).any(|&value| TensorType::is(ir.ty(value)))
}

fn lower_read(read: te::Read, rw: &mut ConversionRewriter<'_>) -> Result<()> {
    let (tensor, indices, guard, otherwise) =
        (read.tensor(rw), read.indices(rw), read.guard(rw), read.otherwise(rw));
    let buffer = rw.converted(tensor);
    let element = tir::Load::emit(rw, buffer, &indices, &guard, otherwise);
    rw.replace(read, &[element]);
    Ok(())
}

fn lower_constant(constant: te::Constant, rw: &mut ConversionRewriter<'_>) -> Result<()> {
    let data = constant.data(rw);
    let buffer = tir::Constant::emit(rw, data);
    rw.replace(constant, &[buffer]);
    Ok(())
}

fn lower_extern(call: te::Extern, rw: &mut ConversionRewriter<'_>) -> Result<()> {
    let mut state = rw.state(call.op());
    let mut results = Vec::new();
    state.operands.clear();
    for (role, value) in call.arguments(rw) {
        let passed = if role.is_written() { stage::allocate(rw, value) } else { rw.converted(value) };
        results.extend(role.is_written().then_some(passed));
        state.operands.push(passed);
    }
    state.name = tir::Extern::op_name();
    state.results = call.returned(rw).map(|value| rw.ty(value)).into_iter().collect();
    let lowered = rw.add(state);
    results.extend(rw.results(lowered));
    rw.replace(call, &results);
    Ok(())
}

/// The call returns buffers until the results of all functions become parameters.
fn lower_call(call: te::Call, rw: &mut ConversionRewriter<'_>) -> Result<()> {
    let (callee, arguments) = (call.callee(rw), rw.converted_operands(call));
    let types = rw.converter().convert_all(&rw.types(call.results(rw)));
    let (lowered, attrs) = (tir::Call::build(rw, callee, &arguments, &types), rw.attrs(call.op()));
    rw.set_attrs(lowered.op(), attrs);
    let results = lowered.results(rw).to_vec();
    rw.replace(call, &results);
    Ok(())
}
