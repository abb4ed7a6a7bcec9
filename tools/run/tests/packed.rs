//! Packed functions written in Rust, called from every target.

use std::sync::Mutex;
use terrace_ir::Result;
use terrace_run_driver::{Options, Signature, compile};
use terrace_runtime::Array;
use terrace_runtime::packed::{Value, register};
use terrace_target::{Kind, Target};

/// Calls `name` on `x`, a temporary and a factor, and gives the negated temporary and what was returned.
fn call(name: &str, kind: Kind, x: &[f32]) -> Result<(Vec<f32>, i8)> {
    let module = crate::parse(&format!(
        r#"func.func @f(%x: !te.tensor<[n], f32>) -> (!te.tensor<[n], f32>, i8) {{
          %factor = arith.constant 2.5 : bf16
          %y, %count = te.extern packed "{name}"(%x, out, %factor) : !te.tensor<[n], f32>, i8
          %z = te.compute "z" [%i : n] : f32 {{
            %element = te.read %y[%i]
            %negated = arith.negf %element : f32
            te.yield %negated
          }}
          return %z, %count : !te.tensor<[n], f32>, i8
        }}"#
    ));
    let options = Options::new(Target::new(kind));
    let compiled = compile(&module, "f".into(), &options).map_err(|mut faults| faults.remove(0))?;
    let inputs = vec![Some(Array::from_slice(&[x.len()], x).unwrap())];
    let mut arguments = Signature::of(&module, "f".into())?.bind(inputs, &Default::default())?;
    compiled.executable.run(&mut arguments)?;
    Ok((arguments.results[0].as_slice().unwrap().to_vec(), arguments.results[1].as_slice().unwrap()[0]))
}

fn kinds() -> impl Iterator<Item = Kind> {
    [Kind::Interp, Kind::C].into_iter().chain(cfg!(feature = "llvm").then_some(Kind::Llvm))
}

#[test]
fn a_function_of_any_name_gets_its_arguments_and_gives_its_result() {
    register("my scale, 100%s", |arguments| {
        let [Value::Tensor(x), Value::Tensor(y), Value::Float(factor)] = arguments else {
            return Err("expected two tensors and a float".into());
        };
        for (y, x) in y.as_mut_slice::<f32>()?.iter_mut().zip(x.as_slice::<f32>()?) {
            *y = x * *factor as f32;
        }
        Ok(Value::Int(x.shape()[0] as i64 + 256))
    });
    for kind in kinds() {
        assert_eq!(call("my scale, 100%s", kind, &[2.0, -4.0]).unwrap(), (vec![-5.0, 10.0], 2));
        assert_eq!(call("my scale, 100%s", kind, &[]).unwrap(), (vec![], 0));
    }
}

#[test]
fn a_failure_is_reported_at_the_call() {
    register("test.panics", |_| panic!("on purpose"));
    register("test.silent", |_| Ok(Value::None));
    register("test.writes_input", |arguments| match arguments {
        [Value::Tensor(x), ..] => x.as_mut_slice::<f32>().map(|_| Value::Int(0)),
        _ => Ok(Value::None),
    });
    let cases = [
        ("test.panics", r#""test.panics" failed: it panicked: on purpose"#),
        ("test.silent", "expected it to return an integer, found None"),
        ("test.writes_input", "expected a tensor marked `out` or `inout`"),
        ("test.silnet", r#"there is no packed function "test.silnet"; did you mean "test.silent""#),
    ];
    for (kind, (name, expected)) in kinds().flat_map(|kind| cases.map(|case| (kind, case))) {
        let fault = call(name, kind, &[1.0]).unwrap_err();
        assert!(fault.message().contains(expected), "{kind:?}: {}", fault.message());
        assert!(fault.loc().to_string().starts_with("test.mlir:3:"), "{kind:?}: {}", fault.loc());
    }
}

/// The runtime hands a thread the block that it freed last.
#[test]
fn a_failure_frees_the_temporaries() {
    static ADDRESSES: Mutex<Vec<usize>> = Mutex::new(Vec::new());
    register("test.fails", |arguments| {
        if let [_, Value::Tensor(temporary), _] = arguments {
            ADDRESSES.lock().unwrap().push(temporary.bytes().as_ptr().addr());
        }
        Err("on purpose".into())
    });
    for kind in kinds().filter(|&kind| kind != Kind::Interp) {
        (0..2).for_each(|_| _ = call("test.fails", kind, &[0.0; 1000]).unwrap_err());
        let [first, second] = std::mem::take(&mut *ADDRESSES.lock().unwrap())[..] else {
            panic!("two calls")
        };
        assert_eq!(first, second, "{kind:?}");
    }
}
