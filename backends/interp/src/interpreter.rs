//! Running a function on arrays.

use crate::bounds::Bound;
use crate::code::{Class, Mode, Origin, Program, Slot};
use crate::compile::compile;
use crate::machine::{Machine, Status};
use crate::{Arguments, Port, Signature};
use terrace_dialects::func::{self, extent_bindings};
use terrace_ir::{Body, Datum, Loc, Name, Result, Symbol, Symbols, bail, ensure, error};
use terrace_runtime::Array;

/// A function of `te` or of any stage of `tir`, ready to be run many times.
pub struct Interpreter {
    program: Program,
    signature: Signature,
    /// In the order in which the function takes them.
    extents: Vec<Name>,
    /// How many of the results are buffer parameters.
    result_buffers: usize,
    step_limit: u64,
}

/// Where an output is when the function has returned.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Storage(usize),
    Register(Slot),
}

/// A call that has returned.
pub(crate) struct Run<'p> {
    pub machine: Machine<'p>,
    /// One for each of [`Signature::outputs`].
    pub outputs: Vec<Place>,
    step_limit: u64,
}

impl Interpreter {
    /// Prepares a function of a verified module. It refuses ops and types that have no meaning.
    pub fn new(module: &Body, entry: Name) -> Result<Interpreter> {
        Interpreter::with_mode(module, entry, Mode::default())
    }

    pub(crate) fn with_mode(module: &Body, entry: Name, mode: Mode) -> Result<Interpreter> {
        let (signature, program) = (Signature::of(module, entry)?, compile(module, entry, mode)?);
        let (ir, function) = func::callee(&Symbols::new(module), Symbol(entry), Loc::UNKNOWN)?;
        let extents = extent_bindings(ir, function).iter().map(|binding| binding.name).collect();
        let result_buffers = function.input_types(ir).len() - signature.parameters.len();
        Ok(Interpreter { program, signature, extents, result_buffers, step_limit: u64::MAX })
    }

    /// Makes a run fail after about this many scalar operations, for programs that may not end.
    #[must_use]
    pub fn with_step_limit(self, step_limit: u64) -> Interpreter {
        Interpreter { step_limit, ..self }
    }

    /// What the function takes and gives.
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    /// Calls the function, which fills the results and updates the buffers that it writes.
    pub fn run(&self, arguments: &mut Arguments) -> Result<()> {
        let mut run = self.start(arguments)?;
        let written = self.signature.parameters.iter().zip(&mut arguments.parameters);
        let written = written.filter(|(port, _)| port.is_written).map(|(_, array)| array);
        let arrays = arguments.results.iter_mut().chain(written);
        for (output, (port, array)) in self.signature.outputs().zip(arrays).enumerate() {
            for position in 0..port.count(array) {
                let (datum, _) = run.element(output, port, array, position)?;
                port.set(array, position, &datum);
            }
        }
        Ok(())
    }

    pub(crate) fn start(&self, arguments: &Arguments) -> Result<Run<'_>> {
        let signature = &self.signature;
        signature.check(arguments)?;
        let mut machine = Machine::new(&self.program)?;
        let mut values = Vec::new();
        for &name in &self.extents {
            let missing = || error!(signature.loc, "nothing gives a value to the extent `{name}`");
            values.push(arguments.extents.get(name).ok_or_else(missing)?.into());
        }
        let (mut outputs, mut written) = (Vec::new(), Vec::new());
        for (port, array) in signature.parameters.iter().zip(&arguments.parameters) {
            if port.is_scalar {
                values.push(port.get(array, 0));
                continue;
            }
            let number = pass_array(&mut machine, port, array, &mut values)?;
            let storage = &mut machine.memory.storages[number];
            match port.class() {
                Class::Boxed => (0..storage.len()).for_each(|at| storage.fill(at, port.get(array, at))),
                _ => port.read_words(array, &mut storage.words),
            }
            storage.mark_written();
            written.extend(port.is_written.then_some(Place::Storage(number)));
        }
        let (buffers, returned) = signature.results.split_at(self.result_buffers);
        for (port, array) in buffers.iter().zip(&arguments.results) {
            outputs.push(Place::Storage(pass_array(&mut machine, port, array, &mut values)?));
        }
        for (&slot, value) in self.program.functions[0].inputs.iter().zip(&values) {
            machine.frames[0].set(slot, value);
        }

        let mut run = Run { machine, outputs, step_limit: self.step_limit };
        run.finish()?;
        let mut slots = run.machine.returned.expect("the entry has returned").values.iter();
        for port in returned {
            let first = *slots.next().expect("a value for each result");
            run.outputs.push(if port.is_scalar {
                Place::Register(first)
            } else {
                // A tensor starts where its storage does, so the rest of its window says nothing.
                slots.nth(2);
                Place::Storage(run.machine.frames[0].get(first).index() as usize)
            });
        }
        run.outputs.extend(written);
        Ok(run)
    }
}

/// Makes storage like the array, and adds the window on it to `values`.
fn pass_array(
    machine: &mut Machine<'_>,
    port: &Port,
    array: &Array,
    values: &mut Vec<Datum>,
) -> Result<usize> {
    let origin = if port.is_written { Origin::Stores } else { Origin::Given };
    let number = machine.memory.add(port.class(), origin, port.sizes_of(array), &port.label, port.loc)?;
    values.extend([number, 0, 0, port.count(array)].map(|word| Datum::from(word as i64)));
    Ok(number)
}

impl Run<'_> {
    fn finish(&mut self) -> Result<()> {
        let (status, limit) = (self.machine.resume(self.step_limit)?, self.step_limit);
        ensure!(
            status == Status::Finished,
            self.machine.loc(),
            "the function ran past the limit of {limit} steps"
        );
        Ok(())
    }

    /// Computes an element, if it waits to be demanded.
    pub(crate) fn demand(&mut self, storage: usize, position: usize) -> Result<()> {
        self.machine.demand(storage, position);
        self.finish()
    }

    /// An element of an output, which has the shape of `array`.
    pub(crate) fn element(
        &mut self,
        output: usize,
        port: &Port,
        array: &Array,
        position: usize,
    ) -> Result<(Datum, Bound)> {
        let number = match self.outputs[output] {
            Place::Register(slot) => {
                return Ok((self.machine.frames[0].get(slot), self.machine.frames[0].bound(slot)));
            }
            Place::Storage(number) => number,
        };
        if !self.machine.memory.storages[number].is_written(position) {
            self.demand(number, position)?;
        }
        let storage = &self.machine.memory.storages[number];
        if !storage.is_written(position) {
            let element = indices_of(position, port.sizes_of(array));
            bail!(
                port.loc,
                "expected every element of {} to be written, found that {element:?} is not",
                port.label
            );
        }
        Ok((storage.get(position), storage.bound(position)))
    }
}

/// The indices of a row-major position.
pub(crate) fn indices_of(mut position: usize, sizes: &[usize]) -> Vec<usize> {
    let mut indices = vec![0; sizes.len()];
    for (index, size) in indices.iter_mut().zip(sizes).rev() {
        (*index, position) = (position % size, position / size);
    }
    indices
}
