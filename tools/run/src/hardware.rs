//! The hls target: simulating a design.

use crate::backend::{Executable, Invocation};
use crate::native::locate;
use itertools::Itertools;
use terrace_cfamily::hls::{Design, Simulation};
use terrace_interp::{Arguments, Signature};
use terrace_ir::{Body, Diagnostic, Name, Result};

pub(crate) struct Simulated {
    simulation: Simulation,
    signature: Signature,
    /// What was compiled, whose ops are the places that failures name.
    lowered: Body,
}

impl Simulated {
    pub(crate) fn new(
        lowered: Body,
        signature: &Signature,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Simulated> {
        let design = Design::of(&lowered)?;
        warnings.extend_from_slice(design.warnings());
        Ok(Simulated {
            simulation: Simulation::new(&design, signature.name)?,
            signature: signature.clone(),
            lowered,
        })
    }
}

pub(crate) fn extent(arguments: &Arguments, name: Name) -> i64 {
    arguments.extents.get(name).expect("checked arguments bind every extent")
}

impl Executable for Simulated {
    fn prepare<'a>(&'a self, arguments: &'a mut Arguments) -> Result<Invocation<'a>> {
        self.signature.check(arguments)?;
        let extents = self.simulation.extents().iter().map(|&name| extent(arguments, name)).collect_vec();
        Ok(Box::new(move || {
            let arrays = arguments.parameters.iter_mut().chain(&mut arguments.results);
            // SAFETY: the arguments have been checked against the function's signature.
            let outcome = unsafe { self.simulation.call(arrays, &extents) };
            outcome.map_err(|message| locate(&self.lowered, &message, self.signature.loc))
        }))
    }
}
