//! Calls of functions outside the program.

use super::BufferType;
use super::memory::verify_write;
use crate::external::{Convention, Role, parse_call, print_call};
use crate::te::TensorType;
use terrace::syntax::{CustomSyntax, OpParser, Parameter};
use terrace::{Body, Name, OpState, Printer, Result, TypedOp, Value, Verify, ensure, interface, op};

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
            let role = if Role::is_next(parser) { Role::parse(parser)? } else { Role::In };
            Ok((role, Some(parser.operand()?)))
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
        let (loc, values, roles) = (ir.loc(*self), self.values(ir), self.roles(ir).len());
        ensure!(
            roles == values.len(),
            loc,
            "expected a role for each of {} operands, found {roles}",
            values.len()
        );
        for (role, value) in self.arguments(ir) {
            let (ty, shown) = (ir.ty(value), ir.show(&value));
            ensure!(
                !TensorType::is(ty),
                loc,
                "expected buffers and scalars, found the tensor {shown}; use `te.extern`"
            );
            if role.is_written() {
                let Some(buffer) = BufferType::of(ty) else {
                    terrace::bail!(loc, "expected a buffer after `{role}`, found {shown} of type {ty}");
                };
                verify_write(ir, self.op(), value, buffer.shape.len())?;
                let is_alone = values.iter().filter(|&&other| other == value).count() == 1;
                ensure!(
                    is_alone,
                    loc,
                    "expected {shown} to be passed once, as it is written, found it twice"
                );
            }
        }
        let returned = self.returned(ir).map(|value| ir.ty(value));
        self.convention(ir).verify_call(self.name(ir), &ir.types(values), returned, loc)
    }
}
