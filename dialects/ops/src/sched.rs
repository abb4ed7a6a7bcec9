//! The `sched` dialect: schedules as IR. Each primitive is declared beside its implementation.

use crate::func::callee;
use crate::regions::entry_of;
use terrace::syntax::{CustomSyntax, OpParser, Parameter};
use terrace::{
    Block, Body, Constraint, Name, OpState, Printer, Result, Symbol, Symbols, Type, Verify, VerifySymbols,
    dialect_type, ensure, interface, op,
};

/// Stands for a `tir.block` of the function being scheduled.
#[dialect_type("sched.block")]
pub struct BlockHandle {}

/// Stands for a `tir.for` of the function being scheduled.
#[dialect_type("sched.loop")]
pub struct LoopHandle {}

/// `!sched.block`
pub fn block() -> Type {
    BlockHandle {}.into()
}

/// `!sched.loop`
pub fn r#loop() -> Type {
    LoopHandle {}.into()
}

/// Accepts a handle of either kind.
pub const HANDLE: Constraint = Constraint {
    description: "a !sched.block or !sched.loop",
    accepts: |ty| BlockHandle::is(ty) || LoopHandle::is(ty),
};

/// A named schedule: steps that rewrite one function, in order.
///
/// ```mlir
/// sched.sequence @by_hand for @dense target "llvm" {
///   %dense = sched.block "dense"
///   %i, %j, %k = sched.loops %dense
///   sched.parallel %i
/// }
/// ```
#[op("sched.sequence", isolated, symbol, no_terminator, custom_syntax)]
pub struct Sequence {
    #[attr]
    sym_name: Name,
    /// The function that it schedules.
    #[attr]
    function: Symbol,
    /// The target for which it is the default, with a device description if it is for only one.
    #[attr]
    target: Option<Name>,
    #[region]
    steps: Block,
}

impl CustomSyntax for Sequence {
    fn parse(parser: &mut dyn OpParser) -> Result<OpState> {
        let name = parser.symbol()?;
        parser.expect("for")?;
        let function = Symbol::parse(parser)?;
        let target = if parser.eat("target") { Some(parser.string()?.to_attr()) } else { None };
        let steps = entry_of(parser, &[])?;
        let mut state = Sequence::state(parser.ir(), name, function, steps);
        state.attrs = state.attrs.with("target", target);
        Ok(state)
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let ir = printer.ir();
        printer.text(" ").parameter(&Symbol(self.sym_name(ir))).text(" for ").parameter(&self.function(ir));
        if let Some(target) = self.target(ir) {
            printer.text(" target ").parameter(&target);
        }
        printer.text(" ").block(self.steps(ir));
    }
}

#[interface]
impl Verify for Sequence {
    fn verify(&self, ir: &Body) -> Result<()> {
        let count = ir.arguments(self.steps(ir)).len();
        ensure!(
            count == 0,
            ir.loc(*self),
            "expected no arguments for the block of a schedule, found {count}"
        );
        Ok(())
    }
}

#[interface]
impl VerifySymbols for Sequence {
    fn verify_symbols(&self, ir: &Body, symbols: &Symbols<'_>) -> Result<()> {
        callee(symbols, self.function(ir), ir.loc(*self)).map(drop)
    }
}
