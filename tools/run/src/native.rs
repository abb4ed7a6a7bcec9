//! The targets whose code runs in this process.

use crate::backend::{Executable, Invocation};
use terrace_interp::{Arguments, Port, Signature};
use terrace_ir::{Body, Diagnostic, Loc, Result, error};
use terrace_runtime::{Argument, Array, Entry};

/// Finds a function in loaded code.
type Finder<Code> = for<'code> fn(&'code Code, &str) -> Result<Entry<'code>>;

pub(crate) struct Native<Code> {
    code: Code,
    find: Finder<Code>,
    signature: Signature,
    /// What was compiled, whose ops are the places that failures name.
    lowered: Body,
}

impl<Code> Native<Code> {
    pub(crate) fn new(code: Code, find: Finder<Code>, lowered: Body, signature: &Signature) -> Result<Self> {
        // Links the code now, so that the first call costs no more than the others.
        find(&code, &signature.name)?;
        Ok(Native { code, find, signature: signature.clone(), lowered })
    }
}

/// The runtime starts a message with the place of the op that failed, as text, if it is about one.
/// Further lines that start with places are notes.
pub(crate) fn locate(lowered: &Body, message: &str, otherwise: Loc) -> Diagnostic {
    let split = |text| {
        let bodies = lowered.nested_bodies().map(|(_, ir)| ir);
        let mut places = bodies.flat_map(|ir| ir.pre_order(ir.root()).map(|op| ir.loc(op)));
        places.find_map(|loc| Some((loc, str::strip_prefix(text, &format!("{loc}: "))?)))
    };
    let (loc, text) = split(message).unwrap_or((otherwise, message));
    let Some((first, rest)) = text.split_once('\n').filter(|(_, rest)| split(rest).is_some()) else {
        return error!(loc, "{text}");
    };
    let notes = rest.lines().map(|line| split(line).unwrap_or((Loc::UNKNOWN, line)));
    notes.fold(error!(loc, "{first}"), |fault, (loc, note)| fault.with_note(loc, note))
}

fn pass<'a>((port, array): (&Port, &'a mut Array)) -> Argument<'a> {
    if port.is_scalar { Argument::scalar(array) } else { Argument::Output(array) }
}

impl<Code> Executable for Native<Code> {
    fn prepare<'a>(&'a self, arguments: &'a mut Arguments) -> Result<Invocation<'a>> {
        let parameters = self.signature.parameters.iter().zip(&mut arguments.parameters).map(pass);
        let results = arguments.results.iter_mut().map(Argument::Output);
        let call = (self.find)(&self.code, &self.signature.name)?.prepare(parameters.chain(results));
        let mut call = call.map_err(|reason| error!(Loc::UNKNOWN, "{reason}"))?;
        Ok(Box::new(move || {
            call.run().map_err(|failure| locate(&self.lowered, &failure.0, self.signature.loc))
        }))
    }
}
