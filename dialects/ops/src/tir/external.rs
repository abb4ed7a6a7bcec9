//! Calls of functions outside the program.

use crate::external::{Convention, Role, parse_call, print_call, verify_arguments};
use terrace::syntax::{CustomSyntax, OpParser};
use terrace::{Body, Name, OpState, Printer, Result, TypedOp, Value, Verify, interface, op};

/// Calls a C function or a packed function, which may return a scalar. It writes only the buffers
/// marked `out`, which it fills, or `inout`. Those overlap no other argument.
///
/// ```mlir
/// %status = tir.extern c "scale"(%n, %factor, %x, out %y) : i32
/// ```
#[op("tir.extern", writes, custom_syntax)]
pub struct Extern {
    #[attr]
    convention: Convention,
    #[attr]
    name: Name,
    /// One for each operand.
    #[attr]
    roles: Vec<Role>,
    #[operand]
    values: Vec<Value>,
    #[result]
    returned: Option<Value>,
}

impl Extern {
    /// What the function is given, in order.
    pub fn arguments(self, ir: &Body) -> Vec<(Role, Value)> {
        self.roles(ir).into_iter().zip(self.values(ir).iter().copied()).collect()
    }
}

impl CustomSyntax for Extern {
    fn parse(parser: &mut dyn OpParser) -> Result<OpState> {
        parse_call(parser, OpState::new(Extern::op_name()), |parser| {
            Ok((Role::parse_or_in(parser)?, Some(parser.operand()?)))
        })
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let ir = printer.ir();
        let arguments = self.arguments(ir).into_iter().map(|(role, value)| (role, Some(value)));
        print_call(printer, self.op(), (self.convention(ir), self.name(ir)), arguments);
    }
}

#[interface]
impl Verify for Extern {
    fn verify(&self, ir: &Body) -> Result<()> {
        let (loc, values) = (ir.loc(*self), self.values(ir));
        verify_arguments(ir, self.op(), &self.roles(ir), values, false)?;
        let returned = self.returned(ir).map(|value| ir.ty(value));
        self.convention(ir).verify_call(self.name(ir), &ir.types(values), returned, loc)
    }
}
