//! Integers, fixed point and bits on every target, against arithmetic on big integers that shares
//! nothing with the interpreter. `$TARGETS` and `$WIDTHS` narrow a long run to the targets, and the
//! widths of integers and fixed point, that they list.

mod bits;
mod exact;
mod fixed;
mod integers;

use crate::{is_full, parse};
use exact::{power, unsigned};
use itertools::Itertools;
use num_bigint::BigInt;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use std::panic::{RefUnwindSafe, catch_unwind};
use terrace_ir::Datum;
use terrace_run_driver::{Extents, Options, Signature, compile};

const TARGETS: &[&str] = &[
    "interp",
    #[cfg(feature = "llvm")]
    "llvm",
    "c",
];
/// These take seconds to compile each program.
const SLOW_TARGETS: [&str; 2] = ["opencl", "hls"];

/// What a result should be, given the unsigned bits of the inputs. It is wrapped to its type.
type Oracle = Box<dyn Fn(&[BigInt]) -> BigInt>;

/// Many ops on the same inputs, which are compiled as one function.
#[derive(Default)]
struct Program {
    /// The name and the element type of each input.
    inputs: Vec<(&'static str, String)>,
    /// The code, the element type and the oracle of each result.
    cases: Vec<(String, String, Oracle)>,
}

impl Program {
    fn new<const N: usize>(inputs: [(&'static str, String); N]) -> Program {
        Program { inputs: inputs.into(), cases: Vec::new() }
    }

    /// Adds the value `$` that `code` defines. Other names that start with `$` are the case's own.
    fn case(
        &mut self,
        code: impl ToString,
        ty: impl ToString,
        oracle: impl Fn(&[BigInt]) -> BigInt + 'static,
    ) {
        self.cases.push((code.to_string(), ty.to_string(), Box::new(oracle)));
    }

    /// For each type of result, the positions of its cases. Each is a row of one buffer.
    fn outputs(&self) -> Vec<(&String, Vec<usize>)> {
        let types = self.cases.iter().map(|(_, ty, _)| ty).unique();
        types.map(|ty| (ty, self.cases.iter().positions(|(_, own, _)| own == ty).collect())).collect()
    }

    fn text(&self) -> String {
        let (mut parameters, mut body) = (Vec::new(), String::new());
        for (name, ty) in &self.inputs {
            parameters.push(format!("%all_{name}: !tir.buffer<[n], {ty}>"));
            body += &format!("%{name} = tir.load %all_{name}[%at]\n");
        }
        for (output, (ty, cases)) in self.outputs().into_iter().enumerate() {
            parameters.push(format!("%out{output}: !tir.buffer<[{}, n], {ty}>", cases.len()));
            for (row, case) in cases.into_iter().enumerate() {
                let code = format!("{}\ntir.store $, %out{output}[{row}, %at]\n", self.cases[case].0);
                body += &code.replace('$', &format!("%r{case}_"));
            }
        }
        let parameters = parameters.join(", ");
        format!(
            "func.func @f({parameters}) {{\ntir.for %i : n {{\ntir.block \"all\" [%at = %i] {{\n{body}}}\n}}\nreturn\n}}"
        )
    }

    /// Runs it on every target, with the inputs of each trial. The short form runs only a sample on the slow ones.
    fn check(&self, trials: &[Vec<BigInt>], is_sample: bool) {
        let module = parse(&self.text());
        let signature = Signature::of(&module, "f".into()).unwrap();
        let datum = |port: &terrace_run_driver::Port, bits: BigInt| match port.number.float_kind() {
            Some(_) => Datum::Float(bits.try_into().unwrap()),
            None => Datum::Int(terrace_ir::Int::from(bits).wrap(port.number.int_width().unwrap())),
        };
        let (inputs, outputs) = signature.parameters.split_at(self.inputs.len());
        let mut faults = Vec::new();
        let targets = TARGETS.iter().chain(SLOW_TARGETS.iter().filter(|_| is_sample || is_full()));
        for target in targets.filter(|target| is_listed("TARGETS", target)) {
            eprintln!("{} on {target}", self.inputs[0].1);
            let arrays = inputs.iter().enumerate().map(|(input, port)| {
                let mut array = port.zeros(&[trials.len()]).unwrap();
                for (at, trial) in trials.iter().enumerate() {
                    port.set(&mut array, at, &datum(port, trial[input].clone()));
                }
                Some(array)
            });
            let mut arguments = signature.bind(arrays.collect(), &Extents::default()).unwrap();
            let compiled = compile(&module, signature.name, &Options::new(target.parse().unwrap())).unwrap();
            compiled.executable.run(&mut arguments).unwrap();
            for ((port, found), (_, cases)) in
                outputs.iter().zip(&arguments.parameters[inputs.len()..]).zip(self.outputs())
            {
                let mut expected = port.zeros(&[cases.len(), trials.len()]).unwrap();
                for (at, (&case, trial)) in cases.iter().cartesian_product(trials).enumerate() {
                    let (code, _, oracle) = &self.cases[case];
                    let (right, found) = (datum(port, oracle(trial)), port.get(found, at));
                    let types = &self.inputs;
                    if right != found && faults.last().is_none_or(|(last, _)| *last != (target, case)) {
                        let fault = format!(
                            "`{code}` of {types:?} = {trial:x?}: expected {right:?}, found {found:?}"
                        );
                        faults.push(((target, case), fault));
                    }
                    port.set(&mut expected, at, &found);
                }
                assert!(
                    expected.bytes() == found.bytes(),
                    "{target}: the spare bits of {} differ",
                    port.element
                );
            }
        }
        let report = faults.iter().map(|((target, _), fault)| format!("{target}: {fault}")).join("\n");
        assert!(faults.is_empty(), "{report}");
    }
}

fn is_listed(variable: &str, word: impl ToString) -> bool {
    std::env::var(variable).ok().is_none_or(|list| list.split_whitespace().contains(&&*word.to_string()))
}

/// Goes on after a failure, so that one long run shows them all.
fn check_each<T: Copy + RefUnwindSafe>(all: &[T], check: fn(T)) {
    let failures = all.iter().filter(|&each| catch_unwind(|| check(*each)).is_err()).count();
    assert_eq!(failures, 0, "programs failed");
}

/// Bits that favour the places where carries, signs and guessed digits go wrong.
fn random_bits(width: u32, rng: &mut SmallRng) -> BigInt {
    let digit = |rng: &mut SmallRng| match rng.random_range(0..3) {
        0 => rng.random(),
        _ => *[0, 1, u32::MAX, u32::MAX - 1, 1 << 31, (1 << 31) - 1].choose(rng).unwrap(),
    };
    let digits = num_bigint::BigUint::new((0..width.div_ceil(32)).map(|_| digit(rng)).collect());
    let bits = match rng.random_range(0..8) {
        0 => rng.random_range(0..=width + 1).into(),
        1 => power(rng.random_range(0..width)) + rng.random_range(-1..=1),
        // Ties of the float formats.
        2 => {
            let tie = power(*[8, 11, 24, 53].choose(rng).unwrap()) + rng.random_range(0..4);
            (tie << rng.random_range(0..width)) + rng.random_range(0..2)
        }
        3 | 4 => unsigned(&digits.into(), width) >> rng.random_range(0..width),
        _ => digits.into(),
    };
    unsigned(&if rng.random_ratio(1, 4) { -bits } else { bits }, width)
}

/// Every pair of special values of the first two inputs, and then random ones. `rest` gives the other inputs.
fn trials(widths: [u32; 2], mut rest: impl FnMut(&mut SmallRng) -> Vec<BigInt>) -> Vec<Vec<BigInt>> {
    let rng = &mut SmallRng::seed_from_u64(widths[0].into());
    let [first, second] = widths.map(|width| {
        let small = [0, 1, -1, 2, width as i32 - 1, width as i32].map(BigInt::from);
        small
            .into_iter()
            .chain([power(width - 1), power(width - 1) - 1])
            .map(|x| unsigned(&x, width))
            .collect_vec()
    });
    let mut pairs = first.into_iter().cartesian_product(second).map(|(x, y)| vec![x, y]).collect_vec();
    pairs.extend(
        (0..if is_full() { 2000 } else { 300 }).map(|_| widths.map(|width| random_bits(width, rng)).into()),
    );
    pairs.into_iter().map(|pair| [pair, rest(rng)].concat()).collect()
}
