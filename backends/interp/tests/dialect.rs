//! Another dialect's types and ops run through their interfaces alone.

use crate::{Subject, array};
use terrace_dialects::Element;
use terrace_ir::{Body, Datum, Evaluate, Evaluator, Type, Value, dialect_type, interface, op};

/// A count that crosses boundaries as a byte.
#[dialect_type("toy.count")]
pub struct Count {}

#[interface]
impl Element for Count {
    fn reads_as(&self) -> Type {
        Count {}.into()
    }

    fn stored_as(&self) -> Type {
        Type::int(8)
    }
}

/// Two counts, held as lanes.
#[dialect_type("toy.pair")]
pub struct Pair {}

#[interface]
impl Element for Pair {
    fn reads_as(&self) -> Type {
        Pair {}.into()
    }
}

/// Makes a pair.
#[op("toy.join", pure, format = "$first, $second")]
pub struct Join {
    #[operand(type = Count {}.into())]
    first: Value,
    #[operand(type = first)]
    second: Value,
    #[result(type = Pair {}.into())]
    pair: Value,
}

#[interface]
impl Evaluate for Join {
    fn evaluator(&self, _: &Body) -> Evaluator {
        Box::new(|x| x.iter().cloned().collect())
    }
}

/// The sum of a pair, and its difference.
#[op("toy.butterfly", pure, format = "$pair")]
pub struct Butterfly {
    #[operand(type = Pair {}.into())]
    pair: Value,
    #[result(type = Count {}.into())]
    sum: Value,
    #[result(type = Type::i32())]
    difference: Value,
}

#[interface]
impl Evaluate for Butterfly {
    fn evaluator(&self, _: &Body) -> Evaluator {
        Box::new(|x| {
            let [a, b] = [0, 1].map(|part| x[0].lanes()[part].index());
            [a + b, a - b].into_iter().map(Datum::from).collect()
        })
    }
}

#[test]
fn compound_values_pass_through_tensors() {
    let subject = Subject::new(
        "func.func @f(%a: !te.tensor<[n], !toy.count>) -> (!te.tensor<[n], !toy.count>, !te.tensor<[n], i32>) {
          %pairs = te.compute \"pairs\" [%i : n] : !toy.pair {
            %x = te.read %a[%i]
            %y = te.read %a[0]
            %pair = toy.join %x, %y
            te.yield %pair
          }
          %sums, %differences = te.compute \"mixed\" [%i : n] : !toy.count, i32 {
            %pair = te.read %pairs[%i]
            %sum, %difference = toy.butterfly %pair
            te.yield %sum, %difference
          }
          return %sums, %differences : !te.tensor<[n], !toy.count>, !te.tensor<[n], i32>
        }",
    );
    let inputs = subject.bind([array(&[3], &[5i8, -2, 9])]);
    let outputs = subject.run(&inputs);
    assert_eq!(outputs.results[0].as_slice::<i8>().unwrap(), [10, 3, 14]);
    assert_eq!(outputs.results[1].as_slice::<i32>().unwrap(), [0, -7, 4]);
    assert_eq!(subject.reference(&inputs).compare(&outputs).unwrap().exact, 6);
}

#[test]
fn a_type_that_is_no_number_cannot_cross_a_boundary() {
    let module = terrace_parser::parse_text("test.mlir", "func.func @f(%p: !toy.pair) {\nreturn\n}").unwrap();
    let fault = terrace_interp::Signature::of(&module, "f".into()).unwrap_err();
    assert_eq!(fault.message(), "no array can hold %p: expected integers or floats, found !toy.pair");
}
