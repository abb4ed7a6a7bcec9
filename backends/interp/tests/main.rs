extern crate terrace_ir as terrace;

mod bounds;
mod dialect;
mod integers;
mod sampling;
mod sums;

use terrace_interp::{Agreement, Arguments, Coverage, Extents, Interpreter, Reference, Signature, Values};
use terrace_ir::{Body, Result};
use terrace_runtime::{Array, Element};

/// A module whose function `@f` is under test.
struct Subject {
    module: Body,
    signature: Signature,
}

impl Subject {
    fn new(text: &str) -> Subject {
        let module = terrace_parser::parse_text("test.mlir", text).unwrap();
        terrace_ir::verify(&module).unwrap();
        Subject { signature: Signature::of(&module, "f".into()).unwrap(), module }
    }

    fn random(&self, extents: &[(&str, i64)], seed: u64, values: Values) -> Arguments {
        let extents = extents.iter().map(|&(name, value)| (name.into(), value)).collect();
        self.signature.random_arguments(&self.module, &extents, seed, values).unwrap()
    }

    fn bind(&self, inputs: impl IntoIterator<Item = Array>) -> Arguments {
        self.signature.bind(inputs.into_iter().map(Some).collect(), &Extents::default()).unwrap()
    }

    fn run(&self, inputs: &Arguments) -> Arguments {
        let mut arguments = inputs.try_clone().unwrap();
        Interpreter::new(&self.module, "f".into()).unwrap().run(&mut arguments).unwrap();
        arguments
    }

    fn reference(&self, inputs: &Arguments) -> Reference {
        Reference::new(&self.module, "f".into(), inputs, Coverage::All).unwrap()
    }

    /// Compares with a target whose first result is `found`.
    fn judge<T: Element>(&self, inputs: &Arguments, found: &[T]) -> Result<Agreement> {
        let mut outputs = inputs.try_clone().unwrap();
        outputs.results[0].as_mut_slice().unwrap().copy_from_slice(found);
        self.reference(inputs).compare(&outputs)
    }
}

fn array<T: Element>(shape: &[usize], elements: &[T]) -> Array {
    Array::from_slice(shape, elements).unwrap()
}

#[test]
fn a_step_limit_ends_a_program_that_does_not() {
    let endless = Subject::new(
        "func.func @f() {
          %true = arith.constant true
          tir.while {
            tir.yield %true
          } do {
          }
          return
        }",
    );
    let interpreter = Interpreter::new(&endless.module, "f".into()).unwrap().with_step_limit(1000);
    let fault = interpreter.run(&mut endless.bind([])).unwrap_err();
    assert_eq!(fault.message(), "the function ran past the limit of 1000 steps");
}
