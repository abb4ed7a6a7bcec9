//! The polynomial expansions against f64: one f32 in 1021, or in the long form one in 31.

use crate::{compile, is_full, targets};
use terrace_runtime::{Argument, Array, DType};

const CHUNK: usize = 1 << 16;
const MAX_ERROR: f64 = 2.2;

/// The distance from `exact` in units of its last place as an f32.
fn ulps(found: f32, exact: f64) -> f64 {
    let nearest = exact as f32;
    if !nearest.is_finite() || !found.is_finite() || exact == 0.0 {
        let is_same = nearest.to_bits() == found.to_bits() || (nearest.is_nan() && found.is_nan());
        return if is_same { 0.0 } else { f64::INFINITY };
    }
    let binade = f64::from_bits(exact.to_bits() & 0x7ff << 52).max(f32::MIN_POSITIVE.into());
    (f64::from(found) - exact).abs() / (binade * f64::from(f32::EPSILON))
}

fn sweep(name: &str, exact: fn(f64) -> f64) {
    let text = format!(
        "func.func @f(%in: !tir.buffer<[{CHUNK}], f32>, %out: !tir.buffer<[{CHUNK}], f32>) {{
           tir.for %i : {} {{
             %x = tir.vload %in[16 * %i] : vector<16xf32>
             %y = math.{name} %x : vector<16xf32>
             tir.vstore %y, %out[16 * %i]
           }}
           return
         }}",
        CHUNK / 16
    );
    let compiled = targets().map(|target| (compile(&text, &target), target));
    let specials =
        [-0.0, 1.0, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN_POSITIVE, 1e-45, 88.72284, 88.72283];
    let spread = (0..=u32::MAX).step_by(if is_full() { 31 } else { 1021 }).map(f32::from_bits);
    let mut inputs = specials.into_iter().chain(spread).peekable();
    let mut out = Array::zeros(DType::F32, &[CHUNK]).unwrap();
    while inputs.peek().is_some() {
        let mut chunk: Vec<f32> = inputs.by_ref().take(CHUNK).collect();
        chunk.resize(CHUNK, 0.0);
        let expected: Vec<f64> = chunk.iter().map(|&x| exact(x.into())).collect();
        let array = Array::from_slice(&[CHUNK], &chunk).unwrap();
        for (jit, target) in &compiled {
            jit.entry("f").unwrap().call([Argument::Input(&array), Argument::Output(&mut out)]).unwrap();
            for ((x, &found), &expected) in chunk.iter().zip(out.as_slice::<f32>().unwrap()).zip(&expected) {
                assert!(
                    ulps(found, expected) <= MAX_ERROR,
                    "{target}: {name}({x:e}) is {expected:e}, found {found:e}"
                );
            }
        }
    }
}

#[test]
fn exp() {
    sweep("exp", f64::exp);
}

#[test]
fn log() {
    sweep("log", f64::ln);
}

#[test]
fn tanh() {
    sweep("tanh", f64::tanh);
}

#[test]
fn erf() {
    sweep("erf", libm::erf);
}
