//! The samples of docs/extending.md that the example dialect lacks.

use std::error::Error;
use terrace::dialects::{sched, tir};
use terrace::rewrite::{PassContext, PassManager, Pipeline, pass};
use terrace::schedule::{Primitive, Step};
use terrace::{Array, Body, Compiler, Op, Result, Target, Value, interface, op, passes};

const NEST: &str = "
func.func @f(%x: !tir.buffer<[5, 4], i32>, %y: i32) {
  tir.for %i : 5 {
    tir.for %j : 4 {
      tir.store %y, %x[%i, %j]
    }
  }
  return
}";

pass! {
    /// Unrolls short loops.
    pub static UNROLL = Function("unroll", unroll) {
        /// The longest loop that is unrolled.
        "max-trips": i64 = "8",
    }
}

fn unroll(function: &mut Body, context: &PassContext<'_>) -> Result<()> {
    let max_trips: i64 = context.option("max-trips");
    for each in function.all::<tir::For>(function.root()) {
        let is_short = each.extent(function).as_constant().is_some_and(|trips| trips <= max_trips);
        if is_short && each.kind(function) == tir::LoopKind::Serial {
            each.set_kind(function, tir::LoopKind::Unroll);
        }
    }
    Ok(())
}

/// Asks for a loop to be unrolled.
#[op("my.unroll", format = "$target")]
pub struct Unroll {
    #[operand(type = sched::r#loop())]
    target: Value,
}

#[interface]
impl Primitive for Unroll {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let each = step.get_loop(self.target(step.text));
        each.set_kind(step.ir, tir::LoopKind::Unroll);
        Ok(Vec::new())
    }
}

#[track_caller]
fn assert_only_the_inner_loop_is_unrolled(module: &Body) {
    let text = terrace::print(module, Default::default());
    assert!(text.contains("tir.for %i") && text.contains("tir.for unroll %j"), "{text}");
}

#[test]
fn a_pass_takes_its_option() -> Result<(), Box<dyn Error>> {
    let (mut module, target) = (terrace::parse("nest.mlir", NEST)?, "c".parse::<Target>()?);
    let pipeline = Pipeline::new().then(UNROLL.with("max-trips", 4)).then(&passes::CSE);
    let warnings = PassManager::new(Some(&target)).run(&pipeline, &mut module)?;
    assert_eq!(warnings, []);
    assert_only_the_inner_loop_is_unrolled(&module);
    Ok(())
}

#[test]
fn a_primitive_is_a_step_of_a_schedule() -> Result<(), Box<dyn Error>> {
    let text = format!("{NEST}\nsched.sequence @mine for @f {{\n%j = sched.loop \"j\"\nmy.unroll %j\n}}");
    let mut module = terrace::parse("nest.mlir", &text)?;
    PassManager::new(None).run(&Pipeline::parse("builtin.module(schedule)")?, &mut module)?;
    assert_only_the_inner_loop_is_unrolled(&module);
    Ok(())
}

#[test]
fn a_kernel_is_compiled_and_called() -> Result<(), Box<dyn Error>> {
    let text = include_str!("../../../examples/matmul.mlir");
    let (a, b) = (Array::from_slice(&[1, 2], &[1f32, 2.0])?, Array::from_slice(&[2, 1], &[3f32, 4.0])?);
    let module = terrace::parse("matmul.mlir", text)?;
    let kernel = Compiler::new("c".parse()?).schedule("auto").compile(&module, "matmul")?;
    let outputs = kernel.call(vec![a, b])?;
    assert_eq!(outputs, [Array::from_slice(&[1, 1], &[11f32])?]);
    Ok(())
}
