//! External calls, in the forms that an emitter translates one to one.

use super::calculate::Calculate;
use terrace_dialects::arith::{self, ExtSI, IndexCast};
use terrace_dialects::external::{Convention, Role};
use terrace_dialects::tir::{Alloc, BufferType, Extern, Load, index_value};
use terrace_dialects::{Shaped, boundary_of, rt};
use terrace_ir::{Body, Builder, Expr, Type, Value};
use terrace_rewrite::pass;
use terrace_runtime::ffi::DLDataType;

pass! {
    /// Turns each packed `tir.extern` into an `rt.packed`. In a call of a C function it widens the
    /// integers below 32 bits, as C's calling conventions do.
    pub static LOWER_EXTERNS = Function("lower-externs", |ir, _| {
        ir.all::<Extern>(ir.root()).into_iter().for_each(|call| lower(ir, call));
        Ok(())
    });
}

fn lower(ir: &mut Body, call: Extern) {
    let (convention, returned) = (call.convention(ir), call.returned(ir).map(|value| ir.ty(value)));
    let b = &mut Builder::before(ir, call);
    let wide = match convention {
        Convention::C => call_c(b, call, returned),
        Convention::Packed => call_packed(b, call, returned),
    };
    let result = wide.zip(returned).map(|(wide, ty)| match ty.int_width() {
        _ if b.ty(wide) == ty => wide,
        None => b.reformat(wide, ty),
        Some(_) if b.ty(wide).is_index() => b.make::<IndexCast>(&[wide], ty),
        Some(width) => b.resize(wide, width),
    });
    ir.replace_op(call, result.as_slice());
}

fn is_narrow(ty: Type) -> bool {
    ty.int_width().is_some_and(|width| width < 32)
}

fn call_c(b: &mut Builder<'_>, call: Extern, returned: Option<Type>) -> Option<Value> {
    let mut state = b.state(call.op());
    for operand in &mut state.operands {
        *operand = match b.ty(*operand) {
            ty if ty == Type::bool() => b.resize(*operand, 32),
            ty if is_narrow(ty) => b.make::<ExtSI>(&[*operand], Type::int(32)),
            _ => *operand,
        };
    }
    state.results = returned.map(|ty| if is_narrow(ty) { Type::int(32) } else { ty }).into_iter().collect();
    let widened = b.add(state);
    b.results(widened).first().copied()
}

fn call_packed(b: &mut Builder<'_>, call: Extern, returned: Option<Type>) -> Option<Value> {
    let (mut signature, mut values) = (String::new(), Vec::new());
    for (role, value) in call.arguments(b) {
        signature.push(describe(b, role, value, &mut values));
    }
    let slot = returned.map(|ty| {
        let (letter, element) =
            if ty.int_width().is_some() { ('I', Type::index()) } else { ('F', Type::f64()) };
        signature.push(letter);
        let slot = Alloc::emit(b, BufferType::from(Shaped { shape: vec![1.into()], element }).into());
        b.named(slot, "returned")
    });
    values.extend(slot);
    let name = call.name(b);
    rt::Packed::build(b, name, signature.into(), &values);
    slot.map(|slot| Load::at(b, slot, &[0.into()]))
}

/// Adds the values that stand for an argument, and returns its letter.
fn describe(b: &mut Builder<'_>, role: Role, value: Value, values: &mut Vec<Value>) -> char {
    let ty = b.ty(value);
    if let Some(BufferType { shape, element, .. }) = BufferType::of(ty) {
        let boundary = boundary_of(element).expect("a supported element");
        let limbs = boundary.limbs.map(|limbs| Expr::from(limbs as i64));
        let extents: Vec<Expr> = shape.into_iter().chain(limbs).collect();
        let header = [i64::from(DLDataType::from(boundary.dtype).packed()), extents.len() as i64];
        values.push(value);
        values.extend(header.map(|word| arith::int(b, word, Type::index())));
        values.extend(extents.iter().map(|extent| index_value(b, extent)));
        return if role.is_written() { 'w' } else { 'r' };
    }
    let (letter, passed) = match ty.int_width() {
        None => ('f', b.reformat(value, Type::f64())),
        Some(_) if ty.is_index() => ('i', value),
        Some(1) => {
            let word = b.resize(value, 64);
            ('b', b.make::<IndexCast>(&[word], Type::index()))
        }
        Some(_) => ('i', b.make::<IndexCast>(&[value], Type::index())),
    };
    values.push(passed);
    letter
}
