//! Slices, fields and the other ops on bits, as shifts and masks.

use super::fixed::{machine_width, shift_amount};
use super::lower::{Recipe, lowered, recipe};
use crate::low::calculate::Calculate;
use terrace_dialects::arith::{
    self, AddI, AndI, Bitcast, IndexCast, IntPredicate, MulI, OrI, ShLI, ShRUI, XOrI,
};
use terrace_dialects::hls::bits::{Layout, Window, Windowed};
use terrace_dialects::math::CountOnes;
use terrace_dialects::tir::{Extract, Pack};
use terrace_ir::{Body, Builder, Int, Op, Type, Value};

pub(super) fn plan(ir: &Body, op: Op) -> Option<Recipe> {
    let types: Vec<Type> = ir.results(op).iter().map(|&result| lowered(ir.ty(result))).collect();
    let ty = *types.first()?;
    if let Some(window) = ir.interface::<dyn Windowed>(op).map(|op| op.window(ir)) {
        return recipe(move |b, x| match window.part {
            None => read(b, window, x[0], x.get(1).copied(), ty),
            Some(_) => replace(b, window, x[0], x[1], x.get(2).copied()),
        });
    }
    match ir.name(op).as_str() {
        "hls.bitcast" | "hls.concat" => recipe(move |b, x| {
            let word = join(b, x.iter().rev().copied().collect());
            from_word(b, word, 0, ty)
        }),
        "hls.pack" => recipe(|b, x| join(b, x.to_vec())),
        "hls.unpack" => Some(Box::new(move |b, x| {
            let starts =
                types.iter().scan(0, |next, &ty| Some(std::mem::replace(next, *next + width_of(ty))));
            starts.zip(&types).map(|(start, &ty)| from_word(b, x[0], start, ty)).collect()
        })),
        "hls.reverse" => recipe(|b, x| reverse(b, x[0])),
        "hls.count" => recipe(move |b, x| {
            let ones = b.unary::<CountOnes>(x[0]);
            b.resize(ones, width_of(ty))
        }),
        _ => None,
    }
}

fn width_of(ty: Type) -> u32 {
    Layout::of(ty).expect("verified to have a layout").width()
}

/// The bits of a value, as an integer.
fn to_word(b: &mut Builder<'_>, value: Value) -> Value {
    match b.ty(value).lanes() {
        Some(lanes) => {
            let scalars = (0..lanes as i64).map(|lane| Extract::emit(b, value, lane)).collect();
            join(b, scalars)
        }
        None if b.ty(value).is_signless() => value,
        None => b.bits(value),
    }
}

/// The bits of these values, with the first lowest. Joining by halves keeps most steps narrow.
fn join(b: &mut Builder<'_>, mut parts: Vec<Value>) -> Value {
    if let [only] = parts[..] {
        return to_word(b, only);
    }
    let upper = parts.split_off(parts.len() / 2);
    let (low, high) = (join(b, parts), join(b, upper));
    let (start, width) = (b.width(low), b.width(low) + b.width(high));
    let (low, high) = (b.resize(low, width), b.resize(high, width));
    let high = b.binary::<ShLI>(high, i64::from(start));
    b.binary::<OrI>(low, high)
}

/// The value whose bits start at `start`.
fn from_word(b: &mut Builder<'_>, word: Value, start: u32, ty: Type) -> Value {
    if let Some(lanes) = ty.lanes() {
        let lane = |lane: u32| from_word(b, word, start + lane * width_of(ty.scalar()), ty.scalar());
        let scalars: Vec<Value> = (0..lanes as u32).map(lane).collect();
        return Pack::emit(b, &scalars, ty);
    }
    let lowered = if start == 0 { word } else { b.binary::<ShRUI>(word, i64::from(start)) };
    let bits = b.resize(lowered, width_of(ty));
    if ty.is_signless() { bits } else { Bitcast::emit(b, bits, ty) }
}

/// The window's first bit as a shift amount, which is the word's width if the position is outside.
fn start_of(b: &mut Builder<'_>, window: Window, position: Option<Value>, width: u32) -> Value {
    let Some(position) = position else { return arith::int(b, i64::from(window.offset), Type::int(width)) };
    let position = IndexCast::emit(b, position, Type::i64());
    let start = b.binary::<MulI>(position, i64::from(window.stride));
    let start = b.binary::<AddI>(start, i64::from(window.offset));
    let is_outside = b.compare(position, IntPredicate::Uge, i64::from(window.count));
    let start = b.unless(start, is_outside, i64::from(width));
    shift_amount(b, start, width)
}

fn read(b: &mut Builder<'_>, window: Window, word: Value, position: Option<Value>, ty: Type) -> Value {
    let word = to_word(b, word);
    let width = b.width(word);
    let start = start_of(b, window, position, width);
    let lowered = b.binary::<ShRUI>(word, start);
    from_word(b, lowered, 0, ty)
}

fn replace(b: &mut Builder<'_>, window: Window, part: Value, whole: Value, position: Option<Value>) -> Value {
    let (ty, part, word) = (b.ty(whole), to_word(b, part), to_word(b, whole));
    let (width, ones) = (b.width(word), Int::range(b.width(part), false).1);
    let start = start_of(b, window, position, width);
    let [mask, part] =
        [b.operand_like(word, ones), b.resize(part, width)].map(|bits| b.binary::<ShLI>(bits, start));
    let others = b.binary::<XOrI>(mask, -1);
    let kept = b.binary::<AndI>(word, others);
    let replaced = b.binary::<OrI>(kept, part);
    from_word(b, replaced, 0, ty)
}

/// Swaps neighbouring bits, then pairs, and so on up to halves.
fn reverse(b: &mut Builder<'_>, word: Value) -> Value {
    let (own, width) = (b.width(word), machine_width(b.width(word)).next_power_of_two());
    let reversed = (0..width.ilog2()).map(|level| 1 << level).fold(b.resize(word, width), |x, run: u32| {
        let lower_runs = &Int::range(width, false).1 / &(&Int::power_of_two(run) + &1i64.into());
        let (low, high) = (b.binary::<AndI>(x, lower_runs.clone()), b.binary::<ShRUI>(x, i64::from(run)));
        let (raised, lowered) = (b.binary::<ShLI>(low, i64::from(run)), b.binary::<AndI>(high, lower_runs));
        b.binary::<OrI>(raised, lowered)
    });
    from_word(b, reversed, width - own, Type::int(own))
}
