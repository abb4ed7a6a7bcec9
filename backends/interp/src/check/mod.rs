//! The one definition of agreement.

mod sample;

use crate::bounds::Bound;
use crate::code::Mode;
use crate::compile::has_inexact_ops;
use crate::interpreter::{Run, indices_of};
use crate::{Arguments, Interpreter, Port, Signature};
use std::fmt;
use terrace_dialects::func::reached_symbols;
use terrace_dialects::{te, tir};
use terrace_ir::{Body, Datum, Diagnostic, Name, Op, Result, Set, error};
use terrace_runtime::Array;

/// The interpreter's steps after which sampling stops: about half a second.
const SAMPLE_STEPS: u64 = 80_000_000;
/// However costly they are, this many elements of each output are checked. It covers the corners.
const MIN_SAMPLE: usize = 40;

/// Which elements a [`Reference`] holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Coverage {
    /// Every one, however long that takes.
    All,
    /// Every one, unless the program is pure `te` and large: then a sample, edges included.
    Sample,
}

/// What the interpreter gives for some inputs, and how far a correct target may be from that.
pub struct Reference {
    signature: Signature,
    outputs: Vec<Expected>,
}

struct Expected {
    /// Only the listed elements are set.
    values: Array,
    /// In order of position.
    elements: Vec<(usize, Bound)>,
}

/// How much a comparison that passed has shown.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct Agreement {
    /// The elements of all outputs.
    pub total: usize,
    /// Those that match bit for bit, as they had to.
    pub exact: usize,
    /// Those that are within their error bounds.
    pub bounded: usize,
    /// Those for which any value is correct, as when an uncertain value chooses an address.
    pub unbounded: usize,
}

impl Agreement {
    /// The elements that the reference holds.
    pub fn compared(&self) -> usize {
        self.exact + self.bounded + self.unbounded
    }
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Agreement { total, exact, bounded, unbounded } = *self;
        match self.compared() {
            1 if total == 1 => write!(f, "1 element")?,
            compared if compared == total => write!(f, "all {total} elements")?,
            compared => write!(f, "a sample of {compared} of {total} elements, corners and edges included")?,
        }
        let parts = [
            (exact, "bit for bit"),
            (bounded, "within their error bounds"),
            (unbounded, "with no bound to check"),
        ];
        let parts = parts.iter().filter(|(count, _)| *count > 0).map(|(count, how)| format!("{count} {how}"));
        if total > 0 { write!(f, " ({})", itertools::join(parts, ", ")) } else { Ok(()) }
    }
}

impl Reference {
    /// Interprets a function on arguments that have not been run on yet, and leaves them as they are.
    pub fn new(module: &Body, entry: Name, arguments: &Arguments, coverage: Coverage) -> Result<Reference> {
        let is_lazy = coverage == Coverage::Sample && is_pure(module, entry);
        let mode = Mode { tracks_bounds: has_inexact_ops(module), is_lazy, ..Mode::default() };
        let interpreter = Interpreter::with_mode(module, entry, mode)?;
        let (signature, mut run) = (interpreter.signature().clone(), interpreter.start(arguments)?);
        let (arrays, mut outputs) = (signature.output_arrays(arguments), Vec::new());
        for (output, (port, &array)) in signature.outputs().zip(&arrays).enumerate() {
            let mut expected = Expected { values: port.zeros(port.sizes_of(array))?, elements: Vec::new() };
            if is_lazy {
                let stop = run.machine.steps + SAMPLE_STEPS / arrays.len() as u64;
                expected.sample(&mut run, output, port, stop)?;
            } else {
                (0..port.count(array))
                    .try_for_each(|position| expected.add(&mut run, output, port, position))?;
            }
            outputs.push(expected);
        }
        if is_lazy {
            demand_the_rest(&mut run)?;
        }
        Ok(Reference { signature, outputs })
    }

    /// What the interpreter gives for an output, counted as in [`Signature::outputs`].
    pub fn values(&self, output: usize) -> &Array {
        &self.outputs[output].values
    }

    /// The position of each element of an output that may differ from [`Reference::values`], and its least
    /// and greatest rank. An integer is its own rank. A float's is the bits of its magnitude, inverted
    /// if it is negative.
    pub fn tolerances(&self, output: usize) -> Vec<[i64; 3]> {
        let port = self.signature.outputs().nth(output).expect("there is such an output");
        let rank = |value: f64| {
            let magnitude = port.number.float_kind().expect("a float").encode(value.abs()) as i64;
            if value.is_sign_negative() { !magnitude } else { magnitude }
        };
        let tolerance = |&(position, bound): &(usize, Bound)| match bound {
            Bound::Exact => None,
            Bound::Floats(low, high) => Some([position as i64, rank(low), rank(high)]),
            Bound::Ints(low, high) => Some([position as i64, low, high]),
            Bound::Any => Some([position as i64, i64::MIN, i64::MAX]),
        };
        self.outputs[output].elements.iter().filter_map(tolerance).collect()
    }

    /// Judges the outputs of a run on the same inputs. The error names the first element that
    /// disagrees.
    pub fn compare(&self, found: &Arguments) -> Result<Agreement> {
        self.signature.check(found)?;
        let mut agreement = Agreement::default();
        let outputs = self.signature.outputs().zip(&self.outputs).zip(self.signature.output_arrays(found));
        for ((port, expected), found) in outputs {
            let (wanted, shape) = (expected.values.shape(), found.shape());
            terrace_ir::ensure!(
                wanted == shape,
                port.loc,
                "expected the shape {wanted:?} for {}, found {shape:?}",
                port.label
            );
            let mut wrong =
                expected.elements.iter().filter(|&&element| !expected.accepts(port, found, element));
            if let Some(&first) = wrong.next() {
                return Err(expected.mismatch(port, found, first, 1 + wrong.count()));
            }
            agreement.total += port.count(found);
            for (_, bound) in &expected.elements {
                match bound {
                    Bound::Exact => agreement.exact += 1,
                    Bound::Floats(..) | Bound::Ints(..) => agreement.bounded += 1,
                    Bound::Any => agreement.unbounded += 1,
                }
            }
        }
        Ok(agreement)
    }
}

/// Spends what is left of the budget on elements that no output needs, which may still be at fault.
fn demand_the_rest(run: &mut Run<'_>) -> Result<()> {
    for storage in 0..run.machine.memory.storages.len() {
        for position in 0..run.machine.memory.storages[storage].len() {
            if run.machine.steps > SAMPLE_STEPS {
                return Ok(());
            }
            if !run.machine.memory.storages[storage].is_written(position) {
                run.demand(storage, position)?;
            }
        }
    }
    Ok(())
}

impl Expected {
    fn add(&mut self, run: &mut Run<'_>, output: usize, port: &Port, position: usize) -> Result<()> {
        let (datum, bound) = run.element(output, port, &self.values, position)?;
        port.set(&mut self.values, position, &datum);
        self.elements.push((position, bound));
        Ok(())
    }

    /// Adds elements until there are none left, or the machine has taken `stop` steps.
    fn sample(&mut self, run: &mut Run<'_>, output: usize, port: &Port, stop: u64) -> Result<()> {
        let mut seen = Set::default();
        for position in sample::positions(port.sizes_of(&self.values)) {
            if run.machine.steps > stop && seen.len() >= MIN_SAMPLE {
                break;
            }
            if seen.insert(position) {
                self.add(run, output, port, position)?;
            }
        }
        self.elements.sort_unstable_by_key(|&(position, _)| position);
        Ok(())
    }

    fn accepts(&self, port: &Port, found: &Array, (position, bound): (usize, Bound)) -> bool {
        let float = |array: &Array| port.number.float_kind().map(|kind| kind.decode(array.bits(position)));
        match bound {
            Bound::Exact => {
                port.bytes(found, position) == port.bytes(&self.values, position)
                    || [found, &self.values].into_iter().all(|array| float(array).is_some_and(f64::is_nan))
            }
            Bound::Floats(low, high) => float(found)
                .is_some_and(|value| low.total_cmp(&value).is_le() && value.total_cmp(&high).is_le()),
            Bound::Ints(low, high) => (low..=high).contains(&port.get(found, position).index()),
            Bound::Any => true,
        }
    }

    fn mismatch(
        &self,
        port: &Port,
        found: &Array,
        (position, bound): (usize, Bound),
        count: usize,
    ) -> Diagnostic {
        let [expected, given] = [&self.values, found].map(|array| port.show(&port.get(array, position)));
        let between = |low: Datum, high: Datum| {
            format!("with a bound from {} to {}", port.show(&low), port.show(&high))
        };
        let bound = match (bound, port.number.float_kind()) {
            (Bound::Floats(low, high), Some(kind)) => {
                between(Datum::Float(kind.encode(low)), Datum::Float(kind.encode(high)))
            }
            (Bound::Ints(low, high), _) => between(low.into(), high.into()),
            _ => "exactly".into(),
        };
        let given =
            if given == expected { format!("{given} with other bits above its width") } else { given };
        let (element, compared) = (indices_of(position, port.sizes_of(found)), self.elements.len());
        error!(
            port.loc,
            "{} differs from the interpreter at {element:?}: expected {expected} {bound}, found {given}",
            port.label
        )
        .with_note(terrace_ir::Loc::UNKNOWN, format!("{count} of the {compared} elements compared differ"))
    }
}

/// Whether the stages of `entry`, and of all that it calls, may be computed on demand: nothing
/// that they read changes, and each is reached at most once in a call.
fn is_pure(module: &Body, entry: Name) -> bool {
    reached_symbols(&terrace_ir::Symbols::new(module), vec![entry]).into_values().all(|ir| {
        let is_impure = |op: Op| {
            let is_nested = ir.parent(op) != Some(ir.root());
            ir.is::<te::Extern>(op)
                || ir.is::<tir::Extern>(op)
                || ir.is::<terrace_dialects::hls::Dataflow>(op)
                || ir
                    .operands(op)
                    .iter()
                    .chain(ir.results(op))
                    .any(|&value| tir::BufferType::is(ir.ty(value)))
                || (is_nested && ir.results(op).iter().any(|&result| te::TensorType::is(ir.ty(result))))
        };
        !ir.pre_order(ir.root()).any(is_impure)
    })
}
