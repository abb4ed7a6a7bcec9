//! The dialect, through the library. The lit suite tests it through its tools.

use custom_dialect::CX_TO_ARITH;
use terrace::passes::{CANONICALIZE, INLINE};
use terrace::rewrite::{PassManager, Pipeline};
use terrace::schedule::{Schedule, Tail};
use terrace::{Array, Body, Compiler, PrintOptions};

const ROTATE: &str = include_str!("../rotate.mlir");

fn after(text: &str, pipeline: Pipeline) -> Body {
    let mut module = terrace::parse("test.mlir", text).unwrap();
    PassManager::new(None).run(&pipeline, &mut module).unwrap();
    module
}

fn print(module: &Body) -> String {
    terrace::print(module, PrintOptions::default())
}

fn rotate(module: &Body, points: &[f32]) -> Vec<f32> {
    let points = Array::from_slice(&[points.len() / 2, 2], points).unwrap();
    terrace::interpret(module, "rotate", vec![points]).unwrap()[0].as_slice().unwrap().to_vec()
}

#[test]
fn results_are_the_same_before_and_after_lowering() {
    let original = after(ROTATE, Pipeline::new());
    assert_eq!(rotate(&original, &[1.0, 2.0, -3.0, 0.5]), [3.0, 1.0, 8.75, -3.0]);

    let inexact: Vec<_> = (1..200).chain([0]).map(|at| (at as f32).sin() * 7.0).collect();
    let bits = |module: &Body| rotate(module, &inexact).into_iter().map(f32::to_bits).collect::<Vec<_>>();
    let folded = Pipeline::new().then(&INLINE).then(&CANONICALIZE);
    for first in [Pipeline::new(), folded] {
        let lowered = after(ROTATE, first.then(&CX_TO_ARITH));
        assert!(!print(&lowered).contains("cx."));
        assert_eq!(bits(&lowered), bits(&original));
    }
}

#[test]
fn a_program_compiles_and_is_called() -> Result<(), Box<dyn std::error::Error>> {
    let module = terrace::parse("rotate.mlir", ROTATE)?;
    let kernel = Compiler::default().compile(&module, "rotate")?;
    let outputs = kernel.call(vec![Array::from_slice(&[2, 2], &[1.0f32, 2.0, -3.0, 0.5])?])?;
    assert_eq!(outputs[0].as_slice::<f32>().unwrap(), [3.0, 1.0, 8.75, -3.0]);
    Ok(())
}

#[test]
fn a_schedule_can_be_written_in_rust() {
    let mut module = after(include_str!("../norms.mlir"), Pipeline::new().then(&CX_TO_ARITH));
    let (_, function) = module.nested_bodies_mut().next().unwrap();
    let mut schedule = Schedule::new(function, "by_fours".into(), None);
    let i = schedule.find_loop("i").unwrap();
    let lanes = schedule.split_into(i, &[4.into()], Tail::Peel).unwrap()[1];
    schedule.tensorize(lanes, "cx_norm_4").unwrap();
    assert!(print(schedule.ir()).contains("vector<4xf32>"));
}
