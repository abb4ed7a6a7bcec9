//! The ops on numbers that `ap_int` and `ap_fixed` lack, or define otherwise.

use super::lower::{Recipe, lowered};
use super::{bits, fixed};
use crate::low::calculate::Calculate;
use itertools::Itertools;
use terrace_analysis::{Facts, resolve};
use terrace_dialects::arith::{IndexCast, MinUI};
use terrace_dialects::hls::Format;
use terrace_dialects::hls::bits::{Bitcast, Concat, Layout, Slice, Window, Windowed};
use terrace_dialects::hls::fixed::{Cast, Mul};
use terrace_dialects::number_width;
use terrace_dialects::tir::{Extract, Pack};
use terrace_ir::{Body, Builder, Cond, Op, Result, Traits, Type, Value};
use terrace_rewrite::{PassContext, pass};

pass! {
    /// Keeps fixed point and records, but computes these on raw integers: division, which Vitis truncates
    /// before it rounds; casts of floats; ops whose types share no bit; and slices that may leave their word.
    /// Vectors leave the ops on bits, and a fixed-point shift gets an `i32` amount of at most its width.
    pub static EXPAND_FOR_VITIS = Function("expand-for-vitis", expand_for_vitis);
}

/// The vendor's simulation loses carries in wider products, which the printer avoids for plain integers.
const MAX_PRODUCT_WIDTH: u32 = 128;

fn expand_for_vitis(ir: &mut Body, _: &PassContext<'_>) -> Result<()> {
    for op in ir.walk(ir.root()) {
        if ir.name(op).dialect() == "hls"
            && ir.has(op, Traits::PURE)
            && let Some(results) = expand(&mut Builder::before(ir, op), op)
        {
            ir.replace_op(op, &results);
        }
    }
    Ok(())
}

fn expand(b: &mut Builder<'_>, op: Op) -> Option<Vec<Value>> {
    let (operands, types) = (b.operands(op).to_vec(), b.types(b.results(op)));
    let has_vector = b.types(&operands).iter().chain(&types).any(|ty| ty.lanes().is_some());
    let window = b.interface::<dyn Windowed>(op).map(|op| op.window(b));
    let recipe = match (b.name(op).as_str(), window) {
        ("hls.shl" | "hls.shr", _) => {
            let amount = clamped(b, operands[1], number_width(types[0])?);
            b.set_operands(op, &[operands[0], amount]);
            None
        }
        ("hls.bitcast", _) if has_vector => return Some(parts(b, operands[0], 0, &types)),
        ("hls.unpack", _) => return Some(parts(b, operands[0], 0, &types)),
        (_, Some(read)) if has_vector && read.part.or(read.position).is_none() => {
            return Some(parts(b, read.word, read.offset, &types));
        }
        ("hls.div", _) => fixed::plan(b, op),
        ("hls.cast" | "hls.add" | "hls.sub" | "hls.mul" | "hls.neg" | "hls.min" | "hls.max", _) => {
            converts_well(b, op).is_none().then(|| fixed::plan(b, op))?
        }
        _ if has_vector || window.is_some_and(|window| !stays_inside(b, op, window)) => bits::plan(b, op),
        _ => None,
    };
    Some(on_raw_integers(b, recipe?, &operands, &types))
}

/// Whether the part provably lies within the word, as the vendor's `range` needs.
fn stays_inside(ir: &Body, op: Op, window: Window) -> bool {
    let Some(position) = window.position.map(|position| resolve(ir, &position.into())) else { return true };
    let [word, part] =
        [window.word, window.part.unwrap_or(ir.results(op)[0])].map(|it| i64::from(width_of(ir.ty(it))));
    let room = word - part - i64::from(window.offset);
    let last = room.div_euclid(window.stride.max(1).into()).min(i64::from(window.count) - 1);
    Facts::at(ir, op).residue(vec![Cond::ge(&position, 0), Cond::le(&position, last)]).is_empty()
}

/// Whether the vendor's conversion to the op's result can be trusted. It reads outside a number that has
/// no bit in common with the new type.
fn converts_well(ir: &Body, op: Op) -> Option<()> {
    let format = |value: &Value| Format::of(ir.ty(*value));
    let (mut sources, result) = match ir.cast::<Cast>(op).map(|cast| cast.formats(ir)) {
        Some([from, to]) => (vec![from?], to?),
        None => (ir.operands(op).iter().filter_map(format).collect(), format(&ir.results(op)[0])?),
    };
    if let (&[a, b], true) = (&sources[..], ir.is::<Mul>(op)) {
        (a.width + b.width <= MAX_PRODUCT_WIDTH).then_some(())?;
        sources = vec![Format { width: a.width + b.width, fraction: a.fraction + b.fraction, ..a }];
    }
    let reaches = |a: &Format, b: &Format| a.fraction - b.fraction < i64::from(a.width);
    sources.iter().all(|source| reaches(source, &result) && reaches(&result, source)).then_some(())
}

fn retyped(b: &mut Builder<'_>, value: Value, ty: Type) -> Value {
    if b.ty(value) == ty { value } else { Bitcast::emit(b, value, ty) }
}

fn on_raw_integers(b: &mut Builder<'_>, recipe: Recipe, operands: &[Value], types: &[Type]) -> Vec<Value> {
    let raw = operands.iter().map(|&operand| retyped(b, operand, lowered(b.ty(operand)))).collect_vec();
    recipe(b, &raw).into_iter().zip(types).map(|(result, &ty)| retyped(b, result, ty)).collect()
}

fn clamped(b: &mut Builder<'_>, amount: Value, width: u32) -> Value {
    let amount = if b.ty(amount).is_index() { IndexCast::emit(b, amount, Type::i64()) } else { amount };
    let amount = b.resize(amount, b.width(amount).max(32));
    let amount = b.binary::<MinUI>(amount, i64::from(width));
    b.resize(amount, 32)
}

fn width_of(ty: Type) -> u32 {
    Layout::of(ty).expect("verified to have a layout").width()
}

/// Values of these types, whose bits lie side by side in `whole` from `start` up.
fn parts(b: &mut Builder<'_>, whole: Value, mut start: u32, types: &[Type]) -> Vec<Value> {
    let word = b.ty(whole).lanes().map_or(whole, |lanes| {
        let scalars = (0..lanes as i64).rev().map(|lane| Extract::emit(b, whole, lane)).collect_vec();
        let ty = Type::int(width_of(b.ty(whole)));
        Concat::emit(b, &scalars, ty)
    });
    let mut next = |b: &mut Builder<'_>, ty: Type| {
        if width_of(ty) == width_of(b.ty(word)) {
            return retyped(b, word, ty);
        }
        let slice = Slice::build(b, word, None, ty);
        slice.set_offset(b, Some(i64::from(start)));
        start += width_of(ty);
        slice.result(b)
    };
    let part = |&ty: &Type| match ty.lanes() {
        Some(lanes) => {
            let scalars = (0..lanes).map(|_| next(b, ty.scalar())).collect_vec();
            Pack::emit(b, &scalars, ty)
        }
        None => next(b, ty),
    };
    types.iter().map(part).collect()
}
