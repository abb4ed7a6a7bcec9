//! Compiling and calling from Rust.

mod manual;

use terrace::rewrite::{PassManager, Pipeline};
use terrace::{Array, Body, Compiler, dialect_type};

/// A type with a float among its parameters.
#[dialect_type("test.scaled")]
struct Scaled {
    scale: f64,
}

#[test]
fn every_step_can_end_a_function_that_returns_any_error() -> Result<(), Box<dyn std::error::Error>> {
    let mut module = terrace::parse("test.mlir", "func.func private @f(!test.scaled<-0.1>)")?;
    PassManager::new(None).run(&Pipeline::parse("builtin.module(cse)")?, &mut module)?;
    terrace::verify(&module)?;
    let module = terrace::parse("again.mlir", &terrace::print(&module, Default::default()))?;
    let (_, ir) = module.nested_bodies().next().unwrap();
    let (inputs, _) = terrace::dialects::func::Func::of(ir).unwrap().function_type(ir).signature().unwrap();
    assert_eq!(Scaled::of(inputs[0]), Some(Scaled { scale: -0.1 }));
    Ok(())
}

fn module() -> Body {
    let text = r#"
func.func @shift(%x: !tir.buffer<[n], i32>, %by: i32, %y: !tir.buffer<[m], i32>) {
  tir.for %i : m {
    %element = tir.load %x[%i]
    %sum = arith.addi %element, %by : i32
    tir.store %sum, %y[%i]
  }
  return
}

func.func @pick(%x: !te.tensor<[n], i32>, %at: index) -> i32 {
  %element = te.read %x[%at]
  return %element : i32
}"#;
    terrace::parse("test.mlir", text).unwrap()
}

fn row(elements: &[i32]) -> Array {
    Array::from_slice(&[elements.len()], elements).unwrap()
}

fn shift_inputs(x: &[i32], length: usize) -> Vec<Array> {
    vec![row(x), Array::from_slice(&[], &[10i32]).unwrap(), row(&vec![0; length])]
}

#[test]
fn one_kernel_takes_any_size_on_each_target() {
    let named = ["interp", "c"].map(|target| Compiler::new(target.parse().unwrap()));
    for compiler in named.into_iter().chain([Compiler::default().schedule("none")]) {
        let kernel = compiler.compile(&module(), "shift").unwrap();
        assert_eq!(kernel.warnings(), []);
        assert_eq!(kernel.call(shift_inputs(&[1, 2, 3], 3)).unwrap(), [row(&[11, 12, 13])]);
        assert_eq!(kernel.call(shift_inputs(&[], 0)).unwrap(), [row(&[])]);
        let refusal = kernel.call(shift_inputs(&[1, 2, 3], 4)).unwrap_err().to_string();
        assert!(refusal.starts_with("test.mlir:4:"), "{refusal}");
    }
}

#[test]
fn a_bound_call_runs_again_on_new_data_of_the_same_shape() {
    let kernel = Compiler::default().compile(&module(), "shift").unwrap();
    let mut call = kernel.bind(shift_inputs(&[1, 2], 2)).unwrap();
    for first in [5, 6] {
        call.inputs_mut()[0].as_mut_slice().unwrap()[0] = first;
        call.run().unwrap();
        assert_eq!(call.outputs(), [&row(&[first + 10, 12])]);
    }
    call.inputs_mut()[0] = row(&[1]);
    assert_eq!(call.run().unwrap_err()[0].message(), "expected the shape [2] for %x, found [1]");
}

#[test]
fn bounds_checks_catch_an_index_that_depends_on_data() {
    let kernel = Compiler::default().bounds_checks(true).compile(&module(), "pick").unwrap();
    let pick = |at: i64| kernel.call(vec![row(&[7, 8]), Array::from_slice(&[], &[at]).unwrap()]);
    assert_eq!(pick(1).unwrap()[0].as_slice::<i32>().unwrap(), [8]);
    assert!(pick(2).unwrap_err().to_string().starts_with("test.mlir:12:"));
}

#[test]
fn what_is_missing_or_ill_formed_is_refused() {
    let refusal = |compiler: Compiler, module: &Body, function| {
        compiler.compile(module, function).err().unwrap().to_string()
    };
    assert!(refusal(Compiler::default(), &module(), "absent").contains("@absent"));
    assert!(refusal(Compiler::default().schedule("fast"), &module(), "shift").contains("@fast"));

    let mut broken = module();
    let (_, function) = broken.nested_bodies_mut().next().unwrap();
    function.erase(function.last_op(function.entry().unwrap()).unwrap());
    assert!(refusal(Compiler::default(), &broken, "shift").contains("terminator"));
    assert!(terrace::interpret(&broken, "shift", shift_inputs(&[1], 1)).is_err());
}
