//! The `llvm` target.

use crate::backend::{Executable, Invocation};
use terrace_interp::{Arguments, Port, Signature};
use terrace_ir::{Body, Diagnostic, Loc, Result, error};
use terrace_llvm::Jit;
use terrace_runtime::{Argument, Array};
use terrace_target::Target;

pub(crate) struct Native {
    jit: Jit,
    signature: Signature,
    /// What was compiled, whose ops are the places that failures name.
    lowered: Body,
}

impl Native {
    pub fn new(lowered: Body, signature: &Signature, target: &Target) -> Result<Native> {
        let jit = Jit::new(&lowered, target.cpu())?;
        // Links the code now, so that the first call costs no more than the others.
        jit.entry(&signature.name)?;
        Ok(Native { jit, signature: signature.clone(), lowered })
    }

    /// Compiled code starts a message with the place of the op that failed, as text.
    fn locate(&self, message: &str) -> Diagnostic {
        let bodies = self.lowered.nested_bodies().map(|(_, ir)| ir);
        let mut places = bodies.flat_map(|ir| ir.pre_order(ir.root()).map(|op| ir.loc(op)));
        let located =
            places.find_map(|loc| Some(error!(loc, "{}", message.strip_prefix(&format!("{loc}: "))?)));
        located.unwrap_or_else(|| error!(self.signature.loc, "{message}"))
    }
}

fn pass<'a>((port, array): (&Port, &'a mut Array)) -> Argument<'a> {
    if port.is_scalar { Argument::scalar(array) } else { Argument::Output(array) }
}

impl Executable for Native {
    fn prepare<'a>(&'a self, arguments: &'a mut Arguments) -> Result<Invocation<'a>> {
        let parameters = self.signature.parameters.iter().zip(&mut arguments.parameters).map(pass);
        let results = arguments.results.iter_mut().map(Argument::Output);
        let call = self.jit.entry(&self.signature.name)?.prepare(parameters.chain(results));
        let mut call = call.map_err(|reason| error!(Loc::UNKNOWN, "{reason}"))?;
        Ok(Box::new(move || call.run().map_err(|failure| self.locate(&failure.0))))
    }
}
