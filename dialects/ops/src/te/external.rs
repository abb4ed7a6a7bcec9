//! Tensors that a function outside the program computes.

use super::{TensorType, verify_is_stage};
use crate::external::{Convention, Role, parse_call, print_call};
use crate::tir::BufferType;
use terrace::syntax::{CustomSyntax, OpParser};
use terrace::{Body, Name, OpState, Printer, Result, TypedOp, Value, Verify, bail, ensure, interface, op};

/// Calls a C function or a packed function, which only reads its operands. Each `out` stands for
/// fresh storage, which the function fills and which becomes the next result. A last result that
/// is a scalar is what the function returns. The call is an effect: it is never dropped or merged.
///
/// ```mlir
/// %c = te.extern packed "tvm.contrib.cblas.matmul"(%a, %b, out, %no, %no) : !te.tensor<[m, n], f32>
/// ```
#[op("te.extern", writes, custom_syntax)]
pub struct Extern {
    #[attr]
    convention: Convention,
    #[attr]
    name: Name,
    /// For each argument of the function, `in` for the next operand or `out` for the next result.
    #[attr]
    roles: Vec<Role>,
    #[operand]
    inputs: Vec<Value>,
    #[result]
    results: Vec<Value>,
}

impl Extern {
    /// What the function is given, in order: operands, and the results that it fills.
    pub fn arguments(self, ir: &Body) -> Vec<(Role, Value)> {
        let (mut inputs, mut results) = (self.inputs(ir).iter(), self.results(ir).iter());
        let next =
            |role: Role| Some((role, *if role.is_written() { results.next() } else { inputs.next() }?));
        self.roles(ir).into_iter().filter_map(next).collect()
    }

    /// The scalar that the function returns.
    pub fn returned(self, ir: &Body) -> Option<Value> {
        self.results(ir).last().copied().filter(|&last| !TensorType::is(ir.ty(last)))
    }
}

impl CustomSyntax for Extern {
    fn parse(parser: &mut dyn OpParser) -> Result<OpState> {
        parse_call(parser, OpState::new(Extern::op_name()), |parser| {
            Ok(if parser.eat("out") { (Role::Out, None) } else { (Role::In, Some(parser.operand()?)) })
        })
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let ir = printer.ir();
        let arguments = self.arguments(ir).into_iter();
        let arguments = arguments.map(|(role, value)| (role, (!role.is_written()).then_some(value)));
        print_call(printer, self.op(), (self.convention(ir), self.name(ir)), arguments);
    }
}

#[interface]
impl Verify for Extern {
    fn verify(&self, ir: &Body) -> Result<()> {
        let (loc, roles, returned) = (ir.loc(*self), self.roles(ir), self.returned(ir));
        verify_is_stage(ir, self.op())?;
        if let Some(buffer) = self.inputs(ir).iter().find(|&&value| BufferType::is(ir.ty(value))) {
            bail!(
                loc,
                "expected tensors and scalars, found the buffer {}; use `tir.extern`",
                ir.show(buffer)
            );
        }
        ensure!(
            !roles.contains(&Role::InOut),
            loc,
            "expected `in` or `out`, as tensors never change, found `inout`"
        );
        let filled = &self.results(ir)[..self.results(ir).len() - usize::from(returned.is_some())];
        if let Some(ty) = ir.types(filled).into_iter().find(|&ty| !TensorType::is(ty)) {
            bail!(loc, "expected a tensor for each result but the last, found {ty}");
        }
        let (outs, tensors) = (roles.iter().filter(|role| role.is_written()).count(), filled.len());
        ensure!(outs == tensors, loc, "expected an `out` for each of {tensors} tensor results, found {outs}");
        let (ins, operands) = (roles.len() - outs, self.inputs(ir).len());
        ensure!(ins == operands, loc, "expected an `in` for each of {operands} operands, found {ins}");
        let passed = ir.types(&[self.inputs(ir), filled].concat());
        self.convention(ir).verify_call(self.name(ir), &passed, returned.map(|value| ir.ty(value)), loc)
    }
}
