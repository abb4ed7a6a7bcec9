//! Code that runs as a task of its own.

use super::Compiler;
use crate::code::Instr;
use terrace_ir::Result;

impl Compiler<'_, '_> {
    /// Starts a task that runs what `body` compiles, on a copy of the registers as they are here.
    /// An [`Instr::Join`] must follow before any storage that it uses ends.
    pub(super) fn spawn(&mut self, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (past, entry) = (self.out.jump(), self.out.here());
        self.scoped(body)?;
        self.out.push(Instr::Exit);
        self.out.land([past]);
        self.out.push(Instr::Spawn { entry });
        Ok(())
    }
}
